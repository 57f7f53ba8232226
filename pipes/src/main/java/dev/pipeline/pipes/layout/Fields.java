package dev.pipeline.pipes.layout;

import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.pipes.layout.Shapes.Shape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;

/** Chooses fields that do not overlap among an object's shapes. */
final class Fields {
    private static final Comparator<Shape> BEST_FIRST = Comparator.comparingInt(Shape::votes)
            .thenComparingInt(Shape::bytes)
            .reversed()
            .thenComparingLong(Shape::offset);

    private Fields() {}

    static Shape best(Shapes shapes) {
        return shapes.all().stream().min(BEST_FIRST).orElseThrow();
    }

    /** An array reaches up to the next field, and the last one up to the end. No field passes that. */
    static List<Struct.Field> of(Shapes shapes, long end, Function<Shape, CType> typeOf) {
        List<Shape> chosen = choose(shapes, end);
        List<Struct.Field> fields = new ArrayList<>();
        for (int i = 0; i < chosen.size(); ) {
            Shape shape = chosen.get(i++);
            long count = 1;
            if (shape.isArray()) {
                while (i < chosen.size() && isElement(shape, chosen.get(i - 1), chosen.get(i))) {
                    i++;
                }
                count = ((i < chosen.size() ? chosen.get(i).offset() : end) - shape.offset()) / shape.bytes();
            }
            CType type = typeOf.apply(shape);
            boolean array = shape.isArray() && (count > 1 || i == chosen.size());
            fields.add(new Struct.Field(
                    shape.offset(), count * shape.bytes(), array ? new CType.Array(type, count) : type));
        }
        return fields;
    }

    /** Code also fills an array with vectors, and reaches its first elements without an index. */
    private static boolean isElement(Shape array, Shape previous, Shape next) {
        boolean adjacent = next.offset() == previous.end();
        return adjacent
                && ((next.bytes() == 1 && array.bytes() == 1) || (next.bytes() == array.bytes() && next.isArray()));
    }

    private static List<Shape> choose(Shapes shapes, long end) {
        NavigableMap<Long, Shape> chosen = new TreeMap<>();
        for (Shape shape : shapes.all().stream().sorted(BEST_FIRST).toList()) {
            Map.Entry<Long, Shape> below = chosen.lowerEntry(shape.end());
            if (shape.end() <= end && (below == null || below.getValue().end() <= shape.offset())) {
                chosen.put(shape.offset(), shape);
            }
        }
        return List.copyOf(chosen.values());
    }
}
