package dev.pipeline.containers.object;

import dev.pipeline.engine.Container;
import dev.pipeline.engine.bytes.Codec;
import java.util.SortedMap;

/**
 * The user's replacement of one function, compiled as any C is.
 *
 * @param instrumented the same object, counting its edges and logging its comparisons for AFL++
 * @param bound the symbols that it needs to have an address of the original
 */
@SuppressWarnings("ArrayRecordComponent")
public record Patch(byte[] object, byte[] instrumented, SortedMap<String, Long> bound) {
    public static final Container<Patch> CONTAINER = Codec.of(Patch.class);
}
