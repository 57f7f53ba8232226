package dev.pipeline.cli.serve.subject;

import dev.pipeline.cli.serve.state.Refusal;
import dev.pipeline.cli.serve.state.Revision;
import dev.pipeline.cli.serve.state.Routes;
import dev.pipeline.containers.modelfile.CSnippets;
import dev.pipeline.containers.modelfile.ModelEdit;
import dev.pipeline.containers.modelfile.ModelItem;
import dev.pipeline.containers.types.CText;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.engine.yaml.Suggestions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A field of a struct or a union. An edit leaves all other fields at their offsets. */
public record FieldSubject(Revision revision, Struct struct, Struct.Field field) implements Subject {
    public static FieldSubject of(Revision revision, String key, String name) {
        return Stream.of(revision.catalog().definition(key))
                .filter(Struct.class::isInstance)
                .map(Struct.class::cast)
                .flatMap(struct -> struct.fields().stream()
                        .filter(each -> each.name().equals(name))
                        .map(each -> new FieldSubject(revision, struct, each)))
                .findFirst()
                .orElseThrow(() -> new Refusal(Refusal.NOT_FOUND, key + " has no field " + Suggestions.quote(name)));
    }

    @Override
    public String route() {
        return Routes.field(struct.key(), field.name());
    }

    @Override
    public String title() {
        return "field " + field.name() + " of " + struct.key();
    }

    @Override
    public Wording shown() {
        return new Wording(
                field.name(),
                CText.declare(field.type(), field.name()) + (field.width() > 0 ? " : " + field.width() : ""));
    }

    @Override
    public Wording stated(Node document) {
        return Wording.of(
                Optional.empty(),
                ModelItem.TOP
                        .text(document, "types")
                        .flatMap(text -> CSnippets.definition(text, struct.key()))
                        .flatMap(definition -> CSnippets.member(definition, field.name()))
                        .map(member -> member.text().replaceFirst("\\s*;$", "")));
    }

    @Override
    public String rename(ModelEdit draft, Optional<String> wanted) {
        Declaring declaring = new Declaring(revision, draft);
        String name = wanted.orElseGet(() -> new Struct.Field(field.offset(), field.size(), field.type()).name());
        CSnippets.Part member = member(declaring, field.name());
        declaring.setTypes(member.replaced(Subject.renamed(member.text(), field.name(), name)));
        return Routes.field(struct.key(), name);
    }

    /** A smaller type leaves a gap. A larger one takes the room of the gaps and the unnamed fields after it. */
    @Override
    public String define(ModelEdit draft, Optional<String> text) {
        Declaring declaring = new Declaring(revision, draft);
        String wanted = text.orElseThrow(() -> REQUEST.error(
                        "a field of the model's struct needs a type", "take the whole struct out instead"))
                .strip()
                .replaceFirst("\\s*;$", "");
        CSnippets.tags(wanted, "").stream()
                .filter(revision.catalog()::isFound)
                .filter(key -> !key.equals(struct.key()))
                .forEach(declaring::own);
        member(declaring, field.name());
        List<Struct.Field> before = read(draft).fields();
        int place = before.stream().map(Struct.Field::name).toList().indexOf(field.name());
        declaring.setTypes(member(declaring, field.name()).replaced(wanted + ";"));
        Struct.Field made = read(draft).fields().get(place);
        long end = field.offset() + made.size();
        List<Struct.Field> covered = before.stream()
                .skip(place + 1L)
                .filter(each -> !struct.isUnion()
                        && each.offset() < end
                        && each.name().matches("(field|array|gap)_\\p{XDigit}+"))
                .toList();
        covered.forEach(
                each -> declaring.setTypes(member(declaring, each.name()).removed()));
        List<Struct.Field> later = before.subList(place + 1 + covered.size(), before.size());
        if (!later.isEmpty()
                && later.get(0).offset() > end
                && read(draft).fields().get(place + 1).offset() < later.get(0).offset()) {
            CSnippets.Part next = member(declaring, later.get(0).name());
            declaring.setTypes(next.replaced("char gap_" + Long.toHexString(end) + "["
                    + (later.get(0).offset() - end) + "];\n    " + next.text()));
        }
        Map<String, Long> offsets = read(draft).fields().stream()
                .collect(Collectors.toMap(Struct.Field::name, Struct.Field::offset, (one, other) -> one));
        if (made.offset() != field.offset()
                || later.stream().anyMatch(each -> offsets.getOrDefault(each.name(), -1L) != each.offset())) {
            throw REQUEST.error(
                    Suggestions.quote(wanted) + " would move this field or another",
                    "edit the whole of " + struct.key());
        }
        return Routes.field(struct.key(), made.name());
    }

    @Override
    public List<Lists.Use> references() {
        return Lists.mentions(revision, revision.catalog().usersOf(struct.key()), route());
    }

    private CSnippets.Part member(Declaring declaring, String name) {
        return CSnippets.member(declaring.own(struct.key()), name)
                .orElseThrow(() -> REQUEST.error(
                        "the field " + name + " was not found in the model's text",
                        "edit the whole of " + struct.key()));
    }

    private Struct read(ModelEdit draft) {
        return revision.files
                .read(draft.bytes())
                .model()
                .declarations()
                .structOf(struct.type())
                .orElseThrow();
    }
}
