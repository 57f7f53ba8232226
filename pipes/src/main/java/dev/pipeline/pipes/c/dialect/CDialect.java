package dev.pipeline.pipes.c.dialect;

import dev.pipeline.containers.types.CType;
import dev.pipeline.engine.TargetFailure;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.c.graph.Op;
import java.util.List;
import java.util.Optional;

/** What writing C must know of an instruction set and its compilers. */
public interface CDialect {
    static CDialect of(Architecture architecture) {
        String name = architecture.instructionSet().name();
        return switch (name) {
            case "x86-64" -> new X86Dialect();
            case "AArch64" -> new A64Dialect();
            default -> throw new TargetFailure("there is no C for the instruction set " + name);
        };
    }

    /**
     * A C function that stands for an intrinsic.
     *
     * @param definition empty if the header has it
     * @param takesLowLane whether it takes only the lowest lane of the intrinsic's vector
     */
    record Intrinsic(String name, Optional<String> definition, boolean takesLowLane) {}

    /** The constraint of an operand of inline assembly, and its register if a variable must be bound to that. */
    record Constraint(String letters, Optional<String> register) {}

    /**
     * An instruction that copies or fills memory, by the registers that it works on.
     *
     * @param bytes those of one element
     * @param from the address that it copies from, or the element that it fills with
     * @param backwards set if it goes downwards
     */
    record BlockMove(boolean copies, int bytes, String count, String to, String from, String backwards) {}

    /** What the helper with this name in C does, if a compiler writes it for {@code memcpy} or {@code memset}. */
    default Optional<BlockMove> blockMove(String helper) {
        return Optional.empty();
    }

    /**
     * An instruction that compares bytes until two differ, by the registers that it works on.
     *
     * @param equal set if none did
     * @param below set if that of the first was the smaller
     */
    record BlockComparison(String count, String first, String second, String backwards, String equal, String below) {}

    /** What the helper with this name in C does, if a compiler writes it for {@code memcmp} or {@code strcmp}. */
    default Optional<BlockComparison> blockComparison(String helper) {
        return Optional.empty();
    }

    /** Whether the shared header declares the variable of a register. */
    boolean isInHeader(String register);

    /** For one that C has no operator for. */
    Optional<Intrinsic> intrinsic(String name, List<CType> parameters, CType result);

    /** The operator that the source had for an intrinsic, which differs from it only where C leaves the result open. */
    default Optional<Op> operatorFor(String intrinsic) {
        return Optional.empty();
    }

    /** For an operand that LLVM puts in a register of this name. */
    Constraint constraint(String register);

    /** C's name for what LLVM says that inline assembly changes; empty if it has none. */
    Optional<String> clobber(String register);

    /** The qualifier of an address space other than 0. */
    String qualifier(int addressSpace);

    /** The header's name for a word at a fixed place in another address space, if it has one. */
    Optional<String> wordAt(int addressSpace, long address);

    /** The argument of the {@code target} attribute that allows LLVM's features. */
    String target(List<String> features);
}
