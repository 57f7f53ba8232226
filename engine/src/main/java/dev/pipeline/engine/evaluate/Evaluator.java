package dev.pipeline.engine.evaluate;

import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.Diagnostic;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.TargetFailure;
import dev.pipeline.engine.graph.Demands;
import dev.pipeline.engine.graph.Graph;
import dev.pipeline.engine.graph.Memory;
import dev.pipeline.engine.graph.Producer;
import dev.pipeline.engine.graph.Progress;
import dev.pipeline.engine.graph.Request;
import dev.pipeline.engine.graph.Supplied;
import dev.pipeline.engine.graph.TargetNode;
import dev.pipeline.engine.graph.TargetNode.NeededTargetFailed;
import dev.pipeline.engine.graph.ValueCache;
import dev.pipeline.engine.schedule.Scheduler;
import dev.pipeline.engine.store.Digest;
import dev.pipeline.engine.store.Recipe;
import dev.pipeline.engine.store.Store;
import dev.pipeline.engine.store.Store.StoredTrace;
import dev.pipeline.engine.trace.Findings;
import dev.pipeline.engine.trace.Result;
import dev.pipeline.engine.trace.Trace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Settles targets: by a trace that still holds, or else by running them and recording a new one. */
public final class Evaluator implements AutoCloseable {
    private final Graph graph;
    private final Store store;
    private final Judge judge;
    private final Memory memory;
    private final Progress progress;
    private final ValueCache values;
    private final Scheduler<TargetNode> scheduler;

    /** Why the run is ending early. From then on every target fails at once and in silence, so all stacks unwind. */
    private final AtomicReference<@Nullable RuntimeException> ending = new AtomicReference<>();

    public Evaluator(Request request, Graph graph, Store store, Judge judge, Memory memory) {
        this.memory = memory;
        this.judge = judge;
        this.graph = graph;
        this.store = store;
        this.progress = request.progress();
        this.values = new ValueCache(store, memory);
        this.scheduler = new Scheduler<>(request.jobs(), this::settle);
    }

    /** For the thread that drives the run. What ends the run is thrown to it. */
    public Demands fromOutside() {
        return new Demands(values, nodes -> {
            scheduler.runAll(nodes);
            RuntimeException cause = ending.get();
            if (cause != null) {
                throw cause;
            }
        });
    }

    public Optional<String> flushStore() {
        return store.flush();
    }

    /** Starts no further target. */
    public void cancel() {
        ending.compareAndSet(null, new CancellationException("the run was stopped"));
    }

    @Override
    public void close() {
        cancel();
        try (store) {
            scheduler.close();
        }
    }

    private void settle(TargetNode node) {
        Producer<?> producer = node.producer;
        Demands demands = new Demands(values, needed -> {
            scheduler.need(node, needed);
            unwindIfEnding();
        });
        Recorder recorder = new Recorder(producer.work.scope(), demands);
        Progress.Work work = node.work();
        try {
            unwindIfEnding();
            Supplied supplied = graph.suppliedFor(node);
            if (supplied != null) {
                values.keep(node, supplied.bytes());
                node.succeed(Progress.Outcome.REUSED, new Result(supplied.digest(), Optional.empty(), Findings.NONE));
                return;
            }
            progress.began(work);
            if (node.attempt == TargetNode.Attempt.REPAIR || !memory.recalls(node, demands)) {
                List<StoredTrace> recorded = store.traces(producer.work.recipe(), node.key);
                if (node.attempt == TargetNode.Attempt.REPAIR || judge.mustRun(node, recorded, demands)) {
                    run(node, recorded, recorder);
                }
            }
        } catch (BadInput e) {
            ending.compareAndSet(null, e);
        } catch (NeededTargetFailed e) {
            node.fail(recorder.diagnostics());
        } catch (Throwable e) {
            node.fail(describe(node, e, recorder.diagnostics()));
            tell(() -> progress.crashed(producer.work.scope().entry, node.key, e));
        }
        if (producer.role != Producer.Role.SUPPLIED) {
            tell(() -> progress.ended(work, node.outcome()));
        }
        if (producer.role == Producer.Role.TARGETS && node.attempt == TargetNode.Attempt.FIRST) {
            tell(() -> progress.finished(producer.work.scope().entry, node.key, node.outcome()));
        }
    }

    private void run(TargetNode node, List<StoredTrace> recorded, Recorder recorder) {
        byte[] bytes;
        try (recorder) {
            bytes = compute(node.producer, node.key, recorder);
        }
        Trace trace = recorder.trace(bytes);
        Recipe recipe = node.producer.work.recipe();
        Optional<Digest> blob =
                trace.result().inline().isEmpty() ? Optional.of(trace.result().digest()) : Optional.empty();
        blob.ifPresent(digest -> store.putBlob(recipe, digest, bytes));
        byte[] encoded = trace.encode();
        if (recorded.stream().noneMatch(earlier -> Arrays.equals(earlier.bytes(), encoded))) {
            store.putTrace(recipe, node.key, encoded, blob, graph.retention(node.producer));
        }
        values.keep(node, bytes);
        Optional<String> objection = judge.objectionTo(node, trace.result());
        if (objection.isPresent()) {
            node.reject(
                    trace.result(),
                    mismatch(node, objection.get(), trace.result().findings().diagnostics()));
        } else {
            memory.note(node, trace);
            node.succeed(Progress.Outcome.RAN, trace.result());
        }
    }

    private static <V> byte[] compute(Producer<V> producer, Key key, Inputs inputs) {
        return producer.container.encode(producer.work.body().apply(key, inputs));
    }

    private void unwindIfEnding() {
        if (ending.get() != null) {
            throw new NeededTargetFailed();
        }
    }

    /** A listener that throws ends the run, and must not take a worker with it. */
    private void tell(Runnable listener) {
        try {
            if (ending.get() == null) {
                listener.run();
            }
        } catch (RuntimeException e) {
            ending.compareAndSet(null, e);
        }
    }

    /** Puts a failed target into words. What the target had reported before it failed, and then the error. */
    private static List<Diagnostic> describe(TargetNode node, Throwable cause, List<Diagnostic> reported) {
        return withError(node, "target-failed", reason(cause), reported);
    }

    /** @param what the part of the outcome that is not as the cache has it */
    private static List<Diagnostic> mismatch(TargetNode node, String what, List<Diagnostic> reported) {
        return withError(
                node,
                "cache-mismatch",
                "the same reads gave other " + what
                        + " than the cache holds, so the pipe depends on something it does not declare",
                reported);
    }

    private static List<Diagnostic> withError(TargetNode node, String code, String reason, List<Diagnostic> reported) {
        Producer<?> producer = node.producer;
        String part = producer.role == Producer.Role.TARGETS ? "" : " (" + producer.label + ")";
        String target = node.key.text().isEmpty() ? "" : " on " + node.key;
        String message = producer.work.scope().entry + part + " failed" + target + ": " + reason;
        List<Diagnostic> all = new ArrayList<>(reported);
        all.add(new Diagnostic(Diagnostic.Severity.ERROR, code, OptionalLong.empty(), message));
        return all;
    }

    private static String reason(Throwable cause) {
        if (cause instanceof TargetFailure) {
            return String.valueOf(cause.getMessage());
        }
        if (cause instanceof StackOverflowError) {
            return "it ran out of stack";
        }
        if (cause instanceof OutOfMemoryError) {
            return "it ran out of memory; try fewer --jobs";
        }
        return "internal error: " + cause;
    }
}
