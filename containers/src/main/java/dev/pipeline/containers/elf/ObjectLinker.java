package dev.pipeline.containers.elf;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.image.Cursor;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.image.LoadedImage;
import dev.pipeline.containers.image.MalformedImage;
import dev.pipeline.containers.image.Segment;
import dev.pipeline.containers.image.Segments;
import dev.pipeline.containers.image.StringTable;
import dev.pipeline.containers.image.Symbol;
import dev.pipeline.containers.model.Range;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Links one object file, such as a kernel module, as if it were a library. Its sections get addresses, a function that it calls and
 * lacks gets a stub and a slot, a variable that it lacks gets a place with its name, and the relocations are applied.
 */
final class ObjectLinker {
    private static final long BASE = 0x100000;
    private static final int PAGE = 4096;
    private static final int STUB_SIZE = 16;
    private static final int RELA = 4;
    private static final int NO_BITS = 8;
    private static final int THREAD_LOCAL = 0x400;
    private static final int COMPRESSED = 0x800;
    private static final int ABSOLUTE = 0xfff1;
    private static final int COMMON = 0xfff2;

    /** Instructions reach no further. */
    private static final long MAX_SIZE = 1L << 31;

    private record Row(int section, long offset, int type, int symbol, long addend) {}

    private final byte[] file;
    private final ByteBuffer relocated;
    private final ObjectRelocations machine;
    private final List<Section> sections;
    private final List<Symbol> symbols;
    private final int[] sectionOfSymbol;
    private final List<Row> rows = new ArrayList<>();
    private final Map<Integer, Long> stubs = new TreeMap<>();
    private final Map<Integer, Long> slots = new TreeMap<>();
    private final List<Segment> segments = new ArrayList<>();
    private long end = BASE;

    private ObjectLinker(byte[] file, Header header) {
        this.file = file;
        relocated = ByteBuffer.wrap(file.clone()).order(ByteOrder.LITTLE_ENDIAN);
        machine = ObjectRelocations.of(header.machine());
        sections = SectionTable.read(file, header);
        Section table = sections.stream()
                .filter(section -> section.type() == Section.SYMTAB)
                .findFirst()
                .orElseThrow(() -> new MalformedImage("an object file without symbols"));
        Cursor symbolRows = SectionTable.contents(file, table);
        symbols = new ArrayList<>(SymbolTable.read(
                symbolRows.at(0),
                new StringTable(SectionTable.contents(file, sectionAt(table.link()))),
                index -> Optional.empty()));
        sectionOfSymbol = IntStream.range(0, symbols.size())
                .map(index ->
                        symbolRows.at((long) index * SymbolTable.ROW_SIZE + 6).u16())
                .toArray();
    }

    static Image link(byte[] file) {
        Header header = Header.read(file);
        ObjectLinker linker = new ObjectLinker(file, header);
        linker.readRows();
        linker.place();
        linker.apply();
        return linker.image(header.machine());
    }

    private Section sectionAt(int index) {
        if (index < 0 || index >= sections.size()) {
            throw new MalformedImage("damaged: there is no section " + index);
        }
        return sections.get(index);
    }

    private void readRows() {
        if (sections.stream()
                        .filter(section -> section.type() != NO_BITS)
                        .mapToLong(
                                section -> SectionTable.contents(file, section).remaining())
                        .sum()
                > file.length) {
            throw new MalformedImage("damaged: its sections overlap");
        }
        for (Section table : sections) {
            Cursor in = table.type() == RELA && (sectionAt(table.info()).flags() & COMPRESSED) == 0
                    ? SectionTable.contents(file, table)
                    : null;
            while (in != null && in.remaining() >= 3 * Long.BYTES) {
                Row row = new Row(table.info(), in.i64(), in.i32(), in.i32(), in.i64());
                Section target = sectionAt(row.section);
                if (row.symbol < 0
                        || row.symbol >= symbols.size()
                        || target.type() == NO_BITS
                        || !Cursor.fits(row.offset, 1, target.size())) {
                    throw new MalformedImage(
                            "damaged: a relocation of " + target.name() + " has no symbol or no place");
                }
                rows.add(row);
            }
        }
        // Those that the kernel would rewrite on loading need nothing more.
        rows.removeIf(row -> sectionAt(row.section).isExecutable()
                && machine.rewrites(symbols.get(row.symbol).name(), contentOf(row.section), (int) row.offset));
        for (Row row : rows) {
            if (machine.isCall(row.type) && !symbols.get(row.symbol).isDefined() && row.symbol != 0) {
                stubs.put(row.symbol, 0L);
            }
            if (stubs.containsKey(row.symbol) || machine.usesSlot(row.type)) {
                slots.put(row.symbol, 0L);
            }
        }
    }

