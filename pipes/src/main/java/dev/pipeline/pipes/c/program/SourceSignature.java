package dev.pipeline.pipes.c.program;

import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.arch.Placement;
import dev.pipeline.pipes.c.graph.Callee;
import java.util.Set;

/** A function's prototype in readable C, and the registers that it stands for.
 *
 * @param placement with a list of pieces for each named parameter
 * @param tail what may follow those
 * @param guessed the places of the parameters whose types nothing declares
 */
public record SourceSignature(Callee.Routine routine, Placement placement, Tail tail, Set<Integer> guessed) {
    public SourceSignature(Callee.Routine routine, Placement placement, Tail tail) {
        this(routine, placement, tail, Set.of());
    }

    /** What a call passes after the named parameters. */
    public enum Tail {
        NOTHING,
        /** Whatever the caller has set. */
        UNKNOWN,
        /** Words on the stack. */
        STACK,
        ONE_WORD,
        PRINTF,
        SCANF
    }

    public Callee.Source source() {
        return routine.source().orElseThrow();
    }

    public CType.Function type() {
        return source().type();
    }
}
