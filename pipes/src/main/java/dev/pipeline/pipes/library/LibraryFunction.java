package dev.pipeline.pipes.library;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What is known of a library's function by its name. It speaks of C's types, and a calling convention turns those into registers.
 *
 * @param traits each with the text that follows its equals sign, if it has one
 */
public record LibraryFunction(Optional<Type> type, Map<Trait, String> traits) {
    /** What is known of a function that is not in the table. */
    public static final LibraryFunction UNKNOWN = new LibraryFunction(Optional.empty(), Map.of());

    /** The sorts of parameter and result that a calling convention or an analysis tells apart. */
    public enum Sort {
        INTEGER,
        STRING,
        FLOAT,
        DOUBLE,
        LONG_DOUBLE;

        public boolean isInteger() {
            return this == INTEGER || this == STRING;
        }

        public boolean isVector() {
            return this == FLOAT || this == DOUBLE;
        }
    }

    /** What may follow the named parameters. */
    public enum Tail {
        NONE,
        /** One integer or pointer at most. */
        WORD,
        /** Integers and pointers. */
        WORDS,
        ANY,
        /** What the format asks for, which is the last named parameter. */
        PRINTF,
        SCANF
    }

    /** A small struct or a complex number is listed as its parts. */
    public record Type(List<Sort> results, List<Sort> parameters, Tail tail) {
        public boolean isVariadic() {
            return tail != Tail.NONE;
        }

        public int integers() {
            return (int) parameters.stream().filter(Sort::isInteger).count();
        }

        /** How many more integers a call with this format can pass, if the function takes one and the format is plain. */
        public Optional<Integer> integersFor(byte[] format) {
            return hasFormat() ? FormatString.integers(tail, format) : Optional.empty();
        }

        public boolean hasFormat() {
            return tail == Tail.PRINTF || tail == Tail.SCANF;
        }
    }

    /** A fact that some pass acts on. */
    public enum Trait {
        /** The name means the same in any library, so the row holds even where a symbol's version does not vouch for it. */
        ANY_LIBRARY,
        NORETURN,
        /** It returns only when its first argument is 0. */
        EXITS_ON_STATUS,
        RETURNS_TWICE,
        /** It reads each string up to its end, and neither keeps, shows nor returns the address. */
        ONLY_READS_STRINGS,
        /** It writes as many bytes as its third argument says, at its first. */
        FILLS,
        /** It compares memory in the way that the text names, which a fuzzer wants to hear of. */
        COMPARES,

        /** It changes nothing that the program can read, {@code errno} included. */
        WRITES_NOTHING,
        /** It calls nothing of the program's, takes nothing on the stack, and is often called. So a recompiled program does not switch stacks for it. */
        LEAF,
        /** A program that imports it has several threads, or expects a library to start them. */
        USES_THREADS,
        USES_FLOAT_ENVIRONMENT,
        /** It gives the address of code of which nothing is known. */
        FINDS_CODE,
        /** A recompiled program calls it through the part of the runtime that the text names. */
        RUNTIME,

        PROFILES,
        COLLECTS_GARBAGE
    }

    public boolean has(Trait trait) {
        return traits.containsKey(trait);
    }

    public Optional<String> valueOf(Trait trait) {
        return Optional.ofNullable(traits.get(trait));
    }
}
