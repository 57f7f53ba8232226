package dev.pipeline.containers.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pipeline.containers.image.Cursor;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.image.LoadedImage;
import dev.pipeline.containers.image.Segment;
import dev.pipeline.containers.image.Segments;
import dev.pipeline.containers.model.Range;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * A file without a header, such as a dump of firmware. Nothing tells its constants from its variables, so all of it counts as writable.
 *
 * @param start where code is known to start
 */
public record RawImage(int machine, long base, long start) {
    private static final byte[] MAGIC = "\0raw img".getBytes(ISO_8859_1);
    private static final int HEADER_SIZE = MAGIC.length + 3 * Long.BYTES;

    /** These facts go before the bytes, so that the image can be digested and stored like any other. */
    public Image of(byte[] content) {
        return unwrap(ByteBuffer.allocate(HEADER_SIZE + content.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(MAGIC)
                .putLong(machine)
                .putLong(base)
                .putLong(start)
                .put(content)
                .array());
    }

    static boolean isWrapped(byte[] bytes) {
        return bytes.length >= HEADER_SIZE && Arrays.equals(bytes, 0, MAGIC.length, MAGIC, 0, MAGIC.length);
    }

    static Image unwrap(byte[] bytes) {
        Cursor header = new Cursor(bytes, 0, HEADER_SIZE, "the header").skip(MAGIC.length);
        RawImage raw = new RawImage((int) header.i64(), header.i64(), header.i64());
        int size = bytes.length - HEADER_SIZE;
        LoadedImage image = new LoadedImage(
                bytes,
                new Segments(
                        bytes,
                        List.of(new Segment(raw.base, HEADER_SIZE, size, size, Segment.EXECUTABLE | Segment.WRITABLE))),
                new LoadedImage.Facts(raw.machine, false, false, 0, Optional.empty(), Optional.empty()));
        image.roots.add(new Image.Root(raw.start, "the start of the image"));
        image.dataSections.add(new Range(raw.base, raw.base + size));
        return image;
    }
}
