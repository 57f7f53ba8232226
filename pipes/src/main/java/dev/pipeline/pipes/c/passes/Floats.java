package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.types.Basic;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.program.Program;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Undoes what compilers make of a negation and of a square root. */
final class Floats {
    private Floats() {}

    static void tidy(Graph graph, Program program) {
        graph.rewrite((build, node) -> withConstantLanes(build, node, program));
        List<Node> roots = graph.nodes().stream()
                .filter(node -> node.is(Op.FUNCTION)
                        && node.detail(Callee.Routine.class).name().startsWith("sqrt_f"))
                .map(node -> node.input(0))
                .toList();
        graph.blocks().stream()
                .filter(block -> block.exit().is(Op.BRANCH))
                .forEach(block -> alwaysCall(graph, block, roots));
        Simplification.apply(graph);
    }

    /** A mask for the sign lies in memory as a whole vector. */
    private static Node withConstantLanes(Builder build, Node node, Program program) {
        Node vector = node.is(Op.LANE) ? node.input(0) : node;
        Node load = vector.is(Op.BITCAST) ? vector.input(0) : vector;
        OptionalLong address =
                node.is(Op.LANE) && load.is(Op.LOAD) ? program.addressIn(load.input(0)) : OptionalLong.empty();
        int bytes = node.bits() / Byte.SIZE;
        OptionalLong bits = address.isPresent() && bytes <= Long.BYTES
                ? program.constantAt(address.getAsLong() + node.number() * bytes, bytes)
                : OptionalLong.empty();
        return bits.isPresent() ? build.constant(node.type(), bits.getAsLong()) : node;
    }

    /** The library is called only for a negative number, to set {@code errno}. It gives the same for any other. */
    private static void alwaysCall(Graph graph, Block test, List<Node> roots) {
        for (int side = 0; side < 2; side++) {
            Optional<Node> call = test.successors().get(side).nodes().stream()
                    .filter(node -> node.is(Op.CALL))
                    .findFirst()
                    .filter(node -> node.findDetail(Callee.Routine.class)
                            .filter(callee -> callee.libraryName().matches("sqrtf?"))
                            .isPresent());
            Node condition = test.exit().input(0);
            Node comparison = condition.is(Op.XOR) ? condition.input(0) : condition;
            if (call.isPresent()
                    && roots.contains(call.get().input(0))
                    && comparison.is(Op.COMPARE)
                    && comparison.inputs().contains(call.get().input(0))
                    && comparison.inputs().stream().anyMatch(input -> input.isConstant(0))) {
                test.exit().inputs().set(0, new Builder(graph, test).constant(Basic.BOOL, 1 - side));
                return;
            }
        }
    }
}
