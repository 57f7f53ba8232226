package dev.pipeline.engine.run;

import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.evaluate.Evaluator;
import dev.pipeline.engine.evaluate.Recorder;
import dev.pipeline.engine.graph.Demands;
import dev.pipeline.engine.graph.Graph;
import dev.pipeline.engine.graph.Request;
import dev.pipeline.engine.graph.Scope;
import dev.pipeline.engine.graph.TargetNode.NeededTargetFailed;
import dev.pipeline.engine.plan.Stage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Looks at any entry of a session's plan, computing what it reads. Any number of threads may use it until the session is
 * interrupted, which each of them hears of as a {@link java.util.concurrent.CancellationException}.
 */
public final class Inspector {
    private final Request request;
    private final Graph graph;
    private final Evaluator evaluator;
    private final Demands demands;

    Inspector(Request request, Graph graph, Evaluator evaluator) {
        this.request = request;
        this.graph = graph;
        this.evaluator = evaluator;
        this.demands = evaluator.fromOutside();
    }

    /**
     * Runs code that reads as an entry just below the given one would. It is neither traced nor cached.
     *
     * @return nothing if a target that it needs has failed; the session's report says why
     */
    public <R> Optional<R> look(String entry, Function<Inputs, R> reader) {
        return look(scopeBelow(entry), reader);
    }

    /** The same for code that reads as the entry's own pass would, its steps included. */
    public <R> Optional<R> lookInside(String entry, Function<Inputs, R> reader) {
        return look(graph.outputOf(entry).targets().work.scope(), reader);
    }

    private <R> Optional<R> look(Scope scope, Function<Inputs, R> reader) {
        try (Recorder inputs = new Recorder(scope, demands)) {
            return Optional.of(reader.apply(inputs));
        } catch (NeededTargetFailed e) {
            return Optional.empty();
        }
    }

    /** Brings targets of an entry up to date, without loading their values. */
    public void produce(String entry, List<Key> keys) {
        demands.settleAll(graph.outputOf(entry).targets().nodes(keys));
    }

    /** By entry, the keys of what has failed or has a diagnostic, among all that the session has needed. */
    public Map<String, Set<Key>> noteworthy() {
        Map<String, Set<Key>> keys = new TreeMap<>();
        for (Graph.Entry entry : graph.entries()) {
            entry.producers().stream()
                    .flatMap(producer -> producer.settled().stream())
                    .filter(node -> node.hasFailed() || !node.diagnostics().isEmpty())
                    .forEach(node -> keys.computeIfAbsent(entry.id(), unused -> new TreeSet<>())
                            .add(node.key));
        }
        return keys;
    }

    /** Returns once other sessions can find what this one has computed. */
    public void publish() {
        evaluator.flushStore();
    }

    /** A kind that nothing yields at that place is taken from the last entry that does, as for an export. */
    private Scope scopeBelow(String entry) {
        Scope scope = new Scope(entry);
        request.supplied().forEach(supplied -> scope.allow(graph.latest(supplied.kind())));
        List<Stage> stages = request.plan().stages();
        stages.forEach(stage -> scope.allow(graph.outputOf(stage.id())));
        for (Stage stage : stages) {
            scope.allow(graph.outputOf(stage.id()));
            if (stage.id().equals(entry)) {
                break;
            }
        }
        return scope;
    }
}
