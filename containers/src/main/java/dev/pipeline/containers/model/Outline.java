package dev.pipeline.containers.model;

import dev.pipeline.engine.Container;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * What the search over the whole program settled about one function: its blocks and where they lead, in the stored form
 * of a CFG. It stays encoded and compressed, since all are in memory at once and a reader wants one. */
@SuppressWarnings("ArrayRecordComponent")
public record Outline(byte[] bytes) {

    public static <V> Outline of(Container<V> container, V value) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new DeflaterOutputStream(packed)) {
            out.write(container.encode(value));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Outline(packed.toByteArray());
    }

    public <V> V decode(Container<V> container) {
        try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(bytes))) {
            return container.decode(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Outline outline && Arrays.equals(bytes, outline.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }
}
