package dev.pipeline.pipes.aarch64.semantics;

import dev.pipeline.containers.model.Addresses;
import dev.pipeline.engine.Inputs;
import dev.pipeline.pipes.machine.CpuState;
import dev.pipeline.pipes.machine.Csv;
import dev.pipeline.pipes.machine.Emitter;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.InstructionSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;

/** The instructions of AArch64. docs/instructions.md lists them. */
public final class A64InstructionSet implements InstructionSet {
    @Override
    public String name() {
        return "AArch64";
    }

    @Override
    public CpuState cpuState() {
        return Registers.CPU_STATE;
    }

    @Override
    public int alignment() {
        return Decoded.BYTES;
    }

    @Override
    public Optional<Csv> linkRegister() {
        return Optional.of(Registers.LINK);
    }

    @Override
    public Decoder decoder(byte[] code, long address, LongPredicate isDescriptor) {
        return new A64Decoder(code, address, isDescriptor);
    }

    @Override
    public Translator translator(Emitter out, Inputs inputs) {
        inputs.count(Translator.OPAQUE_STATISTIC, 0);
        return new A64Translator(new Cpu(out), inputs);
    }

    @Override
    public Disassembler disassembler() {
        return (code, address, last) -> {
            A64Decoder decoder = new A64Decoder(code, address, slot -> false);
            return LongStream.iterate(address, at -> at <= last && at < address + code.length, at -> at + Decoded.BYTES)
                    .mapToObj(at -> lineOf(at, decoder.read(at, Optional.empty()), decoder.relativeAt(at)))
                    .toList();
        };
    }

    private static Disassembler.Line lineOf(long address, Decoded decoded, long target) {
        String text = decoded.mnemonic.isEmpty() ? "(bad)" : decoded.text.replaceFirst("^b\\.cond (\\w+),", "b.$1");
        boolean names = target != Instruction.NONE;
        String[] parts = (names ? text.replaceFirst("#0$", Addresses.hex(target)) : text).split(" ", 2);
        return new Disassembler.Line(
                address,
                parts[0],
                parts.length > 1 ? parts[1] : "",
                names ? OptionalLong.of(target) : OptionalLong.empty(),
                OptionalLong.empty());
    }
}
