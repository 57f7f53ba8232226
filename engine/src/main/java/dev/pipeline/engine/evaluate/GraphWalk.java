package dev.pipeline.engine.evaluate;

import dev.pipeline.engine.Key;
import dev.pipeline.engine.evaluate.Judge.Reuse;
import dev.pipeline.engine.graph.Demands;
import dev.pipeline.engine.graph.Memory;
import dev.pipeline.engine.graph.Producer;
import dev.pipeline.engine.graph.Progress;
import dev.pipeline.engine.graph.Scope;
import dev.pipeline.engine.graph.TargetNode;
import dev.pipeline.engine.trace.DependencyGraph;
import dev.pipeline.engine.trace.Findings;
import dev.pipeline.engine.trace.Result;
import dev.pipeline.engine.trace.Trace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what an edit has left alone, in the {@link DependencyGraph} of an earlier run. This is the red-green algorithm of rustc's incremental
 * compilation: a target is unchanged if all that it read is, and only one with a changed read is handed to the evaluator. If that gives the old result,
 * its readers are unchanged after all.
 *
 * <p>The walk goes from readers to what they read, and in the order of the reads. Going the other way, from the edit, would touch no fewer vertices,
 * since every function reads the model, and it would run targets that nothing needs any more.
 */
public final class GraphWalk implements Memory {
    /** Once the store had to settle more than one target in so many, a new graph is worth a run without one. */
    private static final int TARGETS_PER_MISS = 8;

    private static final int ABSENT = -1;

    private enum Verdict {
        SAME,
        CHANGED
    }

    private final DependencyGraph graph;
    private final Map<String, Integer> keys = new HashMap<>();

    /** By producer and key. */
    private final int[][] targets;

    private final Map<Producer<?>, Integer> numbers = new ConcurrentHashMap<>();
    private final AtomicInteger misses = new AtomicInteger();
    private int targetCount;

    // Threads write these without a lock. Two that meet at a vertex only come to the same verdict twice.
    private final @Nullable Producer<?>[] producers;
    private final @Nullable Verdict[] verdicts;
    private final boolean[] hasNode;

    public GraphWalk(DependencyGraph graph) {
        this.graph = graph;
        graph.keys().forEach(key -> keys.put(key.text(), keys.size()));
        targets = new int[graph.producers().size()][keys.size()];
        Stream.of(targets).forEach(row -> Arrays.fill(row, ABSENT));
        for (int vertex = 0; vertex < graph.size(); vertex++) {
            if (!graph.isPart(vertex) && graph.hasReads(vertex)) {
                targets[graph.producerOf(vertex)][graph.keyOf(vertex)] = vertex;
                targetCount++;
            }
        }
        producers = new Producer<?>[targets.length];
        verdicts = new Verdict[graph.size()];
        hasNode = new boolean[graph.size()];
    }

    @Override
    public boolean recalls(TargetNode node, Demands demands) {
        int producer = numberOf(node.producer);
        Integer key = keys.get(node.key.text());
        int target = producer == ABSENT || key == null ? ABSENT : targets[producer][key];
        if (target == ABSENT) {
            return false;
        }
        hasNode[target] = true;
        if (!readsHold(target, node.producer.work.scope(), demands)) {
            return false;
        }
        Result result = graph.resultOf(target);
        if (!Reuse.isStillThere(node.producer, result)) {
            return false;
        }
        node.succeed(Progress.Outcome.REUSED, result);
        return true;
    }

    @Override
    public void note(TargetNode node, Trace trace) {
        misses.incrementAndGet();
    }

    @Override
    public void forEachSpared(Producer<?> producer, BiConsumer<Key, Findings> action) {
        int number = numberOf(producer);
        for (int target : number == ABSENT ? new int[0] : targets[number]) {
            if (target != ABSENT && verdicts[target] == Verdict.SAME && !hasNode[target]) {
                action.accept(keyOf(target), graph.findingsOf(target));
            }
        }
    }

    public boolean isOutOfDate() {
        return misses.get() > targetCount / TARGETS_PER_MISS;
    }

    private boolean readsHold(int target, Scope scope, Demands demands) {
        int[] reads = graph.reads();
        int end = graph.endOfReads(target);
        for (int at = graph.firstRead(target); at < end; at += 1 + Math.max(0, -reads[at])) {
            if (reads[at] < 0 ? !areSame(at + 1, -reads[at], scope, demands) : !isSame(reads[at], scope, demands)) {
                return false;
            }
        }
        return true;
    }

    /** Targets that were read at once go to the evaluator, so that those which must run do so on every core. */
    private boolean areSame(int first, int count, Scope scope, Demands demands) {
        List<TargetNode> nodes = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            nodes.add(nodeOf(graph.reads()[first + i], scope));
        }
        demands.settleAll(nodes);
        return IntStream.range(0, count)
                .allMatch(i -> nodes.get(i).mark().matches(graph.markOf(graph.reads()[first + i])));
    }

    /** @param scope that of a target which read the vertex */
    private boolean isSame(int vertex, Scope scope, Demands demands) {
        if (verdicts[vertex] == null) {
            boolean isSame =
                    graph.isPart(vertex) ? isSamePart(vertex, scope, demands) : isSameTarget(vertex, scope, demands);
            verdicts[vertex] = isSame ? Verdict.SAME : Verdict.CHANGED;
        }
        return verdicts[vertex] == Verdict.SAME;
    }

    private boolean isSamePart(int part, Scope scope, Demands demands) {
        int whole = graph.targetOf(part);
        return isSame(whole, scope, demands)
                || Replay.hasPart(
                        nodeOf(whole, scope),
                        graph.selectorOf(part),
                        graph.argumentOf(part),
                        graph.markOf(part),
                        demands);
    }

    private boolean isSameTarget(int target, Scope scope, Demands demands) {
        // Every thread soon needs a target of the whole input, and the scheduler has only one of them check it.
        boolean isWalked = graph.hasReads(target) && !keyOf(target).text().isEmpty();
        return (isWalked && readsHold(target, producerOf(target, scope).work.scope(), demands))
                || demands.settle(nodeOf(target, scope)).mark().matches(graph.markOf(target));
    }

    private TargetNode nodeOf(int target, Scope scope) {
        return producerOf(target, scope).node(keyOf(target));
    }

    private Key keyOf(int target) {
        return graph.keys().get(graph.keyOf(target));
    }

    private Producer<?> producerOf(int target, Scope scope) {
        int number = graph.producerOf(target);
        Producer<?> producer = producers[number];
        if (producer == null) {
            producer = scope.labelled(graph.producers().get(number).label());
            producers[number] = producer;
        }
        return producer;
    }

    private int numberOf(Producer<?> producer) {
        return numbers.computeIfAbsent(producer, each -> graph.producers().indexOf(each.origin()));
    }
}
