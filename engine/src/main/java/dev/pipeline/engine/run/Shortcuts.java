package dev.pipeline.engine.run;

import dev.pipeline.engine.evaluate.GraphRecorder;
import dev.pipeline.engine.evaluate.GraphWalk;
import dev.pipeline.engine.export.FolderMemory;
import dev.pipeline.engine.graph.Memory;
import dev.pipeline.engine.store.Recipe;
import dev.pipeline.engine.store.StoreFolder;
import dev.pipeline.engine.trace.DependencyGraph;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** What a run leaves in the store's folder to make the next run of its series quicker: its dependency graph, and the stamps of its output files. */
final class Shortcuts {
    /** A run that goes by a graph uses few traces, and eviction goes by their last use. So a graph is made anew this often. */
    private static final Duration GRAPH_LIFETIME = Duration.ofDays(1);

    private final StoreFolder folder;
    private final Recipe graphName;
    private final Recipe stampsName;
    private final FolderMemory files;
    private Memory graph = Memory.NONE;

    Shortcuts(StoreFolder folder, Recipe series) {
        this.folder = folder;
        graphName = series.with("record", "graph");
        stampsName = series.with("record", "stamps");
        files = folder.run(stampsName).map(FolderMemory::new).orElseGet(FolderMemory::new);
    }

    FolderMemory files() {
        return files;
    }

    /** Reads the graph, or starts to record one. A graph is never updated, since writing one costs more than an edit does. */
    Memory graph() {
        graph = folder.mappedRun(graphName)
                .map(DependencyGraph::decode)
                .filter(stored -> Instant.now().minus(GRAPH_LIFETIME).getEpochSecond() < stored.written())
                .<Memory>map(GraphWalk::new)
                .orElseGet(GraphRecorder::new);
        return graph;
    }

    void update() {
        try {
            if (graph instanceof GraphWalk walk && walk.isOutOfDate()) {
                folder.removeRun(graphName);
            } else if (graph instanceof GraphRecorder recorder) {
                put(graphName, recorder.finish().map(DependencyGraph::encode));
            }
            put(stampsName, files.news());
        } catch (IOException e) {
            // No result is lost, and the next run takes the long way.
        }
    }

    private void put(Recipe name, Optional<byte[]> record) throws IOException {
        if (record.isPresent()) {
            folder.putRun(name, record.get());
        }
    }
}
