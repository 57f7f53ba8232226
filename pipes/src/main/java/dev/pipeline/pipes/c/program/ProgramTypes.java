package dev.pipeline.pipes.c.program;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CText;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.containers.types.TypeDefinition;
import dev.pipeline.containers.types.TypeTable;
import dev.pipeline.containers.types.Types;
import dev.pipeline.pipes.arch.Architecture;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The definitions that one function's C may use: those that were found, those that are declared, and those that the decompiler makes. */
public final class ProgramTypes implements TypeTable {
    private static final List<String> ORDINALS = List.of("first", "second");

    private final TypeTable declared;
    private final TypeTable library;
    private final Types found;
    private final Map<String, Optional<TypeDefinition>> known = new HashMap<>();
    private final Map<String, Long> ranks = new HashMap<>();
    private final Set<Struct> made = new LinkedHashSet<>();

    ProgramTypes(TypeTable declared, Types found, Architecture architecture) {
        library = architecture.platform().libraryTypes().rows;
        this.declared = declared;
        this.found = found;
        found.structs().values().forEach(this::define);
    }

    public Types found() {
        return found;
    }

    @Override
    public Optional<TypeDefinition> definitionOf(String key) {
        return known.computeIfAbsent(key, unused -> declared.definitionOf(key).or(() -> library.definitionOf(key)));
    }

    /** Its name must determine its fields. */
    public CType define(Struct struct) {
        known.put(struct.key(), Optional.of(struct));
        return struct.type();
    }

    /** For a variable on the stack, after whose place it is named. So the model can define it in our stead. */
    public CType defineLocal(Struct struct) {
        made.add(struct);
        return declared.definitionOf(struct.name())
                .map(typedef -> typedef.types().get(0))
                .or(() -> declared.structOf(struct.type()).map(Struct::type))
                .filter(own -> declared.sizeOf(own) == struct.size())
                .orElseGet(() -> define(struct));
    }

    /** The structs that were made for results and for variables on the stack. */
    public List<Struct> made() {
        return List.copyOf(made);
    }

    /** A struct of values that travel together, which is passed as they would be. */
    public CType tupleOf(List<CType> parts) {
        List<Struct.Field> fields = new ArrayList<>();
        long end = 0;
        for (CType part : parts) {
            long size = sizeOf(part);
            fields.add(new Struct.Field(
                    fields.size() < ORDINALS.size() ? ORDINALS.get(fields.size()) : "",
                    (end + size - 1) / size * size,
                    size,
                    part,
                    0,
                    0));
            end = fields.get(fields.size() - 1).end();
        }
        long unit = parts.stream().mapToLong(this::sizeOf).max().orElse(1);
        return defineTuple(new Struct(
                parts.stream().map(CText::of).collect(Collectors.joining("_")).replaceAll("\\W+", "_"),
                (end + unit - 1) / unit * unit,
                fields));
    }

    /** The tuple that has this tag, if it is the tag of one. */
    public Optional<CType> tupleNamed(String tag) {
        Map<String, CType> parts = Stream.of(Basic.I64, Basic.F64, Basic.F32, new CType.Vector(Basic.U64, 2))
                .collect(Collectors.toMap(CText::of, part -> part));
        List<String> words = List.of(tag.split("_", -1));
        return Optional.of(words)
                .filter(all -> all.size() > 1 && parts.keySet().containsAll(all))
                .map(all -> tupleOf(all.stream()
                        .map(word -> requireNonNull(parts.get(word)))
                        .toList()));
    }

    /** The model may name its fields. */
    private CType defineTuple(Struct tuple) {
        made.add(tuple);
        return define(declared.structOf(tuple.type())
                .filter(own -> own.size() == tuple.size() && own.types().equals(tuple.types()))
                .orElse(tuple));
    }

    /** For exact C, in which a struct holds only numbers, pointers and arrays of those, none of which overlap. */
    public Optional<Struct> flatStructOf(CType type) {
        return structOf(type).map(struct -> {
            List<Struct.Field> fields = new ArrayList<>();
            Set<String> names = new HashSet<>();
            for (Struct.Field leaf : leavesOf(type)) {
                CType plain = CTypes.erased(leaf.type());
                boolean isPlain = (plain instanceof CType.Array array ? array.element() : plain).isScalar()
                        && leaf.width() == 0
                        && leaf.size() > 0;
                if (isPlain
                        && (fields.isEmpty() || fields.get(fields.size() - 1).end() <= leaf.offset())) {
                    fields.add(new Struct.Field(
                            Identifiers.isFree(leaf.declared()) && names.add(leaf.declared()) ? leaf.declared() : "",
                            leaf.offset(),
                            leaf.size(),
                            plain,
                            0,
                            0));
                }
            }
            return new Struct(struct.name(), struct.isUnion(), struct.size(), fields);
        });
    }

    /** Passes on what readable C must declare before it can name a type, or with {@code isUsedWhole} have an object of it. */
    public void declare(CType type, boolean isUsedWhole, Set<CFunction.Declaration> declarations) {
        if (type.equals(Basic.VARIABLE_ARGUMENTS.element())) {
            return;
        }
        if (type instanceof CType.Tagged tagged) {
            declarations.add(new CFunction.Declaration(CFunction.Section.TYPES, tagged.key() + ";"));
        }
        if (type instanceof CType.Vector) {
            CTypes.declarationsOf(type).forEach(declarations::add);
        }
        for (String key : type instanceof CType.Tagged tagged && isUsedWhole
                ? List.of(type.alias(), tagged.key())
                : List.of(type.alias())) {
            Optional.of(key)
                    .filter(name -> !name.isEmpty())
                    .flatMap(this::definitionOf)
                    .ifPresent(definition -> {
                        if (declarations.add(new CFunction.Declaration(
                                CFunction.Section.STRUCTS, rankOf(definition), CText.define(definition, this)))) {
                            definition
                                    .types()
                                    .forEach(each -> declare(each, definition instanceof Struct, declarations));
                        }
                    });
        }
        type.parts().forEach(part -> declare(part, type instanceof CType.Array, declarations));
    }

    private long rankOf(TypeDefinition definition) {
        if (ranks.putIfAbsent(definition.key(), 0L) == null) {
            ranks.put(
                    definition.key(),
                    1
                            + definition.types().stream()
                                    .mapToLong(each -> rankOf(each, definition instanceof Struct))
                                    .max()
                                    .orElse(0));
        }
        return ranks.getOrDefault(definition.key(), 0L);
    }

    private long rankOf(CType type, boolean isUsedWhole) {
        Stream<String> keys = type instanceof CType.Tagged tagged && isUsedWhole
                ? Stream.of(type.alias(), tagged.key())
                : Stream.of(type.alias());
        return LongStream.concat(
                        keys.filter(key -> !key.isEmpty())
                                .flatMap(key -> definitionOf(key).stream())
                                .mapToLong(this::rankOf),
                        type.parts().stream().mapToLong(part -> rankOf(part, type instanceof CType.Array)))
                .max()
                .orElse(0);
    }
}
