package dev.pipeline.engine.evaluate;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.pipeline.engine.evaluate.Judge.Reuse;
import dev.pipeline.engine.export.FolderMemory;
import dev.pipeline.engine.graph.Demands;
import dev.pipeline.engine.graph.Memory;
import dev.pipeline.engine.graph.Progress;
import dev.pipeline.engine.graph.TargetNode;
import dev.pipeline.engine.graph.TargetValue.Content;
import dev.pipeline.engine.store.Digest;
import dev.pipeline.engine.trace.Trace;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Carries each target's last trace, and the values that were read from the store, from one session to the next, decoded.
 * A trace is replayed just as one from the store is, so nothing here has to be told what has changed, and nothing can go
 * stale. One trace is kept per target, so edits do not add up.
 */
public final class MemoTable {
    /** A target that this many sessions in a row have not needed is left to the store. */
    private static final int IDLE_SESSIONS = 16;

    private static final long MOST_VALUE_BYTES = 64 << 20;
    private static final int BYTES_PER_VALUE = 128;

    private static final class Kept {
        final Trace trace;
        volatile int lastNeeded;

        Kept(Trace trace, int session) {
            this.trace = trace;
            this.lastNeeded = session;
        }
    }

    private record Target(Digest recipe, String key) {}

    private record Loaded(Digest digest, Content content) {}

    private final Map<Target, Kept> traces = new ConcurrentHashMap<>();
    private final Cache<Target, Loaded> values = Caffeine.newBuilder()
            .maximumWeight(MOST_VALUE_BYTES)
            .weigher((Target target, Loaded loaded) -> loaded.content().size + BYTES_PER_VALUE)
            .executor(Runnable::run)
            .build();
    private final FolderMemory folder = new FolderMemory();
    private int sessions;

    public FolderMemory folder() {
        return folder;
    }

    /** For the next session. */
    public synchronized Memory lend() {
        int now = ++sessions;
        if (now % IDLE_SESSIONS == 0) {
            traces.values().removeIf(kept -> now - kept.lastNeeded > IDLE_SESSIONS);
            values.asMap().keySet().retainAll(traces.keySet());
        }
        return new Loan(now);
    }

    private static Target targetOf(TargetNode node) {
        return new Target(node.producer.work.recipe().digest(), node.key.text());
    }

    private final class Loan implements Memory {
        private final int session;

        Loan(int session) {
            this.session = session;
        }

        @Override
        public boolean recalls(TargetNode node, Demands demands) {
            Kept kept = traces.get(targetOf(node));
            if (kept == null
                    || !new Replay(node.producer.work.scope(), demands).holds(kept.trace)
                    || !Reuse.isStillThere(node.producer, kept.trace.result())) {
                return false;
            }
            kept.lastNeeded = session;
            node.succeed(Progress.Outcome.REUSED, kept.trace.result());
            return true;
        }

        @Override
        public void note(TargetNode node, Trace trace) {
            traces.put(targetOf(node), new Kept(trace, session));
        }

        @Override
        public Optional<Content> content(TargetNode node, Supplier<Optional<Content>> stored) {
            Target target = targetOf(node);
            Digest digest = node.result().digest();
            Loaded known = values.getIfPresent(target);
            // A plugin that was loaded again has other classes, and with them another container.
            if (known != null
                    && known.digest().equals(digest)
                    && known.content().container.equals(node.producer.container)) {
                return Optional.of(known.content());
            }
            Optional<Content> found = stored.get();
            found.ifPresent(content -> values.put(target, new Loaded(digest, content)));
            return found;
        }
    }
}
