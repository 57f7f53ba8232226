package dev.pipeline.pipes.flow;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Demangled;
import dev.pipeline.containers.model.Import;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.ModelFunction;
import dev.pipeline.containers.model.Outlines;
import dev.pipeline.containers.model.Signature;
import dev.pipeline.containers.model.UserModel;
import dev.pipeline.containers.types.Declarations;
import dev.pipeline.engine.Contract;
import dev.pipeline.engine.Diagnostic;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Pass;
import dev.pipeline.engine.Pipe;
import dev.pipeline.engine.Step;
import dev.pipeline.engine.bytes.Codec;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.Architectures;
import dev.pipeline.pipes.arch.CallingConvention;
import dev.pipeline.pipes.arch.Placement;
import dev.pipeline.pipes.library.Classes;
import dev.pipeline.pipes.library.LibraryFunction;
import dev.pipeline.pipes.library.LibraryTable;
import dev.pipeline.pipes.library.LibraryTypes;
import dev.pipeline.pipes.library.Meanings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what a program holds, and lays the user's facts over it. */
public final class ImportBinary extends Pipe<Pipe.NoOptions> {
    /** It reads only the facts that decide where code is, so a new name or prototype does not repeat it. */
    private static final Step<Discovery.Found> DISCOVER = new Step<>(
            "discover", Codec.of(Discovery.Found.class), (key, inputs) -> discover(List.of(), inputs, inputs::report));

    // The outlines make the result of a search large. So each part of it that an edit needs is a step of its own.
    private static final Step<List<Long>> ENTRIES = new Step<>(
            "entries",
            Codec.listOf(Long.class),
            (key, inputs) ->
                    List.copyOf(inputs.read(DISCOVER, key).model().functions().keySet()));

    /** The functions of the model file that the first search did not find. */
    private static final Step<List<Long>> MISSED = new Step<>("missed", Codec.listOf(Long.class), (key, inputs) -> {
        List<Long> found = inputs.read(ENTRIES, key);
        return inputs.read(Kinds.USER_MODEL, key, UserModel.ENTRIES, "").stream()
                .filter(entry -> Collections.binarySearch(found, entry) < 0)
                .toList();
    });

    private static final Step<Discovery.Found> DISCOVER_MORE = new Step<>(
            "discover-more",
            DISCOVER.container(),
            (key, inputs) -> discover(inputs.read(MISSED, key), inputs, reportedBefore -> {}));

    private static final Step<Model> FOUND =
            new Step<>("found", Model.CONTAINER, (key, inputs) -> found(inputs).model());

    private static final Step<Declarations> DWARF = new Step<>(
            "dwarf",
            Codec.of(Declarations.class),
            (key, inputs) -> inputs.read(Kinds.DEBUG_INFO, key)
                    .read(damage -> inputs.report(new Diagnostic(
                            Diagnostic.Severity.WARNING,
                            "debug-info-damaged",
                            OptionalLong.empty(),
                            "some of the debug information cannot be read, and is left out (" + damage
                                    + "); write debugInfo: none in the model file to do without it"))));

    private static final Step<Meanings> DEMANGLE = new Step<>(
            "demangle", Codec.of(Meanings.class), (key, inputs) -> Meanings.of(inputs.read(Kinds.BINARY, key)));

    private static final Step<Classes> CLASSES =
            new Step<>("classes", Codec.of(Classes.class), (key, inputs) -> Classes.of(inputs.read(Kinds.BINARY, key)));

    public ImportBinary() {
        super(
                "import-binary",
                "finds the program's functions, imports and jump tables",
                NoOptions.class,
                Contract.from(Kinds.BINARY)
                        .reading(Kinds.USER_MODEL, Kinds.DEBUG_INFO)
                        .to(Kinds.MODEL));
    }

    @Override
    public Pass<Model> configure(Contract contract, NoOptions options) {
        return new Pass<>() {
            @Override
            public Model run(Key key, Inputs inputs) {
                Model found = inputs.read(FOUND, Key.WHOLE);
                UserModel user = inputs.read(Kinds.USER_MODEL, Key.WHOLE, UserModel.WITHOUT_SIGNATURES, "");
                Declarations debugInfo = inputs.read(DWARF, Key.WHOLE);
                Classes classes = inputs.read(CLASSES, Key.WHOLE);
                FunctionNames names = FunctionNames.of(found, debugInfo, classes.methods(), user);
                names.clashes().forEach(clash -> inputs.report(clash.warning()));
                Map<String, Demangled> demangled =
                        inputs.read(DEMANGLE, Key.WHOLE).bySymbol();
                return overlay(
                        found,
                        user,
                        names.byEntry(),
                        Declaring.join(
                                found,
                                names.byEntry(),
                                user.declarations(),
                                debugInfo,
                                classes.tables(),
                                inputs.read(Kinds.BINARY, Key.WHOLE),
                                demangled),
                        demangled);
            }

            @Override
            public List<Step<?>> steps() {
                return List.of(DISCOVER, ENTRIES, MISSED, DISCOVER_MORE, FOUND, DWARF, DEMANGLE, CLASSES);
            }

            @Override
            public List<Step<?>> annexes() {
                return List.of(Outlines.ANNEX.givenBy(inputs -> found(inputs).outlines()));
            }
        };
    }

