package dev.pipeline.containers.cfg;

import dev.pipeline.containers.model.RegisterSet;
import java.util.Optional;

/**
 * Instructions that run one after the other. A call ends a block. Sets of flags are in the instruction set's own bits.
 *
 * @param last the address of its last instruction
 * @param standsFor where that instruction enters a retpoline, the hexadecimal bytes of the plain one that it amounts to
 * @param flagsIn the flags that may be read from its start on before they are written
 * @param flagsOut the flags that must be right when it calls or returns. Only hand-written code has any
 * @param stacked how many entries the register stack, such as the x87's, has at its start
 * @param writes the registers that its instructions may change
 * @param unread those of them that it does not read again
 */
public record Block(
        long start,
        long last,
        long end,
        Exit exit,
        Optional<String> standsFor,
        int flagsIn,
        int flagsOut,
        int stacked,
        RegisterSet writes,
        RegisterSet unread) {
    public Block(long start, long last, long end, Exit exit) {
        this(start, last, end, exit, Optional.empty(), 0, 0, 0, RegisterSet.ALL, RegisterSet.NONE);
    }

    public Block with(Exit other) {
        return new Block(start, last, end, other, standsFor, flagsIn, flagsOut, stacked, writes, unread);
    }
}
