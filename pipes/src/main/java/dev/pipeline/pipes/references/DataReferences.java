package dev.pipeline.pipes.references;

import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.image.Relocation;
import dev.pipeline.containers.model.Range;
import dev.pipeline.containers.references.Reference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The pointers in a program's data, and what the loader's slots stand for. */
final class DataReferences {
    private final Image image;
    private final Set<Long> entries;
    private final List<Range> data;
    private final Map<Long, Relocation> relocations = new HashMap<>();

    /** Where a program has a fixed place, the stub of an import may serve as its address. */
    private final Map<Long, String> standIns = new HashMap<>();

    DataReferences(Image image, List<Long> entries) {
        this.image = image;
        this.entries = Set.copyOf(entries);
        data = image.dataSections();
        image.relocations().forEach(each -> relocations.put(each.address(), each));
        image.dynamicSymbols().stream()
                .filter(symbol -> !symbol.isDefined() && symbol.value() != 0)
                .forEach(symbol -> standIns.put(symbol.value(), symbol.name()));
    }

    /** A read of a slot takes the address that is in it. A number that is no address of the program gives nothing. */
    Optional<Reference> resolve(CodeReferences.Found given) {
        Reference found = given.reference();
        Optional<Relocation> slot = Optional.ofNullable(
                        relocations.get(given.slot().orElse(found.target())))
                .filter(this::isSlot);
        if (given.slot().isPresent()) {
            return slot.flatMap(word -> through(word, found.at(), found.function(), found.kind()))
                    .map(each -> each.symbol().isEmpty()
                            ? new Reference(each.at(), each.function(), each.kind(), each.target() + found.target(), "")
                            : each);
        } else if (slot.isPresent() && found.kind() == Reference.Kind.READ) {
            return through(slot.get(), found.at(), found.function(), Reference.Kind.ADDRESS);
        }
        return found.symbol().isEmpty()
                ? to(found.target(), found.at(), found.function(), found.kind())
                : Optional.of(found);
    }

    /** Where no relocation marks a pointer, it is any aligned word that leads to data, to a function or to where code jumps. */
    List<Reference> pointers(List<Reference> inCode) {
        List<Reference> found = new ArrayList<>();
        relocations.values().stream()
                .filter(each -> !isSlot(each))
                .forEach(each -> through(each, each.address(), Optional.empty(), Reference.Kind.POINTER)
                        .ifPresent(found::add));
        Set<Long> jumpedTo = inCode.stream()
                .filter(each -> each.kind() == Reference.Kind.JUMP)
                .map(Reference::target)
                .collect(Collectors.toSet());
        image.forEachFixedWord((at, word) -> {
            if (!relocations.containsKey(at)) {
                to(word, at, Optional.empty(), jumpedTo.contains(word) ? Reference.Kind.JUMP : Reference.Kind.POINTER)
                        .map(each ->
                                new Reference(each.at(), each.function(), Reference.Kind.POINTER, word, each.symbol()))
                        .ifPresent(found::add);
            }
        });
        return found;
    }

    /** The linker also makes slots for the program's own variables. */
    private boolean isSlot(Relocation word) {
        return image.fillOf(word) == Relocation.Fill.SLOT
                || (image.pointerAt(word.address()).isPresent()
                        && data.stream().noneMatch(range -> range.contains(word.address())));
    }

    private Optional<Reference> through(Relocation word, long at, Optional<Long> function, Reference.Kind kind) {
        return switch (image.fillOf(word)) {
            case ADDRESS, RESOLVED -> Optional.of(new Reference(at, function, kind, word.addend(), ""));
            case SLOT, SYMBOL ->
                word.symbol()
                        .map(symbol -> symbol.isDefined()
                                ? new Reference(at, function, kind, symbol.value() + word.addend(), "")
                                : new Reference(at, function, kind, Reference.OUTSIDE, symbol.name()));
            case DESCRIPTOR, OTHER -> Optional.empty();
        };
    }

    /** A plain number that falls in the middle of code is a coincidence. */
    private Optional<Reference> to(long target, long at, Optional<Long> function, Reference.Kind kind) {
        boolean isGuessed =
                !image.isPositionIndependent() && (kind == Reference.Kind.ADDRESS || kind == Reference.Kind.POINTER);
        boolean isPlausible = image.segmentAt(target)
                .filter(segment -> !isGuessed
                        || segment.isWritable()
                        || entries.contains(target)
                        || standIns.containsKey(target)
                        || data.stream().anyMatch(range -> range.contains(target)))
                .isPresent();
        return isPlausible
                ? Optional.of(new Reference(at, function, kind, target, standIns.getOrDefault(target, "")))
                : Optional.empty();
    }
}
