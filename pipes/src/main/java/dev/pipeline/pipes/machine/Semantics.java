package dev.pipeline.pipes.machine;

import dev.pipeline.containers.llvm.Comparison;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What one instruction does, as the analyses read it. The {@link Recorder} makes it from the same description that the
 * lifter runs. Every value in it is computed from the state before the instruction. It holds no address of the program,
 * so all instructions with the same bytes share one: an {@link Value.Op#ADDRESS} is {@link #NEXT} or {@link #RELATIVE}.
 *
 * @param assignments those to general registers and the stack pointer
 * @param changesMemory whether it may write memory, at one of its accesses or elsewhere
 * @param condition for a conditional jump, whether it is taken
 * @param onlyCopiesLanes whether it is a move or a bitwise operation of vectors, as compilers also use for a single number
 * @param destination for a return or an indirect jump or call, where it goes
 */
public record Semantics(
        Form form,
        List<Assignment> assignments,
        List<Access> accesses,
        List<Load> loads,
        boolean changesMemory,
        Optional<Compared> compared,
        Optional<Value> condition,
        Optional<Value> destination,
        Effect effect,
        Flags flags,
        boolean usesFloatEnvironment,
        boolean onlyCopiesLanes) {
    /** Stands for the address of the next instruction. */
    public static final long NEXT = 0;

    /** Stands for the address that the instruction names by its distance. */
    public static final long RELATIVE = 1;

    /** Where control goes next. */
    public enum Flow {
        NEXT,
        JUMP,
        CONDITIONAL_JUMP,
        INDIRECT_JUMP,
        CALL,
        INDIRECT_CALL,
        RETURN,
        /** A return that takes more than the return address off the stack. */
        POPPING_RETURN,
        /** A transfer that also changes the mode or the stack. */
        FAR,
        SYSTEM_CALL,
        TRAP,
        INVALID
    }

    /**
     * What the instruction set says of the instruction, beside its effects.
     *
     * @param stackedNeed how many entries of the register stack, such as the x87's, must be there before it
     * @param stackedChange how many entries it adds to that stack
     */
    public record Form(Flow flow, Set<Trait> traits, int stackedNeed, int stackedChange) {}

    /** A sort of instruction that an analysis tells apart. */
    public enum Trait {
        /** It fills the space between functions. */
        PADDING,
        /** No compiler would put it in an ordinary program, which is a sign of data. */
        UNLIKELY,
        /** It names only the page of an address, which a later instruction completes. */
        NAMES_PAGE,
        /** It works on state that lifted code does not keep, so only its function's machine code can run it. */
        NEEDS_MACHINE_CODE,
        /** It shows or changes the register stack in another way than as an operand, or shares its registers. */
        SEES_REGISTER_STACK
    }

    /** A register that gets what an access loads, with zeros above. */
    public record Load(Access access, Csv register) {}

    public record Assignment(Csv register, Value value) {}

    /** Two integers that the instruction compares, and the flags that then stand for a predicate on them. */
    public record Compared(Value left, Value right, Map<Csv, Comparison> predicates) {}

    /** Sets of flags by their numbers: those that it reads, those whose earlier values never survive it, and those that it may write. */
    public record Flags(int read, int killed, int written) {}
}
