package dev.pipeline.pipes.abi;

import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.pipes.machine.Effect;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The backward analysis of one function. A register is <em>needed</em> where it is really read later, and <em>passed</em>
 * where it is only handed on. A needed one is always an argument or a result. A passed one is that only where the
 * convention allows it and the other side may have put a value there, or where a caller plainly sets it.
 *
 * <p>Between the two, a register is <em>expected</em> where a callee needs it. That is followed apart because compilers
 * read uninitialised variables, and one such read would otherwise make a result of the register in half the program.
 */
final class Liveness {
    private record Live(RegisterSet needed, RegisterSet expected, RegisterSet passed) {
        static final Live NONE = new Live(RegisterSet.NONE, RegisterSet.NONE, RegisterSet.NONE);

        Live or(Live other) {
            return new Live(needed.or(other.needed), expected.or(other.expected), passed.or(other.passed));
        }

        boolean containsAll(Live other) {
            return needed.containsAll(other.needed)
                    && expected.containsAll(other.expected)
                    && passed.containsAll(other.passed);
        }

        Live without(RegisterSet ignored) {
            return ignored.isEmpty() ? this : new Live(needed.minus(ignored), expected.minus(ignored), passed);
        }

        Live before(Effect effect) {
            RegisterSet nowNeeded = effect.neededBefore(needed);
            return new Live(
                    nowNeeded,
                    effect.neededBefore(expected).minus(nowNeeded),
                    effect.passedBefore(needed.or(expected), passed));
        }
    }

    private final Routine function;
    private final CallGraph graph;
    private final RegisterClasses classes;
    private final Live[] before;

    /** What it reads only in name. */
    private final RegisterSet ignored;

    /** What cannot be meant to live through a call, beyond the callee's results. */
    private final Function<Routine, RegisterSet> lost;

    private @Nullable RegisterSet uninitialised;

    Liveness(Routine function, CallGraph graph) {
        this(function, graph, RegisterSet.NONE, callee -> RegisterSet.NONE);
    }

    Liveness(Routine function, CallGraph graph, RegisterSet ignored, Function<Routine, RegisterSet> lost) {
        this.ignored = ignored;
        this.lost = lost;
        this.function = function;
        this.graph = graph;
        classes = graph.classes;
        before = new Live[function.nodes.length];
        Arrays.fill(before, Live.NONE);
        boolean again = sweep();
        while (again) {
            again = sweep();
        }
    }

    /** Adds what is live on entry to the function's arguments, and tells whether they grew. */
    boolean updateArguments() {
        Summary summary = function.summary;
        // A caller that reads a restored register reads its own value, which so has to come in.
        RegisterSet needs = before[0].needed.or(before[0].expected).or(function.neededResults.and(summary.restored()));

        RegisterSet supplied = function.given
                .and(graph.inputs.or(summary.forwarded()))
                .or(function.intended.and(classes.unconventional).minus(function.passedResults));
        RegisterSet passes =
                before[0].passed.and(supplied).minus(summary.saved().and(classes.calleeSaved));
        boolean grows = !function.needs.containsAll(needs) || !function.passes.containsAll(passes);
        if (grows) {
            function.needs = function.needs.or(needs);
            function.passes = function.passes.or(passes);
            function.markCallersStale();
        }
        return grows;
    }

    /** Adds what is live after each call to the callee's results. Of a callee outside the program, it only notes what is asked. */
    void updateResultsOfCallees() {
        updateResultsOfCallees(callee -> RegisterSet.ALL);
    }

