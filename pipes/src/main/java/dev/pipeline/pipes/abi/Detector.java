package dev.pipeline.pipes.abi;

import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.ModelFunction;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.machine.CpuState;
import dev.pipeline.pipes.machine.Csv;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Finds the registers that all functions take and give, from their summaries: interprocedural liveness, in which a
 * function's entry tells its callers and the code after a call tells the callee.
 *
 * <p>An indirect call is taken to keep to the calling convention. If the result shows that it does not, as where a function
 * behind a pointer reads {@code rbx}, those registers become the program's <em>extras</em>, and the solve starts again.
 */
final class Detector {
    private final Model model;
    private final CallGraph graph;
    private final RegisterClasses classes;
    private final List<Routine> pointedTo = new ArrayList<>();

    private Detector(Model model, CallGraph graph) {
        this.model = model;
        this.graph = graph;
        classes = graph.classes;
    }

    /** @param summaries in the order of their entries; a function without one counts as unknown */
    static Detected detect(Model model, Map<Long, Summary> summaries, Architecture architecture) {
        Prototype.Extras extras = Prototype.Extras.NONE;
        while (true) {
            Detector detector = new Detector(model, CallGraph.of(model, summaries, architecture, extras));
            detector.solve();
            detector.exposeFrames();
            Prototype.Extras found = detector.extras(extras);
            if (found.equals(extras)) {
                Intentions.find(detector.graph);
                return Detected.of(detector.graph.functions.values(), extras);
            }
            extras = found;
        }
    }

    private void solve() {
        List<Routine> open = new ArrayList<>();
        for (ModelFunction function : model.functions().values()) {
            Routine routine = graph.functions.get(function.entry());
            if (routine != null && (function.addressTaken() || routine.callers.isEmpty())) {
                open.add(routine);
                routine.addressTaken = function.addressTaken();
                routine.column = function.column();
                routine.pointedTo = function.pointedTo() && function.entry() != model.entryPoint();
                routine.given = function.addressTaken() ? graph.conventionalArguments : RegisterSet.NONE;
            }
        }
        open.stream().filter(routine -> routine.pointedTo).forEach(pointedTo::add);
        Definitions.solve(graph);
        open.forEach(routine -> routine.passedResults = routine.produces.and(graph.conventionalResults));
        graph.solve(routine -> {
            Liveness liveness = new Liveness(routine, graph);
            liveness.updateArguments();
            liveness.updateResultsOfCallees();
        });
    }

    /** Nothing tells how far a function walks up the chain of frames, so all that may lie above it keep theirs, and link them. */
    private void exposeFrames() {
        Deque<Routine> work = new ArrayDeque<>();
        graph.functions.values().stream()
                .filter(routine -> routine.summary.stack().own().exposed())
                .forEach(work::add);
        for (Routine routine = work.poll(); routine != null; routine = work.poll()) {
            if (!routine.exposed) {
                routine.exposed = true;
                routine.needs = routine.needs.or(classes.cpu.setOf(classes.framePointer.name()));
                work.addAll(routine.callers);
                if (routine.pointedTo) {
                    work.add(graph.unknown);
                }
            }
        }
    }

    private Prototype.Extras extras(Prototype.Extras known) {
        CpuState cpu = classes.cpu;
        RegisterSet taken = cpu.setOf(known.arguments());
        RegisterSet given = cpu.setOf(known.returns());
        RegisterSet set = graph.unknown.callers.stream()
                .flatMap(caller -> Stream.of(caller.nodes))
                .filter(node -> node.callee().orElse(null) instanceof Callee.Indirect)
                .map(Summary.Node::fresh)
                .reduce(RegisterSet.NONE, RegisterSet::or)
                .minus(cpu.whole(classes.vectorCount));
        RegisterSet scratch = classes.unconventional.minus(classes.calleeSaved).minus(cpu.whole(classes.vectorCount));
        // Any other read of such a register after a call is one of an uninitialised variable.
        RegisterSet asked =
                graph.unknown.neededResults.minus(classes.unusualResults.minus(graph.unknown.privateResults));
        for (Routine routine : pointedTo) {
            // A preserved register that it reads on some paths only is an uninitialised variable, unless an indirect
            // call sets it.
            RegisterSet meant =
                    set.minus(routine.summary.saved().and(classes.calleeSaved)).or(scratch);
            RegisterSet certain = routine.summary
                    .readFirst()
                    .minus(routine.summary.variadic() ? classes.vectorCount : RegisterSet.NONE);
            taken = taken.or(
                    routine.exposed
                            ? routine.needs
                            : routine.needs.and(
                                    meant.or(certain).or(classes.wide).or(cpu.setOf(Csv.Role.FLAG))));
            given = given.or(routine.writes.and(asked)).or(routine.produces.and(classes.wide));
        }
        for (Routine stranger : graph.strangers().toList()) {
            taken = taken.or(stranger.given.and(classes.wide));
            given = given.or(stranger.neededResults.and(cpu.setOf(classes.convention.wideResults())));
        }
        given = given.minus(cpu.setOf(classes.convention.maximal().returns()));
        // A callee that does not write an extra result must hand the caller's value back.
        return new Prototype.Extras(
                cpu.namesOf(taken.or(given).minus(classes.integers).minus(classes.vectors)), cpu.namesOf(given));
    }
}
