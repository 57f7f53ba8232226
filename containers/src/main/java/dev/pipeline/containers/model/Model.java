package dev.pipeline.containers.model;

import dev.pipeline.containers.types.Declarations;
import dev.pipeline.containers.types.Declarations.Declared;
import dev.pipeline.containers.types.Located;
import dev.pipeline.containers.types.TypeDefinition;
import dev.pipeline.engine.Container;
import dev.pipeline.engine.Selector;
import dev.pipeline.engine.bytes.Codec;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What is known of a program once the user's facts are laid over what was found in it. Two things are not in it: the {@link Outlines}, and
 * the registers that the user gives a function, which only the solve of the prototypes needs.
 *
 * @param patches for each function that the user replaces, the functions that the patch names
 */
public record Model(
        Layout layout,
        long entryPoint,
        NavigableMap<Long, ModelFunction> functions,
        NavigableMap<String, Import> imports,

        Declarations declarations,
        Map<String, Demangled> demangled,
        NavigableMap<Long, List<Long>> patches) {
    public static final Selector<Model, Layout> LAYOUT = Codec.selector("layout", (model, unused) -> model.layout);

    public static final Selector<Model, Long> ENTRY_POINT =
            Codec.selector("entry-point", (model, unused) -> model.entryPoint);

    /** The name of the function whose key is the argument. */
    public static final Selector<Model, Optional<String>> NAME =
            Codec.selector("name", (model, key) -> model.function(key).map(ModelFunction::name));

    /** What the symbol in the argument stands for. */
    public static final Selector<Model, Optional<Demangled>> DEMANGLED =
            Codec.selector("demangled", (model, symbol) -> Optional.ofNullable(model.demangled.get(symbol)));

    /** Whether a function has the name in the argument. */
    public static final Selector<Model, Boolean> IS_NAME = Codec.selector(
            "is-name",
            (model, name) -> model.functions.values().stream()
                    .anyMatch(each -> each.name().equals(name)));

    /** Whether anything but a direct call may reach the function whose key is the argument. */
    public static final Selector<Model, Boolean> ADDRESS_TAKEN = Codec.selector(
            "address-taken",
            (model, key) ->
                    model.function(key).filter(ModelFunction::addressTaken).isPresent());

    /** The same, or whether a patch may call it. That needs an adapter too, but tells the analyses nothing. */
    public static final Selector<Model, Boolean> CALLED_FROM_OUTSIDE = Codec.selector(
            "called-from-outside",
            (model, key) -> model.function(key)
                    .filter(own -> own.addressTaken()
                            || model.patches.values().stream().anyMatch(named -> named.contains(own.entry())))
                    .isPresent());

    /** Whether the user replaces the function whose key is the argument. */
    public static final Selector<Model, Boolean> IS_PATCHED =
            Codec.selector("is-patched", (model, key) -> model.patches.containsKey(Addresses.parseDigits(key)));

    /** Whether a pointer was found to the function whose key is the argument. */
    public static final Selector<Model, Boolean> POINTED_TO = Codec.selector(
            "pointed-to",
            (model, key) -> model.function(key).filter(ModelFunction::pointedTo).isPresent());

    /** The import whose name is the argument. */
    public static final Selector<Model, Optional<Import>> IMPORT =
            Codec.selector("import", (model, name) -> Optional.ofNullable(model.imports.get(name)));

    public static final Selector<Model, List<Long>> ENTRIES =
            Codec.selector("entries", (model, unused) -> List.copyOf(model.functions.keySet()));

    /** Whether the function whose key is the argument never returns, if there is such a function. */
    public static final Selector<Model, Optional<Boolean>> NORETURN =
            Codec.selector("noreturn", (model, key) -> model.function(key).map(ModelFunction::noreturn));

    /** Whether it imports one of the names in the argument, which has spaces between them. */
    public static final Selector<Model, Boolean> IMPORTS_ANY = Codec.selector(
            "imports-any", (model, names) -> Stream.of(names.split(" ", -1)).anyMatch(model.imports::containsKey));

    /** The model without its functions' names, sizes and signatures, which most edits and patches leave as it is. */
    public static final Selector<Model, Model> UNNAMED = Codec.selector("unnamed", (model, unused) -> model.unnamed());

    /** The signatures that headers and debug information give, by entry and in that order. */
    public static final Selector<Model, Map<Long, Signature>> SIGNATURES =
            Codec.selector("signatures", (model, unused) -> model.signatures());

    /** What is declared of the function whose key is the argument. */
    public static final Selector<Model, Optional<Declared>> DECLARED = Codec.selector(
            "declared",
            (model, key) -> Optional.ofNullable(model.declarations.functions().get(Addresses.parseDigits(key))));

    /** The declaration of the import whose name is the argument. */
    public static final Selector<Model, Optional<Declared>> DECLARED_IMPORT = Codec.selector(
            "declared-import",
            (model, name) -> Optional.ofNullable(model.declarations.named().get(name)));

    /** The declared variable that holds the address in the argument, by its own address. */
    public static final Selector<Model, Map<Long, Declared>> GLOBAL =
            Codec.selector("global", (model, digits) -> model.globalAt(Addresses.parseDigits(digits)));

    /** The definition whose key is the argument. */
    public static final Selector<Model, Optional<TypeDefinition>> DEFINITION =
            Codec.selector("definition", (model, key) -> model.declarations.definitionOf(key));

    /** What is said of the inside of the function whose key is the argument. */
    public static final Selector<Model, Declarations.Notes> NOTES =
            Codec.selector("notes", (model, key) -> model.declarations.notesOn(Addresses.parseDigits(key)));

    /** Where that function keeps each of its {@link Declarations.Notes#located} variables. */
    public static final Selector<Model, List<List<Located.Home>>> HOMES = Codec.selector(
            "homes",
            (model, key) -> model.declarations.notesOn(Addresses.parseDigits(key)).located().stream()
                    .map(Located::homes)
                    .toList());

    /** What is said of that function's single parameters, which its callers show too. */
    public static final Selector<Model, SortedMap<Long, Declared>> PARAMETERS = Codec.selector(
            "parameters",
            (model, key) ->
                    model.declarations.notesOn(Addresses.parseDigits(key)).parameters());

    /** The comments on the instructions from one address to another, which a plus sign parts. */
    public static final Selector<Model, SortedMap<Long, String>> COMMENTS = Codec.selector(
            "comments",
            (model, range) -> model.declarations
                    .comments()
                    .subMap(
                            Addresses.parseDigits(range.substring(0, range.indexOf('+'))),
                            Addresses.parseDigits(range.substring(range.indexOf('+') + 1))));

    /** The declared types, which a new name or comment leaves as they are. */
    public static final Selector<Model, Declarations> TYPED =
            Codec.selector("typed", (model, unused) -> model.declarations.typed());

    public static final Container<Model> CONTAINER = Codec.of(
            Model.class,
            List.of(
                    LAYOUT,
                    ENTRY_POINT,
                    UNNAMED,
                    SIGNATURES,
                    NORETURN,
                    POINTED_TO,
                    NAME,
                    IS_NAME,
                    DEMANGLED,
                    ADDRESS_TAKEN,
                    CALLED_FROM_OUTSIDE,
                    IS_PATCHED,
                    IMPORT,
                    IMPORTS_ANY,
                    ENTRIES,
                    DECLARED,
                    DECLARED_IMPORT,
                    GLOBAL,
                    DEFINITION,
                    NOTES,
                    HOMES,
                    PARAMETERS,
                    COMMENTS,
                    TYPED));

    private Optional<ModelFunction> function(String key) {
        return Optional.ofNullable(functions.get(Addresses.parseDigits(key)));
    }

    private Map<Long, Declared> globalAt(long address) {
        Map.Entry<Long, Declared> below = declarations.globals().floorEntry(address);
        return below != null
                        && address - below.getKey()
                                < Math.max(
                                        1, declarations.sizeOf(below.getValue().type()))
                ? Map.ofEntries(below)
                : Map.of();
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
        unnamed.replaceAll((entry, f) -> new ModelFunction(
                entry, "", 0, f.noreturn(), f.addressTaken(), f.pointedTo(), f.column(), Signature.UNKNOWN));
        return new Model(
                layout,
                entryPoint,
                Collections.unmodifiableNavigableMap(unnamed),
                imports,
                Declarations.NONE,
                Map.of(),
                Collections.emptyNavigableMap());
    }

    /** The functions that a recompiled program runs as the original's machine code. */
    public List<Import.Definition> nativeFunctions() {
        return imports.values().stream()
                .filter(each -> each.name().endsWith(Import.NATIVE))
                .flatMap(each -> each.definition().stream())
                .toList();
    }
}
