package dev.pipeline.pipes.lift;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.cfg.Block;
import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.containers.llvm.IrBlock;
import dev.pipeline.containers.llvm.IrBuilder;
import dev.pipeline.containers.llvm.IrContext;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrGlobal;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Layout;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.kinds.ir.LiftedIr;
import dev.pipeline.kinds.ir.Reason;
import dev.pipeline.kinds.ir.Regions;
import dev.pipeline.pipes.arch.Architectures;
import dev.pipeline.pipes.machine.Csv;
import dev.pipeline.pipes.machine.InstructionSet;
import dev.pipeline.pipes.machine.InstructionSet.Translator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Makes the branches that end a region's blocks. */
final class Exits {
    /** Jumps through one table share its switch: an interpreter has hundreds of each, and their product is too much. */
    private record SharedTable(boolean indexed, List<Exit.Case> cases, Optional<Edge> otherwise) {}

    /** A {@link Translator.BlockEnd} as LLVM IR. */
    record Computed(Optional<IrValue> condition, Optional<IrValue> destination, Optional<IrValue> tableIndex) {}

    private final Region region;
    private final IrFunction function;
    private final IrModule module;
    private final IrContext context;
    private final IrBuilder builder;
    private final Layout layout;
    private final Map<Long, IrBlock> entries;
    private final Map<Long, IrBlock> blocks;
    private final IrGlobal pc;
    private final Map<String, IrBlock> waysOut = new HashMap<>();
    private final Map<SharedTable, IrInstruction> selectors = new HashMap<>();

    Exits(
            Region region,
            IrFunction function,
            IrBuilder builder,
            Layout layout,
            Map<Long, IrBlock> entries,
            Map<Long, IrBlock> blocks) {
        this.region = region;
        this.function = function;
        this.module = function.module();
        this.context = builder.context();
        this.builder = builder;
        this.layout = layout;
        this.entries = entries;
        this.blocks = blocks;
        this.pc = Csv.PC.in(module);
    }

    void leave(Block block, Computed end) {
        if (block.exit() instanceof Exit.Table table) {
            switchThrough(block, table, end);
        } else if (block.exit() instanceof Exit.Conditional) {
            IrBlock taken = startOf(block, 0, end.destination());
            builder.branch(end.condition().orElseThrow(), taken, startOf(block, 1, end.destination()));
        } else {
            follow(block, 0, block.exit().edges().get(0), end.destination().map(this::lazilyWithoutBase));
        }
    }

    /** Fills in the entry block and the ways out. */
    void finish(IrBlock entry) {
        builder.atEnd(entry).from(region.start());
        IrInstruction dispatch = builder.switchOn(builder.load(pc), wayOut(Regions.LEAVE));
        entries.forEach((counter, block) -> dispatch.addCase(context.i64(counter), block));
        new TreeMap<>(waysOut).values().forEach(block -> builder.atEnd(block).ret());
    }

    private void switchThrough(Block block, Exit.Table table, Computed end) {
        IrValue destination =
                LiftedIr.withoutBase(builder, module, layout, end.destination().orElseThrow());
        IrValue selector = table.index().isPresent() ? end.tableIndex().orElseThrow() : destination;
        builder.store(context.i64(block.last()), Csv.SOURCE.in(module));
        builder.store(destination, pc);
        IrBlock from = builder.block();
        SharedTable shared = new SharedTable(table.index().isPresent(), table.cases(), table.otherwise());
        IrInstruction phi = selectors.computeIfAbsent(shared, unused -> newSwitch(block, table));
        phi.addIncoming(selector, from);
        builder.atEnd(from).branch(phi.block());
    }

    /** Gives the phi that selects the case. */
    private IrInstruction newSwitch(Block block, Exit.Table table) {
        builder.atEnd(builder.block().newBlockAfter("table." + Addresses.digits(block.last())));
        IrInstruction selector = builder.phi(context.integer(64));
        List<Edge> edges = table.edges();
        Map<Edge, IrBlock> starts = new HashMap<>();
        for (int i = 0; i < edges.size(); i++) {
            starts.put(edges.get(i), startOf(block, i, edges.get(i), Optional.of(() -> builder.load(pc))));
        }
        IrBlock otherwise = table.otherwise().map(starts::get).orElseGet(() -> wayOut(Regions.UNEXPECTED_PC));
        IrInstruction choice = builder.switchOn(selector, otherwise);
        for (Exit.Case each : table.cases()) {
            choice.addCase(context.i64(each.value()), requireNonNull(starts.get(new Edge.DirectBranch(each.target()))));
        }
        return selector;
    }

