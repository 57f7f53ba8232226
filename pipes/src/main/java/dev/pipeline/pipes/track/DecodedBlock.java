package dev.pipeline.pipes.track;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.cfg.Block;
import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.model.Range;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.engine.Inputs;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.machine.Effect;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.InstructionSet;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A block while an analysis works on it, with its instructions. The search for functions may still cut it short, or give it another exit. */
public final class DecodedBlock implements Comparable<DecodedBlock> {
    public final long start;
    public List<Instruction> instructions;
    public Exit exit;

    /** What holds at its start, once a {@link Tracker} has followed a path to it. */
    public @Nullable State state;

    boolean queued;

    public DecodedBlock(List<Instruction> instructions, Exit exit) {
        this.start = instructions.get(0).address();
        this.instructions = instructions;
        this.exit = exit;
    }

    /** Decodes a function's blocks, by their start and in that order. It reads the bytes by the region, since each read is recorded. */
    public static Map<Long, DecodedBlock> of(Cfg cfg, InstructionSet set, Inputs inputs) {
        return of(
                cfg,
                region -> set.decoder(Image.read(inputs, Kinds.BINARY, region.start(), region.size()), region.start()));
    }

    public static Map<Long, DecodedBlock> of(Cfg cfg, Function<Range, InstructionSet.Decoder> decoders) {
        Map<Long, DecodedBlock> blocks = new LinkedHashMap<>();
        for (Range region : cfg.regions()) {
            InstructionSet.Decoder decoder = decoders.apply(region);
            for (Block block : cfg.blocks().subMap(region.start(), region.end()).values()) {
                List<Instruction> instructions = new ArrayList<>();
                for (long at = block.start(); at <= block.last(); ) {
                    Instruction instruction =
                            decoder.decode(at, at == block.last() ? block.standsFor() : Optional.empty());
                    instructions.add(instruction);
                    at = instruction.end();
                }
                blocks.put(block.start(), new DecodedBlock(instructions, block.exit()));
            }
        }
        return blocks;
    }

    public Instruction last() {
        return instructions.get(instructions.size() - 1);
    }

    public long end() {
        return last().end();
    }

    /** Which of its instructions starts at the address, or -1. */
    public int indexOf(long address) {
        if (address > last().address()) {
            return -1;
        }
        int low = 0;
        int high = instructions.size() - 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (instructions.get(middle).address() < address) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return instructions.get(low).address() == address ? low : -1;
    }

    /** What holds before the last instruction. */
    public State stateAtLast() {
        State result = requireNonNull(state).copy();
        for (int i = 0; i < instructions.size() - 1; i++) {
            result.run(instructions.get(i));
        }
        return result;
    }

    /** Whether some path from one of its instructions on needs a value that the registers have there. It ends at a call. */
    public boolean needs(int from, RegisterSet registers, Map<Long, DecodedBlock> blocks) {
        record Path(DecodedBlock block, int from, RegisterSet held) {}
        Set<Path> seen = new HashSet<>();
        Deque<Path> pending = new ArrayDeque<>(List.of(new Path(this, from, registers)));
        while (!pending.isEmpty()) {
            Path path = pending.pop();
            RegisterSet held = path.held;
            for (Instruction instruction : path.block.instructions.subList(path.from, path.block.instructions.size())) {
                Effect effect = instruction.semantics().effect();
                if (effect.reads().intersects(held)) {
                    return true;
                }
                held = held.minus(effect.writes());
            }
            if (!held.isEmpty() && !path.block.last().isCall()) {
                for (long next : path.block.exit.successors()) {
                    Path further = new Path(requireNonNull(blocks.get(next)), 0, held);
                    if (seen.add(further)) {
                        pending.add(further);
                    }
                }
            }
        }
        return false;
    }

    public Block toOutline(Exit typed, int flagsOut) {
        return toBlock(typed, 0, flagsOut, 0, RegisterSet.NONE, RegisterSet.NONE);
    }

    public Block toBlock(Exit typed, int flagsIn, int flagsOut, int stacked, RegisterSet writes, RegisterSet unread) {
        return new Block(
                start, last().address(), end(), typed, last().standsFor(), flagsIn, flagsOut, stacked, writes, unread);
    }

    @Override
    public int compareTo(DecodedBlock other) {
        return Long.compare(start, other.start);
    }
}
