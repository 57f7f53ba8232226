package dev.pipeline.pipes.machine;

import dev.pipeline.containers.cfg.Block;
import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.engine.Diagnostic;
import dev.pipeline.engine.Inputs;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongPredicate;

/** All that the passes know of a CPU: its registers, how its code is decoded, and what each instruction means. */
public interface InstructionSet {
    /** Decodes one stretch of code, for one thread. */
    interface Decoder {
        /** Bytes that are no instruction give an {@link Semantics.Flow#INVALID} one of the least length. */
        Instruction decode(long address);

        /** The instruction at an address, with the semantics of the one that a block says it stands for. */
        Instruction decode(long address, Optional<String> standsFor);

        /** The word through which the code at an address jumps at once, if it has the shape of a linker's stub. */
        OptionalLong stubSlot(long address);
    }

    /** As users know it. */
    String name();

    CpuState cpuState();

    /** What the address of an instruction is a multiple of. */
    int alignment();

    /** Where a call leaves its return address, unless it pushes that. */
    Optional<Csv> linkRegister();

    /** The predicate tells whether the words at an address are a descriptor of thread-local data */
    Decoder decoder(byte[] code, long address, LongPredicate isDescriptor);

    /** For code whose blocks are known. */
    default Decoder decoder(byte[] code, long address) {
        return decoder(code, address, slot -> false);
    }

    /**
     * The first translator for a function. It knows no register's value.
     *
     * @param inputs only for reporting and counting
     */
    Translator translator(Emitter out, Inputs inputs);

    Disassembler disassembler();

    /** If a helper or its wrapper compares two pieces of memory, the registers with their addresses and their length. */
    default List<String> comparedBy(String helper) {
        return List.of();
    }

    /** If the CPU has a stack of registers, as the x87 does. */
    default Optional<RegisterStack> registerStack() {
        return Optional.empty();
    }

    /**
     * Helpers that touch no CSV.
     *
     * @param take pops one result off the CPU's register stack and returns it
     * @param give pushes its one argument there
     */
    record RegisterStack(Helper take, Helper give) {}

    /**
     * Runs whole blocks of machine instructions on an {@link Emitter}. It keeps registers and flags as values, and stores them only
     * when it is flushed or must call a helper.
     */
    interface Translator {
        String OPAQUE_STATISTIC = "opaqueInstructions";

        /** Says that an instruction has no written semantics. */
        static void reportOpaque(Inputs inputs, long address, String text, boolean canRun) {
            inputs.report(Diagnostic.warning(
                    "opaque-instruction",
                    address,
                    text + (canRun ? " runs as inline assembly" : " cannot be lifted, and traps if it is reached")));
            inputs.count(OPAQUE_STATISTIC, 1);
        }

        /**
         * What a block's last instruction computed. The caller makes the branch.
         *
         * @param condition for a conditional exit, whether it is taken
         * @param destination for a return, a table or an indirect callee, the address in the running program
         * @param tableIndex for an indexed table, the value of its {@link Exit.Index}
         */
        record BlockEnd(Optional<Value> condition, Optional<Value> destination, Optional<Value> tableIndex) {}

        /**
         * Translates every instruction of a block. A call leaves its return address where the CPU does, and a return takes it from there.
         *
         * @param code the block's bytes
         */
        BlockEnd translate(Block block, byte[] code);

        /** Stores the changed registers, and those of these flags that are not stored yet. It still knows their values. */
        void flush(int liveFlags);

        /** A translator that knows what this flushed one knows, for a block that can be reached from here alone. */
        Translator fork(Emitter out);

        /** Moves the results that a callee left on the CPU's register stack into the lifted one. */
        default void takeStackedResults(int count) {}

        /** Moves results from the lifted register stack to the CPU's, for the caller. It comes right before a flush. */
        default void giveStackedResults(int count) {}
    }

    /** Machine code as text for people. One thread uses it. */
    interface Disassembler {
        /**
         * One instruction.
         *
         * @param mentions the address that it jumps to or accesses, if the instruction alone tells
         * @param constant an operand that is wide enough for an address, in a program that is loaded at a fixed place
         */
        record Line(long address, String mnemonic, String operands, OptionalLong mentions, OptionalLong constant) {}

        /** The instructions from the first byte on, up to the one that starts at {@code last}. */
        List<Line> read(byte[] code, long address, long last);
    }
}
