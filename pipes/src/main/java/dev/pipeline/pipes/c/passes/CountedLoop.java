package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.pipes.c.graph.Aliasing;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A loop whose test at its end is {@code i + 1 != n}, where {@code i} is known to start below {@code n}. The source had {@code i < n}: a compiler that
 * has made the first test by itself, or before the loop, needs only to wait for the two to meet.
 *
 * @param order how the counter stands to the bound in every round
 * @param guard the block whose test shows that for the first round, unless constants do
 */
record CountedLoop(Node counter, Comparison order, Node bound, Optional<Block> guard) {
    private static final int MOST_TESTS_ABOVE = 4;

    /**
     * @param test holds of two different values for as long as the loop goes on
     * @param isEarlier whether a block comes before the loop
     */
    static Optional<CountedLoop> of(Block head, Block before, Block latch, Node test, Predicate<Block> isEarlier) {
        for (Node counter : head.phis()) {
            Node next = head.incoming(counter, latch);
            for (int side = 0; side < 2 && next.base().equals(counter) && next.offset() > 0; side++) {
                Node end = test.input(1 - side);
                Optional<Node> bound = test.input(side).equals(next)
                        ? Optional.of(end)
                        : test.input(side).equals(counter) ? oneAbove(end) : Optional.empty();
                if (bound.isPresent() && (end.op().floats() || isEarlier.test(end.block()))) {
                    Node start = head.incoming(counter, before);
                    return Aliasing.isAbsolute(start)
                                    && start.op() == bound.get().op()
                            ? betweenConstants(counter, start, next.offset(), bound.get())
                            : next.offset() == 1
                                    ? behindGuard(counter, start, bound.get(), before, head)
                                    : Optional.empty();
                }
            }
        }
        return Optional.empty();
    }

    /** The test at the loop's start. */
    Node test(Builder build) {
        Op widening = order == Comparison.SLT ? Op.SEXT : Op.ZEXT;
        return build.compare(
                order,
                Basic.BOOL,
                counter,
                bound.bits() < counter.bits() ? build.make(widening, counter.type(), bound) : bound);
    }

    /** For a compiler that tests the counter before its step, against the last value. */
    private static Optional<Node> oneAbove(Node last) {
        return Optional.of(unwidened(last)).filter(sum -> sum.offset() == -1).map(Node::base);
    }

    private static Optional<CountedLoop> betweenConstants(Node counter, Node start, long step, Node bound) {
        long distance = bound.number() - start.number();
        return start.number() >= 0 && bound.number() > start.number() && distance % step == 0
                ? Optional.of(new CountedLoop(
                        counter, bound.is(Op.ADDRESS) ? Comparison.ULT : Comparison.SLT, bound, Optional.empty()))
                : Optional.empty();
    }

    private static Optional<CountedLoop> behindGuard(Node counter, Node start, Node bound, Block before, Block head) {
        Block side = head;
        Block test = before;
        for (int steps = 0; steps < MOST_TESTS_ABOVE; steps++) {
            for (int place = 0; place < 2 && LoopTests.isComparison(test); place++) {
                Node limit = test.exit().input(0).input(place);
                Comparison written = LoopTests.predicateTowards(test, side);
                Optional<Comparison> order = below(
                        start,
                        place == 1 ? written : written.mirrored(),
                        test.exit().input(0).input(1 - place));
                // A narrower limit is above a start that is not negative, so it has the same value however it is
                // widened, if its sign was tested.
                boolean isBound = limit.bits() == counter.bits()
                        ? limit.isSameAs(bound)
                        : limit.equals(unwidened(bound))
                                && start.is(Op.CONSTANT)
                                && start.number() >= 0
                                && (!bound.is(Op.SEXT) || order.equals(Optional.of(Comparison.SLT)));
                if (isBound && order.isPresent()) {
                    return Optional.of(new CountedLoop(counter, order.get(), limit, Optional.of(test)));
                }
            }
            if (test.predecessors().size() != 1) {
                break;
            }
            side = test;
            test = test.predecessors().get(0);
        }
        return Optional.empty();
    }

    /** The order in which the start is below a limit exactly if a value stands to that limit as the predicate says. */
    private static Optional<Comparison> below(Node start, Comparison predicate, Node value) {
        boolean areNumbers = start.is(Op.CONSTANT) && value.is(Op.CONSTANT);
        boolean isStart = areNumbers ? start.number() == value.number() : start.equals(value);
        boolean isNext =
                areNumbers && start.number() >= 0 && value.number() > 0 && start.number() + 1 == value.number();
        return switch (predicate) {
            case SLT, ULT -> Optional.of(predicate).filter(unused -> isStart);
            case SLE -> Optional.of(Comparison.SLT).filter(unused -> isNext);
            case ULE -> Optional.of(Comparison.ULT).filter(unused -> isNext);
            case NE -> Optional.of(Comparison.ULT).filter(unused -> isStart && value.isConstant(0));
            default -> Optional.empty();
        };
    }

    private static Node unwidened(Node value) {
        return value.is(Op.ZEXT) || value.is(Op.SEXT) ? value.input(0) : value;
    }
}
