package dev.pipeline.engine.graph;

import dev.pipeline.engine.Container;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Selector;
import dev.pipeline.engine.TargetFailure;
import dev.pipeline.engine.store.Recipe;
import dev.pipeline.engine.trace.DependencyGraph;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** One source of values in a run: an entry's kind, its listing, one of its steps, an export or a supplied kind. */
public final class Producer<V> {
    /** What the values are to the user. */
    public enum Role {
        /** The targets of an entry, which the report counts. */
        TARGETS,
        /** Steps, listings and exports, which it does not. */
        HIDDEN,
        /** The one value that the user gives. */
        SUPPLIED
    }

    /**
     * How values are made.
     *
     * @param scope what the body may read
     * @param body gives a verified value
     * @param isStillThere for a body that also writes a file, whether a recorded value may stand in for running it
     */
    public record Work<V>(
            Scope scope, Recipe recipe, BiFunction<Key, Inputs, V> body, Optional<Predicate<V>> isStillThere) {
        Work(Scope scope, Recipe recipe, BiFunction<Key, Inputs, V> body) {
            this(scope, recipe, body, Optional.empty());
        }
    }

    public final String label;
    public final Role role;
    public final Container<V> container;
    public final Work<V> work;
    private final Map<String, Selector<V, ?>> selectors = new HashMap<>();
    private final Map<String, TargetNode> nodes = new ConcurrentHashMap<>();

    /** The label names this producer in its readers' traces, so it holds no entry's id. */
    public Producer(String label, Role role, Container<V> container, Work<V> work) {
        this.label = label;
        this.role = role;
        this.container = container;
        this.work = work;
        container.selectors().forEach(selector -> selectors.put(selector.name(), selector));
    }

    public DependencyGraph.Origin origin() {
        return new DependencyGraph.Origin(
                label, work.scope().entry, work.recipe().digest());
    }

    public TargetNode node(Key key) {
        TargetNode known = nodes.get(key.text());
        if (known != null) {
            return known;
        }
        TargetNode fresh = new TargetNode(this, key, TargetNode.Attempt.FIRST);
        TargetNode raced = nodes.putIfAbsent(key.text(), fresh);
        return raced == null ? fresh : raced;
    }

    public List<TargetNode> nodes(List<Key> keys) {
        return keys.stream().map(this::node).toList();
    }

    /** The latest attempt at each target that is settled, in no order. */
    public List<TargetNode> settled() {
        return nodes.values().stream()
                .filter(TargetNode::isDone)
                .map(TargetNode::latest)
                .toList();
    }

    public Selector<V, ?> selector(String name) {
        Selector<V, ?> selector = selectors.get(name);
        if (selector == null) {
            throw new TargetFailure("the container of " + label + " does not list the selector '" + name + "'");
        }
        return selector;
    }
}
