package dev.pipeline.pipes.aarch64.semantics;

import dev.pipeline.pipes.machine.Csv;
import dev.pipeline.pipes.machine.Emitter;
import dev.pipeline.pipes.machine.RegisterCache;
import org.jspecify.annotations.Nullable;

/** The state that instructions work on, as it is at one point of the IR. */
final class Cpu {
    final Emitter out;
    final RegisterCache registers;

    /** What last set the flags. While there is none, they are in their CSVs. */
    private @Nullable Flags flags;

    private int unstored;

    Cpu(Emitter out) {
        this(out, new RegisterCache(out));
    }

    private Cpu(Emitter out, RegisterCache registers) {
        this.out = out;
        this.registers = registers;
    }

    Cpu fork(Emitter forked) {
        Cpu copy = new Cpu(forked, registers.fork(forked));
        copy.flags = flags;
        copy.unstored = unstored;
        return copy;
    }

    Flags flags() {
        return flags != null ? flags : Flags.of(bit -> registers.read(Registers.FLAGS.get(bit)));
    }

    void setFlags(Flags source) {
        flags = source;
        unstored = -1;
    }

    void flush(int liveFlags) {
        registers.flush();
        for (Csv flag : Registers.FLAGS) {
            if (((liveFlags & unstored) >> flag.number() & 1) != 0) {
                out.write(flag, flags().bit(flag.number()));
            }
        }
        unstored &= ~liveFlags;
    }
}
