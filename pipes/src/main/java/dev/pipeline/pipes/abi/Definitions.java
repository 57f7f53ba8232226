package dev.pipeline.pipes.abi;

import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.pipes.machine.Effect;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The forward analyses: what each function destroys, what it may produce, and what it may be given. */
final class Definitions {
    /** What may be true of a register. */
    private enum Claim {
        /** It holds a meaningful value. The upper part of a wide vector does not once it is cleared. */
        DEFINED,
        /** It holds something other than zero. */
        FILLED,
        /** This function has set it, and not used the value yet. */
        UNREAD
    }

    private final CallGraph graph;
    private final RegisterClasses classes;

    /** One function alone may only look unoptimised, as where a parameter is volatile. */
    private final boolean isMostlyUnoptimized;

    private Definitions(CallGraph graph) {
        this.graph = graph;
        classes = graph.classes;
        long unoptimized = graph.functions.values().stream()
                .filter(function -> function.summary.unoptimized())
                .count();
        isMostlyUnoptimized = unoptimized > 2 && 5 * unoptimized >= graph.functions.size();
    }

    /** What unknown callers give must be in {@link Routine#given} already. */
    static void solve(CallGraph graph) {
        Definitions definitions = new Definitions(graph);
        graph.solve(Definitions::collectWrites);
        graph.solve(definitions::collectProducts);
        graph.solve(definitions::giveToCallees);
        graph.solve(definitions::noteIntentions);
    }

    private static void collectWrites(Routine function) {
        RegisterSet writes = RegisterSet.NONE;
        RegisterSet destroys = RegisterSet.NONE;
        boolean callsLibrary = false;
        for (int i = 0; i < function.nodes.length; i++) {
            if (function.nodes[i].fate() != Summary.Fate.NEVER_RETURNS) {
                writes = writes.or(function.nodes[i].effect().writes());
                Routine callee = function.callees[i];
                if (callee != null) {
                    writes = writes.or(callee.writes);
                    destroys = destroys.or(callee.destroys);
                    callsLibrary |= callee.callsLibrary;
                }
            }
        }
        // A scratch register that is popped may be a result after all, so it stays among the written ones.
        RegisterSet restored = function.summary.restored();
        writes = writes.minus(restored.and(function.summary.preserved()));
        destroys = destroys.minus(restored);
        if (!writes.equals(function.writes)
                || !destroys.equals(function.destroys)
                || callsLibrary != function.callsLibrary) {
            function.callsLibrary = callsLibrary;
            function.writes = writes;
            function.destroys = destroys;
            function.clobbers = writes.or(destroys).minus(restored);
            function.markCallersStale();
        }
    }

    private void collectProducts(Routine function) {
        RegisterSet produces = atReturns(function, RegisterSet.NONE, Claim.DEFINED)
                .and(classes.outputs.or(graph.conventionalResults))
                .and(function.writes);
        RegisterSet fills =
                atReturns(function, classes.tops, Claim.FILLED).and(classes.tops.or(classes.longDoubleHalves));
        if (!produces.equals(function.produces) || !fills.equals(function.fills)) {
            function.produces = produces;
            function.fills = fills;
            function.markCallersStale();
        }
    }

    private void giveToCallees(Routine function) {
        RegisterSet[] defined = atCalls(function, function.given, Claim.DEFINED);
        RegisterSet[] unread = null;
        for (int i = 0; i < defined.length; i++) {
            Routine callee = function.callees[i];
            if (callee == null) {
                continue;
            }
            RegisterSet given = defined[i].and(graph.inputs.or(classes.vectorCount));
            // Unoptimised code stores every parameter but one declared `register`, for which a caller has to vouch.
            if (callee.summary.unoptimized() && (function.summary.unoptimized() || isMostlyUnoptimized)) {
                unread = unread == null ? atCalls(function, vouchedFor(function), Claim.UNREAD) : unread;
                given = given.minus(classes.cpu.whole(given.and(classes.inputs.or(classes.vectorCount))
                        .minus(unread[i])
                        .minus(classes.tops)));
            }
            if (!callee.given.containsAll(given)) {
                callee.given = callee.given.or(given);
                callee.stale = true;
            }
        }
    }

    private void noteIntentions(Routine function) {
        RegisterSet[] unread = atCalls(function, function.intended, Claim.UNREAD);
        for (int i = 0; i < unread.length; i++) {
            Routine callee = function.callees[i];
            if (callee != null && !callee.intended.containsAll(unread[i])) {
                callee.intended = callee.intended.or(unread[i]);
                callee.stale = true;
            }
        }
    }

    private static RegisterSet vouchedFor(Routine function) {
        return function.summary.unoptimized() && !function.addressTaken ? function.given : RegisterSet.NONE;
    }

    private RegisterSet atReturns(Routine function, RegisterSet onEntry, Claim claim) {
        RegisterSet[] atCall = atCalls(function, onEntry, claim);
        RegisterSet returned = RegisterSet.NONE;
        for (int i = 0; i < atCall.length; i++) {
            if (function.nodes[i].fate() == Summary.Fate.RETURNS) {
                returned = returned.or(afterCall(claim, function.callees[i], atCall[i]));
            }
        }
        return returned;
    }

    /** For each node, the set that holds after its code and before its call. */
    private RegisterSet[] atCalls(Routine function, RegisterSet onEntry, Claim claim) {
        RegisterSet[] before = new RegisterSet[function.nodes.length];
        RegisterSet[] atCall = new RegisterSet[before.length];
        Arrays.fill(before, RegisterSet.NONE);
        before[0] = onEntry;
        for (boolean again = true; again; ) {
            again = false;
            for (int i = 0; i < before.length; i++) {
                atCall[i] = afterCode(claim, function.nodes[i], before[i]);
                RegisterSet after = afterCall(claim, function.callees[i], atCall[i]);
                for (int next : function.nodes[i].successors()) {
                    again |= next <= i && !before[next].containsAll(after);
                    before[next] = after.or(before[next]);
                }
            }
        }
        return atCall;
    }

    private RegisterSet afterCode(Claim claim, Summary.Node node, RegisterSet before) {
        Effect effect = node.effect();
        return switch (claim) {
            case DEFINED ->
                before.or(effect.writes())
                        .minus(effect.kills().and(classes.wide).minus(effect.fills()));
            case FILLED -> effect.filledAfter(before);
            case UNREAD -> before.minus(effect.reads()).minus(effect.writes()).or(node.fresh());
        };
    }

    private static RegisterSet afterCall(Claim claim, @Nullable Routine callee, RegisterSet before) {
        if (callee == null) {
            return before;
        }
        return switch (claim) {
            case DEFINED -> before.minus(callee.clobbers).or(callee.produces);
            case FILLED -> before.minus(callee.writes).or(callee.fills.and(callee.writes));
            case UNREAD -> RegisterSet.NONE;
        };
    }
}
