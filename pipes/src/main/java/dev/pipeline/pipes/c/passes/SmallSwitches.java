package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** LLVM makes a switch of any two tests of one value. As tests they can join others, and {@code break} can leave a loop. */
public final class SmallSwitches {
    private static final int MOST_TARGETS = 2;
    private static final int MOST_CASES = 4;

    private SmallSwitches() {}

    public static void toBranches(Graph graph) {
        List<Block> old = List.copyOf(graph.blocks());
        graph.blocks().clear();
        for (Block block : old) {
            graph.blocks().add(block);
            if (block.exit().is(Op.SWITCH) && block.successors().size() - 1 <= MOST_CASES) {
                Map<Block, List<Long>> cases = casesOf(block);
                if (!cases.isEmpty() && cases.size() <= MOST_TARGETS) {
                    split(graph, block, cases);
                }
            }
        }
    }

    /** By their target, without those that the default serves. */
    private static Map<Block, List<Long>> casesOf(Block block) {
        Map<Block, List<Long>> cases = new LinkedHashMap<>();
        List<Long> values = block.exit().detail(Block.Cases.class).values();
        for (int i = 0; i < values.size(); i++) {
            cases.computeIfAbsent(block.successors().get(i + 1), unused -> new ArrayList<>())
                    .add(values.get(i));
        }
        cases.remove(block.successors().get(0));
        return cases;
    }

    private static void split(Graph graph, Block head, Map<Block, List<Long>> cases) {
        Node exit = head.exit();
        Block otherwise = head.successors().get(0);
        head.successors().clear();
        Block last = head;
        for (Map.Entry<Block, List<Long>> arm : cases.entrySet()) {
            if (!last.successors().isEmpty()) {
                Block next = new Block();
                next.predecessors().add(last);
                last.successors().add(next);
                graph.blocks().add(next);
                last = next;
            }
            Builder build = new Builder(graph, last).from(exit.address());
            build.exit(Op.BRANCH, List.of(isOneOf(build, exit.input(0), arm.getValue())));
            takeEdge(last, head, arm.getKey());
        }
        takeEdge(last, head, otherwise);
    }

    private static Node isOneOf(Builder build, Node value, List<Long> numbers) {
        return numbers.stream()
                .map(number -> build.compare(Comparison.EQ, Basic.BOOL, value, build.constant(value.type(), number)))
                .reduce((either, or) -> build.make(Op.OR, Basic.BOOL, either, or))
                .orElseThrow();
    }

    private static void takeEdge(Block block, Block head, Block target) {
        block.successors().add(target);
        target.predecessors().set(target.predecessors().indexOf(head), block);
    }
}
