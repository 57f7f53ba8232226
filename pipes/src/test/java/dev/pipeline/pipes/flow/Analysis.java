package dev.pipeline.pipes.flow;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.containers.elf.DebugInfo;
import dev.pipeline.containers.elf.ElfFile;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.ModelFunction;
import dev.pipeline.containers.model.Outlines;
import dev.pipeline.containers.model.UserModel;
import dev.pipeline.engine.Diagnostic;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.Pass;
import dev.pipeline.engine.Pipe;
import dev.pipeline.engine.Selector;
import dev.pipeline.engine.Source;
import dev.pipeline.engine.Step;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.flow.cfg.CollectCfg;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Both pipes' results for one program, verified, and what each CFG read. */
final class Analysis implements Inputs {
    final ElfFile elf;
    final Model model;
    final Map<Long, Cfg> cfgs = new TreeMap<>();
    final List<Diagnostic> diagnostics = new ArrayList<>();
    final Map<String, Long> statistics = new TreeMap<>();

    /** For each function, the bytes of every selected part that its CFG depends on. */
    final Map<Long, List<String>> reads = new TreeMap<>();

    private final Map<Source<?>, Object> wholes = new HashMap<>();
    private List<String> currentReads = new ArrayList<>();

    Analysis(byte[] program) {
        this(program, UserModel.EMPTY);
    }

    Analysis(byte[] program, UserModel user) {
        elf = ElfFile.parse(program);
        wholes.put(Kinds.BINARY, elf);
        wholes.put(Kinds.USER_MODEL, user);
        wholes.put(Kinds.DEBUG_INFO, DebugInfo.NONE);
        ImportBinary importer = new ImportBinary();
        Pass<Model> importing = importer.configure(importer.contracts().get(0), new Pipe.NoOptions());
        model = stored(Kinds.MODEL, importing, Key.WHOLE);
        wholes.put(Kinds.MODEL, model);
        wholes.put(Outlines.ANNEX, value(importing.annexes().get(0), Key.WHOLE));
        CollectCfg collector = new CollectCfg();
        Pass<Cfg> pass = collector.configure(collector.contracts().get(0), new Pipe.NoOptions());
        for (Key key : pass.keys(this).orElseThrow()) {
            currentReads = new ArrayList<>();
            reads.put(Addresses.entryOf(key), currentReads);
            cfgs.put(Addresses.entryOf(key), stored(Kinds.CFG, pass, key));
        }
    }

    private <V> V stored(Kind<V> kind, Pass<V> pass, Key key) {
        V value = pass.run(key, this);
        kind.verify(key, value);
        return kind.container().decode(kind.container().encode(value));
    }

    long address(String symbol) {
        return elf.symbols().stream()
                .filter(each -> each.name().equals(symbol))
                .findFirst()
                .orElseThrow()
                .value();
    }

    ModelFunction function(String symbol) {
        return requireNonNull(model.functions().get(address(symbol)), symbol);
    }

    Cfg cfg(String symbol) {
        return requireNonNull(cfgs.get(address(symbol)), symbol);
    }

    /** The exit of the function's block whose last instruction has this label. */
    Exit exit(String function, String label) {
        long at = address(label);
        return cfg(function).blocks().values().stream()
                .filter(block -> block.last() == at)
                .findFirst()
                .orElseThrow()
                .exit();
    }

    @Override
    public <V> V read(Source<V> source, Key key) {
        V value = value(source, key);
        currentReads.add(HexFormat.of().formatHex(source.container().encode(value)));
        return value;
    }

    @Override
    public <V, R> R read(Source<V> source, Key key, Selector<V, R> selector, String argument) {
        assertThat(source.container().selectors()).contains(selector);
        R part = selector.select().apply(value(source, key), argument);
        currentReads.add(HexFormat.of().formatHex(selector.encode().apply(part)));
        return part;
    }

    @SuppressWarnings("unchecked")
    private <V> V value(Source<V> source, Key key) {
        if (source instanceof Step<V> step && !wholes.containsKey(step)) {
            wholes.put(step, step.run().apply(key, this));
        }
        return (V) requireNonNull(source.equals(Kinds.CFG) ? cfgs.get(Addresses.entryOf(key)) : wholes.get(source));
    }

    @Override
    public <V> Map<Key, V> readAll(Source<V> source, List<Key> keys) {
        throw new AssertionError("neither pipe reads many targets");
    }

    @Override
    public List<Key> keys(Kind<?> kind) {
        throw new AssertionError("neither pipe lists a kind");
    }

    @Override
    public void report(Diagnostic diagnostic) {
        diagnostics.add(diagnostic);
    }

    @Override
    public void count(String statistic, long amount) {
        statistics.merge(statistic, amount, Long::sum);
    }

    @Override
    public <C extends AutoCloseable> C closeAfterwards(C resource) {
        throw new AssertionError("neither pipe holds a resource");
    }
}
