package dev.pipeline.pipes.link;

import dev.pipeline.containers.elf.ElfFile;
import dev.pipeline.containers.image.Frame;
import java.util.List;
import java.util.stream.Stream;

/** Writes {@code .eh_frame_hdr}, the sorted table by which an unwinder finds a frame. A file has one, for old and new code alike. */
final class UnwindIndex {
    private static final int VERSION = 1;
    private static final int FROM_HERE = 0x1b;
    private static final int UNSIGNED = 0x03;
    private static final int FROM_INDEX = 0x3b;

    private UnwindIndex() {}

    static byte[] of(List<Frame> kept, ElfFile addition, long address) {
        Bytes index = new Bytes().u8(VERSION).u8(FROM_HERE).u8(UNSIGNED).u8(FROM_INDEX);
        index.u32(addition.section(".eh_frame").orElseThrow().address() - address - index.size());
        index.u32((long) kept.size() + addition.frames().size());
        Stream.concat(kept.stream(), addition.frames().stream())
                .forEach(frame -> index.u32(frame.start() - address).u32(frame.description() - address));
        return index.toArray();
    }
}
