package dev.pipeline.containers.types;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What is declared of a program in C: by the model file, by headers, by debug information or by the C library.
 *
 * @param functions by entry
 * @param named the functions and variables that are known by their names alone, as a header's are
 * @param globals by address
 * @param comments by the address of an instruction
 */
public record Declarations(
        SortedMap<String, TypeDefinition> types,
        SortedMap<Long, Declared> functions,
        SortedMap<String, Declared> named,
        NavigableMap<Long, Declared> globals,
        SortedMap<Long, Notes> notes,
        SortedMap<Long, String> comments)
        implements TypeTable {
    public static final Declarations NONE = empty();

    /**
     * A function or a variable.
     *
     * @param parameters their names, of which any may be empty
     * @param isStated whether the model file says so, which makes it hold whatever the code shows
     */
    public record Declared(String name, CType type, List<String> parameters, boolean isNoreturn, boolean isStated) {
        /** It ends the name of a slot that holds a variable's address. */
        public static final String SLOT_SUFFIX = "_address";

        public static String variableOfSlot(String name) {
            return name.endsWith(SLOT_SUFFIX) ? name.substring(0, name.length() - SLOT_SUFFIX.length()) : name;
        }

        public Declared(String name, CType type) {
            this(name, type, List.of(), false, false);
        }

        public Declared with(CType other) {
            return new Declared(name, other, parameters, isNoreturn, isStated);
        }

        /** One that only gives a name has no type, and keeps the other's. */
        Declared over(Declared weaker) {
            return type.equals(Basic.NONE) ? with(weaker.type) : this;
        }

        public Optional<CType.Function> function() {
            return type instanceof CType.Function it ? Optional.of(it) : Optional.empty();
        }
    }

    /**
     * What is known of the inside of one function.
     *
     * @param parameters by their places, from 1
     * @param written variables by the address of an instruction that writes them
     * @param frame variables by their offset from the stack pointer once the frame is set up
     * @param stack variables by their offset from the stack pointer on entry
     * @param located those of the debug information, by where they are kept
     */
    public record Notes(
            Optional<String> comment,
            SortedMap<Long, Declared> parameters,
            SortedMap<Long, Declared> written,
            SortedMap<Long, Declared> stack,
            SortedMap<Long, Declared> frame,
            List<Located> located) {
        public static final Notes NONE = new Notes(
                Optional.empty(),
                Collections.emptySortedMap(),
                Collections.emptySortedMap(),
                Collections.emptySortedMap(),
                Collections.emptySortedMap(),
                List.of());

        /** One that can be filled. */
        public static Notes empty(Optional<String> comment) {
            return new Notes(
                    comment, new TreeMap<>(), new TreeMap<>(), new TreeMap<>(), new TreeMap<>(), new ArrayList<>());
        }

        Notes over(Notes other) {
            return new Notes(
                    comment.or(other::comment),
                    merged(parameters, other.parameters),
                    merged(written, other.written),
                    merged(stack, other.stack),
                    merged(frame, other.frame),
                    located.isEmpty() ? other.located : located);
        }

        /** The variables that are known by one sort of place. */
        public SortedMap<Long, Declared> by(Anchor.Sort sort) {
            return switch (sort) {
                case PARAMETER -> parameters;
                case AT -> written;
                case STACK -> stack;
            };
        }
    }

    /** One that can be filled. */
    public static Declarations empty() {
        return new Declarations(
                new TreeMap<>(), new TreeMap<>(), new TreeMap<>(), new TreeMap<>(), new TreeMap<>(), new TreeMap<>());
    }

    @Override
    public Optional<TypeDefinition> definitionOf(String key) {
        return Optional.ofNullable(types.get(key));
    }

    /** These, and those of the others that they do not contradict. */
    public Declarations over(Declarations weaker) {
        boolean redefines = types.values().stream()
                .anyMatch(own -> own instanceof TypeDefinition.Typedef
                        && !own.equals(weaker.types.getOrDefault(own.key(), own)));
        Declarations other = redefines ? weaker.mapped(this::withOwnTypedefs) : weaker;
        SortedMap<Long, Notes> allNotes = new TreeMap<>(other.notes);
        notes.forEach((entry, own) -> allNotes.merge(entry, own, (old, unused) -> own.over(old)));
        return new Declarations(
                joined(types, other.types),
                joined(functions, other.functions),
                joined(named, other.named),
                merged(globals, other.globals),
                allNotes,
                joined(comments, other.comments));
    }

    public Notes notesOn(long entry) {
        return notes.getOrDefault(entry, Notes.NONE);
    }

    /** All that can change the types that are found elsewhere, without names and comments. */
    public Declarations typed() {
        SortedMap<Long, Notes> pointers = new TreeMap<>();
        notes.forEach((entry, own) -> {
            Notes kept = new Notes(
                    Optional.empty(),
                    unnamed(own.parameters, CType.Pointer.class::isInstance),
                    unnamed(own.written, CType.Pointer.class::isInstance),
                    Notes.NONE.stack,
                    Notes.NONE.frame,
                    List.of());
            if (!kept.equals(Notes.NONE)) {
                pointers.put(entry, kept);
            }
        });
        Declarations used = new Declarations(
                        types,
                        unnamed(functions, any -> true),
                        named,
                        unnamed(globals, type -> !type.equals(Basic.NONE)),
                        pointers,
                        NONE.comments)
                .trimmed(types.values().stream()
                        .filter(each -> Struct.isNamedByPlace(each.key()))
                        .toList());
        used.types.replaceAll((key, definition) -> definition instanceof Struct struct
                ? struct.withEach(field -> field.as("", field.type()))
                : definition);
        return used;
    }

    private static NavigableMap<Long, Declared> unnamed(SortedMap<Long, Declared> all, Predicate<CType> wanted) {
        NavigableMap<Long, Declared> kept = new TreeMap<>();
        all.forEach((place, each) -> {
            if (wanted.test(each.type)) {
                kept.put(place, new Declared("", each.type));
            }
        });
        return kept;
    }

    /** Without the types that neither these declarations nor those definitions use. */
    public Declarations trimmed(Collection<TypeDefinition> kept) {
        Stream<Declared> variables = notes.values().stream()
                .flatMap(each -> Stream.concat(
                        Stream.of(each.parameters, each.written, each.stack, each.frame)
                                .flatMap(some -> some.values().stream()),
                        each.located.stream().map(Located::variable)));
        SortedMap<String, TypeDefinition> used = new TreeMap<>();
        kept.forEach(each -> used.put(each.key(), each));
        closureOf(kept.stream().flatMap(each -> each.types().stream()).toList())
                .forEach(each -> used.put(each.key(), each));
        closureOf(Stream.concat(Stream.of(functions, named, globals).flatMap(each -> each.values().stream()), variables)
                        .map(Declared::type)
                        .toList())
                .forEach(each -> used.put(each.key(), each));
        return new Declarations(used, functions, named, globals, notes, comments);
    }

    /** A type holds what each of its typedefs stood for when it was read. */
    private CType withOwnTypedefs(CType type) {
        return types.get(type.alias()) instanceof TypeDefinition.Typedef typedef
                ? typedef.type().named(type.alias())
                : type.withParts(this::withOwnTypedefs);
    }

    private Declarations mapped(UnaryOperator<CType> change) {
        Declarations copy = new Declarations(
                new TreeMap<>(types),
                changed(functions, change),
                changed(named, change),
                changed(globals, change),
                new TreeMap<>(notes),
                comments);
        copy.notes.replaceAll((entry, each) -> new Notes(
                each.comment,
                changed(each.parameters, change),
                changed(each.written, change),
                changed(each.stack, change),
                changed(each.frame, change),
                each.located.stream()
                        .map(one -> one.with(change.apply(one.variable().type())))
                        .toList()));
        copy.types.replaceAll((key, definition) -> definition instanceof Struct struct
                ? struct.withEach(field -> field.as(field.declared(), change.apply(field.type())))
                : definition instanceof TypeDefinition.Typedef typedef
                        ? new TypeDefinition.Typedef(key, change.apply(typedef.type()))
                        : definition);
        return copy;
    }

    private static <K> NavigableMap<K, Declared> changed(SortedMap<K, Declared> all, UnaryOperator<CType> change) {
        NavigableMap<K, Declared> copy = new TreeMap<>(all);
        copy.replaceAll((key, each) -> each.with(change.apply(each.type())));
        return copy;
    }

    private static NavigableMap<Long, Declared> merged(
            SortedMap<Long, Declared> stronger, SortedMap<Long, Declared> weaker) {
        NavigableMap<Long, Declared> all = new TreeMap<>(weaker);
        stronger.forEach((place, own) -> all.merge(place, own, (old, unused) -> own.over(old)));
        return all;
    }

    private static <K, V> NavigableMap<K, V> joined(SortedMap<K, V> stronger, SortedMap<K, V> weaker) {
        NavigableMap<K, V> all = new TreeMap<>(weaker);
        all.putAll(stronger);
        return all;
    }
}
