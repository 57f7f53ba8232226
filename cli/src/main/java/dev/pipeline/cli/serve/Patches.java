package dev.pipeline.cli.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pipeline.cli.serve.state.Refusal;
import dev.pipeline.cli.serve.state.Revision;
import dev.pipeline.cli.serve.subject.Subject;
import dev.pipeline.containers.model.UserModel.FunctionFacts;
import dev.pipeline.containers.modelfile.ModelEdit;
import dev.pipeline.containers.modelfile.ModelItem;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.engine.yaml.Suggestions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Turns the body of a PATCH into changes to a draft of the model. */
record Patches(ObjectMapper json, Revision revision, ModelEdit draft, JsonNode body) {
    private static final String EXPECTED = "expected";

    /** Gives the subject's route afterwards. */
    String applyTo(Subject subject) {
        Map<String, JsonNode> changes = changes(json.valueToTree(subject.stated(draft.document())));
        if (changes.size() != 1) {
            throw new Refusal(Refusal.BAD_REQUEST, "the body must have one of 'name' and 'text'");
        }
        JsonNode value = changes.values().iterator().next();
        if (!value.isNull() && !value.isTextual()) {
            throw new Refusal(Refusal.BAD_REQUEST, "a name or a text must be a string, or null");
        }
        Optional<String> text = Optional.ofNullable(value.textValue()).filter(each -> !each.isBlank());
        return changes.containsKey("name") ? subject.rename(draft, text) : subject.define(draft, text);
    }

    /** A function's name and registers. */
    long applyTo(long entry) {
        ModelItem item = ModelItem.function(entry);
        FunctionFacts facts = revision.files.read(draft.bytes()).model().factsOn(entry);
        changes(json.valueToTree(Facts.Stated.of(facts))).forEach((key, value) -> {
            Optional<String> prototype = draft.text(item, "prototype").filter(unused -> key.equals("name"));
            if (prototype.isPresent() && value.isNull()) {
                throw Subject.REQUEST.error(
                        "the function's prototype gives its name", "take the prototype out instead");
            }
            prototype.ifPresent(text -> draft.setText(
                    item,
                    "prototype",
                    Optional.of(Subject.renamed(text, facts.name().orElseThrow(), value.asText()))));
            if (prototype.isEmpty() || draft.text(item, key).isPresent()) {
                draft.set(
                        item,
                        key,
                        Optional.of(value).filter(each -> !each.isNull()).map(Patches::node));
            }
        });
        return entry;
    }

    /** Checks them against what the file says, under the same keys. */
    private Map<String, JsonNode> changes(ObjectNode stated) {
        JsonNode expected = body.path(EXPECTED);
        if (!expected.isMissingNode() && !expected.isObject()) {
            throw new Refusal(Refusal.BAD_REQUEST, "'expected' must be an object");
        }
        for (Map.Entry<String, JsonNode> field : expected.properties()) {
            JsonNode now = knownField(stated, field.getKey());
            if (!now.toString().equals(field.getValue().toString())) {
                throw new Refusal(
                        Refusal.CONFLICT,
                        revision.files.modelName() + " has changed meanwhile: '" + field.getKey() + "' is now "
                                + (now.isNull() ? "left out" : now));
            }
        }
        Map<String, JsonNode> changes = new LinkedHashMap<>();
        body.propertyStream().filter(field -> !field.getKey().equals(EXPECTED)).forEach(field -> {
            knownField(stated, field.getKey());
            changes.put(field.getKey(), field.getValue());
        });
        return changes;
    }

    private static JsonNode knownField(ObjectNode stated, String key) {
        if (!stated.has(key)) {
            List<String> keys =
                    stated.properties().stream().map(Map.Entry::getKey).toList();
            throw Subject.REQUEST.error("unknown key " + Suggestions.quote(key), Suggestions.fix(key, keys, "keys"));
        }
        return stated.get(key);
    }

    /** A list is one of registers. */
    private static Node node(JsonNode value) {
        if (value.isObject()) {
            throw Subject.REQUEST.error(
                    "a value must be one word or a list, but is an object", "write it as the model file has it");
        }

        return !value.isArray()
                ? new Node.Scalar(Subject.REQUEST, value.asText())
                : new Node.Sequence(
                        Subject.REQUEST,
                        value.valueStream()
                                .map(word ->
                                        word.asText().replaceFirst("^%", "").toLowerCase(Locale.ROOT))
                                .<Node>map(word -> new Node.Scalar(Subject.REQUEST, word))
                                .toList());
    }
}
