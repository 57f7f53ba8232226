package dev.pipeline.cli.serve.subject;

import dev.pipeline.cli.serve.state.Catalog;
import dev.pipeline.cli.serve.state.Revision;
import dev.pipeline.cli.serve.state.Routes;
import dev.pipeline.cli.serve.view.DataListing;
import dev.pipeline.cli.serve.view.View;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.modelfile.ModelEdit;
import dev.pipeline.containers.modelfile.ModelItem;
import dev.pipeline.containers.types.Declarations.Declared;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.engine.yaml.Suggestions;
import java.util.List;
import java.util.Optional;

/** A global or a string. */
public record DataSubject(Revision revision, Catalog.Datum datum) implements Subject {
    @Override
    public String route() {
        return Routes.data(datum.address());
    }

    @Override
    public String title() {
        return datum.name();
    }

    @Override
    public Wording shown() {
        return new Wording(datum.name(), datum.declaration());
    }

    @Override
    public Wording stated(Node document) {
        return Declaring.stated(ModelItem.global(datum.address()), document);
    }

    @Override
    public String rename(ModelEdit draft, Optional<String> name) {
        Model model = revision.model();
        name.filter(each -> !each.equals(datum.name()))
                .filter(each -> revision.notes().entryOf(each).isPresent()
                        || model.imports().containsKey(each)
                        || model.declarations().types().containsKey(each)
                        || model.declarations().globals().values().stream()
                                .anyMatch(global -> global.name().equals(each)))
                .ifPresent(each -> {
                    throw REQUEST.error(
                            Suggestions.quote(each) + " is taken by a function, an import, a type or another global",
                            "choose another name");
                });
        String old = Optional.ofNullable(
                        revision.files.facts().model().declarations().globals().get(datum.address()))
                .map(Declared::name)
                .orElse(datum.name());
        new Declaring(revision, draft).rename(ModelItem.global(datum.address()), old, name);
        return route();
    }

    @Override
    public String define(ModelEdit draft, Optional<String> text) {
        new Declaring(revision, draft).declare(ModelItem.global(datum.address()), datum.name(), text);
        return route();
    }

    @Override
    public List<Lists.Use> references() {
        return Lists.uses(revision, revision.catalog().references.to(datum.address(), datum.size()));
    }

    @Override
    public View view() {
        return new DataListing(revision, datum.address()).view();
    }
}
