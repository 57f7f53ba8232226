package dev.pipeline.pipes.layout;

import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.TypeTable;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An object that pointers point to. Those that are taken for one type form a set, whose leader holds all that they show. */
final class Pointee {
    /** How many elements of an array code reaches from a pointer to one of them, without an index. */
    static final int NEIGHBOURS = 4;

    /** How many accesses must fit a struct for each that does not, as one to a bit field. */
    private static final int TOLERANCE = 4;

    /** Evidence of which there is less than one part in so many is ignored. */
    private static final int RARE = 8;

    final int id;
    Shapes shapes = new Shapes();
    /** What the word at each offset points to. */
    final NavigableMap<Long, Pointee> contents = new TreeMap<>();
    /** The flows that can merge once this is known to be a struct. */
    final List<Link> waiting = new ArrayList<>(0);

    /** For the target of a word in memory, the object and the offset of that word. */
    Optional<Map.Entry<Pointee, Long>> holder = Optional.empty();

    /** A frame or a global: it has one place, and shares its type with nothing. */
    boolean fixed;

    boolean struct;

    /** Whether it is accessed other than at a sum of two words, of which either may be the pointer. */
    boolean isSurelyAccessed;
    /** How often each distance between neighbours in an array of it was seen. */
    final SortedMap<Long, Integer> strides = new TreeMap<>();

    /** The type that a declaration gives it, directly or by a flow. */
    Optional<CType> declared = Optional.empty();

    /** Whether it is used as that type, and does not only come from such a value. */
    boolean isUsedAsDeclared;

    final Set<Summary.Sign> signs = EnumSet.noneOf(Summary.Sign.class);

    /** How many of its bytes are accessed, if it is not unbounded. */
    long reach;

    private @Nullable Pointee leader;

    /** A {@link Summary.Flow} between the objects of the whole program. */
    record Link(Pointee from, long offset, Pointee to, Summary.Way way) {}

    Pointee(int id) {
        this.id = id;
    }

    Pointee leader() {
        Pointee top = this;
        while (top.leader != null) {
            top = top.leader;
        }
        for (Pointee at = this; at.leader != null; ) {
            Pointee next = at.leader;
            at.leader = top;
            at = next;
        }
        return top;
    }

    void follow(Pointee other) {
        leader = other;
    }

    /** The distance between neighbours, or 0. A rare one may come from another member of a union. */
    long stride() {
        int all = strides.values().stream().mapToInt(Integer::intValue).sum();
        return strides.entrySet().stream()
                .filter(each -> each.getValue() * RARE > all)
                .mapToLong(Map.Entry::getKey)
                .reduce(0, Affine::gcd);
    }

    /** Whether it is accessed beyond its first few neighbours so seldom that it can be an element of an array. */
    boolean isElementOf(long stride) {
        return RARE
                        * shapes.all().stream()
                                .filter(shape -> shape.isFirm() && shape.end() > NEIGHBOURS * stride)
                                .mapToInt(Shapes.Shape::votes)
                                .sum()
                < shapes.all().stream().mapToInt(Shapes.Shape::votes).sum();
    }

    boolean isUnknown() {
        return shapes.isEmpty();
    }

    /** Whether what leads to it is a pointer, and not a number. */
    boolean exists() {
        return !isUnknown()
                || declared.isPresent()
                || (!isNumber() && signs.size() > (signs.contains(Summary.Sign.UNBOUNDED) ? 1 : 0));
    }

    boolean isUsedAsPointer() {
        return !isUnknown() || isUsedAsDeclared || (signs.contains(Summary.Sign.WANTED) && !isNumber());
    }

    boolean isNumber() {
        return signs.contains(Summary.Sign.NUMBER) && isUnknown() && declared.isEmpty();
    }

    /** Whether the accesses to it leave room for a declared type. */
    boolean admits(CType type, TypeTable types) {
        long size = types.sizeOf(type);
        if (declared.isPresent() || fixed) {
            return declared.equals(Optional.of(type));
        }
        if (type instanceof CType.Tagged) {
            List<Shapes.Shape> firm =
                    shapes.all().stream().filter(Shapes.Shape::isFirm).toList();
            return firm.isEmpty()
                    || (shapes.firmEnd() <= size
                            && TOLERANCE
                                            * firm.stream()
                                                    .filter(shape -> types.scalarAt(type, shape.offset(), shape.bytes())
                                                                    .isEmpty()
                                                            && types.structOf(type)
                                                                    .filter(each ->
                                                                            each.fieldsAt(shape.offset()).stream()
                                                                                    .anyMatch(field -> !field.type()
                                                                                                    .isScalar()
                                                                                            || field.offset()
                                                                                                    == shape.offset()))
                                                                    .isEmpty())
                                                    .count()
                                    <= firm.size() / 2);
        }
        return !struct
                && (isUnknown()
                        || Fields.best(shapes).bytes() == size
                        || (size == 1 && !Fields.best(shapes).isFirm()));
    }

    int weight() {
        return shapes.all().size() + waiting.size();
    }
}
