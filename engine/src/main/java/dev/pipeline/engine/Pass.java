package dev.pipeline.engine;

import java.util.List;
import java.util.Optional;

/** A configured pipe: a pure function from a target's key to its value, called from many threads at once. */
public interface Pass<V> {
    V run(Key key, Inputs inputs);

    /** The keys of its targets, in a fixed order. Empty means those of the main input, or the whole for that rank. */
    default Optional<List<Key>> keys(Inputs inputs) {
        return Optional.empty();
    }

    default List<Step<?>> steps() {
        return List.of();
    }

    /** What makes each {@link Annex} of the kind that it yields. */
    default List<Step<?>> annexes() {
        return List.of();
    }

    /**
     * Stands for the outside programs and files that the results depend on: no result is reused under another digest.
     * It is asked once per run, also when nothing has changed, so it should be quick.
     */
    default String toolDigest() {
        return "";
    }
}
