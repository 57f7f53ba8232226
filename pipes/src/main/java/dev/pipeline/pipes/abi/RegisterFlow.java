package dev.pipeline.pipes.abi;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.pipes.machine.Effect;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a compiler's habits show of the registers at calls and returns. It sets a register and leaves it unread only to hand it on,
 * and it leaves one undefined on some path only if nobody will read it. So this follows, forwards, what is <em>unread</em> on some
 * path and what is <em>valid</em> on all.
 */
final class RegisterFlow {
    /** What holds at one place. */
    record State(RegisterSet valid, RegisterSet unread, RegisterSet alwaysUnread) {
        State(RegisterSet valid, RegisterSet unread) {
            this(valid, unread, valid);
        }

        State join(State other) {
            return new State(valid.and(other.valid), unread.or(other.unread), alwaysUnread.and(other.alwaysUnread));
        }
    }

    private final CallGraph graph;
    private final RegisterClasses classes;
    private final Map<Routine, State> atReturns = new HashMap<>();

    /** Of each callee's arguments: those that are valid at every call, and unread at some. */
    private final Map<Routine, State> atCalls = new HashMap<>();

    private RegisterFlow(CallGraph graph) {
        this.graph = graph;
        classes = graph.classes;
    }

    static RegisterFlow in(CallGraph graph) {
        RegisterFlow flow = new RegisterFlow(graph);
        graph.solve(flow::follow);
        return flow;
    }

    State atReturnsOf(Routine function) {
        return requireNonNull(atReturns.get(function));
    }

    /** Empty if nothing calls it directly. */
    Optional<State> atCallsOf(Routine callee) {
        return Optional.ofNullable(atCalls.get(callee));
    }

    private void follow(Routine function) {
        State[] before = statesOf(function);
        State returned = new State(graph.conventionalResults, RegisterSet.NONE);
        for (int i = 0; i < before.length; i++) {
            Routine callee = function.callees[i];
            if (before[i] == null) {
                continue;
            }
            State state = afterCode(function.nodes[i], before[i]);
            if (callee != null && callee.isExternal()) {
                atCalls.merge(callee, state, State::join);
            } else if (callee != null) {
                State old = atCalls.get(callee);
                callee.stale |= !atCalls.merge(
                                callee,
                                new State(state.valid.and(classes.inputs), state.unread.and(classes.inputs)),
                                State::join)
                        .equals(old);
            }
            if (function.nodes[i].fate() == Summary.Fate.RETURNS) {
                returned = returned.join(afterCall(callee, state));
            }
        }
        State old = atReturns.get(function);
        if (!atReturns
                .merge(
                        function,
                        new State(
                                returned.valid, returned.unread.and(graph.conventionalResults), returned.alwaysUnread),
                        State::join)
                .equals(old)) {
            function.markCallersStale();
        }
    }

    private State[] statesOf(Routine function) {
        State[] before = new State[function.nodes.length];
        State given = atCalls.getOrDefault(function, new State(classes.inputs, RegisterSet.NONE));
        before[0] = new State(
                given.valid.minus(
                        graph.conventionalResults.minus(classes.integers).minus(function.needs)),
                given.unread,
                RegisterSet.NONE);
        for (boolean again = true; again; ) {
            again = false;
            for (int i = 0; i < before.length; i++) {
                if (before[i] == null) {
                    continue;
                }
                State after = afterCall(function.callees[i], afterCode(function.nodes[i], before[i]));
                for (int next : function.nodes[i].successors()) {
                    State joined = before[next] == null ? after : before[next].join(after);
                    again |= next <= i && !joined.equals(before[next]);
                    before[next] = joined;
                }
            }
        }
        return before;
    }

    private static State afterCode(Summary.Node node, State before) {
        Effect effect = node.effect();
        return new State(
                before.valid.or(effect.writes()).minus(node.leftover()),
                before.unread
                        .minus(effect.reads())
                        .minus(effect.writes())
                        .or(node.fresh().minus(node.leftover())),
                before.alwaysUnread
                        .minus(effect.reads())
                        .minus(effect.writes())
                        .or(node.fresh().minus(node.leftover())));
    }

    private State afterCall(@Nullable Routine callee, State before) {
        if (callee == null) {
            return before;
        }
        State returned = atReturns.getOrDefault(callee, new State(graph.conventionalResults, RegisterSet.NONE));
        RegisterSet results = callee.isExternal() ? callee.writes : returned.valid.and(callee.writes);
        RegisterSet lost = callee.clobbers.or(callee.needs);
        RegisterSet handedBack = callee.isExternal()
                ? results.minus(callee.passes.isEmpty() ? RegisterSet.NONE : classes.secondResults.or(classes.vectors))
                : returned.alwaysUnread.and(results);
        RegisterSet optional = returned.unread.and(callee.writes).minus(results).and(classes.secondWords);
        return new State(
                before.valid.minus(callee.clobbers).or(results),
                before.unread.minus(lost).minus(classes.inputs).or(optional),
                before.alwaysUnread.minus(lost).minus(classes.inputs).or(handedBack));
    }
}
