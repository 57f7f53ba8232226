package dev.pipeline.pipes.flow.program;

import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.image.Relocation;
import dev.pipeline.containers.image.Symbol;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Range;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.Semantics;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** What the dynamic linker binds: imports, the slots and stubs that lead to them, and relocated pointers to code. */
public final class Linkage {

    private final Image image;
    private final Memory memory;
    private final Extents extents;
    private final List<Range> stubSections;
    private final boolean hasSections;

    private final Map<Long, Callee> bySlot = new HashMap<>();
    private final Map<Long, Optional<Callee>> byStub = new HashMap<>();
    private final Map<Long, Long> relocated = new HashMap<>();
    private final Map<String, Optional<String>> firstVersions = new HashMap<>();
    private final SortedMap<String, List<Long>> slots = new TreeMap<>();
    private final Map<Long, Symbol> replaceable = new HashMap<>();
    private final Set<String> untyped = new HashSet<>();
    private final Set<String> standard = new HashSet<>();
    private final Set<Long> standIns = new HashSet<>();
    private final SortedSet<Long> resolvers = new TreeSet<>();

    Linkage(Image image, Memory memory, Extents extents) {
        this.memory = memory;
        this.extents = extents;
        this.image = image;
        hasSections = !image.codeSections().isEmpty();
        stubSections = image.stubSections();
        for (Relocation relocation : image.relocations()) {
            Relocation.Fill fill = image.fillOf(relocation);
            relocated.put(
                    relocation.address(), fill == Relocation.Fill.ADDRESS ? relocation.addend() : Instruction.NONE);
            if (fill == Relocation.Fill.RESOLVED) {
                resolvers.add(relocation.addend());
            } else if (fill == Relocation.Fill.ADDRESS
                    && image.isSealed(relocation.address())
                    && extents.isFramed(relocation.addend())) {
                // Rust calls the functions of other crates through such slots.
                bySlot.put(relocation.address(), new Callee.Local(relocation.addend()));
            } else if (fill != Relocation.Fill.OTHER
                    && fill != Relocation.Fill.DESCRIPTOR
                    && relocation.symbol().isPresent()) {
                bind(relocation, relocation.symbol().get(), fill);
            }
        }
    }

    private void bind(Relocation relocation, Symbol symbol, Relocation.Fill fill) {
        if (symbol.isDefined()) {
            relocated.put(relocation.address(), symbol.value() + relocation.addend());
            if (fill == Relocation.Fill.SLOT
                    && symbol.type() == Symbol.Type.FUNCTION
                    && memory.isCode(symbol.value())) {
                bySlot.put(relocation.address(), new Callee.Local(symbol.value()));
                if (image.isLibrary()) {
                    replaceable.put(relocation.address(), symbol);
                }
            }
        } else if (!symbol.name().isEmpty() && (symbol.isFunction() || symbol.type() == Symbol.Type.NONE)) {
            // Names that are not UTF-8 may read alike, and must not share a slot.
            String name = symbol.name().contains("\uFFFD")
                    ? symbol.name() + "_" + Addresses.digits(relocation.address())
                    : importName(symbol);
            List<Long> own = slots.computeIfAbsent(name, unused -> new ArrayList<>());
            if (fill == Relocation.Fill.SLOT) {
                own.add(relocation.address());
                bySlot.put(relocation.address(), new Callee.Imported(name));
            }
            if (!symbol.isFunction()) {
                untyped.add(name);
            }
            if (image.isFromSystem(symbol)) {
                standard.add(name);
            }
            standIns.add(symbol.value());
        }
    }

    private String importName(Symbol symbol) {
        Optional<String> first = firstVersions.computeIfAbsent(symbol.name(), unused -> symbol.version());
        return first.equals(symbol.version())
                ? symbol.name()
                : symbol.name() + "@" + symbol.version().orElse("");
    }

    /** The slots of each import. A symbol with no type counts only if it is among those called. */
    public SortedMap<String, List<Long>> imports(Set<String> called) {
        SortedMap<String, List<Long>> imports = new TreeMap<>(slots);
        imports.keySet().removeIf(name -> untyped.contains(name) && !called.contains(name));
        return imports;
    }

    /** Whether an import is the system's.  */
    public boolean isStandard(String name) {
        return standard.contains(name);
    }

    public SortedSet<Long> resolvers() {
        return resolvers;
    }

    /** The addresses in the program that relocations put in its data, in no order. */
    public Map<Long, Long> relocatedPointers() {
        return Collections.unmodifiableMap(relocated);
    }

    /** The address in the program that a word holds once it is loaded, or {@link Instruction#NONE}. */
    public long pointerAt(long address) {
        Long pointer = relocated.get(address);
        if (pointer != null) {
            return pointer;
        }
        return memory.layout().positionIndependent() ? Instruction.NONE : memory.number(address, Long.BYTES);
    }

    /** The slot by which a call or jump reaches a library's own function, with the symbol that the dynamic linker looks up for it. */
    public Optional<Map.Entry<Long, Symbol>> replaceableSlotOf(Instruction jump) {
        long target = jump.relative();
        long slot = throughStub(target).isPresent()
                ? memory.decoderAt(target).stubSlot(target).orElseThrow()
                : target;
        return Optional.ofNullable(replaceable.get(slot)).map(symbol -> Map.entry(slot, symbol));
    }

    public List<Long> replaceableFunctions() {
        return replaceable.values().stream().map(Symbol::value).toList();
    }

    public Callee throughSlot(long slot) {
        return bySlot.getOrDefault(slot, new Callee.Indirect());
    }

    /** Whom the linker's stub at an address leads to, if there is one and the symbol decides that. */
    public Optional<Callee> throughStub(long address) {
        if (hasSections ? !isStubSection(address) : !memory.isCode(address)) {
            return Optional.empty();
        }
        Optional<Callee> callee = byStub.get(address);
        if (callee == null) {
            OptionalLong slot = memory.decoderAt(address).stubSlot(address);
            callee = slot.isPresent() && (hasSections || !isWholeFunction(address))
                    ? Optional.ofNullable(bySlot.get(slot.getAsLong()))
                    : Optional.empty();
            byStub.put(address, callee);
        }
        return callee;
    }

    /** A function that only jumps to an import looks like a stub, but its extent ends right after the jump. */
    private boolean isWholeFunction(long address) {
        Extents.Extent extent = extents.at(address);
        Instruction jump = memory.decode(address);
        while (jump.flow() == Semantics.Flow.NEXT) {
            jump = memory.decode(jump.end());
        }
        return extent != null
                && extent.range().start() == address
                && extent.range().end() == jump.end();
    }

    public boolean isStub(long address) {
        return isStubSection(address) || throughStub(address).isPresent();
    }

    boolean isStubSection(long address) {
        for (Range section : stubSections) {
            if (section.contains(address)) {
                return true;
            }
        }
        return false;
    }

    /** Whether this is a stub that serves as its import's address. */
    public boolean standsForImport(long address) {
        return standIns.contains(address);
    }
}
