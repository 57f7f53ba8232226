package dev.pipeline.containers.elf;

import dev.pipeline.containers.image.Cursor;
import dev.pipeline.containers.image.StringTable;
import dev.pipeline.containers.image.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/** Decodes the rows of a symbol table, static or dynamic. */
final class SymbolTable {
    static final int ROW_SIZE = 24;

    private SymbolTable() {}

    static List<Symbol> read(Cursor rows, StringTable names, IntFunction<Optional<String>> versionOfRow) {
        List<Symbol> symbols = new ArrayList<>();
        while (rows.remaining() >= ROW_SIZE) {
            String name = names.at(rows.u32());
            int info = rows.u8();
            boolean defined = rows.skip(1).u16() != 0;
            Optional<String> version = versionOfRow.apply(symbols.size());
            symbols.add(
                    new Symbol(name, rows.i64(), rows.i64(), type(info & 0xf), binding(info >> 4), defined, version));
        }
        return List.copyOf(symbols);
    }

    private static Symbol.Type type(int code) {
        return switch (code) {
            case 0 -> Symbol.Type.NONE;
            case 1, 5 -> Symbol.Type.OBJECT;
            case 2 -> Symbol.Type.FUNCTION;
            case 3 -> Symbol.Type.SECTION;
            case 4 -> Symbol.Type.FILE;
            case 6 -> Symbol.Type.THREAD_LOCAL;
            case 10 -> Symbol.Type.INDIRECT_FUNCTION;
            default -> Symbol.Type.OTHER;
        };
    }

    private static Symbol.Binding binding(int code) {
        return switch (code) {
            case 0 -> Symbol.Binding.LOCAL;
            case 1 -> Symbol.Binding.GLOBAL;
            case 2 -> Symbol.Binding.WEAK;
            default -> Symbol.Binding.OTHER;
        };
    }
}
