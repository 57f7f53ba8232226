package dev.pipeline.engine;

import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Writes targets of one kind for the user. Like a pipe, it is a pure function of what it reads. */
public interface Exporter {
    /** The kinds read beside the exported one, such as the one that holds the names. */
    List<Kind<?>> reads();

    /** The same in a plan that starts from this supplied kind, for a kind that can be made from more than one. */
    default List<Kind<?>> reads(Kind<?> input) {
        return reads();
    }

    /** The name of one target's file in a flat folder: distinct per key, and safe as a file name. */
    String fileName(Key key, Inputs inputs);

    byte[] export(Key key, Inputs inputs);

    /** A file that the folder needs beside those of the targets, made from those that did not fail. */
    default Optional<SharedFile> sharedFile() {
        return Optional.empty();
    }

    /** Its name, and how to make its content. */
    record SharedFile(String name, BiFunction<List<Key>, Inputs, byte[]> content) {}

    /** The file extensions, without the dot, that {@link #join} writes. The first is the text form that is printed. */
    List<String> formats();

    /** Many targets as one file. */
    byte[] join(List<Key> keys, String format, Inputs inputs);

    /**
     * Whether the kind is a program: one whole file that may have any name, is written in the first format whatever
     * that name is, and may be executed.
     */
    default boolean isProgram() {
        return false;
    }
}
