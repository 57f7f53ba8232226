package dev.pipeline.pipes.library;

import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.image.Symbol;
import dev.pipeline.containers.llvm.Demangler;
import dev.pipeline.containers.model.Demangled;
import dev.pipeline.containers.types.TypeNames;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the mangled symbols of a program stand for. */
public record Meanings(Map<String, Demangled> bySymbol) {
    /** Overloads are told apart by a number. */
    public static Meanings of(Image image) {
        Set<String> taken = Stream.concat(image.symbols().stream(), image.dynamicSymbols().stream())
                .map(Symbol::name)
                .collect(Collectors.toCollection(HashSet::new));
        Map<String, Integer> counts = new HashMap<>();
        Map<String, Demangled> meanings = new TreeMap<>();
        Demangler.demangle(taken).forEach((symbol, text) -> {
            String stem = TypeNames.plain(
                    text.matches("(vtable|typeinfo|VTT|guard variable).* for .*")
                            ? text.substring(0, text.indexOf(" for ")).replace(' ', '_') + "_"
                                    + Demangler.identifierOf(text.substring(text.indexOf(" for ") + " for ".length()))
                            : Demangler.identifierOf(text));
            String identifier = stem;
            while (!taken.add(identifier)) {
                identifier = stem + "_" + (counts.merge(stem, 1, Integer::sum) + 1);
            }
            meanings.put(symbol, new Demangled(text, identifier));
        });
        return new Meanings(meanings);
    }
}
