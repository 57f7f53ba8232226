package dev.pipeline.containers.types;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * A struct or a union. Its fields rise by offset and lie within its size. Those of one that an analysis found do not overlap,
 * but may have gaps, and neither an offset nor the size need be aligned.
 */
public record Struct(String name, boolean isUnion, long size, List<Field> fields) implements TypeDefinition {
    public Struct(String name, long size, List<Field> fields) {
        this(name, false, size, fields);
    }

    /** By offset, each candidate that overlaps no earlier one. */
    public static NavigableMap<Long, Field> apart(List<Field> candidates) {
        NavigableMap<Long, Field> fields = new TreeMap<>();
        for (Field field : candidates) {
            Map.Entry<Long, Field> below = fields.lowerEntry(field.end());
            if (below == null || below.getValue().end() <= field.offset()) {
                fields.put(field.offset(), field);
            }
        }
        return fields;
    }

    Struct withEach(UnaryOperator<Field> change) {
        return new Struct(name, isUnion, size, fields.stream().map(change).toList());
    }

    /**
     * One member.
     *
     * @param declared empty if nothing names it
     * @param width of a bit field, or else 0. It starts so many bits into the byte at the offset
     */
    public record Field(String declared, long offset, long size, CType type, int firstBit, int width) {
        public Field(long offset, long size, CType type) {
            this("", offset, size, type, 0, 0);
        }

        Field as(String name, CType other) {
            return new Field(name, offset, size, other, firstBit, width);
        }

        public String name() {
            return declared.isEmpty()
                    ? (type instanceof CType.Array ? "array_" : "field_") + Long.toHexString(offset)
                    : declared;
        }

        public long end() {
            return offset + size;
        }
    }

    /** Whether a tag or a key is of the sort that a found struct gets, after the place that points to it or holds it. */
    public static boolean isNamedByPlace(String name) {
        return name.matches("(struct )?(s|local)_\\p{XDigit}+_\\w+");
    }

    public CType.Tagged type() {
        return new CType.Tagged(name, isUnion, "");
    }

    @Override
    public String key() {
        return type().key();
    }

    @Override
    public List<CType> types() {
        return fields.stream().map(Field::type).toList();
    }

    /** The fields that hold the byte at this offset, other than bit fields. An array with no length reaches on for ever. */
    public List<Field> fieldsAt(long offset) {
        int low = 0;
        int high = fields.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (fields.get(middle).offset <= offset) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return fields.subList(isUnion ? 0 : Math.max(0, low - 1), low).stream()
                .filter(field -> field.width == 0
                        && (offset < field.end() || (field.size == 0 && field.type instanceof CType.Array)))
                .toList();
    }
}
