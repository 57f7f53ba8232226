package dev.pipeline.containers.modelfile;

import dev.pipeline.containers.image.Image;
import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.engine.yaml.Place;
import dev.pipeline.engine.yaml.Yaml;
import dev.pipeline.engine.yaml.YamlEditor;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A draft of a model file. Each change leaves all other bytes as they are, and is checked to have changed nothing else. */
public final class ModelEdit {
    /** These hold a number or a truth value, which is written without quotes. */
    private static final Set<String> UNQUOTED = Set.of("stackArguments", "noreturn");

    /** One key's values. Each is a text, or a list of words. */
    public record Change(ModelItem item, String key, Optional<Node> before, Optional<Node> after) {}

    private final String file;
    private final List<Change> changes = new ArrayList<>();
    private byte[] bytes;
    private Node document;

    /** @param file its name, for messages */
    public ModelEdit(String file, byte[] bytes) {
        this.file = file;
        this.bytes = bytes;
        document = Yaml.parse(file, bytes);
    }

    /** What a new file starts with. */
    public static byte[] blank(Image program) {
        String build = program.buildId()
                .filter(id -> !id.isEmpty())
                .map(id -> "buildId: " + id + "\n")
                .orElse("");
        return ("version: 1\n" + build).getBytes(StandardCharsets.UTF_8);
    }

    public byte[] bytes() {
        return bytes.clone();
    }

    public Node document() {
        return document;
    }

    public List<Change> changes() {
        return List.copyOf(changes);
    }

    public Optional<String> text(ModelItem item, String key) {
        return item.text(document, key);
    }

    /** The texts under these keys, wherever they stand, by item and key. */
    public Map<Map.Entry<ModelItem, String>, String> texts(Set<String> keys) {
        Map<Map.Entry<ModelItem, String>, String> texts = new HashMap<>();
        factsIn(document).keySet().stream()
                .filter(place -> keys.contains(place.getValue()))
                .forEach(place -> text(place.getKey(), place.getValue()).ifPresent(text -> texts.put(place, text)));
        return texts;
    }

    /** Whether a key has this value now. */
    public boolean has(ModelItem item, String key, Optional<Node> value) {
        return item.find(document, key).map(ModelEdit::meaningOf).equals(value.map(ModelEdit::meaningOf));
    }

    /** Nothing takes the key out, and with it an item that then says nothing. */
    public void setText(ModelItem item, String key, Optional<String> text) {
        set(item, key, text.map(value -> new Node.Scalar(Place.of(file), value)));
    }

    public void set(ModelItem item, String key, Optional<Node> value) {
        if (has(item, key, value)) {
            return;
        }
        Map<Map.Entry<ModelItem, String>, Object> wanted = factsIn(document);
        wanted.compute(
                Map.entry(
                        new ModelItem(item.rows().stream()
                                .map(ModelItem.Row::canonical)
                                .toList()),
                        key),
                (unused, old) -> value.map(ModelEdit::meaningOf).orElse(null));
        byte[] edited;
        Node result;
        try {
            edited = splice(item, key, value);
            result = Yaml.parse(file, edited);
        } catch (RuntimeException unusual) {
            BadInput refusal = refusal(key);
            refusal.initCause(unusual);
            throw refusal;
        }
        if (!factsIn(result).equals(wanted)) {
            throw refusal(key);
        }
        changes.add(new Change(item, key, item.find(document, key), value));
        bytes = edited;
        document = result;
    }

    private BadInput refusal(String key) {
        return new BadInput(
                file,
                "this `" + key + "` cannot be changed alone, as happens where an alias or a merge shares its value",
                "make this change in an editor");
    }

    private byte[] splice(ModelItem item, String key, Optional<Node> value) {
        YamlEditor editor = new YamlEditor(bytes);
        List<YamlEditor.Step> path = new ArrayList<>();
        Node owner = document;
        for (ModelItem.Row row : item.rows()) {
            List<Node> items = ModelItem.itemsOf(owner, row.list());
            int index = IntStream.range(0, items.size())
                    .filter(i -> row.describes(items.get(i)))
                    .findFirst()
                    .orElse(items.size());
            if (index == items.size()) {
                editor.add(
                        path,
                        row.list(),
                        row.key() + ": " + (row.key().equals("name") ? YamlEditor.quoted(row.value()) : row.value()));
            }
            path.add(new YamlEditor.Step(row.list(), index));
            owner = index < items.size() ? items.get(index) : new Node.Empty(owner.place());
        }
        if (value.isEmpty() && !item.standsAlone() && owner.pairs("an item").size() == 2) {
            editor.removeItem(path);
        } else if (value.isEmpty()) {
            editor.remove(path, key);
        } else if (!(value.get() instanceof Node.Scalar scalar)) {
            editor.setWords(
                    path,
                    key,
                    value.get().list(key).stream()
                            .map(word -> YamlEditor.quoted(word.text(key)))
                            .toList());
        } else if (UNQUOTED.contains(key) && scalar.value().matches("\\w+")) {
            editor.set(path, key, scalar.value());
        } else {
            editor.setText(path, key, scalar.value());
        }
        return editor.bytes();
    }

    /** All that a document says, by item and key, without its layout. */
    private static Map<Map.Entry<ModelItem, String>, Object> factsIn(Node document) {
        Map<Map.Entry<ModelItem, String>, Object> facts = new HashMap<>();
        addFacts(document, List.of(), "", facts);
        return facts;
    }

    private static void addFacts(
            Node mapping, List<ModelItem.Row> path, String ownKey, Map<Map.Entry<ModelItem, String>, Object> facts) {
        for (Node.Pair pair : mapping.pairs("an item")) {
            String key = pair.key().value();
            List<String> identifying = ModelItem.IDENTIFIED_BY.get(key);
            if (identifying != null) {
                for (Node item : pair.value().list(key)) {
                    String by = identifying.stream()
                            .filter(each -> item.find(each).isPresent())
                            .findFirst()
                            .orElse("");
                    ModelItem.Row row = new ModelItem.Row(
                            key, by, item.find(by).map(value -> value.text(by)).orElse(""));
                    addFacts(
                            item,
                            Stream.concat(path.stream(), Stream.of(row.canonical()))
                                    .toList(),
                            by,
                            facts);
                }
            } else if (!key.equals(ownKey)) {
                facts.put(Map.entry(new ModelItem(path), key), meaningOf(pair.value()));
            }
        }
    }

    /** Registers may stand in any order and case. A block of text may gain or lose its last line break. */
    private static Object meaningOf(Node value) {
        return value instanceof Node.Scalar scalar
                ? scalar.value().replaceFirst("\n+\\z", "")
                : value instanceof Node.Mapping mapping
                        ? factsIn(mapping)
                        : value.list("a list").stream()
                                .map(item -> meaningOf(item).toString().toLowerCase(Locale.ROOT))
                                .sorted()
                                .toList();
    }
}
