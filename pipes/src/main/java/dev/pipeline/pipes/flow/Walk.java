package dev.pipeline.pipes.flow;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.pipes.arch.Platform;
import dev.pipeline.pipes.flow.program.Extents;
import dev.pipeline.pipes.flow.program.Program;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.Semantics;
import dev.pipeline.pipes.track.DecodedBlock;
import dev.pipeline.pipes.track.Fact;
import dev.pipeline.pipes.track.State;
import dev.pipeline.pipes.track.Tracker;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Finds the blocks of one function, given what is known of the others. Register values are followed only where an edge
 * depends on them, and in step with the decoding, so that a chain of tables costs no more than one.
 */
final class Walk {
    private final Program program;
    private final long entry;
    private final Exits exits;
    private final Graph graph;
    private final IndirectJumps jumps;
    private final Tracker tracker;

    /** The indirect jumps that show no one table, by their address. */
    private final SortedSet<Long> guessed = new TreeSet<>();

    private Walk(Program program, long entry) {
        this.program = program;
        this.entry = entry;
        exits = new Exits(program, entry);
        graph = new Graph(program, exits);
        jumps = new IndirectJumps(program, entry, graph);
        tracker = new Tracker(graph.nodes, this::decide);
    }

    static Body of(Program program, long entry) {
        Walk walk = new Walk(program, entry);
        walk.run();
        return new Body(program, entry, walk.graph);
    }

    private void run() {
        graph.reach(List.of(entry));
        if (needsValues()) {
            tracker.run(entry, program.architecture);
            settle();
        }
    }

    private boolean needsValues() {
        if (!program.extents.isFramed(entry) || !graph.pages.isEmpty()) {
            return true;
        }
        for (DecodedBlock node : graph.nodes.values()) {
            Edge edge = node.exit.edges().get(0);
            if (edge == Edge.Abnormal.UNRESOLVED_JUMP
                    || edge == Edge.Abnormal.KILLER
                    || isClosed(node)
                    || (edge instanceof Edge.TailCall call && call.callee() instanceof Callee.Local)
                    || (edge instanceof Edge.FunctionCall call && program.exitsOnStatus(call.callee()))) {
                return true;
            }
        }
        return false;
    }

    /** Whether it ends in a jump to a cold part that is not yet known to be this function's. */
    private boolean isClosed(DecodedBlock node) {
        Semantics.Flow flow = node.last().flow();
        return (flow == Semantics.Flow.JUMP || flow == Semantics.Flow.CONDITIONAL_JUMP)
                && node.exit.edges().get(0) == Edge.Abnormal.UNREACHABLE
                && program.extents.heightAt(node.last().relative()).isPresent();
    }

    /** Guesses come last, when the heights of the places that they may lead to are known. */
    private void settle() {
        tracker.settle();
        boolean changed = !guessed.isEmpty();
        while (changed) {
            changed = false;
            jumps.refresh();
            for (long jump : List.copyOf(guessed)) {
                DecodedBlock node = requireNonNull(graph.holding(jump));
                if (node.state != null && redirect(node, widened(node.exit, jumps.guess(node, node.stateAtLast())))) {
                    changed = true;
                    tracker.revisit(node);
                    tracker.settle();
                }
            }
        }
    }

    private void decide(Instruction last, State state, DecodedBlock node) {
        switch (last.flow()) {
            case NEXT -> {
                graph.refer(graph.pages.isEmpty() ? Instruction.NONE : state.addressTakenBy(last));
                if (last.isPadding() && last.end() == node.end() && runsOffWithFrame(node, state)) {
                    redirect(node, new Exit.Always(Edge.Abnormal.UNREACHABLE));
                }
            }
            case INDIRECT_JUMP -> decideIndirectJump(node, state);
            case JUMP, CONDITIONAL_JUMP -> decideJump(node, state);
            case SYSTEM_CALL -> {
                Platform platform = program.architecture.platform();
                if (!(valueOf(platform.systemCallRegister(), state) instanceof Fact.Constant call
                        && platform.isFatalSystemCall(call.number()))) {
                    redirect(node, new Exit.Always(exits.fallThrough(last)));
                }
            }
            case CALL, INDIRECT_CALL -> {
                if (node.exit.edges().get(0) instanceof Edge.FunctionCall call
                        && program.exitsOnStatus(call.callee())
                        && !(valueOf(
                                                program.architecture
                                                        .convention()
                                                        .integers()
                                                        .get(0),
                                                state)
                                        instanceof Fact.Constant status
                                && (int) status.number() != 0)) {
                    redirect(node, exits.returning(last, call.callee()));
                }
            }
            default -> {}
        }
    }

