package dev.pipeline.pipes.matching;

import java.util.List;

/** The sorts of evidence that two functions are one. A feature is a hash with its sort in the low bits. */
enum Feature {
    STRING(3),
    /** A string that stands beside its address in a table, as a command's name does. */
    LABEL(4),
    IMPORT(1.5),
    CONSTANT(1),
    /** An instruction without its registers. */
    OPERATION(0.35),
    /** Two mnemonics in a row. */
    SEQUENCE(0.15),
    /** The number of its blocks, edges or calls. */
    SHAPE(0.5),
    /** This and the rest name a function or a global that is already matched. */
    CALLEE(2),
    CALLER(2),
    GLOBAL(1.5),
    NEIGHBOUR(1.5),
    /** What a matched caller calls just before or after it. */
    SIBLING(1.5);

    private static final int SORT_BITS = 4;
    private static final List<Feature> ALL = List.of(values());

    /** Times how rare the feature is. */
    final double weight;

    Feature(double weight) {
        this.weight = weight;
    }

    long of(long hash) {
        int sort = ALL.indexOf(this);
        return Hashes.of(hash, sort) << SORT_BITS | sort;
    }

    long of(String text) {
        return of(Hashes.of(text));
    }

    static Feature sortOf(long feature) {
        return ALL.get((int) (feature & ((1 << SORT_BITS) - 1)));
    }
}
