package dev.pipeline.pipes.matching;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Scores the unmatched functions of two builds against each other. A score is the weighted share of their features that both have,
 * and a rare feature weighs more. Only those that share a rare one are compared, so the time grows with their number and not its square.
 */
final class Similarity {
    /** A feature that more functions of a build have than this brings no candidates. */
    private static final int MOST_HOLDERS = 12;

    private static final int MOST_CANDIDATES = 12;

    /** What one side alone has, and no function of the other build, says less than what they plainly disagree on. */
    private static final double UNSEEN = 0.5;

    /** @param margin by how much it beats the best rival of either */
    record Candidate(long older, long newer, double score, double margin) {}

    private final Map<Long, Map<Long, Integer>> older = new LinkedHashMap<>();
    private final Map<Long, Map<Long, Integer>> newer = new LinkedHashMap<>();
    private final Map<Long, List<Long>> newHolders = new HashMap<>();
    private final Map<Long, Integer> oldHolders = new HashMap<>();
    private final Map<Long, Integer> frequencies;
    private final int functions;

    /** @param frequencies how many functions of both builds have each of their own features */
    Similarity(Build old, Build current, Map<Long, Integer> frequencies) {
        this.frequencies = frequencies;
        functions = old.functions.size() + current.functions.size();
        old.unmatched().forEach(each -> older.put(each.entry(), old.featuresOf(each)));
        current.unmatched().forEach(each -> newer.put(each.entry(), current.featuresOf(each)));
        older.values()
                .forEach(features -> features.keySet().forEach(feature -> oldHolders.merge(feature, 1, Integer::sum)));
        newer.forEach((entry, features) -> features.keySet()
                .forEach(feature -> newHolders
                        .computeIfAbsent(feature, unused -> new ArrayList<>())
                        .add(entry)));
    }

    /** The pairs in which each is the other's best. */
    List<Candidate> mutualBests() {
        Map<Long, Double> totals = new HashMap<>();
        newer.forEach((entry, features) -> totals.put(entry, totalOf(features)));
        List<Candidate> all = new ArrayList<>();
        older.forEach((entry, features) -> {
            double total = totalOf(features);
            for (long other : candidatesFor(features)) {
                double shared = shared(features, requireNonNull(newer.get(other)));
                all.add(new Candidate(entry, other, shared / (total + totals.getOrDefault(other, 0.0) - shared), 0));
            }
        });
        all.sort(Comparator.comparingDouble(Candidate::score).reversed());
        Map<Long, List<Candidate>> byOld = all.stream().collect(Collectors.groupingBy(Candidate::older));
        Map<Long, List<Candidate>> byNew = all.stream().collect(Collectors.groupingBy(Candidate::newer));
        List<Candidate> bests = new ArrayList<>();
        for (Candidate each : all) {
            List<List<Candidate>> rivals =
                    List.of(requireNonNull(byOld.get(each.older)), requireNonNull(byNew.get(each.newer)));
            if (rivals.stream().allMatch(some -> some.get(0).equals(each))) {
                double second = rivals.stream()
                        .filter(some -> some.size() > 1)
                        .mapToDouble(some -> some.get(1).score)
                        .max()
                        .orElse(0);
                bests.add(new Candidate(each.older, each.newer, each.score, each.score - second));
            }
        }
        return bests;
    }

    private List<Long> candidatesFor(Map<Long, Integer> features) {
        Map<Long, Double> evidence = new TreeMap<>();
        for (long feature : features.keySet()) {
            List<Long> holders = newHolders.getOrDefault(feature, List.of());
            if (holders.size() <= MOST_HOLDERS) {
                holders.forEach(holder -> evidence.merge(holder, weightOf(feature), Double::sum));
            }
        }
        return evidence.entrySet().stream()
                .sorted(Map.Entry.<Long, Double>comparingByValue().reversed())
                .limit(MOST_CANDIDATES)
                .map(Map.Entry::getKey)
                .toList();
    }

    private double totalOf(Map<Long, Integer> features) {
        return shared(features, features);
    }

    private double shared(Map<Long, Integer> one, Map<Long, Integer> other) {
        if (one.size() > other.size()) {
            return shared(other, one);
        }
        double sum = 0;
        for (Map.Entry<Long, Integer> feature : one.entrySet()) {
            int count = Math.min(feature.getValue(), other.getOrDefault(feature.getKey(), 0));
            sum += count == 0 ? 0 : weightOf(feature.getKey()) * Math.sqrt(count);
        }
        return sum;
    }

    private double weightOf(long feature) {
        int inOld = oldHolders.getOrDefault(feature, 0);
        int inNew = newHolders.getOrDefault(feature, List.of()).size();
        return Feature.sortOf(feature).weight
                * Math.log(1 + (double) functions / frequencies.getOrDefault(feature, inOld + inNew))
                * (inOld == 0 || inNew == 0 ? UNSEEN : 1);
    }
}
