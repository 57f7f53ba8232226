package dev.pipeline.cli.serve.state;

import dev.pipeline.engine.Container;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.bytes.Codec;
import dev.pipeline.engine.store.Recipe;
import dev.pipeline.engine.store.StoreFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Remembers, in the cache, which targets had something to report. The store keeps no failure, and cannot be searched for
 * diagnostics, so these are asked for again after an edit or a restart.
 */
final class Noteworthy {
    private record Target(String entry, Key key) {}

    private static final Container<List<Target>> TARGETS = Codec.listOf(Target.class);

    private final Path cache;
    private final Recipe name;

    Noteworthy(Path cache, String programDigest) {
        this.cache = cache;
        name = Recipe.EMPTY.with("noteworthy targets of", programDigest);
    }

    Map<String, Set<Key>> read() {
        return StoreFolder.open(cache).run(name).map(TARGETS::decode).orElse(List.of()).stream()
                .collect(Collectors.groupingBy(
                        Target::entry,
                        TreeMap::new,
                        Collectors.mapping(Target::key, Collectors.toCollection(TreeSet::new))));
    }

    void write(Map<String, Set<Key>> targets) {
        if (targets.equals(read())) {
            return;
        }
        try {
            StoreFolder.open(cache)
                    .putRun(
                            name,
                            TARGETS.encode(targets.entrySet().stream()
                                    .flatMap(
                                            each -> each.getValue().stream().map(key -> new Target(each.getKey(), key)))
                                    .toList()));
        } catch (IOException unwritable) {
            // The session reports a cache that cannot be written.
        }
    }
}
