package dev.pipeline.pipes.abi;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.cfg.Block;
import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.containers.model.Layout;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.Architectures;
import dev.pipeline.pipes.machine.Effect;
import dev.pipeline.pipes.track.DecodedBlock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes a function's {@link Summary}: finds the paths that return, the registers that are saved and restored, and what each call can pass. */
final class Summarizer {

    private final Inputs inputs;
    private final Layout layout;
    private final Architecture architecture;
    private final RegisterClasses classes;
    private final Cfg cfg;
    private final Map<Long, DecodedBlock> blocks;
    private final FrameUse frame;
    private final List<Sketch> sketches;

    private Summarizer(Key key, Inputs inputs) {
        this.inputs = inputs;
        cfg = inputs.read(Kinds.CFG, key);
        layout = inputs.read(Kinds.MODEL, Key.WHOLE, Model.LAYOUT, "");
        architecture = Architectures.of(layout);
        classes = RegisterClasses.of(architecture);
        blocks = DecodedBlock.of(cfg, architecture.instructionSet(), inputs);
        frame = FrameUse.of(cfg.entry(), blocks, architecture);
        RegisterSet savable = classes.calleeSaved.or(frame.privatelySaved().minus(classes.integers));
        sketches = Sketch.of(
                cfg,
                block -> BlockUse.of(requireNonNull(blocks.get(block.start())), classes, savable, frame.inFrame),
                BlockUse.of(Effect.of(
                        RegisterSet.NONE, RegisterSet.NONE, classes.cpu.setOf(classes.convention.exception()))));
    }

    static Summary summarize(Key key, Inputs inputs) {
        Summarizer summarizer = new Summarizer(key, inputs);
        summarizer.markPathsToReturn();
        summarizer.followWrites();
        return summarizer.summary();
    }

    private void markPathsToReturn() {
        for (boolean again = true; again; ) {
            again = false;
            for (int i = sketches.size() - 1; i >= 0; i--) {
                Sketch sketch = sketches.get(i);
                boolean leads = sketch.returns;
                for (Sketch next : sketch.successors) {
                    leads |= next.leadsToReturn;
                }
                again |= leads != sketch.leadsToReturn;
                sketch.leadsToReturn = leads;
            }
        }
    }

    private void followWrites() {
        for (boolean again = true; again; ) {
            again = false;
            for (Sketch sketch : sketches) {
                RegisterSet changed = changedAfter(sketch);
                for (Sketch next : sketch.successors) {
                    again |= next.index <= sketch.index && !next.changed.containsAll(changed);
                    next.changed = next.changed.or(changed);
                }
            }
        }
    }

    private RegisterSet changedAfter(Sketch sketch) {
        return sketch.changed
                .or(sketch.use.effect().writes())
                .minus(sketch.use.reloaded())
                .or(sketch.callee == null ? RegisterSet.NONE : classes.scratch);
    }

