package dev.pipeline.engine.evaluate;

import dev.pipeline.engine.Key;
import dev.pipeline.engine.bytes.ByteWriter;
import dev.pipeline.engine.graph.Memory;
import dev.pipeline.engine.graph.Producer;
import dev.pipeline.engine.graph.Scope;
import dev.pipeline.engine.graph.TargetNode;
import dev.pipeline.engine.trace.DependencyGraph;
import dev.pipeline.engine.trace.Findings;
import dev.pipeline.engine.trace.Mark;
import dev.pipeline.engine.trace.Trace;
import dev.pipeline.engine.trace.Trace.Read;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Joins the traces of a run that has no {@link DependencyGraph} into one. */
public final class GraphRecorder implements Memory {
    private record Part(int target, int argument, int selector) {}

    private final Map<Producer<?>, Integer> producers = new LinkedHashMap<>();
    private final Map<Key, Integer> keys = new LinkedHashMap<>();
    private final Map<Findings, Integer> findings = new LinkedHashMap<>();
    private final Map<String, Integer> words = new LinkedHashMap<>();
    private final Map<TargetNode, Integer> targets = new HashMap<>();
    private final Map<Part, Integer> parts = new HashMap<>();
    private final List<int[]> vertices = new ArrayList<>();
    private final List<Mark> marks = new ArrayList<>();
    private final IntStream.Builder reads = IntStream.builder();
    private final ByteWriter results = new ByteWriter();
    private int readCount;

    /** A vertex has one mark. An impure pass that had to run again can have given two, and then there is no graph. */
    private boolean isOver;

    @Override
    public synchronized void note(TargetNode node, Trace trace) {
        if (isOver) {
            return;
        }
        Scope scope = node.producer.work.scope();
        List<Integer> read = new ArrayList<>();
        for (Read each : trace.reads()) {
            if (each instanceof Read.Part part) {
                read.add(part(scope.node(part.target()), part));
            } else if (each instanceof Read.Whole whole) {
                if (whole.targets().size() > 1) {
                    read.add(-whole.targets().size());
                }
                whole.targets().forEach(seen -> read.add(target(scope.node(seen), seen.mark())));
            }
        }
        vertices.get(target(node.producer.node(node.key), Mark.of(trace.result().digest())))[2] = readCount;
        int start = results.size();
        trace.result().digest().write(results).optional(trace.result().inline(), ByteWriter::bytes);
        read.addAll(
                0,
                List.of(start, results.size() - start, numberOf(trace.result().findings(), findings), read.size()));
        read.forEach(reads::add);
        readCount += read.size();
    }

    /** Later traces are ignored. */
    public synchronized Optional<DependencyGraph> finish() {
        if (isOver) {
            return Optional.empty();
        }
        isOver = true;
        ByteWriter allMarks = new ByteWriter();
        marks.forEach(mark -> mark.write(allMarks));
        IntStream.Builder numbers = IntStream.builder();
        vertices.forEach(vertex -> numbers.add(vertex[0]).add(vertex[1]).add(vertex[2]));
        return Optional.of(new DependencyGraph(
                Instant.now().getEpochSecond(),
                producers.keySet().stream().map(Producer::origin).toList(),
                List.copyOf(keys.keySet()),
                List.copyOf(words.keySet()),
                List.copyOf(findings.keySet()),
                numbers.build().toArray(),
                reads.build().toArray(),
                ByteBuffer.wrap(allMarks.toBytes()),
                ByteBuffer.wrap(results.toBytes())));
    }

    private int target(TargetNode node, Mark mark) {
        Integer vertex = targets.get(node);
        if (vertex == null) {
            vertex = add(mark, numberOf(node.producer, producers), numberOf(node.key, keys), DependencyGraph.NO_READS);
            targets.put(node, vertex);
        }
        isOver |= !marks.get(vertex).matches(mark);
        return vertex;
    }

    /** The trace may have seen another whole than today's, but its part has been found in today's too. */
    private int part(TargetNode whole, Read.Part read) {
        return parts.computeIfAbsent(
                new Part(
                        target(whole, whole.mark()),
                        numberOf(read.argument(), words),
                        numberOf(read.selector(), words)),
                part -> add(read.mark(), ~part.target, part.argument, part.selector));
    }

    private int add(Mark mark, int... vertex) {
        vertices.add(vertex);
        marks.add(mark);
        return marks.size() - 1;
    }

    private static <T> int numberOf(T item, Map<T, Integer> numbers) {
        return numbers.computeIfAbsent(item, unused -> numbers.size());
    }
}
