package dev.pipeline.engine.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** Reads what a {@link ByteWriter} wrote, in the same order. */
public final class ByteReader {
    private final byte[] buffer;
    private int position;

    public ByteReader(byte[] buffer) {
        this.buffer = buffer;
    }

    public long number() {
        long bits = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = buffer[position++];
            bits |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return (bits >>> 1) ^ -(bits & 1);
            }
        }
    }

    public int integer() {
        return Math.toIntExact(number());
    }

    public long word() {
        long value = 0;
        for (int i = 0; i < Long.BYTES; i++) {
            value = (value << Byte.SIZE) | (buffer[position++] & 0xffL);
        }
        return value;
    }

    public boolean flag() {
        return number() != 0;
    }

    public byte[] bytes() {
        int length = integer();
        Objects.checkFromIndexSize(position, length, buffer.length);
        position += length;
        return Arrays.copyOfRange(buffer, position - length, position);
    }

    public String text() {
        int length = integer();
        position += length;
        return new String(buffer, position - length, length, UTF_8);
    }

    public int[] integers() {
        int[] values = new int[integer()];
        for (int i = 0; i < values.length; i++) {
            values[i] = integer();
        }
        return values;
    }

    public <E extends Enum<E>> E choice(Class<E> type) {
        return Enum.valueOf(type, text());
    }

    public <T> List<T> list(Function<ByteReader, T> read) {
        List<T> items = new ArrayList<>();
        for (int left = integer(); left > 0; left--) {
            items.add(read.apply(this));
        }
        return Collections.unmodifiableList(items);
    }

    public <T> Optional<T> optional(Function<ByteReader, T> read) {
        return flag() ? Optional.of(read.apply(this)) : Optional.empty();
    }
}
