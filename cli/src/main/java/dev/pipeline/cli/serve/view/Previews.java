package dev.pipeline.cli.serve.view;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.pipeline.cli.serve.state.Revision;
import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.types.Types;
import dev.pipeline.engine.Diagnostic;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.Selector;
import dev.pipeline.engine.Source;
import dev.pipeline.kinds.Kinds;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A function's readable C with the types that it had before an edit. Finding the types again takes the whole program, and
 * this shows the edit meanwhile. It is not cached.
 */
final class Previews {
    private static final int FUNCTIONS_REMEMBERED = 64;

    private final Cache<Long, Types> earlier = Caffeine.newBuilder()
            .maximumSize(FUNCTIONS_REMEMBERED)
            .executor(Runnable::run)
            .build();

    void remember(Revision revision, long entry) {
        revision.find(Kinds.TYPES, Addresses.key(entry)).ifPresent(types -> earlier.put(entry, types));
    }

    /** Nothing for a function that was not shown lately. */
    Optional<CFunction> of(Revision revision, long entry) {
        Key key = Addresses.key(entry);
        return Optional.ofNullable(earlier.getIfPresent(entry))
                .flatMap(types -> revision.lastYielding(Kinds.READABLE_C).map(stage -> (CFunction) revision.look(
                        stage, key, inputs -> stage.pass().run(key, new WithTypes(inputs, types)))));
    }

    private record WithTypes(Inputs inputs, Types types) implements Inputs {
        @Override
        public <V> V read(Source<V> source, Key key) {
            return source.equals(Kinds.TYPES)
                    ? source.container().decode(Types.CONTAINER.encode(types))
                    : inputs.read(source, key);
        }

        @Override
        public <V, R> R read(Source<V> source, Key key, Selector<V, R> selector, String argument) {
            return inputs.read(source, key, selector, argument);
        }

        @Override
        public <V> Map<Key, V> readAll(Source<V> source, List<Key> keys) {
            return inputs.readAll(source, keys);
        }

        @Override
        public List<Key> keys(Kind<?> kind) {
            return inputs.keys(kind);
        }

        @Override
        public void report(Diagnostic diagnostic) {}

        @Override
        public void count(String statistic, long amount) {}

        @Override
        public <C extends AutoCloseable> C closeAfterwards(C resource) {
            return inputs.closeAfterwards(resource);
        }
    }
}
