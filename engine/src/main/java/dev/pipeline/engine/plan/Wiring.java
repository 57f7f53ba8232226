package dev.pipeline.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.Contract;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.definition.Definition;
import dev.pipeline.engine.definition.Entry;
import dev.pipeline.engine.definition.Prerequisites;
import dev.pipeline.engine.definition.Registry;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.engine.yaml.Place;
import dev.pipeline.engine.yaml.Suggestions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A checked pipeline: its enabled entries, with every read resolved to the nearest entry above that yields the kind. */
public final class Wiring {
    private static final Place TARGET = Place.of("--target");

    private final String file;
    private final Registry registry;
    private final Set<String> flags;
    private final List<CheckedEntry> entries;
    private final Map<String, Entry> written = new HashMap<>();
    private final Map<String, Stage> stages = new LinkedHashMap<>();
    /** The same entries, each reading all that it may and that an entry above it yields. */
    private final Map<String, Stage> fullStages = new LinkedHashMap<>();

    private final Map<String, Stage> lastYielding = new HashMap<>();

    private Wiring(Definition definition, Registry registry, Collection<String> flags) {
        this.file = definition.file();
        this.registry = registry;
        this.flags = new TreeSet<>(flags);
        this.entries = definition.entries().stream()
                .map(entry -> CheckedEntry.check(entry, registry))
                .toList();
    }

    /** Checks every entry against its pipe, even one that is off, and then how the enabled ones fit together. */
    public static Wiring check(Definition definition, Registry registry, Collection<String> flags) {
        Wiring wiring = new Wiring(definition, registry, flags);
        wiring.checkFlagsExist();
        for (int position = 0; position < wiring.entries.size(); position++) {
            wiring.connect(position);
        }
        wiring.stages.values().forEach(stage -> wiring.checkErasure(wiring.neededBy(List.of(stage.id()))));
        return wiring;
    }

    /** What the entries were checked against. */
    public Registry registry() {
        return registry;
    }

    /** The enabled entries, in the file's order. */
    public List<Stage> stages() {
        return List.copyOf(stages.values());
    }

    /** The same, with the reads that they can do without. */
    public List<Stage> stagesWithOptionalReads() {
        return List.copyOf(fullStages.values());
    }

    /** The entries that no flag has turned on. */
    public List<Entry> disabled() {
        return entries.stream()
                .map(CheckedEntry::entry)
                .filter(entry -> !stages.containsKey(entry.id()))
                .toList();
    }

    /** The plan that makes and exports the kind that {@code --target} names. */
    public Plan plan(String target) {
        Kind<?> kind = registry.kind(new Node.Scalar(TARGET, target));
        if (kind.exporter().isEmpty() || (kind.isSupplied() && !lastYielding.containsKey(target))) {
            List<String> targets = stages.values().stream()
                    .map(stage -> stage.contract().to())
                    .filter(yielded -> yielded.exporter().isPresent())
                    .map(Kind::name)
                    .distinct()
                    .toList();
            throw TARGET.error(target + " cannot be written out", "the targets are: " + String.join(", ", targets));
        }
        return plan(kind, exportReads(last(kind)));
    }

    /** The plan for the last entry that yields a kind, for a consumer that reads some other kinds beside it. */
    public Plan plan(Kind<?> kind, List<Kind<?>> alsoReads) {
        Plan plan = plan(last(kind), alsoReads);
        checkFlagsMatter(plan.stages(), kind);
        return plan;
    }

    /** The plan that makes and exports the output of one enabled entry, be it the last of its kind or not. */
    public Plan planOfEntry(String id) {
        Stage stage = stages.get(id);
        if (stage == null) {
            throw new BadInput(
                    file,
                    "no entry that is on has the id " + Suggestions.quote(id),
                    Suggestions.fix(id, stages.keySet(), "ids"));
        }
        return plan(stage, exportReads(stage));
    }

    private List<Kind<?>> exportReads(Stage target) {
        Kind<?> input = neededBy(List.of(target.id())).get(0).contract().from();
        return target.contract()
                .to()
                .exporter()
                .map(exporter -> exporter.reads(input))
                .orElse(List.of());
    }

    private Plan plan(Stage target, List<Kind<?>> alsoReads) {
        Map<String, String> producers = new TreeMap<>();
        for (Kind<?> read : alsoReads) {
            if (!read.isSupplied() || lastYielding.containsKey(read.name())) {
                producers.put(read.name(), nearestTo(target, read).id());
            }
        }
        List<String> roots = new ArrayList<>(producers.values());
        roots.add(target.id());
        List<Stage> needed = neededBy(roots);
        checkErasure(needed);
        // Erasure only tells the store what to evict first, so it does not stand in the way of an optional read.
        Plan full = new Plan(
                neededBy(roots, stagesWithOptionalReads()),
                requireNonNull(fullStages.get(target.id())),
                Collections.unmodifiableMap(producers));
        return new Plan(needed, target, full.exportProducers(), Optional.of(full));
    }

