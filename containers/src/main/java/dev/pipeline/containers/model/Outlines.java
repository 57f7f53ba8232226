package dev.pipeline.containers.model;

import dev.pipeline.engine.Annex;
import dev.pipeline.engine.Selector;
import dev.pipeline.engine.bytes.Codec;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The outline of each function, by its entry. They come with the model, and are several times its size. */
public record Outlines(Map<Long, Outline> byEntry) {
    /** The outline of the function whose key is the argument. */
    public static final Selector<Outlines, Optional<Outline>> FUNCTION = Codec.selector(
            "outline", (outlines, key) -> Optional.ofNullable(outlines.byEntry.get(Addresses.parseDigits(key))));

    public static final Annex<Outlines> ANNEX = new Annex<>("Outlines", Codec.of(Outlines.class, List.of(FUNCTION)));
}
