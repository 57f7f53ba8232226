package dev.pipeline.pipes.c.read;

import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.containers.types.TypeTable;
import dev.pipeline.pipes.arch.Placement.Piece;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.graph.Slot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Moves a value of C's to and from the registers and stack words that it travels in. One that is neither a number nor a small, flat struct goes through a variable. */
record Pieces(Builder build, TypeTable types, CType type, List<Piece> pieces) {
    private static final int MOST_FIELDS = 4;

    /** A part of the value that one access covers, and how many bits into its piece it lies. */
    private record Part(long offset, CType type, int shift) {}

    Node join(Function<Piece, Node> values) {
        if (isReference()) {
            return build.load(Builder.carrierOf(type), build.fitted(values.apply(pieces.get(0)), Basic.U64));
        }
        if (isWhole()) {
            return build.fitted(values.apply(pieces.get(0)), Builder.carrierOf(type));
        }
        Optional<Struct> flat = flatStruct();
        if (flat.isPresent()) {
            List<Node> fields = pieces.stream()
                    .flatMap(piece -> valuesOf(piece, values.apply(piece)).values().stream())
                    .toList();
            return build.add(
                    build.draft(Op.STRUCT, Builder.carrierOf(type), fields).withDetail(flat.get()));
        }
        Node slot = variable();
        for (Piece piece : pieces) {
            valuesOf(piece, values.apply(piece))
                    .forEach((part, value) -> build.store(build.plus(slot, part.offset), value));
        }
        return build.load(Builder.carrierOf(type), slot);
    }

    Map<Piece, Node> split(Node value) {
        if (isWhole()) {
            return Map.of(pieces.get(0), value);
        }
        Optional<Struct> flat = flatStruct();
        if (flat.isPresent()) {
            List<Long> offsets =
                    flat.get().fields().stream().map(Struct.Field::offset).toList();
            return gather(part -> build.field(value, flat.get(), offsets.indexOf(part.offset)));
        }
        Node slot = variable();
        build.store(slot, value);
        return isReference()
                ? Map.of(pieces.get(0), slot)
                : gather(part -> build.load(part.type, build.plus(slot, part.offset)));
    }

    /** The value's type, if its parts are just its fields, in their order. */
    private Optional<Struct> flatStruct() {
        return types.structOf(type)
                .filter(struct ->
                        !struct.isUnion() && !isReference() && struct.fields().size() <= MOST_FIELDS)
                .filter(struct -> !pieces.isEmpty()
                        && struct.fields().stream()
                                .allMatch(field -> field.type().isScalar() && field.width() == 0))
                .filter(Pieces::needsNoFiller)
                .filter(struct -> pieces.stream()
                        .flatMap(piece -> partsOf(piece).stream())
                        .map(part -> Map.entry(part.offset, part.type))
                        .toList()
                        .equals(struct.fields().stream()
                                .map(field -> Map.entry(field.offset(), Builder.carrierOf(field.type())))
                                .toList()));
    }

    /** A hole that alignment does not explain is declared as a member, which a list of values would fill. */
    private static boolean needsNoFiller(Struct struct) {
        long end = 0;
        for (Struct.Field field : struct.fields()) {
            if (field.offset() != ((end + field.size() - 1) & -field.size())) {
                return false;
            }
            end = field.end();
        }
        return true;
    }

    private Map<Piece, Node> gather(Function<Part, Node> read) {
        Map<Piece, Node> values = new HashMap<>();
        for (Piece piece : pieces) {
            List<Part> parts = partsOf(piece);
            values.put(
                    piece,
                    parts.stream()
                            .map(part -> {
                                Node loaded = read.apply(part);
                                return parts.size() == 1
                                        ? loaded
                                        : build.make(
                                                Op.SHL,
                                                Basic.U64,
                                                build.widened(loaded, Basic.U64),
                                                build.constant(Basic.U64, part.shift));
                            })
                            .reduce((low, high) -> build.make(Op.OR, Basic.U64, low, high))
                            .orElseThrow());
        }
        return values;
    }

    Node variable() {
        return build.slot(Slot.variable(type, types.sizeOf(type), ""));
    }

    private Map<Part, Node> valuesOf(Piece piece, Node value) {
        Map<Part, Node> values = new LinkedHashMap<>();
        for (Part part : partsOf(piece)) {
            Node shifted = part.shift == 0
                    ? value
                    : build.make(
                            Op.LSHR, Basic.U64, build.fitted(value, Basic.U64), build.constant(Basic.U64, part.shift));
            values.put(part, build.fitted(shifted, part.type));
        }
        return values;
    }

    private boolean isWhole() {
        return pieces.size() == 1 && type.bits() > 0 && !isReference();
    }

    private boolean isReference() {
        return pieces.size() == 1 && pieces.get(0).offset() == Piece.REFERENCE;
    }

    private List<Part> partsOf(Piece piece) {
        Optional<CType> field = types.leavesOf(type).stream()
                .filter(leaf -> leaf.offset() == piece.offset()
                        && leaf.type().bits() >= Long.SIZE
                        && type instanceof CType.Tagged)
                .map(Struct.Field::type)
                .filter(leaf -> leaf.bits() == Long.SIZE
                        || pieces.stream().noneMatch(other -> other.offset() == piece.offset() + Long.BYTES))
                .findFirst();
        if (field.isPresent()) {
            return List.of(new Part(piece.offset(), Builder.carrierOf(field.get()), 0));
        }
        long end = pieces.stream()
                .mapToLong(Piece::offset)
                .filter(offset -> offset > piece.offset())
                .min()
                .orElse(types.sizeOf(type));
        List<Struct.Field> inside = types.leavesOf(type).stream()
                .filter(leaf ->
                        leaf.offset() >= piece.offset() && leaf.offset() < Math.min(end, piece.offset() + Long.BYTES))
                .toList();
        if (type instanceof CType.Tagged
                && !inside.isEmpty()
                && inside.stream()
                        .allMatch(leaf -> leaf.type().isScalar()
                                && leaf.width() == 0
                                && leaf.end() <= piece.offset() + Long.BYTES)
                && inside.stream().map(Struct.Field::offset).distinct().count() == inside.size()
                && inside.get(0).offset() == piece.offset()) {
            return inside.stream()
                    .map(leaf -> new Part(
                            leaf.offset(),
                            Builder.carrierOf(leaf.type()),
                            Byte.SIZE * (int) (leaf.offset() - piece.offset())))
                    .toList();
        }
        List<Part> parts = new ArrayList<>();
        for (long at = 0, left = Math.min(Long.BYTES, end - piece.offset());
                left > 0;
                at += Long.highestOneBit(left), left -= Long.highestOneBit(left)) {
            parts.add(new Part(
                    piece.offset() + at,
                    CType.unsigned(Byte.SIZE * (int) Long.highestOneBit(left)),
                    Byte.SIZE * (int) at));
        }
        return parts;
    }
}
