package dev.pipeline.pipes.machine;

import dev.pipeline.pipes.machine.Semantics.Flow;
import java.util.Optional;

/**
 * One machine instruction at its place in a program.
 *
 * @param relative the address that it names by its distance, as a branch or an operand, or {@link #NONE}
 * @param standsFor if it is part of a fixed sequence, such as a retpoline, the decoder's name for the instruction whose semantics it has
 */
public record Instruction(long address, long end, long relative, Semantics semantics, Optional<String> standsFor) {
    /** Stands for an address that the instruction does not have. */
    public static final long NONE = -1;

    public Flow flow() {
        return semantics.form().flow();
    }

    /** Whether it enters a function and comes back. A call of the next instruction only pushes an address. */
    public boolean isCall() {
        return flow() == Flow.INDIRECT_CALL || (flow() == Flow.CALL && relative != end);
    }

    public boolean isPadding() {
        return has(Semantics.Trait.PADDING);
    }

    public boolean isUnlikely() {
        return has(Semantics.Trait.UNLIKELY);
    }

    public boolean has(Semantics.Trait trait) {
        return semantics.form().traits().contains(trait);
    }

    /** The address that a {@link Value.Op#ADDRESS} of its semantics stands for. */
    public long resolve(Value address) {
        return address.number() == Semantics.NEXT ? end : relative;
    }

    /** The address that it computes from the program counter, without reading it or going there. */
    public long relativeAddress() {
        return flow() == Flow.NEXT && semantics.accesses().isEmpty() && !has(Semantics.Trait.NAMES_PAGE)
                ? relative
                : NONE;
    }

    /** A number that it moves, adds or indexes from, which may be an address where the program's place is fixed. */
    public long absoluteAddress() {
        for (Access access : semantics.accesses()) {
            long stored = access.stored().map(Instruction::numberIn).orElse(NONE);
            if (stored != NONE) {
                return stored;
            }
            if (access.sum().isPresent() && access.sum().get().index() != Access.Sum.ABSENT) {
                return access.sum().get().displacement();
            }
        }
        return semantics.assignments().size() == 1
                ? numberIn(semantics.assignments().get(0).value())
                : NONE;
    }

    private static long numberIn(Value value) {
        if (value.op() == Value.Op.ZERO_EXTEND) {
            return numberIn(value.operand(0));
        }
        return value.isConstant() || value.op() == Value.Op.OFFSET ? value.number() : NONE;
    }
}