    private ByteBuffer contentOf(int index) {
        Section section = sections.get(index);
        return relocated.slice((int) section.fileOffset(), (int) section.size()).order(ByteOrder.LITTLE_ENDIAN);
    }

    private void place() {
        addSegment(Segment.EXECUTABLE, () -> {
            placeSections(Section::isExecutable);
            stubs.replaceAll((symbol, unused) -> reserve(STUB_SIZE, STUB_SIZE));
        });
        addSegment(0, () -> {
            placeSections(section -> !section.isExecutable() && !isWritable(section));
            slots.replaceAll((symbol, unused) -> reserve(2 * Long.BYTES, Long.BYTES));
        });
        addSegment(Segment.WRITABLE, () -> placeSections(section -> !section.isExecutable() && isWritable(section)));
        long zeros = reserve(0, PAGE);
        for (int index = 0; index < sections.size(); index++) {
            Section section = sections.get(index);
            if (section.isAllocated() && section.type() == NO_BITS) {
                sections.set(index, section.at(reserve(section.size(), section.alignment())));
            }
        }
        for (int index = 1; index < symbols.size(); index++) {
            symbols.set(index, placed(symbols.get(index), index));
        }
        segments.add(new Segment(zeros, 0, 0, end - zeros, Segment.WRITABLE));
    }

    /** A table of pointers is writable only so that it can be relocated. */
    private static boolean isWritable(Section section) {
        return (section.flags() & 1) != 0 && !section.name().startsWith(".data.rel.ro");
    }

    private void addSegment(int flags, Runnable filling) {
        long start = reserve(0, PAGE);
        filling.run();
        if (end - BASE > 4L * file.length + 16 * PAGE) {
            throw new MalformedImage("damaged: its sections are aligned far apart");
        }
        segments.add(new Segment(start, start - BASE, end - start, end - start, flags));
    }

    private void placeSections(Predicate<Section> test) {
        sections.replaceAll(section -> section.isAllocated() && section.type() != NO_BITS && test.test(section)
                ? section.at(reserve(section.size(), section.alignment()))
                : section);
    }

    private long reserve(long size, long alignment) {
        long unit = Long.highestOneBit(Math.max(1, Math.min(alignment, PAGE)));
        long start = (end + unit - 1) & -unit;
        if (!Cursor.fits(start, size, MAX_SIZE)) {
            throw new MalformedImage("its sections need more than 2 GiB");
        }
        end = start + size;
        return start;
    }

    /** The size of another file's variable is unknown, so each gets room for a large struct. */
    private Symbol placed(Symbol symbol, int index) {
        int section = sectionOfSymbol[index];
        if (stubs.containsKey(index)) {
            return new Symbol(
                    symbol.name(),
                    requireNonNull(stubs.get(index)),
                    0,
                    Symbol.Type.FUNCTION,
                    symbol.binding(),
                    false,
                    Optional.empty());
        } else if (section == 0 || section == COMMON) {
            long size = section == 0 ? PAGE : symbol.size();
            return new Symbol(
                    symbol.name(),
                    reserve(size, STUB_SIZE),
                    size,
                    Symbol.Type.OBJECT,
                    symbol.binding(),
                    true,
                    Optional.empty());
        }
        long start = section == ABSOLUTE || !sectionAt(section).isAllocated()
                ? 0
                : sectionAt(section).address();
        return new Symbol(
                symbol.name(),
                start + symbol.value(),
                symbol.size(),
                symbol.type(),
                symbol.binding(),
                true,
                Optional.empty());
    }

