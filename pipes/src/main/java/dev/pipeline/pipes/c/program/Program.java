package dev.pipeline.pipes.c.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pipeline.containers.c.Flavor;
import dev.pipeline.containers.c.Marks;
import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Demangled;
import dev.pipeline.containers.model.Import;
import dev.pipeline.containers.model.Layout;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.references.Strings;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.Declarations;
import dev.pipeline.engine.Diagnostic;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Selector;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.Architectures;
import dev.pipeline.pipes.c.dialect.CDialect;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.library.LibraryFunction;
import dev.pipeline.pipes.library.LibraryTable;
import dev.pipeline.pipes.library.LibraryTypes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** What the C of one function shows of the rest of the program. Each answer is a small read of its own. */
public final class Program {
    private static final List<Integer> STRING_READS = List.of(64, 4096);

    /** How far above the constants a number is still taken for the address of a variable. */
    private static final long MOST_DATA = 1 << 23;

    private static final String THREAD_FUNCTIONS =
            String.join(" ", LibraryTable.namesWith(LibraryFunction.Trait.USES_THREADS));

    private final Inputs inputs;
    private final Map<Long, Optional<Long>> pointers = new HashMap<>();

    private final Layout layout;
    private final Architecture architecture;
    private final SortedMap<Long, String> names = new TreeMap<>();

    private final Map<Long, Prototype> prototypes = new HashMap<>();
    private final Map<String, String> imports = new TreeMap<>();
    private final Map<Map.Entry<String, String>, Object> answers = new HashMap<>();
    private final SourceSignatures signatures;

    private final Flavor flavor;
    private final long entry;
    private final ProgramTypes types;
    private final SortedSet<String> guesses = new TreeSet<>();

    public Program(Inputs inputs, Flavor flavor, long entry) {
        this.flavor = flavor;
        this.entry = entry;
        this.inputs = inputs;
        layout = inputs.read(Kinds.MODEL, Key.WHOLE, Model.LAYOUT, "");
        architecture = Architectures.of(layout);
        types = new ProgramTypes(
                key -> inputs.read(Kinds.MODEL, Key.WHOLE, Model.DEFINITION, key),
                inputs.read(Kinds.TYPES, Addresses.key(entry)),
                architecture);
        signatures = new SourceSignatures(this);
    }

    public Flavor flavor() {
        return flavor;
    }

    public boolean isReadable() {
        return flavor == Flavor.READABLE;
    }

    /** Of the function that is being written. */
    public long entry() {
        return entry;
    }

    public ProgramTypes types() {
        return types;
    }

    /** Notes that the C may behave otherwise than the original if something is not so. */
    public void guess(String what) {
        guesses.add(what);
    }

    /** Whether it is a dynamically linked program, and imports nothing that speaks of threads. */
    public boolean seemsSingleThreaded() {
        return importOf("__libc_start_main").isPresent() && !ask(Model.IMPORTS_ANY, THREAD_FUNCTIONS);
    }

    /** For C that reads memory at another moment than the original does. */
    public void guessNoRace() {
        guess("no other thread or signal handler changes what it is reading");
    }

    public SortedSet<String> guesses() {
        return Collections.unmodifiableSortedSet(guesses);
    }

    /** Says that something in the model has no effect here. */
    public void ignore(long address, String what) {
        if (isReadable()) {
            inputs.report(Diagnostic.warning("declaration-ignored", address, what));
        }
    }

    public SourceSignature signatureOf(long function) {
        return signatures.of(function);
    }

    /** The symbol that each identifier of an import stands for, of those that were mentioned so far. */
    public Map<String, String> imports() {
        return Collections.unmodifiableMap(imports);
    }

    void mentionImport(String identifier, String symbol) {
        imports.put(identifier, symbol);
    }

    @SuppressWarnings("unchecked") // The key has the selector's name, which decides the type.
    public <R> R ask(Selector<Model, R> selector, String argument) {
        return (R) answers.computeIfAbsent(
                Map.entry(selector.name(), argument),
                unused -> inputs.read(Kinds.MODEL, Key.WHOLE, selector, argument));
    }

    public <R> R ask(Selector<Model, R> selector, long address) {
        return ask(selector, Addresses.digits(address));
    }

    /** What the function's own declarations say of its inside. */
    public Declarations.Notes notes() {
        return ask(Model.NOTES, entry);
    }

    public Layout layout() {
        return layout;
    }

    public LibraryTypes libraryTypes() {
        return architecture.platform().libraryTypes();
    }

    public CDialect dialect() {
        return CDialect.of(architecture);
    }

