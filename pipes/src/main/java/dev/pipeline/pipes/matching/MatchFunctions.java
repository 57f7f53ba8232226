package dev.pipeline.pipes.matching;

import dev.pipeline.containers.matching.Matches;
import dev.pipeline.engine.Contract;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Pass;
import dev.pipeline.engine.Pipe;
import dev.pipeline.kinds.Kinds;

/** Finds the function that each one of an older build has become. */
public final class MatchFunctions extends Pipe<Pipe.NoOptions> {
    public MatchFunctions() {
        super(
                "match-functions",
                "matches the functions with those of an older build",
                NoOptions.class,
                Contract.from(Kinds.FINGERPRINTS).reading(Kinds.BASELINE).to(Kinds.MATCHES));
    }

    @Override
    public Pass<Matches> configure(Contract contract, NoOptions options) {
        return (key, inputs) ->
                new Matching(inputs.read(Kinds.BASELINE, Key.WHOLE), inputs.read(Kinds.FINGERPRINTS, Key.WHOLE)).run();
    }
}
