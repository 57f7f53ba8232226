package dev.pipeline.engine.graph;

import static java.util.Objects.requireNonNull;

import dev.pipeline.engine.Container;
import dev.pipeline.engine.Contract;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.Pass;
import dev.pipeline.engine.Rank;
import dev.pipeline.engine.Step;
import dev.pipeline.engine.TargetFailure;
import dev.pipeline.engine.bytes.Codec;
import dev.pipeline.engine.graph.Scope.Yield;
import dev.pipeline.engine.plan.Stage;
import dev.pipeline.engine.store.Recipe;
import dev.pipeline.engine.store.Store.Retention;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A plan turned into producers, each joined to those that it may read. */
public final class Graph {
    private static final Container<List<Key>> KEYS = Codec.listOf(Key.class);

    /** One entry of the plan, with every producer whose findings are reported under its id. */
    public record Entry(String id, Yield output, List<Producer<?>> producers) {}

    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private final Set<Producer<?>> erased = new HashSet<>();
    private final Map<String, Yield> supplied = new HashMap<>();
    private final Map<String, Yield> latest = new HashMap<>();
    private final Map<TargetNode, Supplied> suppliedNodes = new HashMap<>();

    public Graph(Request request, Recipes recipes) {
        for (Supplied value : request.supplied()) {
            supply(value, recipes.ofSupplied(value));
        }
        latest.putAll(supplied);
        for (Stage stage : request.plan().stages()) {
            add(stage, recipes.of(stage));
        }
    }

    public List<Entry> entries() {
        return List.copyOf(entries.values());
    }

    public Yield outputOf(String id) {
        return requireNonNull(entries.get(id), () -> "the plan has no entry " + id)
                .output();
    }

    /** The kind as the last entry that yields it gives it. */
    public Yield latest(Kind<?> kind) {
        return requireNonNull(latest.get(kind.name()), () -> "nothing in the plan yields " + kind.name());
    }

    public Retention retention(Producer<?> producer) {
        return erased.contains(producer) ? Retention.ERASED : Retention.ORDINARY;
    }

    /** The user's value for a node, if it stands for one. */
    @Nullable
    public Supplied suppliedFor(TargetNode node) {
        return suppliedNodes.get(node);
    }

    public Scope scope(String entry, List<Kind<?>> kinds, Map<String, String> producers) {
        Scope scope = new Scope(entry);
        for (Kind<?> kind : kinds) {
            String producer = producers.get(kind.name());
            scope.allow(
                    producer != null
                            ? outputOf(producer)
                            : requireNonNull(supplied.get(kind.name()), () -> "nothing supplies " + kind.name()));
        }
        return scope;
    }

    private void supply(Supplied value, Recipe recipe) {
        Kind<?> kind = value.kind();
        Scope nothing = new Scope(kind.name());
        Producer<?> targets = suppliedTargets(kind, nothing, recipe);
        suppliedNodes.put(targets.node(Key.WHOLE), value);
        supplied.put(
                kind.name(),
                new Yield(kind, targets, listing(kind, nothing, recipe, in -> List.of(Key.WHOLE)), List.of()));
    }

    private void add(Stage stage, Recipe recipe) {
        Contract contract = stage.contract();
        List<Kind<?>> reads = new ArrayList<>(contract.alsoReads());
        reads.add(contract.from());
        Scope scope = scope(stage.id(), reads, stage.producers());
        if (contract.effect() == Contract.Effect.ERASED) {
            erased.add(scope.producer(contract.from()));
        }
        Yield output = new Yield(
                contract.to(),
                targets(contract.to(), stage.pass(), scope, recipe),
                listing(contract.to(), scope, recipe, inputs -> keysOf(stage, inputs)),
                stage.pass().annexes().stream()
                        .<Producer<?>>map(annex -> step(Scope.ANNEX, annex, scope, recipe))
                        .toList());
        List<Producer<?>> producers = new ArrayList<>(List.of(output.listing()));
        for (Step<?> step : stage.pass().steps()) {
            Producer<?> producer = step(Scope.STEP, step, scope, recipe);
            scope.allow(step, producer);
            producers.add(producer);
        }
        producers.addAll(output.annexes());
        producers.add(output.targets());
        entries.put(stage.id(), new Entry(stage.id(), output, producers));
        latest.put(contract.to().name(), output);
    }

    private static <V> Producer<V> suppliedTargets(Kind<V> kind, Scope scope, Recipe recipe) {
        Producer.Work<V> none = new Producer.Work<>(scope, recipe, (key, inputs) -> {
            throw new IllegalStateException(kind.name() + " is supplied, not computed");
        });
        return new Producer<>(Scope.KIND + kind.name(), Producer.Role.SUPPLIED, kind.container(), none);
    }

    private static <V> Producer<V> targets(Kind<V> kind, Pass<?> pass, Scope scope, Recipe recipe) {
        BiFunction<Key, Inputs, V> body = (key, inputs) -> {
            @SuppressWarnings(
                    "unchecked") // A value of another type fails this target in the verifier or the container.
            V value = (V) requireNonNull(pass.run(key, inputs), "the pass returned null");
            try {
                kind.verify(key, value);
            } catch (TargetFailure broken) {
                throw new TargetFailure("its result is not valid " + kind.name() + ": " + broken.getMessage());
            }
            return value;
        };
        return new Producer<>(
                Scope.KIND + kind.name(),
                Producer.Role.TARGETS,
                kind.container(),
                new Producer.Work<>(scope, recipe, body));
    }

    private static <V> Producer<V> step(String sort, Step<V> step, Scope scope, Recipe recipe) {
        Producer.Work<V> work = new Producer.Work<>(scope, recipe.with("step", sort + step.name()), step.run());
        return new Producer<>(sort + step.name(), Producer.Role.HIDDEN, step.container(), work);
    }

    private static Producer<List<Key>> listing(
            Kind<?> kind, Scope scope, Recipe recipe, Function<Inputs, List<Key>> list) {
        Producer.Work<List<Key>> work = new Producer.Work<>(
                scope,
                recipe.with("listing", kind.name()),
                (key, inputs) -> List.copyOf(new LinkedHashSet<>(list.apply(inputs))));
        return new Producer<>(Scope.LISTING + kind.name(), Producer.Role.HIDDEN, KEYS, work);
    }

    private static List<Key> keysOf(Stage stage, Inputs inputs) {
        Kind<?> from = stage.contract().from();
        return stage.pass().keys(inputs).orElseGet(() -> switch (stage.contract()
                .to()
                .rank()) {
            case WHOLE -> List.of(Key.WHOLE);
            case REGION -> inputs.keys(from);
            case FUNCTION ->
                from.rank() == Rank.REGION
                        ? inputs.keys(from).stream().map(Key::owner).toList()
                        : inputs.keys(from);
        });
    }
}
