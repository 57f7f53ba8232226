package dev.pipeline.engine.graph;

import static java.util.Objects.requireNonNull;

import dev.pipeline.engine.Key;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.Source;
import dev.pipeline.engine.Step;
import dev.pipeline.engine.TargetFailure;
import dev.pipeline.engine.trace.Trace.Read;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What one entry may read, and which producer answers: its contract, resolved. It is filled before any pass runs. */
public final class Scope {
    public static final String KIND = "kind ";
    public static final String LISTING = "keys of ";
    public static final String STEP = "step ";
    public static final String ANNEX = "annex ";

    /** The id of the entry that findings are reported under. */
    public final String entry;

    private final Map<String, Producer<?>> byLabel = new HashMap<>();
    private final Map<String, Yield> kinds = new TreeMap<>();

    public Scope(String entry) {
        this.entry = entry;
    }

    public void allow(Yield readable) {
        kinds.put(readable.kind().name(), readable);
        byLabel.put(readable.targets().label, readable.targets());
        byLabel.put(readable.listing().label, readable.listing());
        readable.annexes().forEach(annex -> byLabel.put(annex.label, annex));
    }

    public void allow(Step<?> step, Producer<?> producer) {
        if (byLabel.put(producer.label, producer) != null) {
            throw new IllegalArgumentException(entry + " has two steps named '" + step.name() + "'");
        }
    }

    public Producer<?> producer(Source<?> source) {
        if (source instanceof Kind<?> kind) {
            return of(kind).targets();
        }
        boolean isStep = source instanceof Step;
        Producer<?> producer = byLabel.get((isStep ? STEP : ANNEX) + source.name());
        if (producer == null) {
            throw new TargetFailure(
                    isStep
                            ? "it read the step '" + source.name() + "', which its pass does not list"
                            : "it read the annex '" + source.name() + "', which comes with no kind of its contract");
        }
        return producer;
    }

    public Producer<?> listing(Kind<?> kind) {
        return of(kind).listing();
    }

    /** The producer that a trace names. The contract is part of the static key, so it is there. */
    public Producer<?> labelled(String label) {
        return requireNonNull(byLabel.get(label), label);
    }

    public TargetNode node(Read.Seen target) {
        return labelled(target.source()).node(target.key());
    }

    private Yield of(Kind<?> kind) {
        Yield readable = kinds.get(kind.name());
        if (readable == null) {
            throw new TargetFailure(
                    "it read " + kind.name() + ", but its contract lists only " + String.join(", ", kinds.keySet()));
        }
        return readable;
    }

    /** A kind as one entry, or the user, gives it: the values, the list of their keys, and its annexes. */
    public record Yield(Kind<?> kind, Producer<?> targets, Producer<List<Key>> listing, List<Producer<?>> annexes) {}
}
