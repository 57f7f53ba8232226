package dev.pipeline.engine.graph;

import dev.pipeline.engine.Key;
import dev.pipeline.engine.graph.TargetValue.Content;
import dev.pipeline.engine.trace.Findings;
import dev.pipeline.engine.trace.Trace;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** What earlier runs have left at hand, which is asked before the store is. */
public interface Memory {
    Memory NONE = new Memory() {};

    /** Settles the target, if what settled it last time still holds. */
    default boolean recalls(TargetNode node, Demands demands) {
        return false;
    }

    /** The target has succeeded with this trace. */
    default void note(TargetNode node, Trace trace) {}

    /** Tells of each target that was needed, and found unchanged without being settled. */
    default void forEachSpared(Producer<?> producer, BiConsumer<Key, Findings> action) {}

    /** The value of a target that succeeded. */
    default Optional<Content> content(TargetNode node, Supplier<Optional<Content>> stored) {
        return stored.get();
    }
}
