package dev.pipeline.pipes.c.graph;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A basic block. A branch's successors start with its true side, and a switch's with its default. */
public final class Block {
    private final List<Node> phis = new ArrayList<>();
    private final List<Node> nodes = new ArrayList<>();
    private final List<Block> successors = new ArrayList<>();
    private final List<Block> predecessors = new ArrayList<>();
    private @Nullable Node exit;

    /** The values of a switch's cases, in the order of its successors after the first. */
    public record Cases(List<Long> values) {}

    public List<Node> phis() {
        return phis;
    }

    /** What comes between the phis and the exit. */
    public List<Node> nodes() {
        return nodes;
    }

    public Node exit() {
        return requireNonNull(exit);
    }

    public List<Block> successors() {
        return successors;
    }

    /** Each once, however many edges it has to this block. */
    public List<Block> predecessors() {
        return predecessors;
    }

    /** The phis, the nodes and the exit. */
    public List<Node> all() {
        List<Node> all = new ArrayList<>(phis.size() + nodes.size() + 1);
        all.addAll(phis);
        all.addAll(nodes);
        all.add(exit());
        return all;
    }

    /** The input of one of this block's phis on the way in from a predecessor. */
    public Node incoming(Node phi, Block from) {
        return phi.input(predecessors.indexOf(from));
    }

    public void setExit(Node node) {
        exit = node;
    }

    /** Makes a block a predecessor whose inputs for the phis are those of another. */
    public void addPredecessor(Block predecessor, Block like) {
        phis.forEach(phi -> phi.inputs().add(incoming(phi, like)));
        predecessors.add(predecessor);
    }

    /** Whether the phis get the same from two predecessors. */
    public boolean takesAlike(Block one, Block other) {
        return phis.stream().allMatch(phi -> incoming(phi, one).isSameAs(incoming(phi, other)));
    }

    /** Sends its edges to one block to another, and leaves the predecessors of both to the caller. */
    public void redirect(Block from, Block to) {
        successors.replaceAll(next -> next.equals(from) ? to : next);
    }

    /** Its nodes that read or write something, in their order. */
    public List<Node> effects() {
        return nodes.stream().filter(node -> !node.op().isPure()).toList();
    }

    public void removePredecessor(Block predecessor) {
        int place = predecessors.indexOf(predecessor);
        if (place >= 0) {
            predecessors.remove(place);
            phis.forEach(phi -> phi.inputs().remove(place));
        }
    }
}
