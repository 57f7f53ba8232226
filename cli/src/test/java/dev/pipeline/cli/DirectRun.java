package dev.pipeline.cli;

import static java.util.Objects.requireNonNull;

import dev.pipeline.cli.project.Program;
import dev.pipeline.engine.Annex;
import dev.pipeline.engine.Diagnostic;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.Pass;
import dev.pipeline.engine.Rank;
import dev.pipeline.engine.Selector;
import dev.pipeline.engine.Source;
import dev.pipeline.engine.Step;
import dev.pipeline.engine.plan.Plan;
import dev.pipeline.engine.plan.Stage;
import dev.pipeline.kinds.Kinds;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs a plan on the calling thread, with no store. The engine would turn what a pass throws into a failed target, and
 * its threads would make a fuzzer's coverage differ from run to run.
 */
final class DirectRun implements Inputs {
    private record Target(Source<?> source, Key key) {}

    private final Map<String, Stage> stages = new HashMap<>();
    private final Map<Target, Object> values = new HashMap<>();
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();

    private DirectRun(Plan plan, Program program) {
        plan.stages().forEach(stage -> stages.put(stage.contract().to().name(), stage));
        values.put(new Target(Kinds.BINARY, Key.WHOLE), program.binary());
        values.put(new Target(Kinds.USER_MODEL, Key.WHOLE), program.facts().model());
        values.put(new Target(Kinds.DEBUG_INFO, Key.WHOLE), program.facts().debugInfo());
    }

    /** @param plan yields no kind twice */
    static void complete(Plan plan, Program program) {
        DirectRun run = new DirectRun(plan, program);
        Kind<?> target = plan.target().contract().to();
        run.readAll(target, run.keys(target));
    }

    @Override
    @SuppressWarnings("unchecked")
    public <V> V read(Source<V> source, Key key) {
        Target target = new Target(source, key);
        if (!values.containsKey(target)) {
            values.put(target, source.container().decode(compute(source, key)));
        }
        return (V) values.get(target);
    }

    @SuppressWarnings("unchecked")
    private <V> byte[] compute(Source<V> source, Key key) {
        int othersResources = resources.size();
        try {
            if (source instanceof Step<V> step) {
                return step.container().encode(step.run().apply(key, this));
            }
            if (source instanceof Annex<V>) {
                return compute(
                        stages.values().stream()
                                .flatMap(stage -> stage.pass().annexes().stream())
                                .filter(step -> step.name().equals(source.name()))
                                .findFirst()
                                .orElseThrow(),
                        key);
            }
            V value = ((Pass<V>) stageOf(source).pass()).run(key, this);
            ((Kind<V>) source).verify(key, value);
            return source.container().encode(value);
        } finally {
            while (resources.size() > othersResources) {
                close(resources.pop());
            }
        }
    }

    @Override
    public <V, R> R read(Source<V> source, Key key, Selector<V, R> selector, String argument) {
        R part = selector.select().apply(read(source, key), argument);
        requireNonNull(selector.encode().apply(part));
        return part;
    }

    @Override
    public <V> Map<Key, V> readAll(Source<V> source, List<Key> keys) {
        Map<Key, V> all = new LinkedHashMap<>();
        keys.forEach(key -> all.put(key, read(source, key)));
        return all;
    }

    @Override
    public List<Key> keys(Kind<?> kind) {
        Stage stage = stageOf(kind);
        return stage.pass()
                .keys(this)
                .orElseGet(() -> kind.rank() == Rank.WHOLE
                        ? List.of(Key.WHOLE)
                        : keys(stage.contract().from()).stream()
                                .map(Key::owner)
                                .distinct()
                                .toList());
    }

    @Override
    public void report(Diagnostic diagnostic) {}

    @Override
    public void count(String statistic, long amount) {}

    @Override
    public <C extends AutoCloseable> C closeAfterwards(C resource) {
        resources.push(resource);
        return resource;
    }

    private Stage stageOf(Source<?> kind) {
        return requireNonNull(stages.get(kind.name()), kind.name());
    }

    private static void close(AutoCloseable resource) {
        try {
            resource.close();
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }
}
