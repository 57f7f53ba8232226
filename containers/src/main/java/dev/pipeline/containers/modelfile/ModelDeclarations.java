package dev.pipeline.containers.modelfile;

import dev.pipeline.containers.elf.DebugInfo;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.Declarations;
import dev.pipeline.containers.types.Declarations.Declared;
import dev.pipeline.engine.yaml.Fields;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.engine.yaml.Suggestions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the keys of a model file that hold C or comments. */
final class ModelDeclarations {
    private static final long MAX_FRAME = 1L << 30;
    private static final int MAX_PARAMETERS = 127;

    private final CodeAddresses code;
    private final ModelC c;
    private final Declarations stated = Declarations.empty();

    ModelDeclarations(CodeAddresses code, Surroundings surroundings) {
        this.code = code;
        c = new ModelC(surroundings);
    }

    Declarations read(Fields model, DebugInfo debugInfo, List<String> functionKeys, List<String> importKeys) {
        model.optional("types").ifPresent(c::define);
        model.list("functions").forEach(item -> function(item.fields("a function", functionKeys)));
        for (Node item : model.list("imports")) {
            Fields fields = item.fields("an import", importKeys);
            fields.optional("prototype")
                    .ifPresent(text -> c.declare(text, "prototype", declared -> {
                        String name = fields.required("name", "exit").text("name");
                        if (!name.equals(declared.name())) {
                            throw text.error(
                                    "the prototype is of " + declared.name() + ", and not of the import "
                                            + Suggestions.quote(name),
                                    "make the two names agree");
                        }
                        stated.named().put(name, declared);
                    }));
        }
        for (Node item : model.list("globals")) {
            Fields fields = item.fields("a global", List.of("address", "name", "declaration"));
            long address = AddressText.parse(fields.required("address", "0x8020"), "address", code.machine());
            if (code.program().segmentAt(address).isEmpty()) {
                throw item.error(
                        Addresses.hex(address) + " is in no segment of the program",
                        "write the address that objdump prints");
            }
            declare(fields, address, stated.globals(), item);
        }
        for (Node item : model.list("comments")) {
            Fields fields = item.fields("a comment", List.of("at", "text"));
            putOnce(
                    stated.comments(),
                    code.read(fields.required("at", "0x4a30"), "the comment"),
                    fields.required("text", "what happens here").text("text"),
                    item);
        }
        Declarations others = c.read(
                model.list("headers"),
                () -> debugInfo.read(damage -> {}),
                code.machine().libraryTypes());
        return stated.over(others);
    }

    private void function(Fields fields) {
        long entry = code.read(fields.required("entry", "0x4a10"), "entry");
        fields.optional("prototype")
                .ifPresent(text -> c.declare(
                        text, "prototype", declared -> stated.functions().put(entry, declared)));
        Declarations.Notes notes =
                Declarations.Notes.empty(fields.optional("comment").map(text -> text.text("comment")));
        for (Node item : fields.list("variables")) {
            Fields variable = item.fields("a variable", List.of("at", "stack", "parameter", "name", "declaration"));
            if (Stream.of("at", "stack", "parameter")
                            .filter(key -> variable.optional(key).isPresent())
                            .count()
                    != 1) {
                throw item.error(
                        "a variable needs one of `at`, `stack` and `parameter`",
                        "give an instruction that writes it, its offset from the stack pointer on entry, or its place among the parameters");
            }
            variable.optional("parameter")
                    .ifPresent(place ->
                            declare(variable, place.integer("parameter", 1, MAX_PARAMETERS), notes.parameters(), item));
            variable.optional("at")
                    .ifPresent(at -> declare(variable, code.read(at, "the instruction"), notes.written(), item));
            variable.optional("stack")
                    .ifPresent(
                            offset -> declare(variable, offset.integer("stack", -MAX_FRAME, -1), notes.stack(), item));
        }
        if (notes.comment().isPresent() || !fields.list("variables").isEmpty()) {
            stated.notes().put(entry, notes);
        }
    }

    private void declare(Fields fields, long place, Map<Long, Declared> into, Node item) {
        Optional<Node> name = fields.optional("name");
        if (name.isPresent()) {
            String word = name.get().text("name");
            if (fields.optional("declaration").isPresent()) {
                throw item.error("the declaration already gives a name", "remove `name`");
            } else if (!word.matches("[A-Za-z_]\\w*")) {
                throw name.get()
                        .error(Suggestions.quote(word) + " is not an identifier of C", "use letters, digits and _");
            }
            putOnce(into, place, new Declared(word, Basic.NONE, List.of(), false, true), item);
            return;
        }
        c.declare(
                fields.required("declaration", "\"int count\""),
                "declaration",
                declared -> putOnce(into, place, declared, item));
    }

    private static <V> void putOnce(Map<Long, V> all, long place, V value, Node item) {
        if (all.put(place, value) != null) {
            throw item.error("this place is already described", "merge the two into one");
        }
    }
}
