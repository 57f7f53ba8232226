package dev.pipeline.pipes.abi;

import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.pipes.machine.Effect;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that can be called, with what the solve has learnt of it so far. Every set only grows. */
final class Routine {
    private static final Summary NO_CODE = new Summary(
            List.of(),
            RegisterSet.NONE,
            RegisterSet.NONE,
            RegisterSet.NONE,
            RegisterSet.NONE,
            RegisterSet.NONE,
            true,
            RegisterSet.NONE,
            false,
            true,
            0,
            StackSummary.UNKNOWN);

    private static final long NO_ENTRY = -1;

    final long entry;
    final Summary summary;

    /** Empty until {@link CallGraph#link} has given it its code. */
    Summary.Node[] nodes = {};
    /** What each node calls. */
    @Nullable
    Routine[] callees = {};

    final List<Routine> callers = new ArrayList<>();

    boolean addressTaken;
    boolean pointedTo;

    /** Whether it is outside the program, and nothing is known of its prototype. */
    boolean isStranger;

    /** The column of a table that holds its address, or 0. */
    long column;

    /** Whether it or one of its callees walks up the chain of frames. */
    boolean exposed;

    /** Whether it or one of its callees calls an import, as compiled code mostly does. */
    boolean callsLibrary;

    /** The unusual results that a caller reads, and not as an uninitialised variable, where no function between calls an import. */
    RegisterSet privateResults = RegisterSet.NONE;

    /** What lifted code may change on a path that returns, in whole registers. */
    RegisterSet writes = RegisterSet.NONE;
    /** What a compiler takes a call to destroy. */
    RegisterSet clobbers = RegisterSet.NONE;
    /** What foreign code may destroy during a call, so that it hardly carries a result. */
    RegisterSet destroys = RegisterSet.NONE;
    /** The result registers that may hold a value of its own when it returns. */
    RegisterSet produces = RegisterSet.NONE;
    /** What may be other than zero when it returns. */
    RegisterSet fills = RegisterSet.NONE;

    /** The inputs that some caller may have defined. */
    RegisterSet given = RegisterSet.NONE;

    /** The inputs that some caller sets, and does not read before the call. */
    RegisterSet intended = RegisterSet.NONE;

    /** The arguments that it reads. */
    RegisterSet needs = RegisterSet.NONE;
    /** The arguments that it only hands on. */
    RegisterSet passes = RegisterSet.NONE;
    /** The results that a caller reads. */
    RegisterSet neededResults = RegisterSet.NONE;
    /** The results that callers only hand on. */
    RegisterSet passedResults = RegisterSet.NONE;

    /** What {@link Intentions} takes the source's prototype to have had. */
    Prototype.Source source = Prototype.RegisterRoles.UNKNOWN.source();

    /** Whether the running fixed point has to look at it again. */
    boolean stale;

    Routine(long entry, Summary summary) {
        this.entry = entry;
        this.summary = summary;
    }

    /** A callee outside the program, or an unknown one. */
    static Routine external(Effect effect, RegisterSet scratch) {
        Routine routine = new Routine(NO_ENTRY, NO_CODE);
        routine.writes = effect.writes();
        routine.produces = effect.writes();
        routine.clobbers = effect.writes().or(scratch);
        routine.fills = effect.writes();
        routine.destroys = scratch;
        routine.needs = effect.reads();
        routine.passes = effect.passes();
        return routine;
    }

    boolean isExternal() {
        return entry == NO_ENTRY;
    }

    void joinCallersOfCallees() {
        for (Routine callee : callees) {
            if (callee != null
                    && (callee.callers.isEmpty()
                            || !callee.callers.get(callee.callers.size() - 1).equals(this))) {
                callee.callers.add(this);
            }
        }
    }

    void markCallersStale() {
        for (Routine caller : callers) {
            caller.stale = true;
        }
    }
}
