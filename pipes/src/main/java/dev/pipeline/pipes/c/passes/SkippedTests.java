package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.DominatorTree;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Undoes jump threading, by which a compiler leads an edge past a test whose outcome it knows there. Such an edge enters an arm of the test from outside,
 * and needs a goto. It is led through the test again.
 */
final class SkippedTests {
    private static final int MOST_WAYS = 8;
    private static final int MOST_ROUNDS = 16;

    private final Block test;
    private final Block target;
    private final DominatorTree tree;

    private SkippedTests(Block test, Block target, DominatorTree tree) {
        this.test = test;
        this.target = target;
        this.tree = tree;
    }

    static void restore(Graph graph) {
        for (int round = 0; round < MOST_ROUNDS; round++) {
            graph.sortBlocks();
            DominatorTree tree = new DominatorTree(graph);
            Set<Block> changed = new HashSet<>();
            for (Block test : graph.blocks()) {
                for (Block target : isBareTest(test) ? List.copyOf(test.successors()) : List.<Block>of()) {
                    if (!changed.contains(test)
                            && target.predecessors().size() > 1
                            && target.predecessors().size() <= MOST_WAYS
                            && Stream.concat(Stream.of(target), target.predecessors().stream())
                                    .noneMatch(changed::contains)
                            && new SkippedTests(test, target, tree).reroute(graph)) {
                        changed.addAll(List.of(test, target));
                        changed.addAll(test.predecessors());
                    }
                }
            }
            if (changed.isEmpty()) {
                return;
            }
            Simplification.apply(graph);
        }
    }

    /** A join that only compares. After one block alone, a skipped test is a {@code &&} or a {@code ||}. */
    private static boolean isBareTest(Block block) {
        return block.exit().is(Op.BRANCH)
                && block.predecessors().size() > 1
                && block.exit().input(0).is(Op.COMPARE)
                && block.nodes().equals(List.of(block.exit().input(0)))
                && !block.successors().contains(block)
                && !block.successors().get(0).equals(block.successors().get(1));
    }

    /** Only if the test becomes the one way to its target. */
    private boolean reroute(Graph graph) {
        Map<Block, Map<Node, Node>> inputs = new LinkedHashMap<>();
        for (Block from : target.predecessors()) {
            if (!from.equals(test)) {
                Optional<Map<Node, Node>> given = inputsFrom(from).filter(values -> leadsToTarget(from, values));
                if (given.isEmpty() || test.predecessors().contains(from) || tree.dominates(target, from)) {
                    return false;
                }
                inputs.put(from, given.get());
            }
        }
        inputs.forEach((from, values) -> {
            test.phis()
                    .forEach(phi ->
                            phi.inputs().add(values.getOrDefault(phi, new Builder(graph, from).junk(phi.type()))));
            test.predecessors().add(from);
            from.redirect(target, test);
            target.removePredecessor(from);
        });
        return true;
    }

    /** What the test's phis must get from a block, so that the target's get what they do now. */
    private Optional<Map<Node, Node>> inputsFrom(Block from) {
        Map<Node, Node> values = new HashMap<>();
        for (Node phi : target.phis()) {
            Node usual = target.incoming(phi, test);
            Node own = target.incoming(phi, from);
            if (!own.isSameAs(test.phis().contains(usual) ? values.computeIfAbsent(usual, unused -> own) : usual)
                    || usual.equals(test.exit().input(0))) {
                return Optional.empty();
            }
        }
        // The other arm goes on seeing all that it does, only if the new way comes from below the same block.
        return tree.dominates(tree.parentOf(test), from) && !tree.dominates(test, from)
                ? Optional.of(values)
                : Optional.empty();
    }

    private boolean leadsToTarget(Block from, Map<Node, Node> values) {
        Node comparison = test.exit().input(0);
        Facts facts = new Facts(from, target, tree);
        Comparison predicate = test.successors().get(0).equals(target)
                ? comparison.detail(Comparison.class)
                : comparison.detail(Comparison.class).negated();
        Node left = comparison.input(0);
        Node right = comparison.input(1);
        if (test.phis().contains(left)
                && !values.containsKey(left)
                && right.is(Op.CONSTANT)
                && predicate == Comparison.EQ) {
            values.put(left, right);
        }
        return Stream.of(left, right)
                        .allMatch(
                                each -> values.containsKey(each) || !test.phis().contains(each))
                && facts.outcomeOf(predicate, values.getOrDefault(left, left), values.getOrDefault(right, right))
                        .orElse(false);
    }
}
