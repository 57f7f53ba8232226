package dev.pipeline.containers.modelfile;

import dev.pipeline.containers.model.Signature;
import dev.pipeline.containers.types.CText;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Declarations.Declared;
import dev.pipeline.containers.types.TypeTable;
import dev.pipeline.engine.yaml.Fields;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.engine.yaml.Suggestions;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the keys that functions and imports share. */
final class Signatures {
    private static final int STACK_SLOT = 8;
    private static final int MAX_STACK_ARGUMENTS = 1 << 16;

    private Signatures() {}

    static Signature read(Fields fields, Machine machine) {
        return new Signature(
                fields.written("arguments").map(list -> registers(list, "arguments", machine.argumentRegisters())),
                fields.written("returns").map(list -> registers(list, "returns", machine.returnRegisters())),
                fields.optional("stackArguments").map(Signatures::stackBytes));
    }

    /** The registers of a prototype, with which those that are listed beside it must agree. */
    static Signature implied(Declared declared, Signature listed, Node item, TypeTable types, Machine machine) {
        CType.Function function = declared.function().orElseThrow();
        Stream.concat(Stream.of(function.result()), function.parameters().stream())
                .filter(type ->
                        type instanceof CType.Tagged && types.structOf(type).isEmpty())
                .findFirst()
                .ifPresent(type -> {
                    throw item.error(
                            "the prototype passes " + CText.of(type) + ", which is not defined",
                            "define it under `types`, or pass a pointer");
                });
        Signature implied = machine.placement().apply(function, types);
        return new Signature(
                agreed(implied.arguments(), listed.arguments(), "arguments", item),
                agreed(implied.returns(), listed.returns(), "returns", item),
                agreed(implied.stackArguments(), listed.stackArguments(), "stackArguments", item));
    }

    private static <T> Optional<T> agreed(Optional<T> implied, Optional<T> listed, String key, Node item) {
        if (implied.isPresent() && listed.isPresent() && !implied.equals(listed)) {
            throw item.error(
                    "the prototype implies " + key + ": " + implied.get() + ", but " + listed.get()
                            + " is written beside it",
                    "remove `" + key + "`, or make the two agree");
        }
        return implied.or(() -> listed);
    }

    static Optional<Boolean> noreturn(Fields fields) {
        return fields.optional("noreturn").map(value -> value.bool("noreturn"));
    }

    /** In the ABI's order, whatever the file's. */
    private static List<String> registers(Node list, String what, List<String> allowed) {
        Set<String> named = new HashSet<>();
        for (Node item : list.list(what)) {
            String typed = item.text("a register");
            String name = typed.substring(typed.startsWith("%") ? 1 : 0).toLowerCase(Locale.ROOT);
            if (!allowed.contains(name)) {
                throw item.error(
                        Suggestions.quote(typed) + " is not a register for " + what,
                        "use whole registers from: " + String.join(", ", allowed));
            }
            if (!named.add(name)) {
                throw item.error(name + " is listed twice in " + what, "list each register once");
            }
        }
        return allowed.stream().filter(named::contains).toList();
    }

    private static long stackBytes(Node node) {
        long bytes = node.integer("stackArguments", 0, MAX_STACK_ARGUMENTS);
        if (bytes % STACK_SLOT != 0) {
            throw node.error(
                    "stackArguments is " + bytes + ", but it counts bytes, in slots of " + STACK_SLOT,
                    "write a multiple of " + STACK_SLOT + ": two pointers are " + 2 * STACK_SLOT);
        }
        return bytes;
    }
}
