package dev.pipeline.pipes.structure;

import static dev.pipeline.containers.graph.DepthFirst.NONE;

import dev.pipeline.containers.graph.DepthFirst;
import dev.pipeline.containers.graph.Digraph;
import dev.pipeline.containers.graph.Dominators;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * The dominator tree of a graph whose retreating edges are hidden, as goto markers would hide them, and so are all edges but one to a nested join. What is left has no cycle, so
 * an irreducible graph needs no care of its own.
 */
final class Dominance {
    private final Digraph edges;
    private final DepthFirst walk;
    private final List<Integer> order;
    private final int[] rank;
    private final Digraph backwards;
    private final int[] parent;
    private final Digraph children;
    private final DepthFirst tree;
    /** For each node, the places in the tree of all that lead to it, rising. */
    private final Digraph sources;

    /** The nested joins, each with the one predecessor whose edge to it is not hidden. */
    final Map<Integer, Integer> hosts;

    Dominance(Digraph edges, Map<Integer, Integer> hosts) {
        this.edges = edges;
        this.hosts = hosts;
        int size = edges.size();
        walk = new DepthFirst(edges, List.of(0));
        order = new ArrayList<>(walk.postorder());
        Collections.reverse(order);
        Digraph forwards = Digraph.of(size, node -> new ArrayList<>(2));
        order.forEach(from -> edges.successorsOf(from).forEach(to -> {
            if (!isHidden(from, to)) {
                forwards.successorsOf(from).add(to);
            }
        }));
        backwards = forwards.reversed();
        parent = Dominators.immediate(forwards, 0);
        rank = new int[size];
        children = Digraph.of(size, node -> new ArrayList<>(2));
        for (int i = 1; i < order.size(); i++) {
            rank[order.get(i)] = i;
            children.successorsOf(parent[order.get(i)]).add(order.get(i));
        }
        tree = new DepthFirst(children, List.of(0));
        sources = Digraph.of(size, node -> new ArrayList<>(2));
        for (int from : tree.preorder()) {
            edges.successorsOf(from).forEach(to -> sources.successorsOf(to).add(tree.placeOf(from)));
        }
    }

    /** The reachable nodes, each before those that it leads to without retreating. */
    List<Integer> order() {
        return order;
    }

    int rankOf(int node) {
        return rank[node];
    }

    List<Integer> successorsOf(int node) {
        return edges.successorsOf(node);
    }

    boolean retreats(int from, int to) {
        return walk.isAncestor(to, from);
    }

    boolean isHidden(int from, int to) {
        return retreats(from, to) || hosts.getOrDefault(to, from) != from;
    }

    /** One for each edge that is not hidden. */
    List<Integer> predecessorsOf(int node) {
        return backwards.successorsOf(node);
    }

    boolean isJoin(int node) {
        return predecessorsOf(node).size() > 1;
    }

    int parentOf(int node) {
        return parent[node];
    }

    boolean dominates(int above, int node) {
        return tree.isAncestor(above, node);
    }

    /** How many nodes it dominates. */
    int weightOf(int node) {
        return tree.endOf(node) - tree.placeOf(node);
    }

    /** The child of a node under which one of its descendants lies. */
    int childAbove(int node, int descendant) {
        List<Integer> all = children.successorsOf(node);
        int found = Collections.binarySearch(
                all, descendant, (one, other) -> Integer.compare(tree.placeOf(one), tree.placeOf(other)));
        return all.get(found >= 0 ? found : -found - 2);
    }

    /** Whether some node that the first dominates has an edge to the target, which may be {@code NONE}. */
    boolean leadsTo(int node, int target) {
        if (target == NONE) {
            return false;
        }
        List<Integer> places = sources.successorsOf(target);
        int found = Collections.binarySearch(places, tree.placeOf(node));
        return found >= 0 || (-found - 1 < places.size() && places.get(-found - 1) < tree.endOf(node));
    }
}
