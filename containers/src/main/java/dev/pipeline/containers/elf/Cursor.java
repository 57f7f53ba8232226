package dev.pipeline.containers.elf;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Reads little-endian values from a window of the file. Every read is checked, so no parser needs to check again. */
final class Cursor {
    private final byte[] file;
    private final int start;
    private final int end;
    private final String what;
    private int position;

    /** @param what names the window in the message when it is cut short */
    Cursor(byte[] file, long offset, long size, String what) {
        if (!fits(offset, size, file.length)) {
            throw new MalformedElf("truncated: the file ends before the end of " + what);
        }
        this.file = file;
        this.start = (int) offset;
        this.end = (int) (offset + size);
        this.what = what;
        this.position = start;
    }

    static boolean fits(long offset, long size, long limit) {
        return offset >= 0 && size >= 0 && offset <= limit && size <= limit - offset;
    }

    int position() {
        return position - start;
    }

    int remaining() {
        return end - position;
    }

    /** A new cursor over the same window, at the given distance from its start. */
    Cursor at(long offset) {
        return new Cursor(file, start, end - start, what).skip(offset);
    }

    Cursor skip(long count) {
        if (count < 0 || count > remaining()) {
            throw new MalformedElf("damaged: a read goes past the end of " + what);
        }
        position += (int) count;
        return this;
    }

    /** Steps over the next bytes and gives them as a window of their own. */
    Cursor take(long count) {
        int from = position;
        skip(count);
        return new Cursor(file, from, count, what);
    }

    byte[] bytes(long count) {
        int from = position;
        skip(count);
        return Arrays.copyOfRange(file, from, position);
    }

    int u8() {
        return (int) unsigned(1);
    }

    int u16() {
        return (int) unsigned(2);
    }

    int i32() {
        return (int) unsigned(4);
    }

    long u32() {
        return unsigned(4);
    }

    long i64() {
        return unsigned(8);
    }

    long uleb() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int part = u8();
            value |= (long) (part & 0x7f) << shift;
            if (part < 0x80) {
                return value;
            }
        }
        throw new MalformedElf("damaged: a number in " + what + " has more than 64 bits");
    }

    long sleb() {
        int from = position;
        long value = uleb();
        int unused = Math.max(0, Long.SIZE - 7 * (position - from));
        return value << unused >> unused;
    }

    /** Text up to a zero byte, which is stepped over. */
    String string() {
        int from = position;
        while (position < end && file[position] != 0) {
            position++;
        }
        String text = new String(file, from, position - from, StandardCharsets.UTF_8);
        skip(1);
        return text;
    }

    long unsigned(int size) {
        skip(size);
        long value = 0;
        for (int i = 1; i <= size; i++) {
            value = value << 8 | (file[position - i] & 0xff);
        }
        return value;
    }
}
