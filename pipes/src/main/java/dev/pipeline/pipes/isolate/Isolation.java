package dev.pipeline.pipes.isolate;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.llvm.IrBlock;
import dev.pipeline.containers.llvm.IrBuilder;
import dev.pipeline.containers.llvm.IrContext;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrGlobal;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.llvm.IrType;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.containers.model.Import;
import dev.pipeline.containers.model.Range;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.kinds.ir.LiftedIr;
import dev.pipeline.kinds.ir.Reason;
import dev.pipeline.kinds.ir.Regions;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.Architectures;
import dev.pipeline.pipes.machine.Csv;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Joins a function's regions, and turns each way out of them into the branch, call, return or raise that the CFG says. */
final class Isolation {
    private static final List<String> CAUGHT = List.of(Symbols.EXCEPTION, Symbols.SELECTOR);

    private final Cfg cfg;
    private final LongPredicate isPatched;
    private final IrModule module;
    private final IrContext context;
    private final IrBuilder builder;
    private final Architecture architecture;
    private final Map<Long, List<Edge>> edgesByLastInstruction = new HashMap<>();
    private final Map<Long, IrBlock> entries = new HashMap<>();
    private final IrFunction function;
    private final IrBlock entry;
    private @Nullable IrValue stackPointerOnEntry;

    Isolation(Cfg cfg, IrModule module, LongPredicate isPatched) {
        this.isPatched = isPatched;
        this.cfg = cfg;
        this.module = module;
        context = module.context();
        builder = context.newBuilder();
        architecture = Architectures.of(module);
        cfg.blocks()
                .values()
                .forEach(block ->
                        edgesByLastInstruction.put(block.last(), block.exit().edges()));
        function = region(cfg.regions().get(0));
        entry = function.newBlock("");
    }

    void run() {
        Map<IrBlock, String> waysOut = new LinkedHashMap<>();
        for (Range range : cfg.regions()) {
            IrFunction region = region(range);
            entries.putAll(Regions.entriesOf(region));
            region.entryBlock().delete();
            region.blocks().stream().filter(Isolation::isWayOut).forEach(block -> waysOut.put(block, block.name()));
        }
        cfg.regions().stream().skip(1).map(this::region).forEach(this::absorb);
        function.setName(Symbols.function(cfg.entry()));
        entry.moveBefore(function.entryBlock());
        entry.setName("entry");
        builder.atEnd(entry).from(cfg.entry()).branch(blockFor(cfg.entry()));
        waysOut.forEach(this::close);
    }

    private static boolean isWayOut(IrBlock block) {
        return Set.of(Regions.LEAVE, Regions.ANY_PC, Regions.UNEXPECTED_PC).contains(block.name());
    }

    private IrFunction region(Range range) {
        return module.function(Symbols.region(cfg.entry(), range.start())).orElseThrow();
    }

    private void absorb(IrFunction region) {
        function.shareTargetFeaturesOf(region);
        function.absorb(region);
        region.delete();
    }

    private void close(IrBlock wayOut, String name) {
        if (name.equals(Regions.UNEXPECTED_PC)) {
            IrInstruction back = wayOut.terminator();
            builder.before(back);
            IrValue source = builder.load(Csv.SOURCE.in(module));
            IrValue destination = builder.load(Csv.PC.in(module));
            back.delete();
            Reason.UNEXPECTED_PC.raise(builder.atEnd(wayOut), module, source, destination);
        } else {
            wayOut.predecessors().forEach(this::rewrite);
            wayOut.delete();
        }
    }

    private void rewrite(IrBlock block) {
        IrInstruction branch = block.terminator();
        long source = branch.address();
        int index = (int) branch.metadata(Regions.EDGE).get(0).asLong().orElseThrow();
        Edge edge = requireNonNull(edgesByLastInstruction.get(source)).get(index);
        IrInstruction setsCounter = branch.previous().orElseThrow();
        IrValue destination = setsCounter.operand(0);
        setsCounter.delete();
        branch.previous().filter(previous -> isPartOfLeaving(previous, edge)).ifPresent(IrInstruction::delete);
        branch.delete();
        builder.atEnd(block).from(source);
        follow(edge, context.i64(source), destination);
        destination.asInstruction().ifPresent(IrInstruction::deleteIfDead);
    }

    /** The store of the source address, or a call of an import, which may need a check before or after it. */
    private boolean isPartOfLeaving(IrInstruction instruction, Edge edge) {
        return edge.called().orElse(null) instanceof Callee.Imported
                || (instruction.is(Opcode.STORE) && instruction.operand(1).equals(Csv.SOURCE.in(module)));
    }

