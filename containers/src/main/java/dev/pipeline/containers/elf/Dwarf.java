package dev.pipeline.containers.elf;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.image.Cursor;
import dev.pipeline.containers.image.MalformedImage;
import dev.pipeline.containers.model.Range;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tree of entries in {@code .debug_info}, for DWARF 2 to 5. A unit is parsed when it is first needed. */
final class Dwarf {
    private static final int STRING_OFFSETS_BASE = 0x72;
    private static final int ADDRESS_BASE = 0x73;
    private static final int RANGE_LISTS_BASE = 0x74;
    private static final int LOCATION_LISTS_BASE = 0x8c;
    private static final int LOW_PC = 0x11;
    private static final int RANGES = 0x55;
    private static final int INDIRECT = 0x16;
    private static final int IMPLICIT_CONSTANT = 0x21;

    /** An attribute as it is stored. A block's bytes or an inline string are in the cursor. */
    private record Value(int form, long number, @Nullable Cursor bytes) {}

    private record Field(int attribute, int form, long constant) {}

    private record Abbreviation(int tag, boolean hasChildren, List<Field> fields) {}

    private final DebugSections sections;
    private final @Nullable Dwarf shared;
    private final NavigableMap<Long, Unit> units = new TreeMap<>();
    private final Map<Long, Map<Long, Abbreviation>> abbreviations = new HashMap<>();

    private long listEntriesLeft;

    /** @param shared the file that dwz has moved common entries and strings to */
    Dwarf(DebugSections sections, @Nullable Dwarf shared) {
        this.sections = sections;
        this.shared = shared;
        Cursor all = sections.get(".debug_info");
        listEntriesLeft = all.remaining()
                + Stream.of(".debug_loc", ".debug_loclists")
                        .filter(sections::has)
                        .mapToLong(name -> sections.get(name).remaining())
                        .sum();
        while (all.remaining() > 0) {
            long start = all.position();
            long length = all.u32();
            int width = length == 0xffff_ffffL ? Long.BYTES : Integer.BYTES;
            length = width == Long.BYTES ? all.i64() : length;
            units.put(start, new Unit(start, all.position(), width, all.take(length)));
        }
    }

    /** Each unit's own entry. */
    Stream<Entry> roots() {
        return units.values().stream()
                .flatMap(unit -> unit.entries().values().stream().limit(1));
    }

    /** Every variable of a damaged file might name one long list, which would take the square of its size to read. */
    private void spendOnLists() {
        if (--listEntriesLeft < 0) {
            throw new MalformedImage("damaged: very many variables share a location list");
        }
    }

    private Optional<Entry> entryAt(long offset) {
        return Optional.ofNullable(units.floorEntry(offset))
                .map(found -> found.getValue().entries().get(offset));
    }

    private Map<Long, Abbreviation> abbreviationsAt(long offset) {
        return abbreviations.computeIfAbsent(offset, unused -> {
            Cursor in = sections.get(".debug_abbrev").skip(offset);
            Map<Long, Abbreviation> table = new HashMap<>();
            for (long code = in.uleb(); code != 0; code = in.uleb()) {
                Abbreviation abbreviation = new Abbreviation((int) in.uleb(), in.u8() != 0, new ArrayList<>());
                for (int attribute = (int) in.uleb(), form = (int) in.uleb();
                        form != 0;
                        attribute = (int) in.uleb(), form = (int) in.uleb()) {
                    abbreviation.fields.add(new Field(attribute, form, form == IMPLICIT_CONSTANT ? in.sleb() : 0));
                }
                if (abbreviation.fields.size() > Byte.MAX_VALUE) {
                    throw new MalformedImage("damaged: an entry has too many attributes");
                }
                table.put(code, abbreviation);
            }
            return table;
        });
    }

    private final class Unit {
        private final long start;
        private final long bodyStart;
        private final int width;
        private final Cursor in;
        private final Map<Long, Entry> entries = new LinkedHashMap<>();
        private int version;

        Unit(long start, long bodyStart, int width, Cursor in) {
            this.start = start;
            this.bodyStart = bodyStart;
            this.width = width;
            this.in = in;
        }

        Map<Long, Entry> entries() {
            if (in.position() == 0) {
                parse();
            }
            return entries;
        }

