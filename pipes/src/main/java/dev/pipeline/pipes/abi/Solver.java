package dev.pipeline.pipes.abi;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.ModelFunction;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.Prototype.RegisterRoles;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.containers.model.Signature;
import dev.pipeline.containers.model.StackArguments;
import dev.pipeline.engine.Container;
import dev.pipeline.engine.Selector;
import dev.pipeline.engine.bytes.Codec;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.CallingConvention;
import dev.pipeline.pipes.machine.CpuState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;

/** Goes on from what was detected to the prototypes, with the user's laid over them. */
final class Solver {
    private final Map<Long, Signature> signatures;
    private final CallGraph graph;
    private final RegisterClasses classes;
    private final CpuState cpu;
    private final Prototype.Extras extras;

    /** Few sets occur, and naming one costs more than solving a small function. */
    private final Map<Map.Entry<CallingConvention, RegisterSet>, List<String>> argumentLists = new HashMap<>();

    private Solver(Model model, Detected detected, Map<Long, Signature> signatures, Architecture architecture) {
        this.signatures = signatures;
        graph = CallGraph.resume(model, detected, architecture);
        classes = graph.classes;
        cpu = classes.cpu;
        List<String> stated = signatures.entrySet().stream()
                .filter(each ->
                        requireNonNull(model.functions().get(each.getKey())).pointedTo())
                .flatMap(each -> each.getValue().arguments().orElse(List.of()).stream())
                .filter(register -> !classes.convention.maximal().arguments().contains(register))
                .toList();
        extras = new Prototype.Extras(
                cpu.namesOf(cpu.setOf(stated).or(cpu.setOf(detected.extras().arguments()))),
                detected.extras().returns());
    }

    /** @param summaries gives the summary of a function that was detected */
    static Solution solve(
            Model model,
            Detected detected,
            Map<Long, Signature> signatures,
            LongFunction<Summary> summaries,
            Architecture architecture) {
        Solver solver = new Solver(model, detected, signatures, architecture);
        solver.supplyStatedRegisters(summaries);
        Map<Long, StackSummary> own = new HashMap<>();
        for (Detected.Function function : detected.functions()) {
            own.put(
                    function.entry(),
                    function.exposed()
                            ? function.summary().stack().exposed()
                            : function.summary().stack());
        }
        Map<Long, StackArguments> stacks = StackSummary.solve(model, own, signatures, architecture.convention());
        Map<Long, Solution.Answer> answers = new LinkedHashMap<>();
        model.functions()
                .forEach((entry, function) ->
                        answers.put(entry, solver.answer(function, requireNonNull(stacks.get(entry)))));
        return new Solution(answers);
    }

    /**
     * Has callers supply what the user's prototypes add. Nothing shrinks and no callee changes, so that one edit reruns
     * little, and a wrong one spoils no other function.
     */
    private void supplyStatedRegisters(LongFunction<Summary> summaries) {
        for (Map.Entry<Long, Signature> function : signatures.entrySet()) {
            Routine routine = graph.functions.get(function.getKey());
            Signature stated = function.getValue();
            if (routine == null) {
                continue;
            }
            RegisterSet arguments = cpu.setOf(stated.arguments().orElse(stated.likelyArguments()))
                    .minus(cpu.setOf(argumentsOf(routine)));
            RegisterSet results = stated.returns()
                    .map(cpu::setOf)
                    .orElse(cpu.setOf(stated.likelyReturns()).and(routine.writes.or(routine.needs)))
                    .minus(cpu.whole(resultsOf(routine)));
            // A result that the code never writes must come in, or it would wipe out the caller's value.
            RegisterSet added = arguments.or(results.minus(routine.clobbers));
            routine.passes = routine.passes.or(added);
            routine.passedResults = routine.passedResults.or(results);
            routine.stale |= !results.isEmpty();
            if (!added.isEmpty()) {
                routine.markCallersStale();
            }
        }
        graph.settle(routine -> {
            if (routine.nodes.length == 0) {
                graph.link(routine, summaries.apply(routine.entry));
            }
            new Liveness(routine, graph).updateArguments();
        });
    }

