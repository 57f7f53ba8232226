package dev.pipeline.containers.matching;

import java.util.List;
import java.util.Map;

/**
 * What a function looks like without its addresses.
 *
 * @param instructions a hash of each, in the order of their addresses and without padding
 * @param offsets of each from the entry
 * @param code a hash of all those, with where each jump leads and the strings and constants that are used
 * @param uses in the order of the instructions
 * @param features hashes of what another build of it is likely to share, with how often each occurs
 * @param symbol empty if it has none
 */
@SuppressWarnings("ArrayRecordComponent")
public record Fingerprint(
        long entry,
        String symbol,
        int[] instructions,
        int[] offsets,
        long code,
        List<Use> uses,
        Map<Long, Integer> features) {
    /** An instruction, by its place in the function, that leads to another function or to data. */
    public record Use(int instruction, long target) {}

    public long addressOf(int instruction) {
        return entry + offsets[instruction];
    }
}
