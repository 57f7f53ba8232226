package dev.pipeline.containers.elf;

import dev.pipeline.containers.image.Cursor;
import dev.pipeline.containers.image.Frame;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.image.Lazy;
import dev.pipeline.containers.image.Relocation;
import dev.pipeline.containers.image.Segment;
import dev.pipeline.containers.image.Segments;
import dev.pipeline.containers.image.Symbol;
import dev.pipeline.containers.model.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * A 64-bit little-endian ELF program or library, seen as its loader sees it: section headers are optional. Immutable.
 * Tables are read on first use, so any method that reads one the loader needs may throw {@link MalformedImage}.
 */
public final class ElfFile implements Image {
    public static final int TYPE_EXECUTABLE = 2;
    public static final int TYPE_SHARED = 3;

    private static final Pattern SYSTEM_VERSION = Pattern.compile("(GLIBC|GLIBCXX|CXXABI|GCC)_.*");

    private final byte[] file;
    private final Header header;
    private final List<ProgramHeader> programHeaders;
    private final Segments loaded;
    private final Lazy<DynamicTable> dynamic;
    private final Lazy<List<Section>> sections;
    private final Lazy<List<Symbol>> symbols;
    private final Lazy<List<Symbol>> dynamicSymbols;
    private final Lazy<Map<Long, Long>> pointers = new Lazy<>(this::sealedPointers);
    private final Lazy<Map<Long, String>> variables = new Lazy<>(() -> Image.variablesOf(dynamicSymbols(), symbols()));
    private final Lazy<Boolean> hasLibcVersions = new Lazy<>(() -> dynamicSymbols().stream()
            .flatMap(symbol -> symbol.version().stream())
            .anyMatch(version -> version.startsWith("GLIBC_")));
    private final Lazy<List<Relocation>> relocations;
    private final Lazy<List<Frame>> frames;

    private ElfFile(byte[] file) {
        this.file = file;
        header = Header.read(file);
        programHeaders = header.programHeaders(file);
        loaded = new Segments(
                file,
                programHeaders.stream()
                        .filter(each -> each.type() == ProgramHeader.LOAD)
                        .map(each -> new Segment(
                                each.address(), each.fileOffset(), each.fileSize(), each.memorySize(), each.flags()))
                        .toList());
        dynamic = new Lazy<>(() -> new DynamicTable(loaded, programHeader(ProgramHeader.DYNAMIC)));
        sections = new Lazy<>(() -> SectionTable.sections(file, header, loaded));
        symbols = new Lazy<>(() -> SectionTable.symbols(file, sections()));
        dynamicSymbols = new Lazy<>(() -> DynamicSymbols.read(dynamic.get()));
        relocations = new Lazy<>(() -> Relocations.read(loaded, dynamic.get(), dynamicSymbols()));
        frames = new Lazy<>(
                () -> FrameTable.read(loaded, programHeader(ProgramHeader.GNU_EH_FRAME), section(".eh_frame")));
    }

    /** A program, a library or an object file. */
    public static Image read(byte[] bytes) {
        return Header.read(bytes).type() == Header.TYPE_OBJECT ? ObjectLinker.link(bytes) : parse(bytes);
    }

    /** Checks the file header and the segments, and throws {@link MalformedImage} with the cause if they are bad. */
    public static ElfFile parse(byte[] bytes) {
        return new ElfFile(bytes);
    }

    @Override
    public List<Root> roots() {
        List<Root> roots = new ArrayList<>();
        initFunction().ifPresent(address -> roots.add(new Root(address, "the init function")));
        finiFunction().ifPresent(address -> roots.add(new Root(address, "the fini function")));
        for (List<Long> array : List.of(preinitArray(), initArray(), finiArray())) {
            array.forEach(address -> roots.add(new Root(address, "a constructor or destructor")));
        }
        frames().stream()
                .flatMap(frame -> frame.handlers().stream())
                .filter(handlers -> !handlers.isIndirect())
                .map(Frame.Handlers::personality)
                .distinct()
                .filter(address ->
                        dynamicSymbols().stream().noneMatch(symbol -> !symbol.isDefined() && symbol.value() == address))
                .forEach(address -> roots.add(new Root(address, "a personality routine")));
        return roots;
    }

    /** A library may have an interpreter, and a static program may be position independent. Only a program has {@code DT_DEBUG}. */
    @Override
    public boolean isLibrary() {
        return isPositionIndependent()
                && dynamicValue(DynamicEntry.DEBUG).isEmpty()
                && (dynamicValue(DynamicEntry.SONAME).isPresent()
                        || interpreter().isEmpty());
    }

    @Override
    public List<Range> codeSections() {
        return rangesOf(section -> section.isExecutable() && isCode(section.address()));
    }

    @Override
    public List<Range> dataSections() {
        return codeSections().isEmpty()
                ? segments().stream()
                        .map(segment -> new Range(segment.address(), segment.address() + segment.fileSize()))
                        .toList()
                : rangesOf(Section::holdsOwnData);
    }

    @Override
    public List<Range> stubSections() {
        return rangesOf(
                section -> section.name().startsWith(".plt") || section.name().equals(".iplt"));
    }

    @Override
    public boolean mixesCodeAndData() {
        return programHeader(ProgramHeader.GNU_EH_FRAME)
                        .filter(found -> isCode(found.address()))
                        .isPresent()
                || segments().stream().anyMatch(segment -> segment.isExecutable() && segment.fileOffset() == 0);
    }

