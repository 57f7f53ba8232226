package dev.pipeline.cli.serve.state;

import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.image.Relocation;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Import;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.ModelFunction;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Says what lies at an address of the program: a function, an import's slot, a named object or a string. */
public final class Notes {
    private static final int MOST_CHARACTERS = 60;
    private static final int LEAST_CHARACTERS = 2;

    /** Words for what lies at an address, and its route. */
    public record Note(String text, String subject) {}

    private final Image program;
    private final Model model;
    private final Map<Long, String> slots = new HashMap<>();
    private final Map<String, Long> entries = new HashMap<>();

    Notes(Image program, Model model) {
        this.program = program;
        this.model = model;
        program.relocations().stream()
                .filter(each -> program.fillOf(each) == Relocation.Fill.SLOT)
                .forEach(each -> each.symbol()
                        .filter(symbol -> !symbol.isDefined())
                        .ifPresent(symbol -> slots.put(each.address(), symbol.name())));
        model.imports().values().forEach(each -> each.slots().forEach(slot -> slots.put(slot, each.name())));
        model.functions().forEach((entry, function) -> entries.put(function.name(), entry));
    }

    public Optional<Long> entryOf(String function) {
        return Optional.ofNullable(entries.get(function));
    }

    public Optional<String> functionAt(long address) {
        return Optional.ofNullable(model.functions().get(address)).map(ModelFunction::name);
    }

    /** A library's call of its own function stands for that function. */
    public String routeOfImport(String name) {
        return Optional.ofNullable(model.imports().get(name))
                .flatMap(Import::definition)
                .map(own -> Routes.function(own.entry()))
                .orElseGet(() -> Routes.imported(name));
    }

    public Optional<String> commentOn(long address) {
        return Optional.ofNullable(model.declarations().comments().get(address));
    }

    public Optional<String> importAt(long slot) {
        return Optional.ofNullable(slots.get(slot));
    }

    public Optional<Note> about(long address) {
        return functionAt(address)
                .map(name -> new Note(visible(name), Routes.function(address)))
                .or(() -> importAt(address).map(name -> new Note(visible(name), routeOfImport(name))))
                .or(() -> globalAt(address)
                        .or(() -> stringAt(address))
                        .map(text -> new Note(text, Routes.data(address))));
    }

    private Optional<String> globalAt(long address) {
        return Optional.ofNullable(model.declarations().globals().floorEntry(address))
                .filter(below -> address - below.getKey()
                        < Math.max(
                                1, model.declarations().sizeOf(below.getValue().type())))
                .map(below -> below.getValue().name()
                        + (address == below.getKey() ? "" : "+" + Addresses.hex(address - below.getKey())));
    }

    /** Control and format characters would break a line, or turn it round. */
    public static String visible(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", "\uFFFD");
    }

    private Optional<String> stringAt(long address) {
        if (!model.layout().isReadOnly(address)) {
            return Optional.empty();
        }
        StringBuilder text = new StringBuilder();
        int length = 0;
        for (byte each : program.bytesAt(address, MOST_CHARACTERS + 1)) {
            if (each == 0) {
                return length < LEAST_CHARACTERS ? Optional.empty() : Optional.of("\"" + text + "\"");
            }
            int escape = "\n\t\r\"\\".indexOf(each);
            if (escape < 0 && (each < ' ' || each > '~')) {
                return Optional.empty();
            }
            text.append(escape < 0 ? String.valueOf((char) each) : "\\" + "ntr\"\\".charAt(escape));
            length++;
        }
        return length > MOST_CHARACTERS ? Optional.of("\"" + text + "…") : Optional.empty();
    }
}
