package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where a machine converts only signed numbers, a compiler tests for an unsigned one of 64 bits that is too large, and takes a detour for
 * it. If the two ways differ in nothing else, this keeps the detour alone, as the conversion that it stands for.
 */
final class UnsignedConversions {
    private static final int DEEPEST = 8;

    /** The nodes that end a detour, each with its number. */
    private final Map<Node, Node> detours = new HashMap<>();

    private UnsignedConversions() {}

    static void find(Graph graph) {
        Map<Node, Node> found = new HashMap<>();
        for (Block test : graph.blocks()) {
            for (int side = 0; side < 2 && test.exit().is(Op.BRANCH); side++) {
                Block detour = test.successors().get(side);
                UnsignedConversions ways = new UnsignedConversions();
                if (detour.predecessors().size() == 1
                        && detour.nodes().stream()
                                .anyMatch(node -> numberOf(node).isPresent())
                        && ways.areAlike(test, test.successors().get(1 - side), detour)
                        && !ways.detours.isEmpty()
                        && ways.detours.values().stream()
                                .allMatch(number -> testsSize(test.exit().input(0), number))) {
                    found.putAll(ways.detours);
                    test.exit().inputs().set(0, new Builder(graph, test).constant(Basic.BOOL, 1 - side));
                }
            }
        }
        if (!found.isEmpty()) {
            graph.rewrite((build, node) -> Optional.ofNullable(found.get(node))
                    .map(Node::current)
                    .map(number -> build.function(
                            number.type().spelling() + "_to_" + node.type().spelling(), node.type(), number))
                    .orElse(node));
            Simplification.apply(graph);
            // The next test may have been copied into both ways.
            Tidying.joinChains(graph);
            find(graph);
        }
    }

    /** The direct way may have no block of its own. */
    private boolean areAlike(Block test, Block direct, Block detour) {
        boolean isShort = detour.successors().equals(List.of(direct));
        Block from = isShort ? test : direct;
        return (isShort
                        ? detour.effects().isEmpty()
                        : direct.predecessors().size() == 1
                                && areAlike(direct.effects(), detour.effects(), DEEPEST)
                                && endAlike(direct, detour))
                && detour.successors().stream()
                        .allMatch(join -> join.phis().stream()
                                .allMatch(phi ->
                                        areAlike(join.incoming(phi, from), join.incoming(phi, detour), DEEPEST)));
    }

    private boolean endAlike(Block direct, Block detour) {
        if (direct.successors().equals(detour.successors())) {
            return areAlike(direct.exit(), detour.exit(), DEEPEST);
        }
        List<Node> tests = Stream.of(direct, detour)
                .map(Block::exit)
                .filter(exit -> exit.is(Op.BRANCH) && exit.input(0).is(Op.COMPARE))
                .map(exit -> exit.input(0))
                .toList();
        return tests.size() == 2
                && direct.successors().containsAll(detour.successors())
                && detour.successors().containsAll(direct.successors())
                && tests.get(0).detail(Comparison.class).negated()
                        == tests.get(1).detail(Comparison.class)
                && areAlike(tests.get(0).inputs(), tests.get(1).inputs(), DEEPEST);
    }

    private boolean areAlike(List<Node> direct, List<Node> detour, int depth) {
        return direct.size() == detour.size()
                && IntStream.range(0, direct.size()).allMatch(i -> areAlike(direct.get(i), detour.get(i), depth));
    }

    private boolean areAlike(Node direct, Node detour, int depth) {
        Optional<Node> number = numberOf(detour)
                .filter(each -> isConversion(direct) && direct.input(0).equals(each));
        number.ifPresent(each -> detours.put(detour, each));
        return number.isPresent()
                || direct.isSameAs(detour)
                || (depth > 0
                        && !direct.is(Op.PHI)
                        && direct.isLike(detour)
                        && (direct.op().isPure()
                                || (direct.block().predecessors().size() == 1
                                        && direct.block()
                                                .predecessors()
                                                .equals(detour.block().predecessors())))
                        && areAlike(direct.inputs(), detour.inputs(), depth - 1));
    }

    /** What a detour converts: twice the half of an integer, or a real number less 2^63 with the top bit put back. */
    private static Optional<Node> numberOf(Node end) {
        if (end.is(Op.ADD)
                && end.input(0).equals(end.input(1))
                && end.input(0).is(Op.CONVERT)
                && end.input(0).input(0).is(Op.OR)) {
            return end.input(0).input(0).inputs().stream()
                    .filter(half -> half.is(Op.LSHR)
                            && half.bits() == Long.SIZE
                            && half.input(1).isConstant(1))
                    .map(half -> half.input(0))
                    .filter(whole -> end.input(0).input(0).inputs().stream().anyMatch(bit -> isLowBitOf(whole, bit)))
                    .findFirst();
        }
        return end.is(Op.XOR)
                        && end.input(1).isConstant(Long.MIN_VALUE)
                        && isConversion(end.input(0))
                        && end.input(0).input(0).is(Op.SUB)
                        && isLimit(end.input(0).input(0).input(1))
                ? Optional.of(end.input(0).input(0).input(0))
                : Optional.empty();
    }

    private static boolean isLowBitOf(Node whole, Node bit) {
        Node masked = uncast(bit);
        return masked.is(Op.AND)
                && masked.input(1).isConstant(1)
                && uncast(masked.input(0)).equals(uncast(whole));
    }

    /** Whether a condition is one of the sign of an integer, or of whether a real number reaches 2^63. */
    private static boolean testsSize(Node condition, Node number) {
        return condition.is(Op.COMPARE)
                && condition.inputs().contains(number)
                && (number.type().isReal()
                        ? condition.inputs().stream().anyMatch(UnsignedConversions::isLimit)
                        : condition.input(1).isConstant(0)
                                && EnumSet.of(Comparison.SLT, Comparison.SGE)
                                        .contains(condition.detail(Comparison.class)));
    }

    private static boolean isLimit(Node real) {
        return real.isConstant(
                real.bits() == Long.SIZE ? Double.doubleToLongBits(0x1p63) : Float.floatToIntBits(0x1p63f));
    }

    private static Node uncast(Node node) {
        return node.is(Op.ZEXT) || node.is(Op.TRUNC) ? uncast(node.input(0)) : node;
    }

    private static boolean isConversion(Node node) {
        return node.is(Op.CONVERT)
                || (node.is(Op.FUNCTION)
                        && node.detail(Callee.Routine.class).name().matches("f\\d+_to_i64"));
    }
}
