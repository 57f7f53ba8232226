package dev.pipeline.pipes.compile;

import dev.pipeline.containers.llvm.IrBlock;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.kinds.ir.LiftedIr;
import java.util.List;

/**
 * The original's compiler has laid each function out by what it knew, often from a profile: the likely way falls through, and cold code lies
 * before the rest. This hands that on to LLVM, which would otherwise scatter the hot blocks and spill in them.
 */
final class BranchWeights {
    private static final int FALLS_THROUGH = 5;
    private static final int STAYS_HOT = 2000;

    private BranchWeights() {}

    static void set(IrFunction function, long entry) {
        for (IrBlock block : function.blocks()) {
            IrInstruction branch = block.terminator();
            List<Long> targets = block.successors().stream()
                    .flatMap(next -> LiftedIr.startOf(next).stream())
                    .toList();
            long at = branch.address();
            if (branch.is(Opcode.BR) && targets.size() == 2 && at >= entry) {
                int lower = targets.get(0) < targets.get(1) ? 0 : 1;
                int[] weights = {1, 1};
                if (targets.get(lower) < entry) {
                    weights[1 - lower] = STAYS_HOT;
                } else if (targets.get(lower) > at) {
                    weights[lower] = FALLS_THROUGH;
                } else {
                    continue;
                }
                branch.setBranchWeights(weights);
            }
        }
    }
}
