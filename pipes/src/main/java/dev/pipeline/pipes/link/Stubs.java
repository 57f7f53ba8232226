package dev.pipeline.pipes.link;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.cfg.Block;
import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.elf.ElfFile;
import dev.pipeline.containers.image.Relocation;
import dev.pipeline.containers.image.Symbol;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.object.ObjectSymbols;
import dev.pipeline.engine.BadInput;
import dev.pipeline.pipes.arch.Linkable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Puts jumps into the erased code, so that a library can call a function at the address that it always had. */
final class Stubs {
    private static final int ISLAND_REACH = 130;

    private final ElfFile original;
    private final OriginalCode code;
    private final Linkable platform;
    private final Output output;

    /** The length of the shortest jump that reaches all of the addition. */
    private final int longJump;

    private final Map<String, Long> symbols = new HashMap<>();
    /** The bytes that hold a stub, or are promised to the start of one. */
    private final Set<Long> taken = new HashSet<>();

    private final Set<Long> jumps = new HashSet<>();

    Stubs(ElfFile original, OriginalCode code, Linkable platform, Output output, ElfFile addition) {
        addition.symbols().forEach(symbol -> symbols.put(symbol.name(), symbol.value()));
        this.original = original;
        this.code = code;
        this.platform = platform;
        this.output = output;
        long end = addition.segments().get(addition.segments().size() - 1).end();
        this.longJump = platform.jumpLengths().stream()
                .filter(length -> platform.jump(
                                length, original.segments().get(0).address(), end & -Long.BYTES)
                        .isPresent())
                .min(Integer::compare)
                .orElse(platform.jumpLengths().get(0));
    }

    /** Where a program that is not position independent takes an import's address, a PLT entry is that address. */
    static Map<Long, Symbol> importAddresses(ElfFile program) {
        Map<Long, Symbol> addresses = new TreeMap<>();
        program.dynamicSymbols().stream()
                .filter(symbol -> !symbol.isDefined() && symbol.value() != 0)
                .forEach(symbol -> addresses.put(symbol.value(), symbol));
        return addresses;
    }

    /** A function whose address is not known to be taken gets a stub too, where that is in nobody's way. */
    void write(Model model, List<Cfg> functions, Linkable.Glue glue, Set<Long> enteredByPatches) {
        glue.lazySlots()
                .forEach((row, slot) -> output.patch(
                        slot,
                        new Bytes()
                                .u64(requireNonNull(symbols.get(ObjectSymbols.binder(row))))
                                .toArray()));
        NavigableSet<Long> required = new TreeSet<>(glue.thunks());
        required.addAll(glue.patched());
        required.removeIf(entry ->
                !requireNonNull(model.functions().get(entry)).addressTaken() && !enteredByPatches.contains(entry));
        taken.addAll(required);
        importJumps(original, platform).forEach((address, jump) -> {
            if (code.isErased(address) && !taken.contains(address)) {
                put(address, jump);
            }
        });
        // Islands are chosen last, so that none takes the bytes that a cramped stub needs.
        List<Long> cramped = new ArrayList<>();
        for (long entry : required) {
            if (isFree(entry + 1, longJump - 1)) {
                jump(longJump, entry, thunk(entry));
            } else {
                cramped.add(entry);
            }
        }
        Map<Long, Cfg> byEntry = functions.stream().collect(Collectors.toMap(Cfg::entry, cfg -> cfg));
        cramped.forEach(
                entry -> LongStream.range(entry, roomEnd(entry, required)).forEach(taken::add));
        for (long entry : cramped) {
            long end = roomEnd(entry, required);
            if (!jumpByIsland(entry, end)) {
                if (glue.patched().contains(entry)) {
                    throw noRoom(entry);
                }
                keepOriginal(requireNonNull(byEntry.get(entry)), end, required);
            }
        }
        glue.thunks().forEach(this::addStub);
    }

    private long roomEnd(long entry, NavigableSet<Long> required) {
        long limit = Math.min(entry + longJump, Objects.requireNonNullElse(required.higher(entry), Long.MAX_VALUE));
        return LongStream.range(entry, limit)
                .filter(at -> !code.isErased(at))
                .findFirst()
                .orElse(limit);
    }

    private long thunk(long entry) {
        return requireNonNull(symbols.get(ObjectSymbols.thunk(entry)));
    }

    /** The jump through its slot that takes the place of each such entry. */
    static Map<Long, byte[]> importJumps(ElfFile program, Linkable platform) {
        Map<Long, Symbol> addresses = importAddresses(program);
        Map<Long, byte[]> jumps = new TreeMap<>();
        int direct = platform.slotRelocations().get(0);
        for (Relocation relocation : program.relocations()) {
            relocation
                    .symbol()
                    .filter(symbol -> relocation.rawType() == direct && symbol.equals(addresses.get(symbol.value())))
                    .ifPresent(symbol ->
                            jumps.put(symbol.value(), platform.jumpThrough(symbol.value(), relocation.address())));
        }
        return jumps;
    }

    /**
     * A function of a few bytes among many such can run as it is, since it has no room to do more than compute a little and
     * return or jump to another function.
     */
    private void keepOriginal(Cfg function, long end, Set<Long> stubbed) {
        long entry = function.entry();
        for (Block block : function.blocks().subMap(entry, end).values()) {
            for (Edge edge : block.exit().edges()) {
                long target = edge instanceof Edge.DirectBranch branch
                        ? branch.target()
                        : edge.called().orElse(null) instanceof Callee.Local callee ? callee.entry() : entry;
                boolean isInside = target >= entry && target < end;
                if (block.end() > end || !(isInside || stubbed.contains(target) || addStub(target))) {
                    throw noRoom(entry);
                }
            }
        }
        put(entry, original.bytesAt(entry, (int) (end - entry)));
    }

    /** Tells whether the function has a stub now. */
    private boolean addStub(long entry) {
        if (symbols.containsKey(ObjectSymbols.thunk(entry)) && isFree(entry, longJump)) {
            jump(longJump, entry, thunk(entry));
        }
        return jumps.contains(entry);
    }

    /** The lowest island that fits leaves the most room to the entries that follow. */
    private boolean jumpByIsland(long entry, long end) {
        int length = platform.jumpLengths().get(1);
        OptionalLong island = LongStream.rangeClosed(entry - ISLAND_REACH, entry + ISLAND_REACH)
                .filter(at -> entry + length <= end
                        && isFree(at, longJump)
                        && platform.jump(length, entry, at).isPresent())
                .findFirst();
        island.ifPresent(at -> {
            jump(length, entry, at);
            jump(longJump, at, thunk(entry));
        });
        return island.isPresent();
    }

    private void jump(int length, long from, long to) {
        jumps.add(from);
        put(from, platform.jump(length, from, to).orElseThrow(() -> noRoom(from)));
    }

    private void put(long address, byte[] bytes) {
        LongStream.range(address, address + bytes.length).forEach(taken::add);
        output.patch(address, bytes);
    }

    private boolean isFree(long start, int length) {
        return LongStream.range(start, start + length).allMatch(at -> code.isErased(at) && !taken.contains(at));
    }

    private static BadInput noRoom(long entry) {
        return Refusals.refusal("a library may call the function at " + Addresses.hex(entry)
                + ", and its neighbours leave no room for a jump there");
    }
}
