package dev.pipeline.containers.pe;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pipeline.containers.image.Cursor;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.image.LoadedImage;
import dev.pipeline.containers.image.MachineNames;
import dev.pipeline.containers.image.MalformedImage;
import dev.pipeline.containers.image.Segment;
import dev.pipeline.containers.image.Segments;
import dev.pipeline.containers.image.Symbol;
import dev.pipeline.containers.model.Range;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads a 64-bit Windows program or DLL as the loader maps it, at its preferred address. */
public final class PeReader {
    private static final int EXPORTS = 0;
    private static final int IMPORTS = 1;
    private static final int EXCEPTIONS = 3;
    private static final int RELOCATIONS = 5;
    private static final int THREAD_LOCALS = 9;
    private static final int DELAYED_IMPORTS = 13;
    private static final int DIRECTORIES = 16;

    private static final int SIGNATURE = 0x4550;
    private static final int WIDE_HEADER = 0x20b;
    private static final int WITHOUT_RELOCATIONS = 1;
    private static final int DLL = 0x2000;
    private static final int WORD_RELOCATION = 10;

    /** As many as the loader takes. */
    private static final int MAX_SECTIONS = 96;

    private static final Pattern SYSTEM_LIBRARY = Pattern.compile(
            "(?i)(api-ms-win-.*|kernel32|kernelbase|ntdll|user32|gdi32|advapi32|shell32|ole32|ws2_32|wsock32|wininet|winhttp|crypt32|psapi|msvcr\\w+|ucrtbased?|vcruntime\\w+)\\.dll");

    private final long base;
    private final Segments memory;
    private final Cursor directories;
    private final LoadedImage image;

    /** Rows may share a name or a list of imports, so what is read is counted against the size of the file. */
    private long budget;

    private PeReader(byte[] file) {
        Cursor all = new Cursor(file, 0, file.length, "the PE header");
        Cursor header = all.at(all.at(0x3c).u32());
        if (header.i32() != SIGNATURE) {
            throw new MalformedImage("a program for DOS or 16-bit Windows");
        }
        int machine = header.u16();
        int sectionCount = header.u16();
        long stamp = header.u32();
        int optionalSize = header.skip(8).u16();
        int traits = header.u16();
        Cursor optional = header.take(optionalSize);
        if (optional.u16() != WIDE_HEADER) {
            throw new MalformedImage("a program for " + MachineNames.of(machine));
        } else if (sectionCount > MAX_SECTIONS || machine < 0x100) {
            throw new MalformedImage("damaged: %d sections for machine %d".formatted(sectionCount, machine));
        }
        base = optional.at(24).i64();
        long entry = optional.at(16).u32();
        directories = optional.at(112)
                .take(Long.BYTES * Math.min(DIRECTORIES, optional.at(108).u32()));
        budget = 16L * file.length;
        Map<Segment, String> sections = sections(
                header, sectionCount, Math.min(file.length, optional.at(60).u32()));
        memory = new Segments(file, List.copyOf(sections.keySet()));
        // This pair is how Microsoft's symbol servers tell builds apart.
        String id = "%08x%x".formatted(stamp, optional.at(56).u32());
        image = new LoadedImage(
                file,
                memory,
                new LoadedImage.Facts(
                        machine,
                        (traits & WITHOUT_RELOCATIONS) == 0,
                        (traits & DLL) != 0,
                        entry == 0 ? 0 : base + entry,
                        Optional.of(id).filter(unused -> stamp != 0),
                        Optional.empty()));
        sections.forEach((section, name) -> {
            if (!section.isExecutable() && !name.matches("|\\.([pxie]data|reloc|didat)")) {
                image.dataSections.add(new Range(section.address(), section.address() + section.fileSize()));
            }
        });
    }

    public static Image read(byte[] file) {
        PeReader reader = new PeReader(file);
        reader.readRelocations();
        reader.readImports();
        reader.readExports();
        reader.readCallbacks();
        new FunctionTable(reader.memory, reader.base, reader.image)
                .read(reader.directory(EXCEPTIONS, "the function table"));
        return reader.image;
    }

    /** With the headers, which code may read, and whose address is the base of MSVC's jump tables. */
    private Map<Segment, String> sections(Cursor table, int count, long headersSize) {
        Map<Segment, String> sections = new LinkedHashMap<>();
        long firstAddress = Long.MAX_VALUE;
        for (int i = 0; i < count; i++) {
            Cursor row = table.take(40);
            String name = new String(row.bytes(8), ISO_8859_1).replace("\0", "");
            long stated = row.u32();
            long address = row.u32();
            long stored = row.u32();
            long size = stated == 0 ? stored : stated;
            int flags = row.at(36).i32();
            firstAddress = Math.min(firstAddress, address);
            // The long names, which start with a slash, are those of debug information.
            if (!name.startsWith("/") || (flags & 1 << 25) == 0) {
                sections.put(
                        new Segment(
                                base + address,
                                row.u32(),
                                Math.min(size, stored),
                                size,
                                ((flags & 1 << 29) != 0 ? Segment.EXECUTABLE : 0) | (flags < 0 ? Segment.WRITABLE : 0)),
                        name);
            }
        }
        long mapped = Math.min(headersSize, firstAddress);
        sections.put(new Segment(base, 0, mapped, mapped, 0), "");
        return sections;
    }

