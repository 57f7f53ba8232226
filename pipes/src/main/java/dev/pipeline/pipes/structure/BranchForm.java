package dev.pipeline.pipes.structure;

import static dev.pipeline.containers.graph.DepthFirst.NONE;

/**
 * How a two-way branch is written.
 *
 * @param first the target that stands in the {@code if}
 * @param leavesEarly whether the second target comes after the {@code if}, and not in an {@code else}
 */
record BranchForm(int first, int second, boolean leavesEarly) {
    private static final int SHORT_STRETCH = 2;

    /** One side of the branch. A jump weighs nothing. */
    private record Side(int target, boolean isInline, int weight, boolean fallsOn, boolean needsGoto) {}

    static BranchForm of(Placement<?> placement, Node<?> branch, Surroundings here) {
        Side taken = side(placement, branch.id, branch.successors.get(0), here);
        Side passed = side(placement, branch.id, branch.successors.get(1), here);
        if (placement.detached.get(taken.target)) {
            return early(taken, passed);
        }
        // Compilers put the source's first branch right after the test, and jump to the other.
        Side light = taken.weight < passed.weight ? taken : passed;
        Side heavy = taken.weight < passed.weight ? passed : taken;
        if (light.fallsOn != heavy.fallsOn) {
            return light.fallsOn ? early(heavy, light) : early(light, heavy);
        }
        if (!light.fallsOn) {
            boolean sharesGoto =
                    light.needsGoto && heavy.isInline && placement.dominance.leadsTo(heavy.target, light.target);
            boolean endsLoop = !heavy.isInline && heavy.target == here.afterBreak().node;
            return sharesGoto || endsLoop ? early(heavy, light) : early(light, heavy);
        }
        if (heavy.weight > Placement.LONG_STRETCH && light.weight <= SHORT_STRETCH && canLeave(placement, here)) {
            return early(light, heavy);
        }
        return light.isInline
                ? new BranchForm(light.target, heavy.target, false)
                : new BranchForm(heavy.target, light.target, false);
    }

    private static BranchForm early(Side first, Side second) {
        return new BranchForm(first.target, second.target, true);
    }

    private static boolean canLeave(Placement<?> placement, Surroundings here) {
        int next = here.next().node;
        return next != NONE
                && (here.hasKeywordFor(next) || placement.graph.node(next).isShortExit());
    }

    private static Side side(Placement<?> placement, int from, Node<?> to, Surroundings here) {
        int next = here.next().node;
        Dominance dominance = placement.dominance;
        return placement.isInline(from, to.id)
                ? new Side(to.id, true, dominance.weightOf(to.id), dominance.leadsTo(to.id, next), false)
                : new Side(to.id, false, 0, to.id == next, !here.hasKeywordFor(to.id) && !to.isShortExit());
    }
}