    public Architecture architecture() {
        return architecture;
    }

    /** The identifiers of the functions that were mentioned so far. */
    public SortedMap<Long, String> names() {
        return Collections.unmodifiableSortedMap(names);
    }

    /** What stands in the text for the function at an address, if one starts there. */
    public Optional<String> mention(long address) {
        if (!layout.isCode(address)) {
            return Optional.empty();
        }
        return ask(Model.NAME, address).map(name -> {
            names.put(address, Identifiers.ofFunction(shown(name), address, flavor));
            return Marks.function(address);
        });
    }

    /** A symbol, or its meaning as an identifier if it is mangled. */
    String shown(String symbol) {
        return demangled(symbol).map(Demangled::identifier).orElse(symbol);
    }

    public Optional<Demangled> demangled(String symbol) {
        return symbol.startsWith("_Z") || symbol.startsWith("_R") ? ask(Model.DEMANGLED, symbol) : Optional.empty();
    }

    public Cfg cfgOf(long entry) {
        return inputs.read(Kinds.CFG, Addresses.key(entry));
    }

    /** The name of the variable that starts at an address, as part of an identifier. */
    public Optional<String> variableAt(long address) {
        return Optional.ofNullable(ask(Model.GLOBAL, address).get(address))
                .map(Declarations.Declared::name)
                .or(() -> inputs.read(Kinds.BINARY, Key.WHOLE, Image.VARIABLE, Addresses.digits(address)))
                .map(Identifiers::plain);
    }

    public Prototype prototypeOf(long entry) {
        return prototypes.computeIfAbsent(entry, unused -> inputs.read(Kinds.PROTOTYPE, Addresses.key(entry)));
    }

    public LibraryFunction libraryFunction(String name) {
        return importOf(name).map(LibraryTable::of).orElse(LibraryFunction.UNKNOWN);
    }

    /** A library's call of its own function through a slot, or a call of a patch, was a plain call in the source. */
    public Optional<Long> definitionOf(String imported) {
        return importOf(imported).flatMap(Import::ownFunction);
    }

    Optional<Import> importOf(String name) {
        return ask(Model.IMPORT, name);
    }

    /** The text at an address that nothing writes, without the zero that ends it. */
    public Optional<byte[]> stringAt(long address) {
        for (int size :
                layout.isReadOnly(address) && wideStringAt(address).isEmpty() ? STRING_READS : List.<Integer>of()) {
            byte[] bytes = bytesAt(address, size);
            for (int i = 0; i < bytes.length; i++) {
                if (bytes[i] == 0) {
                    return Optional.of(Arrays.copyOf(bytes, i)).filter(Program::isText);
                }
            }
        }
        return Optional.empty();
    }

    /** Likewise in UTF-16. */
    public Optional<String> wideStringAt(long address) {
        return architecture.platform().hasWideStrings() && layout.isReadOnly(address)
                ? STRING_READS.stream()
                        .flatMap(size -> Strings.wideAt(bytesAt(address, size), 0).stream())
                        .findFirst()
                : Optional.empty();
    }

    /** The bits of a number of up to 8 bytes that nothing writes. */
    public OptionalLong constantAt(long address, int size) {
        byte[] bytes = layout.isReadOnly(address) ? bytesAt(address, size) : new byte[0];
        return bytes.length < size
                ? OptionalLong.empty()
                : OptionalLong.of(ByteBuffer.wrap(Arrays.copyOf(bytes, Long.BYTES))
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .getLong());
    }

    /** The address that a word holds which only the loader writes. */
    public Optional<Long> pointerAt(long address) {
        return pointers.computeIfAbsent(
                address,
                unused -> Image.readPointer(inputs, Kinds.BINARY, address)
                        .or(() -> new Globals(this).standInAt(address)));
    }

    /** The address of the program that a value is, or may be where addresses are plain numbers. */
    public OptionalLong addressIn(Node value) {
        boolean isNumber = !layout.positionIndependent()
                && value.is(Op.CONSTANT)
                && value.type().equals(Basic.U64)
                && layout.readOnly().stream()
                        .anyMatch(range -> range.start() <= value.number()
                                && (!isReadable() || value.number() < range.end() + MOST_DATA));
        return value.is(Op.ADDRESS) || isNumber ? OptionalLong.of(value.number()) : OptionalLong.empty();
    }

    public byte[] bytesAt(long address, int size) {
        return Image.read(inputs, Kinds.BINARY, address, size);
    }

    private static boolean isText(byte[] bytes) {
        return new String(bytes, UTF_8).chars().allMatch(Strings::isPrintable);
    }
}
