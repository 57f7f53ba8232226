package dev.pipeline.containers.references;

import dev.pipeline.engine.Container;
import dev.pipeline.engine.bytes.Codec;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** All of a program's references, in the order of their targets. */
public record CrossReferences(List<Reference> all) {
    public static final Container<CrossReferences> CONTAINER = Codec.of(CrossReferences.class);

    private static final Comparator<Reference> BY_PLACE = Comparator.comparingLong(Reference::at)
            .thenComparing(Reference::kind)
            .thenComparing(each -> each.function().orElse(0L));

    public static CrossReferences of(Stream<Reference> references) {
        return new CrossReferences(references
                .distinct()
                .sorted(Comparator.comparingLong(Reference::target).thenComparing(BY_PLACE))
                .toList());
    }

    /** Those that lead to any of so many bytes, in the order in which they stand in the program. */
    public List<Reference> to(long address, long size) {
        return all.subList(firstFrom(address), firstFrom(address + size)).stream()
                .sorted(BY_PLACE)
                .toList();
    }

    public List<Reference> to(String symbol) {
        return all.stream()
                .filter(each -> each.symbol().equals(symbol))
                .sorted(BY_PLACE)
                .toList();
    }

    /** The calls and tail calls of a function. A jump to its own start is a loop. */
    public List<Reference> callsOf(long entry) {
        return to(entry, 1).stream()
                .filter(each -> each.kind() == Reference.Kind.CALL
                        || (each.kind() == Reference.Kind.JUMP
                                && !each.function().equals(Optional.of(entry))))
                .toList();
    }

    /** The lowest address above this one that something leads to. */
    public Optional<Long> targetAfter(long address) {
        int next = firstFrom(address + 1);
        return next < all.size() ? Optional.of(all.get(next).target()) : Optional.empty();
    }

    private int firstFrom(long address) {
        return -1
                - Collections.binarySearch(
                        all,
                        new Reference(0, Optional.empty(), Reference.Kind.READ, address, ""),
                        (each, wanted) -> each.target() < wanted.target() ? -1 : 1);
    }
}
