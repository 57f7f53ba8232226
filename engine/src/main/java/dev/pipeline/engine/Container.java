package dev.pipeline.engine;

import java.util.List;

/** Turns a target's value into bytes and back. Equal values must give equal bytes. */
public interface Container<V> {
    byte[] encode(V value);

    /** The result is shared between threads, so it must be immutable. */
    V decode(byte[] bytes);

    /** Does ahead of time what makes the first use of a value slow, such as loading a library. That use reports any fault. */
    default void prepare() {}

    /** Every selector that a read may use: the engine finds them here by name to replay a recorded read. */
    default List<Selector<V, ?>> selectors() {
        return List.of();
    }
}
