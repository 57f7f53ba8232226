package dev.pipeline.pipes.layout;

import dev.pipeline.containers.types.TypeTable;
import dev.pipeline.pipes.layout.Pointee.Link;
import dev.pipeline.pipes.layout.Summary.Way;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;

/**
 * Gives one type to objects that flow into each other. Merging along every flow would make one struct of all that passes
 * through {@code malloc} or a container. So a flow merges only if its deciding end is used as a struct, and the layouts fit.
 */
final class Merger {
    private static final int ADOPTION_ROUNDS = 4;

    private static final int FEWEST_ALIKE = 5;
    private static final int FEWEST_DECISIVE = 8;
    private static final int MOST_COMPARED = 200;

    private final Heap heap;
    private final Deque<Link> ready = new ArrayDeque<>();
    private final Deque<Link> twins = new ArrayDeque<>();

    private final TypeTable types;

    Merger(Heap heap, TypeTable types) {
        this.types = types;
        this.heap = heap;
    }

    void mergeStructs() {
        for (Link link : heap.links) {
            if (joinsWholes(link) && link.way() != Way.SPILL) {
                // A value is what its users take it for. But an allocator's result is something else to each caller.
                Pointee deciding = link.way() == Way.RETURN ? link.from() : link.to();
                (deciding.struct ? ready : deciding.waiting).add(link);
            }
        }
        drain();
        adopt((source, object) -> source.struct && !object.struct);
    }

    /** The functions of a library's interface take one struct that never flows between them. So large structs that agree in most of their fields are one. */
    void mergeAlike() {
        List<Pointee> large = heap.objects.stream()
                .filter(each -> each.leader() == each
                        && each.struct
                        && each.shapes.all().size() > 2)
                .sorted(Comparator.comparingInt(Pointee::weight).reversed())
                .toList();
        for (int i = 0; i < large.size(); i++) {
            Pointee part = large.get(i).leader();
            List<Pointee> alike = large.stream()
                    .limit(Math.min(i, MOST_COMPARED))
                    .map(Pointee::leader)
                    .distinct()
                    .filter(whole -> whole != part && isAlike(whole, part))
                    .limit(1)
                    .toList();
            if (!alike.isEmpty()) {
                ready.add(new Link(part, 0, alike.get(0), Way.MOVE));
                drain();
            }
        }
    }

    /** What their fields point to counts too. Words alone say little, since most structs are made of them. */
    private static boolean isAlike(Pointee whole, Pointee part) {
        Shapes.Match match = whole.shapes.match(part.shapes, 0);
        // A copy shows a struct's size, and nothing of its widths.
        boolean isCopy = part.shapes.all().size() >= FEWEST_DECISIVE
                && part.shapes.end() == whole.shapes.end()
                && 2 * part.shapes.all().stream().filter(Shapes.Shape::isFirm).count()
                        < part.shapes.all().size();
        long firm = part.shapes.all().stream()
                .filter(shape -> whole.shapes.hasFirm(shape.offset(), shape.bytes(), 0))
                .count();
        // Any struct of words would agree with the start of a longer one that is copied word by word.
        boolean meetsFields = part.shapes.end() == whole.shapes.end() || 2 * firm >= match.agreed();
        List<Shapes> compared = new ArrayList<>(List.of(isCopy ? whole.shapes : part.shapes));
        int agreed = match.agreed();
        for (Map.Entry<Long, Pointee> content : part.contents.entrySet()) {
            Pointee other = whole.contents.get(content.getKey());
            if (other != null && content.getValue().leader().struct) {
                agreed += other.leader()
                        .shapes
                        .match(content.getValue().leader().shapes, 0)
                        .agreed();
                compared.add(content.getValue().leader().shapes);
            }
        }
        return match.clashed() == 0
                && meetsFields
                && agreed >= FEWEST_ALIKE
                && 5 * match.agreed() >= 4 * part.shapes.all().size()
                && compared.stream()
                                .flatMap(each -> each.all().stream())
                                .map(Shapes.Shape::bytes)
                                .distinct()
                                .count()
                        > 1
                && fits(whole, part, 0);
    }

    /** One place in a frame or among the globals that is handed over as two structs is one, if they fit. */
    void mergeByPlace() {
        record Place(Pointee whole, long offset, long size) {}
        Map<Place, Pointee> first = new HashMap<>();
        Set<Pointee> globals = new HashSet<>(heap.globals.values());
        for (Link link : heap.links) {
            if (link.from().fixed && link.way() == Way.MOVE && link.to().leader().struct) {
                // A frame has one variable after another in the same place, so there their sizes must agree too.
                long size = globals.contains(link.from())
                        ? 0
                        : link.to().leader().shapes.firmEnd();
                ready.add(new Link(
                        first.computeIfAbsent(new Place(link.from(), link.offset(), size), unused -> link.to()),
                        0,
                        link.to(),
                        Way.MOVE));
                drain();
            }
        }
    }