    private Range rangeOf(int index) {
        Cursor row = directories.at(Math.min(directories.remaining(), (long) index * Long.BYTES));
        long start = row.remaining() == 0 ? 0 : row.u32();
        return start == 0 ? new Range(base, base) : new Range(base + start, base + start + row.u32());
    }

    /** The loader does not mind a size that is too large. */
    private Cursor directory(int index, String what) {
        Cursor in = memory.from(rangeOf(index).start(), what);
        return in.take(Math.min(in.remaining(), rangeOf(index).size()));
    }

    private Cursor at(long relativeAddress, String what) {
        return memory.from(base + relativeAddress, what);
    }

    private String nameAt(long relativeAddress) {
        String name = at(relativeAddress, "a name").string();
        spend(name.length());
        return name;
    }

    private void spend(long bytes) {
        budget -= Math.max(bytes, 64);
        if (budget < 0) {
            throw new MalformedImage("damaged: its tables of imports and exports run into each other");
        }
    }

    private void readRelocations() {
        Cursor table = directory(RELOCATIONS, "the relocations");
        while (table.remaining() >= Long.BYTES) {
            long page = table.u32();
            Cursor rows = table.take(Math.max(0, table.u32() - Long.BYTES));
            while (rows.remaining() >= Short.BYTES) {
                int row = rows.u16();
                Cursor word = at(page + (row & 0xfff), "a relocated section");
                if (row >> 12 == WORD_RELOCATION && word.remaining() >= Long.BYTES) {
                    image.addPointer(base + page + (row & 0xfff), word.i64());
                }
            }
        }
    }

    /** A table of either sort ends at a row without a library's name, whatever its size is said to be. */
    private void readImports() {
        for (int sort : List.of(IMPORTS, DELAYED_IMPORTS)) {
            Cursor table = memory.from(rangeOf(sort).start(), "the imports");
            int rowSize = sort == IMPORTS ? 20 : 32;
            while (rangeOf(sort).start() != base && table.remaining() >= rowSize) {
                Cursor row = table.take(rowSize);
                long name = row.at(sort == IMPORTS ? 12 : 4).u32();
                long slots = row.at(sort == IMPORTS ? 16 : 12).u32();
                long names = row.at(sort == IMPORTS ? 0 : 16).u32();
                if (name == 0) {
                    break;
                }
                readImportsOf(nameAt(name), at(names == 0 ? slots : names, "the names of the imports"), base + slots);
            }
        }
    }

    private void readImportsOf(String library, Cursor names, long firstSlot) {
        String stem = library.toLowerCase(Locale.ROOT).replaceFirst("\\.\\w+$", "");
        for (long slot = firstSlot, row = names.i64(); row != 0; slot += Long.BYTES, row = names.i64()) {
            String name = row < 0 ? stem + "_ordinal_" + (row & 0xffff) : nameAt(row + Short.BYTES);
            spend(library.length());
            Symbol symbol =
                    new Symbol(name, 0, 0, Symbol.Type.FUNCTION, Symbol.Binding.GLOBAL, false, Optional.of(library));
            image.dynamicSymbols.add(symbol);
            image.addSlot(slot, symbol);
            if (SYSTEM_LIBRARY.matcher(library).matches()) {
                image.fromSystem.add(symbol);
            }
        }
    }

    private void readExports() {
        Cursor table = directory(EXPORTS, "the exports");
        if (table.remaining() == 0) {
            return;
        }
        long firstOrdinal = table.skip(16).u32();
        long count = table.u32();
        long named = table.u32();
        Cursor addresses = at(table.u32(), "the exports").take(count * Integer.BYTES);
        Cursor names = at(table.u32(), "the exports").take(named * Integer.BYTES);
        Cursor indices = at(table.u32(), "the exports").take(named * Short.BYTES);
        BitSet hasName = new BitSet();
        while (names.remaining() > 0) {
            int index = indices.u16();
            hasName.set(index);
            export(
                    nameAt(names.u32()),
                    addresses.at((long) index * Integer.BYTES).u32());
        }
        for (int index = hasName.nextClearBit(0); index < count; index = hasName.nextClearBit(index + 1)) {
            export(
                    "ordinal_" + (firstOrdinal + index),
                    addresses.at((long) index * Integer.BYTES).u32());
        }
    }

    /** One that lies in the table itself is forwarded to another library. */
    private void export(String name, long relativeAddress) {
        long address = base + relativeAddress;
        if (relativeAddress != 0 && !rangeOf(EXPORTS).contains(address)) {
            boolean isCode = image.isCode(address);
            image.dynamicSymbols.add(new Symbol(
                    name,
                    address,
                    isCode ? 0 : 1,
                    isCode ? Symbol.Type.FUNCTION : Symbol.Type.OBJECT,
                    Symbol.Binding.GLOBAL,
                    true,
                    Optional.empty()));
        }
    }

    private void readCallbacks() {
        Cursor table = directory(THREAD_LOCALS, "the TLS directory");
        Cursor callbacks = memory.from(table.remaining() < 32 ? 0 : table.at(24).i64(), "the TLS callbacks");
        for (long next = 1; next != 0 && callbacks.remaining() >= Long.BYTES; ) {
            next = callbacks.i64();
            if (next != 0) {
                image.roots.add(new Image.Root(next, "a TLS callback"));
            }
        }
    }
}
