package dev.pipeline.pipes.flow.cfg;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.Semantics;
import dev.pipeline.pipes.track.DecodedBlock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The depth of the register stack at each block. Branches tie blocks into groups whose depths differ by known amounts. The
 * entry's group starts empty; any other follows calls alone, which leave the least that its instructions need.
 */
public final class StackedResults {
    private static final int CAPACITY = 8;
    /** A tie to another block, whose depth is greater by {@code rise}. */
    private record Tie(long block, int rise) {}

    private final Map<Long, DecodedBlock> nodes;

    private final int most;
    private final Map<Long, List<Tie>> forward = new HashMap<>();
    private final Map<Long, List<Tie>> backward = new HashMap<>();
    private final Map<Long, Integer> depths = new HashMap<>();

    public StackedResults(long entry, Map<Long, DecodedBlock> nodes, int most) {

        this.nodes = nodes;
        this.most = most;
        if (!usesStack()) {
            return;
        }
        nodes.values().forEach(this::tie);
        spread(entry);
        for (long start : nodes.keySet()) {
            if (!depths.containsKey(start)) {
                raiseToNeed(spread(start));
            }
        }
    }

    int before(long start) {
        return clamped(depth(start));
    }

    int after(DecodedBlock node) {
        return clamped(depth(node.start) + change(node));
    }

    /** Whether the stack is used as a compiler would. It then never overflows, no empty register is read, and it is empty at a call. */
    public boolean isBalanced() {
        return depths.isEmpty() || nodes.values().stream().allMatch(this::isBalanced);
    }

    private boolean isBalanced(DecodedBlock node) {
        int depth = depth(node.start);
        for (Instruction instruction : node.instructions) {
            Semantics.Form form = instruction.semantics().form();
            if (depth < form.stackedNeed() || depth + form.stackedChange() > CAPACITY) {
                return false;
            }
            depth += form.stackedChange();
        }
        Edge edge = node.exit.edges().get(0);
        int allowed = edge instanceof Edge.Return
                ? most
                : edge instanceof Edge.TailCall
                                || (edge instanceof Edge.FunctionCall call
                                        && call.returnsTo().isPresent())
                        ? 0
                        : CAPACITY;
        return depth <= allowed
                && forward.getOrDefault(node.start, List.of()).stream()
                        .allMatch(tie -> depth(tie.block) == depth(node.start) + tie.rise);
    }

    public boolean usesStack() {
        for (DecodedBlock node : nodes.values()) {
            if (change(node) != 0 || need(node) != 0) {
                return true;
            }
        }
        return false;
    }

    private void tie(DecodedBlock node) {
        int change = change(node);
        for (Edge edge : node.exit.edges()) {
            if (edge instanceof Edge.DirectBranch branch && !isDeadEnd(branch.target())) {
                forward.computeIfAbsent(node.start, unused -> new ArrayList<>()).add(new Tie(branch.target(), change));
                backward.computeIfAbsent(branch.target(), unused -> new ArrayList<>())
                        .add(new Tie(node.start, -change));
            }
        }
    }

    /** Paths of any depth may share a block that only gives up. */
    private boolean isDeadEnd(long start) {
        DecodedBlock node = requireNonNull(nodes.get(start));
        Edge edge = node.exit instanceof Exit.Always always ? always.edge() : null;
        return need(node) == 0
                && (edge == Edge.Abnormal.UNREACHABLE
                        || (edge instanceof Edge.FunctionCall call
                                && call.returnsTo().isEmpty()));
    }

    /** Gives a block the depth 0, and the rest of its group theirs. */
    private List<Long> spread(long start) {
        List<Long> group = new ArrayList<>(List.of(start));
        depths.put(start, 0);
        for (int i = 0; i < group.size(); i++) {
            long block = group.get(i);
            for (Map<Long, List<Tie>> ties : List.of(forward, backward)) {
                for (Tie tie : ties.getOrDefault(block, List.of())) {
                    if (depths.putIfAbsent(tie.block, depth(block) + tie.rise) == null) {
                        group.add(tie.block);
                    }
                }
            }
        }
        return group;
    }

    private void raiseToNeed(List<Long> group) {
        int lack = group.stream()
                .mapToInt(start -> need(requireNonNull(nodes.get(start))) - depth(start))
                .max()
                .orElseThrow();
        group.forEach(start -> depths.put(start, depth(start) + lack));
    }

    int depth(long start) {
        return depths.getOrDefault(start, 0);
    }

    private int clamped(int depth) {
        return Math.max(0, Math.min(most, depth));
    }

    private static int change(DecodedBlock node) {
        int change = 0;
        for (Instruction instruction : node.instructions) {
            change += instruction.semantics().form().stackedChange();
        }
        return change;
    }

    private static int need(DecodedBlock node) {
        int need = 0;
        int change = 0;
        for (Instruction instruction : node.instructions) {
            need = Math.max(need, instruction.semantics().form().stackedNeed() - change);
            change += instruction.semantics().form().stackedChange();
        }
        return need;
    }
}
