package dev.pipeline.cli.serve;

import static java.util.Objects.requireNonNull;

import dev.pipeline.cli.serve.state.Revision;
import dev.pipeline.cli.serve.state.Snapshot;
import dev.pipeline.cli.serve.view.GraphLayout;
import dev.pipeline.cli.serve.view.GraphLayout.Drawing;
import dev.pipeline.cli.serve.view.GraphLayout.Sketch;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.engine.Diagnostic;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Rank;
import dev.pipeline.engine.plan.Stage;
import dev.pipeline.engine.run.Cause;
import dev.pipeline.engine.run.Report;
import dev.pipeline.kinds.Kinds;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The entries as a graph, with what the cache holds for each.
 *
 * @param drawing has a box for each entry, in their order
 */
record PipelineState(List<PipelineState.Entry> entries, Drawing drawing) {
    /** As in the page's style sheet, with room for a count beside the kind. */
    private static final int CHARACTER_WIDTH = 9;

    private static final int COUNT_CHARACTERS = 12;
    private static final int BOX_HEIGHT = 50;
    private static final int MOST_REASONS = 20;
    private static final int MOST_FUNCTIONS = 12;

    /** The counts are of targets. A stale one has a result from other inputs, and a missing one has none. */
    record Entry(
            String id,
            String pipe,
            String from,
            String to,
            List<String> reads,
            Map<String, String> options,
            int cached,
            int stale,
            int missing,
            int failed,
            List<Reason> reasons) {}

    /** Why some targets are stale or failed, with the first of their functions. */
    record Reason(String state, String reason, int targets, List<Facts.Row> functions) {}

    private record Why(String state, String reason) {}

    static PipelineState of(Revision revision, GraphLayout layout) {
        Optional<Model> model = revision.find(Kinds.MODEL, Key.WHOLE);
        List<Report.Finding> findings = revision.findings();
        Map<String, Snapshot.Prospect> forecast = revision.forecast();
        List<Entry> entries = revision.files.stages().stream()
                .map(stage -> entry(stage, forecast, failures(revision, stage, findings), model))
                .toList();
        return new PipelineState(entries, layout.draw(sketch(revision.files.stages())));
    }

    private static Entry entry(
            Stage stage, Map<String, Snapshot.Prospect> forecast, Map<Key, String> failures, Optional<Model> model) {
        Snapshot.Prospect prospect = requireNonNull(forecast.get(stage.id()));
        Map<Cause, String> roots = new HashMap<>();
        Map<Why, List<Key>> groups = new LinkedHashMap<>();
        failures.forEach((key, why) -> groups.computeIfAbsent(new Why("failed", why), unused -> new ArrayList<>())
                .add(key));
        int stale = 0;
        int missing = 0;
        for (Snapshot.Outlook outlook : prospect.others()) {
            boolean isPlaceholder =
                    outlook.key().equals(Key.WHOLE) && stage.contract().to().rank() != Rank.WHOLE;
            if (failures.containsKey(outlook.key()) || isPlaceholder) {
                continue;
            }
            if (outlook.cause() instanceof Cause.NotStored) {
                missing++;
            } else {
                stale++;
                groups.computeIfAbsent(
                                new Why(
                                        "stale",
                                        outlook.reason()
                                                + roots.computeIfAbsent(
                                                        outlook.cause(), cause -> rootOf(cause, stage, forecast))),
                                unused -> new ArrayList<>())
                        .add(outlook.key());
            }
        }
        List<Reason> reasons = groups.entrySet().stream()
                .map(group -> new Reason(
                        group.getKey().state(),
                        group.getKey().reason(),
                        group.getValue().size(),
                        functions(group.getValue(), model)))
                .sorted(Comparator.comparing(Reason::state).thenComparing(Reason::targets, Comparator.reverseOrder()))
                .limit(MOST_REASONS)
                .toList();
        return new Entry(
                stage.id(),
                stage.pipe(),
                stage.contract().from().name(),
                stage.contract().to().name(),
                List.copyOf(stage.producers().values()),
                stage.options(),
                prospect.cached(),
                stale,
                missing,
                failures.size(),
                reasons);
    }

    /** For a target that only follows another entry, the change to the pipeline that started it all. */
    private static String rootOf(Cause cause, Stage stage, Map<String, Snapshot.Prospect> forecast) {
        if (cause instanceof Cause.Changed read
                && read.kind().equals(stage.contract().from().name())
                && stage.producers().containsKey(read.kind())) {
            return ", and now comes from " + stage.producers().get(read.kind());
        }
        for (Cause at = cause;
                at instanceof Cause.Awaits awaited && !awaited.entry().equals(stage.id()); ) {
            List<Snapshot.Outlook> above =
                    requireNonNull(forecast.get(awaited.entry())).others();
            Optional<Snapshot.Outlook> changed = above.stream()
                    .filter(each -> each.cause() instanceof Cause.Setting)
                    .findFirst();
            if (changed.isPresent()) {
                return ": " + changed.get().reason();
            }
            at = above.stream()
                    .map(Snapshot.Outlook::cause)
                    .filter(next -> next instanceof Cause.Awaits && !next.equals(awaited))
                    .findFirst()
                    .orElseGet(Cause.NotStored::new);
        }
        return "";
    }

    private static Map<Key, String> failures(Revision revision, Stage stage, List<Report.Finding> findings) {
        Map<Key, String> errors = new HashMap<>();
        for (Report.Finding finding : findings) {
            if (finding.entry().equals(stage.id()) && finding.diagnostic().severity() == Diagnostic.Severity.ERROR) {
                errors.put(finding.failed(), finding.diagnostic().message());
            }
        }
        Map<Key, String> failures = new TreeMap<>();
        revision.activity
                .failedOf(stage.id())
                .forEach(key -> failures.put(key, errors.getOrDefault(key, "a target that they need has failed")));
        return failures;
    }

    private static List<Facts.Row> functions(List<Key> keys, Optional<Model> model) {
        return keys.stream()
                .map(Key::owner)
                .filter(key -> key.text().matches("\\p{XDigit}{16}"))
                .distinct()
                .flatMap(key -> model.map(known -> known.functions().get(Addresses.entryOf(key))).stream())
                .limit(MOST_FUNCTIONS)
                .map(Facts::row)
                .toList();
    }

    /** Nearly every entry reads the analyses, so a read is drawn only if no longer path already implies it. */
    private static Sketch sketch(List<Stage> stages) {
        List<String> ids = stages.stream().map(Stage::id).toList();
        Map<String, Set<String>> above = new HashMap<>();
        List<Sketch.Line> lines = new ArrayList<>();
        for (Stage stage : stages) {
            Set<String> implied = new HashSet<>();
            stage.producers().values().forEach(read -> implied.addAll(above.getOrDefault(read, Set.of())));
            String main = stage.producers().get(stage.contract().from().name());
            for (String read : stage.producers().values()) {
                if (read.equals(main) || !implied.contains(read)) {
                    lines.add(new Sketch.Line(
                            ids.indexOf(read), ids.indexOf(stage.id()), read.equals(main) ? "plain" : "read"));
                }
            }
            implied.addAll(stage.producers().values());
            above.put(stage.id(), implied);
        }
        return new Sketch(
                stages.stream()
                        .map(stage -> Math.max(
                                stage.id().length() + 2,
                                stage.contract().to().name().length() + COUNT_CHARACTERS))
                        .map(characters -> new Sketch.Shape(CHARACTER_WIDTH * characters, BOX_HEIGHT, 0, 0))
                        .toList(),
                lines);
    }
}
