package dev.pipeline.containers.matching;

import java.util.NavigableMap;
import java.util.Collections;
import dev.pipeline.engine.bytes.Codec;
import dev.pipeline.engine.Container;

/** Those of all of a program's functions, by entry. */
public record Fingerprints(NavigableMap<Long, Fingerprint> byEntry) {
    public static final Fingerprints NONE = new Fingerprints(Collections.emptyNavigableMap());
    public static final Container<Fingerprints> CONTAINER = Codec.of(Fingerprints.class);
}
