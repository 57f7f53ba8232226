package dev.pipeline.containers.elf;

import dev.pipeline.containers.elf.Dwarf.Entry;
import dev.pipeline.containers.image.Cursor;
import dev.pipeline.containers.image.MalformedImage;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Declarations;
import dev.pipeline.containers.types.Declarations.Declared;
import dev.pipeline.containers.types.Located;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.containers.types.TypeNames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;

/** Turns DWARF's entries into C's types, functions and variables. Of C++, a class is a struct and a reference a pointer. */
final class DwarfDeclarations {
    private static final int ARRAY = 0x01;
    private static final int CLASS = 0x02;
    private static final int ENUMERATION = 0x04;
    private static final int PARAMETER = 0x05;
    private static final int BLOCK = 0x0b;
    private static final int MEMBER = 0x0d;
    private static final int POINTER = 0x0f;
    private static final int REFERENCE = 0x10;
    private static final int STRUCT = 0x13;
    private static final int FUNCTION_TYPE = 0x15;
    private static final int TYPEDEF = 0x16;
    private static final int UNION = 0x17;
    private static final int ELLIPSIS = 0x18;
    private static final int INHERITANCE = 0x1c;
    private static final int BASE = 0x24;
    private static final int CONST = 0x26;
    private static final int FUNCTION = 0x2e;
    private static final int VARIABLE = 0x34;
    private static final int VOLATILE = 0x35;
    private static final int RESTRICT = 0x37;
    private static final int NAMESPACE = 0x39;
    private static final int MOVED_REFERENCE = 0x42;
    private static final int ATOMIC = 0x47;

    private static final int LOCATION = 0x02;
    private static final int NAME = 0x03;
    private static final int SIZE = 0x0b;
    private static final int BIT_OFFSET = 0x0c;
    private static final int BIT_SIZE = 0x0d;
    private static final int VALUE = 0x1c;
    private static final int UPPER_BOUND = 0x2f;
    private static final int ORIGIN = 0x31;
    private static final int CONVENTION = 0x36;
    private static final int COUNT = 0x37;
    private static final int MEMBER_OFFSET = 0x38;
    private static final int DECLARATION = 0x3c;
    private static final int ENCODING = 0x3e;

    private static final int SPECIFICATION = 0x47;
    private static final int TYPE = 0x49;
    private static final int DATA_BIT_OFFSET = 0x6b;
    private static final int LINKAGE_NAME = 0x6e;
    private static final int IS_VECTOR = 0x2107;

    private static final int ADDRESS_OPERATION = 0x03;
    private static final int INDEXED_ADDRESS_OPERATION = 0xa1;

    private static final int INLINED = 0x1d;
    private static final int LANGUAGE = 0x13;
    private static final Set<Long> C_DIALECTS = Set.of(0x1L, 0x2L, 0xcL, 0x1dL, 0x2cL, 0x3eL);

    private static final int AARCH64 = 183;

    private static final int MAX_DEPTH = 100;
    private static final long MAX_SIZE = 1L << 40;

    private final Declarations found;
    private final Map<Entry, CType> types = new HashMap<>();

    /** Several files may each have a struct of one tag. The first keeps it. */
    private final Map<String, String> madeUpTagByKey = new HashMap<>();

    private final Deque<Runnable> unfilled = new ArrayDeque<>();
    private int depth;

    private final int machine;

    DwarfDeclarations(Declarations found, int machine) {

        this.found = found;
        this.machine = machine;
    }

    private boolean isC;

    void addAll(Dwarf dwarf) {
        dwarf.roots().forEachOrdered(root -> {
            isC = C_DIALECTS.contains(root.number(LANGUAGE).orElse(0));
            visit(root, Optional.empty(), 0);
            while (!unfilled.isEmpty()) {
                unfilled.poll().run();
            }
        });
    }

    /** The stack variables of one function. */
    private record Frame(long base, SortedMap<Long, Declared> variables) {}

