package dev.pipeline.containers.modelfile;

import static dev.pipeline.containers.model.Addresses.hex;
import static dev.pipeline.engine.yaml.Suggestions.quote;

import dev.pipeline.containers.elf.DebugInfo;
import dev.pipeline.containers.format.RawImage;
import dev.pipeline.containers.image.Frame;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.model.PatchSource;
import dev.pipeline.containers.model.Signature;
import dev.pipeline.containers.model.UserModel;
import dev.pipeline.containers.model.UserModel.FunctionFacts;
import dev.pipeline.containers.model.UserModel.ImportFacts;
import dev.pipeline.containers.model.UserModel.JumpFacts;
import dev.pipeline.containers.types.Declarations;
import dev.pipeline.containers.types.Declarations.Declared;
import dev.pipeline.engine.Diagnostic;
import dev.pipeline.engine.yaml.Fields;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.engine.yaml.Place;
import dev.pipeline.engine.yaml.Suggestions;
import dev.pipeline.engine.yaml.Yaml;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * A user's model file, checked against its program. Files that say the same give equal models.
 *
 * @param document the file as it was parsed
 * @param warnings about facts that are well formed but seem meant for another program
 */
public record ModelFile(UserModel model, DebugInfo debugInfo, List<Diagnostic> warnings, Node document) {
    public static final ModelFile NONE =
            new ModelFile(UserModel.EMPTY, DebugInfo.NONE, List.of(), new Node.Empty(Place.of("no model")));

    private static final int VERSION = 1;
    private static final int MOST_SUGGESTIONS = 10;
    private static final List<String> KEYS = List.of(
            "version",
            "buildId",
            "entryPoint",
            "extraCodeAddresses",
            "functions",
            "imports",
            "jumps",
            "debugInfo",
            "headers",
            "types",
            "globals",
            "comments",
            "raw");
    private static final List<String> FUNCTION_KEYS = List.of(
            "entry",
            "name",
            "arguments",
            "returns",
            "stackArguments",
            "noreturn",
            "prototype",
            "comment",
            "variables",
            "source");
    private static final List<String> IMPORT_KEYS = FUNCTION_KEYS.subList(1, FUNCTION_KEYS.indexOf("comment"));

    /** What holds without a file. */
    public static ModelFile absent(Image program, Surroundings surroundings) {
        return new ModelFile(
                UserModel.EMPTY, surroundings.debugInfoOf(program, Optional.empty()), List.of(), NONE.document);
    }

    public static ModelFile read(String file, byte[] bytes, Image program, Machine machine, Surroundings surroundings) {
        return read(Yaml.parse(file, bytes), program, machine, surroundings);
    }

    /**
     * How to load a program that has no header, if the model says that.
     *
     * @param machines the number of each machine, by the names that a model may use for it
     */
    public static Optional<RawImage> rawIn(Node document, SortedMap<String, Integer> machines) {
        checkVersion(document);
        Fields model = document.fields("the model", KEYS);
        return model.optional("raw").map(node -> {
            Fields raw = node.fields("raw", List.of("architecture", "base"));
            Node named = raw.required("architecture", "aarch64");
            String name = named.text("architecture").toLowerCase(Locale.ROOT).replace('-', '_');
            Integer machine = machines.get(name);
            if (machine == null) {
                throw named.error(
                        "there is no architecture " + quote(name), "write " + String.join(" or ", machines.keySet()));
            }
            Machine words = new Machine("Code_" + name, List.of(), List.of());
            Node written = raw.required("base", "0x80000");
            long base = AddressText.parse(written, "base", words);
            if (base < 0 || base > Long.MAX_VALUE / 2) {
                throw written.error("base " + hex(base) + " is above the limit of 2^62", "clear its highest bits");
            }
            return new RawImage(
                    machine,
                    base,
                    model.optional("entryPoint")
                            .map(entry -> AddressText.parse(entry, "entryPoint", words))
                            .orElse(base));
        });
    }

