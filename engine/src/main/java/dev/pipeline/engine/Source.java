package dev.pipeline.engine;

/** What a pipe can read: a kind that its contract lists, an annex of such a kind, or one of its own steps. */
public sealed interface Source<V> permits Kind, Annex, Step {
    String name();

    Container<V> container();
}