    private void visit(Entry scope, Optional<Frame> frame, int level) {
        for (Entry entry : level > MAX_DEPTH ? List.<Entry>of() : scope.children) {
            switch (entry.tag()) {
                case FUNCTION ->
                    entry.start().stream().filter(start -> start != 0).forEach(start -> {
                        DwarfLocations locations = new DwarfLocations(machine, entry);
                        visit(entry, function(entry, start, locations), level + 1);
                        locate(entry, locations, found.notesOn(start).located());
                    });
                case VARIABLE ->
                    entry.expression(LOCATION)
                            .filter(code -> code.remaining() > 0)
                            .ifPresent(code -> variable(entry, code, frame));
                case BLOCK, INLINED, NAMESPACE -> visit(entry, frame, level + 1);
                default -> {}
            }
        }
    }

    private Optional<Frame> function(Entry entry, long start, DwarfLocations locations) {
        List<Entry> own = parametersOf(entry);
        List<Entry> written =
                entry.reference(ORIGIN).map(DwarfDeclarations::parametersOf).orElse(own);
        // A copy that the compiler has specialised no longer takes what the source says.
        boolean isAsWritten = !entry.has(CONVENTION)
                && own.stream().noneMatch(each -> each.has(VALUE))
                && own.stream()
                        .map(each -> each.reference(ORIGIN).orElse(each))
                        .toList()
                        .equals(written);
        String name = inherited(entry, LINKAGE_NAME).string(LINKAGE_NAME).orElseGet(() -> nameOf(entry));
        found.functions()
                .putIfAbsent(
                        start,
                        new Declared(
                                name,
                                isAsWritten
                                        ? functionType(entry.reference(ORIGIN).orElse(entry))
                                        : Basic.NONE,
                                written.stream().map(DwarfDeclarations::nameOf).toList(),
                                false,
                                false));
        Declarations.Notes notes =
                found.notes().computeIfAbsent(start, unused -> Declarations.Notes.empty(Optional.empty()));
        // Other languages have temporaries, which no entry describes and which may lie over variables.
        return !isC
                ? Optional.empty()
                : locations.countsFromStackPointer()
                        ? Optional.of(new Frame(0, notes.frame()))
                        : locations.baseFromEntry().map(offset -> new Frame(offset, notes.stack()));
    }

    /** The outer scopes come first. Names that start with two underscores are those of the headers' inline functions. */
    private void locate(Entry function, DwarfLocations locations, List<Located> located) {
        Deque<Entry> scopes = new ArrayDeque<>(List.of(function));
        for (Entry scope = scopes.poll(); scope != null; scope = scopes.poll()) {
            for (Entry entry : scope.children) {
                if (entry.tag() == BLOCK || entry.tag() == INLINED) {
                    scopes.add(entry);
                } else if (entry.tag() == VARIABLE || (entry.tag() == PARAMETER && scope.tag() == INLINED)) {
                    String name = nameOf(entry);
                    List<Located.Home> homes =
                            name.isEmpty() || name.startsWith("__") ? List.of() : locations.of(entry);
                    if (!homes.isEmpty()) {
                        located.add(new Located(new Declared(TypeNames.plain(name), typeIn(entry)), homes));
                    }
                }
            }
        }
    }

    private void variable(Entry entry, Cursor code, Optional<Frame> frame) {
        int operation = code.u8();
        boolean isFixed = operation == ADDRESS_OPERATION || operation == INDEXED_ADDRESS_OPERATION;
        if (!isFixed && operation != DwarfLocations.FRAME_OFFSET) {
            return;
        }
        long place = operation == ADDRESS_OPERATION ? code.i64() : isFixed ? entry.addressAt(code.uleb()) : code.sleb();
        if (code.remaining() == 0 && !nameOf(entry).isEmpty()) {
            Declared declared = new Declared(TypeNames.plain(nameOf(entry)), typeIn(entry));
            if (!isFixed) {
                frame.ifPresent(known -> known.variables.merge(known.base + place, declared, (one, other) -> {
                    unfilled.add(() -> known.variables.merge(
                            known.base + place,
                            other,
                            (kept, next) -> found.sizeOf(next.type()) > found.sizeOf(kept.type()) ? next : kept));
                    return one;
                }));
            } else if (place != 0) {
                found.globals().putIfAbsent(place, declared);
            }
        }
    }

