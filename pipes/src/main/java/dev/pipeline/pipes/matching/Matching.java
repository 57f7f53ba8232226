package dev.pipeline.pipes.matching;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.matching.Alignment;
import dev.pipeline.containers.matching.Fingerprint;
import dev.pipeline.containers.matching.Fingerprints;
import dev.pipeline.containers.matching.Matches;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Matches two builds from the surest evidence down, as BinDiff does (Dullien and Rolles, "Graph-based comparison of executable
 * objects", 2005). First come symbols, and code that is the same and occurs once. Each match then tells of its callees, callers,
 * neighbours and globals, and those become features of the functions that are left, whose best pairs are taken at falling thresholds.
 */
final class Matching {
    /** Shorter code may well be the same by chance. */
    private static final int FEWEST_INSTRUCTIONS = 12;

    /** The least score of each stage. Each is repeated while it finds anything, but only so often. */
    private static final double[] THRESHOLDS = {0.7, 0.5, 0.38, 0.28, 0.2};

    private static final int MOST_ROUNDS = 6;

    /** A pair must beat its rivals by this share of its score. */
    private static final double LEAST_MARGIN = 0.15;

    private static final double SURE_SCORE = 0.38;

    private final Build old;
    private final Build current;
    private final NavigableMap<Long, Long> pairs = new TreeMap<>();
    private final Set<Long> doubtful = new HashSet<>();

    /** For each old global, how often matched code has each new one in its place. */
    private final Map<Long, Map<Long, Integer>> votes = new TreeMap<>();

    private final Deque<Long> unfollowed = new ArrayDeque<>();

    Matching(Fingerprints older, Fingerprints newer) {
        old = new Build(older);
        current = new Build(newer);
    }

    Matches run() {
        matchUnique(each -> each.symbol().isEmpty() ? null : each.symbol());
        matchUnique(each -> each.instructions().length < FEWEST_INSTRUCTIONS ? null : each.code());
        follow();
        Map<Long, Integer> frequencies = new HashMap<>();
        Stream.of(old, current)
                .flatMap(build -> build.functions.values().stream())
                .forEach(each ->
                        each.features().keySet().forEach(feature -> frequencies.merge(feature, 1, Integer::sum)));
        for (double threshold : THRESHOLDS) {
            for (int round = 0, before = -1; round < MOST_ROUNDS && pairs.size() > before; round++) {
                before = pairs.size();
                matchRuns();
                for (Similarity.Candidate best : new Similarity(old, current, frequencies).mutualBests()) {
                    if (best.score() >= threshold && best.margin() >= LEAST_MARGIN * best.score()) {
                        add(best.older(), best.newer(), best.score() < SURE_SCORE && best.margin() < best.score() / 2);
                    }
                }
                follow();
            }
        }
        return result();
    }

    /** @param keyOf gives null for a function that takes no part */
    private void matchUnique(Function<Fingerprint, @Nullable Object> keyOf) {
        Function<Build, Map<Object, List<Fingerprint>>> groups = build -> build.functions.values().stream()
                .filter(each -> keyOf.apply(each) != null)
                .collect(Collectors.groupingBy(
                        each -> requireNonNull(keyOf.apply(each)), LinkedHashMap::new, Collectors.toList()));
        Map<Object, List<Fingerprint>> newer = groups.apply(current);
        groups.apply(old).forEach((key, own) -> {
            List<Fingerprint> other = newer.getOrDefault(key, List.of());
            if (own.size() == 1 && other.size() == 1) {
                add(own.get(0).entry(), other.get(0).entry(), false);
            }
        });
    }

    /** Functions mostly keep their order, which tells apart those with the same code. */
    private void matchRuns() {
        for (Fingerprint function : old.unmatched()) {
            Optional.ofNullable(old.functions.lowerKey(function.entry()))
                    .map(pairs::get)
                    .map(current.functions::higherEntry)
                    .filter(next ->
                            next.getValue().code() == function.code() && usesAgree(function, next.getValue(), false))
                    .ifPresent(next -> add(function.entry(), next.getKey(), false));
        }
    }

    /** Where instructions correspond, so does what they refer to. */
    private void follow() {
        while (!unfollowed.isEmpty()) {
            Fingerprint older = old.at(unfollowed.poll());
            Fingerprint newer = current.at(requireNonNull(pairs.get(older.entry())));
            Alignment.of(older, newer).targets().forEach(both -> {
                boolean isFunction = old.functions.containsKey(both.getKey());
                if (!isFunction && !current.functions.containsKey(both.getValue())) {
                    votes.computeIfAbsent(both.getKey(), unused -> new TreeMap<>())
                            .merge(both.getValue(), 1, Integer::sum);
                } else if (isFunction
                        && current.functions.containsKey(both.getValue())
                        && older.code() == newer.code()
                        && old.at(both.getKey()).code()
                                == current.at(both.getValue()).code()) {
                    add(both.getKey(), both.getValue(), doubtful.contains(older.entry()));
                }
            });
        }
        Stream.of(old, current).forEach(build -> build.identities.keySet().retainAll(build.functions.keySet()));
        data().forEach((before, after) -> {
            old.identities.put(before, before);
            current.identities.put(after, before);
        });
    }

    /** By a majority of each one's votes, and one for one. */
    private NavigableMap<Long, Long> data() {
        NavigableMap<Long, Long> moved = new TreeMap<>();
        Map<Long, Map.Entry<Long, Integer>> claims = new HashMap<>();
        votes.forEach((before, counts) -> {
            int all = counts.values().stream().mapToInt(Integer::intValue).sum();
            counts.forEach((after, count) -> {
                if (2 * count > all) {
                    claims.merge(
                            after,
                            Map.entry(before, count),
                            (one, other) -> one.getValue() >= other.getValue() ? one : other);
                }
            });
        });
        claims.forEach((after, claim) -> moved.put(claim.getKey(), after));
        return moved;
    }

    private void add(long older, long newer, boolean isDoubtful) {
        if (!old.identities.containsKey(older) && !current.identities.containsKey(newer)) {
            old.identities.put(older, older);
            current.identities.put(newer, older);
            pairs.put(older, newer);
            unfollowed.add(older);
            if (isDoubtful) {
                doubtful.add(older);
            }
        }
    }

    /** For the same code: whether neither leads to something that is known to be another function or global than the other's. */
    private boolean usesAgree(Fingerprint older, Fingerprint newer, boolean isFinal) {
        return Alignment.of(older, newer).targets().stream().allMatch(both -> {
            Long before = old.identities.get(both.getKey());
            Long after = current.identities.get(both.getValue());
            return Objects.equals(before, after) || (!isFinal && (before == null || after == null));
        });
    }

    private Matches result() {
        SortedMap<Long, Matches.Pair> all = new TreeMap<>();
        pairs.forEach((older, newer) -> all.put(
                older,
                new Matches.Pair(
                        older,
                        newer,
                        old.at(older).code() == current.at(newer).code()
                                && usesAgree(old.at(older), current.at(newer), true),
                        doubtful.contains(older))));
        Function<Build, List<Long>> left =
                build -> build.unmatched().stream().map(Fingerprint::entry).toList();
        return new Matches(all, left.apply(current), left.apply(old), data());
    }
}
