package dev.pipeline.engine.trace;

import dev.pipeline.engine.Container;
import dev.pipeline.engine.bytes.ByteReader;
import dev.pipeline.engine.bytes.Codec;
import dev.pipeline.engine.store.Digest;
import java.util.List;

/**
 * The traces of one whole run as a graph in flat arrays, so that the next run can check a target without a query to the store and without an object for
 * it. A vertex is a target or a selected part of one, and has the mark that it had in that run. Every statement here is one that a trace makes too, so
 * the graph can be out of date but never wrong.
 *
 * @param written in seconds since 1970
 * @param producers the names by which a later run finds them
 * @param words the keys, the selectors and their arguments
 * @param vertices three numbers for each: a target's producer, key and place in {@code reads}, or the complement of a part's target, its argument and
 *     its selector
 * @param reads for each target that succeeded: its place in {@code results}, how many numbers follow, and the vertices that it read, in order. A
 *     negative number stands before that many targets which were read at once.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record DependencyGraph(
        long written,
        List<Origin> producers,
        List<String> words,
        int[] vertices,
        byte[] marks,
        int[] reads,
        byte[] results) {
    public static final Container<DependencyGraph> CONTAINER = Codec.of(DependencyGraph.class);

    /** In place of the reads of a target that was supplied or has failed. */
    public static final int NO_READS = -1;

    private static final int STRIDE = 3;

    /** A producer: its label in its readers' scope, and what tells it from others of that label. */
    public record Origin(String label, String entry, Digest recipe) {}

    public int size() {
        return vertices.length / STRIDE;
    }

    public boolean isPart(int vertex) {
        return vertices[STRIDE * vertex] < 0;
    }

    public int producerOf(int target) {
        return vertices[STRIDE * target];
    }

    public int targetOf(int part) {
        return ~vertices[STRIDE * part];
    }

    /** A target's key or a part's argument, by its place in {@code words}. */
    public int wordOf(int vertex) {
        return vertices[STRIDE * vertex + 1];
    }

    public String selectorOf(int part) {
        return words.get(vertices[STRIDE * part + 2]);
    }

    public boolean hasReads(int target) {
        return placeOf(target) != NO_READS;
    }

    /** Where a target's vertices start in {@code reads}. */
    public int firstRead(int target) {
        return placeOf(target) + 2;
    }

    public int endOfReads(int target) {
        return firstRead(target) + reads[placeOf(target) + 1];
    }

    public Mark markOf(int vertex) {
        return Mark.read(new ByteReader(marks, Mark.BYTES * vertex));
    }

    public Result resultOf(int target) {
        return Result.read(new ByteReader(results, reads[placeOf(target)]));
    }

    private int placeOf(int target) {
        return vertices[STRIDE * target + 2];
    }
}