    /** A pointer that is moved by a constant and then takes its own place again walks an array. */
    void findSteps() {
        for (Link link : heap.links) {
            if (link.offset() > 0
                    && link.way() == Way.MOVE
                    && link.to().holder.isPresent()
                    && link.from().leader() == link.to().leader()) {
                link.to().leader().strides.merge(link.offset(), 1, Integer::sum);
            }
        }
    }

    /** Gives an object of which nothing is known the type that all its sources have. */
    void fillUnknown() {
        adopt((source, object) -> !source.isUnknown() && object.isUnknown());
    }

    private void adopt(BiPredicate<Pointee, Pointee> wanted) {
        List<Link> open = new ArrayList<>(heap.links);
        for (int round = 0; round < ADOPTION_ROUNDS; round++) {
            open.removeIf(link -> link.from().leader() == link.to().leader());
            Pointee[] sources = new Pointee[heap.objects.size()];
            BitSet mixed = new BitSet();
            for (Link link : open) {
                Pointee from = link.from().leader();
                int to = link.to().leader().id;
                if (joinsWholes(link) && (sources[to] == null || sources[to] == from)) {
                    sources[to] = from;
                } else {
                    mixed.set(to);
                }
            }
            for (Link link : open) {
                Pointee to = link.to().leader();
                if (sources[to.id] != null
                        && !mixed.get(to.id)
                        && wanted.test(link.from().leader(), to)) {
                    ready.add(link);
                    drain();
                }
            }
        }
    }

    static boolean joinsWholes(Link link) {
        return link.offset() == 0 && link.way() != Way.SHIFT && !link.from().fixed;
    }

    private void drain() {
        while (!ready.isEmpty() || !twins.isEmpty()) {
            Link link = (twins.isEmpty() ? ready : twins).remove();
            Pointee a = link.from().leader();
            Pointee b = link.to().leader();
            Pointee large = a.weight() >= b.weight() ? a : b;
            Pointee small = large == a ? b : a;
            // A length that is stored in a union must not take the type of the union's pointer.
            if (a != b && !a.isNumber() && !b.isNumber() && agree(a, b) && agree(b, a) && fits(large, small, 0)) {
                merge(large, small);
            }
        }
    }

    private boolean agree(Pointee one, Pointee other) {
        return one.declared.map(type -> other.admits(type, types)).orElse(true);
    }

    /** Whether the part can lie at this offset of the whole. */
    static boolean fits(Pointee whole, Pointee part, long offset) {
        if (whole.shapes.match(part.shapes, offset).clashed() > 0 || (offset == 0 && differInSize(whole, part))) {
            return false;
        }
        return (offset == 0 && agreeInMany(whole, part))
                || part.contents.entrySet().stream().noneMatch(content -> {
                    Pointee other = whole.contents.get(offset + content.getKey());
                    return other != null
                            && differ(other.leader(), content.getValue().leader());
                });
    }

    /** So many fields of several widths outweigh one that leads to different things, as an opaque pointer does. */
    private static boolean agreeInMany(Pointee whole, Pointee part) {
        List<Integer> widths = part.shapes.all().stream()
                .filter(shape -> shape.isFirm() && whole.shapes.hasFirm(shape.offset(), shape.bytes(), 0))
                .map(Shapes.Shape::bytes)
                .toList();
        return widths.size() >= FEWEST_DECISIVE && Set.copyOf(widths).size() > 1;
    }

    /** It takes more to tell two fields' targets apart, since a union or a {@code void *} may be behind it. */
    private static boolean differ(Pointee a, Pointee b) {
        if (a == b) {
            return false;
        }
        Shapes.Match match = a.weight() >= b.weight() ? a.shapes.match(b.shapes, 0) : b.shapes.match(a.shapes, 0);
        return match.clashed() > match.agreed() || differInSize(a, b);
    }

    private static boolean differInSize(Pointee a, Pointee b) {
        Pointee element = a.strides.isEmpty() ? b : a;
        Pointee other = a.strides.isEmpty() ? a : b;
        return !element.strides.isEmpty()
                && other.strides.isEmpty()
                && other.shapes.firmEnd() > Pointee.NEIGHBOURS * element.stride();
    }

    private void merge(Pointee large, Pointee small) {
        small.follow(large);
        large.signs.addAll(small.signs);
        large.isUsedAsDeclared |= small.isUsedAsDeclared;
        large.declared = large.declared.or(() -> small.declared);
        small.shapes.all().forEach(large.shapes::add);
        small.strides.forEach((stride, count) -> large.strides.merge(stride, count, Integer::sum));
        small.contents.forEach((offset, content) -> {
            Pointee twin = large.contents.putIfAbsent(offset, content);
            if (twin != null) {
                twins.add(new Link(twin, 0, content, Way.MOVE));
            }
        });
        large.waiting.addAll(small.waiting);
        large.struct = large.struct || small.struct || !large.shapes.isScalar();
        if (large.struct) {
            ready.addAll(large.waiting);
            large.waiting.clear();
        }
    }
}
