package dev.pipeline.pipes.link;

import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.elf.DynamicEntry;
import dev.pipeline.containers.elf.ElfFile;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.UserModel;
import dev.pipeline.containers.object.ObjectCode;
import dev.pipeline.containers.object.ObjectSymbols;
import dev.pipeline.engine.Diagnostic;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.Pass;
import dev.pipeline.engine.Step;
import dev.pipeline.engine.bytes.Codec;
import dev.pipeline.engine.definition.Prerequisites;
import dev.pipeline.engine.yaml.Place;
import dev.pipeline.engine.yaml.Suggestions;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.arch.Architectures;
import dev.pipeline.pipes.arch.Linkable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The pass of one {@code link} entry. */
public final class Linking implements Pass<Image>, Prerequisites {
    /** The runtime's C, compiled. For a small edit that would be most of the work. */
    private static final Step<List<byte[]>> RUNTIME = new Step<>(
            "runtime",
            Codec.listOf(byte[].class),
            (key, inputs) -> Toolchain.of(inputs)
                    .compile(Architectures.of(inputs.read(Kinds.MODEL, key, Model.LAYOUT, ""))
                            .linkable()
                            .runtime()));

    private final String harnessFile;
    private Optional<Harness> harness = Optional.empty();

    Linking(String harnessFile) {
        this.harnessFile = harnessFile;
    }

    @Override
    public void check(Place entry, Function<String, Path> files) {
        harness = harnessFile.isEmpty() ? Optional.empty() : Optional.of(Harness.compile(harnessFile, entry, files));
    }

    /**
     * The model, with the functions that the harness calls as code that is reached from outside. The analyses then assume
     * nothing of their callers.
     */
    public UserModel withHarnessCalls(UserModel user, Image image) {
        return harness.map(each -> user.withCodeAt(each.calledIn(user, image))).orElse(user);
    }

    @Override
    public List<Step<?>> steps() {
        return List.of(RUNTIME, References.STEP);
    }

    @Override
    public String toolDigest() {
        return Toolchain.digestOfAll() + " "
                + AflRuntime.in(System.getenv()).digest()
                + harness.map(Harness::digest).orElse("");
    }

    @Override
    public Image run(Key key, Inputs inputs) {
        Image image = inputs.read(Kinds.BINARY, Key.WHOLE);
        Linkable platform = Architectures.of(image).linkable();
        if (!(image instanceof ElfFile original)) {
            throw Refusals.refusal("it is an object file or a raw image, which no loader could run");
        }
        Refusals.check(original, platform);
        Toolchain toolchain = Toolchain.of(platform);
        toolchain.requireComplete();
        Model model = inputs.read(Kinds.MODEL, Key.WHOLE);
        Linkable.Form form = harness.isPresent()
                ? Linkable.Form.HARNESS
                : original.isLibrary()
                        ? Linkable.Form.LIBRARY
                        : original.interpreter().isPresent() ? Linkable.Form.PROGRAM : Linkable.Form.STATIC_PROGRAM;
        Patches patches = Patches.of(model, inputs);
        List<ObjectCode> objects =
                readEvery(Kinds.OBJECT, each -> !model.patches().containsKey(Addresses.entryOf(each)), inputs);
        List<Cfg> functions = readEvery(Kinds.CFG, each -> true, inputs);
        Map<Key, References> references = inputs.readAll(References.STEP, inputs.keys(Kinds.CFG));
        OriginalCode code = new OriginalCode(
                original,
                model,
                functions,
                references,
                form != Linkable.Form.LIBRARY
                        && objects.stream().anyMatch(object -> object.passing() == ObjectCode.Passing.NATURAL));
        SortedMap<String, Long> bound =
                harness.map(each -> each.bindingsIn(original, model)).orElseGet(TreeMap::new);
        SortedMap<String, Long> bindings = patches.bound();
        bound.forEach((name, address) -> bindings.put(ObjectSymbols.binding(name), address));
        Linkable.Glue glue = Glues.of(original, form, model, objects, code, bindings, platform);
        patches.check(glue.passing(), code);
        Refusals.checkCode(original, glue, references, platform);
        Refusals.checkCollector(functions, references, model, glue.passing());

        SortedMap<String, byte[]> runtime = platform.runtimeFor(glue);
        harness.ifPresent(each -> runtime.putAll(each.objects(bound.keySet(), toolchain, platform)));
        boolean isFuzzed = objects.stream().map(ObjectCode::bytes).anyMatch(AflRuntime::isNeededBy);
        runtime.putAll(patches.objects(isFuzzed, toolchain));
        if (harness.isPresent() || isFuzzed) {
            runtime.put(AflRuntime.FILE, AflRuntime.in(System.getenv()).read(original.machine(), platform));
        }
        ElfFile addition = toolchain.link(
                form == Linkable.Form.LIBRARY ? "-shared" : "-pie",
                runtime,
                Stream.concat(
                                inputs.read(RUNTIME, Key.WHOLE).stream(),
                                objects.stream().map(ObjectCode::bytes))
                        .toList(),
                model.patches().isEmpty() ? List.of() : original.needed());
        Refusals.checkAddition(original, addition);

        Output output = new Output(original, addition, form, platform);
        code.eraseIn(output);
        new Stubs(original, code, platform, output, addition).write(model, functions, glue, patches.entered());
        warnOfOrigin(original, inputs);
        noteNativeFunctions(model, inputs);
        return ElfFile.parse(output.finish(code.keptFrames(), new ExportedNames(model)));
    }

    private static void noteNativeFunctions(Model model, Inputs inputs) {
        model.nativeFunctions()
                .forEach(
                        function -> inputs.report(
                                new Diagnostic(
                                        Diagnostic.Severity.NOTE,
                                        "native-function",
                                        OptionalLong.of(function.entry()),
                                        "this function switches stacks, is jumped into from another or needs state that lifted code lacks, so it runs as the original's machine code, with no pass applied to it")));
    }

    private static void warnOfOrigin(ElfFile original, Inputs inputs) {
        Stream.of(DynamicEntry.RUNPATH, DynamicEntry.RPATH, DynamicEntry.NEEDED)
                .flatMap(tag -> original.dynamicStrings(tag).stream())
                .filter(path -> path.contains("$ORIGIN") || path.contains("${ORIGIN}"))
                .findFirst()
                .ifPresent(
                        path -> inputs.report(
                                new Diagnostic(
                                        Diagnostic.Severity.WARNING,
                                        "origin-run-path",
                                        OptionalLong.empty(),
                                        "the program looks for libraries in " + Suggestions.quote(path)
                                                + ", which depends on its own folder; put the new program beside the original, or name their folder in LD_LIBRARY_PATH")));
    }

    /** A program that lacks a function would be wrong, so one that failed is read again, which fails this target. */
    private static <V> List<V> readEvery(Kind<V> kind, Predicate<Key> wanted, Inputs inputs) {
        List<Key> keys = inputs.keys(kind).stream().filter(wanted).toList();
        Map<Key, V> values = inputs.readAll(kind, keys);
        return keys.stream()
                .map(key -> Optional.ofNullable(values.get(key)).orElseGet(() -> inputs.read(kind, key)))
                .toList();
    }
}