    private CType typeIn(Entry entry) {
        return inherited(entry, TYPE)
                .reference(TYPE)
                .map(type -> typeOf(type, ""))
                .orElse(Basic.NONE);
    }

    private CType typeOf(Entry entry, String typedef) {
        CType type = types.get(entry);
        if (type == null) {
            if (++depth > MAX_DEPTH) {
                throw new MalformedImage("damaged: a type is made of itself");
            }
            type = read(entry, typedef);
            depth--;
            types.put(entry, type);
        }
        return type;
    }

    private CType read(Entry entry, String typedef) {
        long size = Math.max(0, Math.min(MAX_SIZE, entry.number(SIZE).orElse(0)));
        return switch (entry.tag()) {
            // Text stays text on a machine whose plain char has no sign.
            case BASE ->
                machine == AARCH64 && size == 1 && nameOf(entry).equals("char")
                        ? Basic.CHAR
                        : base((int) entry.number(ENCODING).orElse(0), size);
            case POINTER, REFERENCE, MOVED_REFERENCE ->
                new CType.Pointer(
                        typeIn(entry),
                        entry.reference(TYPE)
                                .filter(target -> target.tag() == CONST)
                                .isPresent(),
                        "");
            case CONST, VOLATILE, RESTRICT, ATOMIC -> typeIn(entry);
            case TYPEDEF ->
                TypeNames.typedef(
                        nameOf(entry),
                        entry.reference(TYPE)
                                .map(meant -> typeOf(meant, nameOf(entry)))
                                .orElse(Basic.NONE),
                        found);
            case STRUCT, CLASS, UNION -> struct(entry, size, typedef);
            case ENUMERATION -> enumeration(entry, size, typedef);
            case ARRAY -> array(entry);
            case FUNCTION_TYPE -> functionType(entry);
            default -> new CType.Array(Basic.U8, size);
        };
    }

    /** The encodings are 2 for a truth value, 3 for a complex number, 4 for a real one, and 5 and 6 for those with a sign. */
    private static CType base(int encoding, long size) {
        if (Long.bitCount(size) != 1 || size > 16 || encoding == 3 || (encoding == 4 && size < Float.BYTES)) {
            return new CType.Array(Basic.U8, size);
        }
        int bits = Byte.SIZE * (int) size;
        return encoding == 4
                ? new CType.Real(Math.min(bits, 80))
                : encoding == 2 && size == 1 ? Basic.BOOL : new CType.Int(bits, encoding == 5 || encoding == 6);
    }

    private CType array(Entry entry) {
        CType type = typeIn(entry);
        for (int i = Math.min(entry.children.size(), Byte.SIZE) - 1; i >= 0; i--) {
            Entry range = entry.children.get(i);
            type = new CType.Array(
                    type,
                    Math.max(
                            0,
                            Math.min(
                                    Integer.MAX_VALUE,
                                    range.number(COUNT)
                                            .orElse(range.number(UPPER_BOUND).orElse(-1) + 1))));
        }
        return entry.has(IS_VECTOR) && found.sizeOf(type) == 2 * Long.BYTES ? new CType.Vector(Basic.U64, 2) : type;
    }

    private CType functionType(Entry entry) {
        return new CType.Function(
                typeIn(entry),
                parametersOf(entry).stream().map(this::typeIn).toList(),
                entry.children.stream().anyMatch(child -> child.tag() == ELLIPSIS));
    }

    private CType enumeration(Entry entry, long size, String typedef) {
        Map<String, Long> constants = new LinkedHashMap<>();
        entry.children.forEach(child -> child.number(VALUE).ifPresent(value -> constants.put(nameOf(child), value)));
        CType type = base(constants.values().stream().anyMatch(value -> value < 0) ? 5 : 7, size);
        return TypeNames.enumeration(tagOf(entry, "enum ", size, typedef), type, constants, found);
    }