    private IrBlock startOf(Block block, int index, Optional<IrValue> destination) {
        return startOf(block, index, block.exit().edges().get(index), destination.map(this::lazilyWithoutBase));
    }

    /** The block to branch to for an edge: its target, or a new one that leaves the region. */
    private IrBlock startOf(Block block, int index, Edge edge, Optional<Supplier<IrValue>> destination) {
        if (edge instanceof Edge.DirectBranch branch && region.contains(branch.target())) {
            return requireNonNull(blocks.get(branch.target()));
        }
        IrBlock from = builder.block();
        IrBlock start = from.newBlockAfter("");
        builder.atEnd(start);
        follow(block, index, edge, destination);
        builder.atEnd(from);
        return start;
    }

    private void follow(Block block, int index, Edge edge, Optional<Supplier<IrValue>> destination) {
        if (edge instanceof Edge.DirectBranch branch) {
            if (region.contains(branch.target())) {
                builder.branch(requireNonNull(blocks.get(branch.target())));
            } else {
                leaveFor(context.i64(region.counterForJumpTo(branch.target())), Regions.LEAVE, index);
            }
        } else if (edge instanceof Edge.FunctionCall call && call.callee() instanceof Callee.Imported imported) {
            callImport(imported);
            if (call.landingPad().isPresent()) {
                leaveFor(context.i64(block.end()), Regions.LEAVE, index);
            } else {
                call.returnsTo()
                        .ifPresentOrElse(
                                address -> builder.branch(requireNonNull(entries.get(address))),
                                () -> raise(Reason.NORETURN_RETURNED, block));
            }
        } else if (edge instanceof Edge.TailCall call && call.callee() instanceof Callee.Imported imported) {
            IrValue returnAddress = returnAddress();
            callImport(imported);
            leaveFor(returnAddress, Regions.LEAVE, index);
        } else if (edge.called().orElse(null) instanceof Callee.Local local) {
            leaveFor(context.i64(local.entry()), Regions.LEAVE, index);
        } else if (edge instanceof Edge.Return) {
            leaveFor(destination.orElseThrow().get(), Regions.LEAVE, index);
        } else if (edge instanceof Edge.Abnormal abnormal && destination.isEmpty()) {
            raise(Reason.of(abnormal), block);
        } else {
            IrValue address = destination.orElseThrow().get();
            builder.store(context.i64(block.last()), Csv.SOURCE.in(module));
            leaveFor(address, Regions.ANY_PC, index);
        }
    }

    private void callImport(Callee.Imported imported) {
        builder.call(module.declare(
                Symbols.imported(imported.name()), context.voidType().function(List.of())));
    }

    private IrValue returnAddress() {
        InstructionSet instructions = Architectures.of(layout).instructionSet();
        IrValue held = builder.load(instructions
                .linkRegister()
                .orElse(instructions.cpuState().stackPointer())
                .in(module));
        return LiftedIr.withoutBase(
                builder,
                module,
                layout,
                instructions.linkRegister().isPresent() ? held : builder.load(held.type(), builder.toPointer(held)));
    }

    private Supplier<IrValue> lazilyWithoutBase(IrValue address) {
        return () -> LiftedIr.withoutBase(builder, module, layout, address);
    }

    private void leaveFor(IrValue counter, String way, int index) {
        builder.store(counter, pc);
        builder.branch(wayOut(way)).setMetadata(Regions.EDGE, List.of(context.i32(index)));
    }

    private void raise(Reason reason, Block block) {
        reason.raise(builder, module, context.i64(block.last()), context.i64(0));
    }

    private IrBlock wayOut(String name) {
        return waysOut.computeIfAbsent(name, function::newBlock);
    }
}