    private void connect(int position) {
        CheckedEntry checked = entries.get(position);
        Entry entry = checked.entry();
        if (!entry.when().map(flags::contains).orElse(true)) {
            return;
        }
        Map<String, String> producers = new TreeMap<>();
        for (Kind<?> kind : checked.reads()) {
            Stage producer = lastYielding.get(kind.name());
            if (producer != null) {
                producers.put(kind.name(), producer.id());
            } else if (!kind.isSupplied()) {
                throw entry.place()
                        .error(
                                entry.id() + " reads " + kind.name() + ", but nothing above it yields that kind",
                                new MissingKind(registry, entries, flags).fix(kind, position, "before it"));
            }
        }
        if (checked.pass() instanceof Prerequisites outside) {
            outside.check(entry.place(), registry::locate);
        }
        Stage stage = new Stage(
                entry.id(),
                registry.pipe(entry.pipe()).name(),
                checked.options(),
                checked.contract(),
                Collections.unmodifiableMap(producers),
                checked.pass());
        stages.put(stage.id(), stage);
        fullStages.put(stage.id(), withOptionalReads(stage));
        written.put(stage.id(), entry);
        lastYielding.put(stage.contract().to().name(), stage);
    }

    private Stage withOptionalReads(Stage stage) {
        Contract contract = stage.contract();
        List<Kind<?>> reads = new ArrayList<>(contract.alsoReads());
        Map<String, String> producers = new TreeMap<>(stage.producers());
        for (Kind<?> kind : contract.mayRead()) {
            Optional.ofNullable(lastYielding.get(kind.name())).ifPresent(producer -> {
                reads.add(kind);
                producers.put(kind.name(), producer.id());
            });
        }
        return new Stage(
                stage.id(),
                stage.pipe(),
                stage.options(),
                new Contract(contract.from(), contract.effect(), reads, contract.to()),
                producers,
                stage.pass());
    }

    private Stage last(Kind<?> kind) {
        Stage stage = lastYielding.get(kind.name());
        if (stage == null) {
            throw new BadInput(
                    file,
                    kind.name() + " is needed, but no entry yields that kind",
                    new MissingKind(registry, entries, flags).fix(kind, entries.size(), "at the end"));
        }
        return stage;
    }

    /** An export reads what an entry just below its target would, or else the last entry that yields the kind. */
    private Stage nearestTo(Stage target, Kind<?> kind) {
        List<Stage> all = stages();
        return all.subList(0, all.indexOf(target) + 1).stream()
                .filter(stage -> stage.contract().to().name().equals(kind.name()))
                .reduce((above, below) -> below)
                .orElseGet(() -> last(kind));
    }

    private List<Stage> neededBy(List<String> roots) {
        return neededBy(roots, stages());
    }

    private static List<Stage> neededBy(List<String> roots, List<Stage> all) {
        Set<String> needed = new HashSet<>(roots);
        for (int i = all.size() - 1; i >= 0; i--) {
            if (needed.contains(all.get(i).id())) {
                needed.addAll(all.get(i).producers().values());
            }
        }
        return all.stream().filter(stage -> needed.contains(stage.id())).toList();
    }

    /** Two entries may consume the same output as long as no one plan holds both. */
    private void checkErasure(List<Stage> plan) {
        Map<String, Entry> erasers = new HashMap<>();
        for (Stage stage : plan) {
            Entry entry = requireNonNull(written.get(stage.id()));
            stage.producers().forEach((kind, producer) -> {
                Entry eraser = erasers.get(producer);
                if (eraser != null) {
                    throw entry.place()
                            .error(
                                    entry.id() + " reads " + kind + ", but " + eraser.id() + " (line "
                                            + eraser.place().line() + ") has erased it",
                                    "move it above " + eraser.id() + ", or add before it another entry that yields "
                                            + kind);
                }
            });
            Contract contract = stage.contract();
            String main = stage.producers().get(contract.from().name());
            boolean toItself = contract.from().name().equals(contract.to().name());
            if (main != null && contract.effect() == Contract.Effect.ERASED && !toItself) {
                erasers.put(main, entry);
            }
        }
    }

    private void checkFlagsExist() {
        List<String> known = entries.stream()
                .flatMap(e -> e.entry().when().stream())
                .distinct()
                .toList();
        for (String flag : flags) {
            if (!known.contains(flag)) {
                throw new BadInput(
                        "--flag " + flag,
                        "no entry of " + file + " has 'when: " + flag + "'",
                        Suggestions.fix(flag, known, "flags"));
            }
        }
    }

    private void checkFlagsMatter(List<Stage> plan, Kind<?> target) {
        Set<String> unused = new TreeSet<>(flags);
        plan.forEach(stage -> requireNonNull(written.get(stage.id())).when().ifPresent(unused::remove));
        if (!unused.isEmpty()) {
            throw new BadInput(
                    "--flag " + unused.iterator().next(),
                    "it turns on no entry that " + target.name() + " needs",
                    "drop the flag, or choose a later target");
        }
    }
}
