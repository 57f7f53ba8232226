package dev.pipeline.cli.serve;

import dev.pipeline.cli.serve.state.Activity;
import dev.pipeline.cli.serve.state.Refusal;
import dev.pipeline.cli.serve.state.Revision;
import dev.pipeline.cli.serve.state.Snapshot;
import dev.pipeline.engine.plan.Stage;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers questions from the newest good files, and moves on whenever they change. */
public final class Explorer implements AutoCloseable {
    /**
     * What a page needs to know when to ask again.
     *
     * @param serial rises whenever anything else here changes
     * @param error why the files on disk are not the ones in use
     * @param standIn what is in use instead
     */
    record Status(
            long serial,
            int revision,
            @Nullable String error,
            @Nullable String standIn,
            Activity.Now work) {}

    private static final long PROGRESS_MILLIS = 100;

    private final Supplier<Snapshot> files;
    private final Function<Throwable, String> words;
    private final ExecutorService background = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "pipeline-explorer");
        thread.setDaemon(true);
        return thread;
    });
    private final Object reloading = new Object();

    private volatile Revision current;

    /** As {@link #current}'s, but perhaps spelled otherwise. */
    private volatile Snapshot newest;

    private volatile @Nullable String error;
    private volatile boolean closed;
    private Status status;

    /**
     * @param files reads them as they are now
     * @param words puts a fault into words for the user
     */
    public Explorer(Snapshot first, Supplier<Snapshot> files, Function<Throwable, String> words) {
        this.files = files;
        this.words = words;
        current = new Revision(1, first);
        newest = first;
        status = new Status(0, 1, null, null, current.activity.now());
    }

    /** Broken files leave the last good ones in use, and give their fault. */
    public Optional<String> reload() {
        synchronized (reloading) {
            try {
                Snapshot next = files.get();
                if (!closed && !next.isLike(current.files)) {
                    moveTo(new Revision(current.number + 1, next));
                }
                newest = next;
                error = next.fault().map(fault -> words.apply(fault.cause())).orElse(null);
            } catch (RuntimeException e) {
                error = words.apply(e);
            }
            wake();
            return Optional.ofNullable(error);
        }
    }

    @Override
    public void close() {
        synchronized (reloading) {
            closed = true;
        }
        wake();
        current.stop();
        background.execute(current::close);
        background.shutdown();
        try {
            // Finished work is stored by now, so a target that takes longer is not worth the wait.
            background.awaitTermination(1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** A question that a change of the files cuts short is put again. */
    <R> R ask(Function<Revision, R> question) {
        while (true) {
            Revision asked = current;
            try {
                return asked.use(question);
            } catch (CancellationException e) {
                if (asked.equals(current)) {
                    throw new Refusal(Refusal.UNAVAILABLE, "the server is stopping");
                }
            }
        }
    }

    Snapshot files() {
        return newest;
    }

    String describe(Throwable fault) {
        return words.apply(fault);
    }

    /** Starts on all targets of an entry, in place of an earlier job. */
    void startJob(String entry) {
        synchronized (reloading) {
            Revision revision = current;
            Stage wanted = revision.stage(entry);
            Activity.Job job = revision.activity.start(entry);
            inBackground(revision, () -> revision.produce(wanted, job));
        }
    }

    void cancelJob() {
        synchronized (reloading) {
            current.activity.cancel();
        }
    }

    /** Waits until the status is another than the one with this serial, or the time is up. */
    synchronized Status awaitStatus(long seen, Duration patience) {
        long end = System.nanoTime() + patience.toNanos();
        while (refreshStatus() == seen && !closed && System.nanoTime() < end) {
            try {
                wait(PROGRESS_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                break;
            }
        }
        return status;
    }

    private long refreshStatus() {
        Revision revision = current;
        Status now = new Status(
                status.serial(),
                revision.number,
                error,
                newest.fault().map(Snapshot.Fault::standIn).orElse(null),
                revision.activity.now());
        if (!now.equals(status)) {
            status = new Status(now.serial() + 1, now.revision(), now.error(), now.standIn(), now.work());
        }
        return status.serial();
    }

    private void moveTo(Revision next) {
        Revision old = current;
        Activity.Job unfinished = old.activity.now().job();
        current = next;
        old.stop();
        background.execute(old::close);

        if (unfinished != null && next.files.stages().stream().anyMatch(s -> s.id().equals(unfinished.entry()))) {
            startJob(unfinished.entry());
        }
    }

    private void inBackground(Revision revision, Runnable work) {
        background.execute(() -> {
            try {
                revision.use(unused -> {
                    work.run();
                    return true;
                });
            } catch (CancellationException | Refusal e) {
                // A newer revision takes over, or a target has failed and the diagnostics say so.
            } catch (RuntimeException e) {
                if (revision.equals(current)) {
                    error = words.apply(e);
                }
            }
        });
    }

    private synchronized void wake() {
        notifyAll();
    }
}
