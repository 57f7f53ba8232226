package dev.pipeline.engine.run;

import dev.pipeline.engine.Key;
import dev.pipeline.engine.evaluate.Judge;
import dev.pipeline.engine.evaluate.Judge.Reuse;
import dev.pipeline.engine.evaluate.Replay;
import dev.pipeline.engine.graph.Demands;
import dev.pipeline.engine.graph.Graph;
import dev.pipeline.engine.graph.Memory;
import dev.pipeline.engine.graph.Producer;
import dev.pipeline.engine.graph.Scope;
import dev.pipeline.engine.graph.TargetNode;
import dev.pipeline.engine.graph.TargetValue;
import dev.pipeline.engine.store.Recipe;
import dev.pipeline.engine.store.Store;
import dev.pipeline.engine.store.Store.StoredTrace;
import dev.pipeline.engine.trace.Trace;
import dev.pipeline.engine.trace.Trace.Read;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The judge of a dry run. It lets the cheap entries run, since an edit can be followed to the functions that it touches
 * only through their results. Any other target that cannot be reused is left unknown, and so are its readers.
 */
public final class Forecaster implements Judge {
    /** How one trace compares with the present. */
    private static final class Comparison {
        final List<Cause> differences = new ArrayList<>();
        final List<Cause> doubts = new ArrayList<>();
    }

    private final Store store;
    private final Set<String> cheapEntries;
    private final Map<TargetNode, Cause> causes = new ConcurrentHashMap<>();
    private final Set<TargetNode> unknown = ConcurrentHashMap.newKeySet();
    private final Map<Producer<?>, List<Recipe>> relatives = new ConcurrentHashMap<>();

    Forecaster(Store store, Set<String> cheapEntries) {
        this.store = store;
        this.cheapEntries = cheapEntries;
    }

    @Override
    public boolean mustRun(TargetNode node, List<StoredTrace> recorded, Demands demands) {
        if (!new Reuse(store, Memory.NONE).mustRun(node, recorded, demands)) {
            return false;
        }
        causes.put(node, recorded.isEmpty() ? whyNoTrace(node) : whyNoneHolds(node, recorded, demands));
        if (node.producer.label.startsWith(Scope.LISTING) || cheapEntries.contains(node.producer.work.scope().entry)) {
            return true;
        }
        unknown.add(node);
        return false;
    }

    /** @param wanted the targets that the run asks for, beside those that these turn out to read */
    Forecast forecast(Graph graph, Predicate<Key> wanted, Demands demands) {
        Map<Graph.Entry, List<TargetNode>> listed = new LinkedHashMap<>();
        for (Graph.Entry entry : graph.entries()) {
            TargetValue keys = demands.load(entry.output().listing().node(Key.WHOLE));
            if (keys != null) {
                List<TargetNode> nodes = entry.output().targets().nodes(keys.decoded());
                demands.settleAll(
                        nodes.stream().filter(node -> wanted.test(node.key)).toList());
                listed.put(entry, nodes);
            }
        }
        List<Forecast.Row> rows = new ArrayList<>();
        for (Graph.Entry entry : graph.entries()) {
            List<TargetNode> nodes = listed.get(entry);
            rows.add(nodes == null ? unlisted(entry, rows) : row(entry, nodes));
        }
        return new Forecast(List.copyOf(rows));
    }

    /** Its keys depend on a target that failed or is unknown, so one key stands for them all. */
    private static Forecast.Row unlisted(Graph.Entry entry, List<Forecast.Row> above) {
        String awaited =
                above.isEmpty() ? entry.id() : above.get(above.size() - 1).entry();
        return new Forecast.Row(
                entry.id(), 0, new TreeMap<>(), new TreeMap<>(Map.of(Key.WHOLE, new Cause.Awaits(awaited))));
    }

    private Forecast.Row row(Graph.Entry entry, List<TargetNode> nodes) {
        SortedMap<Key, Cause> will = new TreeMap<>();
        SortedMap<Key, Cause> may = new TreeMap<>();
        int reused = 0;
        for (TargetNode node : nodes) {
            Cause cause = causes.get(node);
            if (cause != null) {
                (cause instanceof Cause.Awaits ? may : will).put(node.key, cause);
            } else if (node.isDone()) {
                reused++;
            }
        }
        return new Forecast.Row(entry.id(), reused, will, may);
    }

