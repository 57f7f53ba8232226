package dev.pipeline.containers.elf;

import dev.pipeline.containers.image.Cursor;
import dev.pipeline.containers.image.Segments;
import dev.pipeline.containers.image.StringTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;

/** The dynamic table, and the places that its entries point to. Empty for a static program. */
final class DynamicTable {
    private final Segments image;
    private final List<DynamicEntry> entries;

    DynamicTable(Segments image, Optional<ProgramHeader> header) {
        this.image = image;
        this.entries = header.map(found -> read(image.from(found.address(), "the dynamic table")))
                .orElse(List.of());
    }

    List<DynamicEntry> entries() {
        return entries;
    }

    /** As in the loader, the last entry with the tag counts. */
    OptionalLong value(long tag) {
        return values(tag).reduce((earlier, later) -> later);
    }

    Optional<Cursor> place(long tag, String what) {
        OptionalLong address = value(tag);
        return address.isPresent() ? Optional.of(image.from(address.getAsLong(), what)) : Optional.empty();
    }

    /** The table that one entry locates and another measures; empty if there is none. */
    Cursor table(long addressTag, long sizeTag, String what) {
        OptionalLong address = value(addressTag);
        long size = address.isPresent() ? value(sizeTag).orElse(0) : 0;
        return image.from(address.orElse(0), what).take(size);
    }

    StringTable names() {
        return new StringTable(table(DynamicEntry.STRTAB, DynamicEntry.STRSZ, "the dynamic string table"));
    }

    List<String> strings(long tag) {
        return values(tag).mapToObj(names()::at).toList();
    }

    private LongStream values(long tag) {
        return entries.stream().filter(entry -> entry.tag() == tag).mapToLong(DynamicEntry::value);
    }

    private static List<DynamicEntry> read(Cursor in) {
        List<DynamicEntry> entries = new ArrayList<>();
        for (long tag = in.i64(); tag != 0; tag = in.i64()) {
            entries.add(new DynamicEntry(tag, in.i64()));
        }
        return List.copyOf(entries);
    }
}
