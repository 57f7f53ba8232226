package dev.pipeline.containers.model;

import dev.pipeline.engine.Container;
import dev.pipeline.engine.Selector;
import dev.pipeline.engine.bytes.Codec;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** What is known of a program once the user's facts are laid over what was found in it. */
public record Model(
        Layout layout,
        long entryPoint,
        NavigableMap<Long, ModelFunction> functions,
        NavigableMap<String, Import> imports,
        NavigableMap<Long, Outline> outlines) {
    public static final Selector<Model, Layout> LAYOUT = Codec.selector("layout", (model, unused) -> model.layout);

    public static final Selector<Model, Long> ENTRY_POINT =
            Codec.selector("entry-point", (model, unused) -> model.entryPoint);

    /** The name of the function whose key is the argument. */
    public static final Selector<Model, Optional<String>> NAME =
            Codec.selector("name", (model, key) -> model.function(key).map(ModelFunction::name));

    /** Whether anything but a direct call may reach the function whose key is the argument. */
    public static final Selector<Model, Boolean> ADDRESS_TAKEN = Codec.selector(
            "address-taken",
            (model, key) ->
                    model.function(key).filter(ModelFunction::addressTaken).isPresent());

    /** The import whose name is the argument. */
    public static final Selector<Model, Optional<Import>> IMPORT =
            Codec.selector("import", (model, name) -> Optional.ofNullable(model.imports.get(name)));

    public static final Selector<Model, List<Long>> ENTRIES =
            Codec.selector("entries", (model, unused) -> List.copyOf(model.functions.keySet()));

    /** The outline of the function whose key is the argument. */
    public static final Selector<Model, Optional<Outline>> OUTLINE = Codec.selector(
            "outline", (model, key) -> Optional.ofNullable(model.outlines.get(Addresses.parseDigits(key))));

    /** The model without its functions' names, sizes, signatures and outlines, which most edits and patches leave as it is. */
    public static final Selector<Model, Model> UNNAMED = Codec.selector("unnamed", (model, unused) -> model.unnamed());

    /** What the user says of prototypes, by entry and in that order, for the functions of which they say anything. */
    public static final Selector<Model, Map<Long, Signature>> SIGNATURES =
            Codec.selector("signatures", (model, unused) -> model.signatures());

    public static final Container<Model> CONTAINER = Codec.of(
            Model.class,
            List.of(LAYOUT, ENTRY_POINT, UNNAMED, SIGNATURES, OUTLINE, NAME, ADDRESS_TAKEN, IMPORT, ENTRIES));

    private Optional<ModelFunction> function(String key) {
        return Optional.ofNullable(functions.get(Addresses.parseDigits(key)));
    }

    private Map<Long, Signature> signatures() {
        Map<Long, Signature> stated = new TreeMap<>();
        functions.forEach((entry, function) -> {
            if (!function.signature().equals(Signature.UNKNOWN)) {
                stated.put(entry, function.signature());
            }
        });
        return stated;
    }

    private Model unnamed() {
        NavigableMap<Long, ModelFunction> unnamed = new TreeMap<>(functions);
        unnamed.replaceAll((entry, f) ->
                new ModelFunction(entry, "", 0, f.noreturn(), f.addressTaken(), f.pointedTo(), Signature.UNKNOWN));
        return new Model(
                layout,
                entryPoint,
                Collections.unmodifiableNavigableMap(unnamed),
                imports,
                Collections.emptyNavigableMap());
    }

    /** The functions that a recompiled program runs as the original's machine code. */
    public List<Import.Definition> nativeFunctions() {
        return imports.values().stream()
                .filter(each -> each.slots().isEmpty())
                .flatMap(each -> each.definition().stream())
                .toList();
    }
}
