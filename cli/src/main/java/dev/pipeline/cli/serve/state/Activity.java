package dev.pipeline.cli.serve.state;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.graph.Progress;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What the engine is doing for one revision. */
public final class Activity implements Progress {
    /** A request for all targets of an entry. The total is 0 until they are listed. */
    public record Job(@JsonIgnore int id, String entry, int done, int total) {}

    /**
     * One moment.
     *
     * @param running the innermost entry that has a target in flight
     * @param settled the targets that were computed, reused or failed so far
     */
    public record Now(
            @Nullable String running,
            long settled,
            @Nullable Job job) {}

    private final Map<Work, Long> inFlight = new ConcurrentHashMap<>();
    private final Map<String, Set<Key>> failed = new ConcurrentHashMap<>();
    private final AtomicLong begun = new AtomicLong();
    private final AtomicLong settled = new AtomicLong();

    private @Nullable Job job;
    private int jobs;

    @Override
    public void began(Work work) {
        inFlight.put(work, begun.incrementAndGet());
    }

    @Override
    public void ended(Work work, Outcome outcome) {
        inFlight.remove(work);
    }

    @Override
    public void finished(String entry, Key key, Outcome outcome) {
        if (outcome == Outcome.FAILED) {
            failed.computeIfAbsent(entry, unused -> ConcurrentHashMap.newKeySet())
                    .add(key);
        }
        settled.incrementAndGet();
    }

    public Set<Key> failedOf(String entry) {
        return new TreeSet<>(failed.getOrDefault(entry, Set.of()));
    }

    public synchronized Now now() {
        String running = inFlight.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(newest -> newest.getKey().entry())
                .orElse(null);
        return new Now(running, settled.get(), job);
    }

    public synchronized Job start(String entry) {
        job = new Job(++jobs, entry, 0, 0);
        return job;
    }

    public synchronized void cancel() {
        job = null;
    }

    /** Tells whether the job is still wanted. */
    synchronized boolean advance(Job own, int done, int total) {
        boolean isWanted = job != null && job.id() == own.id();
        if (isWanted) {
            job = new Job(own.id(), own.entry(), done, total);
        }
        return isWanted;
    }

    synchronized void end(Job own) {
        if (job != null && job.id() == own.id()) {
            job = null;
        }
    }
}
