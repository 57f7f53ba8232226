package dev.pipeline.cli.serve.view;

import dev.pipeline.cli.serve.state.Catalog;
import dev.pipeline.cli.serve.state.Notes;
import dev.pipeline.cli.serve.state.Revision;
import dev.pipeline.cli.serve.state.Routes;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.references.Reference;
import dev.pipeline.containers.references.Strings;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.containers.types.TypeDefinition;
import dev.pipeline.containers.types.TypeTable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Data as its type says: a line for each number, pointer or piece of text, with its bytes. */
public final class DataListing {
    private static final int MOST_LINES = 4096;
    private static final int BYTES_IN_A_LINE = 16;

    private final Revision revision;
    private final Catalog catalog;
    private final TypeTable types;
    private final Catalog.Datum datum;
    private final Map<Long, Reference> pointers = new HashMap<>();
    private final List<View.Line> lines = new ArrayList<>();

    public DataListing(Revision revision, long address) {
        this.revision = revision;
        catalog = revision.catalog();
        types = catalog.types();
        datum = catalog.at(address);
        catalog.references.all().stream()
                .filter(each -> each.kind() == Reference.Kind.POINTER
                        && each.at() >= datum.address()
                        && each.at() < datum.address() + datum.size())
                .forEach(each -> pointers.put(each.at(), each));
    }

    public View view() {
        datum.text().ifPresent(text -> lines.add(View.Line.plain(Strings.quoted(text.text()))));
        lines.add(new Words()
                .declaration(
                        datum.type().equals(Basic.NONE) ? new CType.Array(Basic.CHAR, datum.size()) : datum.type(),
                        datum.name(),
                        Routes.data(datum.address()))
                .add(";")
                .line(0));
        lines.add(View.Line.plain(""));
        add(datum.address(), datum.type(), datum.size(), new Words(), 0);
        if (lines.size() >= MOST_LINES) {
            lines.add(View.Line.plain("// Only the first " + MOST_LINES + " lines are shown."));
        }
        long next = datum.address() + datum.size();
        if (revision.files.program().segmentAt(next).isPresent()) {
            lines.add(View.Line.plain(""));
            lines.add(new Words()
                    .add("// Next: ")
                    .name(catalog.at(next).name(), Routes.data(next))
                    .line(0));
        }
        return View.text("data", lines, 0);
    }

    private void add(long at, CType type, long size, Words path, int depth) {
        Optional<Struct> struct = types.structOf(type).filter(unused -> depth < TypeTable.MAX_DEPTH);
        if (struct.isPresent()) {
            for (Struct.Field field : struct.get().fields()) {
                Words inner = new Words()
                        .add(path)
                        .add(".")
                        .name(field.name(), Routes.field(struct.get().key(), field.name()));
                if (field.width() > 0 && lines.size() < MOST_LINES) {
                    long bits = numberAt(at + field.offset(), Long.BYTES) >>> field.firstBit()
                            & -1L >>> (Long.SIZE - field.width());
                    row(at + field.offset(), field.size(), inner, new Words().add(Long.toString(bits)));
                } else {
                    add(at + field.offset(), field.type(), field.size(), inner, depth + 1);
                }
            }
        } else if (type instanceof CType.Array array && types.sizeOf(array.element()) > 1) {
            long step = types.sizeOf(array.element());
            for (long i = 0; i < size / step && lines.size() < MOST_LINES; i++) {
                add(at + i * step, array.element(), step, new Words().add(path).add("[" + i + "]"), depth + 1);
            }
        } else if (type.isScalar() && size <= Long.BYTES && lines.size() < MOST_LINES) {
            row(at, size, path, valueOf(at, type, (int) size));
        } else {
            addBytes(at, at + size, path);
        }
    }

    /** A pointer among them has a line of its own. */
    private void addBytes(long start, long end, Words path) {
        for (long at = start; at < end && lines.size() < MOST_LINES; ) {
            int count = pointers.containsKey(at) ? Long.BYTES : 1;
            while (!pointers.containsKey(at)
                    && count < Math.min(BYTES_IN_A_LINE, end - at)
                    && !pointers.containsKey(at + count)) {
                count++;
            }
            Words value = pointers.containsKey(at)
                    ? valueOf(at, Basic.ADDRESS, Long.BYTES)
                    : new Words()
                            .add("|"
                                    + new String(bytesAt(at, count), StandardCharsets.ISO_8859_1)
                                            .replaceAll("[^ -~]", "·")
                                    + "|");
            row(at, count, at == start ? path : new Words(), value);
            at += count;
        }
    }

    private Words valueOf(long at, CType type, int size) {
        long bits = numberAt(at, size);
        Reference pointer = pointers.get(at);
        if (pointer != null && size == Long.BYTES) {
            Notes.Note target = !pointer.symbol().isEmpty()
                    ? new Notes.Note(Notes.visible(pointer.symbol()), Routes.imported(pointer.symbol()))
                    : revision.notes()
                            .about(pointer.target())
                            .orElseGet(() ->
                                    new Notes.Note(Addresses.hex(pointer.target()), Routes.data(pointer.target())));
            return new Words().name(target.text(), target.subject());
        }
        long signed = bits << (Long.SIZE - Byte.SIZE * size) >> (Long.SIZE - Byte.SIZE * size);
        if (type instanceof CType.Real) {
            return new Words()
                    .add(
                            size == Long.BYTES
                                    ? Double.toString(Double.longBitsToDouble(bits))
                                    : Float.toString(Float.intBitsToFloat((int) bits)));
        }
        return new Words()
                .add(
                        type instanceof CType.Pointer
                                ? bits == 0 ? "NULL" : Addresses.hex(bits)
                                : types.definitionOf(type.alias()).stream()
                                        .flatMap(each -> each instanceof TypeDefinition.Enumeration values
                                                ? values.constants().entrySet().stream()
                                                : Stream.empty())
                                        .filter(constant -> constant.getValue() == signed)
                                        .map(Map.Entry::getKey)
                                        .findFirst()
                                        .orElse(type.signed() ? Long.toString(signed) : Long.toUnsignedString(bits)));
    }

    private void row(long at, long size, Words path, Words value) {
        String bytes = HexFormat.ofDelimiter(" ").formatHex(bytesAt(at, (int) Math.min(size, BYTES_IN_A_LINE)));
        int width = 3
                        * (size > Long.BYTES
                                        || datum.type().equals(Basic.NONE)
                                        || datum.text().isPresent()
                                ? BYTES_IN_A_LINE
                                : Long.BYTES)
                + 1;
        lines.add(new Words()
                .add(bytes + " ".repeat(width - bytes.length()))
                .add(path)
                .add(path.isEmpty() ? "" : " = ")
                .add(value)
                .line(at));
    }

    private long numberAt(long at, int size) {
        return ByteBuffer.wrap(Arrays.copyOf(bytesAt(at, size), Long.BYTES))
                .order(ByteOrder.LITTLE_ENDIAN)
                .getLong();
    }

    /** What the file does not hold starts as zeros. */
    private byte[] bytesAt(long at, int size) {
        return Arrays.copyOf(revision.files.program().bytesAt(at, size), size);
    }
}
