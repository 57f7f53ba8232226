package dev.pipeline.pipes.flow.program;

import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.model.Range;
import dev.pipeline.containers.model.UserModel;
import dev.pipeline.engine.TargetFailure;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.library.LibraryFunction;
import dev.pipeline.pipes.library.LibraryTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The program being searched, with what is known so far of its functions. */
public final class Program {
    public final Architecture architecture;
    public final Memory memory;
    public final FunctionSymbols symbols;
    public final Extents extents;
    public final Linkage linkage;
    public final Sweep sweep;
    public final Effort effort;

    /** Entries that nothing runs across: a jump or fall-through to one is a tail call. */
    public final AddressSet entries;

    /** Entries that only a pointer or a gap suggests. One may be wrong, so it never cuts another function short. */
    public final AddressSet guessedEntries;

    /** Entries that only an unwind table gives, which may yet prove to be parts of other functions. */
    public final AddressSet unconfirmed;

    /** The code addresses that words of data hold. */
    public final AddressSet dataPointers;

    public final AddressSet noreturn;

    private final Map<Long, List<Long>> statedJumps = new HashMap<>();
    private final Map<Long, Boolean> statedFunctions = new HashMap<>();
    private final Map<String, Boolean> statedImports = new HashMap<>();

    public Program(Image image, Architecture architecture, UserModel user) {
        this.architecture = architecture;
        memory = new Memory(image, architecture);
        symbols = new FunctionSymbols(image);
        extents = new Extents(image, architecture, memory, symbols);
        linkage = new Linkage(image, memory, extents);
        entries = memory.newCodeSet();
        guessedEntries = memory.newCodeSet();
        unconfirmed = memory.newCodeSet();
        dataPointers = memory.newCodeSet();
        noreturn = memory.newCodeSet();
        sweep = new Sweep(image, architecture, memory, this::around);
        effort = new Effort(memory.layout().code());
        user.jumps().forEach(jump -> statedJumps.put(jump.at(), jump.targets()));
        user.functions().forEach(facts -> facts.noreturn().ifPresent(is -> statedFunctions.put(facts.entry(), is)));
        user.imports().forEach(facts -> facts.noreturn().ifPresent(is -> statedImports.put(facts.name(), is)));
        statedFunctions.forEach((entry, is) -> {
            if (is) {
                noreturn.add(entry);
            }
        });
    }

    public boolean isPositionIndependent() {
        return memory.layout().positionIndependent();
    }

    public Optional<List<Long>> statedTargets(long jump) {
        return Optional.ofNullable(statedJumps.get(jump));
    }

    /** Whether the user says if the function returns. */
    public boolean isStated(long entry) {
        return statedFunctions.containsKey(entry);
    }

    public boolean isNoreturn(Callee callee) {
        if (callee instanceof Callee.Imported imported) {
            Boolean stated = statedImports.get(imported.name());
            return stated != null ? stated : known(imported).has(LibraryFunction.Trait.NORETURN);
        }
        return callee instanceof Callee.Local local && noreturn.contains(local.entry());
    }

    public boolean exitsOnStatus(Callee callee) {
        return callee instanceof Callee.Imported imported
                && known(imported).has(LibraryFunction.Trait.EXITS_ON_STATUS)
                && !statedImports.containsKey(imported.name());
    }

    private LibraryFunction known(Callee.Imported imported) {
        return LibraryTable.of(imported.name(), linkage.isStandard(imported.name()));
    }

    /** The code that belongs to the function at an entry: its extent, or else all up to the next function. */
    public Range homeOf(long entry) {
        Extents.Extent extent = extents.at(entry);
        return extent != null
                ? extent.range()
                : new Range(entry, Math.max(entry + 1, Math.min(entries.next(entry + 1), extents.nextStart(entry))));
    }

    /** The extent that holds an address, or else the code between the nearest extents or entries. */
    public Range around(long address) {
        Range home = homeOf(address);
        return extents.at(address) != null
                ? home
                : new Range(Math.max(entries.previous(address), extents.previousEnd(address)), home.end());
    }

    /** Whether an extent may hold the cold blocks of some function. */
    public boolean mayBePart(Extents.Extent extent) {
        long start = extent.range().start();
        return !entries.contains(start) || unconfirmed.contains(start);
    }

    /**
     * Keeps the search linear in the size of the code. It goes over code again for each function that shares it and for
     * each thing learned, so a program can be built to need the square of its size. A step is an instruction decoded, an
     * edge added or a function reviewed.
     */
    public static final class Effort {
        private static final long BASE_STEPS = 10_000_000;
        private static final int STEPS_PER_BYTE = 16;

        private final long limit;
        private long spent;

        Effort(List<Range> code) {
            limit = BASE_STEPS
                    + STEPS_PER_BYTE * code.stream().mapToLong(Range::size).sum();
        }

        public void spend(int steps, long near) {
            spent += steps;
            if (spent > limit) {
                throw new TargetFailure(
                        ("the search for functions passed its limit of %d steps near 0x%x: very many functions"
                                        + " share code there, or very many jumps share targets; if the code is packed, unpack it first")
                                .formatted(limit, near));
            }
        }
    }
}
