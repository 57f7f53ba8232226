package dev.pipeline.containers.types;

import dev.pipeline.engine.Container;
import dev.pipeline.engine.bytes.Codec;
import java.util.Collections;
import java.util.Optional;
import java.util.SortedMap;

/**
 * The types that one function uses, and nothing of the rest of the program.
 *
 * @param structs by name, the structs that {@code targets} names directly; others are only pointed to
 * @param signatures by entry, its own and those of the functions that it calls
 * @param assigned by the address of an instruction, the index of the {@link Located} variable whose value it computes
 */
public record Types(
        Targets targets,
        SortedMap<String, Struct> structs,
        SortedMap<Long, Targets> signatures,
        SortedMap<Long, Integer> assigned) {
    public static final Types NONE = new Types(
            Targets.NONE, Collections.emptySortedMap(), Collections.emptySortedMap(), Collections.emptySortedMap());

    public static final Container<Types> CONTAINER = Codec.of(Types.class);

    public Optional<CType> targetOf(Origin origin) {
        return targets.targetOf(origin);
    }

    public Optional<Struct> frame() {
        return targetOf(Origin.FRAME).map(type -> type instanceof CType.Tagged named ? structs.get(named.tag()) : null);
    }

    public Targets signatureOf(long entry) {
        return signatures.getOrDefault(entry, Targets.NONE);
    }

    /** What each of a function's pointers points to. For the frame and a global, that is their own type.
     *
     * @param reaches for a parameter that is never kept or indexed, how many bytes are accessed through it
     */
    public record Targets(SortedMap<Origin, CType> byOrigin, SortedMap<Origin, Long> reaches) {
        public static final Targets NONE = new Targets(Collections.emptySortedMap(), Collections.emptySortedMap());

        /** Empty unless the value is known to be a pointer. */
        public Optional<CType> targetOf(Origin origin) {
            return Optional.ofNullable(byOrigin.get(origin));
        }

        /** What a caller needs: those of the parameters and of the result. */
        public Targets signature() {
            return new Targets(byOrigin.headMap(Origin.FRAME), reaches);
        }
    }
}