    private Solution.Answer answer(ModelFunction function, StackArguments stack) {
        Routine routine = graph.functions.get(function.entry());
        Signature stated = signatures.getOrDefault(function.entry(), Signature.UNKNOWN);
        Prototype maximal = classes.convention.maximal();
        Prototype prototype = new Prototype(
                stated.arguments().orElse(routine == null ? maximal.arguments() : argumentsOf(routine)),
                stated.returns().orElse(routine == null ? maximal.returns() : returnsOf(routine)),
                stack,
                function.noreturn(),
                routine == null ? RegisterRoles.UNKNOWN : rolesOf(routine, stated),
                extras);
        if (routine == null || (stated.arguments().isEmpty() && stated.returns().isEmpty())) {
            return new Solution.Answer(prototype, List.of(), List.of());
        }
        return new Solution.Answer(
                prototype,
                cpu.namesOf(routine.needs.minus(cpu.setOf(prototype.arguments()))),
                cpu.namesOf(routine.neededResults.minus(cpu.setOf(prototype.returns()))));
    }

    private RegisterRoles rolesOf(Routine routine, Signature stated) {
        RegisterSet certain = stated.arguments().isPresent() ? RegisterSet.ALL : routine.needs;
        RegisterSet results = stated.returns().isPresent() ? RegisterSet.ALL : resultsOf(routine);
        return new RegisterRoles(
                certain.or(routine.passes),
                certain.or(routine.passes.and(routine.intended)),
                results.minus(classes.tops.minus(routine.fills)),
                routine.clobbers,
                routine.writes,
                routine.summary.variadic(),
                new Prototype.Source(
                        routine.source.needed(),
                        stated.arguments().map(cpu::setOf).orElse(routine.source.arguments()),
                        stated.returns().map(cpu::setOf).orElse(routine.source.results()),
                        routine.source.usesArgumentArea(),
                        routine.source.isDoubtful(),
                        routine.source.importWords()));
    }

    private List<String> argumentsOf(Routine routine) {
        return argumentLists.computeIfAbsent(
                Map.entry(conventionOf(routine), routine.needs.or(routine.passes)),
                key -> key.getKey().withoutGaps(cpu.namesOf(key.getValue())));
    }

    /**
     * A function keeps to an alternative convention if it neither takes nor changes what only that one preserves, and either
     * saves such a register, or takes that convention's first argument from callers that set none of those.
     */
    private CallingConvention conventionOf(Routine routine) {
        for (CallingConvention other : classes.alternatives) {
            RegisterSet own = other.preserved().minus(classes.calleeSaved);
            boolean isCalledSo = !routine.callers.isEmpty()
                    && !routine.intended.intersects(own)
                    && routine.needs.intersects(cpu.setOf(other.integers().get(0)));
            if (!routine.needs.or(routine.passes).or(routine.writes).intersects(own)
                    && (isCalledSo || routine.summary.preserved().intersects(own))) {
                return other;
            }
        }
        return classes.convention;
    }

    private static RegisterSet resultsOf(Routine routine) {
        return routine.neededResults.or(routine.passedResults);
    }

    private List<String> returnsOf(Routine routine) {
        List<String> found = cpu.namesOf(resultsOf(routine));
        List<String> returns = new ArrayList<>(classes.convention.maximal().returns());
        returns.retainAll(found);
        found.removeAll(returns);
        returns.addAll(found);
        List<String> stacked = classes.convention.stackedResults();
        if (routine.summary.stackedResults() <= stacked.size()) {
            returns.addAll(stacked.subList(0, routine.summary.stackedResults()));
        }
        return returns;
    }

    /** The prototype of every function, in the order of their entries. */
    record Solution(Map<Long, Answer> answers) {
        /** The answer for the function whose key is the argument. */
        static final Selector<Solution, Optional<Answer>> FUNCTION = Codec.selector(
                "function", (solution, key) -> Optional.ofNullable(solution.answers.get(Addresses.parseDigits(key))));

        static final Container<Solution> CONTAINER = Codec.of(Solution.class, List.of(FUNCTION));

        /** A prototype, with the registers that the code needs and the user's model leaves out of it. */
        record Answer(Prototype prototype, List<String> droppedArguments, List<String> droppedResults) {}
    }
}
