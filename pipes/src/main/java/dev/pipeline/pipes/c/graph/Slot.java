package dev.pipeline.pipes.c.graph;

import dev.pipeline.containers.types.CType;

/**
 * A variable that stays in memory.
 *
 * @param type {@link CType.None} for bytes that hold anything
 * @param name the declared one, or empty
 * @param offset from the stack pointer on entry, or 0 if it is not in the frame
 */
public record Slot(Role role, long size, int alignment, CType type, String name, long offset) {
    public Slot(Role role, long size, int alignment, CType type) {
        this(role, size, alignment, type, "", 0);
    }

    /** The name of the one that holds a function's own stack arguments. */
    public static final String OWN_ARGUMENTS = "stack_arguments";

    public static Slot variable(CType type, long size, String name) {
        return new Slot(Role.VARIABLE, size, 0, type, name, 0);
    }

    /** What it holds. */
    public enum Role {
        FRAME,
        ARGUMENTS,
        LOCAL,
        /** One of the source, with its own type. */
        VARIABLE
    }
}
