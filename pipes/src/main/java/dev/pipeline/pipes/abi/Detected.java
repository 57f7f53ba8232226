package dev.pipeline.pipes.abi;

import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.engine.Container;
import dev.pipeline.engine.Selector;
import dev.pipeline.engine.bytes.Codec;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where the solve stands before it hears of the user's prototypes. An edit of one goes on from here, and needs the code
 * of only the functions that it reaches.
 *
 * @param encoded the functions by entry, which stay in their stored form because an edit needs few of them
 */
record Detected(Map<Long, byte[]> encoded, Prototype.Extras extras) {
    private static final Container<Function> FUNCTIONS = Codec.of(Function.class);

    /** The function whose key is the argument. */
    static final Selector<Detected, Optional<Function>> FUNCTION =
            Codec.selector("function", (detected, key) -> detected.function(Addresses.parseDigits(key)));

    static final Container<Detected> CONTAINER = Codec.of(Detected.class, List.of(FUNCTION));

    static Detected of(Collection<Routine> routines, Prototype.Extras extras) {
        Map<Long, byte[]> encoded = new LinkedHashMap<>();
        routines.forEach(routine -> encoded.put(
                routine.entry,
                FUNCTIONS.encode(Function.of(
                        routine,
                        routine.callers.stream().map(caller -> caller.entry).toList()))));
        return new Detected(encoded, extras);
    }

    Optional<Function> function(long entry) {
        return Optional.ofNullable(encoded.get(entry)).map(FUNCTIONS::decode);
    }

    /**
     * A {@link Routine} at rest.
     *
     * @param summary without its nodes */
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
        static Function of(Routine routine, List<Long> callers) {
            return new Function(
                    routine.entry,
                    routine.summary.withoutNodes(),
                    callers,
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

        RegisterSet results() {
            return neededResults.or(passedResults);
        }

        /** It still lacks its callers and its code. */
        Routine toRoutine() {
            Routine routine = new Routine(entry, summary);

            routine.exposed = exposed;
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
