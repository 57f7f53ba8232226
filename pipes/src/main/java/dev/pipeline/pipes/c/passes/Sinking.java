package dev.pipeline.pipes.c.passes;

import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.DominatorTree;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Computes a value once where paths meet, if each of them ends by computing it alike. A compiler makes such copies to fill the wait for a branch, and
 * when it peels the start of a loop, as in {@code c = next(); while (c) { ...; c = next(); }}.
 */
final class Sinking {
    private static final int DEEPEST = 3;

    private final List<List<Node>> users;
    private final Block join;
    private final Builder build;

    /** The loads and calls that the join takes over. */
    private final Set<Node> moved = new HashSet<>();

    private Sinking(Graph graph, List<List<Node>> users, Block join) {

        this.users = users;
        this.join = join;
        build = new Builder(graph, join);
    }

    static void apply(Graph graph) {
        Tidying.skipEmptyBlocks(graph);
        List<List<Node>> users = graph.users();
        DominatorTree tree = new DominatorTree(graph);
        List<Block> peeled = new ArrayList<>();
        for (Block join : graph.blocks()) {
            for (Node phi : List.copyOf(join.phis())) {
                boolean isCall = phi.input(0).is(Op.CALL);
                if ((!isCall || tree.isLoopHead(join)) && new Sinking(graph, users, join).sink(phi) && isCall) {
                    peeled.add(join);
                }
            }
        }
        peeled.forEach(head -> absorbOuterHead(graph, head, tree));
        Simplification.apply(graph);
    }

    private boolean sink(Node phi) {
        if (phi.inputs().size() < 2 || !phi.inputs().stream().allMatch(input -> isUsedOnlyBy(input, phi))) {
            return false;
        }
        List<Node> old = List.copyOf(join.nodes());
        join.nodes().clear();
        Optional<Node> once = common(phi.inputs(), DEEPEST);
        if (once.isEmpty()) {
            join.nodes().clear();
        } else {
            phi.replaceWith(once.get());
            join.phis().remove(phi);
            join.predecessors().forEach(from -> from.nodes().removeIf(moved::contains));
        }
        join.nodes().addAll(old);
        return once.isPresent();
    }

    /** The operation at the join that gives each of these on its way in. */
    private Optional<Node> common(List<Node> values, int depth) {
        Node model = values.get(0);
        if (depth == 0
                || model.op().floats()
                || model.is(Op.PHI)
                || !values.stream().allMatch(model::isLike)) {
            return Optional.empty();
        }
        if (!Switches.isHarmless(model) || model.type().isReal()) {
            if (!moved.isEmpty()
                    || !IntStream.range(0, values.size())
                            .allMatch(way ->
                                    canMove(values.get(way), join.predecessors().get(way)))) {
                return Optional.empty();
            }
            moved.addAll(values);
        }
        List<Node> inputs = new ArrayList<>();
        for (int place = 0; place < model.inputs().size(); place++) {
            int own = place;
            List<Node> operands = values.stream().map(value -> value.input(own)).toList();
            boolean areSpent =
                    IntStream.range(0, values.size()).allMatch(way -> isUsedOnlyBy(operands.get(way), values.get(way)));
            Optional<Node> operand = known(operands)
                    .or(() -> areSpent && !model.is(Op.CALL) ? common(operands, depth - 1) : Optional.empty());
            if (operand.isEmpty()) {
                return operand;
            }
            inputs.add(operand.get());
        }
        return Optional.of(build.from(model.address()).copy(model, inputs));
    }

    /** What the join has already for these. */
    private Optional<Node> known(List<Node> values) {
        return values.stream().allMatch(values.get(0)::isAvailableAs)
                ? Optional.of(values.get(0))
                : join.phis().stream()
                        .filter(phi -> IntStream.range(0, values.size())
                                .allMatch(way -> phi.input(way).isAvailableAs(values.get(way))))
                        .findFirst();
    }

    /** Whether nothing that could notice lies between a load or a call and the join. */
    private static boolean canMove(Node node, Block from) {
        int place = from.nodes().indexOf(node);
        if (place < 0) {
            return false;
        }
        List<Node> later = from.nodes().subList(place + 1, from.nodes().size());
        return node.is(Op.LOAD)
                ? node.isPlainAccess() && later.stream().noneMatch(Node::hasEffect)
                : node.findDetail(Callee.Routine.class).isPresent()
                        && node.is(Op.CALL)
                        && from.exit().is(Op.JUMP)
                        && later.stream().allMatch(Switches::isHarmless)
                        && Stream.of(Callee.Trait.GUARDED, Callee.Trait.COVERED, Callee.Trait.RETURNS_TWICE)
                                .noneMatch(node::calls);
    }

    private boolean isUsedOnlyBy(Node value, Node user) {
        return value.id() < users.size()
                && users.get(value.id()).stream().allMatch(user::equals)
                && !users.get(value.id()).isEmpty();
    }

    /** Peeling can make two loops of one. Once the outer has nothing left at its start, its variables go to the inner. */
    private static void absorbOuterHead(Graph graph, Block head, DominatorTree tree) {
        Block outer = tree.parentOf(head);
        if (!outer.nodes().isEmpty()
                || !outer.exit().is(Op.JUMP)
                || !outer.successors().contains(head)
                || !tree.isLoopHead(outer)
                || !head.predecessors().stream()
                        .allMatch(from -> from.equals(outer)
                                || (tree.dominates(head, from)
                                        && !outer.predecessors().contains(from)))) {
            return;
        }
        List<Block> ways = outer.predecessors();
        for (Node phi : head.phis()) {
            Node given = head.incoming(phi, outer);
            ways.forEach(from ->
                    phi.inputs().add(given.is(Op.PHI) && given.isIn(outer) ? outer.incoming(given, from) : given));
        }
        for (Node phi : outer.phis()) {
            phi.inputs().addAll(0, Collections.nCopies(head.predecessors().size(), phi));
            phi.place(head, phi.address());
            head.phis().add(phi);
        }
        head.predecessors().addAll(ways);
        head.removePredecessor(outer);
        ways.forEach(from -> from.redirect(outer, head));
        graph.blocks().remove(outer);
    }
}
