package dev.pipeline.engine.evaluate;

import dev.pipeline.engine.graph.Demands;
import dev.pipeline.engine.graph.Memory;
import dev.pipeline.engine.graph.Producer;
import dev.pipeline.engine.graph.Progress;
import dev.pipeline.engine.graph.TargetNode;
import dev.pipeline.engine.store.Store;
import dev.pipeline.engine.store.Store.StoredTrace;
import dev.pipeline.engine.trace.Result;
import dev.pipeline.engine.trace.Trace;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Decides whether a target's pass runs. A judge that says no has settled the target, or left it unknown. */
public interface Judge {
    boolean mustRun(TargetNode node, List<StoredTrace> recorded, Demands demands);

    /** What is different about a result from what it should have been. */
    default Optional<String> objectionTo(TargetNode node, Result fresh) {
        return Optional.empty();
    }

    /** The ordinary judge: a pass runs unless one of its traces still holds. */
    record Reuse(Store store, Memory memory) implements Judge {
        @Override
        public boolean mustRun(TargetNode node, List<StoredTrace> recorded, Demands demands) {
            Replay replay = new Replay(node.producer.work.scope(), demands);
            for (StoredTrace stored : recorded) {
                Trace trace = Trace.decode(stored.bytes());
                if (replay.holds(trace)) {
                    if (!isStillThere(node.producer, trace.result())) {
                        return true;
                    }
                    store.touch(stored);
                    memory.note(node, trace);
                    node.succeed(Progress.Outcome.REUSED, trace.result());
                    return false;
                }
            }
            return true;
        }

        static <V> boolean isStillThere(Producer<V> producer, Result result) {
            Optional<Predicate<V>> check = producer.work.isStillThere();
            return check.isEmpty()
                    || result.inline()
                            .map(producer.container::decode)
                            .filter(check.get())
                            .isPresent();
        }
    }

    /** The judge that trusts no trace: it runs every pass, and compares the result with the one that a run would reuse. */
    final class Recheck implements Judge {
        private final Map<TargetNode, Result> expected = new ConcurrentHashMap<>();

        @Override
        public boolean mustRun(TargetNode node, List<StoredTrace> recorded, Demands demands) {
            Replay replay = new Replay(node.producer.work.scope(), demands);
            recorded.stream()
                    .map(stored -> Trace.decode(stored.bytes()))
                    .filter(replay::holds)
                    .findFirst()
                    .ifPresent(trace -> expected.put(node, trace.result()));
            return true;
        }

        @Override
        public Optional<String> objectionTo(TargetNode node, Result fresh) {
            Result cached = expected.remove(node);
            if (cached == null) {
                return Optional.empty();
            }
            if (!cached.digest().equals(fresh.digest())) {
                return Optional.of("results");
            }
            return cached.findings().equals(fresh.findings())
                    ? Optional.empty()
                    : Optional.of("diagnostics or statistics");
        }
    }
}