    public static ModelFile read(Node document, Image program, Machine machine, Surroundings surroundings) {
        checkVersion(document);
        Fields fields = document.fields("the model", KEYS);
        fields.optional("buildId").ifPresent(id -> checkBuildId(id, program));
        CodeAddresses code = new CodeAddresses(program, machine);
        DebugInfo debugInfo = surroundings.debugInfoOf(program, fields.optional("debugInfo"));
        Declarations declarations =
                new ModelDeclarations(code, surroundings).read(fields, debugInfo, FUNCTION_KEYS, IMPORT_KEYS);
        UserModel model = new UserModel(
                fields.optional("entryPoint").map(entry -> code.read(entry, "entryPoint")),
                code.readAll(fields.list("extraCodeAddresses"), "the address"),
                distinct(
                        fields.list("functions"),
                        item -> withPrototype(function(item, code), item, declarations, machine),
                        FunctionFacts::entry,
                        entry -> "the function at " + hex(entry)),
                distinct(
                        fields.list("imports"),
                        item -> imported(item, declarations, machine),
                        ImportFacts::name,
                        name -> "the import " + quote(name)),
                distinct(fields.list("jumps"), item -> jump(item, code), JumpFacts::at, at -> "the jump at " + hex(at)),
                declarations,
                patches(fields.list("functions"), code, surroundings));
        List<Diagnostic> warnings = entriesInsideFunctions(fields.list("functions"), code);
        warnings.addAll(unknownImports(fields.list("imports"), program));
        return new ModelFile(model, debugInfo, List.copyOf(warnings), document);
    }

    private static Map<Long, PatchSource> patches(List<Node> functions, CodeAddresses code, Surroundings surroundings) {
        Map<Long, PatchSource> patches = new TreeMap<>();
        for (Node item : functions) {
            Fields fields = item.fields("a function", FUNCTION_KEYS);
            fields.optional("source")
                    .ifPresent(source -> patches.put(entryOf(fields, code), PatchSources.read(source, surroundings)));
        }
        return patches;
    }

    /** Before the keys are checked, since a newer version may have more. */
    private static void checkVersion(Node document) {
        for (Node.Pair pair : document.pairs("the model")) {
            if (pair.key().value().equals("version") && !(pair.value() instanceof Node.Empty)) {
                long version = pair.value().integer("version", 1, Integer.MAX_VALUE);
                if (version > VERSION) {
                    throw pair.value()
                            .error(
                                    "the model has version " + version + ", and this pipeline reads version " + VERSION,
                                    "use a newer pipeline");
                }
            }
        }
    }

    /** Addresses move when a program is rebuilt, so the facts would land on other code. */
    private static void checkBuildId(Node node, Image program) {
        String text = node.text("buildId");
        String id = text.toLowerCase(Locale.ROOT).replaceFirst("^0x", "");
        if (!id.matches("\\p{XDigit}+")) {
            throw node.error("buildId " + quote(text) + " is not hex digits", "copy it from 'readelf -n PROGRAM'");
        }
        Optional<String> actual = program.buildId().filter(own -> !own.isEmpty());
        if (actual.filter(own -> own.startsWith(id)).isEmpty()) {
            throw node.error(
                    "the model is for build " + id + ", but the program "
                            + actual.map(own -> "is build " + own).orElse("has no build id")
                            + ", so its addresses may mean other code",
                    "use the program that it was written for, or another file with --model; or check every address and "
                            + actual.map(own -> "write 'buildId: " + own + "'").orElse("remove buildId"));
        }
    }

    /** Only a warning, since hand-written code can have several entries under one unwind record. */
    private static List<Diagnostic> entriesInsideFunctions(List<Node> items, CodeAddresses code) {
        List<Diagnostic> warnings = new ArrayList<>();
        if (items.isEmpty()) {
            return warnings;
        }
        NavigableMap<Long, Frame> frames = new TreeMap<>();
        code.program().frames().forEach(frame -> frames.put(frame.start(), frame));
        for (Node item : items) {
            long entry = entryOf(item.fields("a function", FUNCTION_KEYS), code);
            Map.Entry<Long, Frame> before = frames.floorEntry(entry);
            Frame frame = before == null ? null : before.getValue();
            // The record of a signal trampoline starts a byte early on purpose.
            if (frame != null && frame.start() != entry && frame.contains(entry) && !frame.isSignalFrame()) {
                warnings.add(Diagnostic.warning(
                        "entry-inside-function",
                        entry,
                        item.place() + ": entry " + hex(entry)
                                + " is inside the function that the unwind table puts at "
                                + hex(frame.start()) + ".." + hex(frame.end())
                                + ", and makes a second function there; write "
                                + hex(frame.start())
                                + " if you mean that one, and check that the model is for this build"));
            }
        }
        return warnings;
    }