    /** Its fields are read later, since through pointers they may lead to every other struct. */
    private CType struct(Entry entry, long size, String typedef) {
        boolean isUnion = entry.tag() == UNION;
        if (entry.has(DECLARATION)) {
            return new CType.Tagged(TypeNames.plain(nameOf(entry)), isUnion, "");
        }
        Struct struct = new Struct(
                tagOf(entry, isUnion ? "union " : "struct ", size, typedef), isUnion, size, new ArrayList<>());
        if (found.types().putIfAbsent(struct.key(), struct) == null) {
            unfilled.add(() -> fill(struct, entry));
        }
        return struct.type();
    }

    private void fill(Struct struct, Entry entry) {
        List<Struct.Field> fields = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (Entry member : entry.children) {
            if ((member.tag() == MEMBER || member.tag() == INHERITANCE)
                    && !member.has(DECLARATION)
                    && member.expression(MEMBER_OFFSET).isEmpty()) {
                CType type = typeIn(member);
                int width = (int) member.number(BIT_SIZE).orElse(0);
                long bit = member.number(DATA_BIT_OFFSET)
                        .orElse(Byte.SIZE * member.number(MEMBER_OFFSET).orElse(0)
                                + (member.has(BIT_OFFSET)
                                        ? Byte.SIZE * member.number(SIZE).orElse(0)
                                                - member.number(BIT_OFFSET).orElse(0)
                                                - width
                                        : 0));
                String name = nameOf(member).isEmpty()
                        ? (member.tag() == MEMBER ? "anonymous_" : "base_") + fields.size()
                        : TypeNames.plain(nameOf(member));
                boolean isSound = width == 0
                        ? type.isScalar() || found.sizeOf(type) > 0 || type instanceof CType.Array
                        : type instanceof CType.Int && width > 0 && width <= type.bits();
                if (isSound && bit >= 0 && names.add(name)) {
                    fields.add(new Struct.Field(
                            name,
                            bit / Byte.SIZE,
                            width > 0 ? 1 : found.sizeOf(type),
                            type,
                            (int) (bit % Byte.SIZE),
                            width));
                }
            }
        }
        // In C++ a base may be empty, or lend its padding to the next field.
        fields.sort(Comparator.comparingLong(Struct.Field::offset));
        for (int i = 0; i < fields.size(); i++) {
            Struct.Field field = fields.get(i);
            long limit = struct.isUnion() || field.width() > 0 || i + 1 == fields.size()
                    ? struct.size()
                    : fields.get(i + 1).offset();
            if (field.size() >= 0 && field.end() <= limit && !field.type().equals(struct.type())) {
                struct.fields().add(field);
            }
        }
    }

    private String tagOf(Entry entry, String keyword, long size, String typedef) {
        String madeUp = TypeNames.tagFor(
                entry.children.stream()
                        .filter(child -> entry.tag() == ENUMERATION || child.tag() == MEMBER)
                        .map(DwarfDeclarations::nameOf)
                        .filter(TypeNames::isIdentifier)
                        .toList(),
                size);
        String name = nameOf(entry).isEmpty() ? typedef : nameOf(entry);
        if (name.isEmpty()) {
            return madeUp;
        }
        String tag = TypeNames.plain(name);
        return madeUpTagByKey.computeIfAbsent(keyword + tag, unused -> madeUp).equals(madeUp)
                ? tag
                : tag + madeUp.substring(madeUp.indexOf('_'));
    }

    private static List<Entry> parametersOf(Entry function) {
        return function.children.stream()
                .filter(child -> child.tag() == PARAMETER)
                .toList();
    }

    private static String nameOf(Entry entry) {
        return inherited(entry, NAME).string(NAME).orElse("");
    }

    /** The entry itself if it has the attribute, or else the one that it is an instance or the definition of. */
    private static Entry inherited(Entry entry, int attribute) {
        Entry at = entry;
        for (int steps = 0; steps < 3 && !at.has(attribute); steps++) {
            Entry from = at;
            at = from.reference(ORIGIN).or(() -> from.reference(SPECIFICATION)).orElse(from);
        }
        return at;
    }
}
