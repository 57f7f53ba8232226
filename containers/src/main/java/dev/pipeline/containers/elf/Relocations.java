package dev.pipeline.containers.elf;

import dev.pipeline.containers.image.Cursor;
import dev.pipeline.containers.image.MalformedImage;
import dev.pipeline.containers.image.Relocation;
import dev.pipeline.containers.image.Segments;
import dev.pipeline.containers.image.Symbol;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Reads the relocations that the dynamic table lists: RELA, then JMPREL, then RELR. */
final class Relocations {
    private static final int ROW_SIZE = 24;
    private static final int WORD = 8;

    /** The types that the analyses must understand, by machine. */
    private static final Map<Integer, Map<Integer, Relocation.Fill>> FILLS = Map.of(
            62,
            Map.of(
                    1, Relocation.Fill.SYMBOL, // R_X86_64_64
                    6, Relocation.Fill.SLOT, // R_X86_64_GLOB_DAT
                    7, Relocation.Fill.SLOT, // R_X86_64_JUMP_SLOT
                    8, Relocation.Fill.ADDRESS, // R_X86_64_RELATIVE
                    36, Relocation.Fill.DESCRIPTOR, // R_X86_64_TLSDESC
                    37, Relocation.Fill.RESOLVED), // R_X86_64_IRELATIVE
            183,
            Map.of(
                    257, Relocation.Fill.SYMBOL, // R_AARCH64_ABS64
                    1025, Relocation.Fill.SLOT, // R_AARCH64_GLOB_DAT
                    1026, Relocation.Fill.SLOT, // R_AARCH64_JUMP_SLOT
                    1027, Relocation.Fill.ADDRESS, // R_AARCH64_RELATIVE
                    1031, Relocation.Fill.DESCRIPTOR, // R_AARCH64_TLSDESC
                    1032, Relocation.Fill.RESOLVED)); // R_AARCH64_IRELATIVE

    private Relocations() {}

    static Relocation.Fill fillOf(Relocation relocation, int machine) {
        return relocation.isPackedRelative()
                ? Relocation.Fill.ADDRESS
                : FILLS.getOrDefault(machine, Map.of()).getOrDefault(relocation.rawType(), Relocation.Fill.OTHER);
    }

    static List<Relocation> read(Segments image, DynamicTable dynamic, List<Symbol> symbols) {
        List<Relocation> relocations = new ArrayList<>();
        for (Row row : distinct(rows(dynamic))) {
            if (row.symbol() != 0 && row.symbol() >= symbols.size()) {
                throw new MalformedImage(
                        "damaged: the relocation at 0x%x has no symbol table".formatted(row.address()));
            }
            Optional<Symbol> symbol =
                    row.symbol() == 0 ? Optional.empty() : Optional.of(symbols.get((int) row.symbol()));
            relocations.add(new Relocation(row.address(), row.type(), symbol, row.addend()));
        }
        relocations.addAll(packed(image, dynamic.table(DynamicEntry.RELR, DynamicEntry.RELRSZ, "the RELR table")));
        return List.copyOf(relocations);
    }

    static long highestSymbol(DynamicTable dynamic) {
        return rows(dynamic).stream().mapToLong(Row::symbol).max().orElse(0);
    }

    /** Some linkers count the JMPREL rows in the size of RELA as well. A file could make all rows' hashes collide. */
    private static List<Row> distinct(List<Row> rows) {
        Set<Row> seen = new TreeSet<>(Comparator.comparingLong(Row::address)
                .thenComparingInt(Row::type)
                .thenComparingLong(Row::symbol)
                .thenComparingLong(Row::addend));
        return rows.stream().filter(seen::add).toList();
    }

    private static List<Row> rows(DynamicTable dynamic) {
        List<Row> rows = new ArrayList<>();
        for (Cursor table : List.of(
                dynamic.table(DynamicEntry.RELA, DynamicEntry.RELASZ, "the relocations"),
                dynamic.table(DynamicEntry.JMPREL, DynamicEntry.PLTRELSZ, "the PLT relocations"))) {
            while (table.remaining() >= ROW_SIZE) {
                rows.add(new Row(table.i64(), table.i32(), table.u32(), table.i64()));
            }
        }
        return rows;
    }

    /** An even word is an address; an odd one is a bitmap of the 63 words that come next. */
    private static List<Relocation> packed(Segments image, Cursor table) {
        List<Relocation> relocations = new ArrayList<>();
        long next = 0;
        while (table.remaining() >= WORD) {
            long word = table.i64();
            if ((word & 1) == 0) {
                relocations.add(relative(image, word));
                next = word + WORD;
            } else {
                for (long bits = word >>> 1; bits != 0; bits &= bits - 1) {
                    relocations.add(relative(image, next + (long) WORD * Long.numberOfTrailingZeros(bits)));
                }
                next += (Long.SIZE - 1) * WORD;
            }
            if (relocations.size() > image.fileSize() / WORD) {
                throw new MalformedImage("damaged: the RELR table lists more words than the file has");
            }
        }
        return relocations;
    }

    private static Relocation relative(Segments image, long address) {
        long addend = image.from(address, "a relocated segment").i64();
        return new Relocation(address, Relocation.PACKED_RELATIVE, Optional.empty(), addend);
    }

    private record Row(long address, int type, long symbol, long addend) {}
}
