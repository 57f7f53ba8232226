package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.DominatorTree;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lessens the constants that are assigned on edges, most of which the source did not assign there. */
final class PhiConstants {

    private static final int MOST_RELATED_PHIS = 8;

    private PhiConstants() {}

    /**
     * After a test has shown what a variable holds, a compiler writes that constant for the variable. This puts the variable back where the phi gets it on
     * another edge too, so that nothing needs to be assigned. What is only returned reads better as the constant.
     */
    static void restoreVariables(Graph graph) {
        DominatorTree tree = new DominatorTree(graph);
        List<List<Node>> users = graph.users();
        for (Block block : graph.blocks()) {
            restoreZeros(graph, block, tree);
            boolean onlyReturns = block.exit().is(Op.RETURN) && block.effects().isEmpty();
            for (int place = 0;
                    place < block.predecessors().size() && !block.phis().isEmpty();
                    place++) {
                Block from = block.predecessors().get(place);
                Facts facts = new Facts(from, block, tree);
                for (Node phi : block.phis()) {
                    Node input = phi.input(place);
                    if (input.is(Op.CONSTANT) && !onlyReturns) {
                        phi.inputs()
                                .set(
                                        place,
                                        relativesOf(phi, users)
                                                .filter(each -> each.is(Op.PARAMETER)
                                                        || (!each.op().floats() && tree.dominates(each.block(), from)))
                                                .filter(each ->
                                                        facts.valueOf(each).equals(OptionalLong.of(input.number())))
                                                .findFirst()
                                                .orElse(input));
                    } else if (onlyReturns && !input.op().floats()) {
                        OptionalLong known = facts.valueOf(input);
                        phi.inputs()
                                .set(
                                        place,
                                        known.isEmpty()
                                                ? input
                                                : new Builder(graph, from).constant(phi.type(), known.getAsLong()));
                    }
                }
            }
        }
        Simplification.apply(graph);
    }

    /** The other way round, a compiler stores and passes a register that it has found to hold zero where the source had the number. */
    private static void restoreZeros(Graph graph, Block block, DominatorTree tree) {
        if (block.predecessors().size() == 1) {
            Facts facts = new Facts(block.predecessors().get(0), block, tree);
            for (Node node : block.effects()) {
                for (int i = node.is(Op.STORE) ? 1 : 0;
                        i < node.inputs().size() && (node.is(Op.STORE) || node.is(Op.CALL));
                        i++) {
                    if (!node.input(i).op().floats()
                            && facts.valueOf(node.input(i)).equals(OptionalLong.of(0))) {
                        node.inputs()
                                .set(
                                        i,
                                        new Builder(graph, block)
                                                .constant(node.input(i).type(), 0));
                    }
                }
            }
        }
    }

    /** Where several edges give a phi one constant and nothing else is assigned on the way, it is assigned once before them all. */
    static void assignEarly(Graph graph) {
        graph.sortBlocks();
        DominatorTree tree = new DominatorTree(graph);
        for (Block block : graph.blocks()) {
            for (Node phi : block.phis().isEmpty() || tree.isLoopHead(block) ? List.<Node>of() : block.phis()) {
                Block above = tree.parentOf(block);
                boolean isSetLast = block.predecessors().stream().allMatch(from -> {
                    Node input = block.incoming(phi, from);
                    return input.op().floats()
                            ? !input.is(Op.PARAMETER)
                            : input.isIn(from) && from.exit().is(Op.JUMP) && !input.is(Op.PHI);
                });
                List<Node> commonest = phi.inputs().stream()
                        .filter(input -> input.is(Op.CONSTANT))
                        .collect(Collectors.groupingBy(Node::number, TreeMap::new, Collectors.toList()))
                        .values()
                        .stream()
                        .max(Comparator.comparingInt(List::size))
                        .orElse(List.of());
                if (isSetLast && commonest.size() > 1 && phi.type() instanceof CType.Int) {
                    Node held = new Builder(graph, above)
                            .from(above.exit().address())
                            .draft(Op.BITCAST, phi.type(), commonest.subList(0, 1));
                    above.nodes().add(held);
                    phi.inputs().replaceAll(input -> commonest.contains(input) ? held : input);
                }
            }
        }
    }

    /** The values that are likely to share a phi's variable. */
    private static Stream<Node> relativesOf(Node phi, List<List<Node>> users) {
        return Stream.of(List.of(phi), phi.inputs(), users.get(phi.id()))
                .flatMap(List::stream)
                .filter(each -> each.is(Op.PHI))
                .distinct()
                .limit(MOST_RELATED_PHIS)
                .flatMap(each -> each.inputs().stream())
                .distinct();
    }
}
