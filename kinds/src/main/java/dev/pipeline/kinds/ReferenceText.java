package dev.pipeline.kinds;

import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.references.Strings;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import java.util.stream.Collectors;

/** References and strings as text, a line for each. */
final class ReferenceText {
    private ReferenceText() {}

    static String references(Key key, Inputs inputs) {
        return inputs.read(Kinds.REFERENCES, key).all().stream()
                .map(each -> Addresses.hex(each.at()) + " " + each.kind().word() + " "
                        + (each.symbol().isEmpty() ? Addresses.hex(each.target()) : Strings.quoted(each.symbol()))
                        + "\n")
                .collect(Collectors.joining());
    }

    static String strings(Key key, Inputs inputs) {
        return inputs.read(Kinds.STRINGS, key).byAddress().entrySet().stream()
                .map(each -> Addresses.hex(each.getKey()) + " "
                        + Strings.quoted(each.getValue().text())
                        + each.getValue().users().stream()
                                .map(user -> " " + Addresses.hex(user))
                                .collect(Collectors.joining())
                        + "\n")
                .collect(Collectors.joining());
    }
}
