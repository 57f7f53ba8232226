package dev.pipeline.containers.elf;

import dev.pipeline.containers.image.Cursor;
import dev.pipeline.containers.image.MalformedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.InflaterInputStream;

/** The sections of one file that hold debug information. Such a file need not have anything that a loader needs. */
final class DebugSections {
    private static final int HEADER_SIZE = 64;
    private static final int NO_BITS = 8;
    private static final long COMPRESSED = 0x800;
    private static final int ZLIB = 1;
    private static final int MAX_BYTES = 1 << 30;

    final int machine;
    private final byte[] file;
    private final Map<String, Cursor> rows = new HashMap<>();
    private final Map<String, Cursor> contents = new HashMap<>();

    DebugSections(byte[] file) {
        this.file = file;
        Cursor header = new Cursor(file, 0, HEADER_SIZE, "the file header");
        machine = header.at(18).u16();
        int count = header.at(60).u16();
        Cursor table = new Cursor(file, header.at(40).i64(), (long) count * HEADER_SIZE, "the section headers");
        Cursor names = count == 0
                ? table
                : stored(table.at((long) header.at(62).u16() * HEADER_SIZE).take(HEADER_SIZE));
        while (table.remaining() > 0) {
            Cursor row = table.take(HEADER_SIZE);
            if (row.at(4).i32() != NO_BITS) {
                rows.put(names.at(row.u32()).string(), row);
            }
        }
    }

    boolean has(String name) {
        return rows.containsKey(name);
    }

    /** From its start. One that is absent is empty. */
    Cursor get(String name) {
        return contents.computeIfAbsent(name, unused -> {
                    Cursor row = rows.get(name);
                    return row == null
                            ? new Cursor(file, 0, 0, name)
                            : (row.at(8).i64() & COMPRESSED) == 0 ? stored(row) : inflated(stored(row), name);
                })
                .at(0);
    }

    private Cursor stored(Cursor row) {
        return new Cursor(file, row.at(24).i64(), row.at(32).i64(), "a section");
    }

    private static Cursor inflated(Cursor in, String name) {
        if (in.i32() != ZLIB) {
            throw new MalformedImage(
                    name + " is compressed, but not by zlib; objcopy --decompress-debug-sections undoes that");
        }
        long size = in.skip(4).i64();
        try (InputStream stream =
                new InflaterInputStream(new ByteArrayInputStream(in.skip(8).bytes(in.remaining())))) {
            byte[] bytes = stream.readNBytes((int) Math.max(0, Math.min(size, MAX_BYTES)));
            return new Cursor(bytes, 0, bytes.length, name);
        } catch (IOException damaged) {
            MalformedImage failure = new MalformedImage("damaged: " + name + " cannot be unpacked");
            failure.initCause(damaged);
            throw failure;
        }
    }
}
