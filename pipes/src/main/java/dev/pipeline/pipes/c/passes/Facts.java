package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.DominatorTree;
import dev.pipeline.pipes.c.graph.Evaluation;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** What the tests on every way to an edge have shown. */
final class Facts {
    private static final int MOST_TESTS_ABOVE = 16;

    private final List<Evaluation> known = new ArrayList<>();

    Facts(Block from, Block to, DominatorTree tree) {
        add(from, to);
        Block block = from;
        for (int step = 0; step < MOST_TESTS_ABOVE && !block.predecessors().isEmpty(); step++) {
            if (block.predecessors().size() == 1) {
                add(block.predecessors().get(0), block);
            }
            block = tree.parentOf(block);
        }
    }

    OptionalLong valueOf(Node value) {
        return known.stream().flatMapToLong(fact -> fact.of(value).stream()).findFirst();
    }

    /** The outcome of a comparison, if it was made before or its operands are known. */
    Optional<Boolean> outcomeOf(Comparison predicate, Node left, Node right) {
        for (Evaluation fact : known) {
            Node test = fact.known();
            if (test.is(Op.COMPARE)
                    && test.input(0).isSameAs(left)
                    && test.input(1).isSameAs(right)) {
                Comparison held = fact.value() != 0
                        ? test.detail(Comparison.class)
                        : test.detail(Comparison.class).negated();
                if (held == predicate || held == predicate.negated()) {
                    return Optional.of(held == predicate);
                }
            }
        }
        OptionalLong first = left.is(Op.CONSTANT) ? OptionalLong.of(left.number()) : valueOf(left);
        return first.isPresent()
                        && right.is(Op.CONSTANT)
                        && left.type() instanceof CType.Int
                        && left.bits() <= Long.SIZE
                ? Optional.of(Evaluation.holds(predicate, first.getAsLong(), right.number()))
                : Optional.empty();
    }

    private void add(Block from, Block to) {
        int place = from.successors().indexOf(to);
        if (from.exit().is(Op.JUMP) || place != from.successors().lastIndexOf(to)) {
            return;
        }
        Node test = from.exit().input(0);
        if (from.exit().is(Op.BRANCH)) {
            known.add(new Evaluation(test, 1 - place));
            if (test.is(Op.COMPARE)
                    && test.input(1).is(Op.CONSTANT)
                    && test.detail(Comparison.class) == (place == 0 ? Comparison.EQ : Comparison.NE)) {
                known.add(new Evaluation(test.input(0), test.input(1).number()));
            }
        } else if (place > 0) {
            known.add(new Evaluation(
                    test, from.exit().detail(Block.Cases.class).values().get(place - 1)));
        }
    }
}
