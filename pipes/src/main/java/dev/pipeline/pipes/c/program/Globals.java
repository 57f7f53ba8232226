package dev.pipeline.pipes.c.program;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.c.Flavor;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CText;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Declarations.Declared;
import dev.pipeline.containers.types.Origin;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.containers.types.TypeTable;
import dev.pipeline.pipes.c.syntax.Exprs;
import dev.pipeline.pipes.c.syntax.Printer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The program's variables in readable C. A name determines its type, whichever function it comes with. */
public record Globals(Program program) {
    private static final int MOST_SHOWN = 64;
    private static final long IMPORTED = 1L << 62;

    /** A variable, and the address at which it starts. */
    public record Global(String name, CType type, long address) {
        /** The place of the word that holds its address, if it is another file's. */
        public OptionalLong slot() {
            return address >= IMPORTED ? OptionalLong.of(address - IMPORTED) : OptionalLong.empty();
        }
    }

    /** The address of the C library's variable that a slot holds is constant but unknown, so one beyond any program stands for it. */
    public Optional<Long> standInAt(long slot) {
        return importedAt(slot + IMPORTED).map(Global::address).filter(start -> start == slot + IMPORTED);
    }

    private Optional<Global> importedAt(long address) {
        return program.ask(Model.GLOBAL, address - IMPORTED).entrySet().stream()
                .filter(each -> !each.getValue().isStated()
                        && isSlotOfLibrary(each.getValue().name()))
                .flatMap(each -> each.getValue().type() instanceof CType.Pointer pointer
                        ? Stream.of(new Global(
                                Declared.variableOfSlot(each.getValue().name()),
                                pointer.target(),
                                each.getKey() + IMPORTED))
                        : Stream.empty())
                .findFirst();
    }

    /** A pointer of the program's own may have such an ending too. */
    private boolean isSlotOfLibrary(String name) {
        return name.endsWith(Declared.SLOT_SUFFIX)
                && program.libraryTypes()
                        .declarationOf(Declared.variableOfSlot(name))
                        .filter(variable -> variable.type().isScalar())
                        .isPresent();
    }

    /** The one that holds an address. It has no type if nothing accesses it directly. */
    public Global at(long address) {
        return address >= IMPORTED ? importedAt(address).orElseGet(() -> ownAt(address)) : ownAt(address);
    }

    private Global ownAt(long address) {
        long start =
                program.ask(Model.GLOBAL, address).keySet().stream().findFirst().orElseGet(() -> startOfFound(address));
        Optional<Map.Entry<Long, Declared>> declared =
                program.ask(Model.GLOBAL, start).entrySet().stream().findFirst();
        CType type = declared.map(each -> each.getValue().type())
                .filter(each -> !each.equals(Basic.NONE))
                .or(() -> program.types().found().targetOf(Origin.global(start)))
                .orElse(Basic.NONE);

        return new Global(
                declared.map(each -> each.getValue().name())
                        .filter(name -> Identifiers.isFree(name, Flavor.READABLE))
                        .map(name -> type.equals(Basic.NONE)
                                        && !declared.orElseThrow().getValue().isStated()
                                        && !name.endsWith(Declared.SLOT_SUFFIX)
                                ? name + "_start"
                                : name)
                        .orElse(nameFor(type, start)),
                type,
                start);
    }

    /** The fields of a struct that was found have no types of their own. */
    private long startOfFound(long address) {
        SortedMap<Origin, CType> below = program.types()
                .found()
                .targets()
                .byOrigin()
                .subMap(Origin.global(0), Origin.global(Math.max(0, address) + 1));
        if (below.isEmpty()) {
            return address;
        }
        CType type = requireNonNull(below.get(below.lastKey()));
        CType first = type instanceof CType.Array table ? table.element() : type;
        long start = below.lastKey().number();
        return first instanceof CType.Tagged
                        && address - start < program.types().sizeOf(first)
                        && program.ask(Model.GLOBAL, start).entrySet().stream()
                                .allMatch(each -> each.getKey() == start
                                        && each.getValue().type().equals(Basic.NONE))
                ? start
                : address;
    }

