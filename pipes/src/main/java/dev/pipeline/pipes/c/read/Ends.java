package dev.pipeline.pipes.c.read;

import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import java.util.List;

/** Where a function finds its arguments, and leaves its results. */
interface Ends {
    /** Gives the graph its parameters, and answers with a value for each of the IR's. */
    List<Node> enter(Graph graph);

    void leave(Builder build, List<Node> values);
}
