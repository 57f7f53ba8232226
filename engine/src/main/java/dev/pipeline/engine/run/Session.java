package dev.pipeline.engine.run;

import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.Exporter;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.Rank;
import dev.pipeline.engine.evaluate.Evaluator;
import dev.pipeline.engine.evaluate.Judge;
import dev.pipeline.engine.evaluate.Judge.Recheck;
import dev.pipeline.engine.evaluate.Judge.Reuse;
import dev.pipeline.engine.evaluate.MemoTable;
import dev.pipeline.engine.export.FolderMemory;
import dev.pipeline.engine.export.Safeguard;
import dev.pipeline.engine.graph.Demands;
import dev.pipeline.engine.graph.Graph;
import dev.pipeline.engine.graph.Memory;
import dev.pipeline.engine.graph.Producer;
import dev.pipeline.engine.graph.Recipes;
import dev.pipeline.engine.graph.Request;
import dev.pipeline.engine.graph.Scope;
import dev.pipeline.engine.graph.Scope.Yield;
import dev.pipeline.engine.graph.TargetNode;
import dev.pipeline.engine.graph.TargetValue;
import dev.pipeline.engine.plan.Stage;
import dev.pipeline.engine.run.Forecaster.Forecast;
import dev.pipeline.engine.store.Digest;
import dev.pipeline.engine.store.FileFaults;
import dev.pipeline.engine.store.Recipe;
import dev.pipeline.engine.store.Store;
import dev.pipeline.engine.store.StoreFolder;
import dev.pipeline.engine.store.Upkeep;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One run of a plan over one set of inputs. One thread drives it, and any thread may close it. Each method throws
 * {@link BadInput} if a pass does.
 */
public final class Session implements AutoCloseable {
    /** The parts that a run with nothing to do never starts. */
    private record Started(Graph graph, Evaluator evaluator, Demands demands) {}

    private final Request request;
    private final Stage target;
    private final StoreFolder folder;
    private final Safeguard safeguard;
    private final Recipes recipes;
    private @Nullable Started started;
    private @Nullable Preparing preparing;
    private Memory memory = Memory.NONE;
    private FolderMemory files = new FolderMemory();
    private boolean isWarmed;
    private boolean closed;
    private boolean isDry;
    private boolean isInterrupted;
    private @Nullable Producer<?> exports;
    private @Nullable Report repeated;
    private Optional<String> storeFault = Optional.empty();

    private Session(Request request) {
        this.request = request;
        this.target = request.plan().target();
        this.recipes = new Recipes(request);
        this.folder = StoreFolder.open(request.cache());
        this.safeguard = new Safeguard(request.inputs(), this::isRecordedOutput);
    }

    public static Session open(Request request) {
        if (request.jobs() < 1) {
            throw new IllegalArgumentException("a run needs at least one thread");
        }
        return new Session(request);
    }

    /** Before its first use: has the session start from what earlier ones left there, and leave its own. */
    public synchronized Session warmedBy(MemoTable memo) {
        requireUnused();
        memory = memo.lend();
        files = memo.folder();
        isWarmed = true;
        return this;
    }

    public Inspector inspector() {
        return new Inspector(request, start().graph(), start().evaluator());
    }

    /** Produces and exports the plan's target. A run with nothing to do is answered from one record. */
    public Report produce(Selection selection, Destination destination) {
        if (isWarmed) {
            // A record would leave the warming up to the first edit.
            return evaluate(selection, destination);
        }
        Shortcuts shortcuts = new Shortcuts(folder, recipes.ofSeries(selection.words(), formOf(destination)));
        files = shortcuts.files();
        repeated = recorded(selection, destination).orElse(null);
        if (repeated == null && !hasStarted()) {
            memory = shortcuts.graph();
        }
        Report report = repeated == null ? evaluate(selection, destination) : report();
        if (storeFault.isEmpty()) {
            shortcuts.update();
        }
        return report;
    }

    /** Before {@link #produce} into the same folder: writes the files of those of these functions that exist. */
    public void produceAhead(Set<Key> functions, Destination.Folder destination) {
        Key[] listed = listed(start().graph().outputOf(target.id())).orElse(List.of()).stream()
                .map(Key::owner)
                .filter(functions::contains)
                .distinct()
                .toArray(Key[]::new);
        if (listed.length > 0) {
            deliver(Selection.of(listed), destination);
        }
    }

