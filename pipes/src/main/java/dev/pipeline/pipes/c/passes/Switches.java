package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.pipes.c.graph.Access;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.syntax.Exprs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;

/** Turns a jump table, with the test that guards it, back into one switch. */
public final class Switches {
    private final Graph graph;
    private final LongPredicate isReadOnly;

    private Switches(Graph graph, LongPredicate isReadOnly) {
        this.graph = graph;
        this.isReadOnly = isReadOnly;
    }

    public static void apply(Graph graph, LongPredicate isReadOnly) {
        Switches switches = new Switches(graph, isReadOnly);
        List<Block> tables = graph.blocks().stream()
                .filter(block -> block.exit().is(Op.SWITCH))
                .toList();
        if (tables.isEmpty()) {
            return;
        }
        tables.forEach(switches::narrow);
        tables.forEach(Switches::readOnce);
        List<Block> guarded = tables.stream().filter(Switches::isGuarded).toList();
        guarded.forEach(switches::dropDefault);
        graph.dropUnreached();
        graph.removeDead();
        guarded.forEach(switches::mergeWithGuard);
        graph.dropUnreached();
        graph.blocks().stream().filter(block -> block.exit().is(Op.SWITCH)).forEach(switches::tidy);
        Simplification.apply(graph);
    }

    private void narrow(Block table) {
        Node value = table.exit().input(0);
        if (value.is(Op.ZEXT)
                && value.input(0).bits() >= Byte.SIZE
                && cases(table).stream()
                        .allMatch(each ->
                                each == Exprs.zeroExtended(each, value.input(0).bits()))) {
            table.exit().inputs().set(0, value.input(0));
        }
    }

    /** Code may compare a value where it lies in memory, and load it only for the table. */
    private static void readOnce(Block table) {
        Node value = table.exit().input(0);
        List<Node> before =
                table.predecessors().size() == 1 ? table.predecessors().get(0).effects() : List.of();
        if (value.is(Op.LOAD)
                && !value.hasEffect()
                && !before.isEmpty()
                && table.effects().indexOf(value) == 0) {
            Node tested = before.get(before.size() - 1);
            if (tested.is(Op.LOAD)
                    && tested.type().equals(value.type())
                    && tested.detail(Access.class).equals(value.detail(Access.class))
                    && tested.input(0).base().isSameAs(value.input(0).base())
                    && tested.input(0).offset() == value.input(0).offset()) {
                value.replaceWith(tested);
                table.nodes().remove(value);
            }
        }
    }

    /** A value that is below a count, without sign. */
    record Bound(Node value, long count) {}

    /** What the test on the one way into a block shows. */
    static Optional<Bound> boundAbove(Block table) {
        if (table.predecessors().size() != 1
                || !LoopTests.isComparison(table.predecessors().get(0))) {
            return Optional.empty();
        }
        Block guard = table.predecessors().get(0);
        Node test = guard.exit().input(0);
        Comparison passing = LoopTests.predicateTowards(guard, table);
        long count =
                Exprs.zeroExtended(test.input(1).number(), test.input(1).bits()) + (passing == Comparison.ULE ? 1 : 0);
        return Optional.of(new Bound(test.input(0).is(Op.ZEXT) ? test.input(0).input(0) : test.input(0), count))
                .filter(unused -> test.input(1).is(Op.CONSTANT)
                        && (passing == Comparison.ULE || passing == Comparison.ULT)
                        && count > 0);
    }

    /** Whether the one way in lets through only values that have a case. */
    private static boolean isGuarded(Block table) {
        return boundAbove(table)
                .filter(bound -> bound.value.isSameAs(table.exit().input(0))
                        && bound.count
                                == cases(table).stream()
                                        .filter(each -> each >= 0 && each < bound.count)
                                        .count())
                .isPresent();
    }

    /** No value is left for the default, and the table is read within its bounds, so that read cannot fault. */
    private void dropDefault(Block table) {
        Block old = table.successors()
                .set(0, table.successors().get(table.successors().size() - 1));
        if (!table.successors().contains(old)) {
            old.removePredecessor(table);
        }
        table.nodes().stream()
                .filter(node -> node.is(Op.LOAD)
                        && readsTable(node.input(0), table.exit().input(0)))
                .forEach(load -> load.withDetail(Access.PLAIN));
    }

    private boolean readsTable(Node address, Node index) {
        return address.is(Op.ADD)
                && address.inputs().stream().anyMatch(base -> base.is(Op.ADDRESS) && isReadOnly.test(base.number()))
                && address.inputs().stream()
                        .filter(offset -> offset.is(Op.MUL) && offset.input(1).is(Op.CONSTANT))
                        .map(offset -> offset.input(0))
                        .anyMatch(scaled -> (scaled.is(Op.ZEXT) ? scaled.input(0) : scaled).isSameAs(index));
    }

    private void mergeWithGuard(Block table) {
        Block guard = table.predecessors().get(0);
        Block outside = guard.successors().get(1 - guard.successors().indexOf(table));
        boolean agrees = !outside.predecessors().contains(table) || outside.takesAlike(guard, table);
        if (!agrees || !table.phis().isEmpty() || !table.nodes().stream().allMatch(Switches::isHarmless)) {
            return;
        }
        outside.removePredecessor(table);
        table.successors().forEach(next -> next.predecessors().replaceAll(from -> from.equals(table) ? guard : from));
        table.nodes().forEach(node -> node.place(guard, node.address()));
        guard.nodes().addAll(table.nodes());
        new Builder(graph, guard)
                .from(table.exit().address())
                .exit(Op.SWITCH, table.exit().inputs())
                .withDetail(table.exit().detail(Block.Cases.class));
        guard.successors().clear();
        guard.successors().addAll(table.successors());
        guard.successors().set(0, outside);
        table.predecessors().clear();
        table.successors().clear();
    }

    /** Leaves out the cases that the default serves, and undoes the subtraction that made the table start at 0. */
    private void tidy(Block table) {
        Node value = table.exit().input(0);
        Node sum = value.is(Op.TRUNC) ? value.input(0) : value;
        long shift = sum.offset();
        List<Block> targets = List.copyOf(table.successors());
        List<Long> values = new ArrayList<>();
        table.successors().subList(1, targets.size()).clear();
        for (int i = 1; i < targets.size(); i++) {
            if (!targets.get(i).equals(targets.get(0))) {
                table.successors().add(targets.get(i));
                values.add(cases(table).get(i - 1) - shift);
            }
        }
        table.exit()
                .withDetail(new Block.Cases(values))
                .inputs()
                .set(
                        0,
                        shift == 0
                                ? value
                                : new Builder(graph, table)
                                        .from(value.address())
                                        .low(sum.base(), value.type()));
    }

    static boolean isHarmless(Node node) {
        return switch (node.op()) {
            case DIV, REM, UDIV, UREM -> false;
            default -> node.op().isPure();
        };
    }

    private static List<Long> cases(Block table) {
        return table.exit().detail(Block.Cases.class).values();
    }
}
