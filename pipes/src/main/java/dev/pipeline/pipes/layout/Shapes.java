package dev.pipeline.pipes.layout;

import java.util.Collection;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The ways in which an object is accessed. They may overlap, as in a union or where a compiler reads half a field. */
final class Shapes {
    static final int WORD = Long.BYTES;

    /** An access says much more than one that may cover several fields, or one that is only inferred. */
    private static final int FIRM = 8;
    /** The longest vector. */
    private static final int MAX_BYTES = 64;
    /** An array's first few elements are also accessed without an index. */
    private static final int PEEKED_ELEMENTS = 4;

    private final NavigableMap<Long, Shape> byPlace = new TreeMap<>();

    /**
     * The accesses of one size at one offset.
     *
     * @param votes how strongly they speak for a field
     * @param reals the votes for a floating-point one
     * @param indexed the votes for an array
     * @param signs above zero if it is more often read with a sign than without
     */
    record Shape(long offset, int bytes, int votes, int reals, int indexed, int signs) {
        long end() {
            return offset + bytes;
        }

        boolean isFirm() {
            return votes >= FIRM;
        }

        boolean isArray() {
            return 4 * indexed >= votes;
        }

        /** As seen from an object that holds this one at an offset. */
        Shape inside(long start) {
            int weight = isFirm() ? FIRM / 2 : 1;
            return new Shape(
                    start + offset,
                    bytes,
                    weight,
                    2 * reals > votes ? weight : 0,
                    isArray() ? weight : 0,
                    Integer.signum(signs));
        }

        private Shape and(Shape other) {
            return new Shape(
                    offset,
                    bytes,
                    votes + other.votes,
                    reals + other.reals,
                    indexed + other.indexed,
                    signs + other.signs);
        }
    }

    /** How two objects compare, counted in fields. */
    record Match(int agreed, int clashed) {}

    void add(Summary.Access access) {
        int bytes = access.bytes();
        if (bytes > WORD && bytes <= MAX_BYTES && Integer.bitCount(bytes) == 1) {
            for (int at = 0; at < bytes; at += WORD) {
                add(new Shape(access.offset() + at, WORD, 1, 0, access.stride() == bytes ? 1 : 0, 0));
            }
        } else if (Integer.bitCount(bytes) == 1 && bytes <= WORD) {
            int votes = access.reading() != Summary.Reading.LOOSE ? FIRM : bytes == 1 ? 1 : 2;
            add(new Shape(
                    access.offset(),
                    bytes,
                    votes,
                    access.reading() == Summary.Reading.REAL ? votes : 0,
                    access.stride() == bytes ? votes : 0,
                    access.reading() == Summary.Reading.SIGNED
                                    || (bytes == 1 && access.reading() == Summary.Reading.LOOSE)
                            ? 1
                            : access.reading() == Summary.Reading.UNSIGNED ? -1 : 0));
        }
    }

    void add(Shape shape) {
        byPlace.merge(key(shape.offset, shape.bytes), shape, Shape::and);
    }

    /** Those of one element of an array, which were also seen in its neighbours. */
    Shapes folded(long stride) {
        Shapes folded = new Shapes();
        all().forEach(shape -> folded.add(
                new Shape(shape.offset % stride, shape.bytes, shape.votes, shape.reals, shape.indexed, shape.signs)));
        return folded;
    }

    boolean isEmpty() {
        return byPlace.isEmpty();
    }

    /** By offset, and then by size. */
    Collection<Shape> all() {
        return byPlace.values();
    }

    /** Whether they look like those of a number, a pointer or an array of such, and not of a struct. None do too. */
    boolean isScalar() {
        if (isEmpty()) {
            return true;
        }
        int best = all().stream().mapToInt(Shape::votes).max().orElse(0);
        Shape first = null;
        Shape last = null;
        boolean indexed = false;
        int count = 0;
        for (Shape shape : all()) {
            if (shape.votes >= Math.min(best, FIRM / 2)) {
                first = first == null ? shape : first;
                last = shape;
                if (shape.bytes != first.bytes && shape.offset > 0) {
                    return false;
                }
                indexed |= shape.isArray() && shape.offset < 2L * shape.bytes;
                count++;
            }
        }
        if (first == null || last == null || last.offset == 0) {
            return true;
        }
        return first.bytes == 1
                ? indexed || (first.offset == 0 && last.offset < PEEKED_ELEMENTS)
                : indexed && count <= PEEKED_ELEMENTS;
    }

    /** Compares with an object that lies at an offset of this one. It takes time by the size of the other. */
    Match match(Shapes other, long start) {
        int agreed = 0;
        int clashed = 0;
        for (Shape theirs : other.all()) {
            Shape ours = strongestAt(start + theirs.offset, theirs.bytes);
            if (ours == null || !theirs.equals(other.strongestAt(theirs.offset, theirs.bytes))) {
                continue;
            }
            if (ours.offset == start + theirs.offset && ours.bytes == theirs.bytes) {
                agreed++;
            } else if (clash(ours, theirs)) {
                // Code may read a field's low end as often as the field.
                clashed += other.hasFirm(ours.offset - start, ours.bytes, theirs.votes) ? 0 : 1;
            }
        }
        return new Match(agreed, clashed);
    }

    /** Of the shapes that overlap a place. Judging by all of them would let a wrong merge make the next one fit. */
    private @Nullable Shape strongestAt(long offset, int bytes) {
        Shape strongest = byPlace.get(key(offset, bytes));
        int most = strongest == null ? 0 : 2 * strongest.votes;
        for (Shape shape : byPlace.subMap(key(offset - WORD + 1, 0), key(offset + bytes, 0))
                .values()) {
            if (shape.end() > offset && shape.votes > most) {
                strongest = shape;
                most = shape.votes;
            }
        }
        return strongest;
    }

    /** Whether one is at that place, with at least so many votes. */
    boolean hasFirm(long offset, int bytes, int votes) {
        Shape shape = byPlace.get(key(offset, bytes));
        return shape != null && shape.isFirm() && shape.votes >= votes;
    }

    /** Whether the low half of a word is often accessed alone, which that of a pointer is not. */
    boolean isOftenHalved(Shape word) {
        Shape half = byPlace.get(key(word.offset, Integer.BYTES));
        return half != null && 2 * half.votes > word.votes;
    }

    long end() {
        return isEmpty() ? 0 : byPlace.lastEntry().getValue().end();
    }

    /** The end of the last one that is firm. */
    long firmEnd() {
        return byPlace.descendingMap().values().stream()
                .filter(Shape::isFirm)
                .mapToLong(Shape::end)
                .findFirst()
                .orElse(0);
    }

    /** Compilers test and set flags by the byte, and fill neighbours at once. */
    private static boolean clash(Shape a, Shape b) {
        Shape wide = a.bytes >= b.bytes ? a : b;
        Shape narrow = a.bytes >= b.bytes ? b : a;
        boolean flags = narrow.bytes == 1 && wide.bytes < WORD && !narrow.isArray();
        boolean mark = narrow.bytes == 1 && narrow.votes < FIRM / 2;
        return wide.isFirm() && !flags && !mark;
    }

    private static long key(long offset, int bytes) {
        return offset * 2 * WORD + bytes;
    }
}
