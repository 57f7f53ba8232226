package dev.pipeline.engine;

import java.util.List;

/**
 * What one entry reads and writes.
 *
 * @param alsoReads the kinds read beside the main input
 * @param mayRead those that it reads only for some inputs, so that a pipeline can do without them
 */
public record Contract(Kind<?> from, Effect effect, List<Kind<?>> alsoReads, Kind<?> to, List<Kind<?>> mayRead) {
    public Contract(Kind<?> from, Effect effect, List<Kind<?>> alsoReads, Kind<?> to) {
        this(from, effect, alsoReads, to, List.of());
    }

    public Contract perhapsReading(Kind<?>... kinds) {
        return new Contract(from, effect, alsoReads, to, List.of(kinds));
    }

    /** What becomes of the main input: no later entry of a plan may read an erased one. */
    public enum Effect {
        PRESERVED,
        ERASED
    }

    public static Builder from(Kind<?> from) {
        return new Builder(from, Effect.PRESERVED, List.of());
    }

    /** A contract that still lacks its output. */
    public record Builder(Kind<?> from, Effect effect, List<Kind<?>> alsoReads) {
        public Builder erased() {
            return new Builder(from, Effect.ERASED, alsoReads);
        }

        public Builder reading(Kind<?>... kinds) {
            return new Builder(from, effect, List.of(kinds));
        }

        public Contract to(Kind<?> to) {
            return new Contract(from, effect, alsoReads, to);
        }
    }
}
