package dev.pipeline.pipes.c.graph;

import dev.pipeline.containers.graph.DepthFirst;
import dev.pipeline.containers.graph.Digraph;
import dev.pipeline.containers.types.CType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * A function in SSA form, outside LLVM. LLVM's own passes would rewrite the machine's comparisons and bring in poison, and
 * cannot change what crosses a call.
 */
public final class Graph {
    private final List<Block> blocks = new ArrayList<>();
    private final List<Node> parameters = new ArrayList<>();
    private int size;

    /** In reverse postorder, so a value comes before its uses, other than those by phis. */
    public List<Block> blocks() {
        return blocks;
    }

    public Block entry() {
        return blocks.get(0);
    }

    public List<Node> parameters() {
        return parameters;
    }

    /** More than any node's id. */
    public int size() {
        return size;
    }

    /** Every node that is in a block. */
    public List<Node> nodes() {
        List<Node> all = new ArrayList<>();
        blocks.forEach(block -> all.addAll(block.all()));
        return all;
    }

    public Node addParameter(CType type) {
        Node parameter = create(Op.PARAMETER, type, List.of()).withNumber(parameters.size());
        parameters.add(parameter);
        return parameter;
    }

    /**
     * Gives each node but the phis and exits to a rule, with a builder at its place. The rule answers with the node, or with what
     * replaces it.
     */
    public void rewrite(BiFunction<Builder, Node, Node> rule) {
        for (Block block : blocks) {
            List<Node> old = List.copyOf(block.nodes());
            block.nodes().clear();
            Builder builder = new Builder(this, block);
            for (Node node : old) {
                Node result = rule.apply(builder.from(node.address()), node);
                if (result.equals(node)) {
                    block.nodes().add(node);
                } else {
                    node.replaceWith(result);
                }
            }
        }
    }

    /** Puts an empty block on an edge. */
    public Block split(Block from, Block to) {
        Block edge = new Block();
        new Builder(this, edge).from(from.exit().address()).exit(Op.JUMP, List.of());
        edge.predecessors().add(from);
        edge.successors().add(to);
        from.redirect(to, edge);
        to.predecessors().set(to.predecessors().indexOf(from), edge);
        blocks.add(blocks.indexOf(from) + 1, edge);
        return edge;
    }

    /** The edges between the blocks' places. */
    Digraph edges() {
        Map<Block, Integer> places = new HashMap<>();
        blocks.forEach(block -> places.put(block, places.size()));
        return Digraph.of(
                blocks.size(),
                id -> blocks.get(id).successors().stream().map(places::get).toList());
    }

    /** The blocks or nodes that some number of steps, or none, leads to from these. */
    public static <T> Set<T> closure(List<T> starts, Function<T, List<T>> step) {
        Set<T> reached = new LinkedHashSet<>(starts);
        for (Deque<T> pending = new ArrayDeque<>(reached); !pending.isEmpty(); ) {
            step.apply(pending.pop()).stream().filter(reached::add).forEach(pending::push);
        }
        return reached;
    }

    /** Drops the blocks that no path from the entry leads to. */
    public void dropUnreached() {
        Set<Block> reached = closure(List.of(entry()), Block::successors);
        blocks.stream()
                .filter(block -> !reached.contains(block))
                .forEach(block -> block.successors().forEach(next -> next.removePredecessor(block)));
        blocks.retainAll(reached);
    }

    /** Restores the order of the blocks, which dropping an edge into a loop may have spoiled. */
    public void sortBlocks() {
        List<Block> old = List.copyOf(blocks);
        Digraph edges = edges();
        blocks.clear();
        new DepthFirst(edges, List.of(0)).postorder().forEach(id -> blocks.add(old.get(id)));
        Collections.reverse(blocks);
    }

    /** Drops what no effect depends on. */
    public void removeDead() {
        BitSet live = new BitSet(size);
        Deque<Node> pending = new ArrayDeque<>();
        for (Node node : nodes()) {
            if (node.hasEffect()) {
                live.set(node.id());
                pending.push(node);
            }
        }
        while (!pending.isEmpty()) {
            for (Node input : pending.pop().inputs()) {
                if (!live.get(input.id())) {
                    live.set(input.id());
                    pending.push(input);
                }
            }
        }
        for (Block block : blocks) {
            block.phis().removeIf(node -> !live.get(node.id()));
            block.nodes().removeIf(node -> !live.get(node.id()));
        }
    }

    /** For each node's id, one item for each of its uses. */
    public List<List<Node>> users() {
        List<List<Node>> users = new ArrayList<>(size);
        for (int id = 0; id < size; id++) {
            users.add(new ArrayList<>(2));
        }
        for (Node node : nodes()) {
            node.inputs().forEach(input -> users.get(input.id()).add(node));
        }
        return users;
    }

    Node create(Op op, CType type, List<Node> inputs) {
        return new Node(size++, op, type, inputs);
    }
}
