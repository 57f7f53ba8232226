package dev.pipeline.pipes.structure;

import static dev.pipeline.containers.graph.DepthFirst.NONE;

import dev.pipeline.containers.graph.Digraph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Where each node's code goes. One with a single way in stands at that branch, a join follows the statement of its dominator,
 * and a loop's exit may follow the loop. Gotos make any placement right, so these choices are only about reading.
 */
final class Placement<B> {
    /** More nodes than this are too long to stand inside a loop that they leave, or to be indented for a short test. */
    static final int LONG_STRETCH = 8;

    static final int DEEPEST = 96;

    final FlowGraph<B> graph;
    final Dominance dominance;
    final Loops loops;

    private final Digraph followers;
    private final Digraph loopFollowers;
    private final BitSet follows = new BitSet();

    /** The starts of handlers, which come after the function's other code. */
    final BitSet detached = new BitSet();

    private final int[] closer;
    private final int[] loopCloser;
    /** For each node, the least rank of a dominator of all that its subtree leads to, short exits aside. */
    private final int[] reach;

    Placement(FlowGraph<B> graph, Map<Integer, Integer> hosts) {
        this.graph = graph;
        int size = graph.size();
        dominance = new Dominance(graph.edges(), hosts);
        loops = new Loops(dominance, size);
        followers = Digraph.of(size, node -> new ArrayList<>(0));
        loopFollowers = Digraph.of(size, node -> new ArrayList<>(0));
        closer = filled(size, NONE);
        loopCloser = filled(size, NONE);
        reach = filled(size, Integer.MAX_VALUE);
        dominance.order().stream()
                .skip(1)
                .filter(node -> graph.node(node).isHandler && !graph.node(dominance.parentOf(node)).isHandler)
                .forEach(detached::set);
        follows.or(detached);
        measureReach();
        dominance.order().stream()
                .filter(node -> dominance.isJoin(node) && !detached.get(node))
                .forEach(this::placeJoin);
        placeExits();
    }

    /** Whether the edge's target stands at the branch itself. */
    boolean isInline(int from, int to) {
        return !follows.get(to) && !graph.node(to).isShortExit() && !dominance.isHidden(from, to);
    }

    /** The same, but that these joins stand at their last predecessors, and the others need a goto to get there. */
    Placement<B> nesting(BitSet joins) {
        Map<Integer, Integer> hosts = new HashMap<>(dominance.hosts);
        joins.stream()
                .filter(join -> dominance.isJoin(join)
                        && !detached.get(join)
                        && !graph.node(join).isShortExit())
                .forEach(join -> hosts.put(
                        join,
                        Collections.max(dominance.predecessorsOf(join), Comparator.comparingInt(dominance::rankOf))));
        return new Placement<>(graph, hosts);
    }

    /** The joins that come between a join and the statement that it follows. */
    BitSet joinsBefore(int join) {
        BitSet before = new BitSet();
        Stream.concat(followers.successors().stream(), loopFollowers.successors().stream())
                .filter(row -> row.contains(join))
                .forEach(row -> row.subList(0, row.indexOf(join)).forEach(before::set));
        return before;
    }

    List<Integer> followersOf(int node) {
        return followers.successorsOf(node);
    }

    List<Integer> followersOfLoop(int header) {
        return loopFollowers.successorsOf(header);
    }

    /** The short exit that is best put after a node's followers, if control has nowhere else to go there. */
    int closerOf(int node) {
        return closer[node];
    }

    int closerOfLoop(int header) {
        return loopCloser[header];
    }

    private void measureReach() {
        List<Integer> order = dominance.order();
        for (int i = order.size() - 1; i > 0; i--) {
            int node = order.get(i);
            for (int to : dominance.successorsOf(node)) {
                if (!graph.node(to).isShortExit() && !detached.get(to)) {
                    int above = dominance.retreats(node, to) ? to : dominance.parentOf(to);
                    reach[node] = Math.min(reach[node], dominance.rankOf(above));
                }
            }
            int parent = dominance.parentOf(node);
            reach[parent] = Math.min(reach[parent], reach[node]);
        }
    }

    private void placeJoin(int join) {
        int parent = dominance.parentOf(join);
        if (graph.node(join).isShortExit()) {
            if (closer[parent] == NONE || entriesOf(join) >= entriesOf(closer[parent])) {
                closer[parent] = join;
            }
            return;
        }
        int left = NONE;
        int loop = loops.innermost(parent);
        for (int depth = 0; loop != NONE && loop != loops.around(join) && depth < DEEPEST; depth++) {
            left = loop;
            loop = loops.around(loop);
        }
        (left == NONE ? followersOf(parent) : followersOfLoop(left)).add(join);
        follows.set(join);
    }

    private int entriesOf(int node) {
        return dominance.predecessorsOf(node).size();
    }

    private record Exit(int from, int to) {}

    private void placeExits() {
        List<List<Exit>> exits = new ArrayList<>();
        for (int node = 0; node < graph.size(); node++) {
            exits.add(new ArrayList<>(0));
        }
        for (int from : dominance.order()) {
            int loop = loops.innermost(from);
            for (int to : dominance.successorsOf(from)) {
                if (loop != NONE && to != loop && loops.around(to) != loop && !detached.get(to)) {
                    exits.get(loop).add(new Exit(from, to));
                }
            }
        }
        for (int header : dominance.order()) {
            if (!exits.get(header).isEmpty() && followersOfLoop(header).isEmpty()) {
                chooseExit(header, exits.get(header));
            }
        }
    }

    /** Where several exits go on, they stay inside and meet at whatever follows the loop anyway. */
    private void chooseExit(int header, List<Exit> exits) {
        List<Exit> goingOn = exits.stream().filter(this::goesOn).toList();
        if (goingOn.size() > 1) {
            return;
        }
        Exit exit = (goingOn.isEmpty() ? exits : goingOn)
                .stream()
                        .max(Comparator.comparingInt(each -> merit(header, each)))
                        .orElseThrow();
        if (graph.node(exit.to).isShortExit()) {
            loopCloser[header] = exit.to;
        } else if (isInline(exit.from, exit.to) && (goesOn(exit) || !graph.node(exit.from).isSwitch)) {
            followersOfLoop(header).add(exit.to);
            follows.set(exit.to);
        }
    }

    private boolean goesOn(Exit exit) {
        return isInline(exit.from, exit.to)
                ? reach[exit.to] < dominance.rankOf(exit.to)
                : !graph.node(exit.to).isShortExit();
    }

    /** The test at a loop's end or start is its natural one, unless a long stretch lies behind another. */
    private int merit(int header, Exit exit) {
        int weight = dominance.weightOf(exit.to);
        if (weight > LONG_STRETCH) {
            return weight;
        }
        return exit.from == loops.latchesOf(header).get(0) ? 2 : exit.from == header ? 1 : 0;
    }

    private static int[] filled(int size, int value) {
        int[] array = new int[size];
        Arrays.fill(array, value);
        return array;
    }
}
