package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Evaluation;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.syntax.Exprs;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Turns the tests that a compiler made of one {@code switch} back into it: a binary search, tests of bits in a mask, and the jump tables among them.
 *
 * <p>The constants in the tests cut the tested value's range into intervals. All values of an interval take one way through plain comparisons, so
 * one stands for a long interval, and those of a short one are each tried. The place that most values reach is the default.
 */
final class Decisions {
    private static final int MOST_BLOCKS = 128;
    private static final int LONGEST_TRIED = 256;
    private static final int MOST_CASES = 1024;
    private static final int FEWEST_TARGETS = 3;
    private static final int FEWEST_TESTS = 3;

    /** How many labels are as much to read as one comparison, and as a test of a mask. */
    private static final int LABELS_PER_TEST = 2;

    private static final int LABELS_PER_MASK = 16;

    private record Way(Block from, Block to) {}

    private final Graph graph;
    private final Block root;
    private final Node subject;
    private final Set<Block> tests = new LinkedHashSet<>();
    private final Set<Block> uneven = new HashSet<>();
    private final NavigableSet<Long> cuts = new TreeSet<>(Long::compareUnsigned);
    private final Map<Way, List<Long>> cases = new LinkedHashMap<>();
    private final Set<Way> ofLongIntervals = new HashSet<>();
    private int orderings;

    private Decisions(Graph graph, Block root, Node subject) {
        this.graph = graph;
        this.root = root;
        this.subject = subject;
    }

    static void gather(Graph graph) {
        Set<Block> gone = new HashSet<>();
        for (Block root : List.copyOf(graph.blocks())) {
            if (!gone.contains(root)
                    && (root.exit().is(Op.BRANCH) || root.exit().is(Op.SWITCH))) {
                Decisions tree =
                        new Decisions(graph, root, subjectOf(root.exit().input(0)));
                if (tree.grow() && tree.sortValues() && tree.readsBetter()) {
                    tree.replace();
                    tree.tests.stream().skip(1).forEach(gone::add);
                }
            }
        }
        if (!gone.isEmpty()) {
            graph.dropUnreached();
            graph.sortBlocks();
            graph.removeDead();
        }
    }

    /** The value from which a test is computed, or the part of it that is looked at. */
    private static Node subjectOf(Node test) {
        boolean isStep = switch (test.op()) {
            case COMPARE, ADD -> test.input(1).is(Op.CONSTANT);
            case AND, OR -> test.bits() == 1;
            case ZEXT, SEXT -> test.input(0).bits() > 1;
            case TRUNC -> subjectOf(test.input(0)).bits() <= test.bits();
            default -> false;
        };
        return isStep ? subjectOf(test.input(0)) : test;
    }

    /** Finds the blocks that do nothing but test the subject, and tells whether there are several. */
    private boolean grow() {
        Evaluation any = new Evaluation(subject, 0);
        if (subject.bits() < Byte.SIZE
                || subject.op().floats() != subject.is(Op.PARAMETER)
                || any.of(root.exit().input(0)).isEmpty()) {
            return false;
        }
        tests.add(root);
        Deque<Block> pending = new ArrayDeque<>(root.successors());
        while (!pending.isEmpty() && tests.size() < MOST_BLOCKS) {
            Block block = pending.remove();
            if (!tests.contains(block)
                    && block.phis().isEmpty()
                    && !block.successors().isEmpty()
                    && tests.containsAll(block.predecessors())
                    && Stream.concat(block.nodes().stream(), block.exit().inputs().stream())
                            .allMatch(node -> any.of(node).isPresent())) {
                tests.add(block);
                pending.addAll(block.successors());
            }
        }
        return tests.stream().filter(block -> !block.exit().is(Op.JUMP)).count() > 1;
    }

    /** Finds where each value goes, and tells whether a switch can say that. */
    private boolean sortValues() {
        cutAt(0);
        cutAt(1L << (subject.bits() - 1));
        tests.stream()
                .filter(block -> !block.exit().is(Op.JUMP) && !cutFor(block.exit()))
                .forEach(uneven::add);
        int tried = 0;
        for (long start : cuts) {
            Long next = cuts.higher(start);
            long length = Exprs.zeroExtended((next == null ? 0 : next) - start, subject.bits());
            boolean isShort = length > 0 && length <= LONGEST_TRIED;
            for (long value = start; value != start + (isShort ? length : 1); value++) {
                Optional<Way> way = wayOf(value, isShort);
                if (way.isEmpty() || ++tried > MOST_CASES) {
                    return false;
                }
                cases.computeIfAbsent(way.get(), unused -> new ArrayList<>()).add(value);
                if (!isShort) {
                    ofLongIntervals.add(way.get());
                }
            }
        }
        return ofLongIntervals.size() <= 1;
    }

    /** Tells whether the outcome of a test can change only at the cuts. */
    private boolean cutFor(Node test) {
        return switch (test.op()) {
            case BRANCH -> cutFor(test.input(0));
            case AND, OR, XOR -> test.bits() == 1 && test.inputs().stream().allMatch(this::cutFor);
            case CONSTANT -> true;
            case SWITCH ->
                cutAround(test.input(0), test.detail(Block.Cases.class).values());
            case COMPARE -> {
                orderings += Set.of(Comparison.EQ, Comparison.NE).contains(test.detail(Comparison.class)) ? 0 : 1;
                yield test.input(1).is(Op.CONSTANT)
                        && cutAround(test.input(0), List.of(test.input(1).number()));
            }
            default -> false;
        };
    }

