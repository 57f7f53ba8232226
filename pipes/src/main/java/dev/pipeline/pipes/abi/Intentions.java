package dev.pipeline.pipes.abi;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.pipes.abi.RegisterFlow.State;
import dev.pipeline.pipes.machine.CpuState;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Guesses which registers the source's prototypes had, once liveness has found those that may matter. */
final class Intentions {
    private final CallGraph graph;
    private final RegisterClasses classes;
    private final CpuState cpu;
    private final RegisterFlow flow;

    /** What the lifted code needs, which the guesses must leave as it is. */
    private final Map<Routine, RegisterSet> needs = new HashMap<>();

    private Intentions(CallGraph graph) {
        this.graph = graph;
        classes = graph.classes;
        cpu = classes.cpu;
        graph.functions.values().forEach(function -> needs.put(function, function.needs));
        graph.settle(function -> new Liveness(function, graph).updateArguments());
        flow = RegisterFlow.in(graph);
    }

    /** Sets each function's {@link Routine#source}, and adds those registers to the ones that it hands on. */
    static void find(CallGraph graph) {
        graph.asInSource(() -> new Intentions(graph).spread());
    }

    /**
     * Liveness runs again from nothing, by rules that are not safe but hold for compiled code. Without them, one argument that a
     * caller leaves unset makes a second result of its register in half the program. And what a function means to return, its
     * callees may have to, so it then runs once more with those guesses as needs.
     */
    private void spread() {
        Map<Routine, RegisterSet> neededResults = new HashMap<>();
        for (Routine function : graph.functions.values()) {
            neededResults.put(function, function.neededResults);
            function.passes = function.passes.or(function.needs.and(classes.inputs));
            function.needs = function.exposed ? cpu.setOf(classes.framePointer.name()) : RegisterSet.NONE;
            function.neededResults = RegisterSet.NONE;
            function.stale = true;
        }
        graph.unknown.neededResults = RegisterSet.NONE;
        settle();
        Map<Routine, RegisterSet> read = new HashMap<>();
        for (Routine function : graph.functions.values()) {
            read.put(function, function.needs);
            RegisterSet results = resultsOf(function);
            function.stale = !function.neededResults.containsAll(results);
            function.neededResults = function.neededResults.or(results);
        }
        settle();
        IntendedArguments intended = new IntendedArguments(graph, flow);
        for (Routine function : graph.functions.values()) {
            function.source = sourceOf(function, intended, requireNonNull(read.get(function)));
            function.passes = function.passes.or(function.needs.minus(requireNonNull(needs.get(function))));
            function.passedResults = function.passedResults.or(
                    function.neededResults.minus(requireNonNull(neededResults.get(function))));
            function.needs = requireNonNull(needs.get(function));
            function.neededResults = requireNonNull(neededResults.get(function));
        }
    }

    private void settle() {
        graph.settle(function -> {
            boolean hasVectors = function.summary.usesLanes()
                    || function.neededResults.intersects(classes.upperLanes)
                    || Stream.of(function.callees)
                            .anyMatch(callee -> callee != null
                                    && !callee.summary.variadic()
                                    && callee.needs.intersects(classes.upperLanes)
                                    && !callee.isExternal());
            Liveness liveness = new Liveness(
                    function,
                    graph,
                    hasVectors ? RegisterSet.NONE : classes.upperLanes,
                    callee -> callee.destroys.minus(callee.privateResults));
            liveness.updateArguments();
            liveness.updateResultsOfCallees(callee -> {
                State state = flow.atReturnsOf(callee);
                RegisterSet valid = state.valid().and(classes.lowest);
                return RegisterSet.ALL
                        .minus(classes.secondWords)
                        .minus(classes.vectors.and(graph.conventionalResults))
                        .or(cpu.whole(valid.and(state.unread())))
                        .or(cpu.whole(valid.and(classes.vectors).minus(classes.secondResults)));
            });
        });
    }

    /** Where callers are unknown, a result that is valid is kept even if nothing shows that it is meant. */
    private RegisterSet resultsOf(Routine function) {
        // A result of which all callers read one byte is a char or a bool, however much of the register is set.
        RegisterSet firstByte = cpu.partsAt(classes.convention.integerResults().subList(0, 1), 0);
        if (!function.addressTaken
                && function.neededResults.and(graph.conventionalResults).equals(firstByte)) {
            return firstByte;
        }
        State state = flow.atReturnsOf(function);
        RegisterSet valid = state.valid().and(function.writes);
        RegisterSet plain =
                cpu.whole(valid.and(state.unread()).and(classes.lowest)).and(valid);
        RegisterSet firsts = graph.conventionalResults.minus(classes.secondResults);
        RegisterSet results = plain.and(firsts);
        boolean isOpen = function.pointedTo || flow.atCallsOf(function).isEmpty();
        if (results.isEmpty() && function.neededResults.isEmpty() && isOpen) {
            RegisterSet handedBack = cpu.whole(valid.and(state.alwaysUnread()).and(classes.lowest))
                    .and(valid)
                    .and(firsts);
            RegisterSet integer = valid.and(firsts).minus(classes.vectors);
            results = !handedBack.isEmpty() || !function.pointedTo
                    ? handedBack
                    : integer.isEmpty() && function.needs.intersects(classes.vectors) ? valid.and(firsts) : integer;
        }
        // A number that its last call gives, and that a caller hands on to a function of unknown prototype.
        if (results.isEmpty() && function.neededResults.isEmpty()) {
            results = cpu.whole(state.alwaysUnread().and(classes.lowest).and(function.passedResults))
                    .and(valid)
                    .and(firsts)
                    .and(classes.vectors);
        }
        // Where both sorts are left unread, one that is so on every path is the result.
        if (!results.minus(classes.vectors).isEmpty()
                && results.intersects(classes.vectors)
                && results.intersects(state.alwaysUnread().and(classes.lowest))) {
            results = results.and(cpu.whole(state.alwaysUnread().and(classes.lowest)));
        }
        RegisterSet seconds = results.or(function.neededResults).isEmpty() || !isOpen
                ? RegisterSet.NONE
                : cpu.whole(state.alwaysUnread().and(classes.lowest)).and(valid).and(classes.secondResults);
        // An optional value, as Rust has it, leaves its second word unset where there is none. Direct callers would
        // show it.
        if (function.pointedTo
                && flow.atCallsOf(function).isEmpty()
                && !results.isEmpty()
                && !results.intersects(classes.vectors)) {
            seconds = seconds.or(cpu.whole(state.unread().and(classes.lowest).and(graph.unknown.neededResults))
                    .and(classes.secondWords));
        }
        // Of a vector, the upper half counts only if a caller reads it, or the function takes whole vectors.
        RegisterSet uppers = classes.upperLanes;
        return results.or(seconds)
                .minus(
                        function.pointedTo && function.needs.intersects(uppers)
                                ? RegisterSet.NONE
                                : uppers.minus(function.fills))
                .minus(classes.tops.minus(function.fills));
    }

    private Prototype.Source sourceOf(Routine function, IntendedArguments intended, RegisterSet needed) {
        RegisterSet arguments = intended.of(function);
        RegisterSet results = function.neededResults.minus(classes.tops.minus(function.fills));
        RegisterSet valid =
                flow.atReturnsOf(function).valid().and(function.writes).and(classes.lowest);
        return new Prototype.Source(
                needed,
                arguments,
                results,
                function.summary.stack().usesArgumentArea(),
                function.pointedTo
                        && !(cpu.whole(arguments).containsAll(function.passes.and(classes.integers))
                                && cpu.whole(results).containsAll(valid)),
                intended.importWordsIn(function));
    }
}
