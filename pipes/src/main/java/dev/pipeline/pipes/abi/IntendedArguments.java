package dev.pipeline.pipes.abi;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.pipes.abi.RegisterFlow.State;
import dev.pipeline.pipes.machine.CpuState;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Guesses the parameters that the source gave each function: those that it reads, and those that it plainly hands on. */
final class IntendedArguments {
    private final CallGraph graph;
    private final RegisterFlow flow;
    private final RegisterClasses classes;
    private final CpuState cpu;
    private final Map<Routine, RegisterSet> meant = new HashMap<>();

    IntendedArguments(CallGraph graph, RegisterFlow flow) {
        this.graph = graph;
        this.flow = flow;
        classes = graph.classes;
        cpu = classes.cpu;
        findArguments();
        graph.functions.values().stream()
                .filter(function -> function.column != 0)
                .collect(Collectors.groupingBy(function -> function.column))
                .values()
                .forEach(this::shareArguments);
    }

    RegisterSet of(Routine function) {
        return requireNonNull(meant.get(function));
    }

    /** What a callee means to take, the functions that hand it on mean too. */
    private void findArguments() {
        Map<Routine, RegisterSet[]> untouched = new HashMap<>();
        graph.solve(function -> {
            RegisterSet old = meant.getOrDefault(function, RegisterSet.NONE);
            RegisterSet now = argumentsOf(function, untouched.computeIfAbsent(function, IntendedArguments::untouchedIn))
                    .or(old);
            meant.put(function, now);
            if (!now.equals(old)) {
                function.markCallersStale();
            }
        });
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
                RegisterSet parts = uses.stream().reduce(usual.and(classes.lowest), RegisterSet::or);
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
        State given = flow.atCallsOf(function).orElse(new State(RegisterSet.ALL, RegisterSet.NONE));
        RegisterSet found =
                function.needs.and(classes.inputs.or(function.intended).or(function.summary.readFirst()));
        RegisterSet handedOn = function.passes
                .and(cpu.whole(given.unread().and(classes.lowest)))
                .minus(classes.vectors);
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
                        function.passes.and(taken.and(untouched[i]).or(pushed)).and(given.valid()));
            }
        }
        // A register of which only the low end is read is no wider for being handed on, nor is a vector a parameter for
        // its upper lanes.
        found = found.or(handedOn.and(given.valid()).minus(cpu.whole(found)));
        found = found.minus(
                classes.vectors.minus(cpu.whole(found.and(classes.lowest).and(given.valid()))));
        return function.summary.variadic()
                ? classes.integers
                        .minus(function.summary.unnamed())
                        .and(found.or(classes.lowest))
                        .or(found.and(classes.vectors).minus(function.summary.unnamed()))
                : found;
    }

    /** An import takes no argument that one of its calls leaves unset, unless it is variadic. Then some call sets more. */
    Map<String, Integer> importWordsIn(Routine function) {
        Map<String, Integer> words = new TreeMap<>();
        List<String> integers = classes.convention.integers();
        for (int i = 0; i < function.nodes.length; i++) {
            Routine callee = function.callees[i];
            State state = callee == null || !callee.isStranger
                    ? null
                    : flow.atCallsOf(callee).orElse(null);
            if (state != null && function.nodes[i].callee().orElseThrow() instanceof Callee.Imported imported) {
                List<String> rest = integers.stream()
                        .dropWhile(name -> state.valid().intersects(cpu.setOf(name)))
                        .toList();
                if (!state.unread().intersects(cpu.setOf(rest).or(classes.vectorCount))) {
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
        List<String> set = cpu.namesOf(
                node.fresh().minus(node.leftover()).and(classes.lowest).minus(classes.vectorCount));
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
        RegisterSet asked = Stream.of(classes.integers, classes.vectors.and(classes.lowest))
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
