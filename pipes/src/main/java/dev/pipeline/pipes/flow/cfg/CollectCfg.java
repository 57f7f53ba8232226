package dev.pipeline.pipes.flow.cfg;

import dev.pipeline.containers.cfg.Block;
import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.Outlines;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.engine.Contract;
import dev.pipeline.engine.Diagnostic;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Pass;
import dev.pipeline.engine.Pipe;
import dev.pipeline.engine.TargetFailure;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.Architectures;
import dev.pipeline.pipes.machine.Effect;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.Semantics;
import dev.pipeline.pipes.track.DecodedBlock;
import dev.pipeline.pipes.track.Fact;
import dev.pipeline.pipes.track.State;
import dev.pipeline.pipes.track.Tracker;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToIntFunction;

/** Completes a function's outline with what its own instructions show: stack heights, live flags and stacked results. */
public final class CollectCfg extends Pipe<Pipe.NoOptions> {
    public CollectCfg() {
        super(
                "collect-cfg",
                "gives each function its blocks and typed edges",
                NoOptions.class,
                Contract.from(Kinds.MODEL).reading(Kinds.BINARY).to(Kinds.CFG));
    }

    @Override
    public Pass<Cfg> configure(Contract contract, NoOptions options) {
        return new Pass<>() {
            @Override
            public Cfg run(Key key, Inputs inputs) {
                return collect(key, inputs);
            }

            @Override
            public Optional<List<Key>> keys(Inputs inputs) {
                List<Long> entries = inputs.read(Kinds.MODEL, Key.WHOLE, Model.ENTRIES, "");
                return Optional.of(entries.stream().map(Addresses::key).toList());
            }
        };
    }

    private static Cfg collect(Key key, Inputs inputs) {
        Architecture architecture = Architectures.of(inputs.read(Kinds.MODEL, Key.WHOLE, Model.LAYOUT, ""));
        Cfg outline = inputs.read(Outlines.ANNEX, Key.WHOLE, Outlines.FUNCTION, key.text())
                .orElseThrow(() ->
                        new TargetFailure("the model has no function at " + Addresses.hex(Addresses.entryOf(key))))
                .decode(Cfg.CONTAINER);
        Map<Long, DecodedBlock> nodes = DecodedBlock.of(outline, architecture.instructionSet(), inputs);
        if (nodes.values().stream().mapToInt(node -> node.instructions.size()).sum() > Cfg.MAX_INSTRUCTIONS) {
            throw new TargetFailure(
                    "it has more than " + Cfg.MAX_INSTRUCTIONS + " instructions, the limit for a function");
        }
        new Tracker(nodes, (instruction, state, node) -> {}).run(outline.entry(), architecture);
        ToIntFunction<DecodedBlock> flagsOut = node -> outline.block(node.start).flagsOut();
        LiveFlags flags = new LiveFlags(nodes, Semantics.Flags::killed, flagsOut);
        StackedResults stacked = new StackedResults(
                outline.entry(),
                nodes,
                architecture.convention().stackedResults().size());
        EdgeTypes types = new EdgeTypes(stacked);
        NavigableMap<Long, Block> blocks = new TreeMap<>();
        for (DecodedBlock node : nodes.values()) {
            RegisterSet writes = RegisterSet.NONE;
            RegisterSet unread = RegisterSet.NONE;
            for (Instruction instruction : node.instructions) {
                Effect effect = instruction.semantics().effect();
                writes = writes.or(effect.writes());
                unread = unread.minus(effect.reads()).or(effect.writes());
            }
            blocks.put(
                    node.start,
                    node.toBlock(
                            types.exitOf(node),
                            flags.at(node.start),
                            flagsOut.applyAsInt(node),
                            stacked.depth(node.start),
                            writes,
                            unread));
        }
        Cfg cfg = new Cfg(outline.entry(), blocks);
        report(cfg, inputs);
        return cfg;
    }

    private static void report(Cfg cfg, Inputs inputs) {
        int tables = 0;
        int unresolved = 0;
        for (Block block : cfg.blocks().values()) {
            if (block.exit() instanceof Exit.Table) {
                tables++;
            } else if (block.exit() instanceof Exit.Always always) {
                if (always.edge() == Edge.Abnormal.UNRESOLVED_JUMP) {
                    unresolved++;
                    inputs.report(Diagnostic.warning(
                            "unresolved-jump",
                            block.last(),
                            "the targets of this jump are unknown; list them in the model file: jumps: [{at: "
                                    + Addresses.hex(block.last()) + ", targets: [ADDRESS, ...]}]"));
                }
            }
        }
        inputs.count("jumpTables", tables);
        inputs.count("unresolvedJumps", unresolved);
    }

    /** Fills in what an outline's edges leave open, from the stack's height and the register stack's depth. */
    static final class EdgeTypes {
        private final StackedResults stacked;

        EdgeTypes(StackedResults stacked) {
            this.stacked = stacked;
        }

        Exit exitOf(DecodedBlock node) {
            return node.exit.map(edge -> typed(node, edge));
        }

        private Edge typed(DecodedBlock node, Edge edge) {
            if (edge instanceof Edge.FunctionCall call && call.returnsTo().isPresent()) {
                return new Edge.FunctionCall(
                        call.callee(),
                        call.returnsTo(),
                        call.handling(),
                        stacked.before(call.returnsTo().get()));
            } else if (edge instanceof Edge.TailCall call) {
                return new Edge.TailCall(
                        call.callee(),
                        call.noreturn(),
                        height(node) instanceof Fact.Stack stack && stack.offset() == 0);
            } else if (edge instanceof Edge.Return) {
                if (height(node) instanceof Fact.Stack stack) {
                    return stack.offset() == 0
                            ? new Edge.Return(true, stacked.after(node))
                            : Edge.Abnormal.BROKEN_RETURN;
                }
                return new Edge.Return(false, stacked.after(node));
            }
            return edge;
        }

        /** As control leaves the block; for a return, before it pops. */
        private static Fact height(DecodedBlock node) {
            if (node.state == null) {
                return Fact.UNKNOWN;
            }
            State state = node.stateAtLast();
            if (node.last().flow() != Semantics.Flow.RETURN) {
                state.run(node.last());
            }
            return state.stackPointer();
        }
    }
}
