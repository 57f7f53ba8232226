package dev.pipeline.containers.image;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Reads little-endian values from a window of the file. Every read is checked, so no parser needs to check again. */
public final class Cursor {
    private final byte[] file;
    private final int start;
    private final int end;
    private final String what;
    private int position;

    /** @param what names the window in the message when it is cut short */
    public Cursor(byte[] file, long offset, long size, String what) {
        if (!fits(offset, size, file.length)) {
            throw new MalformedImage("truncated: the file ends before the end of " + what);
        }
        this.file = file;
        this.start = (int) offset;
        this.end = (int) (offset + size);
        this.what = what;
        this.position = start;
    }

    public static boolean fits(long offset, long size, long limit) {
        return offset >= 0 && size >= 0 && offset <= limit && size <= limit - offset;
    }

    public int position() {
        return position - start;
    }

    public int remaining() {
        return end - position;
    }

    /** A new cursor over the same window, at the given distance from its start. */
    public Cursor at(long offset) {
        return new Cursor(file, start, end - start, what).skip(offset);
    }

    public Cursor skip(long count) {
        if (count < 0 || count > remaining()) {
            throw new MalformedImage("damaged: a read goes past the end of " + what);
        }
        position += (int) count;
        return this;
    }

    /** Steps over the next bytes and gives them as a window of their own. */
    public Cursor take(long count) {
        int from = position;
        skip(count);
        return new Cursor(file, from, count, what);
    }

    public byte[] bytes(long count) {
        int from = position;
        skip(count);
        return Arrays.copyOfRange(file, from, position);
    }

    public int u8() {
        return (int) unsigned(1);
    }

    public int u16() {
        return (int) unsigned(2);
    }

    public int i32() {
        return (int) unsigned(4);
    }

    public long u32() {
        return unsigned(4);
    }

    public long i64() {
        return unsigned(8);
    }

    public long uleb() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int part = u8();
            value |= (long) (part & 0x7f) << shift;
            if (part < 0x80) {
                return value;
            }
        }
        throw new MalformedImage("damaged: a number in " + what + " has more than 64 bits");
    }

    public long sleb() {
        int from = position;
        long value = uleb();
        int unused = Math.max(0, Long.SIZE - 7 * (position - from));
        return value << unused >> unused;
    }

    /** Text up to a zero byte, which is stepped over. */
    public String string() {
        int from = position;
        while (position < end && file[position] != 0) {
            position++;
        }
        String text = new String(file, from, position - from, StandardCharsets.UTF_8);
        skip(1);
        return text;
    }

    public long unsigned(int size) {
        skip(size);
        long value = 0;
        for (int i = 1; i <= size; i++) {
            value = value << 8 | (file[position - i] & 0xff);
        }
        return value;
    }
}
