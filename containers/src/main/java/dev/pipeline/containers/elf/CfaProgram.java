package dev.pipeline.containers.elf;

import dev.pipeline.containers.image.Cursor;
import dev.pipeline.containers.image.Frame;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** Runs call frame instructions, following only the CFA rule and the size of pushed arguments. */
final class CfaProgram {
    private final Cursor in;
    private final long dataAlignment;
    private final Deque<Frame.Cfa> remembered = new ArrayDeque<>();
    private Frame.Cfa rule;
    /** From the frame's start, in units of the code alignment. */
    private long location;

    private final NavigableMap<Long, Long> pushed = new TreeMap<>();

    private CfaProgram(Cursor in, Frame.Cfa initial, long dataAlignment) {
        this.in = in;
        this.rule = initial;
        this.dataAlignment = dataAlignment;
    }

    static Frame.Cfa atStart(Cursor instructions, Frame.Cfa initial, long dataAlignment) {
        CfaProgram program = new CfaProgram(instructions, initial, dataAlignment);
        boolean isUnderstood = true;
        while (isUnderstood && program.location == 0 && instructions.remaining() > 0) {
            isUnderstood = program.step();
        }
        return program.rule;
    }

    /** The sizes that {@code DW_CFA_GNU_args_size} gives, by the address from which each holds. */
    static NavigableMap<Long, Long> pushedArguments(Cursor instructions, long start, long codeAlignment) {
        CfaProgram program = new CfaProgram(instructions, new Frame.Expression(), 1);
        boolean isUnderstood = true;
        while (isUnderstood && instructions.remaining() > 0) {
            isUnderstood = program.step();
        }
        NavigableMap<Long, Long> sizes = new TreeMap<>();
        program.pushed.forEach((location, size) -> sizes.put(start + location * codeAlignment, size));
        return sizes;
    }

    /** Runs one instruction, and tells whether it is one that we know. */
    private boolean step() {
        int opcode = in.u8();
        return switch (opcode < 0x40 ? opcode : opcode & 0xc0) {
            case 0x40 -> advance(opcode - 0x40);
            case 0x02 -> advance(in.u8());
            case 0x03 -> advance(in.u16());
            case 0x04 -> advance(in.u32());
            case 0x2e -> notePushed(in.uleb());
            case 0x0a -> remembered.add(rule);
            case 0x0b -> define(Objects.requireNonNullElse(remembered.pollLast(), rule));
            case 0x0c -> define(new Frame.RegisterOffset((int) in.uleb(), in.uleb()));
            case 0x12 -> define(new Frame.RegisterOffset((int) in.uleb(), in.sleb() * dataAlignment));
            case 0x0d -> defineRegister((int) in.uleb());
            case 0x0e -> defineOffset(in.uleb());
            case 0x13 -> defineOffset(in.sleb() * dataAlignment);
            case 0x0f -> skipBlock() && define(new Frame.Expression());
            case 0x00, 0x2d, 0xc0 -> true; // the rest say where other registers are saved
            case 0x06, 0x07, 0x08, 0x80 -> skipNumbers(1);
            case 0x05, 0x09, 0x11, 0x14, 0x15, 0x2f -> skipNumbers(2);
            case 0x10, 0x16 -> skipNumbers(1) && skipBlock();
            default -> false;
        };
    }

    private boolean advance(long distance) {
        location += distance;
        return true;
    }

    private boolean notePushed(long size) {
        pushed.put(location, size);
        return true;
    }

    private boolean define(Frame.Cfa next) {
        rule = next;
        return true;
    }

    private boolean defineRegister(int register) {
        return define(
                rule instanceof Frame.RegisterOffset old ? new Frame.RegisterOffset(register, old.offset()) : rule);
    }

    private boolean defineOffset(long offset) {
        return define(
                rule instanceof Frame.RegisterOffset old ? new Frame.RegisterOffset(old.register(), offset) : rule);
    }

    private boolean skipNumbers(int count) {
        for (int i = 0; i < count; i++) {
            in.uleb();
        }
        return true;
    }

    private boolean skipBlock() {
        in.skip(in.uleb());
        return true;
    }
}