    /** What one is called that nothing names. */
    public static String nameFor(CType type, long address) {
        return (type instanceof CType.Array ? "table_" : type.equals(Basic.NONE) ? "object_" : "data_")
                + Addresses.digits(address);
    }

    /** The bytes at an address as another type than they mostly have. With a stride, they are one column of a table. */
    public Global viewAt(long address, CType type, long stride) {
        long size = program.types().sizeOf(type);
        String word = CText.of(type).replace("unsigned ", "u").replaceAll("\\W+", "_");
        CType row = stride <= size
                ? type
                : program.types()
                        .define(new Struct(
                                word + "_in_" + stride,
                                stride,
                                List.of(new Struct.Field("value", 0, size, type, 0, 0))));
        return new Global(
                word + (stride == 0 ? "" : "s") + (stride > size ? stride : "") + "_" + Addresses.digits(address),
                stride == 0 ? type : new CType.Array(row, 0),
                address);
    }

    /** With the value that it starts with, which stays in the original's data. */
    public CFunction.Declaration declarationOf(Global global) {
        if (global.slot().isPresent()) {
            long slot = global.slot().getAsLong();
            return new CFunction.Declaration(
                    CFunction.Section.DATA,
                    slot,
                    "extern " + CText.declare(global.type, global.name) + "; /* through " + Addresses.hex(slot)
                            + " */");
        }
        long size = program.types().sizeOf(global.type);
        byte[] bytes = program.bytesAt(global.address, (int) Math.min(size, MOST_SHOWN * Long.BYTES));
        boolean isSet = IntStream.range(0, bytes.length).anyMatch(i -> bytes[i] != 0);
        String value =
                isSet ? " = " + valueOf(global.type, ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN), 0, 0) : "";
        return new CFunction.Declaration(
                CFunction.Section.DATA,
                global.address,
                "extern " + CText.declare(global.type, global.name).replace(global.name + "[0]", global.name + "[]")
                        + "; /* " + Addresses.hex(global.address) + value + " */");
    }

    private String valueOf(CType type, ByteBuffer bytes, long offset, int depth) {
        long size = program.types().sizeOf(type);
        if (offset + (type.isScalar() ? size : 1) > bytes.limit() || size == 0 || depth > TypeTable.MAX_DEPTH) {
            return "...";
        }
        if (type instanceof CType.Array array) {
            long step = program.types().sizeOf(array.element());
            long shown = Math.min(Math.min(array.count(), MOST_SHOWN), (bytes.limit() - offset) / step);
            return LongStream.range(0, shown)
                    .mapToObj(i -> valueOf(array.element(), bytes, offset + i * step, depth + 1))
                    .collect(Collectors.joining(", ", "{", shown < array.count() ? ", ...}" : "}"));
        }
        if (!type.isScalar() || size > Long.BYTES) {
            return program.types().structOf(type).stream()
                    .flatMap(struct -> struct.fields().stream().limit(struct.isUnion() ? 1 : MOST_SHOWN))
                    .filter(field -> field.width() == 0)
                    .map(field -> "." + field.name() + " = "
                            + valueOf(field.type(), bytes, offset + field.offset(), depth + 1))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        long bits = ByteBuffer.allocate(Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(0, bytes, (int) offset, (int) size)
                .getLong();
        if (type instanceof CType.Real) {
            return size == Long.BYTES
                    ? Double.toString(Double.longBitsToDouble(bits))
                    : Float.toString(Float.intBitsToFloat((int) bits));
        }
        if (type instanceof CType.Pointer) {
            return bits == 0
                    ? "NULL"
                    : program.stringAt(bits)
                            .filter(unused -> type.equals(Basic.STRING))
                            .map(Printer::quoted)
                            .orElse(Addresses.hex(bits));
        }
        return type.signed()
                ? Long.toString(Exprs.signExtended(bits, type.bits()))
                : Exprs.magnitude(bits).text();
    }
}
