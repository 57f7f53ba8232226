package dev.pipeline.pipes.structure;

import static dev.pipeline.containers.graph.DepthFirst.NONE;

import dev.pipeline.pipes.structure.Blocks.Size;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * How a loop is written.
 *
 * @param latch the node that stands in the loop's own step or test, so that {@code continue} reaches it; or {@code NONE}
 * @param test when to go round again, if the latch decides that
 */
record LoopForm<B>(int latch, List<Statement<B>> step, Optional<Condition<B>> test) {
    static <B> LoopForm<B> plain() {
        return new LoopForm<>(NONE, List.of(), Optional.empty());
    }

    /** The form with the loop's only latch in it, if that is short and can go nowhere but round or to the next node. */
    static <B> LoopForm<B> aroundLatch(Placement<B> placement, int header, int next) {
        List<Integer> latches = placement.loops.latchesOf(header);
        Node<B> last = placement.graph.node(latches.get(0));
        Node<B> latch = last.isCopies() ? placement.graph.node(placement.dominance.parentOf(last.id)) : last;
        if (latches.size() > 1
                || latch.id == header
                || latch.size == Size.LONG
                || latch.isSwitch
                || !placement.dominance.isJoin(latch.id)) {
            return plain();
        }
        Condition<B> test = latch.condition;
        if (test == null) {
            List<Statement<B>> step = new ArrayList<>(latch.code);
            step.addAll(last.isCopies() ? last.code : List.of());
            return new LoopForm<>(latch.id, step, Optional.empty());
        }
        int round = latch.successors.get(0).id == header ? 0 : 1;
        if (last.isCopies() || latch.successors.get(1 - round).id != next || placement.isInline(latch.id, next)) {
            return plain();
        }
        return new LoopForm<>(
                latch.id, List.of(), Optional.of(ShortCircuits.after(latch.block, round == 0 ? test : test.negated())));
    }

    /** The loop, with a test that leaves it at its start or end moved into its head. */
    Statement<B> loop(Node<B> header, List<Statement<B>> body, Surroundings inside) {
        if (test.isPresent()) {
            inside.afterBreak().reached = true;
            return new Statement.DoWhile<>(body, test.get());
        }
        Optional<Condition<B>> atStart =
                header.size == Size.NOTHING && header.condition != null ? staysIf(body.get(1)) : Optional.empty();
        if (atStart.isPresent()) {
            return new Statement.While<>(
                    ShortCircuits.after(header.block, atStart.get()), step, body.subList(2, body.size()));
        }
        Optional<Condition<B>> atEnd = latch == NONE && !inside.afterContinue().reached
                ? staysIf(body.get(body.size() - 1))
                : Optional.empty();
        return atEnd.isPresent()
                ? new Statement.DoWhile<>(body.subList(0, body.size() - 1), atEnd.get())
                : new Statement.Forever<>(step, body);
    }

    private static <B> Optional<Condition<B>> staysIf(Statement<B> statement) {
        return statement instanceof Statement.If<B> test
                        && test.otherwise().isEmpty()
                        && test.then().size() == 1
                        && test.then().get(0) instanceof Statement.Break
                ? Optional.of(test.condition().negated())
                : Optional.empty();
    }
}
