package dev.pipeline.pipes.structure;

import static dev.pipeline.containers.graph.DepthFirst.NONE;

import dev.pipeline.pipes.structure.Surroundings.Spot;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes placed nodes as statements, and each edge as the plainest jump that reaches its target from where it is. */
final class TreeBuilder<B> {
    /** A tree, with the nodes that its gotos name, their number, and by those nodes where they come from and which joins they skip. */
    record Tree<B>(
            List<Statement<B>> statements,
            BitSet targets,
            int gotos,
            Map<Integer, List<Integer>> sources,
            Map<Integer, BitSet> skipped) {
        /** The joins that any goto skips. */
        BitSet obstacles() {
            BitSet all = new BitSet();
            skipped.values().forEach(all::or);
            return all;
        }
    }

    private final Placement<B> placement;
    private final Dominance dominance;
    private final BitSet labelled;
    private final BitSet troubled;

    private final BitSet targets = new BitSet();
    private final BitSet handlers = new BitSet();
    private final BitSet inLoopHeads = new BitSet();
    private final Deque<Integer> tooDeep = new ArrayDeque<>();
    private final Map<Integer, List<Integer>> sources = new TreeMap<>();
    private final Map<Integer, BitSet> skipped = new TreeMap<>();
    private int gotos;

    private TreeBuilder(Placement<B> placement, BitSet troubled, BitSet labelled) {
        this.placement = placement;
        this.dominance = placement.dominance;
        this.troubled = troubled;
        this.labelled = labelled;
    }

    /** A troubled latch moves into its loop's head. Only the given nodes get labels. */
    static <B> Tree<B> build(Placement<B> placement, BitSet troubled, BitSet labelled) {
        TreeBuilder<B> builder = new TreeBuilder<>(placement, troubled, labelled);
        List<Statement<B>> statements = builder.new Sequence(Surroundings.outermost()).from(0);
        statements.addAll(builder.new Sequence(Surroundings.outermost())
                .through(placement.dominance.order().stream()
                        .filter(placement.detached::get)
                        .toList()));
        while (!builder.tooDeep.isEmpty()) {
            statements.addAll(builder.new Sequence(Surroundings.outermost()).from(builder.tooDeep.remove()));
        }
        return new Tree<>(statements, builder.targets, builder.gotos, builder.sources, builder.skipped);
    }

    private Node<B> node(int id) {
        return placement.graph.node(id);
    }

    /** One list of statements. Only nesting recurses. */
    private final class Sequence {
        private final Surroundings outside;
        private final List<Statement<B>> statements = new ArrayList<>();
        private final Deque<Spot> pending = new ArrayDeque<>();

        Sequence(Surroundings outside) {
            this.outside = outside;
        }

        List<Statement<B>> from(int node) {
            Spot first = new Spot(node);
            first.reached = true;
            pending.push(first);
            return finish();
        }

        List<Statement<B>> through(List<Integer> nodes) {
            expect(nodes);
            return finish();
        }

        List<Statement<B>> along(int from, int to) {
            follow(from, to);
            return finish();
        }

        private List<Statement<B>> finish() {
            while (!pending.isEmpty()) {
                Spot spot = pending.pop();
                if (node(spot.node).isShortExit()) {
                    statements.addAll(spot.reached ? node(spot.node).code : List.of());
                } else if (outside.depth() >= Placement.DEEPEST) {
                    tooDeep.add(spot.node);
                    goTo(spot.node);
                } else {
                    label(spot.node);
                    if (placement.loops.isHeader(spot.node)) {
                        loop(spot.node);
                    } else {
                        place(node(spot.node));
                    }
                }
            }
            return statements;
        }

        private Surroundings here() {
            return pending.isEmpty() ? outside : outside.before(pending.peek());
        }

        private void label(int node) {
            if (node != NONE && (labelled.get(node) || handlers.get(node))) {
                statements.add(new Statement.Label<>(node, placement.detached.get(node)));
            }
        }

        private void closeWith(int closer, int node) {
            int next = here().next().node;
            if (closer != NONE && closer != next && !dominance.leadsTo(node, next)) {
                pending.push(new Spot(closer));
            }
        }

        private List<Integer> unplaced(List<Integer> nodes) {
            return nodes.isEmpty()
                    ? nodes
                    : nodes.stream().filter(node -> !inLoopHeads.get(node)).toList();
        }

