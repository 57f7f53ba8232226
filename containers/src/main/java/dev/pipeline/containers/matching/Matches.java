package dev.pipeline.containers.matching;

import dev.pipeline.engine.Container;
import dev.pipeline.engine.bytes.Codec;
import java.util.List;
import java.util.NavigableMap;
import java.util.SortedMap;

/**
 * How the functions of an old build and a new one correspond.
 *
 * @param pairs by the old entry
 * @param data the new address of each global that matched code shows to have moved there
 */
public record Matches(
        SortedMap<Long, Pair> pairs, List<Long> added, List<Long> removed, NavigableMap<Long, Long> data) {
    public static final Container<Matches> CONTAINER = Codec.of(Matches.class);

    /**
     * One function in both.
     *
     * @param isSame whether its code differs only in addresses
     * @param isDoubtful whether the evidence is too thin to carry facts across
     */
    public record Pair(long older, long newer, boolean isSame, boolean isDoubtful) {}
}
