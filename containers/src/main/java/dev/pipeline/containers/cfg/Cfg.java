package dev.pipeline.containers.cfg;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.model.Range;
import dev.pipeline.engine.Container;
import dev.pipeline.engine.Selector;
import dev.pipeline.engine.bytes.Codec;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A function's blocks, by their start. They may overlap, as after a jump over a prefix, but share no instruction.
 */
public record Cfg(long entry, NavigableMap<Long, Block> blocks) {
    /** Decoding stops just past this many. The callers take the function to return, and collect-cfg fails it. */
    public static final int MAX_INSTRUCTIONS = 1_000_000;

    /** Blocks that lie closer than this, with padding or dead code between them, still make one region. */
    private static final long REGION_GAP = 256;

    /** Each region's passes look at the whole function, so one in more pieces than this bridges wider gaps. */
    private static final int MAX_REGIONS = 32;

    public static final Selector<Cfg, List<Range>> REGIONS = Codec.selector("regions", (cfg, unused) -> cfg.regions());

    public static final Container<Cfg> CONTAINER = Codec.of(Cfg.class, List.of(REGIONS));

    public Block block(long start) {
        return requireNonNull(blocks.get(start), "an edge leads to no block");
    }

    public Stream<Edge> edges() {
        return blocks.values().stream().flatMap(block -> block.exit().edges().stream());
    }

    /** The function's contiguous chunks, in address order: its body, and cold parts if it has any. */
    public List<Range> regions() {
        List<Range> regions = regions(REGION_GAP);
        for (long gap = 2 * REGION_GAP; regions.size() > MAX_REGIONS; gap *= 2) {
            regions = regions(gap);
        }
        return regions;
    }

    private List<Range> regions(long gap) {
        List<Range> regions = new ArrayList<>();
        long start = blocks.firstKey();
        long end = start;
        for (Block block : blocks.values()) {
            if (block.start() - end >= gap) {
                regions.add(new Range(start, end));
                start = block.start();
            }
            end = Math.max(end, block.end());
        }
        regions.add(new Range(start, end));
        return regions;
    }

    /** The calls that a table of handlers covers, by their address. */
    public SortedMap<Long, Edge.Handling> handledCalls() {
        SortedMap<Long, Edge.Handling> calls = new TreeMap<>();
        for (Block block : blocks.values()) {
            if (block.exit().edges().get(0) instanceof Edge.FunctionCall call) {
                call.handling().ifPresent(handling -> calls.put(block.last(), handling));
            }
        }
        return calls;
    }
}
