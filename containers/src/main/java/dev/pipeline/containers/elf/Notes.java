package dev.pipeline.containers.elf;

import dev.pipeline.containers.image.Cursor;
import dev.pipeline.containers.image.MalformedImage;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;

/** Finds the build id among the notes. It is only a label, so a damaged note counts as none. */
final class Notes {
    private static final int BUILD_ID = 3;
    private static final byte[] OWNER = {'G', 'N', 'U', 0};

    /** A thousand headers may each claim the whole file. */
    private static final int MAX_BYTES = 1 << 16;

    private Notes() {}

    static Optional<String> buildId(byte[] file, ProgramHeader header) {
        try {
            Cursor in = new Cursor(file, header.fileOffset(), Math.min(header.fileSize(), MAX_BYTES), "the notes");
            int mask = header.alignment() == 8 ? 7 : 3;
            while (in.remaining() > 0) {
                long ownerSize = in.u32();
                long size = in.u32();
                int type = in.i32();
                Cursor owner = in.take(ownerSize);
                Cursor contents = in.skip(-in.position() & mask).take(size);
                if (type == BUILD_ID && ownerSize == OWNER.length && Arrays.equals(owner.bytes(ownerSize), OWNER)) {
                    return Optional.of(HexFormat.of().formatHex(contents.bytes(size)));
                }
                in.skip(-in.position() & mask);
            }
            return Optional.empty();
        } catch (MalformedImage damaged) {
            return Optional.empty();
        }
    }
}
