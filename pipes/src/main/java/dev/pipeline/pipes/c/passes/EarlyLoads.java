package dev.pipeline.pipes.c.passes;

import dev.pipeline.pipes.c.graph.Aliasing;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.program.Program;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** A compiler loads a value early so that the CPU need not wait for it. This moves such a load down to its one use, past what cannot change it. */
final class EarlyLoads {
    private static final int MOST_PASSED = 48;

    private EarlyLoads() {}

    static void sink(Graph graph, Program program) {
        boolean mayPassWrites = program.seemsSingleThreaded();
        List<List<Node>> users = graph.users();
        List<Node> loads = new ArrayList<>(graph.nodes().stream()
                .filter(node -> node.is(Op.LOAD) && node.isPlainAccess())
                .toList());
        Collections.reverse(loads);
        for (Node load : loads) {
            List<Node> moved = new ArrayList<>();
            Node user = load;
            while (users.get(user.id()).size() == 1
                    && (moved.isEmpty()
                            || (Switches.isHarmless(user)
                                    && !user.is(Op.PHI)
                                    && !user.type().isReal()))) {
                moved.add(user);
                user = users.get(user.id()).get(0);
            }
            Optional<List<Node>> passed = moved.isEmpty() || user.is(Op.PHI) ? Optional.empty() : between(load, user);
            boolean passesWrites = passed.stream().flatMap(List::stream).anyMatch(Node::hasEffect);
            if (passed.isPresent()
                    && (passesWrites ? mayPassWrites : !user.isIn(load.block()))
                    && passed.get().stream().noneMatch(node -> Aliasing.mayChange(node, load))) {
                if (passesWrites) {
                    program.guessNoRace();
                }
                moveBefore(user, moved);
            }
        }
    }

    /** The nodes from one to another, if there is a short way and no other. */
    private static Optional<List<Node>> between(Node first, Node last) {
        List<Node> passed = new ArrayList<>();
        Block block = last.block();
        int end = placeOf(last);
        for (int steps = 0; steps < MOST_PASSED; steps++) {
            int start = first.isIn(block) ? placeOf(first) + 1 : 0;
            if (passed.size() + end - start > MOST_PASSED
                    || (!first.isIn(block) && block.predecessors().size() != 1)) {
                break;
            }
            passed.addAll(block.nodes().subList(start, end));
            if (first.isIn(block)) {
                return Optional.of(passed);
            }
            block = block.predecessors().get(0);
            end = block.nodes().size();
        }
        return Optional.empty();
    }

    private static void moveBefore(Node user, List<Node> moved) {
        for (Node node : moved) {
            node.block().nodes().remove(node);
            node.place(user.block(), node.address());
        }
        user.block().nodes().addAll(placeOf(user), moved);
    }

    private static int placeOf(Node node) {
        return node.equals(node.block().exit())
                ? node.block().nodes().size()
                : node.block().nodes().indexOf(node);
    }
}
