package dev.pipeline.pipes.abi;

import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.pipes.machine.Access;
import dev.pipeline.pipes.machine.Effect;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.Place;
import dev.pipeline.pipes.machine.Semantics;
import dev.pipeline.pipes.track.DecodedBlock;
import java.util.Set;

/**
 * What one block does to the registers, apart from the callee that it may end in.
 *
 * @param effect without what {@code stored} says
 * @param stored registers that it puts on the stack before it writes them, perhaps only to save them
 * @param reloaded registers that it leaves with a value from the stack
 * @param fresh registers that it writes and does not read again
 * @param leftover registers that it last writes only in passing: by a pop, a test of the stack protector, or a division
 */
record BlockUse(Effect effect, RegisterSet stored, RegisterSet reloaded, RegisterSet fresh, RegisterSet leftover) {
    static final BlockUse EMPTY = of(Effect.NONE);

    static BlockUse of(Effect effect) {
        return new BlockUse(effect, RegisterSet.NONE, RegisterSet.NONE, RegisterSet.NONE, RegisterSet.NONE);
    }

    /** @param savable the registers that a move to the frame may only save. Compilers push any register, to align the stack
     * @param inFrame the instructions that are known to access the frame, through whichever register */
    static BlockUse of(DecodedBlock block, RegisterClasses classes, RegisterSet savable, Set<Long> inFrame) {
        Effect sum = Effect.NONE;
        RegisterSet stored = RegisterSet.NONE;
        RegisterSet reloaded = RegisterSet.NONE;
        RegisterSet fresh = RegisterSet.NONE;
        RegisterSet leftover = RegisterSet.NONE;
        for (Instruction instruction : block.instructions) {
            Effect effect = instruction.semantics().effect();
            fresh = fresh.minus(effect.reads()).or(effect.writes());
            reloaded = reloaded.minus(effect.writes());
            leftover = leftover.minus(effect.writes()).or(leftoverOf(instruction, classes));
            for (Access access : instruction.semantics().accesses()) {
                boolean isPushed = access.place().use() == Place.Use.STACK;
                if (!isPushed
                        && !isInFrame(access, classes)
                        && !(inFrame.contains(instruction.address())
                                && access.sum().isPresent())) {
                    continue;
                }
                RegisterSet candidates = isPushed ? RegisterSet.ALL : savable;
                if (!access.writes()) {
                    reloaded = reloaded.or(candidates.and(classes.restoredBy(access, instruction)));
                    continue;
                }
                RegisterSet saved = candidates.and(classes.savedBy(access)
                        .map(csv -> classes.cpu.setOf(csv.name()))
                        .orElse(RegisterSet.NONE));
                // One that also gives the address is really read.
                saved = !isPushed && access.sum().orElseThrow().uses(classes.framePointer.number())
                        ? saved.minus(classes.cpu.setOf(classes.framePointer.name()))
                        : saved;
                stored = stored.or(saved.minus(sum.writes()));
                effect = new Effect(
                        effect.reads().minus(saved),
                        effect.passes().or(saved.and(sum.writes())),
                        effect.kills(),
                        effect.merges(),
                        effect.writes(),
                        effect.fills());
            }
            sum = sum.then(effect);
        }
        return new BlockUse(sum, stored, reloaded, fresh.minus(classes.tops), leftover);
    }

    /** A spill does not count, and nor does a store of what the block has itself loaded or cleared, as in a struct's copy. */
    static boolean usesLanes(DecodedBlock block, RegisterClasses classes) {
        RegisterSet own = RegisterSet.NONE;
        for (Instruction instruction : block.instructions) {
            Semantics semantics = instruction.semantics();
            RegisterSet read = semantics.effect().reads().and(classes.upperLanes);
            boolean isOwn = own.containsAll(read);
            if (!read.isEmpty()
                    && !semantics.onlyCopiesLanes()
                    && semantics.accesses().stream()
                            .noneMatch(access -> access.writes() && (isOwn || isInFrame(access, classes)))) {
                return true;
            }
            own = own.minus(semantics.effect().writes())
                    .or(isOwn ? semantics.effect().kills() : RegisterSet.NONE);
        }
        return false;
    }

    private static RegisterSet leftoverOf(Instruction instruction, RegisterClasses classes) {
        Semantics semantics = instruction.semantics();
        RegisterSet writes = semantics.effect().writes();
        for (Access access : semantics.accesses()) {
            if (access.place().use() == Place.Use.STACK
                    || (access.place().space() != 0 && semantics.flags().written() != 0)) {
                return writes;
            }
        }
        return writes.containsAll(classes.integerResults) && semantics.loads().isEmpty()
                ? classes.secondResults.and(writes)
                : RegisterSet.NONE;
    }

    private static boolean isInFrame(Access access, RegisterClasses classes) {
        return access.sum()
                .filter(sum -> sum.index() == Access.Sum.ABSENT
                        && (sum.base() == classes.cpu.stackPointer().number()
                                || sum.base() == classes.framePointer.number()))
                .isPresent();
    }
}
