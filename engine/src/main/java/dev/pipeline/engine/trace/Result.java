package dev.pipeline.engine.trace;

import dev.pipeline.engine.Diagnostic;
import dev.pipeline.engine.bytes.ByteReader;
import dev.pipeline.engine.bytes.ByteWriter;
import dev.pipeline.engine.store.Digest;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a successful run of a target left.
 *
 * @param inline the value's bytes, when they are too few to be worth a blob
 */
public record Result(Digest digest, Optional<byte[]> inline, Findings findings) {
    private static final int MOST_INLINE_BYTES = 384;

    public static Result of(byte[] value, List<Diagnostic> diagnostics, Map<String, Long> statistics) {
        Optional<byte[]> inline = value.length <= MOST_INLINE_BYTES ? Optional.of(value) : Optional.empty();
        return new Result(Digest.of(value), inline, new Findings(List.copyOf(diagnostics), Map.copyOf(statistics)));
    }

    static Result read(ByteReader in) {
        return new Result(Digest.read(in), in.optional(ByteReader::bytes), Findings.read(in));
    }

    public void write(ByteWriter out) {
        Findings.write(digest.write(out).optional(inline, ByteWriter::bytes), findings);
    }
}
