package dev.pipeline.pipes.c.passes;

import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Makes one of two blocks that do the same and then meet. */
final class TwinBlocks {
    private TwinBlocks() {}

    /** Where the only two ways into a join do the same, the join does it. That may leave two more tests with the same targets. */
    static boolean mergeArms(Graph graph) {
        boolean changed = false;
        Set<Block> earlier = new HashSet<>();
        for (Block join : graph.blocks()) {
            List<Block> arms = join.predecessors();
            Map<Node, Node> twins =
                    arms.size() == 2 && arms.stream().allMatch(arm -> arm.exit().is(Op.JUMP) && earlier.contains(arm))
                            ? twinsIn(arms.get(0), arms.get(1))
                            : Map.of();
            earlier.add(join);
            if (!twins.isEmpty()
                    && join.phis().stream()
                            .allMatch(phi -> twins.containsKey(phi.input(0))
                                    ? phi.input(1).equals(twins.get(phi.input(0)))
                                    : !twins.containsValue(phi.input(1)))) {
                join.phis().stream()
                        .filter(phi -> twins.containsKey(phi.input(0)))
                        .toList()
                        .forEach(phi -> {
                            phi.replaceWith(phi.input(0));
                            join.phis().remove(phi);
                        });
                arms.get(0).nodes().forEach(node -> node.place(join, node.address()));
                join.nodes().addAll(0, arms.get(0).nodes());
                arms.forEach(arm -> arm.nodes().clear());
                changed = true;
            }
        }
        return changed;
    }

    /** Each call that has a handler takes the exception in a block of its own. Calls with the same handler can share one. */
    static void mergeLandings(Graph graph) {
        for (Block pad : graph.blocks()) {
            List<Block> kept = new ArrayList<>();
            for (Block landing : pad.predecessors().stream()
                    .filter(from -> from.exit().is(Op.JUMP)
                            && from.phis().isEmpty()
                            && from.nodes().stream().anyMatch(node -> node.calls(Callee.Trait.CATCHES)))
                    .toList()) {
                kept.stream()
                        .filter(other -> doAlike(other, landing, pad))
                        .findFirst()
                        .ifPresentOrElse(
                                other -> {
                                    landing.predecessors().forEach(from -> from.redirect(landing, other));
                                    other.predecessors().addAll(landing.predecessors());
                                    landing.predecessors().clear();
                                },
                                () -> kept.add(landing));
            }
        }
    }

    private static boolean doAlike(Block one, Block other, Block next) {
        Map<Node, Node> twins = twinsIn(one, other);
        return !twins.isEmpty()
                && next.phis().stream()
                        .allMatch(phi -> twins.getOrDefault(next.incoming(phi, one), next.incoming(phi, one))
                                .isAvailableAs(next.incoming(phi, other)));
    }

    /** For each node of one block, the node of the other that does the same; empty unless they are all alike. */
    private static Map<Node, Node> twinsIn(Block one, Block other) {
        Map<Node, Node> twins = new HashMap<>();
        for (int i = 0;
                i < one.nodes().size() && one.nodes().size() == other.nodes().size();
                i++) {
            Node node = one.nodes().get(i);
            Node twin = other.nodes().get(i);
            if (!node.isLike(twin)
                    || node.calls(Callee.Trait.GUARDED)
                    || node.calls(Callee.Trait.COVERED)
                    || node.calls(Callee.Trait.RETURNS_TWICE)
                    || !IntStream.range(0, node.inputs().size())
                            .allMatch(place -> twins.getOrDefault(node.input(place), node.input(place))
                                    .isAvailableAs(twin.input(place)))) {
                return Map.of();
            }
            twins.put(node, twin);
        }
        return twins;
    }
}
