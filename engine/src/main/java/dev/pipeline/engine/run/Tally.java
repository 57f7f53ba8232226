package dev.pipeline.engine.run;

import dev.pipeline.engine.Diagnostic;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Rank;
import dev.pipeline.engine.graph.Graph;
import dev.pipeline.engine.graph.Memory;
import dev.pipeline.engine.graph.Producer;
import dev.pipeline.engine.graph.Progress;
import dev.pipeline.engine.graph.TargetNode;
import dev.pipeline.engine.trace.Findings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Adds up a run's settled targets into its report. */
final class Tally {
    private final SortedMap<String, Long> statistics = new TreeMap<>();
    private final List<Report.Row> rows = new ArrayList<>();
    private final Set<Report.Finding> findings = new LinkedHashSet<>();
    private final Memory memory;
    private List<Key> lastPerFunction = List.of();

    Tally(Memory memory) {
        this.memory = memory;
    }

    void add(Graph.Entry entry) {
        Map<Progress.Outcome, Integer> counts = new EnumMap<>(Progress.Outcome.class);
        for (Producer<?> producer : entry.producers()) {
            boolean isCounted = producer.role == Producer.Role.TARGETS;
            List<Key> keys = new ArrayList<>();
            addFindings(
                    producer,
                    node -> {
                        // The readers of a step that was rejected went on, so no target would show it.
                        if (isCounted || (node.outcome() == Progress.Outcome.FAILED && !node.hasFailed())) {
                            counts.merge(node.outcome(), 1, Integer::sum);
                            keys.add(node.key);
                        }
                    },
                    spared -> {
                        if (isCounted) {
                            counts.merge(Progress.Outcome.REUSED, 1, Integer::sum);
                            keys.add(spared);
                        }
                    });
            if (isCounted
                    && entry.output().kind().rank() != Rank.WHOLE
                    && keys.stream().anyMatch(Key::isFunction)) {
                lastPerFunction = keys;
            }
        }
        rows.add(new Report.Row(
                entry.id(),
                counts.getOrDefault(Progress.Outcome.RAN, 0),
                counts.getOrDefault(Progress.Outcome.REUSED, 0),
                counts.getOrDefault(Progress.Outcome.FAILED, 0)));
    }

    void addFindings(Producer<?> producer) {
        addFindings(producer, node -> {}, key -> {});
    }

    /** Goes over the producer's targets that the run has needed. */
    private void addFindings(Producer<?> producer, Consumer<TargetNode> settled, Consumer<Key> spared) {
        SortedMap<Key, List<Diagnostic>> byKey = new TreeMap<>();
        BiConsumer<Key, Findings> add = (key, found) -> {
            if (!found.diagnostics().isEmpty()) {
                byKey.put(key, found.diagnostics());
            }
            if (!found.statistics().isEmpty()) {
                found.statistics().forEach((name, amount) -> statistics.merge(name, amount, Long::sum));
            }
        };
        for (TargetNode node : producer.settled()) {
            add.accept(
                    node.key,
                    new Findings(
                            node.diagnostics(),
                            node.hasFailed()
                                    ? Map.of()
                                    : node.result().findings().statistics()));
            settled.accept(node);
        }
        memory.forEachSpared(producer, add.andThen((key, found) -> spared.accept(key)));
        byKey.forEach((key, diagnostics) -> {
            for (Diagnostic diagnostic : diagnostics) {
                Key failed = diagnostic.severity() == Diagnostic.Severity.ERROR ? key : Key.WHOLE;
                findings.add(new Report.Finding(producer.work.scope().entry, diagnostic, failed));
            }
        });
    }

    void addStoreFault(String entry, Path cache, String fault) {
        String message = "results were not kept in " + cache + ", so a later run computes them again: " + fault;
        findings.add(new Report.Finding(
                entry,
                new Diagnostic(Diagnostic.Severity.WARNING, "cache-not-written", OptionalLong.empty(), message)));
    }

    Report report() {
        long functions = lastPerFunction.stream()
                .filter(Key::isFunction)
                .map(key -> key.owner().text())
                .distinct()
                .count();
        return new Report(
                (int) functions,
                Collections.unmodifiableSortedMap(statistics),
                List.copyOf(rows),
                List.copyOf(findings));
    }
}
