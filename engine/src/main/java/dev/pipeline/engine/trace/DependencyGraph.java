package dev.pipeline.engine.trace;

import dev.pipeline.engine.Container;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.bytes.ByteReader;
import dev.pipeline.engine.bytes.ByteWriter;
import dev.pipeline.engine.bytes.Codec;
import dev.pipeline.engine.store.Digest;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * The traces of one whole run as a graph in flat arrays, so that the next run can check a target without a query to the store and without an object for
 * it. A vertex is a target or a selected part of one, and has the mark that it had in that run. Every statement here is one that a trace makes too, so
 * the graph can be out of date but never wrong.
 *
 * @param written in seconds since 1970
 * @param producers the names by which a later run finds them
 * @param keys those of the targets
 * @param words the selectors and their arguments
 * @param vertices three numbers for each: a target's producer, key and place in {@code reads}, or the complement of a part's target, its argument and
 *     its selector
 * @param findings each once, since most targets have none and the others have much the same
 * @param reads for each target that succeeded: the place and size of its value's digest and bytes in {@code results}, the place of its findings, how many numbers follow, and the vertices that it read, in order. A
 *     negative number stands before that many targets which were read at once.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record DependencyGraph(
        long written,
        List<Origin> producers,
        List<Key> keys,
        List<String> words,
        List<Findings> findings,
        int[] vertices,
        int[] reads,
        ByteBuffer marks,
        ByteBuffer results) {
    private static final Container<List<Origin>> ORIGINS = Codec.listOf(Origin.class);

    /** How many numbers stand before the vertices that a target read. */
    private static final int HEAD = 4;

    /** In place of the reads of a target that was supplied or has failed. */
    public static final int NO_READS = -1;

    private static final int STRIDE = 3;

    /** A producer: its label in its readers' scope, and what tells it from others of that label. */
    public record Origin(String label, String entry, Digest recipe) {}

    /** Five sections, each after its size. */
    public byte[] encode() {
        byte[] names = new ByteWriter()
                .number(written)
                .bytes(ORIGINS.encode(producers))
                .list(keys, (out, key) -> out.text(key.text()))
                .list(words, ByteWriter::text)
                .list(findings, Findings::write)
                .toBytes();
        List<ByteBuffer> sections = List.of(
                ByteBuffer.wrap(names), bytesOf(vertices), bytesOf(reads), marks.duplicate(), results.duplicate());
        ByteBuffer out = ByteBuffer.allocate(sections.stream()
                .mapToInt(section -> Integer.BYTES + section.remaining())
                .sum());
        sections.forEach(section -> out.putInt(section.remaining()).put(section));
        return out.array();
    }

    /** The marks and results stay in the buffer, since a walk looks at few of them. */
    public static DependencyGraph decode(ByteBuffer stored) {
        ByteBuffer names = nextSection(stored);
        ByteReader in = readerOf(names, 0, names.remaining());
        return new DependencyGraph(
                in.number(),
                ORIGINS.decode(in.bytes()),
                in.list(key -> new Key(key.text())),
                in.list(ByteReader::text),
                in.list(Findings::read),
                integersOf(nextSection(stored)),
                integersOf(nextSection(stored)),
                nextSection(stored),
                nextSection(stored));
    }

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

    /** A target's key, by its place in {@code keys}. */
    public int keyOf(int target) {
        return vertices[STRIDE * target + 1];
    }

    public String argumentOf(int part) {
        return words.get(vertices[STRIDE * part + 1]);
    }

    public String selectorOf(int part) {
        return words.get(vertices[STRIDE * part + 2]);
    }

    public boolean hasReads(int target) {
        return placeOf(target) != NO_READS;
    }

    /** Where a target's vertices start in {@code reads}. */
    public int firstRead(int target) {
        return placeOf(target) + HEAD;
    }

    public int endOfReads(int target) {
        return firstRead(target) + reads[firstRead(target) - 1];
    }

    public Mark markOf(int vertex) {
        return new Mark(marks.getLong(Mark.BYTES * vertex), marks.getLong(Mark.BYTES * vertex + Long.BYTES));
    }

    public Result resultOf(int target) {
        ByteReader in = readerOf(results, reads[placeOf(target)], reads[placeOf(target) + 1]);
        return new Result(Digest.read(in), in.optional(ByteReader::bytes), findingsOf(target));
    }

    public Findings findingsOf(int target) {
        return findings.get(reads[placeOf(target) + 2]);
    }

    private int placeOf(int target) {
        return vertices[STRIDE * target + 2];
    }

    private static ByteBuffer nextSection(ByteBuffer stored) {
        int size = stored.getInt();
        ByteBuffer section = stored.slice(stored.position(), size);
        stored.position(stored.position() + size);
        return section;
    }

    private static ByteReader readerOf(ByteBuffer section, int start, int size) {
        byte[] bytes = new byte[size];
        section.get(start, bytes);
        return new ByteReader(bytes);
    }

    private static ByteBuffer bytesOf(int[] integers) {
        ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES * integers.length);
        bytes.asIntBuffer().put(integers);
        return bytes;
    }

    private static int[] integersOf(ByteBuffer section) {
        int[] integers = new int[section.remaining() / Integer.BYTES];
        section.asIntBuffer().get(integers);
        return integers;
    }
}
