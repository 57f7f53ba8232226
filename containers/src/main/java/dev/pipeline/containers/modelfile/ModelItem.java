package dev.pipeline.containers.modelfile;

import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.types.Anchor;
import dev.pipeline.engine.yaml.Node;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A mapping of the model file, such as a function or one of its variables, by the keys that tell it from its neighbours. */
public record ModelItem(List<Row> rows) {
    public static final ModelItem TOP = new ModelItem(List.of());

    private static final Pattern NUMBER = Pattern.compile("([-+]?)(?:0[xX](\\p{XDigit}+)(?::\\w+)?|(\\d+))");

    /** The keys that can tell the items of each list apart. */
    static final Map<String, List<String>> IDENTIFIED_BY = Map.of(
            "functions", List.of("entry"),
            "variables", List.of("at", "stack", "parameter"),
            "globals", List.of("address"),
            "comments", List.of("at"),
            "imports", List.of("name"));

    /** The item of a list whose key has a value. */
    record Row(String list, String key, String value) {
        boolean describes(Node item) {
            return item.find(key)
                    .filter(found -> found instanceof Node.Scalar own
                            && new Row(list, key, own.value()).canonical().equals(canonical()))
                    .isPresent();
        }

        /** The same for all ways to spell a number. */
        Row canonical() {
            return key.equals("name") ? this : new Row(list, key, numberIn(value));
        }

        private static String numberIn(String text) {
            Matcher number = NUMBER.matcher(text.strip());
            return !number.matches()
                    ? text
                    : (number.group(2) != null
                                    ? new BigInteger(number.group(1) + number.group(2), 16)
                                    : new BigInteger(number.group()))
                            .toString();
        }
    }

    public static ModelItem function(long entry) {
        return TOP.inner("functions", "entry", Addresses.hex(entry));
    }

    public static ModelItem variable(long entry, Anchor anchor) {
        return function(entry).inner("variables", anchor.key(), anchor.value());
    }

    public static ModelItem global(long address) {
        return TOP.inner("globals", "address", Addresses.hex(address));
    }

    public static ModelItem comment(long address) {
        return TOP.inner("comments", "at", Addresses.hex(address));
    }

    public static ModelItem imported(String name) {
        return TOP.inner("imports", "name", name);
    }

    /** What a document says under one of this item's keys. */
    public Optional<Node> find(Node document, String key) {
        Optional<Node> at = Optional.of(document);
        for (Row row : rows) {
            at = at.flatMap(owner ->
                    itemsOf(owner, row.list).stream().filter(row::describes).findFirst());
        }
        return at.flatMap(item -> item.find(key));
    }

    public Optional<String> text(Node document, String key) {
        return find(document, key).filter(Node.Scalar.class::isInstance).map(value -> value.text(key));
    }

    /** A function that is listed exists, so its item says something even with no other key. */
    boolean standsAlone() {
        return rows.isEmpty() || rows.get(rows.size() - 1).list.equals("functions");
    }

    static List<Node> itemsOf(Node owner, String list) {
        return owner.find(list).orElse(owner) instanceof Node.Sequence all ? all.items() : List.of();
    }

    private ModelItem inner(String list, String key, String value) {
        return new ModelItem(Stream.concat(rows.stream(), Stream.of(new Row(list, key, value)))
                .toList());
    }
}
