package dev.pipeline.pipes.c.write;

import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.graph.Slot;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Ties variables to instructions, so that the model can speak of them. An instruction stands for the last variable that it
 * writes. One that no instruction writes any more, as when it only gets constants, takes a free instruction that uses it, or else one nearby.
 */
final class Anchors {
    private final Coalescing coalescing;
    private final Set<Long> taken = new HashSet<>();

    /** By the first value of each variable. */
    private final Map<Node, List<Long>> addresses = new HashMap<>();

    Anchors(Graph graph, Inlining inlining, Coalescing coalescing) {
        this.coalescing = coalescing;
        List<Node> values = graph.nodes().stream()
                .filter(node -> !inlining.isInlined(node) && inlining.isUsed(node))
                .toList();
        Map<Long, Node> writers = new LinkedHashMap<>();
        values.stream().filter(value -> !value.is(Op.PHI)).forEach(value -> writers.put(value.address(), value));
        // A type that is given to what a call or a load yields can flow on to other functions, so those come first.
        writers.values().stream()
                .sorted(Comparator.comparing(value -> !value.is(Op.CALL) && !value.is(Op.LOAD)))
                .forEach(value -> tie(value, value.address()));
        Stream<Node> placeless = graph.nodes().stream()
                .flatMap(node -> node.inputs().stream())
                .filter(node -> node.findDetail(Slot.class)
                        .filter(slot -> slot.offset() == 0)
                        .isPresent())
                .distinct();
        for (Node value : Stream.concat(values.stream(), placeless).toList()) {
            Deque<Node> near = new ArrayDeque<>(inlining.usersOf(value));
            while (of(value).isEmpty() && !near.isEmpty()) {
                Node user = near.poll();
                tie(value, user.address());
                near.addAll(inlining.isInlined(user) ? inlining.usersOf(user) : List.of());
            }
        }
        for (Node value : values) {
            Stream.concat(
                            Stream.of(value.block()),
                            Stream.concat(value.block().predecessors().stream(), value.block().successors().stream()))
                    .flatMap(block -> block.all().stream())
                    .takeWhile(unused -> of(value).isEmpty())
                    .forEach(near -> tie(value, near.address()));
        }
    }

    /** The instructions that stand for the variable that holds a value, the best first. */
    List<Long> of(Node value) {
        return addresses.getOrDefault(coalescing.webOf(value).get(0), List.of());
    }

    boolean isTaken(long address) {
        return taken.contains(address);
    }

    private void tie(Node value, long address) {
        if (address != 0 && taken.add(address)) {
            addresses
                    .computeIfAbsent(coalescing.webOf(value).get(0), unused -> new ArrayList<>())
                    .add(address);
        }
    }
}
