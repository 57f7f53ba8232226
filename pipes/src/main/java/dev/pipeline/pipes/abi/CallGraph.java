package dev.pipeline.pipes.abi;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.graph.DepthFirst;
import dev.pipeline.containers.model.Import;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.library.LibraryTable;
import dev.pipeline.pipes.machine.Effect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** The program's routines, linked to their callees and callers. */
final class CallGraph {
    final RegisterClasses classes;

    /** Where a function can be given a value without reading it itself. */
    final RegisterSet inputs;
    /** What an unknown caller may give. */
    final RegisterSet conventionalArguments;
    /** What an unknown caller may take. */
    final RegisterSet conventionalResults;
    /** In the order of their entries. */
    final Map<Long, Routine> functions = new LinkedHashMap<>();

    private final List<Routine> calleesFirst = new ArrayList<>();
    private final Map<String, Routine> imports = new HashMap<>();

    private final Map<String, Long> definitions = new HashMap<>();

    /** What an indirect call reaches. */
    final Routine unknown;

    private final Prototype.Extras extras;
    private final Function<String, Optional<Import>> importsOfModel;
    private final LongFunction<Optional<Routine>> resumed;

    private CallGraph(
            Architecture architecture,
            Prototype.Extras extras,
            Function<String, Optional<Import>> importsOfModel,
            LongFunction<Optional<Routine>> resumed) {
        this.extras = extras;
        this.importsOfModel = importsOfModel;
        this.resumed = resumed;
        classes = RegisterClasses.of(architecture);
        Prototype indirect = classes.convention.maximal(extras);
        inputs = classes.inputs.or(classes.cpu.setOf(extras.arguments()));
        conventionalArguments = classes.cpu.setOf(indirect.arguments()).and(inputs.or(classes.vectorCount));
        conventionalResults = classes.cpu.setOf(indirect.returns());
        unknown = external(
                Effect.of(RegisterSet.NONE, conventionalArguments, conventionalResults),
                RegisterSet.ALL.minus(classes.longDoubleHalves));
    }

    static CallGraph of(Model model, Map<Long, Summary> summaries, Architecture architecture, Prototype.Extras extras) {
        CallGraph graph = new CallGraph(
                architecture,
                extras,
                name -> Optional.ofNullable(model.imports().get(name)),
                entry -> Optional.empty());
        model.imports()
                .forEach((name, imported) ->
                        imported.ownFunction().ifPresent(entry -> graph.definitions.put(name, entry)));
        summaries.forEach((entry, summary) -> graph.functions.put(entry, new Routine(entry, summary)));
        graph.relink(Map.of());
        graph.sort();
        return graph;
    }

    /** It starts empty, and gains each function when that is first asked for, without its callers and its code. */
    static CallGraph resume(Detected detected, Architecture architecture, Function<String, Optional<Import>> imports) {
        return new CallGraph(
                architecture,
                detected.extras(),
                imports,
                entry -> detected.function(entry).map(Detected.Function::toRoutine));
    }

    /** The function at an entry, or {@link #unknown}. */
    Routine function(long entry) {
        Routine found =
                functions.computeIfAbsent(entry, unused -> resumed.apply(entry).orElse(null));
        return found == null ? unknown : found;
    }

    /** Visits every function, and then those that a visit has marked stale, until there are none. */
    void solve(Consumer<Routine> visit) {
        calleesFirst.forEach(function -> function.stale = true);
        settle(visit);
    }

    /** Sweeps up and down in turn, so that a fact crosses a whole chain of calls in one sweep, whichever way it flows. */
    void settle(Consumer<Routine> visit) {
        int size = calleesFirst.size();
        for (boolean again = true; again; ) {
            again = false;
            for (int step = 0; step < 2 * size; step++) {
                Routine function = calleesFirst.get(step < size ? step : 2 * size - 1 - step);
                if (function.stale) {
                    function.stale = false;
                    visit.accept(function);
                    again = true;
                }
            }
        }
    }

    /** What calls reach that nothing is known of: pointers, and the imports that are not in the library table. */
    Stream<Routine> strangers() {
        return Stream.concat(Stream.of(unknown), imports.values().stream().filter(imported -> imported.isStranger));
    }

    private Routine imported(String name) {
        return imports.computeIfAbsent(
                name, unused -> importsOfModel.apply(name).map(this::external).orElse(unknown));
    }

    private Routine external(Import imported) {
        Routine routine = external(classes.effectOf(imported, extras), classes.filledBy(imported));
        routine.callsLibrary = true;
        routine.isStranger = LibraryTable.of(imported).type().isEmpty();
        return routine;
    }

    private Routine external(Effect effect, RegisterSet filled) {
        Routine routine = Routine.external(effect, classes.scratch);
        routine.fills = routine.fills.and(filled);
        return routine;
    }

    /** Gives a function its code, and finds what that calls. */
    void link(Routine function, Summary code) {
        link(function, code, Map.of());
    }

    /** @param bound the imports that count as functions of the program */
    private void link(Routine function, Summary code, Map<String, Long> bound) {
        function.nodes = code.nodes().toArray(new Summary.Node[0]);
        function.callees = new Routine[function.nodes.length];
        for (int i = 0; i < function.nodes.length; i++) {
            Callee named = function.nodes[i].callee().orElse(null);
            if (named == null) {
                continue;
            }
            Routine callee = unknown;
            if (named instanceof Callee.Local local) {
                callee = function(local.entry());
            } else if (named instanceof Callee.Imported imported) {
                Long entry = bound.get(imported.name());
                function.stale |= entry != null;
                callee = entry == null ? imported(imported.name()) : function(entry);
            }
            function.callees[i] = callee;
        }
    }

    /** Runs an analysis of the source, in which a library's call through its own slot is one of its own function. Such a caller starts stale. */
    void asInSource(Runnable analysis) {
        if (definitions.isEmpty()) {
            analysis.run();
            return;
        }
        relink(definitions);
        analysis.run();
        relink(Map.of());
    }

    private void relink(Map<String, Long> bound) {
        functions.values().forEach(function -> function.callers.clear());
        for (Routine function : functions.values()) {
            link(function, function.summary, bound);
            function.joinCallersOfCallees();
        }
    }

    private void sort() {
        List<Routine> all = List.copyOf(functions.values());
        Map<Routine, Integer> indexes = new HashMap<>();
        all.forEach(function -> indexes.put(function, indexes.size()));
        int[][] callers = new int[all.size()][];
        for (int i = 0; i < callers.length; i++) {
            List<Routine> each = all.get(i).callers;
            callers[i] = new int[each.size()];
            for (int j = 0; j < each.size(); j++) {
                callers[i][j] = requireNonNull(indexes.get(each.get(j)));
            }
        }
        int[] callersFirst = DepthFirst.postorderOf(callers);
        for (int i = callersFirst.length - 1; i >= 0; i--) {
            calleesFirst.add(all.get(callersFirst[i]));
        }
    }
}
