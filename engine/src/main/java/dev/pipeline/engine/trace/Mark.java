package dev.pipeline.engine.trace;

import dev.pipeline.engine.bytes.ByteReader;
import dev.pipeline.engine.bytes.ByteWriter;
import dev.pipeline.engine.store.Digest;
import java.util.Arrays;

/** What a trace keeps of a digest that it saw: the first half, since these make up most of a trace. */
public record Mark(long high, long low) {
    /** Seen in place of a target that failed. */
    public static final Mark FAILED = new Mark(0, 0);

    static final int BYTES = 2 * Long.BYTES;

    public static Mark of(Digest digest) {
        return new Mark(digest.first(), digest.second());
    }

    /** Most selected parts are a flag or a short name. Such a one is its own mark, which costs less than a digest. */
    public static Mark of(byte[] content) {
        if (content.length >= BYTES) {
            return of(Digest.of(content));
        }
        byte[] padded = Arrays.copyOf(content, BYTES);
        padded[BYTES - 1] = (byte) ~content.length;
        return read(new ByteReader(padded));
    }

    static Mark read(ByteReader in) {
        return new Mark(in.word(), in.word());
    }

    public void write(ByteWriter out) {
        out.word(high).word(low);
    }

    public boolean matches(Mark other) {
        return high == other.high && low == other.low;
    }
}
