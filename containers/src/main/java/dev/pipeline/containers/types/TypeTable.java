package dev.pipeline.containers.types;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A program's type definitions by their keys, and what follows from them: sizes, alignments and the scalars in an object. */
public interface TypeTable {
    /** Definitions that hold each other by value are not C, but damaged debug information may have them. */
    int MAX_DEPTH = 32;

    Optional<TypeDefinition> definitionOf(String key);

    /** Empty for any other type, and for an incomplete one. */
    default Optional<Struct> structOf(CType type) {
        return type instanceof CType.Tagged tagged
                ? definitionOf(tagged.key()).filter(Struct.class::isInstance).map(Struct.class::cast)
                : Optional.empty();
    }

    /** It is 0 for a type that has none. */
    default long sizeOf(CType type) {
        if (type instanceof CType.Array array) {
            return array.count() * sizeOf(array.element());
        }
        int bytes = (type.value().bits() + Byte.SIZE - 1) / Byte.SIZE;
        return structOf(type).map(Struct::size).orElse(bytes == 0 ? 0L : Integer.highestOneBit(2 * bytes - 1));
    }

    default long alignmentOf(CType type) {
        return alignmentOf(type, 0);
    }

    private long alignmentOf(CType type, int depth) {
        if (type instanceof CType.Array array) {
            return alignmentOf(array.element(), depth);
        }
        return structOf(type)
                .map(struct -> depth > MAX_DEPTH
                        ? 1
                        : Math.min(
                                Long.lowestOneBit(struct.size() | 1 << 16),
                                struct.types().stream()
                                        .distinct()
                                        .mapToLong(each -> alignmentOf(each, depth + 1))
                                        .max()
                                        .orElse(1)))
                .orElse(Math.max(1, sizeOf(type)));
    }

    /** An object's numbers, pointers and arrays of those, with the fields of inner structs in their places. Their names are joined. */
    default List<Struct.Field> leavesOf(CType type) {
        List<Struct.Field> leaves = new ArrayList<>();
        addLeaves(new Struct.Field(0, sizeOf(type), type), 0, leaves);
        return leaves;
    }

    private void addLeaves(Struct.Field outer, int depth, List<Struct.Field> leaves) {
        Optional<Struct> struct = structOf(outer.type());
        if (struct.isEmpty() || depth > MAX_DEPTH || leaves.size() > 1 << 12) {
            leaves.add(outer);
            return;
        }
        for (Struct.Field field : struct.get().fields()) {
            String name = outer.declared().isEmpty() ? field.declared() : outer.declared() + "_" + field.declared();
            addLeaves(
                    new Struct.Field(
                            name,
                            outer.offset() + field.offset(),
                            field.size(),
                            field.type(),
                            field.firstBit(),
                            field.width()),
                    depth + 1,
                    leaves);
        }
    }

    /** The number or the pointer of this size that starts at an offset of an object, or of an array of such objects. */
    default Optional<CType> scalarAt(CType type, long offset, long bytes) {
        long size = sizeOf(type);
        return scalarAt(
                type,
                size > 0 && !(type instanceof CType.Tagged && offset < size) ? Math.floorMod(offset, size) : offset,
                bytes,
                0);
    }

    private Optional<CType> scalarAt(CType type, long offset, long bytes, int depth) {
        if (type instanceof CType.Array array && sizeOf(array.element()) > 0) {
            return scalarAt(array.element(), Math.floorMod(offset, sizeOf(array.element())), bytes, depth + 1);
        }
        if (type.isScalar() || depth > MAX_DEPTH) {
            return Optional.of(type).filter(unused -> offset == 0 && sizeOf(type) == bytes);
        }
        return structOf(type).stream()
                .flatMap(struct -> struct.fieldsAt(offset).stream())
                .flatMap(field -> scalarAt(field.type(), offset - field.offset(), bytes, depth + 1).stream())
                .findFirst();
    }

    /** The definitions that a compiler must have seen before these types, each after those that it needs. */
    default List<TypeDefinition> closureOf(Collection<CType> types) {
        Map<String, TypeDefinition> done = new LinkedHashMap<>();
        Set<String> seen = new HashSet<>();
        Deque<CType> pointedTo = new ArrayDeque<>(types);
        while (!pointedTo.isEmpty()) {
            require(pointedTo.poll(), true, seen, done, pointedTo);
        }
        return List.copyOf(done.values());
    }

    private void require(
            CType type,
            boolean mustBeComplete,
            Set<String> seen,
            Map<String, TypeDefinition> done,
            Deque<CType> later) {
        if (type instanceof CType.Tagged && !mustBeComplete) {
            later.add(type);
        }
        for (String key : type instanceof CType.Tagged tagged && mustBeComplete
                ? List.of(type.alias(), tagged.key())
                : List.of(type.alias())) {
            if (!key.isEmpty() && seen.add(key)) {
                definitionOf(key).ifPresent(definition -> {
                    definition.types().forEach(each -> require(each, definition instanceof Struct, seen, done, later));
                    done.put(key, definition);
                });
            }
        }
        type.parts().forEach(part -> require(part, type instanceof CType.Array, seen, done, later));
    }
}
