package dev.pipeline.engine.store;

import dev.pipeline.engine.bytes.ByteReader;
import dev.pipeline.engine.bytes.ByteWriter;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** A SHA-256 digest, as four big-endian words. */
public record Digest(long first, long second, long third, long fourth) {
    public static Digest of(byte[] content) {
        try {
            return fromBytes(MessageDigest.getInstance("SHA-256").digest(content));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java has SHA-256", e);
        }
    }

    public static Digest parse(String hex) {
        return fromBytes(HexFormat.of().parseHex(hex));
    }

    public static Digest read(ByteReader in) {
        return new Digest(in.word(), in.word(), in.word(), in.word());
    }

    public ByteWriter write(ByteWriter out) {
        return out.word(first).word(second).word(third).word(fourth);
    }

    byte[] toBytes() {
        return write(new ByteWriter()).toBytes();
    }

    @Override
    public String toString() {
        HexFormat hex = HexFormat.of();
        return hex.toHexDigits(first) + hex.toHexDigits(second) + hex.toHexDigits(third) + hex.toHexDigits(fourth);
    }

    private static Digest fromBytes(byte[] bytes) {
        return read(new ByteReader(bytes));
    }
}
