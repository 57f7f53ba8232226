package dev.pipeline.pipes.c.read;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.cfg.Block;
import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.pipes.arch.CallingConvention;
import dev.pipeline.pipes.arch.Placement;
import dev.pipeline.pipes.c.program.Program;
import dev.pipeline.pipes.c.program.SourceImports;
import dev.pipeline.pipes.c.program.SourceSignature;
import dev.pipeline.pipes.machine.CpuState;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Which argument registers hold something on every path to a call. That is all that a callee of unknown prototype can have been given. */
final class SetRegisters {
    private final Program program;

    private final CpuState cpu;
    private final Map<Long, RegisterSet> before = new HashMap<>();
    private final Map<Long, RegisterSet> atCalls = new HashMap<>();
    private final Map<Long, RegisterSet> unread = new HashMap<>();
    private final Deque<Long> pending = new ArrayDeque<>();

    SetRegisters(Program program) {
        this.program = program;

        cpu = program.architecture().cpuState();
        Cfg cfg = program.cfgOf(program.entry());
        CallingConvention convention = program.architecture().convention();
        SourceSignature own = program.signatureOf(program.entry());
        reach(
                cfg.entry(),
                setOf(own.placement().parameters().stream()
                                .flatMap(List::stream)
                                .toList())
                        .or(cpu.setOf(own.placement().resultAddress().stream().toList())));
        while (!pending.isEmpty()) {
            Block block = cfg.block(pending.pop());
            RegisterSet set = requireNonNull(before.get(block.start())).or(block.writes());
            for (Edge edge : block.exit().edges()) {
                if (edge.called().isPresent()) {
                    atCalls.put(block.last(), set);
                    unread.put(block.last(), block.unread());
                }
                if (edge instanceof Edge.DirectBranch branch) {
                    // A computed jump may have a target that is only suspected, in the middle of a call's preparation.
                    Map.Entry<Long, Block> above = cfg.blocks().lowerEntry(branch.target());
                    boolean isFallenInto = block.exit() instanceof Exit.Table
                            && above != null
                            && above.getValue().end() == branch.target()
                            && above.getValue().exit().edges().equals(List.of(new Edge.DirectBranch(branch.target())));
                    reach(branch.target(), isFallenInto ? RegisterSet.ALL : set);
                } else if (edge instanceof Edge.FunctionCall call) {
                    call.returnsTo().ifPresent(next -> reach(next, after(call.callee(), set, block)));
                    call.landingPad().ifPresent(pad -> reach(pad, cpu.setOf(convention.exception())));
                }
            }
        }
    }

    boolean isSet(long call, String register) {
        return atCalls.getOrDefault(call, RegisterSet.NONE).intersects(cpu.setOf(register));
    }

    /** Whether the call's own block sets it and does not use it. */
    boolean isFresh(long call, String register) {
        return unread.getOrDefault(call, RegisterSet.NONE).intersects(cpu.setOf(register));
    }

    /** An unknown function is taken to return a word, and a floating-point number only if it seems to have been given one. */
    private RegisterSet after(Callee callee, RegisterSet set, Block block) {
        CallingConvention convention = program.architecture().convention();
        Optional<Long> own =
                callee instanceof Callee.Imported imported ? program.definitionOf(imported.name()) : Optional.empty();
        if (own.isPresent()) {
            return setOf(program.signatureOf(own.get()).placement().result());
        }
        if (callee instanceof Callee.Local local) {
            return set.minus(program.prototypeOf(local.entry()).roles().written())
                    .minus(program.prototypeOf(local.entry()).roles().clobbered())
                    .or(setOf(program.signatureOf(local.entry()).placement().result()));
        }
        Optional<SourceSignature> known = callee instanceof Callee.Imported imported
                ? Optional.of(new SourceImports(program).of(imported.name()))
                        .filter(each -> !each.type().equals(Basic.CODE))
                : Optional.empty();
        return known.map(each -> setOf(each.placement().result()))
                .orElse(cpu.setOf(convention.vectors().get(0))
                        .and(callee instanceof Callee.Imported ? block.unread() : set)
                        .or(cpu.setOf(convention.maximal().returns().get(0))));
    }

    private RegisterSet setOf(List<Placement.Piece> pieces) {
        return cpu.setOf(pieces.stream().map(Placement.Piece::register).toList());
    }

    private void reach(long start, RegisterSet set) {
        RegisterSet old = before.get(start);
        if (!before.merge(start, cpu.whole(set), RegisterSet::and).equals(old)) {
            pending.add(start);
        }
    }
}
