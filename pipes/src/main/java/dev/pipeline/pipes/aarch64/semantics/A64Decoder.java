package dev.pipeline.pipes.aarch64.semantics;

import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.InstructionSet;
import dev.pipeline.pipes.machine.Semantics;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongPredicate;

/** Decodes at any address of one stretch of code. */
final class A64Decoder implements InstructionSet.Decoder {
    private static final int INVALID = -1;

    private final ByteBuffer code;
    private final long start;
    private final LongPredicate isDescriptor;

    A64Decoder(byte[] code, long start, LongPredicate isDescriptor) {
        this.code = ByteBuffer.wrap(code).order(ByteOrder.LITTLE_ENDIAN);
        this.start = start;
        this.isDescriptor = isDescriptor;
    }

    @Override
    public Instruction decode(long address) {
        Decoded decoded = read(address, Optional.empty());
        // The ABI fixes the sequence, so that a linker can rewrite it.
        boolean callsDescriptor = decoded.flow == Semantics.Flow.INDIRECT_CALL
                && slotLoadedAt(address - 3L * Decoded.BYTES).stream().anyMatch(isDescriptor);
        return decode(
                address,
                callsDescriptor ? Optional.of(decoded.text.replace("blr", Decoded.DESCRIPTOR_CALL)) : Optional.empty());
    }

    @Override
    public Instruction decode(long address, Optional<String> standsFor) {
        return new Instruction(
                address,
                (address & -Decoded.BYTES) + Decoded.BYTES,
                relativeAt(address),
                read(address, standsFor).semantics(),
                standsFor);
    }

    /** A stub may start with a landing mark, and may check a signature before it jumps. */
    @Override
    public OptionalLong stubSlot(long address) {
        long first = address + (at(address).mnemonic.equals("bti") ? Decoded.BYTES : 0);
        long last = first + 3L * Decoded.BYTES;
        last += at(last).mnemonic.endsWith("1716") ? Decoded.BYTES : 0;
        return at(last).text.equals("br x17")
                        && at(first + 2L * Decoded.BYTES).text.startsWith("add x16, x16,")
                ? slotLoadedAt(first)
                : OptionalLong.empty();
    }

    Decoded read(long address, Optional<String> standsFor) {
        return standsFor.isPresent() ? new Decoded(wordAt(address), standsFor.get()) : at(address);
    }

    long relativeAt(long address) {
        return Distance.targetOf(wordAt(address), address);
    }

    /** The word that an {@code adrp} and the load after it name. */
    private OptionalLong slotLoadedAt(long address) {
        Decoded page = at(address);
        Decoded load = at(address + Decoded.BYTES);
        if (page.mnemonic.equals("adrp")
                && load.mnemonic.equals("ldr")
                && load.operands.get(1) instanceof Operand.Memory memory
                && memory.base().equals(page.operands.get(0))) {
            return OptionalLong.of(relativeAt(address)
                    + (memory.parts().get(memory.parts().size() - 1) instanceof Operand.Immediate offset
                            ? offset.number()
                            : 0));
        }
        return OptionalLong.empty();
    }

    private Decoded at(long address) {
        return Decoded.of(wordAt(address));
    }

    private int wordAt(long address) {
        return address % Decoded.BYTES == 0 && address >= start && address - start <= code.limit() - Decoded.BYTES
                ? code.getInt((int) (address - start))
                : INVALID;
    }
}
