package dev.pipeline.engine;

import java.util.function.Function;

/**
 * A large value that comes with a kind's, and that edits seldom change. It is cached apart, so that an edit need neither load nor store it again.
 * The pass that yields the kind {@linkplain Pass#annexes gives it}, and whoever may read the kind may read it.
 */
public record Annex<V>(String name, Container<V> container) implements Source<V> {
    public Step<V> givenBy(Function<Inputs, V> run) {
        return new Step<>(name, container, (whole, inputs) -> run.apply(inputs));
    }
}