        private void parse() {
            version = in.u16();
            int sort = version >= 5 ? in.u16() & 0xff : 1;
            Map<Long, Abbreviation> table = abbreviationsAt(in.unsigned(width));
            in.skip(
                    version < 5
                            ? 1
                            : sort == 2 || sort == 6 ? Long.BYTES + width : sort == 4 || sort == 5 ? Long.BYTES : 0);
            Deque<Entry> parents = new ArrayDeque<>();
            while (in.remaining() > 0) {
                long offset = bodyStart + in.position();
                long code = in.uleb();
                if (code == 0) {
                    parents.poll();
                    continue;
                }
                Abbreviation abbreviation = Optional.ofNullable(table.get(code))
                        .orElseThrow(() -> new MalformedImage("damaged: an entry has no abbreviation"));
                Entry entry = new Entry(
                        this,
                        abbreviation,
                        abbreviation.fields.stream()
                                .map(field ->
                                        value(field.form == INDIRECT ? (int) in.uleb() : field.form, field.constant))
                                .toList());
                entries.put(offset, entry);
                Optional.ofNullable(parents.peek()).ifPresent(parent -> parent.children.add(entry));
                if (abbreviation.hasChildren) {
                    parents.push(entry);
                }
            }
        }

        /** The forms go by their numbers in section 7.5.6 of DWARF 5, and GNU's for dwz. */
        private Value value(int form, long constant) {
            return switch (form) {
                case 0x03, 0x04, 0x0a ->
                    new Value(form, 0, in.take(in.unsigned(form == 0x0a ? 1 : form == 0x03 ? 2 : 4)));
                case 0x09, 0x18 -> new Value(form, 0, in.take(in.uleb()));
                case 0x1e -> new Value(form, 0, in.take(16));
                case 0x08 -> {
                    Cursor text = in.at(in.position());
                    in.string();
                    yield new Value(form, 0, text);
                }
                default ->
                    new Value(
                            form,
                            switch (form) {
                                case 0x0b, 0x0c, 0x11, 0x25, 0x29 -> in.u8();
                                case 0x05, 0x12, 0x26, 0x2a -> in.u16();
                                case 0x27, 0x2b -> in.unsigned(3);
                                case 0x06, 0x13, 0x1c, 0x28, 0x2c -> in.u32();
                                case 0x01, 0x07, 0x14, 0x20, 0x24 -> in.i64();
                                case 0x0d -> in.sleb();
                                case 0x0f, 0x15, 0x1a, 0x1b, 0x22, 0x23 -> in.uleb();
                                case 0x10 -> in.unsigned(version == 2 ? Long.BYTES : width);
                                case 0x0e, 0x17, 0x1d, 0x1f, 0x1f20, 0x1f21 -> in.unsigned(width);
                                case 0x19 -> 1;
                                case IMPLICIT_CONSTANT -> constant;
                                default -> throw new MalformedImage("damaged: unknown form " + form);
                            },
                            null);
            };
        }

        long ownNumber(int attribute) {
            return entries.values().iterator().next().number(attribute).orElse(0);
        }

        long addressAt(long index) {
            return sections.get(".debug_addr")
                    .skip(ownNumber(ADDRESS_BASE) + index * Long.BYTES)
                    .i64();
        }
    }

    /** A debugging information entry, or DIE. */
    final class Entry {
        final List<Entry> children = new ArrayList<>(0);
        private final Unit unit;
        private final Abbreviation abbreviation;
        private final List<Value> values;

        private Entry(Unit unit, Abbreviation abbreviation, List<Value> values) {
            this.unit = unit;
            this.abbreviation = abbreviation;
            this.values = values;
        }

        int tag() {
            return abbreviation.tag;
        }

        boolean has(int attribute) {
            return value(attribute).isPresent();
        }

        /** A constant, or an address. */
        OptionalLong number(int attribute) {
            return value(attribute)
                    .filter(value -> value.bytes == null)
                    .map(value -> OptionalLong.of(
                            value.form == 0x1b || (value.form >= 0x29 && value.form <= 0x2c)
                                    ? unit.addressAt(value.number)
                                    : value.number))
                    .orElse(OptionalLong.empty());
        }

        Optional<Cursor> expression(int attribute) {
            return value(attribute).map(Value::bytes).map(bytes -> bytes.at(0));
        }

        long addressAt(long index) {
            return unit.addressAt(index);
        }

        Optional<String> string(int attribute) {
            return value(attribute)
                    .map(value -> switch (value.form) {
                        case 0x08 -> requireNonNull(value.bytes).at(value.bytes.position());
                        case 0x0e -> sections.get(".debug_str").skip(value.number);
                        case 0x1d, 0x1f21 ->
                            sharedFile().sections.get(".debug_str").skip(value.number);
                        case 0x1a, 0x25, 0x26, 0x27, 0x28 ->
                            sections.get(".debug_str")
                                    .skip(sections.get(".debug_str_offsets")
                                            .skip(unit.ownNumber(STRING_OFFSETS_BASE) + value.number * unit.width)
                                            .unsigned(unit.width));
                        default -> null;
                    })
                    .map(Cursor::string);
        }

