package dev.pipeline.pipes.layout;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.graph.DepthFirst;
import dev.pipeline.containers.graph.Digraph;
import dev.pipeline.pipes.track.DecodedBlock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Follows values through a function's blocks until they settle, and then once more for what they show. */
final class PointerFlow {
    /** Types are hints, so what has not settled by then may stay as it is. */
    private static final int MAX_ROUNDS = 12;

    private final PointerInterpreter interpreter;
    private final List<DecodedBlock> blocks;
    private final Digraph graph;
    private final Digraph reversed;
    private final List<Integer> order;
    private final Affine[][] after;

    private PointerFlow(long entry, Map<Long, DecodedBlock> decoded, PointerInterpreter interpreter) {
        this.interpreter = interpreter;
        blocks = List.copyOf(decoded.values());
        Map<Long, Integer> places = new HashMap<>();
        blocks.forEach(block -> places.put(block.start, places.size()));
        graph = Digraph.of(
                blocks.size(),
                place -> blocks.get(place).exit.successors().stream()
                        .map(start -> requireNonNull(places.get(start)))
                        .toList());
        order = new ArrayList<>(new DepthFirst(graph, List.of(requireNonNull(places.get(entry)))).postorder());
        Collections.reverse(order);
        reversed = Digraph.of(blocks.size(), place -> new ArrayList<>(2));
        order.forEach(from ->
                graph.successorsOf(from).forEach(to -> reversed.successorsOf(to).add(from)));
        after = new Affine[blocks.size()][];
    }

    static void trace(long entry, Map<Long, DecodedBlock> blocks, PointerInterpreter interpreter, Evidence evidence) {
        PointerFlow flow = new PointerFlow(entry, blocks, interpreter);
        flow.settle();
        flow.order.forEach(place -> flow.run(place, evidence));
    }

    private void settle() {
        BitSet stale = new BitSet();
        order.forEach(stale::set);
        for (int round = 0; round < MAX_ROUNDS && !stale.isEmpty(); round++) {
            for (int place : order) {
                if (stale.get(place)) {
                    // The first round shows which roots are pointers, which may change a sum anywhere.
                    stale.set(place, round == 0);
                    if (run(place, Evidence.IGNORED)) {
                        graph.successorsOf(place).forEach(stale::set);
                    }
                }
            }
        }
    }

    /** Tells whether the state after the block changed. */
    private boolean run(int place, Evidence evidence) {
        Affine[] old = after[place];
        after[place] = interpreter.run(before(place, evidence), blocks.get(place), evidence);
        return !Arrays.equals(old, after[place]);
    }

    private Affine[] before(int place, Evidence evidence) {
        List<Affine[]> states = new ArrayList<>();
        if (place == order.get(0)) {
            states.add(interpreter.entryState());
        }
        for (int from : reversed.successorsOf(place)) {
            if (after[from] != null) {
                states.add(after[from]);
            }
        }
        Affine[] joined = states.get(0).clone();
        for (int variable = 0; variable < joined.length; variable++) {
            if (!agree(states, variable)) {
                List<Affine> values = new ArrayList<>(states.size());
                for (Affine[] state : states) {
                    values.add(state[variable]);
                }
                joined[variable] =
                        interpreter.join(values, new Root(Root.Sort.JOIN, blocks.get(place).start, variable), evidence);
            }
        }
        return joined;
    }

    private static boolean agree(List<Affine[]> states, int variable) {
        Affine first = states.get(0)[variable];
        for (int i = 1; i < states.size(); i++) {
            if (!first.equals(states.get(i)[variable])) {
                return false;
            }
        }
        return true;
    }
}
