package dev.pipeline.pipes.abi;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.pipes.machine.CpuState;
import dev.pipeline.pipes.machine.Effect;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Guesses which registers the source's prototypes had, once liveness has found those that may matter. A compiler sets a
 * register and leaves it unread only to hand it on, and it leaves one undefined on some path only if nobody will read it. So
 * two forward analyses follow what is <em>unread</em> on some path and what is <em>valid</em> on all.
 */
final class Intentions {
    /** What holds at one place. */
    private record State(RegisterSet valid, RegisterSet unread, RegisterSet alwaysUnread) {
        State(RegisterSet valid, RegisterSet unread) {
            this(valid, unread, valid);
        }

        State join(State other) {
            return new State(valid.and(other.valid), unread.or(other.unread), alwaysUnread.and(other.alwaysUnread));
        }
    }

    private final CallGraph graph;
    private final RegisterClasses classes;
    private final CpuState cpu;
    private final Map<Routine, State> atReturns = new HashMap<>();

    /** Of each function's arguments: those that are valid at every call, and unread at some. */
    private final Map<Routine, State> atCalls = new HashMap<>();

    private final Map<Routine, State> atImports = new HashMap<>();
    private final Map<Routine, RegisterSet> meant = new HashMap<>();

    /** The lowest part of each register. An instruction that writes that may leave the others unread by chance. */
    private final RegisterSet lowest;

    /** The integer result registers after the first. */
    private final RegisterSet secondWords;

    private Intentions(CallGraph graph) {
        this.graph = graph;
        classes = graph.classes;
        cpu = classes.cpu;
        lowest = cpu.partsAt(classes.convention.maximal().arguments(), 0)
                .or(cpu.partsAt(classes.convention.maximal().returns(), 0));
        secondWords = classes.secondResults.and(classes.integers);
    }

    /** Sets each function's {@link Routine#source}, and adds those registers to the ones that it hands on. */
    static void find(CallGraph graph) {
        Intentions intentions = new Intentions(graph);
        graph.asInSource(() -> {
            graph.solve(intentions::follow);
            intentions.spread();
        });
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
                atImports.merge(callee, state, State::join);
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
        RegisterSet optional = returned.unread.minus(results).and(secondWords);
        return new State(
                before.valid.minus(callee.clobbers).or(results),
                before.unread.minus(lost).minus(classes.inputs).or(optional),
                before.alwaysUnread.minus(lost).minus(classes.inputs).or(handedBack));
    }