        Optional<Entry> reference(int attribute) {
            return value(attribute).flatMap(value -> switch (value.form) {
                case 0x10 -> entryAt(value.number);
                case 0x1c, 0x24, 0x1f20 -> sharedFile().entryAt(value.number);
                case 0x11, 0x12, 0x13, 0x14, 0x15 -> entryAt(unit.start + value.number);
                default -> Optional.empty();
            });
        }

        /** Where its code starts. Of a function with a cold part, compilers list the part with the entry first. */
        OptionalLong start() {
            Value ranges = value(RANGES).orElse(null);
            if (ranges == null) {
                return number(LOW_PC);
            }
            long base = unit.ownNumber(LOW_PC);
            if (unit.version < 5) {
                return OptionalLong.of(
                        base + sections.get(".debug_ranges").skip(ranges.number).i64());
            }
            Cursor lists = list(ranges, ".debug_rnglists", RANGE_LISTS_BASE);
            int sort = lists.u8();
            if (sort == 1 || sort == 5) {
                base = sort == 1 ? unit.addressAt(lists.uleb()) : lists.i64();
                sort = lists.u8();
            }
            return switch (sort) {
                case 2, 3 -> OptionalLong.of(unit.addressAt(lists.uleb()));
                case 4 -> OptionalLong.of(base + lists.uleb());
                case 6, 7 -> OptionalLong.of(lists.i64());
                default -> OptionalLong.empty();
            };
        }

        /** Gives each expression of a location list, with the code for which it holds. */
        void forEachLocation(int attribute, BiConsumer<Range, Cursor> each) {
            value(attribute).filter(value -> value.bytes == null).ifPresent(value -> {
                if (unit.version < 5) {
                    readPairs(sections.get(".debug_loc").skip(value.number), each);
                } else {
                    readEntries(list(value, ".debug_loclists", LOCATION_LISTS_BASE), each);
                }
            });
        }

        private void readPairs(Cursor in, BiConsumer<Range, Cursor> each) {
            long base = unit.ownNumber(LOW_PC);
            for (long from = in.i64(), to = in.i64(); from != 0 || to != 0; from = in.i64(), to = in.i64()) {
                spendOnLists();
                if (from == -1) {
                    base = to;
                } else {
                    give(base + from, base + to, in.take(in.u16()), each);
                }
            }
        }

        /** The sorts go by their numbers in section 7.7.3 of DWARF 5. */
        private void readEntries(Cursor in, BiConsumer<Range, Cursor> each) {
            long base = unit.ownNumber(LOW_PC);
            for (int sort = in.u8(); sort != 0; sort = in.u8()) {
                spendOnLists();
                long from = switch (sort) {
                    case 1, 2, 3 -> unit.addressAt(in.uleb());
                    case 4 -> base + in.uleb();
                    case 5 -> 0;
                    case 6, 7, 8 -> in.i64();
                    default -> throw new MalformedImage("damaged: a location list has an unknown entry");
                };
                if (sort == 1 || sort == 6) {
                    base = from;
                    continue;
                }
                long to = switch (sort) {
                    case 2 -> unit.addressAt(in.uleb());
                    case 4 -> base + in.uleb();
                    case 5 -> 0;
                    case 7 -> in.i64();
                    default -> from + in.uleb();
                };
                give(from, to, in.take(in.uleb()), each);
            }
        }

        /** Code that the linker has dropped is at address 0. */
        private static void give(long from, long to, Cursor code, BiConsumer<Range, Cursor> each) {
            if (from > 0 && from <= to) {
                each.accept(new Range(from, to), code);
            }
        }

        /** A list of DWARF 5 is given by its offset, or by its index in the unit's table. */
        private Cursor list(Value value, String section, int tableAttribute) {
            Cursor lists = sections.get(section);
            long table = unit.ownNumber(tableAttribute);
            return lists.skip(
                    value.form == 0x22 || value.form == 0x23
                            ? table
                                    + lists.at(table + value.number * unit.width)
                                            .unsigned(unit.width)
                            : value.number);
        }

        private Optional<Value> value(int attribute) {
            for (int i = 0; i < values.size(); i++) {
                if (abbreviation.fields.get(i).attribute == attribute) {
                    return Optional.of(values.get(i));
                }
            }
            return Optional.empty();
        }

        private Dwarf sharedFile() {
            return Optional.ofNullable(shared)
                    .orElseThrow(() -> new MalformedImage("the file that its .gnu_debugaltlink names is missing"));
        }
    }
}
