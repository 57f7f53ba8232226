package dev.pipeline.containers.image;

import dev.pipeline.containers.model.Range;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;

/**
 * A range of code that an unwind table describes.
 *
 * @param end the first address after the range
 * @param description where the table's entry for it lies
 * @param cfa the rule at {@code start}. At a function's entry it is what a call leaves behind; a part that was split
 *     off, such as {@code f.cold}, starts with its parent's frame in place
 */
public record Frame(
        long start, long end, long description, Optional<Handlers> handlers, boolean isSignalFrame, Cfa cfa) {
    /**
     * A table of exception handlers and clean-ups: the language-specific data area, or LSDA.
     *
     * @param personality the routine that reads it, or if {@code isIndirect} the word that points to that
     * @param callSites the rows that name a landing pad, in the order of their addresses
     * @param pushed from each address on, the bytes of pushed arguments that the unwinder pops before it lands
     */
    public record Handlers(
            long table,
            long personality,
            boolean isIndirect,
            List<CallSite> callSites,
            NavigableMap<Long, Long> pushed) {}

    /** An exception from a call in this range lands at the pad. */
    public record CallSite(Range range, long landingPad) {}

    /** How to find the canonical frame address: the stack pointer before the call. */
    public sealed interface Cfa {}

    /** A register, by its DWARF number, plus an offset. */
    public record RegisterOffset(int register, long offset) implements Cfa {}

    /** A DWARF expression, or no rule at all. */
    public record Expression() implements Cfa {}

    public boolean contains(long address) {
        return address >= start && address < end;
    }
}
