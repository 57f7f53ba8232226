package dev.pipeline.engine.bytes;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The stored form of each plain type: numbers, text, arrays of bytes and ints, enums, and records, sealed interfaces, lists, maps and
 * optionals of those. A record is its components in order, with no names or tags, so a change to a type changes its
 * form. That is safe because the digest of the code is part of every key. Equal values give equal bytes, provided that a
 * map has an order. What is read back cannot be changed.
 */
final class Formats {
    /** The two directions for one type. */
    record Format(BiConsumer<ByteWriter, Object> write, Function<ByteReader, Object> read) {}

    private static final Map<Type, Format> KNOWN = new ConcurrentHashMap<>();

    /** The types whose formats this thread is making, which tells a type that contains itself. */
    private static final ThreadLocal<Set<Type>> UNDER_WAY = ThreadLocal.withInitial(HashSet::new);

    private Formats() {}

    static Format of(Type type) {
        Format format = KNOWN.get(type);
        if (format != null) {
            return format;
        }
        if (!UNDER_WAY.get().add(type)) {
            return new Format(
                    (out, value) -> of(type).write.accept(out, value),
                    in -> of(type).read.apply(in));
        }
        try {
            format = type instanceof ParameterizedType generic ? ofGeneric(generic) : ofClass((Class<?>) type);
            KNOWN.put(type, format);
            return format;
        } finally {
            UNDER_WAY.get().remove(type);
        }
    }

    /** For bytes that are only digested, where the value itself has to show its type. */
    static void writeUntyped(ByteWriter out, Object value) {
        if (value instanceof Optional<?> optional) {
            out.optional(optional, Formats::writeUntyped);
        } else if (value instanceof List<?> list) {
            out.list(list, Formats::writeUntyped);
        } else if (value instanceof Map<?, ?> map) {
            map.forEach((key, each) -> writeUntyped(out, List.of(key, each)));
        } else {
            of(value.getClass()).write.accept(out, value);
        }
    }

    static Format listOf(Format items) {
        return new Format((out, value) -> out.list((List<?>) value, items.write::accept), in -> in.list(items.read));
    }

    private static Format ofClass(Class<?> type) {
        if (type == long.class || type == Long.class) {
            return new Format((out, value) -> out.number((Long) value), ByteReader::number);
        } else if (type == int.class || type == Integer.class) {
            return new Format((out, value) -> out.number((Integer) value), ByteReader::integer);
        } else if (type == boolean.class || type == Boolean.class) {
            return new Format((out, value) -> out.flag((Boolean) value), ByteReader::flag);
        } else if (type == String.class) {
            return new Format((out, value) -> out.text((String) value), ByteReader::text);
        } else if (type == byte[].class) {
            return new Format((out, value) -> out.bytes((byte[]) value), ByteReader::bytes);
        } else if (type == int[].class) {
            return new Format((out, value) -> out.integers((int[]) value), ByteReader::integers);
        } else if (type.isEnum()) {
            List<?> constants = List.of(type.getEnumConstants());
            return new Format((out, value) -> out.number(constants.indexOf(value)), in -> constants.get(in.integer()));
        } else if (type.isRecord()) {
            return ofRecord(type);
        } else if (type.isSealed()) {
            return ofChoice(List.of(type.getPermittedSubclasses()));
        }
        throw new IllegalArgumentException(type + " is not a plain type");
    }

    private static Format ofChoice(List<Class<?>> choices) {
        List<Format> formats = choices.stream().map(Formats::of).toList();
        return new Format(
                (out, value) -> {
                    int index = 0;
                    while (!choices.get(index).isInstance(value)) {
                        index++;
                    }
                    formats.get(index).write.accept(out.number(index), value);
                },
                in -> formats.get(in.integer()).read.apply(in));
    }

    /** It goes by the fields, since Java generates a class for each accessor that is called by reflection. */
    private static Format ofRecord(Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        Field[] fields = new Field[components.length];
        Format[] formats = new Format[components.length];
        Constructor<?> constructor;
        try {
            for (int i = 0; i < fields.length; i++) {
                fields[i] = type.getDeclaredField(components[i].getName());
                fields[i].setAccessible(true);
                formats[i] = of(components[i].getGenericType());
            }
            constructor = type.getDeclaredConstructor(
                    Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
            constructor.setAccessible(true);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        return new Format(
                (out, value) -> {
                    try {
                        for (int i = 0; i < fields.length; i++) {
                            formats[i].write.accept(out, fields[i].get(value));
                        }
                    } catch (IllegalAccessException e) {
                        throw new IllegalStateException(e);
                    }
                },
                in -> {
                    Object[] values = new Object[formats.length];
                    for (int i = 0; i < values.length; i++) {
                        values[i] = formats[i].read.apply(in);
                    }
                    try {
                        return constructor.newInstance(values);
                    } catch (ReflectiveOperationException e) {
                        throw new IllegalStateException(e);
                    }
                });
    }

    private static Format ofGeneric(ParameterizedType type) {
        Type raw = type.getRawType();
        Format first = of(type.getActualTypeArguments()[0]);
        if (raw == Optional.class) {
            return new Format(
                    (out, value) -> out.optional((Optional<?>) value, first.write::accept),
                    in -> in.optional(first.read));
        } else if (raw == List.class) {
            return listOf(first);
        } else if (raw == SortedMap.class || raw == NavigableMap.class) {
            return ofMap(
                    first, of(type.getActualTypeArguments()[1]), TreeMap::new, Collections::unmodifiableNavigableMap);
        } else if (raw == Map.class) {
            return ofMap(first, of(type.getActualTypeArguments()[1]), LinkedHashMap::new, Collections::unmodifiableMap);
        }
        throw new IllegalArgumentException(type + " is not a plain type");
    }

    private static <M extends Map<Object, Object>> Format ofMap(
            Format keys, Format values, Supplier<M> empty, Function<M, Object> frozen) {
        return new Format(
                (out, map) -> out.list(((Map<?, ?>) map).entrySet(), (o, entry) -> {
                    keys.write.accept(o, entry.getKey());
                    values.write.accept(o, entry.getValue());
                }),
                in -> {
                    M map = empty.get();
                    for (int left = in.integer(); left > 0; left--) {
                        map.put(keys.read.apply(in), values.read.apply(in));
                    }
                    return frozen.apply(map);
                });
    }
}
