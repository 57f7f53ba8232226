package dev.pipeline.containers.cfg;

import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * One way out of a block.
 *
 * <p>A {@code stackedResults} counts the results that cross the edge on a register stack, as {@code long double} does on
 * the x87's. {@code balanced} says that the stack pointer provably has its entry value; without the proof, lifted code
 * checks as it runs.
 */
public sealed interface Edge {
    /** Whom a call or a tail call reaches. */
    default Optional<Callee> called() {
        return this instanceof FunctionCall call
                ? Optional.of(call.callee())
                : this instanceof TailCall call ? Optional.of(call.callee()) : Optional.empty();
    }

    /** The same edge, with another callee if it has one. */
    default Edge calling(UnaryOperator<Callee> change) {
        if (this instanceof FunctionCall call) {
            return new FunctionCall(
                    change.apply(call.callee()), call.returnsTo(), call.handling(), call.stackedResults());
        }
        return this instanceof TailCall call
                ? new TailCall(change.apply(call.callee()), call.noreturn(), call.balanced())
                : this;
    }

    /** A local jump, table case or fall-through, to the start of a block of the same function. */
    record DirectBranch(long target) implements Edge {}

    /**
     * A call that has pushed its return address.
     *
     * @param returnsTo empty if nothing falls through it
     * @param handling empty if no table of handlers covers the call
     */
    record FunctionCall(Callee callee, Optional<Long> returnsTo, Optional<Handling> handling, int stackedResults)
            implements Edge {
        public FunctionCall(Callee callee, Optional<Long> returnsTo, int stackedResults) {
            this(callee, returnsTo, Optional.empty(), stackedResults);
        }

        /** Where an exception from the callee arrives. */
        public Optional<Long> landingPad() {
            return handling.flatMap(Handling::landingPad);
        }
    }

    /**
     * What a table of handlers says of a call. Without a landing pad an exception passes on, or else ends the program.
     *
     * @param popped the bytes of stack arguments that are gone at the landing pad
     */
    record Handling(Optional<Long> landingPad, long popped) {}

    /** A jump or fall-through into another function, which returns in this one's place unless it is noreturn. */
    record TailCall(Callee callee, boolean noreturn, boolean balanced) implements Edge {}

    record Return(boolean balanced, int stackedResults) implements Edge {}

    /** A way out that lifted code cannot follow. */
    enum Abnormal implements Edge {
        /** To the return address, with another stack height. */
        BROKEN_RETURN,
        /** The stack pointer or the return address is lost. */
        LONG_JUMP,
        /** A fatal system call. */
        KILLER,
        /** A trap, or the end of the function's code. */
        UNREACHABLE,
        /** A jump inside the function whose targets are unknown. */
        UNRESOLVED_JUMP,
        /** The block's last byte starts no valid instruction. */
        INVALID_INSTRUCTION
    }
}
