package dev.pipeline.pipes.abi;

import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.containers.model.Signature;
import dev.pipeline.engine.Container;
import dev.pipeline.engine.Selector;
import dev.pipeline.engine.bytes.Codec;
import dev.pipeline.pipes.machine.CpuState;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;

/**
 * What the user's signatures change in what was detected. It holds only the functions that they reach, so it costs what an edit changes.
 *
 * @param functions by entry
 */
record Revisions(Map<Long, Revised> functions, Prototype.Extras extras) {
    /** The function whose key is the argument, if it has a signature or has to supply more. */
    static final Selector<Revisions, Optional<Revised>> FUNCTION = Codec.selector(
            "function", (revisions, key) -> Optional.ofNullable(revisions.functions.get(Addresses.parseDigits(key))));

    static final Selector<Revisions, Prototype.Extras> EXTRAS =
            Codec.selector("extras", (revisions, unused) -> revisions.extras);

    static final Container<Revisions> CONTAINER = Codec.of(Revisions.class, List.of(FUNCTION, EXTRAS));

    /** @param function absent if it has no summary */
    record Revised(Optional<Detected.Function> function, Signature stated) {}

    /**
     * Has callers supply what the signatures add. Nothing shrinks and no callee changes, so that one edit reruns
     * little, and a wrong one spoils no other function.
     *
     * @param summaries gives the summary of a function that was detected
     */
    static Revisions of(
            Detected detected,
            Map<Long, Signature> signatures,
            CallGraph graph,
            LongFunction<Summary> summaries,
            LongPredicate isPointedTo) {
        CpuState cpu = graph.classes.cpu;
        Map<Long, Detected.Function> reached = new HashMap<>();
        Set<Long> stale = new LinkedHashSet<>();
        RegisterSet extras = cpu.setOf(detected.extras().arguments());
        RegisterSet usual = cpu.setOf(graph.classes.convention.maximal().arguments());
        for (Map.Entry<Long, Signature> each : signatures.entrySet()) {
            Detected.Function function = detected.function(each.getKey()).orElse(null);
            Signature stated = each.getValue();
            RegisterSet unusual =
                    cpu.setOf(stated.arguments().orElse(List.of())).minus(usual);
            if (!unusual.isEmpty() && isPointedTo.test(each.getKey())) {
                extras = extras.or(unusual);
            }
            if (function == null) {
                continue;
            }
            RegisterSet arguments = cpu.setOf(stated.arguments().orElse(stated.likelyArguments()))
                    .minus(cpu.setOf(Answer.argumentsOf(function, graph.classes)));
            RegisterSet results = stated.returns()
                    .map(cpu::setOf)
                    .orElse(cpu.setOf(stated.likelyReturns())
                            .and(function.writes().or(function.needs())))
                    .minus(cpu.whole(function.results()));
            // A result that the code never writes must come in, or it would wipe out the caller's value.
            RegisterSet added = arguments.or(results.minus(function.clobbers()));
            Routine routine = graph.function(function.entry());
            routine.passes = routine.passes.or(added);
            routine.passedResults = routine.passedResults.or(results);
            reached.put(function.entry(), function);
            if (!results.isEmpty()) {
                stale.add(function.entry());
            }
            if (!added.isEmpty()) {
                stale.addAll(function.callers());
            }
        }
        while (!stale.isEmpty()) {
            long entry = stale.iterator().next();
            stale.remove(entry);
            Routine routine = graph.function(entry);
            if (routine.nodes.length == 0) {
                graph.link(routine, summaries.apply(entry));
            }
            if (new Liveness(routine, graph).updateArguments()) {
                stale.addAll(reached.computeIfAbsent(
                                entry, unused -> detected.function(entry).orElseThrow())
                        .callers());
            }
        }
        Map<Long, Revised> revised = new TreeMap<>();
        signatures.forEach((entry, stated) -> revised.put(entry, new Revised(Optional.empty(), stated)));
        reached.forEach((entry, function) -> revised.put(
                entry,
                new Revised(
                        Optional.of(Detected.Function.of(graph.function(entry), function.callers())),
                        signatures.getOrDefault(entry, Signature.UNKNOWN))));
        return new Revisions(
                revised,
                new Prototype.Extras(cpu.namesOf(extras), detected.extras().returns()));
    }
}
