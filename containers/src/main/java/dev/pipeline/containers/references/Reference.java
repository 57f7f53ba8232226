package dev.pipeline.containers.references;

import java.util.Locale;
import java.util.Optional;

/**
 * An instruction or a word of data that leads to another place.
 *
 * @param function the entry of the function that holds the instruction; empty in data
 * @param target an address of the program, or {@link #OUTSIDE}
 * @param symbol the import or the library's variable that is meant, or empty
 */
public record Reference(long at, Optional<Long> function, Kind kind, long target, String symbol) {
    /** Stands for the address of what lies in another file. */
    public static final long OUTSIDE = -1;

    /** What is done with the target. */
    public enum Kind {
        CALL,
        JUMP,
        READ,
        WRITE,
        /** Code takes its address. */
        ADDRESS,
        /** Data holds its address. */
        POINTER;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
