package dev.pipeline.pipes.aarch64.semantics;

import dev.pipeline.pipes.machine.Instruction;

/** The field by which an instruction names an address relative to itself. */
final class Distance {
    private static final int OF_PAGE_OR_BYTE = 0x60ff_ffe0;
    private static final int PAGE_BITS = 12;

    private Distance() {}

    /** Its bits in an instruction, or 0. */
    static int maskIn(int word) {
        if ((word & 0x7c00_0000) == 0x1400_0000) { // b and bl
            return 0x03ff_ffff;
        } else if ((word & 0x1f00_0000) == 0x1000_0000) { // adr and adrp
            return OF_PAGE_OR_BYTE;
        } else if ((word & 0x7e00_0000) == 0x3600_0000) { // tbz and tbnz
            return 0x0007_ffe0;
        }
        boolean isConditional = (word & 0xff00_0000) == 0x5400_0000 || (word & 0x7e00_0000) == 0x3400_0000;
        boolean loadsLiteral = (word & 0x3b00_0000) == 0x1800_0000;
        return isConditional || loadsLiteral ? 0x00ff_ffe0 : 0;
    }

    /** The address that the instruction at an address names, or {@link Instruction#NONE}. */
    static long targetOf(int word, long address) {
        int mask = maskIn(word);
        if (mask == OF_PAGE_OR_BYTE) {
            int distance = (word << 8 >> 13 << 2) | (word >> 29 & 3);
            return word < 0 ? (address & -1L << PAGE_BITS) + ((long) distance << PAGE_BITS) : address + distance;
        }
        int instructions = word << Integer.numberOfLeadingZeros(mask) >> -Integer.bitCount(mask);
        return mask == 0 ? Instruction.NONE : address + (long) instructions * Decoded.BYTES;
    }
}
