package dev.pipeline.containers.matching;

import dev.pipeline.engine.Container;
import dev.pipeline.engine.bytes.Codec;
import java.util.Collections;
import java.util.NavigableMap;

/** Those of all of a program's functions, by entry. */
public record Fingerprints(NavigableMap<Long, Fingerprint> byEntry) {
    public static final Fingerprints NONE = new Fingerprints(Collections.emptyNavigableMap());
    public static final Container<Fingerprints> CONTAINER = Codec.of(Fingerprints.class);
}
