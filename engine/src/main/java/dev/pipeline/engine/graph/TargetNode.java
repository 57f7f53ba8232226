package dev.pipeline.engine.graph;

import dev.pipeline.engine.Diagnostic;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.schedule.Task;
import dev.pipeline.engine.trace.Mark;
import dev.pipeline.engine.trace.Result;
import dev.pipeline.engine.trace.Trace.Read;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One target in one run. It stays for the whole run, so it holds a digest and leaves the value to {@link Values}. */
public final class TargetNode extends Task<TargetNode> {
    /** A target is attempted again, without a look at its traces, when its blob turns out to be lost. */
    public enum Attempt {
        FIRST,
        REPAIR
    }

    public final Producer<?> producer;
    public final Key key;
    public final Attempt attempt;

    // Written by the one thread that computes the node, and read once it is done.
    private Progress.Outcome outcome = Progress.Outcome.FAILED;
    private @Nullable Result result;
    private Mark mark = Mark.FAILED;
    private List<Diagnostic> failure = List.of();

    /** Set only for a whole-input value, which most targets read and none should have to decode again. */
    volatile @Nullable TargetValue pinned;

    private @Nullable TargetNode repair;
    private @Nullable Map<String, Map<String, Mark>> parts;

    TargetNode(Producer<?> producer, Key key, Attempt attempt) {
        this.producer = producer;
        this.key = key;
        this.attempt = attempt;
    }

    public void succeed(Progress.Outcome how, Result what) {
        mark = Mark.of(what.digest());
        result = what;
        outcome = how;
    }

    /** Counts as failed, but keeps its result so that its readers go on. */
    public void reject(Result what, List<Diagnostic> why) {
        succeed(Progress.Outcome.FAILED, what);
        failure = why;
    }

    public Progress.Work work() {
        return new Progress.Work(
                producer.work.scope().entry, producer.role == Producer.Role.TARGETS ? "" : producer.label, key);
    }

    public void fail(List<Diagnostic> why) {
        failure = why;
    }

    public Progress.Outcome outcome() {
        return outcome;
    }

    public boolean hasFailed() {
        return result == null;
    }

    public Result result() {
        if (result == null) {
            throw new NeededTargetFailed();
        }
        return result;
    }

    public Mark mark() {
        return mark;
    }

    public Read.Seen seen() {
        return new Read.Seen(producer.label, key, mark);
    }

    public List<Diagnostic> diagnostics() {
        return result == null || outcome == Progress.Outcome.FAILED
                ? failure
                : result.findings().diagnostics();
    }

    synchronized TargetNode repair() {
        if (repair == null) {
            repair = new TargetNode(producer, key, Attempt.REPAIR);
        }
        return repair;
    }

    public synchronized TargetNode latest() {
        return repair != null && repair.isDone() ? repair.latest() : this;
    }

    /** The marks of the parts that were selected in this run, by argument. */
    public synchronized Map<String, Mark> parts(String selector) {
        if (parts == null) {
            parts = new HashMap<>(2);
        }
        return parts.computeIfAbsent(selector, name -> new ConcurrentHashMap<>(1));
    }

    /** Unwinds a pass whose read cannot be answered. The cause is reported once, where it arose. */
    public static final class NeededTargetFailed extends RuntimeException {
        public NeededTargetFailed() {
            super("a target that this one needs has failed", null, false, false);
        }
    }
}
