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
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Undoes the rotation of loops: a test before a loop and the same test at its end become one at its start. So does the test of a {@link CountedLoop},
 * whose first outcome the compiler knew.
 */
public final class LoopTests {
    /** Without a guard, each loop costs a look at all that follows it. */
    private static final int MOST_BLOCKS = 2000;

    /** Of the values that only leave a loop, how many may become variables of it. */
    private static final int MOST_CARRIED = 2;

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
                new LoopTests(graph, users, head, forward.get(0), latch).unrotate(seen::contains);
            }
            seen.add(head);
        }
    }

    private void unrotate(Predicate<Block> isEarlier) {
        if (!isComparison(latch)) {
            return;
        }
        Block exit = otherSide(latch, head);
        Block inside = guard.equals(before) ? head : before;
        Optional<CountedLoop> counted = predicateTowards(latch, head) == Comparison.NE
                ? CountedLoop.of(head, before, latch, latch.exit().input(0), isEarlier)
                : Optional.empty();
        if (isComparison(guard) && exit.equals(otherSide(guard, inside))) {
            Optional<Node> condition = counted.filter(loop -> loop.guard().equals(Optional.of(guard)))
                    .map(loop -> loop.test(build))
                    .or(() -> condition(predicateTowards(guard, inside), predicateTowards(latch, head)));
            if (condition.isPresent() && mergeWithGuard(condition.get(), exit)) {
                return;
            }
            test.nodes().clear();
            mergedLoads.clear();
        }
        if (counted.isPresent() && graph.blocks().size() <= MOST_BLOCKS && leaveWithNextValues(exit)) {
            connect(counted.get().test(build), exit, List.of(latch));
        }
    }

    private boolean mergeWithGuard(Node condition, Block exit) {
        List<Optional<Node>> leaving = exit.phis().stream()
                .map(phi -> match(exit.incoming(phi, guard), exit.incoming(phi, latch)))
                .toList();
        if (leaving.stream().filter(Optional::isEmpty).count() > MOST_CARRIED) {
            return false;
        }
        for (int i = 0; i < leaving.size(); i++) {
            Node phi = exit.phis().get(i);
            phi.inputs().set(exit.predecessors().indexOf(latch), leaving.get(i).orElseGet(() -> carried(phi)));
        }
        exit.removePredecessor(guard);
        connect(condition, exit, List.of(guard, latch));
        return true;
    }

    /** A new variable of the loop, for a phi of its exit. */
    private Node carried(Node phi) {
        Node variable = new Builder(graph, head).from(phi.address()).phi(phi.type());
        head.predecessors()
                .forEach(from -> variable.inputs().add(phi.block().incoming(phi, from.equals(latch) ? latch : guard)));
        return variable;
    }

    /**
     * Control will leave from the loop's start, where the phis have their next values and nothing else of the last round is certain. If what follows needs
     * only those values, this has it take them from the phis.
     */
    private boolean leaveWithNextValues(Block exit) {
        Set<Block> loop = reached(List.of(latch), Block::predecessors);
        loop.add(head);
        Set<Block> afterTest = reached(List.of(exit), Block::successors);
        Set<Block> afterBreaks = reached(
                loop.stream()
                        .filter(block -> !block.equals(latch))
                        .flatMap(block -> block.successors().stream())
                        .filter(next -> !loop.contains(next))
                        .toList(),
                Block::successors);
        List<Runnable> changes = new ArrayList<>();
        for (Block block : afterTest) {
            for (Node user : block.all()) {
                for (int i = 0; i < user.inputs().size(); i++) {
                    Node value = user.input(i);
                    Block place = user.is(Op.PHI) ? block.predecessors().get(i) : block;
                    if (!value.op().floats()
                            && loop.contains(value.block())
                            && (place.equals(latch) || afterTest.contains(place))) {
                        Optional<Node> phi = head.phis().stream()
                                .filter(each -> head.incoming(each, latch).equals(value))
                                .findFirst();
                        if (phi.isEmpty() || afterBreaks.contains(place)) {
                            return false;
                        }
                        int input = i;
                        changes.add(() -> user.inputs().set(input, phi.get()));
                    }
                }
            }
        }
        changes.forEach(Runnable::run);
        return true;
    }

    /** Without passing the loop's head. */
    private Set<Block> reached(List<Block> starts, Function<Block, List<Block>> onward) {
        Set<Block> reached = Graph.closure(starts, block -> block.equals(head) ? List.of() : onward.apply(block));
        reached.remove(head);
        return reached;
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

    /** @param replaced the blocks whose tests the new one stands for */
    private void connect(Node condition, Block exit, List<Block> replaced) {
        exit.predecessors().set(exit.predecessors().indexOf(latch), test);
        for (Block block : replaced) {
            Node old = block.exit().input(0);
            block.nodes().removeIf(node -> mergedLoads.contains(node) || (node.equals(old) && hasOneUse(old)));
            block.successors().remove(exit);
            new Builder(graph, block).from(block.exit().address()).exit(Op.JUMP, List.of());
        }
        head.predecessors().forEach(from -> from.redirect(head, test));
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

    static boolean isComparison(Block block) {
        return block.exit().is(Op.BRANCH)
                && !block.successors().get(0).equals(block.successors().get(1))
                && block.exit().input(0).is(Op.COMPARE)
                && !block.exit().input(0).input(0).type().isReal();
    }

    private static Block otherSide(Block branch, Block side) {
        return branch.successors().get(1 - branch.successors().indexOf(side));
    }

    static Comparison predicateTowards(Block branch, Block side) {
        Comparison written = branch.exit().input(0).detail(Comparison.class);
        return branch.successors().get(0).equals(side) ? written : written.negated();
    }
}