    /** Like {@link #produce}, but settles every target even if a record could answer. */
    public Report evaluate(Selection selection, Destination destination) {
        Recipe run = recipes.ofRun(selection.words(), formOf(destination));
        boolean isFirstUse = !hasStarted();
        Optional<Digest> output = deliver(selection, destination);
        storeFault = start().evaluator().flushStore();
        Report report = tally();
        if (isFirstUse && output.isPresent() && !report.hasFailures() && storeFault.isEmpty()) {
            try {
                folder.putRun(run, new RunRecord(output.get(), report).encode());
            } catch (IOException e) {
                storeFault = Optional.of(FileFaults.describe(e));
                return report();
            }
        }
        return report.with(keptFiles());
    }

    /**
     * Like {@link #produce}, but computes again what that would reuse, and fails each target that comes out differently.
     * It must be the session's first use.
     */
    public Report recheck(Selection selection, Destination destination) {
        synchronized (this) {
            requireUnused();
            startWith(Store.open(folder), new Recheck());
        }
        deliver(selection, destination);
        storeFault = start().evaluator().flushStore();
        return report();
    }

    /**
     * Tells what {@link #produce} would run, taking it that a function needs its own target of every entry.
     * It must be the session's first use, and from then on nothing is written.
     *
     * @param cheapEntries the ids of the entries that may run, in memory, to find out; whatever they read is among them
     */
    public Forecast forecast(Selection selection, Destination destination, Set<String> cheapEntries) {
        Optional<Report> earlier = recorded(selection, destination);
        if (earlier.isPresent()) {
            return Forecast.nothingToDo(earlier.get());
        }
        Forecaster forecaster = startDry(cheapEntries);
        Set<Key> chosen = selection.resolve().apply(this);
        return forecaster.forecast(
                start().graph(), key -> selection.words().isEmpty() || chosen.contains(key.owner()), start().demands());
    }

    /** The keys of a supplied kind, or of the plan's last entry that yields the kind; none if the listing failed. */
    public List<Key> keys(Kind<?> kind) {
        return listed(start().graph().latest(kind)).orElse(List.of());
    }

    /** One value, or none if its target failed; {@link #report} then says why. */
    public <V> Optional<V> read(Kind<V> kind, Key key) {
        return Optional.ofNullable(readAll(kind, List.of(key)).get(key));
    }

    /** Many values, computed on every core, in the keys' order and without those that failed. */
    public <V> Map<Key, V> readAll(Kind<V> kind, List<Key> keys) {
        Started run = start();
        Map<Key, V> found = new LinkedHashMap<>();
        for (TargetNode node :
                run.demands().settleAll(run.graph().latest(kind).targets().nodes(keys))) {
            TargetValue value = run.demands().load(node);
            if (value != null) {
                found.put(node.key, value.decoded());
            }
        }
        return found;
    }

    /** Covers every target that this session has needed so far. */
    public Report report() {
        return (repeated != null ? repeated : tally()).with(keptFiles());
    }

    /** A warning for each file that was moved out of an output's way. No record has these, since no later run repeats them. */
    public List<Report.Finding> keptFiles() {
        return safeguard.warnings().stream()
                .map(warning -> new Report.Finding(target.id(), warning))
                .toList();
    }

    private Report tally() {
        Tally tally = new Tally(memory);
        start().graph().entries().forEach(tally::add);
        if (exports != null) {
            tally.addFindings(exports);
        }
        storeFault.ifPresent(fault -> tally.addStoreFault(target.id(), request.cache(), fault));
        return tally.report();
    }

    /**
     * From any thread: starts no further target, and returns once finished work is in the store, without waiting for the
     * targets in flight. The thread that drives the session gets a {@link CancellationException}.
     */
    public synchronized void interrupt() {
        isInterrupted = true;
        if (started != null) {
            started.evaluator().cancel();
            started.evaluator().flushStore();
        }
    }

    /** Starts no further target, and waits until finished work is in the store. */
    @Override
    public synchronized void close() {
        if (started != null && !closed) {
            started.evaluator().close();
            if (!isDry) {
                keepWithinLimit();
            }
        }
        if (preparing != null) {
            preparing.await();
        }
        closed = true;
    }

    public Request request() {
        return request;
    }

    public Safeguard safeguard() {
        return safeguard;
    }

