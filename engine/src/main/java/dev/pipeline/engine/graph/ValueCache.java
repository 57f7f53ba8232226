package dev.pipeline.engine.graph;

import dev.pipeline.engine.graph.TargetValue.Content;
import dev.pipeline.engine.store.Store;
import dev.pipeline.engine.trace.Result;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps the values in use in a bounded amount of memory, and the rest in the store. */
public final class ValueCache {
    /** Counted in encoded bytes. A decoded value takes a few times as much. */
    private static final long MOST_BYTES = 48 << 20;

    private static final int BYTES_PER_ENTRY = 128;

    private final Store store;
    private final Memory memory;
    /** The one that was used longest ago comes first. */
    private final Map<TargetNode, TargetValue> hot = new LinkedHashMap<>(16, 0.75f, true);

    private long hotBytes;

    public ValueCache(Store store, Memory memory) {
        this.memory = memory;
        this.store = store;
    }

    public TargetValue keep(TargetNode node, byte[] bytes) {
        return keep(node, new Content(node.producer.container, bytes));
    }

    private TargetValue keep(TargetNode node, Content content) {
        TargetValue value = new TargetValue(node, content);
        if (node.key.text().isEmpty()) {
            node.pinned = value;
        } else {
            remember(value);
        }
        return value;
    }

    private synchronized void remember(TargetValue value) {
        TargetValue replaced = hot.put(value.node, value);
        hotBytes += weightOf(value) - (replaced == null ? 0 : weightOf(replaced));
        for (Iterator<TargetValue> oldest = hot.values().iterator(); hotBytes > MOST_BYTES; oldest.remove()) {
            hotBytes -= weightOf(oldest.next());
        }
    }

    private synchronized @Nullable TargetValue recent(TargetNode node) {
        return hot.get(node);
    }

    private static long weightOf(TargetValue value) {
        return (long) value.content.size + BYTES_PER_ENTRY;
    }

    /** The value of a node that succeeded, or null if the store has lost it. */
    @Nullable
    TargetValue find(TargetNode node) {
        TargetValue held = inMemory(node);
        if (held != null) {
            return held;
        }
        synchronized (node) {
            held = inMemory(node);
            if (held != null) {
                return held;
            }
            return memory.content(node, () -> stored(node))
                    .map(content -> keep(node, content))
                    .orElse(null);
        }
    }

    private Optional<Content> stored(TargetNode node) {
        Result result = node.result();
        return result.inline()
                .or(() -> store.blob(result.digest()))
                .map(bytes -> new Content(node.producer.container, bytes));
    }

    private @Nullable TargetValue inMemory(TargetNode node) {
        TargetValue pinned = node.pinned;
        return pinned != null ? pinned : recent(node);
    }
}
