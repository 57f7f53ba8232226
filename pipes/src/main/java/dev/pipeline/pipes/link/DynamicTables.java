package dev.pipeline.pipes.link;

import dev.pipeline.containers.elf.DynamicEntry;
import dev.pipeline.containers.elf.ElfFile;
import dev.pipeline.containers.image.Relocation;
import dev.pipeline.containers.image.Symbol;
import dev.pipeline.containers.model.Range;
import dev.pipeline.pipes.arch.Linkable;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The original's dynamic tables, with the addition's rows appended. Every index of the original's stays what it was, so
 * its other tables need no change. The addition exports nothing.
 */
final class DynamicTables {
    private static final int SYMBOL_SIZE = 24;
    static final int RELOCATION_SIZE = 24;
    private static final int ADDEND = 16;
    private static final long RELAENT = 9;
    private static final long RELACOUNT = 0x6ffffff9L;
    private static final long VERNEEDNUM = 0x6fffffffL;

    private final ElfFile original;
    private final ElfFile addition;
    private final ThreadLocals.Move threadLocals;
    private final int stringShift;
    private final Bytes tables = new Bytes();
    private final long address;
    /** The entries that replace the original's. */
    private final SortedMap<Long, Long> changed = new TreeMap<>();

    private final Map<Long, Range> placed = new TreeMap<>();

    DynamicTables(ElfFile original, ElfFile addition, Linkable.Form form, Linkable platform, long address) {
        this.original = original;
        this.addition = addition;
        this.address = address;
        threadLocals = ThreadLocals.move(original, addition, form, platform)
                .orElse(new ThreadLocals.Move(new Range(0, 0), 0, 0));
        if (form == Linkable.Form.LIBRARY) {
            changed.put(DynamicEntry.INIT, addition.entry());
        } else {
            changed.put(DynamicEntry.DEBUG, 0L);
        }
        byte[] strings = table(original, DynamicEntry.STRTAB, DynamicEntry.STRSZ);
        stringShift = strings.length;

        Bytes joined = new Bytes().add(strings).add(table(addition, DynamicEntry.STRTAB, DynamicEntry.STRSZ));
        place(DynamicEntry.STRTAB, joined);
        changed.put(DynamicEntry.STRSZ, (long) joined.size());
        place(DynamicEntry.SYMTAB, symbols());
        SymbolVersions versions = new SymbolVersions(original, addition, stringShift);
        if (versions.libraryCount() > 0) {
            place(DynamicEntry.VERNEED, versions.needs());
            changed.put(VERNEEDNUM, versions.libraryCount());
        }
        if (versions.libraryCount() > 0
                || original.dynamicValue(DynamicEntry.VERSYM).isPresent()) {
            place(DynamicEntry.VERSYM, versions.indices());
        }
        Bytes relocations = relocations(platform);
        place(DynamicEntry.RELA, relocations);
        changed.put(DynamicEntry.RELASZ, (long) relocations.size());
        changed.put(RELAENT, (long) RELOCATION_SIZE);
        copy(DynamicEntry.JMPREL, withThreadLocalsMoved(DynamicEntry.JMPREL, DynamicEntry.PLTRELSZ, platform));
        hashTables(original).forEach((tag, range) -> copy(tag, original.bytesAt(range.start(), (int) range.size())));
    }

    /** What belongs at the address that the constructor was given. */
    byte[] tables() {
        return tables.toArray();
    }

    /** Where each table is now, by its tag. */
    Map<Long, Range> placed() {
        return placed;
    }

    /** The table for {@code PT_DYNAMIC}. */
    byte[] entries() {
        Bytes entries = new Bytes();
        original.dynamicEntries().stream()
                .filter(entry -> entry.tag() != RELACOUNT && !changed.containsKey(entry.tag()))
                .forEach(entry -> entries.u64(entry.tag()).u64(entry.value()));
        Iterator<String> libraries = addition.needed().iterator();
        for (DynamicEntry entry : addition.dynamicEntries()) {
            if (entry.tag() == DynamicEntry.NEEDED && !original.needed().contains(libraries.next())) {
                entries.u64(entry.tag()).u64(entry.value() + stringShift);
            }
        }
        changed.forEach((tag, value) -> entries.u64(tag).u64(value));
        return entries.u64(0).u64(0).toArray();
    }

    private void place(long tag, Bytes table) {
        long start = address + tables.align(Long.BYTES).size();
        changed.put(tag, start);
        placed.put(tag, new Range(start, start + table.size()));
        tables.add(table.toArray());
    }

    private Bytes symbols() {
        byte[] ownRows = symbolRows(original);
        ByteBuffer own = Bytes.view(ownRows);
        List<Symbol> symbols = original.dynamicSymbols();
        for (int i = 0; i < symbols.size(); i++) {
            Symbol symbol = symbols.get(i);
            if (symbol.type() == Symbol.Type.THREAD_LOCAL && symbol.isDefined()) {
                own.putLong(i * SYMBOL_SIZE + 8, symbol.value() + threadLocals.offset());
            }
        }
        byte[] addedRows = symbolRows(addition);
        ByteBuffer added = Bytes.view(addedRows);
        for (int row = 0; row < added.capacity(); row += SYMBOL_SIZE) {
            added.putInt(row, added.getInt(row) + stringShift);
        }
        return new Bytes().add(ownRows).add(addedRows);
    }

