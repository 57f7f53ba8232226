package dev.pipeline.pipes.flow;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.containers.model.Range;
import dev.pipeline.pipes.flow.program.Extents;
import dev.pipeline.pipes.flow.program.Program;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.InstructionSet;
import dev.pipeline.pipes.machine.Semantics;
import dev.pipeline.pipes.track.DecodedBlock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The blocks of one function, decoded as edges reach them and split wherever one enters. Instructions may overlap, but
 * each is in one block only.
 */
public final class Graph {

    final NavigableMap<Long, DecodedBlock> nodes = new TreeMap<>();

    /** The addresses in the program that the instructions compute. */
    final NavigableSet<Long> references = new TreeSet<>();

    /** The pages of addresses that take two instructions. Those are among the references once values have been followed. */
    final Set<Long> pages = new HashSet<>();

    private final Program program;
    private final Exits exits;
    private final Deque<Long> pending = new ArrayDeque<>();
    private int count;

    /**
     * For each instruction, the blocks that were cut from one run of decoding. It is empty until two instructions
     * overlap, since before that the nearest block below an address is the only one that can hold it.
     */
    private final Map<Long, NavigableMap<Long, DecodedBlock>> runs = new HashMap<>();

    Graph(Program program, Exits exits) {
        this.program = program;
        this.exits = exits;
    }

    /** Adds all that these addresses lead to, and gives the blocks that were cut short. */
    List<DecodedBlock> reach(List<Long> starts) {
        List<DecodedBlock> cut = new ArrayList<>();
        pending.addAll(starts);
        for (Long start = pending.pollLast(); start != null; start = pending.pollLast()) {
            DecodedBlock holder = holding(start);
            if (holder == null) {
                decode(start);
            } else if (holder.start != start) {
                split(holder, start);
                cut.add(holder);
            }
        }
        return cut;
    }

    /** The block in which an instruction starts at this address. */
    @Nullable
    DecodedBlock holding(long address) {
        NavigableMap<Long, DecodedBlock> candidates = runs.isEmpty() ? nodes : runs.get(address);
        Map.Entry<Long, DecodedBlock> below = candidates == null ? null : candidates.floorEntry(address);
        return below != null && below.getValue().indexOf(address) >= 0 ? below.getValue() : null;
    }

    /** The bytes of its instructions, as few ranges. */
    List<Range> ranges() {
        List<Range> ranges = new ArrayList<>();
        long start = nodes.firstKey();
        long end = start;
        for (DecodedBlock node : nodes.values()) {
            if (node.start > end) {
                ranges.add(new Range(start, end));
                start = node.start;
            }
            end = Math.max(end, node.end());
        }
        ranges.add(new Range(start, end));
        return ranges;
    }

    /** The stated extents that hold any of its blocks. */
    List<Extents.Extent> extents() {
        List<Extents.Extent> found = new ArrayList<>();
        Long at = nodes.firstKey();
        while (at != null) {
            Extents.Extent extent = program.extents.at(at);
            if (extent != null) {
                found.add(extent);
            }
            at = nodes.ceilingKey(extent != null ? extent.range().end() : program.extents.nextStart(at));
        }
        return found;
    }

    private void decode(long start) {
        InstructionSet.Decoder decoder = program.memory.decoderAt(start);
        long limit = limitAfter(start);
        boolean isFixed = !program.isPositionIndependent();
        List<Instruction> instructions = new ArrayList<>();
        Instruction instruction;
        long at = start;
        Map.Entry<Long, DecodedBlock> below = nodes.lowerEntry(start);
        if (below != null && below.getValue().end() > start) {
            noteOverlap();
        }
        do {
            instruction = decoder.decode(at);
            instructions.add(instruction);
            refer(instruction.relativeAddress());
            if (instruction.has(Semantics.Trait.NAMES_PAGE)) {
                pages.add(instruction.relative());
            }
            if (isFixed) {
                refer(instruction.absoluteAddress());
            }
            at = instruction.end();
            if (limit < at) {
                noteOverlap();
                if (instruction.flow() == Semantics.Flow.NEXT) {
                    limit = limitAfter(at - 1);
                }
            }
        } while (++count <= Cfg.MAX_INSTRUCTIONS
                && instruction.flow() == Semantics.Flow.NEXT
                && instruction.standsFor().isEmpty()
                && at != limit
                && !program.entries.contains(at)
                && (runs.isEmpty() || !runs.containsKey(at)));
        program.effort.spend(instructions.size(), start);
        DecodedBlock node = new DecodedBlock(
                instructions,
                count <= Cfg.MAX_INSTRUCTIONS ? exits.of(instruction) : new Exit.Always(new Edge.Return(false, 0)));
        nodes.put(start, node);
        if (!runs.isEmpty()) {
            addRun(node);
        }
        pending.addAll(node.exit.successors());
    }

    private void noteOverlap() {
        if (runs.isEmpty()) {
            nodes.values().forEach(this::addRun);
        }
    }

    private void addRun(DecodedBlock node) {
        NavigableMap<Long, DecodedBlock> run = new TreeMap<>(Map.of(node.start, node));
        node.instructions.forEach(instruction -> runs.put(instruction.address(), run));
    }

    /** Where a block must end: at the next one, or with the code. */
    private long limitAfter(long address) {
        Long next = nodes.higherKey(address);
        long end = program.memory.endOfPart(address);
        return next == null ? end : Math.min(next, end);
    }

    void refer(long address) {
        if (address > 0 && program.memory.holds(address, 1)) {
            references.add(address);
        }
    }

    /** The halves are views, so that a split costs no copy. */
    private void split(DecodedBlock node, long address) {
        List<Instruction> instructions = node.instructions;
        int index = node.indexOf(address);
        DecodedBlock tail = new DecodedBlock(instructions.subList(index, instructions.size()), node.exit);
        nodes.put(address, tail);
        if (!runs.isEmpty()) {
            requireNonNull(runs.get(address)).put(address, tail);
        }
        node.instructions = instructions.subList(0, index);
        node.exit = new Exit.Always(new Edge.DirectBranch(address));
    }
}
