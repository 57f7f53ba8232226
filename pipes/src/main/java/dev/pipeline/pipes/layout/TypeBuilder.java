package dev.pipeline.pipes.layout;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Origin;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.containers.types.Types.Targets;
import dev.pipeline.pipes.layout.Shapes.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Writes the merged objects down as types. */
final class TypeBuilder {
    /** A longer chain of plain pointers is taken for a list, whose type needs a name. */
    private static final int MAX_POINTER_DEPTH = 4;

    private final Map<Pointee, String> names = new LinkedHashMap<>();
    private final Map<Pointee, Boolean> scalars = new HashMap<>();

    private final Heap heap;
    private final Majorities majorities;
    private final NavigableMap<Origin, Struct> globalStructs = new TreeMap<>();
    private final Map<Pointee, List<Pointee>> held = new HashMap<>();

    private TypeBuilder(Heap heap) {
        this.heap = heap;
        majorities = new Majorities(heap);
        heap.links.stream()
                .filter(link -> link.from().fixed)
                .forEach(link -> held.computeIfAbsent(link.from(), unused -> new ArrayList<>())
                        .add(link.to().leader()));
    }

    static Solution describe(Heap heap) {
        TypeBuilder builder = new TypeBuilder(heap);
        // A parameter's place outlasts any change to the code, so it is the best to be named after.
        for (Origin.Sort sort : Origin.Sort.values()) {
            heap.targets.forEach((entry, targets) -> targets.forEach((origin, target) -> {
                if (origin.sort() == sort && !target.fixed && builder.isStruct(target.leader())) {
                    builder.names.computeIfAbsent(target.leader(), unused -> name(entry, origin));
                }
            }));
        }
        SortedMap<String, Struct> structs = new TreeMap<>();
        builder.names.forEach((object, name) -> structs.put(name, builder.struct(name, object)));
        builder.findGlobalStructs(structs);
        Map<Long, Solution.Function> functions = new LinkedHashMap<>();
        heap.targets.forEach((entry, targets) -> functions.put(entry, builder.function(entry, targets)));
        return new Solution(functions, structs);
    }

    static String name(long entry, Origin origin) {
        String place = switch (origin.sort()) {
            case PARAMETER -> "p" + origin.number();
            case RETURNED -> "r";
            default -> Addresses.digits(origin.number());
        };
        return "s_" + Addresses.digits(entry) + "_" + place;
    }

    private Solution.Function function(long entry, SortedMap<Origin, Pointee> objects) {
        SortedMap<Origin, CType> targets = new TreeMap<>();
        objects.forEach((origin, object) -> {
            Map.Entry<Origin, Struct> holder =
                    origin.sort() == Origin.Sort.GLOBAL ? globalStructs.floorEntry(origin) : null;
            if (holder != null
                    && holds(
                            holder.getValue(), origin.number() - holder.getKey().number(), object)) {
                boolean isTable = !requireNonNull(heap.globals.get(holder.getKey()))
                        .strides
                        .isEmpty();
                targets.put(
                        holder.getKey(),
                        isTable
                                ? new CType.Array(holder.getValue().type(), 0)
                                : holder.getValue().type());
            } else if (!origin.equals(Origin.FRAME)
                    && (object.fixed ? !object.isUnknown() : object.leader().exists())) {
                targets.put(
                        origin,
                        object.fixed
                                ? global(origin, object)
                                : origin.sort() == Origin.Sort.PARAMETER && majorities.isVoidParameter(object)
                                        ? Basic.NONE
                                        : typeOf(object.leader()));
            }
        });
        Pointee frame = objects.get(Origin.FRAME);
        return new Solution.Function(
                new Targets(targets, heap.reaches.getOrDefault(entry, Collections.emptySortedMap())),
                frame == null ? List.of() : Fields.of(frame.shapes, 0, shape -> field(frame, shape)),
                held.getOrDefault(frame, List.of()).stream()
                        .map(names::get)
                        .filter(Objects::nonNull)
                        .distinct()
                        .toList());
    }

