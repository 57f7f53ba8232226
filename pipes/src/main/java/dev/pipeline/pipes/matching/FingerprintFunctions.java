package dev.pipeline.pipes.matching;

import dev.pipeline.containers.matching.Fingerprint;
import dev.pipeline.containers.matching.Fingerprints;
import dev.pipeline.engine.Contract;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Pass;
import dev.pipeline.engine.Pipe;
import dev.pipeline.kinds.Kinds;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Describes each function in terms that outlast a new build. */
public final class FingerprintFunctions extends Pipe<Pipe.NoOptions> {
    public FingerprintFunctions() {
        super(
                "fingerprint-functions",
                "describes each function without its addresses",
                NoOptions.class,
                Contract.from(Kinds.CFG)
                        .reading(Kinds.BINARY, Kinds.REFERENCES, Kinds.STRINGS)
                        .to(Kinds.FINGERPRINTS));
    }

    @Override
    public Pass<Fingerprints> configure(Contract contract, NoOptions options) {
        return (key, inputs) -> {
            Fingerprinter printer = new Fingerprinter(
                    inputs.read(Kinds.BINARY, Key.WHOLE),
                    inputs.read(Kinds.REFERENCES, Key.WHOLE),
                    inputs.read(Kinds.STRINGS, Key.WHOLE));
            NavigableMap<Long, Fingerprint> all = new TreeMap<>();
            inputs.readAll(Kinds.CFG, inputs.keys(Kinds.CFG))
                    .values()
                    .forEach(cfg -> all.put(cfg.entry(), printer.of(cfg)));
            return new Fingerprints(all);
        };
    }
}
