package dev.pipeline.pipes.structure;

import java.util.List;

/** What the structurer asks about a function's blocks. It asks often, so the answers should be at hand. */
public interface Blocks<B> {
    /** How much a block's instructions print as, leaving out its terminator and what is inlined into that. */
    enum Size {
        NOTHING,
        /** A few expression statements, which commas can join. A block with no successor may then be repeated. */
        SHORT,
        LONG
    }

    /** As LLVM orders them: the true side first, or a switch's default and then its cases. */
    List<B> successors(B block);

    boolean isSwitch(B block);

    Size size(B block);

    /** Whether it runs only after an exception. Such code comes after all the rest. */
    default boolean isHandler(B block) {
        return false;
    }

    /** How many statements it prints as. A very few may be repeated, where that saves a goto. */
    int length(B block);

    /** The assignments that an edge makes for its target's phis. Edges with equal lists may share one statement. */
    List<?> copies(B from, B to);
}
