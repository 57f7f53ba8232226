package dev.pipeline.cli.serve.subject;

import dev.pipeline.cli.serve.state.Refusal;
import dev.pipeline.cli.serve.state.Revision;
import dev.pipeline.cli.serve.state.Routes;
import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.modelfile.CSnippets;
import dev.pipeline.containers.modelfile.ModelEdit;
import dev.pipeline.containers.modelfile.ModelItem;
import dev.pipeline.containers.types.Anchor;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CText;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Declarations;
import dev.pipeline.containers.types.Declarations.Declared;
import dev.pipeline.containers.types.TypeTable;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.engine.yaml.Suggestions;
import dev.pipeline.kinds.Kinds;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A parameter or a local variable. */
public record VariableSubject(
        Revision revision, long entry, String name, CFunction.Variable variable, Set<String> neighbours)
        implements Subject {
    /** The place is as in {@code at:0x4a1c}, or is the variable's name. */
    public static VariableSubject of(Revision revision, long entry, String place) {
        return Stream.of(Kinds.READABLE_C, Kinds.DECOMPILED_C)
                .flatMap(kind -> revision.find(kind, Addresses.key(entry)).stream())
                .map(code -> code.legend().variables())
                .flatMap(all -> all.entrySet().stream()
                        .filter(each -> each.getKey().equals(place)
                                || Routes.variable(entry, each.getValue().anchor())
                                        .endsWith("/" + place))
                        .map(each ->
                                new VariableSubject(revision, entry, each.getKey(), each.getValue(), all.keySet())))
                .findFirst()
                .orElseThrow(() -> new Refusal(
                        Refusal.NOT_FOUND,
                        "no place in the binary stands for the variable " + Suggestions.quote(place)
                                + ", so the model cannot speak of it"));
    }

    @Override
    public String route() {
        return Routes.variable(entry, variable.anchor());
    }

    @Override
    public String title() {
        return (isParameter() ? "parameter " : "variable ") + name;
    }

    @Override
    public Wording shown() {
        return new Wording(name, CText.declare(variable.type(), name));
    }

    @Override
    public Wording stated(Node document) {
        return inPrototype(document)
                .map(part -> new Wording(null, part.text()))
                .orElseGet(() -> Declaring.stated(item(), document));
    }

    @Override
    public String rename(ModelEdit draft, Optional<String> wanted) {
        wanted.filter(each -> !each.equals(name) && (neighbours.contains(each) || each.matches("a\\d+|label\\d+")))
                .ifPresent(each -> {
                    throw REQUEST.error(Suggestions.quote(each) + " is taken in this function", "choose another name");
                });
        Optional<CSnippets.Part> parameter = inPrototype(draft.document());
        if (parameter.isEmpty()) {
            new Declaring(revision, draft).rename(item(), statedName().orElse(name), wanted);
            return route();
        }
        return define(
                draft,
                Optional.of(
                        wanted.isPresent()
                                        && !CSnippets.declarators(parameter.get(), name)
                                                .isEmpty()
                                ? Subject.renamed(parameter.get().text(), name, wanted.get())
                                : CText.declare(
                                        variable.type(),
                                        wanted.map(Subject::identifier).orElse(""))));
    }

    @Override
    public String define(ModelEdit draft, Optional<String> text) {
        Declaring declaring = new Declaring(revision, draft);
        Optional<CSnippets.Part> parameter = inPrototype(draft.document());
        if (parameter.isPresent()) {
            String own = text.orElseThrow(
                    () -> REQUEST.error("the function's prototype gives this type", "take the prototype out instead"));
            declaring.setC(
                    ModelItem.function(entry), "prototype", parameter.get().replaced(own.strip()));
            return route();
        }
        declaring.declare(item(), name, text);
        Declarations after = revision.files.read(draft.bytes()).model().declarations();
        Optional.ofNullable(after.notesOn(entry)
                        .by(variable.anchor().sort())
                        .get(variable.anchor().number()))
                .map(Declared::type)
                .filter(type -> !type.equals(Basic.NONE) && !fits(type, after))
                .ifPresent(type -> {
                    throw REQUEST.error(
                            "the code uses " + name + " as " + CText.of(variable.type()) + ", which " + CText.of(type)
                                    + " cannot stand for",
                            isParameter()
                                    ? "edit the function's prototype, which may move parameters to other registers"
                                    : variable.anchor().sort() == Anchor.Sort.STACK
                                            ? "give a type that ends below the return address"
                                            : "give a type of the same size");
                });
        return route();
    }

    @Override
    public List<Lists.Use> references() {
        return Lists.mentions(revision, List.of(entry), route());
    }

    private boolean fits(CType type, TypeTable types) {
        return variable.anchor().sort() == Anchor.Sort.STACK
                ? types.sizeOf(type) <= -variable.anchor().number()
                : type.bits() > 0
                        && type.isReal() == variable.type().isReal()
                        && (isParameter()
                                ? type.bits() <= Long.SIZE
                                : type.bits() == variable.type().bits()
                                        || variable.type().bits() == 1);
    }

    /** The C may show another, where that one is taken. */
    private Optional<String> statedName() {
        return Optional.ofNullable(revision.model()
                        .declarations()
                        .notesOn(entry)
                        .by(variable.anchor().sort())
                        .get(variable.anchor().number()))
                .map(Declared::name);
    }

    private Optional<CSnippets.Part> inPrototype(Node document) {
        return ModelItem.function(entry)
                .text(document, "prototype")
                .filter(unused ->
                        isParameter() && Declaring.stated(item(), document).equals(new Wording(null, null)))
                .flatMap(text -> CSnippets.parameters(
                                text, revision.notes().functionAt(entry).orElseThrow())
                        .stream()
                        .skip(variable.anchor().number() - 1)
                        .findFirst());
    }

    private ModelItem item() {
        return ModelItem.variable(entry, variable.anchor());
    }

    private boolean isParameter() {
        return variable.anchor().sort() == Anchor.Sort.PARAMETER;
    }
}
