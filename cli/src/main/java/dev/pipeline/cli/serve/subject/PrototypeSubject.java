package dev.pipeline.cli.serve.subject;

import dev.pipeline.cli.serve.state.Revision;
import dev.pipeline.cli.serve.state.Routes;
import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.ModelFunction;
import dev.pipeline.containers.modelfile.ModelEdit;
import dev.pipeline.containers.modelfile.ModelItem;
import dev.pipeline.containers.types.Anchor;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.c.program.PrototypeChoice;
import java.util.Optional;
import java.util.stream.Stream;

/** A function's prototype in C. */
public record PrototypeSubject(Revision revision, ModelFunction function) implements Subject {
    @Override
    public String route() {
        return Routes.function(function.entry()) + "/prototype";
    }

    @Override
    public String title() {
        return "the prototype of " + function.name();
    }

    @Override
    public Wording shown() {
        Optional<String> head = revision.readableC(function.entry()).stream()
                .flatMap(code -> code.definition().stream())
                .map(CFunction.Line::text)
                .filter(line -> line.endsWith(" {"))
                .map(line -> (function.noreturn() ? "_Noreturn " : "")
                        + line.replaceAll("^TARGET\\(\"[^\"]*\"\\) | \\{$", ""))
                .findFirst()
                .or(() -> revision.find(Kinds.PROTOTYPE, Addresses.key(function.entry()))
                        .map(prototype -> PrototypeChoice.textOf(function, prototype, revision.model())));
        return Wording.of(Optional.empty(), head);
    }

    @Override
    public Wording stated(Node document) {
        return Wording.of(Optional.empty(), ModelItem.function(function.entry()).text(document, "prototype"));
    }

    /** A prototype says all that the name, the registers and the single parameters do, so it takes their place. */
    @Override
    public String define(ModelEdit draft, Optional<String> text) {
        ModelItem item = ModelItem.function(function.entry());
        if (text.isPresent()) {
            // The text may mention a struct that is made along with the C.
            revision.readableC(function.entry());
            new Declaring(revision, draft).setC(item, "prototype", text.get());
            Stream.of("name", "arguments", "returns", "stackArguments")
                    .forEach(key -> draft.set(item, key, Optional.empty()));
            for (long place : revision.model()
                    .declarations()
                    .notesOn(function.entry())
                    .parameters()
                    .keySet()) {
                Stream.of("name", "declaration")
                        .forEach(key -> draft.set(
                                ModelItem.variable(function.entry(), new Anchor(Anchor.Sort.PARAMETER, place)),
                                key,
                                Optional.empty()));
            }
        } else if (draft.text(item, "prototype").isPresent()) {
            draft.setText(
                    item,
                    "name",
                    Optional.of(function.name())
                            .filter(name -> !name.equals("fn_" + Addresses.digits(function.entry()))));
            draft.setText(item, "prototype", text);
        }
        return route();
    }
}