    private void apply() {
        long threadPointer = sections.stream()
                .filter(section -> (section.flags() & THREAD_LOCAL) != 0)
                .mapToLong(Section::address)
                .min()
                .orElse(0);
        for (Row row : rows) {
            Section section = sections.get(row.section);
            long target = symbols.get(row.symbol).value() + row.addend;
            long slot = slots.getOrDefault(row.symbol, 0L) + row.addend;
            try {
                if (!machine.apply(
                                row.type,
                                contentOf(row.section),
                                (int) row.offset,
                                section.address() + row.offset,
                                machine.usesSlot(row.type) ? slot : target,
                                threadPointer)
                        && section.isAllocated()) {
                    throw new MalformedImage(
                            "an object file with a relocation of type " + row.type + ", which only a linker can apply");
                }
            } catch (IndexOutOfBoundsException past) {
                MalformedImage damaged =
                        new MalformedImage("damaged: a relocation goes past the end of " + section.name());
                damaged.initCause(past);
                throw damaged;
            }
        }
    }

    private LoadedImage image(int machineNumber) {
        ByteBuffer memory =
                ByteBuffer.allocate((int) (segments.get(2).end() - BASE)).order(ByteOrder.LITTLE_ENDIAN);
        List<Integer> stored = IntStream.range(0, sections.size())
                .filter(index ->
                        sections.get(index).isAllocated() && sections.get(index).type() != NO_BITS)
                .boxed()
                .toList();
        stored.forEach(index -> memory.put((int) (sections.get(index).address() - BASE), contentOf(index), 0, (int)
                sections.get(index).size()));
        stubs.forEach((symbol, stub) ->
                machine.writeStub(memory.position((int) (stub - BASE)), stub, requireNonNull(slots.get(symbol))));
        Segments loaded = new Segments(memory.array(), segments);
        boolean isFixed =
                rows.stream().anyMatch(row -> sections.get(row.section).isExecutable() && machine.isAbsolute(row.type));
        boolean isPacked = sections.stream().anyMatch(section -> (section.flags() & COMPRESSED) != 0);
        Optional<String> id = sections.stream()
                .filter(section -> section.name().equals(".note.gnu.build-id"))
                .flatMap(section -> Notes.buildId(
                        file, new ProgramHeader(ProgramHeader.NOTE, 0, section.fileOffset(), 0, section.size(), 0, 0))
                        .stream())
                .findFirst();
        LoadedImage image = new LoadedImage(
                file,
                loaded,
                new LoadedImage.Facts(
                        machineNumber,
                        !isFixed,
                        false,
                        0,
                        id,
                        Optional.of(relocated.array()).filter(unused -> !isPacked)));
        for (Section section : stored.stream().map(sections::get).toList()) {
            if (section.isExecutable() || section.holdsOwnData()) {
                (section.isExecutable() ? image.codeSections : image.dataSections)
                        .add(new Range(section.address(), section.address() + section.size()));
            }
        }
        stubs.values().stream()
                .min(Long::compare)
                .ifPresent(first ->
                        image.stubSections.add(new Range(first, segments.get(0).end())));
        image.frames.addAll(FrameTable.read(
                loaded,
                Optional.empty(),
                sections.stream()
                        .filter(section -> section.name().equals(".eh_frame"))
                        .findFirst()));
        addSymbols(image);
        return image;
    }

    /** A kernel has functions of its own with the C library's names. */
    private void addSymbols(LoadedImage image) {
        boolean isModule = sections.stream().anyMatch(section -> section.name().equals(".modinfo"));
        for (Symbol symbol : symbols.subList(Math.min(1, symbols.size()), symbols.size())) {
            image.symbols.add(symbol);
            if (symbol.binding() != Symbol.Binding.LOCAL) {
                image.dynamicSymbols.add(symbol);
            }
            if (!symbol.isDefined()
                    && (!isModule
                            || symbol.name().matches("mem(cpy|set|move|cmp|chr)|str(n?(cmp|cpy|len)|r?chr|str)"))) {
                image.fromSystem.add(symbol);
            }
        }
        slots.forEach((symbol, slot) -> image.addSlot(slot, symbols.get(symbol)));
        rows.stream()
                .filter(row ->
                        machine.isPointer(row.type) && sections.get(row.section).holdsOwnData())
                .forEach(row -> image.addPointer(
                        sections.get(row.section).address() + row.offset,
                        symbols.get(row.symbol).value() + row.addend));
    }
}
