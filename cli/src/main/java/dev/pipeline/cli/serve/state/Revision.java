package dev.pipeline.cli.serve.state;

import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.engine.Diagnostic;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.Rank;
import dev.pipeline.engine.plan.Stage;
import dev.pipeline.engine.run.Inspector;
import dev.pipeline.engine.run.Report;
import dev.pipeline.engine.run.Session;
import dev.pipeline.engine.yaml.Suggestions;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.layout.AnalyzeDataLayout;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One snapshot of the files with its session, which any number of requests use at once. */
public final class Revision {
    /** Workers finish a batch before they take the next, so long work goes in small ones and lets a view in between. */
    private static final int TARGETS_PER_THREAD = 8;

    public final int number;
    public final Snapshot files;
    public final Activity activity = new Activity();

    private final Session session;
    private final Inspector inspector;
    private final ReadWriteLock users = new ReentrantReadWriteLock();
    private volatile boolean stopped;
    private final Noteworthy noteworthy;
    private final Supplier<Notes> notes = once(this::readNotes);
    private final Supplier<Extents> extents = once(this::readExtents);
    private final Supplier<Catalog> catalog = once(() -> new Catalog(this));
    private final Supplier<Boolean> retried = once(this::retry);
    private volatile boolean hasRetried;
    private final Map<String, Struct> made = new ConcurrentHashMap<>();

    public Revision(int number, Snapshot files) {
        this.number = number;
        this.files = files;
        session = files.open(activity);
        inspector = session.inspector();
        noteworthy = new Noteworthy(session.request().cache(), files.programDigest());
    }

    /** Keeps the session open meanwhile. */
    public <R> R use(Function<Revision, R> question) {
        if (stopped || !users.readLock().tryLock()) {
            throw new CancellationException();
        }
        try {
            if (stopped) {
                throw new CancellationException();
            }
            return question.apply(this);
        } finally {
            users.readLock().unlock();
        }
    }

    /** Returns once finished work is in the store. */
    public void stop() {
        stopped = true;
        session.interrupt();
        remember();
    }

    /** After {@link #stop}: waits for the last user. */
    public void close() {
        users.writeLock().lock();
        try {
            session.close();
        } finally {
            users.writeLock().unlock();
        }
    }

    public Stage stage(String id) {
        return files.stages().stream()
                .filter(stage -> stage.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new Refusal(
                        Refusal.NOT_FOUND, "the pipeline has no entry " + Suggestions.quote(id) + " that is on"));
    }

    public Optional<Stage> lastYielding(Kind<?> kind) {
        return files.stages().stream()
                .filter(stage -> stage.contract().to().equals(kind))
                .reduce((above, below) -> below);
    }

    /** Reads as an entry just below the stage would. If that fails, the errors about the function are the answer. */
    public <R> R look(Stage stage, Key function, Function<Inputs, R> reader) {
        return inspector.look(stage.id(), reader).orElseThrow(() -> failure(function));
    }

    /** Nothing if it failed, or if no entry yields the kind. */
    public <V> Optional<V> find(Kind<V> kind, Key key) {
        return lastYielding(kind).flatMap(stage -> inspector.look(stage.id(), inputs -> inputs.read(kind, key)));
    }

    public <V> V whole(Kind<V> kind) {
        return find(kind, Key.WHOLE).orElseThrow(() -> failure(Key.WHOLE));
    }

    public Model model() {
        return whole(Kinds.MODEL);
    }

    public Notes notes() {
        return notes.get();
    }

    public Catalog catalog() {
        return catalog.get();
    }

    public Optional<CFunction> readableC(long entry) {
        Optional<CFunction> code = find(Kinds.READABLE_C, Addresses.key(entry));
        code.ifPresent(each -> each.legend().structs().forEach(struct -> made.put(struct.key(), struct)));
        return code;
    }

    /** One that the decompiler has made, for a function that was looked at. */
    Optional<Struct> madeStruct(String key) {
        return Optional.ofNullable(made.get(key));
    }

    /** Of those functions that have any. */
    public Map<Key, CFunction> readableC(List<Long> entries) {
        Map<Key, CFunction> all = new LinkedHashMap<>();
        lastYielding(Kinds.READABLE_C)
                .ifPresent(stage -> batches(entries.stream().map(Addresses::key).toList())
                        .forEach(batch ->
                                all.putAll(look(stage, Key.WHOLE, inputs -> inputs.readAll(Kinds.READABLE_C, batch)))));
        return all;
    }

    AnalyzeDataLayout.Overview overview() {
        return lastYielding(Kinds.TYPES)
                .flatMap(stage -> stage.pass() instanceof AnalyzeDataLayout.Analysis layout
                        ? inspector.lookInside(stage.id(), layout::overview)
                        : Optional.empty())
                .orElse(AnalyzeDataLayout.Overview.NONE);
    }

