package dev.pipeline.pipes.track;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.machine.Instruction;
import java.util.Map;
import java.util.PriorityQueue;

/**
 * Follows values and stack offsets through a function: a forward data-flow analysis that carries {@link State}s along the
 * edges until none changes (Kildall, "A unified approach to global program optimization", 1973). Blocks may be added as it goes.
 */
public final class Tracker {
    /** Sees each instruction with the state before it, as often as that changes. The last time is the fixed point. */
    public interface Observer {
        /** At a block's last instruction, it may change the block's exit and add the blocks that this leads to. */
        void before(Instruction instruction, State state, DecodedBlock block);
    }

    private final Map<Long, DecodedBlock> blocks;
    private final Observer observer;
    private final PriorityQueue<DecodedBlock> queue = new PriorityQueue<>();

    public Tracker(Map<Long, DecodedBlock> blocks, Observer observer) {
        this.blocks = blocks;
        this.observer = observer;
    }

    /** Runs to the fixed point from a function's entry. */
    public void run(long entry, Architecture architecture) {
        enter(entry, State.onEntry(architecture));
        settle();
    }

    public void revisit(DecodedBlock block) {
        if (block.state != null && !block.queued) {
            block.queued = true;
            queue.add(block);
        }
    }

    public void settle() {
        for (DecodedBlock block = queue.poll(); block != null; block = queue.poll()) {
            block.queued = false;
            State state = requireNonNull(block.state).copy();
            for (Instruction instruction : block.instructions) {
                observer.before(instruction, state, block);
                state.run(instruction);
            }
            // A block that its own new edges have split is back in the queue.
            if (!block.queued) {
                leave(block, state);
            }
        }
    }

    private void enter(long start, State state) {
        DecodedBlock block = requireNonNull(blocks.get(start));
        if (block.state == null) {
            block.state = state.copy();
            revisit(block);
        } else if (block.state.join(state)) {
            revisit(block);
        }
    }

    private void leave(DecodedBlock block, State state) {
        if (block.exit instanceof Exit.Conditional conditional) {
            if (conditional.taken() instanceof Edge.DirectBranch branch) {
                State taken = state.copy();
                taken.assume(block.last(), true);
                enter(branch.target(), taken);
            }
            if (conditional.otherwise() instanceof Edge.DirectBranch branch) {
                state.assume(block.last(), false);
                enter(branch.target(), state);
            }
        } else if (block.exit instanceof Exit.Always always && always.edge() instanceof Edge.FunctionCall call) {
            call.returnsTo().ifPresent(next -> enter(next, state));
            call.landingPad().ifPresent(pad -> {
                state.pop(call.handling().orElseThrow().popped());
                enter(pad, state);
            });
        } else {
            for (long target : block.exit.successors()) {
                enter(target, state);
            }
        }
    }
}
