package dev.pipeline.pipes.structure;

import dev.pipeline.containers.graph.Digraph;
import dev.pipeline.pipes.structure.Blocks.Size;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A function's reachable blocks as nodes, the entry first. An edge with copies is a node too. */
final class FlowGraph<B> {
    /** Empty blocks may form a cycle. */
    private static final int MOST_SKIPPED = 8;

    private static final int LONGEST_TAIL = 3;

    private final Blocks<B> blocks;
    private final List<Node<B>> nodes = new ArrayList<>();
    private final Map<B, Node<B>> byBlock = new HashMap<>();

    FlowGraph(B entry, Blocks<B> blocks) {
        this.blocks = blocks;
        nodeOf(entry);
        for (int id = 0; id < nodes.size(); id++) {
            if (!node(id).isCopies()) {
                connect(node(id));
            }
        }
    }

    private FlowGraph(FlowGraph<B> other) {
        blocks = other.blocks;
        other.nodes.forEach(node -> add(node.block, node.code, node.size, node.copies));
        for (Node<B> node : other.nodes) {
            node(node.id).condition = node.condition;
            node(node.id).isSwitch = node.isSwitch;
            node.successors.forEach(successor -> node(node.id).successors.add(node(successor.id)));
        }
    }

    /** Whether a node is a few statements with no choice at their end. */
    boolean isTail(int id) {
        Node<B> node = node(id);
        return node.successors.size() <= 1 && !node.isSwitch && blocks.length(node.block) <= LONGEST_TAIL;
    }

    /** A graph in which each of the sources has a tail to itself. */
    FlowGraph<B> repeating(int tail, List<Integer> sources) {
        FlowGraph<B> graph = new FlowGraph<>(this);
        Node<B> last = graph.node(tail);
        List<Statement<B>> code = new ArrayList<>(last.code);
        if (!last.successors.isEmpty() && last.successors.get(0).isCopies()) {
            last = last.successors.get(0);
            code.addAll(last.code);
        }
        for (int source : sources) {
            Node<B> own = graph.add(node(tail).block, code, Size.LONG, List.of());
            own.successors.addAll(last.successors);
            graph.node(source).successors.replaceAll(successor -> successor.id == tail ? own : successor);
        }
        return graph;
    }

    int size() {
        return nodes.size();
    }

    Node<B> node(int id) {
        return nodes.get(id);
    }

    Digraph edges() {
        return Digraph.of(size(), id -> node(id).targets());
    }

    private void connect(Node<B> node) {
        Map<B, Node<B>> targets = new HashMap<>();
        for (B successor : blocks.successors(node.block)) {
            node.successors.add(targets.computeIfAbsent(successor, to -> follow(node.block, to)));
        }
        node.isSwitch = blocks.isSwitch(node.block);
        if (!node.isSwitch && node.successors.size() == 2) {
            node.condition = new Condition.Test<>(node.block, true);
        }
    }

    private Node<B> follow(B start, B successor) {
        B from = start;
        B to = successor;
        for (int i = 0;
                i < MOST_SKIPPED && onlyJumps(to) && blocks.copies(from, to).isEmpty();
                i++) {
            from = to;
            to = blocks.successors(from).get(0);
        }
        List<?> copies = blocks.copies(from, to);
        if (copies.isEmpty()) {
            return nodeOf(to);
        }
        Statement<B> copy = new Statement.Copies<>(from, to);
        if (blocks.successors(to).isEmpty() && blocks.size(to) != Size.LONG) {
            return add(to, List.of(copy, new Statement.Run<>(to)), Size.SHORT, copies);
        }
        Node<B> edge = add(to, List.of(copy), Size.SHORT, copies);
        edge.successors.add(nodeOf(to));
        return edge;
    }

    private boolean onlyJumps(B block) {
        return blocks.size(block) == Size.NOTHING && blocks.successors(block).size() == 1 && !blocks.isSwitch(block);
    }

    private Node<B> nodeOf(B block) {
        return byBlock.computeIfAbsent(
                block, absent -> add(block, List.of(new Statement.Run<>(block)), blocks.size(block), List.of()));
    }

    private Node<B> add(B block, List<Statement<B>> code, Size size, List<?> copies) {
        Node<B> node = new Node<>(nodes.size(), block, code, size, copies);
        node.isHandler = blocks.isHandler(block);
        nodes.add(node);
        return node;
    }
}
