package dev.pipeline.pipes.structure;

import java.util.List;

/**
 * Structured control flow over a function's blocks, with the meaning that C gives it. Nothing runs between a block and the
 * test or switch on its terminator, and control never falls off the end of the function's list.
 */
public sealed interface Statement<B> {
    /**
     * A block's instructions, and its terminator if it has no successor. Each block runs in one place, except that a short one
     * with at most one successor may be repeated, and one that prints as nothing and only jumps may be left out.
     */
    record Run<B>(B block) implements Statement<B> {}

    /** The copies of an edge that has some. */
    record Copies<B>(B from, B to) implements Statement<B> {}

    /** A choice. {@code then} is empty only if both sides are. */
    record If<B>(Condition<B> condition, List<Statement<B>> then, List<Statement<B>> otherwise)
            implements Statement<B> {}

    /** {@code for (; condition; step)}. The step holds only {@link Run} of blocks that are not long, and {@link Copies}. */
    record While<B>(Condition<B> condition, List<Statement<B>> step, List<Statement<B>> body) implements Statement<B> {}

    /** {@code for (;; step)}, with a step like that of {@link While}. */
    record Forever<B>(List<Statement<B>> step, List<Statement<B>> body) implements Statement<B> {}

    /** A loop that tests at its end. */
    record DoWhile<B>(List<Statement<B>> body, Condition<B> condition) implements Statement<B> {}

    /** The switch that ends a block. Values that are in no arm do nothing. */
    record Switch<B>(B block, List<Arm<B>> arms) implements Statement<B> {}

    /**
     * Cases with one body, which falls through into the next arm.
     *
     * @param successors places among the block's successors, in rising order; 0 is the default
     */
    record Arm<B>(List<Integer> successors, List<Statement<B>> body) {}

    /** Leaves the innermost loop or switch. */
    record Break<B>() implements Statement<B> {}

    /** Goes to the step or the test of the innermost loop. */
    record Continue<B>() implements Statement<B> {}

    /** A jump to the label with this number. */
    record Goto<B>(int label, boolean isOfHandler) implements Statement<B> {}

    /** A place that some goto names. It may be the last of its list. */
    record Label<B>(int label, boolean isOfHandler) implements Statement<B> {}
}