    /** A global is the struct that its address is mostly handed over as, unless it is a field of an earlier one. */
    private void findGlobalStructs(Map<String, Struct> structs) {
        heap.globals.forEach((origin, object) -> {
            Map.Entry<Origin, Struct> earlier = globalStructs.lastEntry();
            List<String> uses = held.getOrDefault(object, List.of()).stream()
                    .map(names::get)
                    .filter(Objects::nonNull)
                    .toList();
            uses.stream()
                    .distinct()
                    .filter(name -> 2 * Collections.frequency(uses, name) > uses.size())
                    .findFirst()
                    .map(structs::get)
                    .filter(struct -> !object.isUnknown()
                            && holds(struct, 0, object)
                            && (object.strides.isEmpty() || object.stride() == struct.size()))
                    .filter(unused -> earlier == null
                            || earlier.getKey().number() + earlier.getValue().size() <= origin.number())
                    .ifPresent(struct -> globalStructs.put(origin, struct));
        });
    }

    private static boolean holds(Struct struct, long offset, Pointee global) {
        return !global.isUnknown()
                && struct.fields().stream()
                        .anyMatch(field -> field.offset() == offset
                                && field.type().isScalar()
                                && field.size()
                                        == global.shapes.all().iterator().next().bytes());
    }

    private Struct struct(String name, Pointee object) {
        long stride = object.stride();
        boolean isElement = stride > Shapes.WORD && stride <= Summarizer.MAX_OFFSET && object.isElementOf(stride);
        Shapes shapes = isElement ? object.shapes.folded(stride) : object.shapes;
        long size = isElement
                ? stride
                : shapes.all().stream().mapToLong(Shape::end).max().orElseThrow();
        // As in C, it is padded to the size of its widest field, which is the step between neighbours.
        long widest = isElement
                ? 1
                : shapes.all().stream()
                        .filter(Shape::isFirm)
                        .mapToInt(Shape::bytes)
                        .max()
                        .orElse(1);
        return new Struct(
                name, (size + widest - 1) / widest * widest, Fields.of(shapes, size, shape -> field(object, shape)));
    }

    /** A table reaches up to the next global. */
    private CType global(Origin origin, Pointee object) {
        Shape best = Fields.best(object.shapes);
        Origin next = heap.globals.higherKey(origin);
        long room = next == null ? 0 : next.number() - origin.number();
        return best.isArray() && best.isFirm()
                ? new CType.Array(scalar(object), Math.min(room, Summarizer.MAX_OFFSET) / best.bytes())
                : scalar(object);
    }

    private CType typeOf(Pointee object) {
        if (object.declared.isPresent() || object.isUnknown()) {
            return object.declared.orElse(
                    object.signs.contains(Summary.Sign.CODE)
                            ? Basic.CODE
                            : object.signs.contains(Summary.Sign.CONSTANT) ? Basic.CHAR : Basic.NONE);
        }
        String name = names.get(object);
        return name != null ? new CType.Tagged(name) : isStruct(object) ? Basic.NONE : scalar(object);
    }

    private CType scalar(Pointee object) {
        return field(object, Fields.best(object.shapes));
    }

    private CType field(Pointee object, Shape shape) {
        return pointee(object, shape)
                .<CType>map(target ->
                        new CType.Pointer(majorities.isVoidField(object, shape.offset()) ? Basic.NONE : typeOf(target)))
                .orElseGet(() -> 2 * shape.reals() > shape.votes()
                        ? new CType.Real(Byte.SIZE * shape.bytes())
                        : new CType.Int(
                                Byte.SIZE * shape.bytes(),
                                shape.signs() > (shape.bytes() >= Integer.BYTES ? -1 : 0)
                                        || (shape.bytes() == 1
                                                && object.signs.contains(Summary.Sign.CONSTANT)
                                                && !names.containsKey(object))));
    }

    private Optional<Pointee> pointee(Pointee object, Shape shape) {
        return Optional.ofNullable(object.contents.get(shape.offset()))
                .map(Pointee::leader)
                .filter(target -> shape.bytes() == Shapes.WORD
                        && target.exists()
                        && !majorities.isNumber(object, shape.offset())
                        && !object.shapes.isOftenHalved(shape));
    }

    private boolean isStruct(Pointee object) {
        Optional<Pointee> at = Optional.of(object);
        for (int depth = 0; depth < MAX_POINTER_DEPTH; depth++) {
            if (at.isEmpty() || at.get().isUnknown() || at.get().declared.isPresent()) {
                return false;
            } else if (!scalars.computeIfAbsent(at.get(), each -> each.shapes.isScalar())) {
                return depth == 0;
            }
            at = pointee(at.get(), Fields.best(at.get().shapes));
        }
        return true;
    }
}
