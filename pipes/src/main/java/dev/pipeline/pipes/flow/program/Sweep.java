package dev.pipeline.pipes.flow.program;

import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.model.Range;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.machine.Access;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.Semantics;
import dev.pipeline.pipes.track.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Where instructions start when code is read straight through, and which addresses they compute. It tells a table's
 * entries from the data after them. Code is swept on demand, and once.
 */
public final class Sweep {
    private final Architecture architecture;
    private final Memory memory;
    private final LongFunction<Range> around;
    private final AddressSet swept;
    private final AddressSet starts;
    private final AddressSet referenced;
    /** The instructions that index an array at a fixed address, by that address. */
    private final NavigableMap<Long, List<Long>> indexers = new TreeMap<>();

    private final Image image;
    private @Nullable AddressSet referencedAnywhere;

    /** @param around gives the stretch of code that an address is in, from a start that is known */
    Sweep(Image image, Architecture architecture, Memory memory, LongFunction<Range> around) {
        this.image = image;
        this.architecture = architecture;
        this.memory = memory;
        this.around = around;
        swept = memory.newCodeSet();
        starts = memory.newCodeSet();
        referenced = new AddressSet(memory.ranges());
    }

    public boolean startsInstruction(long address) {
        include(address);
        return starts.contains(address);
    }

    /** Sweeps the code around an address. */
    public void include(long address) {
        if (memory.isCode(address) && !swept.contains(address)) {
            cover(around.apply(address));
        }
    }

    /** Whether code that was swept computes this address, as it does for the start of a table of offsets. */
    public boolean isReferenced(long address) {
        return referenced.contains(address);
    }

    /** Whether any code or pointer names this address. The first question costs a pass over the whole program. */
    public boolean isReferencedAnywhere(long address) {
        if (referencedAnywhere == null) {
            Sweep whole = new Sweep(image, architecture, memory, around);
            memory.layout().code().forEach(whole::cover);
            image.relocations().forEach(relocation -> whole.referenced.add(relocation.addend()));
            referencedAnywhere = whole.referenced;
        }
        return referencedAnywhere.contains(address);
    }

    /** The first address in a range that the code around an instruction indexes as a table. */
    public OptionalLong tableOf(long instruction, Range range) {
        include(instruction);
        Range code = around.apply(instruction);
        return indexers.subMap(range.start(), range.end()).entrySet().stream()
                .filter(table -> table.getValue().stream().anyMatch(code::contains))
                .mapToLong(Map.Entry::getKey)
                .findFirst();
    }

    private void noteTables(Instruction instruction) {
        for (Access access : instruction.semantics().accesses()) {
            access.sum()
                    .filter(sum -> sum.base() == Access.Sum.ABSENT && sum.scale() == Long.BYTES)
                    .ifPresent(sum -> indexers.computeIfAbsent(sum.displacement(), unused -> new ArrayList<>())
                            .add(instruction.address()));
        }
    }

    private void cover(Range range) {
        long at = range.start();
        State state = State.onEntry(architecture);
        boolean hasPages = false;
        while (at < range.end()) {
            Instruction instruction = memory.decode(at);
            starts.add(at);
            referenced.add(state.addressTakenBy(instruction));
            noteTables(instruction);
            hasPages |= instruction.has(Semantics.Trait.NAMES_PAGE);
            if (hasPages) {
                state.run(instruction);
            }
            if (hasPages
                    && instruction.flow() != Semantics.Flow.NEXT
                    && around.apply(at).end() == instruction.end()) {
                state = State.onEntry(architecture);
                hasPages = false;
            }
            at = instruction.isUnlikely()
                    ? Math.max(at + architecture.instructionSet().alignment(), memory.skipPadding(at, range.end()))
                    : instruction.end();
        }
        swept.add(range);
    }
}
