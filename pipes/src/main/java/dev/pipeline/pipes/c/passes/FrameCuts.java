package dev.pipeline.pipes.c.passes;

import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds where one variable of a frame ends and the next begins.
 *
 * <p>Overlapping accesses belong together, and so does all that an escaped address may lead to. Where nothing bounds that, it is the rest of the frame, so a doubt costs readability and not correctness. Only the end of a string is a guess.
 */
final class FrameCuts {
    /** Compilers align an array of this size to it. */
    private static final int ARRAY_ALIGNMENT = 16;

    /** The bytes from one offset up to another. */
    record Span(long start, long end) {
        boolean holds(long offset) {
            return offset >= start && offset < end;
        }
    }

    private final long size;
    private final long returnSlot;
    private final List<Escape> escapes;
    private final List<Span> declared;
    private final List<Span> accessed;
    /** Those that are read and written, and always as a whole. */
    private final List<Span> scalars;

    private final long guard;

    FrameCuts(
            long size,
            long returnSlot,
            List<Node> accesses,
            List<Escape> escapes,
            List<Span> declared,
            Predicate<Node> isGuard) {
        this.returnSlot = returnSlot;
        this.size = size;
        this.escapes = escapes;
        this.declared = declared;
        accessed = joined(accesses.stream().map(FrameCuts::spanOf).toList());
        NavigableMap<Long, List<Node>> byOffset = accesses.stream()
                .collect(Collectors.groupingBy(node -> node.input(0).offset(), TreeMap::new, Collectors.toList()));
        scalars = accessed.stream()
                .filter(span -> span.end - span.start <= Long.BYTES
                        && byOffset.subMap(span.start, span.end).size() == 1
                        && byOffset.getOrDefault(span.start, List.of()).stream()
                                        .map(Node::op)
                                        .distinct()
                                        .count()
                                == 2)
                .toList();
        guard = accesses.stream()
                .filter(node -> node.is(Op.STORE) && node.input(1).is(Op.LOAD) && isGuard.test(node.input(1)))
                .mapToLong(node -> node.input(0).offset())
                .max()
                .orElse(size);
    }

    static Span spanOf(Node access) {
        long start = access.input(0).offset();
        return new Span(start, start + (Promotion.typeOf(access).bits() + Byte.SIZE - 1) / Byte.SIZE);
    }

    /** In their order. Each access and each escape lies in one. */
    List<Span> variables() {
        return joined(Stream.of(
                        accessed, declared, escapes.stream().map(this::reachOf).toList())
                .flatMap(List::stream)
                .toList());
    }

    private Span reachOf(Escape escape) {
        long at = escape.offset();
        Optional<Span> holder = declared.stream().filter(span -> span.holds(at)).findFirst();
        boolean isAround = escape.reach() == Escape.Reach.AROUND;
        boolean isIndexed = escape.reach() == Escape.Reach.INDEXED;
        if (holder.filter(span ->
                        isAround ? at > span.start : !isIndexed || 2 * (at - span.start) < span.end - span.start)
                .isPresent()) {
            return holder.get();
        }
        long limit = Math.max(
                at + 1,
                declared.stream()
                        .filter(span -> span.start > at)
                        .mapToLong(span -> isIndexed ? span.end : span.start)
                        .min()
                        .orElse(at < guard ? guard : size));
        long least = at + escape.bytes();
        return switch (escape.reach()) {
            case SIZED -> new Span(at, least);
            case TEXT ->
                new Span(
                        startBelow(escape),
                        Math.max(
                                least,
                                escapes.stream()
                                        .filter(other -> other.user().is(Op.CALL)
                                                && (other.offset() >= Math.max(least, at + 2 * ARRAY_ALIGNMENT)
                                                        || (escape.bytes() > 1 && other.offset() >= least))
                                                && (isAligned(other.offset()) || escape.bytes() > 1))
                                        .mapToLong(Escape::offset)
                                        .reduce(limit, Math::min)));
            default ->
                new Span(
                        startBelow(escape),
                        holder.filter(unused -> isAround).map(Span::end).orElse(limit));
        };
    }

    /** An address may be that of an array's end, from which code works downwards. */
    private long startBelow(Escape escape) {
        long at = escape.offset();
        boolean isAround = escape.reach().compareTo(Escape.Reach.INDEXED) >= 0;
        if (escape.user()
                        .findDetail(Callee.Routine.class)
                        .filter(routine -> !routine.libraryName().isEmpty())
                        .isPresent()
                || at <= 0) {
            return at;
        }
        long taken = Stream.concat(
                        declared.stream(),
                        escapes.stream()
                                .filter(other -> other.offset() < at)
                                .map(other -> new Span(other.offset(), other.offset() + other.bytes())))
                .filter(span -> span.start < at)
                .mapToLong(span -> escape.reach() == Escape.Reach.AROUND && span.end >= at ? at - 1 : span.end)
                .max()
                .orElse(0);
        long floor = Math.min(
                at,
                (isAround ? scalars.stream().filter(span -> span.end - span.start == Long.BYTES) : accessed.stream())
                        .mapToLong(Span::end)
                        .filter(end -> end <= at)
                        .reduce(taken, Math::max));
        boolean isBelowTaken = floor == taken && escapes.stream().anyMatch(other -> other.offset() < at);
        return isAround
                        && (floor == at - 1
                                || accessed.stream().anyMatch(span -> span.start >= floor && span.start < at))
                ? floor
                : at - floor >= ARRAY_ALIGNMENT && (isAround || !isBelowTaken) ? floor : at;
    }

    /** The frame ends at a boundary, or at the return address below one. */
    private boolean isAligned(long offset) {
        return (size + returnSlot - offset) % ARRAY_ALIGNMENT == 0;
    }

    private static List<Span> joined(List<Span> spans) {
        List<Span> joined = new ArrayList<>();
        for (Span span :
                spans.stream().sorted(Comparator.comparingLong(Span::start)).toList()) {
            Span last = joined.isEmpty() ? span : joined.get(joined.size() - 1);
            if (!joined.isEmpty() && span.start < last.end) {
                joined.set(joined.size() - 1, new Span(last.start, Math.max(last.end, span.end)));
            } else {
                joined.add(span);
            }
        }
        return joined;
    }
}
