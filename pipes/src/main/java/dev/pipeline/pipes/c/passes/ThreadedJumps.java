package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.DominatorTree;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Undoes the copying of a test into each way that leads to it, which a compiler does in the hope of deciding it there. Two blocks that end in the same test
 * with the same targets need a goto, and one test after their join does not.
 */
final class ThreadedJumps {
    private static final int MOST_WAYS = 16;
    private static final int DEEPEST = 4;
    private static final int MOST_ROUNDS = 6;

    private final Graph graph;
    private final Block first;
    private final Block second;
    private final Block join = new Block();
    private final Builder build;
    private final Map<List<Node>, Node> phis = new LinkedHashMap<>();

    private ThreadedJumps(Graph graph, Block first, Block second) {
        this.graph = graph;
        this.first = first;
        this.second = second;
        build = new Builder(graph, join).from(first.exit().address());
    }

    static void undo(Graph graph) {
        TwinBlocks.mergeLandings(graph);
        int rounds = 0;
        do {
            Tidying.skipEmptyBlocks(graph);
        } while ((mergeTests(graph) || TwinBlocks.mergeArms(graph)) && ++rounds < MOST_ROUNDS);
    }

    private static boolean mergeTests(Graph graph) {
        DominatorTree tree = new DominatorTree(graph);
        Map<Block, Block> origins = new HashMap<>();
        boolean changed = false;
        for (Block target : List.copyOf(graph.blocks())) {
            List<Block> tests = new ArrayList<>(target.predecessors().stream()
                    .filter(from -> from.exit().is(Op.BRANCH))
                    .limit(MOST_WAYS)
                    .toList());
            for (int i = 0; i < tests.size(); i++) {
                for (int j = tests.size() - 1; j > i; j--) {
                    Block one = origins.getOrDefault(tests.get(i), tests.get(i));
                    Block other = origins.getOrDefault(tests.get(j), tests.get(j));
                    ThreadedJumps pair = new ThreadedJumps(graph, tests.get(i), tests.get(j));
                    if (pair.goAlike() && pair.feedOnlyTargets(one, other, tree) && pair.merge()) {
                        origins.put(pair.join, one);
                        tests.set(i, pair.join);
                        tests.remove(j);
                        changed = true;
                    }
                }
            }
        }
        if (changed) {
            graph.sortBlocks();
            Simplification.apply(graph);
        }
        return changed;
    }

    private boolean goAlike() {
        return Set.copyOf(first.successors()).equals(Set.copyOf(second.successors()))
                && !first.successors().get(0).equals(first.successors().get(1));
    }

    /** Later blocks then see the values of the two only through the targets' phis. */
    private boolean feedOnlyTargets(Block one, Block other, DominatorTree tree) {
        return first.successors().stream()
                .noneMatch(target -> tree.dominates(one, target) || tree.dominates(other, target));
    }

    private boolean merge() {
        for (Block target : first.successors()) {
            for (Node phi : target.phis()) {
                List<Node> both = List.of(target.incoming(phi, first), target.incoming(phi, second));
                if (!both.get(0).isAvailableAs(both.get(1))) {
                    phis.computeIfAbsent(both, unused -> build.phi(phi.type()));
                }
            }
        }
        Optional<Node> test = commonTest();
        if (test.isEmpty()) {
            return false;
        }
        phis.forEach((both, phi) -> phi.inputs().addAll(both));
        for (Block target : first.successors()) {
            int place = target.predecessors().indexOf(first);
            target.phis()
                    .forEach(phi -> phi.inputs()
                            .set(
                                    place,
                                    phis.getOrDefault(
                                            List.of(phi.input(place), target.incoming(phi, second)),
                                            phi.input(place))));
            target.predecessors().set(place, join);
            target.removePredecessor(second);
        }
        join.successors().addAll(first.successors());
        build.exit(Op.BRANCH, List.of(test.get()));
        for (Block block : List.of(first, second)) {
            block.successors().clear();
            block.successors().add(join);
            join.predecessors().add(block);
            new Builder(graph, block).from(block.exit().address()).exit(Op.JUMP, List.of());
        }
        graph.blocks().add(join);
        return true;
    }

    private Optional<Node> commonTest() {
        Node one = first.exit().input(0);
        Node other = second.exit().input(0);
        boolean isTurned = !first.successors().equals(second.successors());
        if (!one.is(Op.COMPARE) || !other.is(Op.COMPARE)) {
            return isTurned ? Optional.empty() : match(one, other, DEEPEST);
        }
        Comparison wanted = one.detail(Comparison.class);
        Comparison given = isTurned ? other.detail(Comparison.class).negated() : other.detail(Comparison.class);
        for (int side = 0; side < 2; side++) {
            Optional<Node> left = wanted == (side == 0 ? given : given.mirrored())
                    ? match(one.input(0), other.input(side), DEEPEST)
                    : Optional.empty();
            Optional<Node> right = left.isPresent() ? match(one.input(1), other.input(1 - side), DEEPEST) : left;
            if (right.isPresent()) {
                return Optional.of(build.compare(wanted, Basic.BOOL, left.orElseThrow(), right.get()));
            }
        }
        return Optional.empty();
    }

    /** A value at the join that is the one after the first block, and the other after the second. */
    private Optional<Node> match(Node one, Node other, int depth) {
        Node known = one.isAvailableAs(other) ? one : phis.get(List.of(one, other));
        if (known != null || depth == 0 || one.op() != other.op() || !one.type().equals(other.type())) {
            return Optional.ofNullable(known);
        }
        boolean isRepeatable = one.is(Op.LOAD)
                ? isLastRead(one, first) && isLastRead(other, second)
                : one.op().isCast() || one.op().isBitwise() || one.is(Op.ADD) || one.is(Op.SUB);
        List<Node> inputs = new ArrayList<>();
        for (int i = 0; isRepeatable && i < one.inputs().size(); i++) {
            match(one.input(i), other.input(i), depth - 1).ifPresent(inputs::add);
        }
        return isRepeatable && inputs.size() == one.inputs().size()
                ? Optional.of(build.copy(one, inputs))
                : Optional.empty();
    }

    /** Whether a load can move to the join: only the test uses it, and nothing is written after it. */
    private static boolean isLastRead(Node load, Block block) {
        int place = block.nodes().indexOf(load);
        return load.isPlainAccess()
                && place >= 0
                && block.nodes().stream().skip(place).noneMatch(Node::hasEffect)
                && block.successors().stream()
                        .flatMap(next -> next.phis().stream())
                        .noneMatch(phi -> phi.inputs().contains(load));
    }
}
