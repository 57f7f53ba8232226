package dev.pipeline.engine.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Collection;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Writes the compact, canonical form in which values and traces are stored. {@link ByteReader} reads it back. */
public final class ByteWriter {
    private byte[] buffer = new byte[64];
    private int size;

    /** Any long, in fewer bytes the nearer it is to zero. */
    public ByteWriter number(long value) {
        reserve(10);
        long rest = (value << 1) ^ (value >> 63);
        while ((rest & ~0x7fL) != 0) {
            buffer[size++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        buffer[size++] = (byte) rest;
        return this;
    }

    /** A long in eight bytes, which suits one whose bits are random. */
    public ByteWriter word(long value) {
        reserve(Long.BYTES);
        for (int shift = Long.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
            buffer[size++] = (byte) (value >>> shift);
        }
        return this;
    }

    public ByteWriter flag(boolean value) {
        return number(value ? 1 : 0);
    }

    public ByteWriter bytes(byte[] value) {
        number(value.length);
        reserve(value.length);
        System.arraycopy(value, 0, buffer, size, value.length);
        size += value.length;
        return this;
    }

    public ByteWriter text(String value) {
        return bytes(value.getBytes(UTF_8));
    }

    public ByteWriter integers(int[] values) {
        number(values.length);
        for (int value : values) {
            number(value);
        }
        return this;
    }

    public ByteWriter choice(Enum<?> value) {
        return text(value.name());
    }

    public <T> ByteWriter list(Collection<T> items, BiConsumer<ByteWriter, T> write) {
        number(items.size());
        for (T item : items) {
            write.accept(this, item);
        }
        return this;
    }

    public <T> ByteWriter optional(Optional<T> item, BiConsumer<ByteWriter, T> write) {
        flag(item.isPresent());
        item.ifPresent(present -> write.accept(this, present));
        return this;
    }

    public int size() {
        return size;
    }

    public byte[] toBytes() {
        return Arrays.copyOf(buffer, size);
    }

    private void reserve(int more) {
        if (size + more > buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.max(size + more, 2 * buffer.length));
        }
    }
}
