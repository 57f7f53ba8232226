package dev.pipeline.containers.image;

import java.util.Optional;

/**
 * A word that the loader fills in.
 *
 * @param rawType the instruction set's own number, or {@link #PACKED_RELATIVE}
 */
public record Relocation(long address, int rawType, Optional<Symbol> symbol, long addend) {
    /** Stands for the type of a RELR entry, which has none: it always means the load base plus the addend. */
    public static final int PACKED_RELATIVE = -1;

    /** What the loader puts in a relocated word. */
    public enum Fill {
        /** An address in the program: the addend. */
        ADDRESS,
        /** What the resolver at the addend returns. */
        RESOLVED,
        /** A symbol's address, in a word that the program never changes. */
        SLOT,
        /** A symbol's address plus the addend, as a variable's first value. */
        SYMBOL,
        /** A descriptor of thread-local data, whose resolver has a calling convention of its own. */
        DESCRIPTOR,
        OTHER
    }

    public boolean isPackedRelative() {
        return rawType == PACKED_RELATIVE;
    }
}
