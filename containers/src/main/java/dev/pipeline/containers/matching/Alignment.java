package dev.pipeline.containers.matching;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Which instructions of two builds of a function correspond. Runs of instructions that occur once in each are anchors, and each
 * grows in both directions while the instructions are the same (Heckel, "A technique for isolating differences between files", 1978).
 */
public final class Alignment {
    private static final int ANCHOR_LENGTH = 3;
    private static final int NONE = -1;

    private final Fingerprint older;
    private final Fingerprint newer;

    /** The new place of each old instruction. */
    private final int[] places;

    private final BitSet taken = new BitSet();

    private Alignment(Fingerprint older, Fingerprint newer) {
        this.older = older;
        this.newer = newer;
        places = new int[older.instructions().length];
        Arrays.fill(places, NONE);
    }

    public static Alignment of(Fingerprint older, Fingerprint newer) {
        Alignment alignment = new Alignment(older, newer);
        if (!Arrays.equals(older.instructions(), newer.instructions())) {
            Map<Integer, Integer> anchors = anchorsOf(newer.instructions());
            anchorsOf(older.instructions()).forEach((run, place) -> {
                int other = anchors.getOrDefault(run, NONE);
                if (place != NONE && other != NONE) {
                    alignment.grow(place, other, 1);
                    alignment.grow(place - 1, other - 1, -1);
                }
            });
        }
        alignment.grow(0, 0, 1);
        return alignment;
    }

    /** The new address of the instruction at an old one. */
    public Optional<Long> addressOf(long address) {
        return IntStream.range(0, places.length)
                .filter(i -> older.addressOf(i) == address && places[i] != NONE)
                .mapToObj(i -> newer.addressOf(places[i]))
                .findFirst();
    }

    /** How much of the old function is still there, from 0 to 1. */
    public double share() {
        return (double) taken.cardinality() / Math.max(1, places.length);
    }

    /** What corresponding instructions refer to: the old address and the new. */
    public List<Map.Entry<Long, Long>> targets() {
        Map<Integer, List<Long>> newTargets = targetsOf(newer);
        List<Map.Entry<Long, Long>> both = new ArrayList<>();
        targetsOf(older).forEach((place, own) -> {
            List<Long> others = newTargets.getOrDefault(places[place], List.of());
            IntStream.range(0, own.size() == others.size() ? own.size() : 0)
                    .forEach(i -> both.add(Map.entry(own.get(i), others.get(i))));
        });
        return both;
    }

    private static Map<Integer, List<Long>> targetsOf(Fingerprint function) {
        return function.uses().stream()
                .collect(Collectors.groupingBy(
                        Fingerprint.Use::instruction,
                        TreeMap::new,
                        Collectors.mapping(Fingerprint.Use::target, Collectors.toList())));
    }

    private static Map<Integer, Integer> anchorsOf(int[] instructions) {
        Map<Integer, Integer> places = new LinkedHashMap<>();
        for (int i = 0; i + ANCHOR_LENGTH <= instructions.length; i++) {
            places.merge(
                    Arrays.hashCode(Arrays.copyOfRange(instructions, i, i + ANCHOR_LENGTH)), i, (one, other) -> NONE);
        }
        return places;
    }

    private void grow(int from, int to, int step) {
        for (int i = from, j = to;
                i >= 0
                        && j >= 0
                        && i < places.length
                        && j < newer.instructions().length
                        && places[i] == NONE
                        && !taken.get(j)
                        && older.instructions()[i] == newer.instructions()[j];
                i += step, j += step) {
            places[i] = j;
            taken.set(j);
        }
    }
}