        private void expect(List<Integer> nodes) {
            for (int i = nodes.size() - 1; i >= 0; i--) {
                pending.push(new Spot(nodes.get(i)));
            }
        }

        private void loop(int header) {
            closeWith(placement.closerOfLoop(header), header);
            expect(unplaced(placement.followersOfLoop(header)));
            LoopForm<B> form = LoopForm.aroundLatch(placement, header, here().next().node);
            if (form.latch() == NONE || !troubled.get(form.latch())) {
                form = LoopForm.plain();
            } else {
                inLoopHeads.set(form.latch());
            }
            Surroundings inside = here().inLoop(form.latch() == NONE ? header : form.latch());
            Sequence body = new Sequence(inside);
            body.place(node(header));
            body.finish();
            body.label(form.latch());
            statements.add(form.loop(node(header), body.statements, inside));
        }

        private void place(Node<B> node) {
            statements.addAll(node.code);
            closeWith(placement.closerOf(node.id), node.id);
            List<Integer> joins = unplaced(placement.followersOf(node.id));
            if (node.isSwitch) {
                choose(node, joins);
                return;
            }
            expect(joins);
            if (node.condition != null) {
                branch(node, node.condition);
            } else if (!node.successors.isEmpty()) {
                follow(node.id, node.successors.get(0).id);
            }
        }

        private void branch(Node<B> node, Condition<B> condition) {
            BranchForm form = BranchForm.of(placement, node, here());
            Condition<B> test = form.first() == node.successors.get(0).id ? condition : condition.negated();
            Surroundings inside = here().inBranch();
            if (form.leavesEarly()) {
                List<Statement<B>> then = new Sequence(inside.beforeSide(form.second())).along(node.id, form.first());
                statements.add(new Statement.If<>(test, then, List.of()));
                follow(node.id, form.second());
            } else {
                List<Statement<B>> then = new Sequence(inside).along(node.id, form.first());
                statements.add(new Statement.If<>(test, then, new Sequence(inside).along(node.id, form.second())));
            }
        }

        private void choose(Node<B> node, List<Integer> joins) {
            int next = here().next().node;
            boolean needsNoBreak = next == NONE
                    || next == outside.afterContinue().node
                    || node(next).isShortExit();
            SwitchPlan plan = new SwitchPlan(placement, node.id, joins, needsNoBreak ? NONE : next);
            expect(plan.after());
            List<Statement.Arm<B>> arms = new ArrayList<>();
            for (int start : plan.order()) {
                if (start == node.successors.get(0).id
                        && !plan.holds(start)
                        && here().next().takes(start)) {
                    continue;
                }
                Sequence arm = new Sequence(here().inSwitch(plan.fallsInto(start)));
                List<Statement<B>> body = plan.holds(start) ? arm.from(start) : arm.along(node.id, start);
                List<Integer> cases = plan.casesOf(start);
                if (cases.isEmpty() && !arms.isEmpty()) {
                    arms.get(arms.size() - 1).body().addAll(body);
                } else {
                    arms.add(new Statement.Arm<>(cases, body));
                }
            }
            statements.add(new Statement.Switch<>(node.block, arms));
        }

        private void follow(int from, int to) {
            Surroundings here = here();
            if (placement.isInline(from, to)) {
                pending.push(new Spot(to));
            } else if (!here.next().takes(to)) {
                jump(from, to, here);
            }
        }

        private void jump(int from, int to, Surroundings here) {
            if (here.afterBreak().takes(to)) {
                statements.add(new Statement.Break<>());
            } else if (here.afterContinue().takes(to)) {
                statements.add(new Statement.Continue<>());
            } else if (node(to).isShortExit()) {
                statements.addAll(node(to).code);
            } else if (placement.detached.get(to)) {
                handlers.set(to);
                statements.add(new Statement.Goto<>(to, true));
            } else {
                sources.computeIfAbsent(to, target -> new ArrayList<>()).add(from);
                goTo(to);
            }
        }

        private void goTo(int node) {
            gotos++;
            targets.set(node);
            if (here().join() != NONE) {
                skipped.computeIfAbsent(node, target -> new BitSet()).set(here().join());
            }
            statements.add(new Statement.Goto<>(node, placement.detached.get(node)));
        }
    }
}
