package dev.pipeline.pipes.aarch64;

import dev.pipeline.pipes.aarch64.linux.A64Linux;
import dev.pipeline.pipes.aarch64.semantics.A64InstructionSet;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.CallingConvention;
import dev.pipeline.pipes.arch.Platform;
import dev.pipeline.pipes.machine.InstructionSet;
import java.util.List;

/** AArch64 programs for Linux. */
public final class AArch64 implements Architecture {
    private static final int EM_AARCH64 = 183;
    private static final InstructionSet INSTRUCTIONS = new A64InstructionSet();
    private static final List<CallingConvention> CONVENTIONS =
            CallingConvention.load(AArch64.class, "aapcs64", INSTRUCTIONS);
    private static final Platform PLATFORM = new A64Linux(INSTRUCTIONS.cpuState());

    @Override
    public int machine() {
        return EM_AARCH64;
    }

    @Override
    public InstructionSet instructionSet() {
        return INSTRUCTIONS;
    }

    @Override
    public List<CallingConvention> conventions() {
        return CONVENTIONS;
    }

    @Override
    public Platform platform() {
        return PLATFORM;
    }
}
