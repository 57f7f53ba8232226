package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.types.Basic;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.DominatorTree;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Undoes cross jumping, by which a compiler keeps one copy of statements that differ only in their operands. Those operands are then phis, and would each
 * be a variable. So the start of a join is repeated on each way into it, up to the place at which that saves most.
 */
final class CrossJumps {
    private static final int LONGEST_START = 40;

    /** Roughly in tokens: a variable's declaration, and an assignment with the use of what it assigns. */
    private static final int DECLARATION = 3;

    private static final int ASSIGNMENT = 4;

    private final Graph graph;
    private final Block join;
    private final Map<Node, List<Node>> users;

    private CrossJumps(Graph graph, Block join, Map<Node, List<Node>> users) {
        this.graph = graph;
        this.join = join;
        this.users = users;
    }

    static void undo(Graph graph) {
        graph.sortBlocks();
        DominatorTree tree = new DominatorTree(graph);
        Map<Node, List<Node>> users = new HashMap<>();
        graph.nodes().forEach(node -> noteUses(node, users));
        List<Block> joins = new ArrayList<>(graph.blocks().stream()
                .filter(block -> !block.phis().isEmpty() && !tree.isLoopHead(block))
                .toList());
        // What is copied into a join further up may be worth copying again.
        Collections.reverse(joins);
        joins.forEach(join -> new CrossJumps(graph, join, users).repeatBestStart());
        Simplification.apply(graph);
    }

    private static void noteUses(Node user, Map<Node, List<Node>> users) {
        user.inputs()
                .forEach(input -> users.computeIfAbsent(input, unused -> new ArrayList<>(2))
                        .add(user));
    }

    private List<Node> usersOf(Node value) {
        return users.getOrDefault(value, List.of());
    }

    private void repeatBestStart() {
        List<Node> nodes = join.nodes();
        int least = costOfPhis(Set.of());
        int best = 0;
        int size = 0;
        Set<Node> start = new HashSet<>();
        for (int i = 0; i < Math.min(nodes.size(), LONGEST_START) && canBeRepeated(nodes.get(i)); i++) {
            start.add(nodes.get(i));
            size += sizeOf(nodes.get(i));
            // A whole tail that returns is often copied anyway, to save a goto.
            boolean isTail = i + 1 == nodes.size() && join.exit().is(Op.RETURN);
            int cost = (join.predecessors().size() - 1) * size / (isTail ? 2 : 1) + costOfPhis(start);
            if (cost < least
                    && !nodes.get(i).op().isPure()
                    && (i + 1 == nodes.size() || !nodes.get(i + 1).is(Op.RESULT))) {
                least = cost;
                best = i + 1;
            }
        }
        if (best > 0) {
            repeat(List.copyOf(nodes.subList(0, best)));
        }
    }

    /** Of the variables that the rest of the function needs from the phis and from a start that is repeated. */
    private int costOfPhis(Set<Node> start) {
        int ways = join.predecessors().size();
        return join.phis().stream()
                        .filter(phi -> outlives(phi, start))
                        .mapToInt(phi -> DECLARATION
                                + ASSIGNMENT
                                        * (int) phi.inputs().stream()
                                                .filter(input -> input.op().floats()
                                                        || usersOf(input).size() == 1)
                                                .count())
                        .sum()
                + (DECLARATION + ASSIGNMENT * ways)
                        * (int) start.stream()
                                .filter(node -> outlives(node, start))
                                .count();
    }

    /** What is only returned needs no variable, as each way gets a return of its own. */
    private boolean outlives(Node value, Set<Node> start) {
        return usersOf(value).stream()
                .anyMatch(user -> !start.contains(user)
                        && !(user.is(Op.RETURN)
                                && user.isIn(join)
                                && start.size() == join.nodes().size()));
    }

    private static boolean canBeRepeated(Node node) {
        return !node.calls(Callee.Trait.RETURNS_TWICE)
                && !node.calls(Callee.Trait.NORETURN)
                && !node.calls(Callee.Trait.GUARDED)
                && node.findDetail(Callee.Assembly.class).isEmpty()
                && (node.bits() > 0 || node.type().equals(Basic.NONE));
    }

    private static int sizeOf(Node node) {
        return switch (node.op()) {
            case CALL, FUNCTION -> 3 + 2 * node.inputs().size();
            case STORE, SELECT -> 4;
            case LOAD, TRUNC, ZEXT, SEXT, BITCAST -> 1;
            default -> 2;
        };
    }

    private void repeat(List<Node> start) {
        List<Node> kept =
                start.stream().filter(node -> !start.containsAll(usersOf(node))).toList();
        List<Node> old = List.copyOf(join.phis());
        List<Node> phis = kept.stream()
                .map(node -> new Builder(graph, join).from(node.address()).phi(node.type()))
                .toList();
        for (Block from : List.copyOf(join.predecessors())) {
            Block home = from.exit().is(Op.JUMP) ? from : graph.split(from, join);
            Map<Node, Node> copies = new HashMap<>();
            old.forEach(phi -> copies.put(phi, join.incoming(phi, home)));
            int first = home.nodes().size();
            for (Node node : start) {
                copies.put(
                        node,
                        new Builder(graph, home)
                                .from(node.address())
                                .copy(
                                        node,
                                        node.inputs().stream()
                                                .map(input -> copies.getOrDefault(input, input))
                                                .toList()));
            }
            home.nodes().subList(first, home.nodes().size()).forEach(copy -> noteUses(copy, users));
            IntStream.range(0, kept.size()).forEach(i -> phis.get(i).inputs().add(copies.get(kept.get(i))));
        }
        join.nodes().subList(0, start.size()).clear();
        for (int i = 0; i < kept.size(); i++) {
            kept.get(i).replaceWith(phis.get(i));
            noteUses(phis.get(i), users);
        }
        for (Node phi : old) {
            if (start.containsAll(usersOf(phi))) {
                join.phis().remove(phi);
                phi.inputs()
                        .forEach(input ->
                                users.getOrDefault(input, new ArrayList<>()).remove(phi));
            }
        }
    }
}
