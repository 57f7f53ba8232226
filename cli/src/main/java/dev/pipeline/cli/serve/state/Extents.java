package dev.pipeline.cli.serve.state;

import dev.pipeline.containers.cfg.Block;
import dev.pipeline.containers.cfg.Cfg;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** Which function an address lies in. */
final class Extents {
    private record Stretch(long end, long function) {}

    private final NavigableMap<Long, Stretch> code = new TreeMap<>();

    void add(Cfg cfg) {
        long start = cfg.blocks().firstKey();
        long end = start;
        for (Block block : cfg.blocks().values()) {
            if (block.start() > end) {
                start = block.start();
            }
            end = Math.max(end, block.end());
            code.put(start, new Stretch(end, cfg.entry()));
        }
    }

    Optional<Long> ownerOf(long address) {
        return Optional.ofNullable(code.floorEntry(address))
                .map(Map.Entry::getValue)
                .filter(stretch -> address < stretch.end())
                .map(Stretch::function);
    }
}
