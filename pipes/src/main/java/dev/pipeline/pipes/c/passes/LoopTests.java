package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.pipes.c.graph.Access;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.syntax.Exprs;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Undoes the rotation of loops: a test before a loop and the same test at its end become one at its start. */
public final class LoopTests {
    private final Graph graph;
    private final List<List<Node>> users;
    private final Block head;
    private final Block before;
    private final Block latch;
    private final Block guard;
    private final Block test = new Block();
    private final Builder build;
    private final Set<Node> mergedLoads = new HashSet<>();

    private LoopTests(Graph graph, List<List<Node>> users, Block head, Block before, Block latch) {
        this.graph = graph;
        this.users = users;
        this.head = head;
        this.before = before;
        this.latch = latch;
        boolean isPreheader = before.exit().is(Op.JUMP)
                && before.predecessors().size() == 1
                && before.nodes().stream().allMatch(Switches::isHarmless);
        guard = isPreheader ? before.predecessors().get(0) : before;
        build = new Builder(graph, test).from(latch.exit().address());
    }

    public static void apply(Graph graph) {
        List<List<Node>> users = graph.users();
        List<Block> blocks = List.copyOf(graph.blocks());
        Set<Block> seen = new HashSet<>();
        for (Block head : blocks) {
            List<Block> forward =
                    head.predecessors().stream().filter(seen::contains).toList();
            if (head.predecessors().size() == 2 && forward.size() == 1) {
                Block latch = head.predecessors().get(1 - head.predecessors().indexOf(forward.get(0)));
                new LoopTests(graph, users, head, forward.get(0), latch).unrotate();
            }
            seen.add(head);
        }
    }

    private void unrotate() {
        Block inside = guard.equals(before) ? head : before;
        if (!isComparison(guard) || !isComparison(latch)) {
            return;
        }
        Block exit = otherSide(latch, head);
        if (!exit.equals(otherSide(guard, inside)) || exit.equals(head)) {
            return;
        }
        Optional<Node> condition = condition(predicateTowards(guard, inside), predicateTowards(latch, head));
        List<Optional<Node>> leaving = exit.phis().stream()
                .map(phi -> match(exit.incoming(phi, guard), exit.incoming(phi, latch)))
                .toList();
        if (condition.isPresent() && leaving.stream().allMatch(Optional::isPresent)) {
            connect(condition.get(), exit, leaving.stream().map(Optional::get).toList());
        }
    }

    private Optional<Node> condition(Comparison first, Comparison later) {
        Node early = guard.exit().input(0);
        Node late = latch.exit().input(0);
        boolean isAlone = hasOneUse(early) && hasOneUse(late);
        for (int side = 0; side < 2; side++) {
            if (first != (side == 0 ? later : later.mirrored())) {
                continue;
            }
            mergedLoads.clear();
            Optional<Node> left = matchOrLoad(early.input(0), late.input(side));
            Optional<Node> right = matchOrLoad(early.input(1), late.input(1 - side));
            if (left.isPresent() && right.isPresent() && (isAlone || mergedLoads.isEmpty())) {
                return Optional.of(build.compare(first, Basic.BOOL, left.get(), right.get()));
            }
            test.nodes().clear();
        }
        return Optional.empty();
    }

    private Optional<Node> matchOrLoad(Node early, Node late) {
        if (!isLastRead(early, guard)
                || !isLastRead(late, latch)
                || !early.type().equals(late.type())
                || !early.detail(Access.class).equals(late.detail(Access.class))) {
            return match(early, late);
        }
        mergedLoads.addAll(List.of(early, late));
        return match(early.input(0), late.input(0))
                .map(address -> build.add(
                        build.draft(Op.LOAD, late.type(), List.of(address)).withDetail(late.detail(Access.class))));
    }

    /** A value at the loop's start that is the first on the way in, and the second on the way back. */
    private Optional<Node> match(Node early, Node late) {
        if (early.isAvailableAs(late)) {
            return Optional.of(early);
        }
        Optional<Node> phi = head.phis().stream()
                .filter(each ->
                        (early.is(Op.JUNK) || head.incoming(each, before).isSameAs(early))
                                && head.incoming(each, latch).isSameAs(late))
                .findFirst();
        if (phi.isPresent()) {
            return phi;
        }
        if (late.is(Op.ZEXT)
                && early.is(Op.CONSTANT)
                && early.number()
                        == Exprs.zeroExtended(early.number(), late.input(0).bits())) {
            return match(build.low(early, late.input(0).type()), late.input(0))
                    .map(narrow -> build.make(Op.ZEXT, late.type(), narrow));
        }
        if (early.op() != late.op() || !early.type().equals(late.type())) {
            return Optional.empty();
        }
        if (late.op().isCast() && early.input(0).type().equals(late.input(0).type())) {
            return match(early.input(0), late.input(0)).map(inner -> build.make(late.op(), late.type(), inner));
        }
        return late.is(Op.ADD) && late.input(1).op().floats() && early.input(1).isSameAs(late.input(1))
                ? match(early.input(0), late.input(0))
                        .map(inner -> build.make(Op.ADD, late.type(), inner, late.input(1)))
                : Optional.empty();
    }

    private void connect(Node condition, Block exit, List<Node> leaving) {
        int place = exit.predecessors().indexOf(latch);
        for (int i = 0; i < leaving.size(); i++) {
            exit.phis().get(i).inputs().set(place, leaving.get(i));
        }
        exit.predecessors().set(place, test);
        exit.removePredecessor(guard);
        for (Block block : List.of(guard, latch)) {
            Node old = block.exit().input(0);
            block.nodes().removeIf(node -> mergedLoads.contains(node) || (node.equals(old) && hasOneUse(old)));
            block.successors().remove(exit);
            new Builder(graph, block).from(block.exit().address()).exit(Op.JUMP, List.of());
        }
        head.predecessors().forEach(from -> from.successors().set(0, test));
        test.predecessors().addAll(head.predecessors());
        head.phis().forEach(phi -> phi.place(test, phi.address()));
        test.phis().addAll(head.phis());
        head.phis().clear();
        head.predecessors().clear();
        head.predecessors().add(test);
        test.successors().addAll(List.of(head, exit));
        build.exit(Op.BRANCH, List.of(condition));
        graph.blocks().add(graph.blocks().indexOf(head), test);
    }

    private boolean isLastRead(Node node, Block block) {
        return node.is(Op.LOAD)
                && node.isIn(block)
                && hasOneUse(node)
                && block.nodes().stream().skip(block.nodes().indexOf(node) + 1L).allMatch(Switches::isHarmless);
    }

    private boolean hasOneUse(Node node) {
        return node.id() < users.size() && users.get(node.id()).size() == 1;
    }

    private static boolean isComparison(Block block) {
        return block.exit().is(Op.BRANCH)
                && block.exit().input(0).is(Op.COMPARE)
                && !block.exit().input(0).input(0).type().isReal();
    }

    private static Block otherSide(Block branch, Block side) {
        return branch.successors().get(1 - branch.successors().indexOf(side));
    }

    private static Comparison predicateTowards(Block branch, Block side) {
        Comparison written = branch.exit().input(0).detail(Comparison.class);
        return branch.successors().get(0).equals(side) ? written : written.negated();
    }
}
