package dev.pipeline.pipes.link;

import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.object.ObjectCode;
import dev.pipeline.containers.object.Patch;
import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.bytes.Resources;
import dev.pipeline.kinds.Kinds;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The user's patches, by the entries of the functions that they replace. */
record Patches(SortedMap<Long, Patch> byEntry) {
    /** Only a plan for a model with patches has their entry. */
    static Patches of(Model model, Inputs inputs) {
        SortedMap<Long, Patch> all = new TreeMap<>();
        List<Key> keys = model.patches().keySet().stream().map(Addresses::key).toList();
        Map<Key, Patch> compiled = keys.isEmpty() ? Map.of() : inputs.readAll(Kinds.PATCH, keys);
        keys.forEach(key -> all.put(
                Addresses.entryOf(key),
                Optional.ofNullable(compiled.get(key)).orElseGet(() -> inputs.read(Kinds.PATCH, key))));
        return new Patches(all);
    }

    SortedMap<String, Long> bound() {
        SortedMap<String, Long> bound = new TreeMap<>();
        byEntry.values().forEach(patch -> bound.putAll(patch.bound()));
        return bound;
    }

    /** The entries that need a jump, since a patch is reached there or calls there. */
    Set<Long> entered() {
        return Stream.concat(byEntry.keySet().stream(), bound().values().stream())
                .collect(Collectors.toSet());
    }

    void check(ObjectCode.Passing passing, OriginalCode code) {
        if (!byEntry.isEmpty() && !passing.usesPrototypes()) {
            throw new BadInput(
                    "link",
                    "patches need prototypes, which Root and Isolated lack",
                    "compile from ABIEnforced or a later stage");
        }
        byEntry.keySet().stream()
                .filter(entry -> !code.isErased(entry))
                .findFirst()
                .ifPresent(entry -> {
                    throw Refusals.refusal("the bytes of the patched function at " + Addresses.hex(entry)
                            + " may be data, so they must stay");
                });
    }

    Map<String, byte[]> objects(boolean isFuzzed, Toolchain toolchain) {
        Map<String, byte[]> files = new TreeMap<>();
        byEntry.forEach((entry, patch) ->
                files.put("patch-" + Addresses.digits(entry) + ".o", isFuzzed ? patch.instrumented() : patch.object()));
        if (isFuzzed && !files.isEmpty()) {
            files.put(
                    "coverage.o",
                    toolchain
                            .compile(
                                    new TreeMap<>(Map.of("coverage.c", Resources.bytes(Patches.class, "coverage.c"))),
                                    "-fPIC")
                            .get(0));
        }
        return files;
    }
}