    /** The entry of the function that holds an address. */
    public Optional<Long> ownerOf(long address) {
        return notes().functionAt(address).isPresent()
                ? Optional.of(address)
                : Optional.of(address)
                        .filter(files.program()::isCode)
                        .flatMap(at -> extents.get().ownerOf(at));
    }

    /** Goes on for as long as the job is the activity's. */
    public void produce(Stage wanted, Activity.Job job) {
        try {
            // One target that reads all functions would keep every worker to itself.
            List<Stage> steps = Stream.concat(
                            wanted.producers().values().stream()
                                    .map(this::stage)
                                    .filter(read -> isWhole(wanted) && !isWhole(read)),
                            Stream.of(wanted))
                    .toList();
            Map<String, List<List<Key>>> work = new LinkedHashMap<>();
            steps.forEach(step -> work.put(step.id(), batches(step)));
            int total = work.values().stream()
                    .flatMap(List::stream)
                    .mapToInt(List::size)
                    .sum();
            int done = 0;
            for (Map.Entry<String, List<List<Key>>> step : work.entrySet()) {
                for (List<Key> batch : step.getValue()) {
                    if (!activity.advance(job, done, total)) {
                        return;
                    }
                    inspector.produce(step.getKey(), batch);
                    done += batch.size();
                }
            }
            inspector.publish();
        } finally {
            activity.end(job);
        }
    }

    /** Those of the analyses, of all that was asked for, and of all that had any before. */
    public List<Report.Finding> findings() {
        hasRetried = retried.get();
        remember();
        return files.findings(session);
    }

    private boolean retry() {
        Map<String, Set<Key>> earlier = noteworthy.read();
        for (Stage stage : files.stages()) {
            Kind<?> kind = stage.contract().to();
            boolean isAnalysis =
                    List.of(Kinds.MODEL, Kinds.CFG, Kinds.PROTOTYPE).contains(kind);
            Set<Key> wanted = earlier.getOrDefault(stage.id(), Set.of());
            if (isAnalysis || !wanted.isEmpty()) {
                List<Key> keys =
                        inspector.look(stage.id(), inputs -> inputs.keys(kind)).orElse(List.of());
                batches(keys.stream()
                                .filter(key -> isAnalysis || wanted.contains(key))
                                .toList())
                        .forEach(batch -> inspector.produce(stage.id(), batch));
            }
        }
        return true;
    }

    private void remember() {
        Map<String, Set<Key>> targets = hasRetried ? new TreeMap<>() : noteworthy.read();
        inspector
                .noteworthy()
                .forEach((entry, keys) -> targets.computeIfAbsent(entry, unused -> new TreeSet<>())
                        .addAll(keys));
        noteworthy.write(targets);
    }

    private Notes readNotes() {
        return new Notes(files.program(), model());
    }

    private Extents readExtents() {
        Stage flow = lastYielding(Kinds.CFG).orElseThrow();
        Extents found = new Extents();
        batches(flow)
                .forEach(batch -> look(flow, Key.WHOLE, inputs -> inputs.readAll(Kinds.CFG, batch))
                        .values()
                        .forEach(found::add));
        return found;
    }

    /** Made at the first use that succeeds, while other users wait. */
    private static <V> Supplier<V> once(Supplier<V> make) {
        Map<Boolean, V> made = new ConcurrentHashMap<>();
        return () -> made.computeIfAbsent(true, unused -> make.get());
    }

    public Map<String, Snapshot.Prospect> forecast() {
        inspector.publish();
        return files.forecast(session);
    }

    private static boolean isWhole(Stage stage) {
        return stage.contract().to().rank() == Rank.WHOLE;
    }

    private List<List<Key>> batches(Stage stage) {
        List<Key> keys =
                look(stage, Key.WHOLE, inputs -> inputs.keys(stage.contract().to()));
        return batches(keys);
    }

    private static List<List<Key>> batches(List<Key> keys) {
        int size = TARGETS_PER_THREAD * Runtime.getRuntime().availableProcessors();
        return IntStream.iterate(0, from -> from < keys.size(), from -> from + size)
                .mapToObj(from -> keys.subList(from, Math.min(keys.size(), from + size)))
                .toList();
    }

    /** A function with no error of its own has failed with another that it needs. */
    private Refusal failure(Key function) {
        List<Report.Finding> errors = files.findings(session).stream()
                .filter(finding -> finding.diagnostic().severity() == Diagnostic.Severity.ERROR)
                .toList();
        List<Report.Finding> own = errors.stream()
                .filter(error -> error.failed().owner().equals(function))
                .toList();
        return new Refusal(
                Refusal.UNPROCESSABLE,
                (own.isEmpty() ? errors : own)
                        .stream()
                                .limit(3)
                                .map(error -> error.diagnostic().message())
                                .collect(Collectors.joining("\n")));
    }
}
