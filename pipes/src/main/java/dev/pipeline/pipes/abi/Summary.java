package dev.pipeline.pipes.abi;

import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.engine.Container;
import dev.pipeline.engine.bytes.Codec;
import dev.pipeline.pipes.machine.Effect;
import java.util.List;
import java.util.Optional;

/**
 * All that the solve needs of one function. It holds no constant and no address of a block, so most patches leave it as it is.
 *
 * @param nodes in reverse postorder, so the entry comes first
 * @param saved registers that it puts on the stack before it writes them
 * @param restored those of them that it has loaded again wherever it returns
 * @param preserved what its convention has it leave alone
 * @param forwarded registers that it leaves untouched up to a tail call
 * @param readFirst registers that it reads before its first branch, or that it should preserve and never saves. Compilers read uninitialised variables, but not so
 * @param variadic whether it stores argument registers that it may not have been given
 * @param unnamed the argument registers that it stores side by side, as for variable arguments
 * @param usesLanes whether it works on more than the lowest lane of a vector register
 * @param unoptimized whether it was built so that it stores its parameters in its frame, used or not
 */
record Summary(
        List<Node> nodes,
        RegisterSet saved,
        RegisterSet restored,
        RegisterSet preserved,
        RegisterSet forwarded,
        RegisterSet readFirst,
        boolean variadic,
        RegisterSet unnamed,
        boolean unoptimized,
        boolean usesLanes,
        int stackedResults,
        StackSummary stack) {
    static final Container<Summary> CONTAINER = Codec.of(Summary.class);

    /**
     * Code, then perhaps a call, then a branch or a return.
     *
     * @param offered all that the callee can be given, if it is variadic
     * @param fresh what the code writes and does not read again
     * @param leftover what it writes only in passing
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Node(
            Effect effect,
            Optional<Callee> callee,
            RegisterSet offered,
            RegisterSet fresh,
            RegisterSet leftover,
            int[] successors,
            Fate fate) {}

    /** Whether the caller sees what a node does. */
    enum Fate {
        RETURNS,
        LEADS_TO_RETURN,
        NEVER_RETURNS
    }

    Summary withoutNodes() {
        return new Summary(
                List.of(),
                saved,
                restored,
                preserved,
                forwarded,
                readFirst,
                variadic,
                unnamed,
                unoptimized,
                usesLanes,
                stackedResults,
                stack);
    }
}
