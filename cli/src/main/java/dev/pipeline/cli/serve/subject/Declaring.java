package dev.pipeline.cli.serve.subject;

import dev.pipeline.cli.serve.state.Revision;
import dev.pipeline.containers.c.Flavor;
import dev.pipeline.containers.modelfile.CSnippets;
import dev.pipeline.containers.modelfile.ModelEdit;
import dev.pipeline.containers.modelfile.ModelItem;
import dev.pipeline.containers.types.CText;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.containers.types.TypeDefinition;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.pipes.c.program.Identifiers;
import java.util.Optional;

/** Edits the {@code name} or the {@code declaration} of a variable or a global, and the types that C text needs. */
record Declaring(Revision revision, ModelEdit draft) {
    static Subject.Wording stated(ModelItem item, Node document) {
        return Subject.Wording.of(item.text(document, "name"), item.text(document, "declaration"));
    }

    /** A name alone leaves the type to the analyses. */
    void rename(ModelItem item, String old, Optional<String> name) {
        Optional<String> declaration = draft.text(item, "declaration");
        if (declaration.isPresent()) {
            draft.setText(item, "declaration", name.map(each -> Subject.renamed(declaration.get(), old, each)));
        } else {
            draft.setText(item, "name", name.map(Subject::identifier));
        }
    }

    /** Without its declaration, it keeps the name. */
    void declare(ModelItem item, String name, Optional<String> text) {
        if (text.isPresent()) {
            setC(item, "declaration", text.get());
            draft.setText(item, "name", Optional.empty());
        } else if (draft.text(item, "declaration").isPresent()) {
            draft.setText(
                    item,
                    "name",
                    Optional.of(name)
                            .filter(each -> !each.matches("[av]\\d+") && Identifiers.isFree(each, Flavor.READABLE)));
            draft.setText(item, "declaration", Optional.empty());
        }
    }

    /** A struct that was found may change or vanish, so one that the text mentions becomes the model's own. */
    void setC(ModelItem item, String key, String text) {
        CSnippets.tags(text, "").forEach(this::adopt);
        draft.setText(item, key, Optional.of(text.strip().replaceFirst("\\s*;$", "")));
    }

    String types() {
        return draft.text(ModelItem.TOP, "types").orElse("");
    }

    void setTypes(String text) {
        draft.setText(
                ModelItem.TOP,
                "types",
                Optional.of(text.replaceFirst("^\\s+", "").stripTrailing() + "\n")
                        .filter(each -> !each.isBlank()));
    }

    void append(String definition) {
        setTypes(types().stripTrailing() + "\n" + definition);
    }

    /** Where the model defines a type. If it does not yet, it gets a copy of the definition that holds now. */
    CSnippets.Part own(String key) {
        if (CSnippets.definition(types(), key).isEmpty()) {
            TypeDefinition definition = revision.catalog().definition(key);
            definition.types().stream()
                    .map(type -> type instanceof CType.Array array ? array.element() : type)
                    .filter(type -> type instanceof CType.Tagged && definition instanceof Struct)
                    .forEach(type -> adopt(((CType.Tagged) type).key()));
            append(CText.define(definition, revision.catalog().types()));
        }
        return CSnippets.definition(types(), key).orElseThrow();
    }

    private void adopt(String key) {
        if (revision.catalog().isFound(key)) {
            own(key);
        }
    }
}
