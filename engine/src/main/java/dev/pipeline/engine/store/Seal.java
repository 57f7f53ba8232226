package dev.pipeline.engine.store;

import dev.pipeline.engine.bytes.ByteWriter;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.zip.CRC32C;

/** A checksum over a record and the name it is filed under, so that a damaged or misplaced record is a miss. */
final class Seal {
    private Seal() {}

    static byte[] close(Digest recipe, String target, byte[] body) {
        return ByteBuffer.allocate(body.length + Integer.BYTES)
                .put(body)
                .putInt(checksum(recipe, target, ByteBuffer.wrap(body)))
                .array();
    }

    static Optional<byte[]> open(Digest recipe, String target, byte[] sealed) {
        return open(recipe, target, ByteBuffer.wrap(sealed)).map(body -> Arrays.copyOf(sealed, body.remaining()));
    }

    static Optional<ByteBuffer> open(Digest recipe, String target, ByteBuffer sealed) {
        int length = sealed.remaining() - Integer.BYTES;
        return length >= 0 && sealed.getInt(length) == checksum(recipe, target, sealed.slice(0, length))
                ? Optional.of(sealed.slice(0, length))
                : Optional.empty();
    }

    private static int checksum(Digest recipe, String target, ByteBuffer body) {
        CRC32C crc = new CRC32C();
        crc.update(recipe.write(new ByteWriter()).text(target).toBytes());
        crc.update(body);
        return (int) crc.getValue();
    }
}
