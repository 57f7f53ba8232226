package dev.pipeline.containers.image;

import dev.pipeline.containers.model.Range;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** An image that a reader has worked out whole, for the formats that are not recompiled. Its reader fills the lists. */
public final class LoadedImage implements Image {
    public final List<Root> roots = new ArrayList<>();
    public final List<Range> codeSections = new ArrayList<>();
    public final List<Range> dataSections = new ArrayList<>();
    public final List<Range> stubSections = new ArrayList<>();
    public final List<Symbol> symbols = new ArrayList<>();
    public final List<Symbol> dynamicSymbols = new ArrayList<>();
    public final List<Frame> frames = new ArrayList<>();
    public final Set<Symbol> fromSystem = new HashSet<>();

    private final byte[] file;
    private final Segments loaded;
    private final Facts facts;
    private final NavigableMap<Long, Relocation> relocations = new TreeMap<>();
    private final Lazy<Map<Long, Long>> pointers = new Lazy<>(this::sealedPointers);
    private final Lazy<Map<Long, String>> variables = new Lazy<>(() -> Image.variablesOf(dynamicSymbols, symbols));

    /** What the file's header says. */
    public record Facts(
            int machine,
            boolean isPositionIndependent,
            boolean isLibrary,
            long entry,
            Optional<String> buildId,
            Optional<byte[]> debugFile) {}

    public LoadedImage(byte[] file, Segments loaded, Facts facts) {
        this.file = file;
        this.loaded = loaded;
        this.facts = facts;
    }

    /** Says that a word holds an address of the image. */
    public void addPointer(long word, long address) {
        relocations.put(word, new Relocation(word, Relocation.PACKED_RELATIVE, Optional.empty(), address));
    }

    /** Says that a word holds a symbol's address, and that the program never changes it. */
    public void addSlot(long word, Symbol symbol) {
        relocations.put(word, new Relocation(word, 0, Optional.of(symbol), 0));
    }

    @Override
    public byte[] bytes() {
        return file;
    }

    @Override
    public Optional<byte[]> debugFile() {
        return facts.debugFile;
    }

    @Override
    public int machine() {
        return facts.machine;
    }

    @Override
    public boolean isPositionIndependent() {
        return facts.isPositionIndependent;
    }

    @Override
    public boolean isLibrary() {
        return facts.isLibrary;
    }

    @Override
    public long entry() {
        return facts.entry;
    }

    @Override
    public List<Root> roots() {
        return roots;
    }

    @Override
    public Optional<String> buildId() {
        return facts.buildId;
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
    public int headersSize() {
        return 0;
    }

    @Override
    public byte[] bytesAt(long address, int length) {
        return loaded.bytesAt(address, length);
    }

    @Override
    public List<Range> codeSections() {
        return codeSections;
    }

    @Override
    public List<Range> dataSections() {
        return dataSections;
    }

    @Override
    public List<Range> stubSections() {
        return stubSections;
    }

    @Override
    public boolean mixesCodeAndData() {
        return dataSections.stream().anyMatch(range -> isCode(range.start()));
    }

    @Override
    public List<Symbol> symbols() {
        return symbols;
    }

    @Override
    public List<Symbol> dynamicSymbols() {
        return dynamicSymbols;
    }

    @Override
    public boolean isFromSystem(Symbol imported) {
        return fromSystem.contains(imported);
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
    public List<Relocation> relocations() {
        return List.copyOf(relocations.values());
    }

    @Override
    public boolean isSealed(long address) {
        return segmentAt(address).filter(segment -> !segment.isWritable()).isPresent();
    }

    @Override
    public Relocation.Fill fillOf(Relocation relocation) {
        return relocation.symbol().isPresent() ? Relocation.Fill.SLOT : Relocation.Fill.ADDRESS;
    }

    @Override
    public List<Frame> frames() {
        return frames;
    }
}
