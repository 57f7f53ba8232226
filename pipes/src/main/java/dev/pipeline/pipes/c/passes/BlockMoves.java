package dev.pipeline.pipes.c.passes;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.types.Basic;
import dev.pipeline.pipes.c.dialect.CDialect;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.graph.Register;
import dev.pipeline.pipes.c.program.Program;
import dev.pipeline.pipes.c.program.SourceImports;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Makes an instruction that copies or fills memory the call of {@code memcpy} or {@code memset} that the source had.
 * Its helper's call comes right after the writes of its registers, and right before the reads.
 */
final class BlockMoves {
    private final Program program;
    private final Map<Node, Function<Builder, Node>> replacements = new HashMap<>();
    private final Set<Node> spent = new HashSet<>();

    private BlockMoves(Program program) {
        this.program = program;
    }

    static void find(Graph graph, Program program) {
        BlockMoves moves = new BlockMoves(program);
        for (Block block : graph.blocks()) {
            List<Node> effects = block.effects();
            for (int i = 0; i < effects.size(); i++) {
                int place = i;
                effects.get(i)
                        .findDetail(Callee.Routine.class)
                        .flatMap(routine -> program.dialect().blockMove(routine.name()))
                        .ifPresent(move -> moves.replace(move, effects, place));
            }
        }
        if (!moves.spent.isEmpty()) {
            graph.rewrite((build, node) ->
                    moves.replacements.getOrDefault(node, unused -> node).apply(build));
            graph.blocks().forEach(block -> block.nodes().removeIf(moves.spent::contains));
            Simplification.apply(graph);
        }
    }

    private void replace(CDialect.BlockMove move, List<Node> effects, int place) {
        List<String> registers = List.of(move.count(), move.to(), move.from(), move.backwards());
        Map<String, Node> writes = new HashMap<>();
        effects.subList(Math.max(0, place - registers.size()), place).stream()
                .filter(node -> node.is(Op.SET))
                .forEach(node -> writes.put(node.detail(Register.class).name(), node));
        Function<String, Node> valueOf =
                register -> requireNonNull(writes.get(register)).input(0);
        if (!writes.keySet().containsAll(registers)
                || !valueOf.apply(move.backwards()).isConstant(0)
                || !(move.copies()
                        || move.bytes() == 1
                        || valueOf.apply(move.from()).isConstant(0))) {
            return;
        }
        if (move.copies()) {
            program.guess("what it copies with one instruction does not overlap");
        }
        spent.addAll(writes.values());
        Function<Builder, Node> size = build ->
                build.make(Op.MUL, Basic.U64, valueOf.apply(move.count()), build.constant(Basic.U64, move.bytes()));
        replacements.put(
                effects.get(place),
                build -> build.call(
                        new SourceImports(program).standard(move.copies() ? "memcpy" : "memset"),
                        List.of(
                                valueOf.apply(move.to()),
                                build.low(valueOf.apply(move.from()), move.copies() ? Basic.U64 : Basic.U32),
                                size.apply(build))));
        for (int i = place + 1; i < effects.size() && effects.get(i).is(Op.GET); i++) {
            String register = effects.get(i).detail(Register.class).name();
            if (register.equals(move.count())) {
                replacements.put(effects.get(i), build -> build.constant(Basic.U64, 0));
            } else if (register.equals(move.to()) || (move.copies() && register.equals(move.from()))) {
                replacements.put(
                        effects.get(i),
                        build -> build.make(Op.ADD, Basic.U64, valueOf.apply(register), size.apply(build)));
            }
        }
    }
}
