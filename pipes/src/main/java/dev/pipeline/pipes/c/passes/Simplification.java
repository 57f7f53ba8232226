package dev.pipeline.pipes.c.passes;

import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Folding;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Folds every node, and drops the phis that choose nothing and the nodes that nothing needs. */
public final class Simplification {
    private Simplification() {}

    public static void apply(Graph graph) {
        replaceJunkPhis(graph);
        graph.blocks().forEach(Simplification::replaceTrivialPhis);
        graph.rewrite(Folding::fold);
        if (decideBranches(graph)) {
            graph.dropUnreached();
            apply(graph);
        }
        graph.blocks()
                .forEach(block -> block.nodes()
                        .removeIf(node -> node.is(Op.SET) && node.input(0).is(Op.JUNK)));
        graph.removeDead();
    }

    /** The phis that a value of some sort can reach through phis alone. */
    static BitSet phisReachedBy(Graph graph, Predicate<Node> source) {
        Map<Node, List<Node>> users = new HashMap<>();
        Deque<Node> pending = new ArrayDeque<>();
        for (Block block : graph.blocks()) {
            for (Node phi : block.phis()) {
                for (Node input : phi.inputs()) {
                    if (input.is(Op.PHI)) {
                        users.computeIfAbsent(input, unused -> new ArrayList<>())
                                .add(phi);
                    } else if (source.test(input)) {
                        pending.push(phi);
                    }
                }
            }
        }
        BitSet reached = new BitSet();
        while (!pending.isEmpty()) {
            Node phi = pending.pop();
            if (!reached.get(phi.id())) {
                reached.set(phi.id());
                users.getOrDefault(phi, List.of()).forEach(pending::push);
            }
        }
        return reached;
    }

    /** Tells whether there was a branch that can go only one way. */
    private static boolean decideBranches(Graph graph) {
        boolean found = false;
        for (Block block : graph.blocks()) {
            Node exit = block.exit();
            if (exit.is(Op.BRANCH)
                    && (exit.input(0).is(Op.CONSTANT)
                            || block.successors()
                                    .get(0)
                                    .equals(block.successors().get(1)))) {
                Block lost = block.successors().remove(exit.input(0).isConstant(0) ? 0 : 1);
                if (!block.successors().contains(lost)) {
                    lost.removePredecessor(block);
                }
                new Builder(graph, block).from(exit.address()).exit(Op.JUMP, List.of());
                found = true;
            }
        }
        return found;
    }

    private static void replaceJunkPhis(Graph graph) {
        BitSet meant = phisReachedBy(graph, input -> !input.is(Op.JUNK));
        for (Block block : graph.blocks()) {
            Builder build = new Builder(graph, block);
            block.phis().stream()
                    .filter(phi -> !meant.get(phi.id()))
                    .forEach(phi -> phi.replaceWith(build.junk(phi.type())));
            block.phis().removeIf(phi -> !meant.get(phi.id()));
        }
    }

    private static void replaceTrivialPhis(Block block) {
        block.phis().removeIf(phi -> {
            List<Node> others =
                    phi.inputs().stream().filter(input -> !input.equals(phi)).toList();
            Node first = others.get(0);
            boolean isTrivial = others.stream().allMatch(first::isAvailableAs);
            if (isTrivial) {
                phi.replaceWith(first);
            }
            return isTrivial;
        });
    }
}
