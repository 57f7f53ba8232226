package dev.pipeline.pipes.layout;

import dev.pipeline.containers.types.Origin;
import dev.pipeline.pipes.layout.Pointee.Link;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** The objects of all summaries, joined where they name the same parameter, result or global. */
final class Heap {
    private static final int DEEPEST_CALL = 12;

    final Map<Long, SortedMap<Origin, Long>> reaches = new HashMap<>();
    final List<Pointee> objects = new ArrayList<>();
    final List<Link> links = new ArrayList<>();
    /** By a function's entry, the targets of its origins. */
    final Map<Long, SortedMap<Origin, Pointee>> targets = new LinkedHashMap<>();

    final NavigableMap<Origin, Pointee> globals = new TreeMap<>();

    final Map<Summary.Use, Pointee> uses = new LinkedHashMap<>();

    Heap(Map<Long, Summary> summaries) {
        summaries.keySet().forEach(entry -> targets.put(entry, new TreeMap<>()));
        summaries.values().forEach(this::add);
        forgetIndexes();
        objects.forEach(object -> object.struct = !object.fixed && !object.shapes.isScalar());
        markLists();
        findReaches();
    }

    /** What was taken for the base of a sum was its index, if it is elsewhere used as a number or comes from one. */
    private void forgetIndexes() {
        List<Link> moves = links.stream()
                .filter(link -> link.way() != Summary.Way.SHIFT && !link.from().fixed)
                .toList();
        for (int round = 0; round < DEEPEST_CALL; round++) {
            for (Link link : moves) {
                if (isCounted(link.from())
                        && link.from().holder.isEmpty()
                        && link.to().holder.isEmpty()
                        && link.way() != Summary.Way.SPILL
                        && !link.to().isSurelyAccessed) {
                    link.to().signs.add(Summary.Sign.NUMBER);
                }
            }
        }
        objects.stream().filter(Heap::isCounted).forEach(object -> object.shapes = new Shapes());
    }

    private static boolean isCounted(Pointee object) {
        return !object.isSurelyAccessed && !object.fixed && object.signs.contains(Summary.Sign.NUMBER);
    }

    /** An object is accessed as far as any is that it is handed on as. */
    private void findReaches() {
        List<Link> open = new ArrayList<>(links);
        for (int round = 0, changes = 1; changes > 0; round++) {
            changes = 0;
            open.removeIf(link -> link.from().signs.contains(Summary.Sign.UNBOUNDED));
            for (Link link : open) {
                Pointee from = link.from();
                long reach = link.offset() + link.to().reach;
                if (link.way() != Summary.Way.MOVE
                        || link.to().signs.contains(Summary.Sign.UNBOUNDED)
                        || (reach > from.reach && round > DEEPEST_CALL)) {
                    changes += from.signs.add(Summary.Sign.UNBOUNDED) ? 1 : 0;
                } else if (reach > from.reach) {
                    from.reach = reach;
                    changes++;
                }
            }
        }
        targets.forEach((entry, own) -> own.headMap(Origin.RETURNED).forEach((origin, object) -> {
            if (!object.signs.contains(Summary.Sign.UNBOUNDED) && object.reach > 0) {
                reaches.computeIfAbsent(entry, unused -> new TreeMap<>()).put(origin, object.reach);
            }
        }));
    }

    /** A list that is only walked shows one word, as a pointer to a pointer does. But that word flows back to it. */
    private void markLists() {
        Pointee[] sources = new Pointee[objects.size()];
        links.forEach(link -> sources[link.to().id] = link.from());
        for (Link link : links) {
            Pointee next = link.to().contents.get(0L);
            link.to().struct |= next != null && next == sources[link.from().id];
        }
    }

    private void add(Summary summary) {
        Pointee[] own = new Pointee[summary.objects()];
        for (Summary.Name name : summary.names()) {
            Pointee known = own[name.object()];
            own[name.object()] = targets.computeIfAbsent(name.function(), unused -> new TreeMap<>())
                    .computeIfAbsent(name.origin(), origin -> known != null ? known : targetOf(origin));
        }
        for (Summary.Content content : summary.contents()) {
            Pointee holder = objectAt(own, content.object());
            own[content.target()] = holder.contents.computeIfAbsent(content.offset(), unused -> fresh());
            own[content.target()].holder = Optional.of(Map.entry(holder, content.offset()));
        }
        for (Summary.Access access : summary.accesses()) {
            Pointee object = objectAt(own, access.object());
            object.shapes.add(access);
            object.isSurelyAccessed |= access.stride() != 1;
            object.reach = Math.max(object.reach, access.offset() + access.bytes());
            if (access.offset() < access.stride() && access.bytes() < access.stride()) {
                object.strides.merge(access.stride(), 1, Integer::sum);
            }
        }
        summary.hints().forEach(hint -> objectAt(own, hint.object()).signs.add(hint.sign()));
        for (Summary.Use use : summary.uses()) {
            Pointee object = objectAt(own, use.object());
            uses.put(new Summary.Use(object.id, use.imported(), use.register()), object);
        }
        for (Summary.Flow flow : summary.flows()) {
            links.add(new Link(objectAt(own, flow.from()), flow.offset(), objectAt(own, flow.to()), flow.way()));
        }
    }

    private Pointee targetOf(Origin origin) {
        boolean global = origin.sort() == Origin.Sort.GLOBAL;
        Pointee object = global ? globals.computeIfAbsent(origin, unused -> fresh()) : fresh();
        object.fixed = global || origin.equals(Origin.FRAME);
        return object;
    }

    private Pointee objectAt(Pointee[] own, int number) {
        if (own[number] == null) {
            own[number] = fresh();
        }
        return own[number];
    }

    private Pointee fresh() {
        Pointee object = new Pointee(objects.size());
        objects.add(object);
        return object;
    }
}
