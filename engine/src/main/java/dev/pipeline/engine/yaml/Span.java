package dev.pipeline.engine.yaml;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * Where a value stands in its text. A value that is left out has no length, and an alias counts as a blank scalar.
 *
 * @param children a list's items, or a mapping's keys and values in turn
 */
record Span(Form form, int start, int end, String scalar, List<Span> children) {
    enum Form {
        SCALAR,
        BLOCK,
        FLOW
    }

    /** The first document that has content, in text that {@link Yaml} accepts. */
    static Optional<Span> parse(String text) {
        // The parser counts code points, and a string counts halves of some.
        char[] narrow = text.toCharArray();
        for (int i = 0; i < narrow.length; i++) {
            narrow[i] = Character.isSurrogate(narrow[i]) ? 'x' : narrow[i];
        }
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE);
        Parser parser = new ParserImpl(new StreamReader(new StringReader(new String(narrow))), options);
        while (!parser.checkEvent(Event.ID.StreamEnd)) {
            if (parser.getEvent().is(Event.ID.DocumentStart)) {
                Span document = read(parser, text);
                if (!document.isBlank()) {
                    return Optional.of(document);
                }
            }
        }
        return Optional.empty();
    }

    boolean isBlank() {
        return start == end;
    }

    Stream<Span> scalars() {
        return form == Form.SCALAR ? Stream.of(this) : children.stream().flatMap(Span::scalars);
    }

    Span last() {
        return children.get(children.size() - 1);
    }

    /** The place of a key among a mapping's children, or -1. */
    int indexOf(String key) {
        for (int i = 0; i + 1 < children.size(); i += 2) {
            if (children.get(i).scalar.equals(key)) {
                return i;
            }
        }
        return -1;
    }

    Optional<Span> get(String key) {
        int at = indexOf(key);
        return at < 0 ? Optional.empty() : Optional.of(children.get(at + 1));
    }

    private static Span read(Parser parser, String text) {
        Event event = parser.getEvent();
        int start = event.getStartMark().getIndex();
        if (!(event instanceof CollectionStartEvent collection)) {
            int end = event.getEndMark().getIndex();
            while (end > start && Character.isWhitespace(text.charAt(end - 1))) {
                end--;
            }
            String value = event instanceof ScalarEvent scalar ? scalar.getValue() : "";
            return new Span(Form.SCALAR, start, end, value, List.of());
        }
        List<Span> children = new ArrayList<>();
        while (!parser.checkEvent(Event.ID.SequenceEnd) && !parser.checkEvent(Event.ID.MappingEnd)) {
            children.add(read(parser, text));
        }
        int closed = parser.getEvent().getEndMark().getIndex();
        return collection.isFlow()
                ? new Span(Form.FLOW, start, closed, "", children)
                : new Span(Form.BLOCK, start, children.get(children.size() - 1).end, "", children);
    }
}