    /**
     * Liveness runs again from nothing, by rules that are not safe but hold for compiled code. Without them, one argument that a
     * caller leaves unset makes a second result of its register in half the program. And what a function means to return, its
     * callees may have to, so it then runs once more with those guesses as needs.
     */
    private void spread() {
        Map<Routine, RegisterSet> needs = new HashMap<>();
        Map<Routine, RegisterSet> neededResults = new HashMap<>();
        for (Routine function : graph.functions.values()) {
            needs.put(function, function.needs);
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
        findArguments();
        graph.functions.values().stream()
                .filter(function -> function.column != 0)
                .collect(Collectors.groupingBy(function -> function.column))
                .values()
                .forEach(this::shareArguments);
        for (Routine function : graph.functions.values()) {
            function.source = sourceOf(function, requireNonNull(read.get(function)));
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
                State state = requireNonNull(atReturns.get(callee));
                RegisterSet valid = state.valid.and(lowest);
                return RegisterSet.ALL
                        .minus(secondWords)
                        .minus(classes.vectors.and(graph.conventionalResults))
                        .or(cpu.whole(valid.and(state.unread)))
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
        State state = requireNonNull(atReturns.get(function));
        RegisterSet valid = state.valid.and(function.writes);
        RegisterSet plain = cpu.whole(valid.and(state.unread).and(lowest)).and(valid);
        RegisterSet firsts = graph.conventionalResults.minus(classes.secondResults);
        RegisterSet results = plain.and(firsts);
        boolean isOpen = function.pointedTo || !atCalls.containsKey(function);
        if (results.isEmpty() && function.neededResults.isEmpty() && isOpen) {
            RegisterSet handedBack = cpu.whole(valid.and(state.alwaysUnread).and(lowest))
                    .and(valid)
                    .and(firsts);
            RegisterSet integer = valid.and(firsts).minus(classes.vectors);
            results = !handedBack.isEmpty() || !function.pointedTo
                    ? handedBack
                    : integer.isEmpty() && function.needs.intersects(classes.vectors) ? valid.and(firsts) : integer;
        }
        // A number that its last call gives, and that a caller hands on to a function of unknown prototype.
        if (results.isEmpty() && function.neededResults.isEmpty()) {
            results = cpu.whole(state.alwaysUnread.and(lowest).and(function.passedResults))
                    .and(valid)
                    .and(firsts)
                    .and(classes.vectors);
        }
        // Where both sorts are left unread, one that is so on every path is the result.
        if (!results.minus(classes.vectors).isEmpty()
                && results.intersects(classes.vectors)
                && results.intersects(state.alwaysUnread.and(lowest))) {
            results = results.and(cpu.whole(state.alwaysUnread.and(lowest)));
        }
        RegisterSet seconds = results.or(function.neededResults).isEmpty() || !isOpen
                ? RegisterSet.NONE
                : cpu.whole(state.alwaysUnread.and(lowest)).and(valid).and(classes.secondResults);
        // An optional value, as Rust has it, leaves its second word unset where there is none.
        if (function.pointedTo && !results.isEmpty()) {
            seconds = seconds.or(cpu.whole(state.unread.and(lowest).and(graph.unknown.neededResults))
                    .and(secondWords));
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

    /** What a callee means to take, the functions that hand it on mean too. */
    private void findArguments() {
        Map<Routine, RegisterSet[]> untouched = new HashMap<>();
        graph.functions.values().forEach(function -> {
            untouched.put(function, untouchedIn(function));
            meant.put(function, RegisterSet.NONE);
        });
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Routine function : graph.functions.values()) {
                RegisterSet now = argumentsOf(function, requireNonNull(untouched.get(function)))
                        .or(meant.getOrDefault(function, RegisterSet.NONE));
                changed |= !now.equals(meant.put(function, now));
            }
        }
    }

    /** The functions in a column of a table have one type, so those that read fewer arguments than most have them all the same. */
    private void shareArguments(List<Routine> column) {
        Map<Routine, RegisterSet> taken = new LinkedHashMap<>();
        column.forEach(function ->
                taken.put(function, requireNonNull(meant.get(function)).and(classes.integers)));
        List<RegisterSet> seen = taken.values().stream()
                .filter(registers -> !registers.isEmpty())
                .toList();
        Map<RegisterSet, List<RegisterSet>> alike = seen.stream()
                .collect(Collectors.groupingBy(
                        registers -> cpu.setOf(classes.convention.withoutGaps(cpu.namesOf(registers)))));
        alike.forEach((usual, uses) -> {
            if (2 * uses.size() > seen.size() && uses.size() > 1) {
                RegisterSet parts = uses.stream().reduce(usual.and(lowest), RegisterSet::or);
                taken.forEach((function, own) -> {
                    if (!function.summary.variadic() && function.callers.isEmpty()) {
                        RegisterSet added = parts.minus(cpu.whole(own));
                        meant.merge(function, added, RegisterSet::or);
                        function.passes = function.passes.or(added);
                    }
                });
            }
        });
    }

    private RegisterSet argumentsOf(Routine function, RegisterSet[] untouched) {
        State given = atCalls.getOrDefault(function, new State(RegisterSet.ALL, RegisterSet.NONE));
        RegisterSet found =
                function.needs.and(classes.inputs.or(function.intended).or(function.summary.readFirst()));
        RegisterSet handedOn =
                function.passes.and(cpu.whole(given.unread.and(lowest))).minus(classes.vectors);
        for (int i = 0; i < function.nodes.length; i++) {
            Routine callee = function.callees[i];
            if (callee != null) {
                RegisterSet taken = meant.getOrDefault(callee, RegisterSet.NONE)
                        .or(
                                callee.isExternal() || callee.summary.variadic()
                                        ? impliedAt(function, function.nodes[i], callee)
                                        : RegisterSet.NONE);
                // What it pushes before a call is a stack argument, unless it only aligns the stack.
                List<String> integers = classes.convention.integers();
                boolean fillsRegisters =
                        function.nodes[i].effect().writes().intersects(cpu.setOf(integers.get(integers.size() - 1)));
                boolean pushes = (callee.isExternal() || callee.summary.variadic())
                        ? fillsRegisters
                        : callee.summary.stack().own().bytes() > 0;
                RegisterSet pushed =
                        pushes ? function.nodes[i].effect().passes().and(classes.integers) : RegisterSet.NONE;
                found = found.or(
                        function.passes.and(taken.and(untouched[i]).or(pushed)).and(given.valid));
            }
        }
        // A register of which only the low end is read is no wider for being handed on, nor is a vector a parameter for
        // its upper lanes.
        found = found.or(handedOn.and(given.valid).minus(cpu.whole(found)));
        found = found.minus(classes.vectors.minus(cpu.whole(found.and(lowest).and(given.valid))));
        return function.summary.variadic()
                ? classes.integers
                        .minus(function.summary.unnamed())
                        .and(found.or(lowest))
                        .or(found.and(classes.vectors).minus(function.summary.unnamed()))
                : found;
    }

    private Prototype.Source sourceOf(Routine function, RegisterSet needed) {
        RegisterSet arguments = meant.getOrDefault(function, RegisterSet.NONE);
        RegisterSet results = function.neededResults.minus(classes.tops.minus(function.fills));
        RegisterSet valid = requireNonNull(atReturns.get(function))
                .valid
                .and(function.writes)
                .and(lowest);
        return new Prototype.Source(
                needed,
                arguments,
                results,
                function.summary.stack().usesArgumentArea(),
                function.pointedTo
                        && !(cpu.whole(arguments).containsAll(function.passes.and(classes.integers))
                                && cpu.whole(results).containsAll(valid)),
                importWordsIn(function));
    }

    /** An import takes no argument that one of its calls leaves unset, unless it is variadic. Then some call sets more. */
    private Map<String, Integer> importWordsIn(Routine function) {
        Map<String, Integer> words = new TreeMap<>();
        List<String> integers = classes.convention.integers();
        for (int i = 0; i < function.nodes.length; i++) {
            State state = atImports.get(function.callees[i]);
            if (state != null
                    && requireNonNull(function.callees[i]).isStranger
                    && function.nodes[i].callee().orElseThrow() instanceof Callee.Imported imported) {
                List<String> rest = integers.stream()
                        .dropWhile(name -> state.valid.intersects(cpu.setOf(name)))
                        .toList();
                if (!state.unread.intersects(cpu.setOf(rest).or(classes.vectorCount))) {
                    words.put(imported.name(), integers.size() - rest.size());
                }
            }
        }
        return words;
    }

    /** For each node, the registers that may still be as they came when it makes its call. */
    private static RegisterSet[] untouchedIn(Routine function) {
        RegisterSet[] untouched = new RegisterSet[function.nodes.length];
        Arrays.fill(untouched, RegisterSet.NONE);
        untouched[0] = RegisterSet.ALL;
        for (int i = 0; i < untouched.length; i++) {
            untouched[i] = untouched[i].minus(function.nodes[i]
                    .effect()
                    .kills()
                    .minus(function.nodes[i].effect().passes()));
            Routine callee = function.callees[i];
            RegisterSet after = callee == null ? untouched[i] : untouched[i].minus(callee.clobbers);
            for (int next : function.nodes[i].successors()) {
                untouched[next] = next > i ? untouched[next].or(after) : untouched[next];
            }
        }
        return untouched;
    }

    /** A call of an unknown function passes all arguments below one that it sets. A function that only jumps on may pass any. */
    private RegisterSet impliedAt(Routine function, Summary.Node node, Routine callee) {
        List<String> set =
                cpu.namesOf(node.fresh().minus(node.leftover()).and(lowest).minus(classes.vectorCount));
        boolean onlyForwards = function.pointedTo
                && function.nodes.length == 1
                && node.fate() == Summary.Fate.RETURNS
                && set.size() <= 1
                && callee.needs.isEmpty()
                && !callee.passes.isEmpty();
        List<String> atLeast = Stream.concat(
                        set.stream(), Stream.of(classes.convention.integers().get(0)))
                .toList();
        // Where a format is known, it says what is passed.
        RegisterSet asked = Stream.of(classes.integers, classes.vectors.and(lowest))
                .filter(sort -> !node.offered().containsAll(sort))
                .reduce(RegisterSet.NONE, RegisterSet::or);
        asked = cpu.whole(asked)
                .and(node.offered())
                .and(callee.passes.or(callee.needs))
                .minus(cpu.partsAt(classes.convention.vectors(), Long.BYTES));
        return onlyForwards
                ? classes.integers.and(callee.passes)
                : cpu.setOf(classes.convention.withoutGaps(atLeast))
                        .and(callee.passes.or(callee.needs))
                        .or(asked);
    }
}