    /** Compares with the most similar recipe under which this target did run. */
    private Cause whyNoTrace(TargetNode node) {
        Recipe now = node.producer.work.recipe();
        for (Recipe other : relatives.computeIfAbsent(node.producer, producer -> relativesOf(now))) {
            if (!store.traces(other, node.key).isEmpty()) {
                return differences(other, now).get(0);
            }
        }
        return new Cause.NotStored();
    }

    /** Those of the same pipe, and then those of another that turns the same kind into the same other kind. */
    private List<Recipe> relativesOf(Recipe now) {
        BiPredicate<Recipe, String> shares = (other, label) ->
                Objects.equals(other.parts().get(label), now.parts().get(label));
        boolean changesKind =
                !Objects.equals(now.parts().get("from"), now.parts().get("to"));
        return store.recipes().stream()
                .filter(other -> shares.test(other, "step") && shares.test(other, "listing"))
                .filter(other -> shares.test(other, "pipe")
                        || (changesKind
                                && Stream.of("code", "from", "to").allMatch(label -> shares.test(other, label))))
                .filter(other -> !differences(other, now).isEmpty())
                .sorted(Comparator.comparing((Recipe other) -> !shares.test(other, "pipe"))
                        .thenComparingInt(other -> differences(other, now).size()))
                .toList();
    }

    private static List<Cause> differences(Recipe earlier, Recipe present) {
        Map<String, String> before = earlier.parts();
        List<Cause> found = new ArrayList<>();
        present.parts().forEach((label, value) -> {
            if (!value.equals(before.get(label))) {
                found.add(new Cause.Setting(label, before.getOrDefault(label, ""), value));
            }
        });
        return found;
    }

    /** Speaks of the trace that is nearest to holding. The newest may be of an edit that was undone since. */
    private Cause whyNoneHolds(TargetNode node, List<StoredTrace> recorded, Demands demands) {
        Comparison nearest = recorded.stream()
                .map(stored -> compare(node.producer.work.scope(), Trace.decode(stored.bytes()), demands))
                .min(Comparator.comparingInt(comparison -> comparison.differences.size()))
                .orElseThrow();
        return Stream.concat(nearest.differences.stream(), nearest.doubts.stream())
                .findFirst()
                .orElseGet(Cause.NotStored::new);
    }

    private Comparison compare(Scope scope, Trace trace, Demands demands) {
        Replay replay = new Replay(scope, demands);
        Comparison comparison = new Comparison();
        for (Read read : trace.reads()) {
            if (read instanceof Read.Part part) {
                TargetNode source = demands.settle(scope.node(part.target()));
                if (unknown.contains(source) || !replay.holds(part)) {
                    note(comparison, source, part.selector(), part.argument());
                }
            } else if (read instanceof Read.Whole whole) {
                demands.settleAll(whole.targets().stream().map(scope::node).toList());
                for (Read.Seen seen : whole.targets()) {
                    TargetNode source = scope.node(seen);
                    if (unknown.contains(source) || !source.mark().matches(seen.mark())) {
                        note(comparison, source, "", "");
                    }
                }
            }
        }
        return comparison;
    }

    private void note(Comparison comparison, TargetNode source, String selector, String argument) {
        String label = source.producer.label;
        if (label.startsWith(Scope.STEP)) {
            // A step means nothing to the user, so its own cause stands for it.
            Cause cause = causes.getOrDefault(source, new Cause.StepChanged(label.substring(Scope.STEP.length())));
            (cause instanceof Cause.Awaits ? comparison.doubts : comparison.differences).add(cause);
        } else if (unknown.contains(source)) {
            comparison.doubts.add(new Cause.Awaits(source.producer.work.scope().entry));
        } else if (label.startsWith(Scope.LISTING)) {
            comparison.differences.add(new Cause.Relisted(label.substring(Scope.LISTING.length())));
        } else {
            String name = label.substring((label.startsWith(Scope.ANNEX) ? Scope.ANNEX : Scope.KIND).length());
            comparison.differences.add(new Cause.Changed(name, source.key, selector, argument));
        }
    }

    /** What a run would do, with a row for each entry of the plan, in its order. */
    public record Forecast(List<Row> rows) {
        /** An entry's targets: how many would be reused, and why each of the others will or may run. */
        public record Row(String entry, int reused, SortedMap<Key, Cause> will, SortedMap<Key, Cause> may) {}

        static Forecast nothingToDo(Report recorded) {
            return new Forecast(recorded.rows().stream()
                    .map(row -> new Row(row.entry(), row.reused(), new TreeMap<>(), new TreeMap<>()))
                    .toList());
        }
    }
}
