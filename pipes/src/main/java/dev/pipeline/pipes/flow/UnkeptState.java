package dev.pipeline.pipes.flow;

import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.CallingConvention;
import dev.pipeline.pipes.flow.cfg.StackedResults;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.Semantics;
import dev.pipeline.pipes.track.DecodedBlock;
import java.util.Map;

/** Finds the functions that depend on state which lifted code does not keep. Only hand-written assembly and a few rare instructions do. */
final class UnkeptState {
    private UnkeptState() {}

    static boolean isNeededBy(long entry, Map<Long, DecodedBlock> blocks, Architecture architecture) {
        CallingConvention convention = architecture.convention();
        StackedResults stack =
                new StackedResults(entry, blocks, convention.stackedResults().size());
        if (!stack.isBalanced()) {
            return true;
        }
        boolean usesStack = stack.usesStack();
        for (DecodedBlock block : blocks.values()) {
            RegisterSet status = RegisterSet.NONE;
            for (Instruction instruction : block.instructions) {
                Semantics semantics = instruction.semantics();
                if (instruction.has(Semantics.Trait.NEEDS_MACHINE_CODE)
                        // The status is kept only where the last operation on the stack was there to set it.
                        || (usesStack
                                && instruction.has(Semantics.Trait.SEES_REGISTER_STACK)
                                && !semantics.effect().passes().intersects(status))) {
                    return true;
                } else if (semantics.form().stackedNeed() != 0
                        || semantics.form().stackedChange() != 0) {
                    status = semantics.effect().writes();
                }
            }
            if (block.last().flow() == Semantics.Flow.SYSTEM_CALL) {
                RegisterSet leftOver = block.last()
                        .semantics()
                        .effect()
                        .writes()
                        .minus(architecture.cpuState().setOf(convention.integerResults()));
                if (block.needs(block.instructions.size(), leftOver, blocks)) {
                    return true;
                }
            }
        }
        return false;
    }
}