    private static long entryOf(Fields function, CodeAddresses code) {
        return code.read(function.required("entry", "0x4a10"), "entry");
    }

    private static FunctionFacts function(Node item, CodeAddresses code) {
        Fields fields = item.fields("a function", FUNCTION_KEYS);
        return new FunctionFacts(
                entryOf(fields, code),
                fields.optional("name").map(name -> name.text("name")).filter(name -> !name.isEmpty()),
                Signatures.read(fields, code.machine()),
                Signatures.noreturn(fields));
    }

    /** A prototype names its function and implies its registers. */
    private static FunctionFacts withPrototype(
            FunctionFacts facts, Node item, Declarations declarations, Machine machine) {
        Declared declared = declarations.functions().get(facts.entry());
        if (declared == null) {
            return facts;
        }
        if (facts.name().filter(name -> !name.equals(declared.name())).isPresent()) {
            throw item.error(
                    "the prototype names the function " + quote(declared.name()) + ", and `name` does not",
                    "remove `name`, or make the two agree");
        }
        return new FunctionFacts(
                facts.entry(),
                Optional.of(declared.name()),
                Signatures.implied(declared, facts.signature(), item, declarations, machine),
                facts.noreturn().or(() -> Optional.of(true).filter(unused -> declared.isNoreturn())));
    }

    private static ImportFacts imported(Node item, Declarations declarations, Machine machine) {
        Fields fields = item.fields("an import", IMPORT_KEYS);
        Signature stated = Signatures.read(fields, machine);
        Optional<Declared> declared =
                Optional.ofNullable(declarations.named().get(importName(item))).filter(Declared::isStated);
        return new ImportFacts(
                importName(item),
                declared.map(each -> Signatures.implied(each, stated, item, declarations, machine))
                        .orElse(stated),
                Signatures.noreturn(fields)
                        .or(() -> declared.map(Declared::isNoreturn).filter(is -> is)));
    }

    private static String importName(Node item) {
        return item.fields("an import", IMPORT_KEYS).required("name", "exit").text("name");
    }

    private static JumpFacts jump(Node item, CodeAddresses code) {
        Fields fields = item.fields("a jump", List.of("at", "targets"));
        return new JumpFacts(
                code.read(fields.required("at", "0x4b20"), "the jump"),
                code.readAll(fields.list("targets"), "the target"));
    }

    /** The items' facts, sorted by a key that no two may share. */
    private static <K extends Comparable<K>, F> List<F> distinct(
            List<Node> items, Function<Node, F> read, Function<F, K> keyOf, Function<K, String> describe) {
        Map<K, Node> seen = new HashMap<>();
        SortedMap<K, F> sorted = new TreeMap<>();
        for (Node item : items) {
            F facts = read.apply(item);
            K key = keyOf.apply(facts);
            Node first = seen.putIfAbsent(key, item);
            if (first != null) {
                throw item.error(
                        describe.apply(key) + " is already described at line "
                                + first.place().line(),
                        "merge the two into one");
            }
            sorted.put(key, facts);
        }
        return List.copyOf(sorted.values());
    }

    private static List<Diagnostic> unknownImports(List<Node> items, Image program) {
        Set<String> symbols = new LinkedHashSet<>();
        program.dynamicSymbols().forEach(symbol -> symbols.add(symbol.name()));
        List<Diagnostic> warnings = new ArrayList<>();
        for (Node item : items) {
            String name = importName(item);
            if (!symbols.contains(name)) {
                Optional<String> nearest =
                        warnings.size() < MOST_SUGGESTIONS ? Suggestions.nearest(name, symbols) : Optional.empty();
                String fix = nearest.map(near -> "did you mean " + near + "?").orElse("its facts have no effect");
                warnings.add(
                        warning("unknown-import", item, "the program does not import " + quote(name) + "; " + fix));
            }
        }
        return warnings;
    }

    private static Diagnostic warning(String code, Node node, String message) {
        return new Diagnostic(Diagnostic.Severity.WARNING, code, OptionalLong.empty(), node.place() + ": " + message);
    }
}
