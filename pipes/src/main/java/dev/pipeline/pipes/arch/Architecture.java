package dev.pipeline.pipes.arch;

import dev.pipeline.engine.BadInput;
import dev.pipeline.pipes.machine.CpuState;
import dev.pipeline.pipes.machine.InstructionSet;
import java.util.List;

/** The three parts that make a target: an instruction set, its calling conventions and a platform. Registered through {@link ServiceLoader}. */
public interface Architecture {
    /** What {@link Layout#machine} is for its programs. */
    int machine();

    InstructionSet instructionSet();

    /** The platform's own comes first. Single functions may follow the others. */
    List<CallingConvention> conventions();

    Platform platform();

    /** Throws {@link BadInput} if its programs cannot be recompiled */
    default Linkable linkable() {
        if (platform() instanceof Linkable linkable) {
            return linkable;
        }
        throw new BadInput(
                "link",
                "only programs for Linux can be recompiled, and this one is for "
                        + platform().triple(),
                "its IR and C can still be made, as with --target ReadableC");
    }

    default CallingConvention convention() {
        return conventions().get(0);
    }

    default CpuState cpuState() {
        return instructionSet().cpuState();
    }

    /** The bytes that a call pushes on the stack, and a return pops. The stack arguments start above them. */
    default int returnAddressBytes() {
        return instructionSet().linkRegister().isPresent() ? 0 : wordBytes();
    }

    /** The size of a pointer, and of a stack argument. */
    default int wordBytes() {
        return cpuState().stackPointer().shape().bytes();
    }

    /** Whether an offset from the stack pointer on entry is past the frame's end, or at the first stack argument. */
    default boolean isAboveFrame(long offset) {
        return offset >= Math.min(1, returnAddressBytes());
    }
}
