package dev.pipeline.engine.evaluate;

import dev.pipeline.engine.graph.Memory;
import dev.pipeline.engine.store.Recipe;
import dev.pipeline.engine.store.StoreFolder;
import dev.pipeline.engine.trace.DependencyGraph;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;

/** The memory of a process that runs once: the {@link DependencyGraph} that an earlier run of the same plan has left in the store's folder. */
public interface RunMemory extends Memory {
    /** A run that goes by a graph uses few traces, and eviction goes by their last use. So a graph is made anew this often. */
    Duration LIFETIME = Duration.ofDays(1);

    static RunMemory of(StoreFolder folder, Recipe recipe) {
        return folder.run(recipe)
                .map(DependencyGraph.CONTAINER::decode)
                .filter(graph -> Instant.now().minus(LIFETIME).getEpochSecond() < graph.written())
                .<RunMemory>map(GraphWalk::new)
                .orElseGet(GraphRecorder::new);
    }

    /** At the end of the run: leaves the folder with a graph that is worth reading, or with none. */
    void leave(StoreFolder folder, Recipe recipe) throws IOException;
}