    private static Discovery.Found found(Inputs inputs) {
        return inputs.read(inputs.read(MISSED, Key.WHOLE).isEmpty() ? DISCOVER : DISCOVER_MORE, Key.WHOLE);
    }

    private static Discovery.Found discover(List<Long> moreEntries, Inputs inputs, Consumer<Diagnostic> report) {
        Image image = inputs.read(Kinds.BINARY, Key.WHOLE);
        Architecture architecture = Architectures.of(image);
        UserModel user = inputs.read(Kinds.USER_MODEL, Key.WHOLE, UserModel.CONTROL_FLOW, "");
        return Discovery.run(image, architecture, user, moreEntries, report);
    }

    private static Model overlay(
            Model found,
            UserModel user,
            Map<Long, String> names,
            Declarations declarations,
            Map<String, Demangled> demangled) {
        Map<Long, Signature> signatures = new HashMap<>();

        CallingConvention convention = Architectures.of(found.layout()).convention();
        declarations
                .functions()
                .forEach((entry, declared) -> declared.function()
                        .filter(type -> !declared.isStated())
                        .ifPresent(type -> signatures.put(
                                entry,
                                Placement.of(type, declarations, convention)
                                        .signature(type.isVariadic(), convention)
                                        .asLikely())));
        NavigableMap<Long, ModelFunction> functions = new TreeMap<>();
        for (ModelFunction function : found.functions().values()) {
            long entry = function.entry();
            functions.put(
                    entry,
                    new ModelFunction(
                            entry,
                            requireNonNull(names.get(entry)),
                            function.size(),
                            function.noreturn(),
                            function.addressTaken(),
                            function.pointedTo(),
                            function.column(),
                            signatures.getOrDefault(entry, Signature.UNKNOWN)));
        }
        NavigableMap<String, Import> imports = new TreeMap<>(found.imports());
        Map<String, Signature> stated = user.imports().stream()
                .collect(Collectors.toMap(UserModel.ImportFacts::name, UserModel.ImportFacts::signature));
        imports.replaceAll((name, imported) -> imported.with(Optional.ofNullable(stated.get(name))
                .filter(signature -> !signature.equals(Signature.UNKNOWN))
                .orElseGet(() -> declaredSignature(imported, Architectures.of(found.layout())))));
        user.patches()
                .keySet()
                .forEach(entry -> imports.put(
                        Import.nameOfPatch(entry),
                        new Import(
                                Import.nameOfPatch(entry),
                                List.of(),
                                false,
                                requireNonNull(functions.get(entry)).noreturn(),
                                Signature.UNKNOWN,
                                Optional.of(new Import.Definition(entry, "", List.of())))));
        return new Model(
                found.layout(),
                found.entryPoint(),
                functions,
                imports,
                declarations,
                demangled,
                namedByPatches(user, names, demangled));
    }

    /** The table of functions has none that conventions pass in different ways, and none of Windows. Their prototypes give the registers. */
    private static Signature declaredSignature(Import imported, Architecture architecture) {
        LibraryTypes library = architecture.platform().libraryTypes();
        return library.declarationOf(imported.name())
                .filter(unused ->
                        imported.standard() && LibraryTable.of(imported).equals(LibraryFunction.UNKNOWN))
                .flatMap(Declarations.Declared::function)
                .filter(type -> !type.isVariadic())
                .map(type -> Placement.of(type, library.rows, architecture.convention())
                        .signature(false, architecture.convention()))
                .orElse(imported.signature());
    }

    /** In C a function goes by its name, by what that means, or by a word that ends in its address. */
    private static NavigableMap<Long, List<Long>> namedByPatches(
            UserModel user, Map<Long, String> names, Map<String, Demangled> demangled) {
        NavigableMap<Long, List<Long>> named = new TreeMap<>();
        Map<String, List<Long>> entries = new HashMap<>();
        (user.patches().isEmpty() ? Map.<Long, String>of() : names)
                .forEach((entry, name) -> Stream.of(
                                Optional.ofNullable(demangled.get(name))
                                        .map(Demangled::identifier)
                                        .orElse(name),
                                "__" + Addresses.digits(entry))
                        .forEach(word -> entries.computeIfAbsent(word, unused -> new ArrayList<>())
                                .add(entry)));
        user.patches()
                .forEach((entry, patch) -> named.put(
                        entry,
                        patch.words().stream()
                                .flatMap(word -> entries
                                        .getOrDefault(
                                                word,
                                                entries.getOrDefault(word.replaceFirst(".*(?=__)", ""), List.of()))
                                        .stream())
                                .distinct()
                                .sorted()
                                .toList()));
        return named;
    }
}
