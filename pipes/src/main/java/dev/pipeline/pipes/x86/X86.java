package dev.pipeline.pipes.x86;

import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.CallingConvention;
import dev.pipeline.pipes.arch.Platform;
import dev.pipeline.pipes.machine.InstructionSet;
import dev.pipeline.pipes.x86.linux.X86Linux;
import dev.pipeline.pipes.x86.semantics.X86InstructionSet;
import java.util.List;

/** x86-64 programs for Linux. */
public final class X86 implements Architecture {
    private static final int EM_X86_64 = 62;
    private static final InstructionSet INSTRUCTIONS = new X86InstructionSet();
    private static final List<CallingConvention> CONVENTIONS =
            CallingConvention.load(X86.class, "system-v", INSTRUCTIONS);
    private static final Platform PLATFORM = new X86Linux(INSTRUCTIONS.cpuState());

    @Override
    public int machine() {
        return EM_X86_64;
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
