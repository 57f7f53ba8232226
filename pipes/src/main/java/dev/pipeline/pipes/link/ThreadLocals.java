package dev.pipeline.pipes.link;

import dev.pipeline.containers.elf.ElfFile;
import dev.pipeline.containers.elf.ProgramHeader;
import dev.pipeline.containers.model.Range;
import dev.pipeline.pipes.arch.Linkable;
import java.util.Optional;

/**
 * A file's thread-local block. If an added object has such data too, as AFL++'s runtime does, the two blocks become one. A program's code has fixed offsets from the thread pointer, so its block goes next to that. A library's counts from its start, and goes first.
 *
 * @param distance from the block's start to the thread pointer
 */
record ThreadLocals(Range image, long distance, long alignment) {
    private static final long OUR_ALIGNMENT = 64;
    private static final long CONTROL_BLOCK = 16;

    static ThreadLocals of(ElfFile program) {
        return program.programHeader(ProgramHeader.TLS)
                .map(header -> {
                    long alignment = Math.max(1, header.alignment());
                    long start = header.address();
                    long end = Output.roundUp(start + header.memorySize(), alignment);
                    return new ThreadLocals(new Range(start, start + header.fileSize()), end - start, alignment);
                })
                .orElse(new ThreadLocals(new Range(0, 0), 0, 1));
    }

    /** Data that follows the thread pointer starts at the first multiple of its alignment, which must therefore stay. */
    Linkable.ThreadLocalRoom room(Linkable.Form form, Linkable platform) {
        long unit = Math.max(platform.threadLocalsFollowPointer() ? CONTROL_BLOCK : OUR_ALIGNMENT, alignment);
        return new Linkable.ThreadLocalRoom(
                Output.roundUp(Math.max(1, distance), unit),
                unit,
                distance,
                form == Linkable.Form.LIBRARY || platform.threadLocalsFollowPointer());
    }

    /**
     * The original's block within the addition's.
     *
     * @param address where its image is copied to
     */
    record Move(Range image, long address, long offset) {}

    /** Empty if the addition has only the room for the original's block, which then stays as it is. */
    static Optional<Move> move(ElfFile original, ElfFile addition, Linkable.Form form, Linkable platform) {
        ThreadLocals own = of(original);
        ThreadLocals joined = of(addition);
        Linkable.ThreadLocalRoom room = own.room(form, platform);
        if (room.leads() && form != Linkable.Form.LIBRARY && joined.alignment > room.alignment()) {
            throw Refusals.refusal(
                    "an added object aligns its thread-local data more strictly, which would move the program's");
        }
        long offset = room.leads() ? 0 : joined.distance - own.distance;
        return joined.distance > room.size()
                ? Optional.of(new Move(own.image, joined.image.start() + offset, offset))
                : Optional.empty();
    }
}
