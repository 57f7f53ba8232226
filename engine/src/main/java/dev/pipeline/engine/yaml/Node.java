package dev.pipeline.engine.yaml;

import static dev.pipeline.engine.yaml.Suggestions.quote;

import dev.pipeline.engine.BadInput;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A YAML value and its place. A scalar stays text until its reader says what it should be, so YAML's own guesses (010
 * is eight, a function called "no" is false) never apply. Each {@code what} is the value's name in an error.
 */
public sealed interface Node {
    Place place();

    /** A key with no value, or a file with no content. */
    record Empty(Place place) implements Node {}

    /** One piece of text. */
    record Scalar(Place place, String value) implements Node {}

    /** A list. */
    record Sequence(Place place, List<Node> items) implements Node {}

    /** Pairs with distinct keys, in the file's order. */
    record Mapping(Place place, List<Pair> pairs) implements Node {}

    /** A key and its value. */
    record Pair(Scalar key, Node value) {}

    default BadInput error(String cause, String fix) {
        return place().error(cause, fix);
    }

    /** The value of a key, if this is a mapping that has it. */
    default Optional<Node> find(String key) {
        return this instanceof Mapping mapping
                ? mapping.pairs().stream()
                        .filter(pair -> pair.key().value().equals(key))
                        .map(Pair::value)
                        .findFirst()
                : Optional.empty();
    }

    default String text(String what) {
        if (this instanceof Scalar scalar) {
            return scalar.value();
        }
        throw error(what + " must be one value, but is " + shape(), "write one value, in quotes if it has : [ or {");
    }

    default boolean bool(String what) {
        return switch (text(what).toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw error(what + " must be true or false, but is " + shape(), "write true or false");
        };
    }

    /** A whole number, in decimal or with {@code 0x}. */
    default long integer(String what, long min, long max) {
        String text = text(what);
        String fix = "write a whole number from " + min + " to " + max;
        if (text.matches("[-+]?0[0-9]+")) {
            throw error(what + " " + quote(text) + " is ambiguous: a leading 0 may mean octal", "drop the leading 0");
        }
        if (!text.matches("[-+]?([0-9]+|0[xX]\\p{XDigit}+)")) {
            throw error(what + " must be a whole number, but is " + shape(), fix);
        }
        try {
            long value = Long.decode(text);
            if (value >= min && value <= max) {
                return value;
            }
        } catch (NumberFormatException tooLong) {
            throw error(what + " " + quote(text) + " has too many digits", fix);
        }
        throw error(what + " " + quote(text) + " is out of range", fix);
    }

    /** The items of a list. An empty value has none, and an item left blank is no item. */
    default List<Node> list(String what) {
        if (this instanceof Sequence sequence) {
            return sequence.items().stream()
                    .filter(item -> !(item instanceof Empty))
                    .toList();
        }
        if (this instanceof Empty) {
            return List.of();
        }
        throw error(
                what + " must be a list, but is " + shape(),
                "write the items as [a, b], or start each on its own line with '- '");
    }

    /** The pairs of a mapping, whose keys must all be known. An empty value has none. */
    default Fields fields(String what, List<String> knownKeys) {
        return new Fields(place(), what, pairs(what), knownKeys);
    }

    default List<Pair> pairs(String what) {
        if (this instanceof Mapping mapping) {
            return mapping.pairs();
        }
        if (this instanceof Empty) {
            return List.of();
        }
        throw error(
                what + " must be keys with values, but is " + shape(),
                "write each as 'key: value', with a space after the colon");
    }

    private String shape() {
        if (this instanceof Scalar scalar) {
            return quote(scalar.value());
        }
        return this instanceof Sequence ? "a list" : this instanceof Mapping ? "a mapping" : "empty";
    }
}