    private void follow(Edge edge, IrValue source, IrValue destination) {
        if (edge instanceof Edge.DirectBranch) {
            builder.branch(blockFor(destination.asLong().orElseThrow()));
        } else if (edge instanceof Edge.FunctionCall call) {
            IrInstruction made = call(call.callee(), source, destination);
            call.handling().ifPresent(handling -> handle(made, handling));
            call.returnsTo().ifPresentOrElse(address -> builder.branch(blockFor(address)), () -> raiseReturned(source));
        } else if (edge instanceof Edge.TailCall call && call.noreturn()) {
            call(call.callee(), source, destination);
            raiseReturned(source);
        } else if (edge instanceof Edge.TailCall call) {
            if (!call.balanced()) {
                boolean indirect = call.callee() instanceof Callee.Indirect;
                requireHeight(0, indirect ? Reason.UNRESOLVED_JUMP : Reason.LONG_JUMP, source, destination);
            }
            call(call.callee(), source, destination).setTail(IrInstruction.Tail.MAY);
            builder.ret();
        } else if (edge instanceof Edge.Return back) {
            if (!back.balanced()) {
                requireHeight(architecture.returnAddressBytes(), Reason.BROKEN_RETURN, source, context.i64(0));
            }
            builder.ret();
        } else if (edge instanceof Edge.Abnormal abnormal) {
            Reason.of(abnormal).raise(builder, module, source, destination);
        }
    }

    private IrInstruction call(Callee callee, IrValue source, IrValue destination) {
        IrType plain = context.voidType().function(List.of());
        if (callee instanceof Callee.Local local) {
            return builder.call(module.declare(
                    isPatched.test(local.entry())
                            ? Symbols.imported(Import.nameOfPatch(local.entry()))
                            : Symbols.function(local.entry()),
                    plain));
        }
        if (callee instanceof Callee.Imported imported) {
            return builder.call(module.declare(Symbols.imported(imported.name()), plain));
        }
        IrType type = context.voidType().function(List.of(source.type(), destination.type()));
        return builder.call(module.declare(Symbols.DISPATCHER, type), source, destination);
    }

    /** The unwind edge is a test after the call, so every pass carries it as an ordinary branch. */
    private void handle(IrInstruction call, Edge.Handling handling) {
        function.attributes().put(LiftedIr.HAS_HANDLERS, "");
        handling.landingPad().ifPresent(pad -> unwindTo(pad, call, handling.popped()));
    }

    private void unwindTo(long pad, IrInstruction call, long popped) {
        IrGlobal stackPointer = architecture.cpuState().stackPointer().in(module);
        IrValue top = builder.before(call).load(stackPointer);
        // The unwinder restores these, even where the analyses could not show that the callee does.
        Map<IrGlobal, IrValue> preserved = new LinkedHashMap<>();
        architecture.cpuState().namesOf(architecture.convention().preserved()).stream()
                .map(architecture.cpuState()::csv)
                .map(csv -> csv.in(module))
                .filter(csv -> !csv.equals(stackPointer))
                .forEach(csv -> preserved.put(csv, builder.load(csv)));
        IrValue unwinds = builder.after(call)
                .call(module.declare(Symbols.UNWINDING, context.integer(1).function(List.of())));
        IrBlock landing = builder.block().newBlockAfter("unwind");
        IrBlock onward = builder.block().newBlockAfter("");
        builder.branch(unwinds, landing, onward);
        builder.atEnd(landing);
        preserved.forEach((csv, value) -> builder.store(value, csv));
        builder.store(builder.add(top, context.i64(architecture.returnAddressBytes() + popped)), stackPointer);
        for (int i = 0; i < CAUGHT.size(); i++) {
            builder.store(
                    builder.call(module.declare(CAUGHT.get(i), top.type().function(List.of()))),
                    architecture
                            .cpuState()
                            .csv(architecture.convention().exception().get(i))
                            .in(module));
        }
        builder.branch(blockFor(pad));
        builder.atEnd(onward);
    }

    private void raiseReturned(IrValue source) {
        Reason.NORETURN_RETURNED.raise(builder, module, source, context.i64(0));
    }

    /** Goes on only where the stack pointer is so many bytes above its value on entry. */
    private void requireHeight(long bytes, Reason reason, IrValue source, IrValue destination) {
        IrGlobal stackPointer = architecture.cpuState().stackPointer().in(module);
        if (stackPointerOnEntry == null) {
            stackPointerOnEntry =
                    context.newBuilder().before(entry.terminator()).load(stackPointer);
        }
        IrValue height = builder.sub(builder.load(stackPointer), stackPointerOnEntry);
        IrBlock wrong = builder.block().newBlockAfter("unbalanced");
        IrBlock right = builder.block().newBlockAfter("");
        builder.branch(builder.compare(Comparison.EQ, height, context.i64(bytes)), right, wrong);
        reason.raise(builder.atEnd(wrong), module, source, destination);
        builder.atEnd(right);
    }

    private IrBlock blockFor(long counter) {
        return requireNonNull(entries.get(counter), "no region is entered at that address");
    }
}
