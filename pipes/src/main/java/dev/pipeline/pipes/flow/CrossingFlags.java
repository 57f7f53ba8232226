package dev.pipeline.pipes.flow;

import dev.pipeline.containers.cfg.Block;
import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.model.Outline;
import dev.pipeline.pipes.flow.cfg.LiveFlags;
import dev.pipeline.pipes.flow.program.AddressSet;
import dev.pipeline.pipes.flow.program.Program;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.Semantics;
import dev.pipeline.pipes.track.DecodedBlock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Finds the flags that cross calls and returns, so that the lifter stores those and no others. It is liveness over the
 * whole program: a function's entry tells its callers what to set, and the code after a call tells the callee what to
 * leave. Compilers never do either, so it starts from the few functions that do, and most often from none.
 *
 * <p>A shift by a register keeps the flags when its count is 0. Nothing relies on that across a call, so here any flag
 * that an instruction may write counts as dead before it.
 */
final class CrossingFlags {
    /** Stands for every function that a pointer names. */
    private static final long ANY = Instruction.NONE;

    private final Program program;
    private final Map<Long, Body> bodies;
    private final AddressSet pointedTo;

    /** By a function's entry: what it reads from its callers, and what they read from it. */
    private final Map<Long, Integer> taken = new HashMap<>();

    private final Map<Long, Integer> wanted = new HashMap<>();
    private final Map<Long, List<Long>> callers = new HashMap<>();
    private final NavigableSet<Long> work = new TreeSet<>();

    private CrossingFlags(Program program, Map<Long, Body> bodies, AddressSet pointedTo) {
        this.program = program;
        this.bodies = bodies;
        this.pointedTo = pointedTo;
    }

    static boolean areTakenBy(long entry, Map<Long, DecodedBlock> blocks) {
        LiveFlags live = new LiveFlags(blocks, Semantics.Flags::written, block -> 0);
        return live.at(entry) != 0
                || blocks.values().stream()
                        .anyMatch(block -> block.last().isCall()
                                && live.after(block.exit.edges().get(0)) != 0);
    }

    /** Writes the result into the outlines. */
    static void solve(Program program, Map<Long, Body> bodies, AddressSet pointedTo) {
        CrossingFlags flags = new CrossingFlags(program, bodies, pointedTo);
        bodies.values().stream().filter(body -> body.takesFlags).forEach(body -> flags.work.add(body.entry));
        if (!flags.work.isEmpty()) {
            bodies.values().forEach(flags::joinCallers);
        }
        for (Long entry = flags.work.pollFirst(); entry != null; entry = flags.work.pollFirst()) {
            Optional.ofNullable(bodies.get(entry)).ifPresent(flags::visit);
        }
    }

    private void joinCallers(Body body) {
        Stream.of(body.called, body.tailCalled, body.callsIndirectly ? Set.of(ANY) : Set.<Long>of())
                .flatMap(Set::stream)
                .forEach(callee -> callers.computeIfAbsent(callee, unused -> new ArrayList<>())
                        .add(body.entry));
    }

    private void visit(Body body) {
        Cfg outline = body.outline.decode(Cfg.CONTAINER);
        program.effort.spend(outline.blocks().size(), body.entry);
        Map<Long, DecodedBlock> blocks = DecodedBlock.of(outline, region -> program.memory.decoderAt(region.start()));
        LiveFlags live = new LiveFlags(
                blocks,
                Semantics.Flags::written,
                block -> outline.block(block.start).flagsOut());
        int returned =
                wanted.getOrDefault(body.entry, 0) | (pointedTo.contains(body.entry) ? wanted.getOrDefault(ANY, 0) : 0);
        NavigableMap<Long, Block> updated = new TreeMap<>();
        for (DecodedBlock block : blocks.values()) {
            int out = 0;
            for (Edge edge : block.exit.edges()) {
                out |= cross(edge, edge instanceof Edge.FunctionCall ? live.after(edge) : returned);
            }
            updated.put(block.start, block.toOutline(block.exit, out));
        }
        if (!updated.equals(outline.blocks())) {
            body.outline = Outline.of(Cfg.CONTAINER, new Cfg(body.entry, updated));
            work.add(body.entry);
        }
        for (long name : pointedTo.contains(body.entry) ? List.of(body.entry, ANY) : List.of(body.entry)) {
            if (grow(taken, name, live.at(body.entry))) {
                work.addAll(callers.getOrDefault(name, List.of()));
            }
        }
    }

    /** Gives what must be set before an edge. A callee may leave a flag alone, so that includes what is read afterwards. */
    private int cross(Edge edge, int afterwards) {
        Callee callee = edge.called().orElse(null);
        if (callee == null || callee instanceof Callee.Imported) {
            return edge instanceof Edge.Return ? afterwards : 0;
        }
        long name = callee instanceof Callee.Local local ? local.entry() : ANY;
        if (grow(wanted, name, afterwards)) {
            work.addAll(
                    name == ANY
                            ? bodies.keySet().stream()
                                    .filter(pointedTo::contains)
                                    .toList()
                            : List.of(name));
        }
        return afterwards | taken.getOrDefault(name, 0);
    }

    private static boolean grow(Map<Long, Integer> sets, long name, int flags) {
        int before = sets.getOrDefault(name, 0);
        sets.put(name, before | flags);
        return (flags & ~before) != 0;
    }
}
