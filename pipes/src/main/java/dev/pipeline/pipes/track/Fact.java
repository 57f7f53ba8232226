package dev.pipeline.pipes.track;

import dev.pipeline.containers.cfg.Exit;
import java.util.Optional;

/** What is known of a general register's content: a constant, a stack offset, a bound, or an entry of a table. */
public sealed interface Fact {
    Fact UNKNOWN = Opaque.UNKNOWN;

    /** A value of which no number is known. */
    enum Opaque implements Fact {
        UNKNOWN,
        /** A stack pointer that was loaded, and so may belong to another frame. */
        LOADED_STACK,
        /** An address below the return address whose offset is unknown, because it was rounded down. */
        IN_FRAME,
        /** On some path a stack address, at an unknown offset. */
        SOME_STACK,
        /** On some path an entry of a table of offsets, but not of one known table. */
        SOME_OFFSET,
        /** On some path such an entry added to a base. */
        SOME_CASE,
        /** On some path a sum of two registers, which is how a case is computed and a function's address is not. */
        SOME_SUM
    }

    /** A known number. A page is the first part of an address, which the instruction that uses it completes */
    record Constant(long number, boolean isPage) implements Fact {
        public Constant(long number) {
            this(number, false);
        }
    }

    /** The stack pointer's value at the function's entry, plus an offset. */
    record Stack(long offset) implements Fact {}

    /** The word that was loaded from a fixed address. */
    record Loaded(long address) implements Fact {}

    /** A number whose low {@code bits}, without sign, are at most {@code max}. */
    record Bounded(long max, int bits) implements Fact {}

    /**
     * The base plus the stride times an index below {@code count}, which may be {@link #UNBOUNDED}.
     *
     * @param index where a register holds that index, if one does on every path
     * @param source the narrow entry of a table that the index was read from, if it was
     */
    record Scaled(long base, long stride, long count, Optional<Exit.Index> index, Optional<Entry> source)
            implements Fact {
        public Scaled(long base, long stride, long count, Optional<Exit.Index> index) {
            this(base, stride, count, index, Optional.empty());
        }

        public Scaled at(Optional<Exit.Index> other) {
            return new Scaled(base, stride, count, other, source);
        }

        public static final long UNBOUNDED = Long.MAX_VALUE;
    }

    /**
     * A word that was loaded from a table, times a factor, plus an addend.
     *
     * @param width in bytes
     *
     */
    record Entry(Scaled table, int width, boolean signed, long factor, long addend) implements Fact {
        public Entry(Scaled table, int width, boolean signed, long addend) {
            this(table, width, signed, 1, addend);
        }
    }
}
