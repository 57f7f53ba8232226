package dev.pipeline.cli.serve.subject;

import dev.pipeline.cli.serve.state.Revision;
import dev.pipeline.cli.serve.state.Routes;
import dev.pipeline.cli.serve.view.View;
import dev.pipeline.cli.serve.view.Words;
import dev.pipeline.containers.modelfile.CSnippets;
import dev.pipeline.containers.modelfile.ModelEdit;
import dev.pipeline.containers.modelfile.ModelItem;
import dev.pipeline.containers.types.CText;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.containers.types.TypeDefinition;
import dev.pipeline.engine.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** A struct, a union, an enum or a typedef. One that the model does not define yet gets a definition there. */
public record TypeSubject(Revision revision, String key) implements Subject {
    /** In the place of a key: types that do not exist yet. */
    static final String NEW = "+";

    @Override
    public String route() {
        return Routes.type(key);
    }

    @Override
    public String title() {
        return key.equals(NEW) ? "a new type" : key;
    }

    @Override
    public Wording shown() {
        return key.equals(NEW)
                ? new Wording(null, "")
                : new Wording(
                        key.contains(" ") ? key.substring(key.indexOf(' ') + 1) : null,
                        CText.define(definition(), revision.catalog().types()));
    }

    @Override
    public Wording stated(Node document) {
        return Wording.of(
                Optional.empty(),
                ModelItem.TOP
                        .text(document, "types")
                        .flatMap(text -> CSnippets.definition(text, key))
                        .map(CSnippets.Part::text));
    }

    @Override
    public String rename(ModelEdit draft, Optional<String> name) {
        String other = key.substring(0, key.indexOf(' ') + 1) + Subject.identifier(name.orElse(""));
        return key.contains(" ")
                ? define(
                        draft,
                        Optional.of(CSnippets.retagged(
                                new Declaring(revision, draft).own(key).text(), key, other)))
                : Subject.super.rename(draft, name);
    }

    @Override
    public String define(ModelEdit draft, Optional<String> text) {
        Declaring declaring = new Declaring(revision, draft);
        List<String> defined = CSnippets.tags(text.orElse(""), "{");
        String after = defined.isEmpty() || defined.contains(key) || !(key.contains(" ") || key.equals(NEW))
                ? key
                : defined.get(0);
        if (key.equals(NEW)) {
            text.ifPresent(declaring::append);
        } else if (text.isPresent()) {
            declaring.setTypes(declaring.own(key).replaced(text.get().strip()));
        } else {
            CSnippets.definition(declaring.types(), key).ifPresent(own -> declaring.setTypes(own.removed()));
        }
        if (!key.equals(NEW) && !after.equals(key)) {
            retag(declaring, after);
        }
        return Routes.type(after);
    }

    /** The model's texts follow. A found struct is named after a place, and a typedef of that name keeps the two tied. */
    private void retag(Declaring declaring, String other) {
        String tag = key.substring(key.indexOf(' ') + 1);
        if (revision.catalog().types().definitionOf(other).isPresent()) {
            throw REQUEST.error(other + " is already defined", "choose another name");
        } else if (Struct.isNamedByPlace(tag)) {
            declaring.append("typedef " + other + " " + tag + ";");
        } else if (CSnippets.definition(
                        ModelItem.TOP
                                .text(revision.files.facts().document(), "types")
                                .orElse(""),
                        key)
                .isEmpty()) {
            throw REQUEST.error(
                    key + " comes from a header, a library or the debug information, which go on using its name",
                    "keep the name, or add a new type");
        }
        declaring
                .draft()
                .texts(Set.of("types", "prototype", "declaration"))
                .forEach((place, text) -> declaring
                        .draft()
                        .setText(place.getKey(), place.getValue(), Optional.of(CSnippets.retagged(text, key, other))));
    }

    @Override
    public List<Lists.Use> references() {
        return Lists.mentions(revision, revision.catalog().usersOf(key), route());
    }

    @Override
    public View view() {
        TypeDefinition definition = definition();
        if (definition instanceof TypeDefinition.Typedef typedef) {
            return View.text(
                    "c",
                    List.of(new Words()
                            .add("typedef ")
                            .declaration(typedef.type(), key, route())
                            .add(";")
                            .line(0)),
                    0);
        } else if (!(definition instanceof Struct)) {
            return View.text(
                    "c",
                    CText.define(definition, revision.catalog().types())
                            .lines()
                            .map(View.Line::plain)
                            .toList(),
                    0);
        }
        List<View.Line> lines =
                new ArrayList<>(List.of(new Words().name(key, route()).add(" {").line(0)));
        for (Struct.Field field : ((Struct) definition).fields()) {
            lines.add(new Words()
                    .add(String.format(Locale.ROOT, "    /* %#6x */ ", field.offset()))
                    .declaration(field.type(), field.name(), Routes.field(key, field.name()))
                    .add(field.width() > 0 ? " : " + field.width() + ";" : ";")
                    .line(0));
        }
        lines.add(View.Line.plain("}; /* " + ((Struct) definition).size() + " bytes */"));
        return View.text("c", lines, 0);
    }

    private TypeDefinition definition() {
        return revision.catalog().definition(key);
    }
}
