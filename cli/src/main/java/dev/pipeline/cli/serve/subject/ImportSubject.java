package dev.pipeline.cli.serve.subject;

import dev.pipeline.cli.serve.state.Notes;
import dev.pipeline.cli.serve.state.Refusal;
import dev.pipeline.cli.serve.state.Revision;
import dev.pipeline.cli.serve.state.Routes;
import dev.pipeline.cli.serve.view.View;
import dev.pipeline.cli.serve.view.Words;
import dev.pipeline.containers.c.Marks;
import dev.pipeline.containers.modelfile.ModelEdit;
import dev.pipeline.containers.modelfile.ModelItem;
import dev.pipeline.containers.types.CText;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Declarations.Declared;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.engine.yaml.Suggestions;
import dev.pipeline.kinds.Kinds;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A function or a variable of a library. */
public record ImportSubject(Revision revision, String name) implements Subject {
    public static ImportSubject of(Revision revision, String name) {
        if (name.isEmpty()
                || !(revision.model().imports().containsKey(name)
                        || revision.files.program().dynamicSymbols().stream()
                                .anyMatch(symbol -> symbol.name().equals(name)))) {
            throw new Refusal(Refusal.NOT_FOUND, "the program does not import " + Suggestions.quote(name));
        }
        return new ImportSubject(revision, name);
    }

    @Override
    public String route() {
        return Routes.imported(name);
    }

    @Override
    public String title() {
        return name;
    }

    @Override
    public Wording shown() {
        return new Wording(null, Marks.show(head(), Map.of()).text());
    }

    @Override
    public Wording stated(Node document) {
        return Wording.of(Optional.empty(), ModelItem.imported(name).text(document, "prototype"));
    }

    @Override
    public String define(ModelEdit draft, Optional<String> text) {
        text.ifPresentOrElse(
                prototype -> new Declaring(revision, draft).setC(ModelItem.imported(name), "prototype", prototype),
                () -> draft.setText(ModelItem.imported(name), "prototype", text));
        return route();
    }

    @Override
    public List<Lists.Use> references() {
        return Lists.uses(revision, revision.whole(Kinds.REFERENCES).to(name));
    }

    @Override
    public View view() {
        return View.text(
                "c", List.of(new Words().marked(head(), route()).add(";").line(0)), 0);
    }

    private String head() {
        String word = Marks.token(Marks.Sort.IMPORT, "", Notes.visible(name));
        Optional<Declared> declared =
                Optional.ofNullable(revision.model().declarations().named().get(name));
        return declared.flatMap(each -> each.function()
                        .map(type -> (each.isNoreturn() ? "_Noreturn " : "")
                                + CText.head((CType.Function) Marks.typed(type), word, each.parameters())))
                .orElse(revision.model().imports().containsKey(name) ? "long " + word + "()" : "char " + word + "[]");
    }
}
