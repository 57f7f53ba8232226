package dev.pipeline.engine.yaml;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Edits the mappings of a file that {@link Yaml} accepts. It splices the text, since a tree that is printed again loses the
 * user's spacing and quoting. It does not follow aliases, so the caller must read the result and see that it says what was
 * meant. A path leads from the top through lists, by each one's key and the index of an item.
 */
public final class YamlEditor {
    /** One step of a path. */
    public record Step(String list, int index) {}

    private final Charset charset;
    private Splicer text;

    public YamlEditor(byte[] file) {
        try (UnicodeReader reader = new UnicodeReader(new ByteArrayInputStream(file))) {
            reader.skip(1);
            charset = Charset.forName(reader.getEncoding());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        text = new Splicer(new String(file, charset));
    }

    /** Text as a scalar that every YAML reader takes for that text. */
    public static String quoted(String value) {
        if (value.matches("[A-Za-z_][\\w.]*") && !value.matches("(?i)null|true|false|yes|no|on|off|y|n")) {
            return value;
        }
        return value.codePoints().mapToObj(YamlEditor::escaped).collect(Collectors.joining("", "\"", "\""));
    }

    public byte[] bytes() {
        return text.text().getBytes(charset);
    }

    /** Adds an item with one pair to a list, in the style of the item before it. */
    public void add(List<Step> path, String list, String pair) {
        ensure(path, list);
        Span owner = mapping(path);
        Span items = owner.get(list).orElseThrow();
        if (!items.children().isEmpty()) {
            boolean isFlow = items.form() == Span.Form.FLOW || items.last().form() == Span.Form.FLOW;
            change(text.addItem(items, isFlow ? "{" + pair + "}" : pair));
        } else if (owner.form() == Span.Form.FLOW) {
            change(text.replace(items, "[{" + pair + "}]"));
        } else if (!text.isOnOneLine(items)) {
            change(text.addItem(items, "{" + pair + "}"));
        } else {
            change(text.lineAfter(
                    items.end(), text.column(owner.children().get(0).start()) + 2, "- " + pair));
            if (!items.isBlank()) {
                change(text.cut(items.start(), items.end()));
            }
        }
    }

    /** Takes the value as it is to be written. */
    public void set(List<Step> path, String key, String value) {
        Span mapping = mapping(path);
        change(mapping.get(key)
                .map(old -> text.replace(old, value))
                .orElseGet(() -> text.addPair(mapping, key + ": " + value)));
    }

    /** Text of several lines stays readable as a literal block, where the file's style allows one. */
    public void setText(List<Step> path, String key, String value) {
        ensure(path, key);
        Span mapping = mapping(path);
        Span old = mapping.get(key).orElseThrow();
        if (mapping.form() == Span.Form.FLOW
                || !value.matches("(?sU)\\S.*\n.*")
                || !value.matches("[\\p{L}\\p{N}\\p{P}\\p{S} \t\n]*")) {
            set(path, key, quoted(value));
        } else {
            change(text.literal(old, text.column(mapping.children().get(0).start()) + 2, value));
        }
    }

    /** A list of several lines is changed item by item, since each may have a comment. */
    public void setWords(List<Step> path, String key, List<String> words) {
        Optional<Span> old = mapping(path).get(key);
        if (old.isEmpty() || (old.get().form() != Span.Form.BLOCK && text.isOnOneLine(old.get()))) {
            set(path, key, words.stream().collect(Collectors.joining(", ", "[", "]")));
            return;
        }
        List<String> before = old.get().children().stream().map(Span::scalar).toList();
        for (String word : words) {
            if (!before.contains(word)) {
                change(text.addItem(mapping(path).get(key).orElseThrow(), word));
            }
        }
        for (int i = before.size() - 1; i >= 0; i--) {
            if (!words.contains(before.get(i))) {
                change(text.removeItem(mapping(path).get(key).orElseThrow(), i));
            }
        }
        if (mapping(path).get(key).orElseThrow().isBlank()) {
            set(path, key, "[]");
        }
    }

    /** Comments inside the value stay where the pair was. */
    public void remove(List<Step> path, String key) {
        Span mapping = mapping(path);
        int at = mapping.indexOf(key);
        if (at >= 0) {
            keepComments(
                    mapping.children().get(at + 1),
                    text.column(mapping.children().get(at).start()),
                    mapping.children().get(at).end());
            change(text.removePair(mapping(path), at));
        }
    }

    /** The same for an item of a list, and for the list once it is empty. */
    public void removeItem(List<Step> path) {
        List<Step> above = path.subList(0, path.size() - 1);
        Step last = path.get(path.size() - 1);
        if (mapping(above).get(last.list).orElseThrow().children().size() == 1
                && mapping(above).children().size() > 2) {
            remove(above, last.list);
            return;
        }
        Span item = mapping(path);
        keepComments(item, Math.max(0, text.column(item.start()) - 2), item.start());
        change(text.removeItem(mapping(above).get(last.list).orElseThrow(), last.index));
    }

    private void keepComments(Span value, int column, int from) {
        List<String> comments = value.form() == Span.Form.SCALAR ? List.of() : text.commentsIn(value, from);
        for (int i = comments.size() - 1; i >= 0; i--) {
            change(text.lineAfter(value.end(), column, comments.get(i)));
        }
    }

    private static String escaped(int point) {
        if (point == '"' || point == '\\') {
            return "\\" + (char) point;
        }
        boolean isPlain = (point >= ' ' && point <= '~') || Character.isLetterOrDigit(point);
        return isPlain
                ? Character.toString(point)
                : point == '\n' ? "\\n" : String.format(point > 0xffff ? "\\U%08x" : "\\u%04x", point);
    }

    /** Adds the key without a value, if it is missing. */
    private void ensure(List<Step> path, String key) {
        if (Span.parse(text.text()).isEmpty()) {
            change(text.appendLine(key + ":"));
        } else if (mapping(path).get(key).isEmpty()) {
            change(text.addPair(mapping(path), key + ":"));
        }
    }

    private Span mapping(List<Step> path) {
        Span at = Span.parse(text.text()).orElseThrow();
        for (Step step : path) {
            at = at.get(step.list).orElseThrow().children().get(step.index);
        }
        return at;
    }

    private void change(String changed) {
        text = new Splicer(changed);
    }
}