    public Graph graph() {
        return start().graph();
    }

    public Demands demands() {
        return start().demands();
    }

    /** Shrinks well below the limit, so that the next few runs need not. */
    private void keepWithinLimit() {
        try {
            Upkeep store = new Upkeep(request.cache());
            if (store.bytes() > request.cacheLimit()) {
                store.collect(request.cacheLimit() / 5 * 4, Instant.EPOCH);
            }
        } catch (BadInput e) {
            // The run is done, and a store that cannot be shrunk now is tried again after the next one.
        }
    }

    private boolean isRecordedOutput(byte[] content) {
        Digest digest = Digest.of(content);
        return folder.hasRun(record -> RunRecord.left(record, digest));
    }

    /** The report of an earlier run of the same recipe, if its output is still there. */
    private Optional<Report> recorded(Selection selection, Destination destination) {
        return folder.run(recipes.ofRun(selection.words(), formOf(destination)))
                .map(RunRecord::decode)
                .filter(earlier -> deliveryTo(destination).holds(earlier.output()))
                .map(RunRecord::report);
    }

    private String formOf(Destination destination) {
        return Delivery.formOf(destination, exporter());
    }

    private Exporter exporter() {
        return target.contract().to().exporter().orElseThrow();
    }

    private Delivery deliveryTo(Destination destination) {
        return Delivery.to(destination, exporter(), safeguard, files);
    }

    private Optional<Digest> deliver(Selection selection, Destination destination) {
        repeated = null;
        Started run = start();
        Yield output = run.graph().outputOf(target.id());
        boolean isPartial = !selection.words().isEmpty() && output.kind().rank() != Rank.WHOLE;
        Set<Key> chosen = isPartial ? selection.resolve().apply(this) : Set.of();
        Predicate<Key> covered = key -> !isPartial || chosen.contains(key) || chosen.contains(key.owner());
        Optional<List<Key>> listed = listed(output);
        if (listed.isEmpty()) {
            return Optional.empty();
        }
        List<Key> keys = listed.get().stream().filter(covered).toList();
        requireTargets(chosen, keys);
        request.progress().expect(target.id(), keys.size());

        Scope scope = run.graph()
                .scope(
                        target.id(),
                        exporter()
                                .reads(request.plan().stages().get(0).contract().from()),
                        request.plan().exportProducers());
        scope.allow(output);
        Recipe recipe = recipes.ofExport(formOf(destination));
        return deliveryTo(destination)
                .deliver(
                        new Delivery.Order(
                                output.targets(), keys, covered, scope, recipe, producer -> exports = producer),
                        run.demands());
    }

    private void requireTargets(Set<Key> chosen, List<Key> keys) {
        if (chosen.isEmpty()) {
            return;
        }
        SortedSet<Key> missing = new TreeSet<>(chosen);
        for (Key key : keys) {
            missing.remove(key);
            missing.remove(key.owner());
        }
        if (!missing.isEmpty()) {
            throw new BadInput(
                    "--function " + missing.first(),
                    target.id() + " has no target for this function",
                    "choose one that `pipeline functions` lists");
        }
    }

    private Optional<List<Key>> listed(Yield kind) {
        return Optional.ofNullable(start().demands().load(kind.listing().node(Key.WHOLE)))
                .map(TargetValue::decoded);
    }

    private synchronized boolean hasStarted() {
        return started != null;
    }

    private synchronized Started start() {
        if (started != null) {
            return started;
        }
        requireUnused();
        preparing = new Preparing(request.plan());
        Store store = Store.open(folder);
        return startWith(store, new Reuse(store, memory));
    }

    private synchronized Forecaster startDry(Set<String> cheapEntries) {
        requireUnused();
        isDry = true;
        Store store = Store.openToRead(folder);
        Forecaster forecaster = new Forecaster(store, cheapEntries);
        startWith(store, forecaster);
        return forecaster;
    }

    private void requireUnused() {
        if (isInterrupted) {
            throw new CancellationException("the run was stopped");
        }
        if (closed || started != null) {
            throw new IllegalStateException("the session is closed or in use");
        }
    }

    private Started startWith(Store store, Judge judge) {
        Graph graph = new Graph(request, recipes);
        Evaluator evaluator = new Evaluator(request, graph, store, judge, memory);
        started = new Started(graph, evaluator, evaluator.fromOutside());
        return started;
    }
}
