package dev.pipeline.cli.serve.subject;

import dev.pipeline.cli.serve.state.Refusal;
import dev.pipeline.cli.serve.view.View;
import dev.pipeline.containers.c.Flavor;
import dev.pipeline.containers.modelfile.CSnippets;
import dev.pipeline.containers.modelfile.ModelEdit;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.engine.yaml.Place;
import dev.pipeline.engine.yaml.Suggestions;
import dev.pipeline.pipes.c.program.Identifiers;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Something of the program that has a route, and of which the model can state a name, a text in C or a comment. */
public interface Subject {
    /** A name and a text, either of which may be null. */
    record Wording(@Nullable String name, @Nullable String text) {
        static Wording of(Optional<String> name, Optional<String> text) {
            return new Wording(name.orElse(null), text.orElse(null));
        }
    }

    /** Where the blame for a bad value goes. */
    Place REQUEST = Place.of("the edit");

    String route();

    /** What it is, for a person. */
    String title();

    /** As the C shows it now. It has no name if it cannot be renamed. */
    Wording shown();

    /** What a model file says of it. */
    Wording stated(Node document);

    /** Gives the route that it has afterwards. Nothing leaves the text to the analyses. */
    String define(ModelEdit draft, Optional<String> text);

    /** The same for its name. */
    default String rename(ModelEdit draft, Optional<String> name) {
        throw REQUEST.error(title() + " cannot be renamed", "change its text");
    }

    default List<Lists.Use> references() {
        return List.of();
    }

    default View view() {
        throw new Refusal(Refusal.NOT_FOUND, title() + " has no view of its own");
    }

    /** Refuses what C would not take for a new name. */
    static String identifier(String name) {
        if (!Identifiers.isFree(name, Flavor.READABLE)) {
            throw REQUEST.error(
                    Suggestions.quote(name)
                            + (name.matches("[A-Za-z_]\\w*")
                                    ? " already means something in the C"
                                    : " is not an identifier of C"),
                    "choose another name, of letters, digits and _");
        }
        return name;
    }

    /** A declaration with another name in it. */
    static String renamed(String declaration, String old, String name) {
        return CSnippets.declarators(CSnippets.whole(declaration), old).stream()
                .findFirst()
                .orElseThrow(() -> REQUEST.error(
                        "the name " + Suggestions.quote(old) + " was not found in " + Suggestions.quote(declaration),
                        "edit the whole declaration"))
                .replaced(identifier(name));
    }
}