    /** A linker may leave a no-op where a function ended by calling an absent one that does not return. */
    private boolean runsOffWithFrame(DecodedBlock node, State state) {
        return node.exit.edges().get(0) instanceof Edge.TailCall
                && program.extents.isFramed(entry)
                && program.extents.isFramed(node.end())
                && state.stackPointer() instanceof Fact.Stack stack
                && stack.offset() < 0;
    }

    private Fact valueOf(String register, State state) {
        return state.get(program.architecture.cpuState().csv(register));
    }

    private void decideIndirectJump(DecodedBlock node, State state) {
        if (program.linkage.throughSlot(node.last().relative()) instanceof Callee.Indirect
                && !guessed.contains(node.last().address())) {
            Optional<Exit> exact = jumps.exact(node, state);
            if (exact.isPresent()) {
                redirect(node, widened(node.exit, exact.get()));
            } else {
                guessed.add(node.last().address());
            }
        }
    }

    /** A jump that keeps the frame is no tail call: the code there is shared, or split off from this function. */
    private void decideJump(DecodedBlock node, State state) {
        long target = node.last().relative();
        // A path that cannot happen may be sent to an empty cold part, at whose address that of another function
        // starts.
        if (isClosed(node)
                && !(state.stackPointer() instanceof Fact.Stack stack
                        && program.extents.heightAt(target).orElseThrow() != stack.offset())) {
            take(node, new Edge.DirectBranch(target));
        } else if (!state.isBalanced()
                && node.exit.edges().get(0) instanceof Edge.TailCall call
                && call.callee() instanceof Callee.Local callee
                && callee.entry() == target) {
            // A path that cannot happen may be sent to the function's end, where the next one starts.
            Extents.Extent extent = program.extents.at(node.start);
            boolean runsOff = node.exit instanceof Exit.Conditional
                    && extent != null
                    && extent.range().end() == target
                    && !program.unconfirmed.contains(target);
            take(node, runsOff ? Edge.Abnormal.UNREACHABLE : new Edge.DirectBranch(target));
        }
    }

    private void take(DecodedBlock jump, Edge edge) {
        redirect(
                jump,
                jump.exit instanceof Exit.Conditional both
                        ? new Exit.Conditional(edge, both.otherwise())
                        : new Exit.Always(edge));
    }

    /** No case is ever taken back, so that the search ends and every block stays reachable. */
    private static Exit widened(Exit old, Exit next) {
        if (!(old instanceof Exit.Table before) || old.equals(next)) {
            return next;
        }
        Set<Long> targets = new TreeSet<>();
        Optional<Edge> otherwise = before.otherwise();
        if (next instanceof Exit.Table after) {
            after.cases().forEach(each -> targets.add(each.target()));
            otherwise = after.otherwise().or(before::otherwise);
        } else if (next.edges().get(0) instanceof Edge.TailCall call) {
            otherwise = Optional.of(call);
        }
        int count = targets.size();
        before.cases().forEach(each -> targets.add(each.target()));
        if (targets.size() == count
                && next instanceof Exit.Table after
                && after.index().isPresent()) {
            return next;
        }
        return new Exit.Table(
                Optional.empty(),
                targets.stream().map(target -> new Exit.Case(target, target)).toList(),
                otherwise);
    }

    private boolean redirect(DecodedBlock node, Exit exit) {
        program.effort.spend(exit.edges().size(), node.start);
        if (node.exit.equals(exit)) {
            return false;
        }
        node.exit = exit;
        graph.reach(node.exit.successors()).forEach(tracker::revisit);
        return true;
    }
}
