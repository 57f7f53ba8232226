package dev.pipeline.containers.elf;

import dev.pipeline.containers.image.Cursor;
import dev.pipeline.containers.image.Relocation;
import dev.pipeline.containers.image.Symbol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads an array of constructors or destructors. Some linkers leave its words zero, with the value in a relocation. */
final class FunctionArray {
    private FunctionArray() {}

    static List<Long> read(Cursor words, long address, List<Relocation> relocations) {
        Map<Long, Long> relocated = new HashMap<>();
        for (Relocation relocation : relocations) {
            if (Cursor.fits(relocation.address() - address, Long.BYTES, words.remaining())) {
                long base = relocation.symbol().map(Symbol::value).orElse(0L);
                relocated.put(relocation.address(), base + relocation.addend());
            }
        }
        List<Long> functions = new ArrayList<>();
        while (words.remaining() >= Long.BYTES) {
            long function = relocated.getOrDefault(address + words.position(), words.i64());
            if (function != 0 && function != -1) {
                functions.add(function);
            }
        }
        return List.copyOf(functions);
    }
}
