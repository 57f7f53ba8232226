package dev.pipeline.containers.elf;

import dev.pipeline.containers.image.MachineNames;
import dev.pipeline.containers.image.MalformedImage;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/** The relocations of an object file, which differ by machine. The types go by their numbers in the ABI. */
@SuppressWarnings("ImmutableEnumChecker") // Set.of makes immutable sets.
enum ObjectRelocations {
    X86_64(Set.of(4), Set.of(9, 19, 20, 22, 34, 41, 42), Set.of(1, 10, 11), 1) {
        private static final List<String> REGISTERS = List.of(
                "rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14",
                "r15");

        @Override
        boolean apply(int type, ByteBuffer content, int at, long place, long target, long threadPointer) {
            switch (type) {
                case 0, 35 -> {}
                case 1 -> content.putLong(at, target);
                case 24 -> content.putLong(at, target - place);
                case 10, 11 -> content.putInt(at, (int) target);
                case 21, 23 -> content.putInt(at, (int) (target - threadPointer));
                case 2, 4, 9, 19, 20, 22, 34, 41, 42 -> content.putInt(at, (int) (target - place));
                default -> {
                    return false;
                }
            }
            return true;
        }

        @Override
        void writeStub(ByteBuffer code, long stub, long slot) {
            code.putShort((short) 0x25ff).putInt((int) (slot - stub - 6));
        }

        /** A call of the tracer becomes a no-op, and a call of a thunk against speculation the instruction that it stands for. */
        @Override
        boolean rewrites(String symbol, ByteBuffer code, int at) {
            int opcode = at > 0 && at + Integer.BYTES <= code.limit() ? code.get(at - 1) & 0xff : 0;
            int register = REGISTERS.indexOf(symbol.replace("__x86_indirect_thunk_", ""));
            String plain = "";
            if (symbol.equals("__fentry__") && opcode == 0xe8) {
                plain = "0f1f440000";
            } else if (symbol.equals("__x86_return_thunk") && opcode == 0xe9) {
                plain = "c3cccccccc";
            } else if (symbol.startsWith("__x86") && register >= 0 && (opcode == 0xe8 || opcode == 0xe9)) {
                plain = "6690%sff%02x"
                        .formatted(register < 8 ? "90" : "41", (opcode == 0xe8 ? 0xd0 : 0xe0) + register % 8);
            }
            code.put(Math.max(0, at - 1), HexFormat.of().parseHex(plain));
            return !plain.isEmpty();
        }
    },

    AARCH64(Set.of(282, 283), Set.of(309, 311, 312, 541, 542, 562, 563, 564), Set.of(264, 266, 268, 269), 257) {
        @Override
        boolean apply(int type, ByteBuffer content, int at, long place, long target, long threadPointer) {
            long pages = (target >> 12) - (place >> 12);
            switch (type) {
                case 0, 256, 569 -> {}
                case 257 -> content.putLong(at, target);
                case 258 -> content.putInt(at, (int) target);
                case 260 -> content.putLong(at, target - place);
                case 261, 314 -> content.putInt(at, (int) (target - place));
                case 263, 264, 265, 266, 267, 268, 269 -> insert(content, at, target >> ((type - 263) / 2 * 16), 5, 16);
                case 273, 280, 309 -> insert(content, at, (target - place) >> 2, 5, 19);
                case 274, 275, 276, 311, 541, 562 -> {
                    long distance = type == 274 ? target - place : pages;
                    insert(content, at, distance, 29, 2);
                    insert(content, at, distance >> 2, 5, 19);
                }
                case 277, 278, 564 -> insert(content, at, target, 10, 12);
                case 284, 285, 286 -> insert(content, at, (target & 0xfff) >> (type - 283), 10, 12);
                case 299 -> insert(content, at, (target & 0xfff) >> 4, 10, 12);
                case 312, 542, 563 -> insert(content, at, (target & 0xfff) >> 3, 10, 12);
                case 279 -> insert(content, at, (target - place) >> 2, 5, 14);
                case 282, 283 -> insert(content, at, (target - place) >> 2, 0, 26);
                case 549, 550, 551 -> insert(content, at, (target - threadPointer) >> (type == 549 ? 12 : 0), 10, 12);
                default -> {
                    return false;
                }
            }
            return true;
        }

        /** As a linker writes it: {@code adrp x16; ldr x17, [x16]; add x16, x16; br x17}. */
        @Override
        void writeStub(ByteBuffer code, long stub, long slot) {
            int at = code.position();
            code.putInt(0x9000_0010).putInt(0xf940_0211).putInt(0x9100_0210).putInt(0xd61f_0220);
            apply(275, code, at, stub, slot, 0);
            apply(286, code, at + 4, stub, slot, 0);
            apply(277, code, at + 8, stub, slot, 0);
        }

        private static void insert(ByteBuffer content, int at, long value, int position, int bits) {
            int mask = ~(-1 << bits) << position;
            content.putInt(at, (content.getInt(at) & ~mask) | ((int) value << position & mask));
        }
    };

    private final Set<Integer> calls;
    private final Set<Integer> throughSlots;
    private final Set<Integer> absolute;
    private final int pointer;

    ObjectRelocations(Set<Integer> calls, Set<Integer> throughSlots, Set<Integer> absolute, int pointer) {
        this.calls = calls;
        this.throughSlots = throughSlots;
        this.absolute = absolute;
        this.pointer = pointer;
    }

    static ObjectRelocations of(int machine) {
        return switch (machine) {
            case 62 -> X86_64;
            case 183 -> AARCH64;
            default -> throw new MalformedImage("an object file for " + MachineNames.of(machine));
        };
    }

    /**
     * Tells whether it knows the type.
     *
     * @param target the address of the symbol or of its slot, with the addend
     * @param threadPointer what offsets of thread-local data count from
     */
    abstract boolean apply(int type, ByteBuffer content, int at, long place, long target, long threadPointer);

    abstract void writeStub(ByteBuffer code, long stub, long slot);

    /** Replaces the instruction with the relocation, if the Linux kernel does so on loading a module, and tells whether it did. */
    boolean rewrites(String symbol, ByteBuffer code, int at) {
        return false;
    }

    boolean isCall(int type) {
        return calls.contains(type);
    }

    boolean usesSlot(int type) {
        return throughSlots.contains(type);
    }

    /** Whether it puts a plain address in an instruction. */
    boolean isAbsolute(int type) {
        return absolute.contains(type);
    }

    boolean isPointer(int type) {
        return type == pointer;
    }
}
