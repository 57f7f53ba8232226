package dev.pipeline.pipes.c.graph;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.graph.DepthFirst;
import dev.pipeline.containers.graph.Digraph;
import dev.pipeline.containers.graph.Dominators;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which blocks lie on every path to which, as the graph was when this was made. */
public final class DominatorTree {
    private final List<Block> blocks;
    private final Map<Block, Integer> places = new HashMap<>();
    private final int[] parents;
    private final DepthFirst tree;

    public DominatorTree(Graph graph) {
        blocks = List.copyOf(graph.blocks());
        blocks.forEach(block -> places.put(block, places.size()));
        parents = Dominators.immediate(graph.edges(), 0);
        Digraph children = Digraph.of(blocks.size(), id -> new ArrayList<>(2));
        for (int id = 1; id < blocks.size(); id++) {
            children.successorsOf(parents[id]).add(id);
        }
        tree = new DepthFirst(children, List.of(0));
    }

    /** The entry has none. */
    public Block parentOf(Block block) {
        return blocks.get(parents[placeOf(block)]);
    }

    /** A block dominates itself. */
    public boolean dominates(Block above, Block block) {
        return tree.isAncestor(placeOf(above), placeOf(block));
    }

    /** Whether some edge to a block comes from itself or from further on. */
    public boolean isLoopHead(Block block) {
        return block.predecessors().stream().anyMatch(from -> placeOf(from) >= placeOf(block));
    }

    private int placeOf(Block block) {
        return requireNonNull(places.get(block));
    }
}
