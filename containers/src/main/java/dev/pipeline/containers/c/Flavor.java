package dev.pipeline.containers.c;

/** The two kinds of C. */
public enum Flavor {
    /** It behaves like the original, whatever that costs the reader. */
    EXACT,
    /** It is what an author might have written, and trusts the recovered prototypes. */
    READABLE;

    /** The file that each function includes. */
    public String headerName() {
        return this == EXACT ? "pipeline.h" : "program.h";
    }
}
