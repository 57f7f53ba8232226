package dev.pipeline.pipes.abi;

import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.engine.Container;
import dev.pipeline.engine.bytes.Codec;
import java.util.List;

/**
 * Where the solve stands before it hears of the user's prototypes. An edit of one goes on from here, and needs the code
 * of only the functions that it reaches.
 *
 * @param functions in the order of their entries
 */
record Detected(List<Function> functions, Prototype.Extras extras) {
    static final Container<Detected> CONTAINER = Codec.of(Detected.class);

    /**
     * A {@link Routine} at rest.
     *
     * @param summary without its nodes
     */
    record Function(
            long entry,
            Summary summary,
            List<Long> callers,
            boolean exposed,
            RegisterSet writes,
            RegisterSet clobbers,
            RegisterSet fills,
            RegisterSet given,
            RegisterSet intended,
            RegisterSet needs,
            RegisterSet passes,
            RegisterSet neededResults,
            RegisterSet passedResults,
            Prototype.Source source) {
        static Function of(Routine routine) {
            return new Function(
                    routine.entry,
                    routine.summary.withoutNodes(),
                    routine.callers.stream().map(caller -> caller.entry).toList(),
                    routine.exposed,
                    routine.writes,
                    routine.clobbers,
                    routine.fills,
                    routine.given,
                    routine.intended,
                    routine.needs,
                    routine.passes,
                    routine.neededResults,
                    routine.passedResults,
                    routine.source);
        }

        /** It still lacks its callers and its code. */
        Routine toRoutine() {
            Routine routine = new Routine(entry, summary);
            routine.writes = writes;
            routine.clobbers = clobbers;
            routine.fills = fills;
            routine.given = given;
            routine.intended = intended;
            routine.needs = needs;
            routine.passes = passes;
            routine.neededResults = neededResults;
            routine.passedResults = passedResults;
            routine.source = source;
            return routine;
        }
    }
}
