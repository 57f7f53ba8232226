package dev.pipeline.pipes;

import dev.pipeline.engine.Diagnostic;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.Selector;
import dev.pipeline.engine.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps what a translator reports and counts. A translator may do nothing else with its inputs. */
public final class Findings implements Inputs {
    public final List<Diagnostic> diagnostics = new ArrayList<>();
    public final Map<String, Long> statistics = new HashMap<>();

    @Override
    public void report(Diagnostic diagnostic) {
        diagnostics.add(diagnostic);
    }

    @Override
    public void count(String statistic, long amount) {
        statistics.merge(statistic, amount, Long::sum);
    }

    @Override
    public <V> V read(Source<V> source, Key key) {
        throw new UnsupportedOperationException();
    }

    @Override
    public <V, R> R read(Source<V> source, Key key, Selector<V, R> selector, String argument) {
        throw new UnsupportedOperationException();
    }

    @Override
    public <V> Map<Key, V> readAll(Source<V> source, List<Key> keys) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<Key> keys(Kind<?> kind) {
        throw new UnsupportedOperationException();
    }

    @Override
    public <C extends AutoCloseable> C closeAfterwards(C resource) {
        throw new UnsupportedOperationException();
    }
}
