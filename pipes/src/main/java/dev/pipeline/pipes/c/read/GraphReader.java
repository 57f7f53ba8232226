package dev.pipeline.pipes.c.read;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.graph.DepthFirst;
import dev.pipeline.containers.graph.Digraph;
import dev.pipeline.containers.llvm.IrBlock;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.kinds.ir.LiftedIr;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.program.CTypes;
import dev.pipeline.pipes.c.program.Conventions;
import dev.pipeline.pipes.c.program.Program;
import dev.pipeline.pipes.c.syntax.Exprs;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a function's blocks into a {@link Graph}. */
public final class GraphReader {
    private final IrFunction function;
    private final Graph graph = new Graph();
    private final Map<IrBlock, Block> blocks = new LinkedHashMap<>();
    private final List<IrInstruction> phis = new ArrayList<>();
    private final ValueReader values;
    private final Ends ends;

    private GraphReader(IrFunction function, Program program, Conventions conventions, RegisterLocations locations) {
        this.function = function;

        boolean isSource = program.isReadable() && LiftedIr.isLifted(function);
        boolean keepsStack = isSource
                && function.module().globals().stream()
                        .anyMatch(global -> global.name()
                                        .equals(Symbols.CSV_PREFIX
                                                + CallerSide.stackPointerOf(program)
                                                        .name())
                                && global.usingInstructions().stream()
                                        .anyMatch(user -> user.function().equals(function)));
        values = new ValueReader(
                program,
                new CallerSide(
                        program,
                        conventions,
                        locations,
                        Symbols.entryOf(function.name())
                                .map(entry -> program.cfgOf(entry).handledCalls())
                                .orElse(Collections.emptySortedMap()),
                        isSource ? Optional.of(new SourceCaller(program, keepsStack)) : Optional.empty()));
        ends = isSource
                ? new SourceCallee(function, program.signatureOf(program.entry()), program, keepsStack)
                : new CalleeSide(function, conventions.of(function), program, locations);
    }

    public static Graph read(
            IrFunction function, Program program, Conventions conventions, RegisterLocations locations) {
        GraphReader reader = new GraphReader(function, program, conventions, locations);
        reader.makeBlocks();
        List<Node> parameters = reader.ends.enter(reader.graph);
        List<IrValue> declared = function.parameters();
        for (int i = 0; i < declared.size(); i++) {
            reader.values.define(declared.get(i), List.of(parameters.get(i)));
        }
        reader.blocks.forEach(reader::fill);
        reader.phis.forEach(reader::connect);
        return reader.graph;
    }

    private void makeBlocks() {
        List<IrBlock> all = function.blocks();
        Map<IrBlock, Integer> places = new HashMap<>();
        all.forEach(block -> places.put(block, places.size()));
        Digraph edges = Digraph.of(
                all.size(),
                id -> all.get(id).successors().stream().map(places::get).toList());
        List<Integer> order = new ArrayList<>(new DepthFirst(edges, List.of(0)).postorder());
        Collections.reverse(order);
        order.forEach(id -> blocks.put(all.get(id), new Block()));
        graph.blocks().addAll(blocks.values());
        blocks.forEach((source, block) -> {
            source.successors().forEach(next -> block.successors().add(blockOf(next)));
            new LinkedHashSet<>(block.successors())
                    .forEach(next -> next.predecessors().add(block));
        });
    }

    private void fill(IrBlock source, Block block) {
        Builder build = new Builder(graph, block);
        for (IrInstruction instruction : source.instructions()) {
            build.from(instruction.address());
            switch (instruction.opcode()) {
                case PHI -> {
                    values.define(
                            instruction,
                            CTypes.partsOf(instruction.type()).stream()
                                    .map(build::phi)
                                    .toList());
                    phis.add(instruction);
                }
                case BR -> {
                    boolean chooses = instruction.operandCount() > 1;
                    build.exit(
                            chooses ? Op.BRANCH : Op.JUMP,
                            chooses ? values.partsOf(instruction.operand(0), build) : List.of());
                }
                case SWITCH ->
                    build.exit(Op.SWITCH, values.partsOf(instruction.operand(0), build))
                            .withDetail(new Block.Cases(instruction.cases().stream()
                                    .map(each -> Exprs.zeroExtended(
                                            each.asLong().orElseThrow(),
                                            each.type().bits()))
                                    .toList()));
                case RET ->
                    ends.leave(
                            build,
                            instruction.operandCount() == 0
                                    ? List.of()
                                    : values.partsOf(instruction.operand(0), build));
                case UNREACHABLE -> build.exit(Op.END, List.of());
                default -> values.define(instruction, values.compute(instruction, build));
            }
        }
    }

    private void connect(IrInstruction phi) {
        Map<Block, IrValue> incoming = new HashMap<>();
        for (int i = 0; i < phi.operandCount(); i++) {
            Block from = blocks.get(phi.incomingBlock(i));
            if (from != null) {
                incoming.put(from, phi.operand(i));
            }
        }
        for (Block from : blockOf(phi.block()).predecessors()) {
            Builder build = new Builder(graph, from).from(from.exit().address());
            List<Node> own = values.partsOf(phi, build);
            List<Node> given = values.partsOf(requireNonNull(incoming.get(from)), build);
            for (int i = 0; i < own.size(); i++) {
                own.get(i).inputs().add(given.get(i));
            }
        }
    }

    private Block blockOf(IrBlock source) {
        return requireNonNull(blocks.get(source));
    }
}
