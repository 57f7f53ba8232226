package dev.pipeline.cli.serve.view;

import dev.pipeline.cli.serve.state.Routes;
import dev.pipeline.containers.c.Marks;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.types.CText;
import dev.pipeline.containers.types.CType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Puts a line together from plain text and names. */
public final class Words {
    private final StringBuilder text = new StringBuilder();
    private final List<View.Name> names = new ArrayList<>();

    boolean isEmpty() {
        return text.isEmpty();
    }

    public Words add(String plain) {
        text.append(plain);
        return this;
    }

    public Words add(Words other) {
        other.names.forEach(name ->
                names.add(new View.Name(text.length() + name.start(), text.length() + name.end(), name.subject())));
        return add(other.text.toString());
    }

    public Words name(String word, String subject) {
        names.add(new View.Name(text.length(), text.length() + word.length(), subject));
        return add(word);
    }

    /** A declaration in C, in which the name and each type lead to their subjects. */
    public Words declaration(CType type, String name, String subject) {
        return marked(CText.declare(Marks.typed(type), Marks.token(Marks.Sort.VARIABLE, "", name)), subject);
    }

    /** The subject is that of the one token that is no type. */
    public Words marked(String marked, String subject) {
        Marks.Shown shown = Marks.show(marked, Map.of());
        shown.tokens()
                .forEach(token -> names.add(new View.Name(
                        text.length() + token.start(),
                        text.length() + token.end(),
                        token.sort() == Marks.Sort.TYPE
                                ? Routes.type(shown.text().substring(token.start(), token.end()))
                                : subject)));
        return add(shown.text());
    }

    /** The address 0 stands for none. */
    public View.Line line(long address) {
        return new View.Line(
                text.toString(),
                address == 0 ? null : Addresses.hex(address),
                List.of(),
                null,
                List.copyOf(names),
                List.of());
    }
}
