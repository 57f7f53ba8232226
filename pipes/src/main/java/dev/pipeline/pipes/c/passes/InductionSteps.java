package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Arranges a loop variable's steps so that its old and new values can share one variable. */
public final class InductionSteps {
    private static final int DEEPEST_TEST = 4;

    private InductionSteps() {}

    /** Turns {@code i == 1} into {@code i - 1 == 0} after that subtraction. */
    public static void testNewValues(Graph graph) {
        Map<Node, Node> steps = new HashMap<>();
        graph.rewrite((build, node) -> {
            if (isStep(node) && node.input(1).is(Op.CONSTANT)) {
                steps.put(node.input(0), node);
            }
            Node step = node.is(Op.COMPARE) ? steps.get(node.input(0)) : null;
            if (step == null
                    || !step.isIn(node.block())
                    || !node.input(1).isConstant(-step.input(1).number())) {
                return node;
            }
            Comparison predicate = node.detail(Comparison.class);
            return predicate == Comparison.EQ || predicate == Comparison.NE
                    ? build.compare(predicate, Basic.BOOL, step, build.constant(step.type(), 0))
                    : node;
        });
    }

    /** Moves {@code i + 1} behind the other uses of {@code i} in its block, and past the branch if that is one of them. */
    public static void delay(Graph graph) {
        List<List<Node>> users = graph.users();
        Map<Block, Integer> places = new HashMap<>();
        graph.blocks().forEach(block -> places.put(block, places.size()));
        for (Block block : List.copyOf(graph.blocks())) {
            List<Node> old = List.copyOf(block.nodes());
            Set<Node> waiting = new LinkedHashSet<>();
            block.nodes().clear();
            for (Node node : old) {
                node.inputs().stream().filter(waiting::remove).forEach(block.nodes()::add);
                (isStep(node) && users.get(node.id()).stream().anyMatch(user -> user.is(Op.PHI))
                                ? waiting
                                : block.nodes())
                        .add(node);
            }
            Map<Block, Block> edges = new HashMap<>();
            for (Node step : waiting) {
                List<Node> uses = users.get(step.id());
                Block next = uses.get(0).block();
                boolean passes = uses.size() == 1
                        && block.exit().is(Op.BRANCH)
                        && reads(block.exit(), step.input(0), DEEPEST_TEST)
                        && (edges.containsKey(next) || next.predecessors().contains(block))
                        && next.incoming(uses.get(0), edges.getOrDefault(next, block))
                                .equals(step);
                Block home = passes
                        ? edges.computeIfAbsent(next, unused -> graph.split(block, next))
                        : laterHomeOf(step, graph, users, places).orElse(block);
                step.place(home, step.address());
                home.nodes().add(step);
            }
        }
    }

    /** The end of the loop, for a step that only its own variable takes, and whose old value later blocks read. */
    private static Optional<Block> laterHomeOf(
            Node step, Graph graph, List<List<Node>> users, Map<Block, Integer> places) {
        Node phi = step.input(0);
        if (!users.get(step.id()).equals(List.of(phi))) {
            return Optional.empty();
        }
        Block latch = phi.block().predecessors().get(phi.inputs().indexOf(step));
        int place = places.getOrDefault(step.block(), 0);
        boolean isReadLater =
                users.get(phi.id()).stream().anyMatch(user -> places.getOrDefault(user.block(), 0) > place);
        return isReadLater && !latch.equals(step.block()) && latch.exit().is(Op.BRANCH)
                ? Optional.of(graph.split(latch, phi.block()))
                : Optional.empty();
    }

    private static boolean isStep(Node node) {
        return node.is(Op.ADD)
                && node.type() instanceof CType.Int
                && (node.input(0).is(Op.PHI) || node.input(0).is(Op.PARAMETER))
                && node.input(1).op().floats();
    }

    private static boolean reads(Node user, Node value, int depth) {
        return depth > 0
                && user.inputs().stream()
                        .anyMatch(input -> input.equals(value)
                                || (input.isIn(user.block())
                                        && !input.is(Op.PHI)
                                        && !isStep(input)
                                        && reads(input, value, depth - 1)));
    }
}