    private Summary summary() {
        RegisterSet saved = RegisterSet.NONE;
        RegisterSet savedForReturn = RegisterSet.NONE;
        RegisterSet reloaded = RegisterSet.NONE;
        RegisterSet changed = RegisterSet.NONE;
        RegisterSet forwarded = RegisterSet.NONE;
        RegisterSet readOnEntry = RegisterSet.NONE;
        RegisterSet kept = frame.privatelySaved();
        for (Sketch sketch : sketches) {
            RegisterSet stored = sketch.use.stored().minus(sketch.changed);
            readOnEntry = readOnEntry
                    .or(sketch.use.effect().reads().minus(sketch.changed))
                    .or(stored.and(classes.vectors));
            saved = saved.or(stored);
            if (sketch.leadsToReturn) {
                savedForReturn = savedForReturn.or(stored);
                reloaded = reloaded.or(sketch.use.reloaded());
            }
            if (sketch.returns) {
                changed = changed.or(changedAfter(sketch));
                kept = kept.and(sketch.use.reloaded())
                        .minus(classes.cpu.whole(kept.minus(sketch.use.fresh()).minus(classes.tops)));
            }
            if (sketch.returns && sketch.callee != null) {
                forwarded = forwarded.or(classes.vectorCount
                        .minus(sketch.changed)
                        .minus(sketch.use.effect().writes()));
            }
        }
        RegisterSet restored = savedForReturn.and(reloaded).minus(changed);
        kept = kept.and(restored);
        // What goes to the stack and does not come back was not put there to be saved.
        RegisterSet used =
                savedForReturn.minus(restored).and(classes.calleeSaved.or(classes.rarelySaved.minus(classes.integers)));
        List<Summary.Node> nodes = new ArrayList<>();
        for (Sketch sketch : sketches) {
            RegisterSet stored = sketch.use.stored().minus(sketch.index == 0 ? kept : RegisterSet.NONE);
            RegisterSet read = stored.and(frame.reread().or(sketch.leadsToReturn ? used : RegisterSet.NONE));
            nodes.add(node(sketch, Effect.of(read, stored, RegisterSet.NONE)));
        }
        boolean isVariadic = readOnEntry.containsAll(classes.variadicMark) || frame.fillsArgumentList();
        return new Summary(
                nodes,
                saved,
                restored,
                classes.calleeSaved.or(kept),
                forwarded,
                nodes.get(0)
                        .effect()
                        .reads()
                        .or(readOnEntry.and(classes.calleeSaved).minus(saved)),
                isVariadic,
                isVariadic ? Prologue.savedSideBySide(cfg.entry(), blocks, architecture) : RegisterSet.NONE,
                Prologue.isUnoptimized(cfg.entry(), blocks, architecture),
                blocks.values().stream().anyMatch(block -> BlockUse.usesLanes(block, classes)),
                stackedResults(),
                StackSummary.of(
                        cfg,
                        frame.stackArguments(),
                        frame.takesArgumentAddress(readOnEntry.intersects(classes.lastArguments)),
                        (callee, site) -> variadicCall(callee, site).leavesRegisters(classes)));
    }

    private Summary.Node node(Sketch sketch, Effect saving) {
        Summary.Fate fate = sketch.returns
                ? Summary.Fate.RETURNS
                : sketch.leadsToReturn ? Summary.Fate.LEADS_TO_RETURN : Summary.Fate.NEVER_RETURNS;
        VariadicCall call = sketch.callee == null ? VariadicCall.UNKNOWN : variadicCall(sketch.callee, sketch.site);
        return new Summary.Node(
                saving.then(sketch.use.effect()).then(Effect.of(call.read(), RegisterSet.NONE, RegisterSet.NONE)),
                Optional.ofNullable(sketch.callee),
                call.offered(),
                sketch.use.fresh(),
                sketch.use.leftover().or(wipedGuard(sketch)),
                sketch.successorIndexes(),
                fate);
    }

    /** A compiler may clear the register in which it has compared the stack protector's secret. That looks like a second result, and is none. */
    private RegisterSet wipedGuard(Sketch sketch) {
        Effect effect = sketch.use.effect();
        return sketch.successors.stream()
                        .anyMatch(next -> next.callee instanceof Callee.Imported imported
                                && imported.name().equals("__stack_chk_fail"))
                ? classes.secondResults.and(effect.writes()).minus(classes.cpu.whole(effect.fills()))
                : RegisterSet.NONE;
    }

    private VariadicCall variadicCall(Callee callee, long site) {
        return frame.callAt(site)
                .map(call -> VariadicCall.of(callee, call, classes, layout, inputs))
                .orElse(VariadicCall.UNKNOWN);
    }

    /** The count that all returns agree on. Without one, the results stay on the CPU's stack, which is right too. */
    private int stackedResults() {
        int agreed = -1;
        for (Block block : cfg.blocks().values()) {
            if (block.exit() instanceof Exit.Always always && always.edge() instanceof Edge.Return back) {
                agreed = agreed < 0 || agreed == back.stackedResults() ? back.stackedResults() : 0;
            }
        }
        return Math.max(agreed, 0);
    }
}