    /** Ours come first: the resolver of one of the original's is lifted code, which needs them. */
    private Bytes relocations(Linkable platform) {
        Bytes rows = new Bytes();
        int symbolShift = original.dynamicSymbols().size();
        for (Relocation relocation : addition.relocations()) {
            int symbol = relocation
                    .symbol()
                    .map(found -> symbolShift + addition.dynamicSymbols().indexOf(found))
                    .orElse(0);
            write(rows, relocation.address(), relocation, symbol, platform);
        }
        long moved = threadLocals.address() - threadLocals.image().start();
        for (Relocation relocation : original.relocations()) {
            if (threadLocals.image().contains(relocation.address())) {
                int symbol = relocation
                        .symbol()
                        .map(original.dynamicSymbols()::indexOf)
                        .orElse(0);
                write(rows, relocation.address() + moved, relocation, symbol, platform);
            }
        }
        return rows.add(withThreadLocalsMoved(DynamicEntry.RELA, DynamicEntry.RELASZ, platform));
    }

    private byte[] withThreadLocalsMoved(long addressTag, long sizeTag, Linkable platform) {
        byte[] table = table(original, addressTag, sizeTag);
        Map<Long, Integer> shifts = new HashMap<>();
        original.relocations()
                .forEach(relocation -> shifts.put(relocation.address(), platform.threadLocalShifts(relocation)));
        ByteBuffer rows = Bytes.view(table);
        for (int row = 0; row + RELOCATION_SIZE <= table.length; row += RELOCATION_SIZE) {
            long shift = shifts.getOrDefault(rows.getLong(row), 0) * threadLocals.offset();
            rows.putLong(row + ADDEND, rows.getLong(row + ADDEND) + shift);
        }
        return table;
    }

    private void copy(long tag, byte[] table) {
        if (table.length > 0) {
            place(tag, new Bytes().add(table));
        }
    }

    /** The original's tables that nothing reads any more, since these take their place. */
    static List<Range> replacedIn(ElfFile original) {
        long symbols = original.dynamicSymbols().size();
        List<Range> ranges = new ArrayList<>(hashTables(original).values());
        Map.of(
                        DynamicEntry.SYMTAB,
                        symbols * SYMBOL_SIZE,
                        DynamicEntry.VERSYM,
                        symbols * Short.BYTES,
                        DynamicEntry.STRTAB,
                        original.dynamicValue(DynamicEntry.STRSZ).orElse(0),
                        DynamicEntry.RELA,
                        original.dynamicValue(DynamicEntry.RELASZ).orElse(0))
                .forEach((tag, size) ->
                        original.dynamicValue(tag).ifPresent(start -> ranges.add(new Range(start, start + size))));
        original.dynamicValue(DynamicEntry.VERNEED)
                .ifPresent(start -> ranges.add(new Range(start, start + SymbolVersions.bytesOfNeeds(original))));
        return ranges;
    }

    private static SortedMap<Long, Range> hashTables(ElfFile file) {
        SortedMap<Long, Range> tables = new TreeMap<>();
        for (long tag : List.of(DynamicEntry.HASH, DynamicEntry.GNU_HASH)) {
            file.dynamicValue(tag).ifPresent(start -> {
                IntBuffer counts =
                        Bytes.view(Arrays.copyOf(file.bytesAt(start, 12), 12)).asIntBuffer();
                // Both have a header, buckets and a word for each symbol that they list. GNU's also has a Bloom filter.
                long words = tag == DynamicEntry.HASH
                        ? 2L + counts.get(0) + counts.get(1)
                        : 4L
                                + counts.get(0)
                                + Math.max(0, file.dynamicSymbols().size() - counts.get(1))
                                + 2L * counts.get(2);
                tables.put(tag, new Range(start, start + words * Integer.BYTES));
            });
        }
        return tables;
    }

    private static void write(Bytes rows, long address, Relocation relocation, int symbol, Linkable platform) {
        int type = relocation.isPackedRelative() ? platform.relativeRelocation() : relocation.rawType();
        rows.u64(address).u32(type).u32(symbol).u64(relocation.addend());
    }

    private static byte[] symbolRows(ElfFile file) {
        return file.bytesAt(
                file.dynamicValue(DynamicEntry.SYMTAB).orElse(0),
                file.dynamicSymbols().size() * SYMBOL_SIZE);
    }

    static byte[] table(ElfFile file, long addressTag, long sizeTag) {
        return file.bytesAt(file.dynamicValue(addressTag).orElse(0), (int)
                file.dynamicValue(sizeTag).orElse(0));
    }
}