    /** @param mayFeed which of a function's results can count as needed when only another call expects them, or a whole vector is read, which may be the copy of an unset one */
    void updateResultsOfCallees(Function<Routine, RegisterSet> mayFeed) {
        for (int i = 0; i < before.length; i++) {
            Routine callee = function.callees[i];
            if (callee == null) {
                continue;
            }
            Live live = after(i);
            notePrivateResults(function.nodes[i], callee, live.needed);
            if (callee.isExternal()) {
                callee.neededResults = callee.neededResults
                        .or(live.needed)
                        .or(live.expected.minus(classes.inputs.minus(classes.wide)))
                        .or(live.passed.and(graph.inputs).minus(classes.inputs));
                continue;
            }
            RegisterSet feeds = mayFeed.apply(callee);
            RegisterSet needed = live.needed
                    .minus(lost.apply(callee).minus(classes.outputs))
                    .minus(classes.cpu
                            .whole(live.needed.and(classes.upperLanes))
                            .minus(feeds))
                    .or(live.expected
                            .minus(callee.destroys.minus(classes.outputs))
                            .and(feeds))
                    .and(callee.writes);
            RegisterSet passed = live.passed.and(callee.produces);
            if (!callee.neededResults.containsAll(needed) || !callee.passedResults.containsAll(passed)) {
                callee.neededResults = callee.neededResults.or(needed);
                callee.passedResults = callee.passedResults.or(passed);
                callee.stale = true;
            }
        }
    }

    /** No library leaves anything in an unusual register. If one is read after an import with no indirect call between, it holds an uninitialised variable. */
    private RegisterSet uninitialised() {
        if (uninitialised == null) {
            Liveness direct = new Liveness(
                    function,
                    graph,
                    ignored,
                    callee -> callee.equals(graph.unknown) ? classes.unusualResults : RegisterSet.NONE);
            uninitialised = IntStream.range(0, before.length)
                    .filter(i -> Optional.ofNullable(function.callees[i])
                            .filter(callee -> callee.isExternal() && callee.callsLibrary)
                            .isPresent())
                    .mapToObj(i -> direct.after(i).needed)
                    .reduce(RegisterSet.NONE, RegisterSet::or);
        }
        return uninitialised;
    }

    private void notePrivateResults(Summary.Node call, Routine callee, RegisterSet needed) {
        RegisterSet meant = needed.minus(function.neededResults.minus(function.privateResults))
                .and(classes.unusualResults);
        meant = meant.isEmpty() || callee.callsLibrary ? meant : meant.minus(uninitialised());
        for (int next : call.successors()) {
            meant = meant.or(function.nodes[next].effect().reads());
        }
        meant = meant.and(classes.unusualResults);
        if (!callee.callsLibrary && !callee.privateResults.containsAll(meant)) {
            callee.privateResults = callee.privateResults.or(meant);
            callee.stale = true;
        }
    }

    private boolean sweep() {
        boolean changed = false;
        boolean loops = false;
        for (int i = before.length - 1; i >= 0; i--) {
            Summary.Node node = function.nodes[i];
            Routine callee = function.callees[i];
            Live live = (callee == null ? after(i) : beforeCall(after(i), callee, node.offered()))
                    .before(node.effect())
                    .without(ignored);
            changed |= !before[i].containsAll(live);
            before[i] = live;
            for (int next : node.successors()) {
                loops |= next <= i;
            }
        }
        return changed && loops;
    }

    private Live after(int index) {
        Summary.Node node = function.nodes[index];
        Live live = node.fate() == Summary.Fate.RETURNS
                ? new Live(function.neededResults, RegisterSet.NONE, function.passedResults)
                : Live.NONE;
        for (int next : node.successors()) {
            live = before[next].or(live);
        }
        return live;
    }

    private Live beforeCall(Live after, Routine callee, RegisterSet offered) {
        // What a callee preserves, and reads on some paths only, is an uninitialised local of its own, or else set
        // right before the call.
        RegisterSet needs = callee.needs.minus(
                callee.summary.restored().and(classes.calleeSaved).minus(callee.summary.readFirst()));
        RegisterSet passes = callee.passes;
        if (callee.isExternal()) {
            passes = passes.and(offered);
        } else if (callee.summary.variadic()) {
            passes = passes.or(needs).and(offered);
            needs = needs.minus(classes.inputs);
        }
        return new Live(
                after.needed.minus(callee.writes).minus(lost.apply(callee)),
                after.expected.minus(callee.writes).minus(callee.clobbers).or(needs),
                after.passed.minus(callee.clobbers).or(passes));
    }
}
