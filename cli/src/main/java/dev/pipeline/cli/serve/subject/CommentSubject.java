package dev.pipeline.cli.serve.subject;

import dev.pipeline.cli.serve.state.Routes;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.ModelFunction;
import dev.pipeline.containers.modelfile.ModelEdit;
import dev.pipeline.containers.modelfile.ModelItem;
import dev.pipeline.engine.yaml.Node;
import java.util.Optional;

/** The comment on a function, or on an instruction. */
public record CommentSubject(String route, String title, ModelItem item, String key) implements Subject {
    public static CommentSubject onFunction(ModelFunction function) {
        return new CommentSubject(
                Routes.function(function.entry()) + "/comment",
                function.name(),
                ModelItem.function(function.entry()),
                "comment");
    }

    public static CommentSubject onInstruction(long address) {
        return new CommentSubject(
                "comments/" + Addresses.hex(address),
                "the instruction at " + Addresses.hex(address),
                ModelItem.comment(address),
                "text");
    }

    @Override
    public Wording shown() {
        return new Wording(null, "");
    }

    @Override
    public Wording stated(Node document) {
        return Wording.of(Optional.empty(), item.text(document, key));
    }

    @Override
    public String define(ModelEdit draft, Optional<String> text) {
        draft.setText(item, key, text.map(String::strip));
        return route;
    }
}
