package dev.pipeline.pipes.lift;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.cfg.Block;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.llvm.IrBlock;
import dev.pipeline.containers.llvm.IrBuilder;
import dev.pipeline.containers.llvm.IrContext;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.model.Layout;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.engine.Inputs;
import dev.pipeline.kinds.ir.LiftedIr;
import dev.pipeline.pipes.ir.LlvmEmitter;
import dev.pipeline.pipes.machine.InstructionSet;
import dev.pipeline.pipes.machine.InstructionSet.Translator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Builds one region's function: its dispatcher, and an IR block for each machine block. */
final class RegionLifter {
    private record Pending(Block block, Lifter lifter) {}

    /** A translator with the back end that it writes to. */
    private record Lifter(Translator translator, LlvmEmitter out) {
        Lifter fork() {
            LlvmEmitter forked = out.fork();
            return new Lifter(translator.fork(forked), forked);
        }
    }

    private final Region region;
    private final IrModule module;
    private final Layout layout;
    private final IrBuilder builder;
    private final IrFunction function;
    private final Map<Long, IrBlock> blocks = new HashMap<>();

    RegionLifter(Region region, IrModule module, Layout layout) {
        this.region = region;
        this.module = module;
        this.layout = layout;
        IrContext context = module.context();
        builder = context.newBuilder();
        function = module.declare(
                Symbols.region(region.functionEntry(), region.start()),
                context.voidType().function(List.of()));
        function.setMetadata(LiftedIr.ENTRY, List.of(context.i64(region.functionEntry())));
        function.attributes().add("null_pointer_is_valid");
        function.trackAddresses();
    }

    void lift(byte[] code, InstructionSet instructions, Inputs inputs) {
        IrBlock entry = function.newBlock("entry");
        for (Block block : region.blocks()) {
            blocks.put(block.start(), function.newBlock(LiftedIr.nameOfBlock(block.start())));
        }
        builder.atEnd(entry).from(region.start());
        LlvmEmitter out = new LlvmEmitter(module, builder, layout);
        Lifter blank = new Lifter(instructions.translator(out, inputs), out);
        Exits exits = new Exits(region, function, builder, layout, entries(blank), blocks);
        for (Block first : region.blocks()) {
            if (!region.hasOneWayIn(first.start())) {
                translateFrom(new Pending(first, blank.fork()), code, exits);
            }
        }
        exits.finish(entry);
    }

    private void translateFrom(Pending first, byte[] code, Exits exits) {
        Deque<Pending> pending = new ArrayDeque<>(List.of(first));
        while (!pending.isEmpty()) {
            Pending next = pending.pop();
            translate(next, code, exits).forEach(pending::push);
        }
    }

    /** Gives the block that each program counter leads to. */
    private Map<Long, IrBlock> entries(Lifter blank) {
        Map<Long, IrBlock> entries = new TreeMap<>();
        for (long address : region.entries()) {
            IrBlock block = requireNonNull(blocks.get(address));
            entries.put(region.counterForJumpTo(address), block);
            if (region.stackedResultsAt(address) > 0) {
                IrBlock landing = function.newBlock("");
                landing.moveBefore(block);
                builder.atEnd(landing).from(address);
                Translator translator = blank.fork().translator();
                translator.takeStackedResults(region.stackedResultsAt(address));
                translator.flush(0);
                builder.branch(block);
                entries.put(address, landing);
            }
        }
        return entries;
    }

    /** Gives the blocks that go on with what this one knew. */
    private List<Pending> translate(Pending work, byte[] code, Exits exits) {
        Block block = work.block();
        Translator translator = work.lifter().translator();
        builder.atEnd(requireNonNull(blocks.get(block.start()))).from(block.start());
        Translator.BlockEnd end =
                translator.translate(block, Arrays.copyOfRange(code, (int) (block.start() - region.start()), (int)
                        (block.end() - region.start())));
        builder.from(block.last());
        LlvmEmitter out = work.lifter().out();
        Exits.Computed computed = new Exits.Computed(
                end.condition().map(out::ir),
                end.destination().map(out::ir),
                end.tableIndex().map(out::ir));
        int liveFlags = block.flagsOut();
        List<Block> heirs = new ArrayList<>();
        for (Edge edge : block.exit().edges()) {
            if (edge instanceof Edge.DirectBranch branch) {
                Block target = region.block(branch.target());
                if (region.hasOneWayIn(target.start())) {
                    heirs.add(target);
                } else {
                    liveFlags |= target.flagsIn();
                }
            } else if (edge instanceof Edge.Return back) {
                translator.giveStackedResults(back.stackedResults());
            }
        }
        translator.flush(liveFlags);
        exits.leave(block, computed);
        return heirs.stream()
                .map(heir -> new Pending(heir, work.lifter().fork()))
                .toList();
    }
}