    /** Where the C library has versions, a symbol without one is another library's. */
    @Override
    public boolean isFromSystem(Symbol imported) {
        return imported.version().map(SYSTEM_VERSION.asMatchPredicate()::test).orElseGet(() -> !hasLibcVersions.get());
    }

    @Override
    public boolean isSealed(long address) {
        return programHeaders.stream()
                .anyMatch(each -> each.type() == ProgramHeader.GNU_RELRO
                        && address >= each.address()
                        && address - each.address() < each.memorySize());
    }

    @Override
    public Optional<Long> pointerAt(long address) {
        return Optional.ofNullable(pointers.get().get(address));
    }

    @Override
    public Optional<String> variableAt(long address) {
        return Optional.ofNullable(variables.get().get(address));
    }

    @Override
    public Relocation.Fill fillOf(Relocation relocation) {
        return Relocations.fillOf(relocation, machine());
    }

    @Override
    public byte[] bytes() {
        return file;
    }

    @Override
    public Optional<byte[]> debugFile() {
        return Optional.of(bytes());
    }

    @Override
    public int headersSize() {
        return 64 + 56 * programHeaders.size();
    }

    public int size() {
        return file.length;
    }

    @Override
    public int machine() {
        return header.machine();
    }

    /** {@link #TYPE_EXECUTABLE} or {@link #TYPE_SHARED}, which includes position-independent programs. */
    public int type() {
        return header.type();
    }

    @Override
    public boolean isPositionIndependent() {
        return type() == TYPE_SHARED;
    }

    @Override
    public long entry() {
        return header.entry();
    }

    public Optional<String> interpreter() {
        return programHeader(ProgramHeader.INTERP)
                .map(found ->
                        new Cursor(file, found.fileOffset(), found.fileSize(), "the interpreter's name").string());
    }

    @Override
    public Optional<String> buildId() {
        return programHeaders.stream()
                .filter(found -> found.type() == ProgramHeader.NOTE)
                .flatMap(found -> Notes.buildId(file, found).stream())
                .findFirst();
    }

    public List<ProgramHeader> programHeaders() {
        return programHeaders;
    }

    public Optional<ProgramHeader> programHeader(int type) {
        return programHeaders.stream().filter(found -> found.type() == type).findFirst();
    }

    @Override
    public List<Segment> segments() {
        return loaded.segments();
    }

    @Override
    public Optional<Segment> segmentAt(long address) {
        return loaded.segmentAt(address);
    }

    @Override
    public byte[] bytesAt(long address, int length) {
        return loaded.bytesAt(address, length);
    }

    /** In table order; empty if the headers are missing or damaged. No executable one runs past its segment. */
    public List<Section> sections() {
        return sections.get();
    }

    public Optional<Section> section(String name) {
        return sections().stream().filter(found -> found.name().equals(name)).findFirst();
    }

    public List<DynamicEntry> dynamicEntries() {
        return dynamic.get().entries();
    }

    public OptionalLong dynamicValue(long tag) {
        return dynamic.get().value(tag);
    }

    /** The text of each entry with a tag that names a string, such as {@link DynamicEntry#RUNPATH}. */
    public List<String> dynamicStrings(long tag) {
        return dynamic.get().strings(tag);
    }

    public List<String> needed() {
        return dynamicStrings(DynamicEntry.NEEDED);
    }

    @Override
    public List<Symbol> symbols() {
        return symbols.get();
    }

    @Override
    public List<Symbol> dynamicSymbols() {
        return dynamicSymbols.get();
    }

    @Override
    public List<Relocation> relocations() {
        return relocations.get();
    }

    public OptionalLong initFunction() {
        return dynamicValue(DynamicEntry.INIT);
    }

    public OptionalLong finiFunction() {
        return dynamicValue(DynamicEntry.FINI);
    }

    /** The functions' addresses, in table order. */
    public List<Long> preinitArray() {
        return functionArray(DynamicEntry.PREINIT_ARRAY, DynamicEntry.PREINIT_ARRAYSZ, ".preinit_array");
    }

    /** The functions' addresses, in table order. */
    public List<Long> initArray() {
        return functionArray(DynamicEntry.INIT_ARRAY, DynamicEntry.INIT_ARRAYSZ, ".init_array");
    }

    /** The functions' addresses, in table order: they run last to first. */
    public List<Long> finiArray() {
        return functionArray(DynamicEntry.FINI_ARRAY, DynamicEntry.FINI_ARRAYSZ, ".fini_array");
    }

    @Override
    public List<Frame> frames() {
        return frames.get();
    }

    private List<Range> rangesOf(Predicate<Section> test) {
        return sections().stream()
                .filter(test)
                .map(section -> new Range(section.address(), section.address() + section.size()))
                .toList();
    }

    private List<Long> functionArray(long addressTag, long sizeTag, String sectionName) {
        OptionalLong address = dynamicValue(addressTag);
        if (address.isPresent()) {
            Cursor words = dynamic.get().table(addressTag, sizeTag, sectionName);
            return FunctionArray.read(words, address.getAsLong(), relocations());
        }
        // A static program has no dynamic table, and only the section tells where its array is.
        return section(sectionName)
                .filter(found -> dynamicEntries().isEmpty())
                .map(found -> {
                    Cursor words = loaded.from(found.address(), sectionName);
                    long size = Math.max(0, Math.min(found.size(), words.remaining()));
                    return FunctionArray.read(words.take(size), found.address(), List.of());
                })
                .orElse(List.of());
    }
}
