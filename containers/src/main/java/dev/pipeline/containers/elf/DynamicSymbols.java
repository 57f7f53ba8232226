package dev.pipeline.containers.elf;

import dev.pipeline.containers.image.Cursor;
import dev.pipeline.containers.image.MalformedImage;
import dev.pipeline.containers.image.StringTable;
import dev.pipeline.containers.image.Symbol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the dynamic symbols. Nothing states their number, so it is the highest that a hash table or relocation uses. */
final class DynamicSymbols {
    private static final int VERSION_INDEX_MASK = 0x7fff;
    private static final int FIRST_NAMED_VERSION = 2;

    private final DynamicTable dynamic;
    private final StringTable names;
    private final Map<Integer, String> versions = new HashMap<>();

    private DynamicSymbols(DynamicTable dynamic) {
        this.dynamic = dynamic;
        this.names = dynamic.names();
    }

    static List<Symbol> read(DynamicTable dynamic) {
        return dynamic.place(DynamicEntry.SYMTAB, "the dynamic symbols")
                .map(rows -> new DynamicSymbols(dynamic).symbols(rows))
                .orElse(List.of());
    }

    private List<Symbol> symbols(Cursor rows) {
        dynamic.place(DynamicEntry.VERNEED, "the needed versions").ifPresent(this::readNeededVersions);
        dynamic.place(DynamicEntry.VERDEF, "the defined versions").ifPresent(this::readDefinedVersions);
        Optional<Cursor> indices = dynamic.place(DynamicEntry.VERSYM, "the symbol versions");
        return SymbolTable.read(
                rows.take(count() * SymbolTable.ROW_SIZE),
                names,
                row -> indices.map(table -> table.at(2L * row).u16() & VERSION_INDEX_MASK)
                        .filter(index -> index >= FIRST_NAMED_VERSION)
                        .map(versions::get));
    }

    private long count() {
        long hashed = dynamic.place(DynamicEntry.GNU_HASH, "the GNU hash table")
                .map(DynamicSymbols::countInGnuHash)
                .orElse(0L);
        long chained = dynamic.place(DynamicEntry.HASH, "the hash table")
                .map(table -> table.skip(4).u32())
                .orElse(0L);
        return Math.max(Math.max(hashed, chained), Relocations.highestSymbol(dynamic) + 1);
    }

    private static long countInGnuHash(Cursor table) {
        long buckets = table.u32();
        long firstHashed = table.u32();
        long bloomWords = table.u32();
        table.skip(4 + 8 * bloomWords);
        long last = 0;
        for (long i = 0; i < buckets; i++) {
            last = Math.max(last, table.u32());
        }
        if (last < firstHashed || last == 0) {
            return firstHashed;
        }
        table.skip(4 * (last - firstHashed));
        while ((table.u32() & 1) == 0) {
            last++;
        }
        return last + 1;
    }

    private void readNeededVersions(Cursor table) {
        for (long library : chain(table, 0, 12)) {
            for (long version : chain(table, library + table.at(library + 8).u32(), 12)) {
                Cursor row = table.at(version + 6);
                define(row.u16(), row.u32());
            }
        }
    }

    private void readDefinedVersions(Cursor table) {
        for (long version : chain(table, 0, 16)) {
            long name = table.at(version + table.at(version + 12).u32()).u32();
            define(table.at(version + 4).u16(), name);
        }
    }

    /** Refusing a second definition also bounds the walk over chains that share their links. */
    private void define(int index, long name) {
        if (versions.put(index & VERSION_INDEX_MASK, names.at(name)) != null) {
            throw new MalformedImage("damaged: two symbol versions have the number " + index);
        }
    }

    /** The offsets of records that each hold the distance to the next, or zero. */
    private static List<Long> chain(Cursor table, long first, int linkOffset) {
        List<Long> offsets = new ArrayList<>();
        long offset = first;
        long step;
        do {
            offsets.add(offset);
            step = table.at(offset + linkOffset).u32();
            offset += step;
        } while (step != 0);
        return offsets;
    }
}
