package dev.pipeline.cli.project;

import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.image.Symbol;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.modelfile.AddressText;
import dev.pipeline.containers.references.CrossReferences;
import dev.pipeline.containers.references.Reference;
import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.yaml.Suggestions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the references to what a user names: a function, a global, an import or an address. */
public final class Referents {
    /** The names that we give to what has none end in its address. */
    private static final Pattern ADDRESS = Pattern.compile("(?:0[xX]|(?:fn|data|table|object)_)(\\p{XDigit}{1,16})");

    private final Image program;
    private final Model model;
    private final CrossReferences references;
    private final Map<Long, Long> symbolSizes = new HashMap<>();

    public Referents(Image program, Model model, CrossReferences references) {
        this.program = program;
        this.model = model;
        this.references = references;
        Stream.concat(program.symbols().stream(), program.dynamicSymbols().stream())
                .filter(symbol -> symbol.isDefined() && symbol.type() == Symbol.Type.OBJECT)
                .forEach(symbol -> symbolSizes.merge(symbol.value(), symbol.size(), Math::max));
    }

    public List<Reference> referencesTo(String word) {
        Map<String, Long> named = new HashMap<>();
        model.declarations().globals().forEach((address, global) -> named.put(global.name(), address));
        model.functions().forEach((entry, function) -> {
            Optional.ofNullable(model.demangled().get(function.name()))
                    .ifPresent(meaning -> List.of(meaning.text(), meaning.identifier())
                            .forEach(name -> named.putIfAbsent(name, entry)));
            named.put(function.name(), entry);
        });
        Matcher address = ADDRESS.matcher(word);
        if (named.containsKey(word)) {
            return referencesTo(named.get(word));
        } else if (model.imports().containsKey(word)
                || program.dynamicSymbols().stream()
                        .anyMatch(symbol -> !word.isEmpty() && symbol.name().equals(word))) {
            return references.to(word);
        } else if (address.matches()
                && program.segmentAt(Addresses.parseDigits(address.group(1))).isPresent()) {
            return referencesTo(Addresses.parseDigits(address.group(1)));
        }
        throw new BadInput(
                Suggestions.quote(word),
                address.matches()
                        ? "the address is in no segment of the program"
                        : "no function, global or import has this name",
                AddressText.resembles(word)
                        ? "write an address as objdump prints it, with 0x"
                        : Suggestions.nearest(
                                        word,
                                        Stream.concat(named.keySet().stream(), model.imports().keySet().stream())
                                                .sorted()
                                                .toList())
                                .map(near -> "did you mean " + near + "?")
                                .orElse("'pipeline functions' and 'pipeline strings' list some"));
    }

    /** The start of a variable stands for all of it, and the slot of an import for the import. */
    public List<Reference> referencesTo(long address) {
        return model.imports().values().stream()
                .filter(each ->
                        each.slots().contains(address) && each.definition().isEmpty())
                .findFirst()
                .map(each -> references.to(each.name()))
                .orElseGet(() -> references.to(address, Math.max(1, sizeAt(address))));
    }

    /** Of the variable that is declared at an address, or has a symbol there; else 0. */
    public long sizeAt(long address) {
        long declared = Optional.ofNullable(model.declarations().globals().get(address))
                .map(global -> model.declarations().sizeOf(global.type()))
                .orElse(0L);
        return declared > 0 ? declared : symbolSizes.getOrDefault(address, 0L);
    }
}
