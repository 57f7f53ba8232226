package dev.pipeline.containers.object;

import dev.pipeline.engine.Container;
import dev.pipeline.engine.bytes.Codec;
import java.util.List;

/**
 * One function, compiled.
 *
 * @param bytes a relocatable ELF object, whose symbols hold addresses and no names
 * @param entries where it can be entered by an address that is known only when the program runs
 * @param csvs the registers that it keeps in the state
 */
@SuppressWarnings("ArrayRecordComponent")
public record ObjectCode(byte[] bytes, Passing passing, List<Entry> entries, List<String> csvs) {
    public static final Container<ObjectCode> CONTAINER = Codec.of(ObjectCode.class);

    /** How compiled code and the runtime hand each other control and registers. */
    public enum Passing {
        /** Through CSVs, with a loop that calls the region for the program counter. */
        PROGRAM_COUNTER,
        /** Through CSVs, with calls. */
        CSVS,
        /** In the CPU's registers, with calls. */
        REGISTERS,
        /** The same, and no CSV but the stack pointer holds a value across a call. */
        PROMOTED,
        /** The same, but no return address is pushed or popped: a call leaves the guest stack as it was. */
        SEGREGATED,
        /** The same, as C can say it: only the first result is in a register, and the others are in CSVs. */
        FROM_C,
        /** As any C does, on the thread's real stack. */
        NATURAL;

        public boolean usesPrototypes() {
            return this != PROGRAM_COUNTER && this != CSVS;
        }
    }

    /** The symbol to call for an address of the original. */
    public record Entry(long address, String symbol) {}
}
