package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Evaluation;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** Drops a phi that follows from another of its block, because each of its inputs is the same operation on the other's. A compiler had moved that up. */
final class DerivedPhis {
    private static final int MOST_PHIS = 48;

    private DerivedPhis() {}

    static void drop(Graph graph) {
        dropIdle(graph);
        for (Block block : graph.blocks()) {
            for (Node phi : block.phis().size() <= MOST_PHIS ? List.copyOf(block.phis()) : List.<Node>of()) {
                block.phis().stream()
                        .filter(source -> !source.equals(phi))
                        .flatMap(source -> derive(graph, phi, source).stream())
                        .findFirst()
                        .ifPresent(derived -> {
                            phi.replaceWith(derived);
                            block.phis().remove(phi);
                        });
            }
        }
        Simplification.apply(graph);
    }

    /** Phis that only hand one value round among themselves are that value. Each is taken to be idle until two different values reach it. */
    private static void dropIdle(Graph graph) {
        List<Node> phis =
                graph.blocks().stream().flatMap(block -> block.phis().stream()).toList();
        Map<Node, Node> values = new HashMap<>();
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Node phi : phis) {
                List<Node> given = phi.inputs().stream()
                        .map(input -> input.is(Op.PHI) ? values.get(input) : input)
                        .filter(Objects::nonNull)
                        .toList();
                if (!given.isEmpty() && !phi.equals(values.get(phi))) {
                    Node value = given.stream().allMatch(given.get(0)::isAvailableAs) ? given.get(0) : phi;
                    Node old = values.get(phi);
                    if (old == null || !old.isAvailableAs(value)) {
                        // A second opinion is final, or the rounds might never end.
                        values.put(phi, old == null ? value : phi);
                        changed = true;
                    }
                }
            }
        }
        for (Node phi : phis) {
            if (!values.getOrDefault(phi, phi).equals(phi)) {
                phi.replaceWith(values.getOrDefault(phi, phi));
                phi.block().phis().remove(phi);
            }
        }
    }

    private static Optional<Node> derive(Graph graph, Node phi, Node source) {
        int ways = phi.inputs().size();
        if (phi.type().equals(source.type())
                && IntStream.range(0, ways)
                        .allMatch(i -> phi.input(i).isSameAs(source.input(i))
                                || (phi.input(i).equals(phi) && source.input(i).equals(source)))) {
            return Optional.of(source);
        }
        return phi.inputs().stream()
                .filter(input -> isUnary(input) && input.input(0).type().equals(source.type()))
                .limit(1)
                .filter(model -> IntStream.range(0, ways).allMatch(i -> follows(phi.input(i), model, source.input(i))))
                .findFirst()
                .map(model -> {
                    List<Node> inputs = new ArrayList<>(model.inputs());
                    inputs.set(0, source);
                    List<Node> nodes = phi.block().nodes();
                    int count = nodes.size();
                    Node derived = new Builder(graph, phi.block())
                            .from(model.address())
                            .copy(model, inputs);
                    Collections.rotate(nodes, nodes.size() - count);
                    return derived;
                });
    }

    private static boolean isUnary(Node node) {
        return node.type() instanceof CType.Int
                && (node.is(Op.ZEXT)
                        || node.is(Op.SEXT)
                        || node.is(Op.TRUNC)
                        || ((node.is(Op.COMPARE) || node.is(Op.ADD) || node.is(Op.AND))
                                && node.input(1).is(Op.CONSTANT)));
    }

    /** Whether a value is what an operation gives for an operand. */
    private static boolean follows(Node value, Node model, Node operand) {
        if (operand.is(Op.CONSTANT)) {
            return value.is(Op.CONSTANT)
                    && new Evaluation(model.input(0), operand.number())
                            .of(model)
                            .equals(OptionalLong.of(value.number()));
        }
        return value.isLike(model)
                && value.input(0).isSameAs(operand)
                && (model.op().isCast() || value.input(1).isSameAs(model.input(1)));
    }
}
