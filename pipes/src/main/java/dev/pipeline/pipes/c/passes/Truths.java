package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Makes a {@code bool} of each variable of one byte that only ever gets 0, 1, the outcome of a test, or another such variable. */
final class Truths {
    private static final int DEEPEST = 6;

    private Truths() {}

    static void find(Graph graph) {
        // It starts from all, since a variable in a loop depends on itself.
        Set<Node> truths = new LinkedHashSet<>(graph.nodes().stream()
                .filter(node -> node.is(Op.PHI) && node.type().equals(Basic.U8))
                .toList());
        for (boolean again = true; again; ) {
            again = truths.removeAll(truths.stream()
                    .filter(phi -> !phi.inputs().stream().allMatch(input -> isTruth(input, truths, DEEPEST)))
                    .collect(Collectors.toSet()));
        }
        for (Node old : truths) {
            Block block = old.block();
            List<Node> rest = List.copyOf(block.nodes());
            block.nodes().clear();
            Builder build = new Builder(graph, block).from(old.address());
            Node phi = build.phi(Basic.BOOL);
            block.phis().remove(old);
            old.replaceWith(build.make(Op.ZEXT, Basic.U8, phi));
            block.nodes().addAll(rest);
            for (Block from : block.predecessors()) {
                Builder end = new Builder(graph, from).from(from.exit().address());
                Node given = block.incoming(old, from);
                phi.inputs()
                        .add(
                                given.is(Op.JUNK)
                                        ? end.junk(Basic.BOOL)
                                        : end.compare(Comparison.NE, Basic.BOOL, given, end.constant(Basic.U8, 0)));
            }
        }
        if (!truths.isEmpty()) {
            Simplification.apply(graph);
        }
    }

    private static boolean passesOn(Node node) {
        return node.op().isBitwise() || node.is(Op.ZEXT) || node.is(Op.TRUNC) || node.is(Op.SELECT);
    }

    private static boolean isTruth(Node value, Set<Node> truths, int depth) {
        return value.bits() == 1
                || value.isConstant(0)
                || value.isConstant(1)
                || value.is(Op.JUNK)
                || truths.contains(value)
                || (depth > 0
                        && passesOn(value)
                        && value.inputs().stream().allMatch(input -> isTruth(input, truths, depth - 1)));
    }
}
