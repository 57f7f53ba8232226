package dev.pipeline.pipes.x86.semantics;

import dev.pipeline.containers.model.Symbols;
import dev.pipeline.engine.Inputs;
import dev.pipeline.pipes.machine.CpuState;
import dev.pipeline.pipes.machine.Csv;
import dev.pipeline.pipes.machine.Emitter;
import dev.pipeline.pipes.machine.InstructionSet;
import dev.pipeline.pipes.machine.InstructionSet.Disassembler;
import dev.pipeline.pipes.machine.InstructionSet.Translator;
import dev.pipeline.pipes.x86.semantics.cpu.Cpu;
import dev.pipeline.pipes.x86.semantics.cpu.Registers;
import dev.pipeline.pipes.x86.semantics.x87.StackedResults;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;

/** The instructions of x86-64. docs/instructions.md lists them. */
public final class X86InstructionSet implements InstructionSet {
    @Override
    public String name() {
        return "x86-64";
    }

    @Override
    public CpuState cpuState() {
        return Registers.CPU_STATE;
    }

    @Override
    public int alignment() {
        return 1;
    }

    @Override
    public Optional<Csv> linkRegister() {
        return Optional.empty();
    }

    @Override
    public InstructionSet.Decoder decoder(byte[] code, long address, LongPredicate isDescriptor) {
        return new X86Decoder(code, address);
    }

    @Override
    public Translator translator(Emitter out, Inputs inputs) {
        inputs.count(Translator.OPAQUE_STATISTIC, 0);
        return new X86Translator(new Cpu(out), inputs);
    }

    @Override
    public Disassembler disassembler() {
        return new X86Disassembler();
    }

    @Override
    public List<String> comparedBy(String helper) {
        return helper.startsWith(Symbols.HELPER_PREFIX + "rep_cmps.") ? List.of("rsi", "rdi", "rcx") : List.of();
    }

    @Override
    public Optional<RegisterStack> registerStack() {
        return Optional.of(new RegisterStack(StackedResults.TAKE, StackedResults.GIVE));
    }
}