    private boolean cutAround(Node tested, List<Long> constants) {
        Node sum = tested.is(Op.ZEXT) && !tested.isSameAs(subject) ? tested.input(0) : tested;
        long shift = sum.isSameAs(subject) ? 0 : sum.offset();
        Node source = shift == 0 ? sum : sum.base();
        if (!source.isSameAs(subject)
                && !((source.is(Op.ZEXT) || source.is(Op.SEXT))
                        && source.input(0).isSameAs(subject))) {
            return false;
        }
        cutAt(-shift);
        cutAt((1L << (sum.bits() - 1)) - shift);
        for (long constant : constants) {
            cutAt(constant - shift);
            cutAt(constant - shift + 1);
        }
        return true;
    }

    private void cutAt(long value) {
        cuts.add(Exprs.zeroExtended(value, subject.bits()));
    }

    /** The edge by which a value leaves the tests, or an earlier one that does the same. */
    private Optional<Way> wayOf(long value, boolean isAlone) {
        Evaluation evaluation = new Evaluation(subject, value);
        Way way = new Way(root, root);
        do {
            Block block = way.to;
            if (!isAlone && uneven.contains(block)) {
                return Optional.empty();
            }
            way = new Way(block, block.successors().get(placeTaken(block.exit(), evaluation)));
        } while (tests.contains(way.to) && !way.to.equals(root));
        Way last = way;
        return cases.keySet().stream()
                .filter(other -> other.to.equals(last.to) && last.to.takesAlike(other.from, last.from))
                .findFirst()
                .or(() -> Optional.of(last));
    }

    private static int placeTaken(Node exit, Evaluation evaluation) {
        if (exit.is(Op.JUMP)) {
            return 0;
        }
        long outcome = evaluation.of(exit.input(0)).orElseThrow();
        if (exit.is(Op.BRANCH)) {
            return outcome != 0 ? 0 : 1;
        }
        List<Long> values = exit.detail(Block.Cases.class).values();
        return 1
                + IntStream.range(0, values.size())
                        .filter(i ->
                                Exprs.signExtended(values.get(i), exit.input(0).bits()) == outcome)
                        .findFirst()
                        .orElse(-1);
    }

    private Way defaultWay() {
        return ofLongIntervals.stream()
                .findFirst()
                .orElseGet(() -> Collections.max(
                                cases.entrySet(),
                                Comparator.comparingInt(each -> each.getValue().size()))
                        .getKey());
    }

    /** Tests for equality alone are left, as they may have been an {@code else if} in the source too. */
    private boolean readsBetter() {
        List<Node> exits = tests.stream().map(Block::exit).toList();
        long branches = exits.stream().filter(exit -> exit.is(Op.BRANCH)).count();
        long tabled = exits.stream()
                .filter(exit -> exit.is(Op.SWITCH))
                .mapToLong(exit -> exit.detail(Block.Cases.class).values().size())
                .sum();
        Way otherwise = defaultWay();
        long labels = cases.entrySet().stream()
                .filter(each -> !each.getKey().equals(otherwise))
                .mapToLong(each -> runsIn(each.getValue()))
                .sum();
        return cases.size() >= FEWEST_TARGETS
                && (tabled > 0 || (branches >= FEWEST_TESTS && orderings > 0))
                && labels <= tabled + LABELS_PER_TEST * branches + (long) LABELS_PER_MASK * uneven.size();
    }

    private static long runsIn(List<Long> rising) {
        return IntStream.range(0, rising.size())
                .filter(i -> i == 0 || rising.get(i) != rising.get(i - 1) + 1)
                .count();
    }

    private void replace() {
        Way otherwise = defaultWay();
        Map<Way, Block> edges = new HashMap<>();
        for (Way way : cases.keySet()) {
            Block edge = new Block();
            new Builder(graph, edge).from(way.from.exit().address()).exit(Op.JUMP, List.of());
            edge.predecessors().add(root);
            edge.successors().add(way.to);
            way.to.addPredecessor(edge, way.from);
            graph.blocks().add(edge);
            edges.put(way, edge);
        }
        for (Block test : tests) {
            test.successors().forEach(next -> next.removePredecessor(test));
            test.successors().clear();
            if (!test.equals(root)) {
                test.nodes().forEach(node -> node.place(root, node.address()));
                root.nodes().addAll(test.nodes());
            }
        }
        SortedMap<Long, Block> targets = new TreeMap<>();
        cases.forEach((way, values) -> values.stream()
                .filter(unused -> !way.equals(otherwise))
                .forEach(value -> targets.put(Exprs.signExtended(value, subject.bits()), edges.get(way))));
        root.successors().add(edges.get(otherwise));
        root.successors().addAll(targets.values());
        new Builder(graph, root)
                .from(root.exit().address())
                .exit(Op.SWITCH, List.of(subject))
                .withDetail(new Block.Cases(List.copyOf(targets.keySet())));
    }
}
