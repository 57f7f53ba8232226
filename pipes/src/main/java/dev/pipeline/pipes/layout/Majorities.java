package dev.pipeline.pipes.layout;

import java.util.HashMap;
import java.util.Map;

/** Settles the type of a parameter or a field whose uses disagree. It is {@code void *} if most of what passes through it has another type than it was given, and a number if most take it for one. */
final class Majorities {
    private static final int FEWEST_OTHERS = 3;

    private record Word(Pointee holder, long offset) {}

    /** How many more of a parameter's or a field's flows have another type than its own. */
    private final Map<Pointee, Integer> ofParameters = new HashMap<>();

    private final Map<Word, Integer> ofFields = new HashMap<>();

    /** How many more functions use a field as a number than as a pointer. */
    private final Map<Word, Integer> asNumbers = new HashMap<>();

    Majorities(Heap heap) {
        heap.objects.forEach(content -> content.holder.ifPresent(place -> asNumbers.merge(
                new Word(place.getKey().leader(), place.getValue()),
                content.isNumber() ? 1 : content.leader().exists() ? -1 : 0,
                Integer::sum)));
        for (Pointee.Link link : heap.links) {
            if (Merger.joinsWholes(link) && link.way() == Summary.Way.MOVE) {
                ofParameters.merge(link.to(), voteOf(link.from(), link.to()), Integer::sum);
                noteField(link.to(), link.from());
                noteField(link.from(), link.to());
            }
        }
    }

    /** Inside the function, each of its accesses then needs a cast. */
    boolean isVoidParameter(Pointee target) {
        return target.leader().declared.isEmpty()
                && ofParameters.getOrDefault(target, 0)
                        >= FEWEST_OTHERS + 2 * target.leader().shapes.all().size();
    }

    boolean isNumber(Pointee holder, long offset) {
        return asNumbers.getOrDefault(new Word(holder, offset), 0) > 0;
    }

    boolean isVoidField(Pointee holder, long offset) {
        return ofFields.getOrDefault(new Word(holder, offset), 0) >= FEWEST_OTHERS;
    }

    private void noteField(Pointee content, Pointee other) {
        content.holder.ifPresent(place -> {
            Pointee holder = place.getKey().leader();
            ofFields.merge(
                    new Word(holder, place.getValue()),
                    voteOf(other, holder.contents.getOrDefault(place.getValue(), content)),
                    Integer::sum);
        });
    }

    private static int voteOf(Pointee other, Pointee own) {
        Pointee type = other.leader();
        if (type == own.leader() || (type.declared.isPresent() && type.declared.equals(own.leader().declared))) {
            return type.isUnknown() ? 0 : -1;
        }
        return (type.struct || own.leader().struct) && (!type.isUnknown() || type.declared.isPresent()) ? 1 : 0;
    }
}
