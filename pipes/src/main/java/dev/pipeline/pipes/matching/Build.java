package dev.pipeline.pipes.matching;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.matching.Fingerprint;
import dev.pipeline.containers.matching.Fingerprints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;

/** One side of a matching: its functions, and what each one is matched with so far. */
final class Build {
    final NavigableMap<Long, Fingerprint> functions;

    /** For each function and global that is matched, its address in the old build, by which both sides know it. */
    final Map<Long, Long> identities = new HashMap<>();

    /** For each function, those that use it, and what each uses just before and after it. */
    private final Map<Long, List<Site>> sites = new HashMap<>();

    private record Site(long user, long before, long after) {}

    Build(Fingerprints all) {
        functions = all.byEntry();
        for (Fingerprint function : functions.values()) {
            List<Long> callees = function.uses().stream()
                    .map(Fingerprint.Use::target)
                    .filter(functions::containsKey)
                    .toList();
            for (int i = 0; i < callees.size(); i++) {
                sites.computeIfAbsent(callees.get(i), unused -> new ArrayList<>())
                        .add(new Site(
                                function.entry(),
                                i == 0 ? function.entry() : callees.get(i - 1),
                                i + 1 == callees.size() ? function.entry() : callees.get(i + 1)));
            }
        }
    }

    Fingerprint at(long entry) {
        return requireNonNull(functions.get(entry));
    }

    List<Fingerprint> unmatched() {
        return functions.values().stream()
                .filter(each -> !identities.containsKey(each.entry()))
                .toList();
    }

    /** Its own, and those that it has by what is matched around it. */
    Map<Long, Integer> featuresOf(Fingerprint function) {
        Map<Long, Integer> features = new HashMap<>(function.features());
        function.uses()
                .forEach(use -> add(
                        features,
                        functions.containsKey(use.target()) ? Feature.CALLEE : Feature.GLOBAL,
                        use.target(),
                        0));
        for (Site site : sites.getOrDefault(function.entry(), List.of())) {
            add(features, Feature.CALLER, site.user, 0);
            Optional.ofNullable(identities.get(site.user)).ifPresent(user -> {
                add(features, Feature.SIBLING, site.before, user);
                add(features, Feature.SIBLING, site.after, ~user);
            });
        }
        Optional.ofNullable(functions.lowerKey(function.entry()))
                .ifPresent(before -> add(features, Feature.NEIGHBOUR, before, 0));
        Optional.ofNullable(functions.higherKey(function.entry()))
                .ifPresent(after -> add(features, Feature.NEIGHBOUR, after, 1));
        return features;
    }

    private void add(Map<Long, Integer> features, Feature sort, long address, long role) {
        Optional.ofNullable(identities.get(address))
                .ifPresent(identity -> features.merge(sort.of(Hashes.of(identity, role)), 1, Integer::sum));
    }
}
