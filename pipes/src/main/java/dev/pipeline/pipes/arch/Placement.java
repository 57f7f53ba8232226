package dev.pipeline.pipes.arch;

import dev.pipeline.containers.model.Signature;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.containers.types.TypeTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Where a convention puts the parameters and the result of a C function.
 *
 * @param parameters the pieces of each
 * @param resultAddress the register through which the caller says where a large result goes
 */
public record Placement(
        List<List<Piece>> parameters, List<Piece> result, Optional<String> resultAddress, long stackBytes) {
    private static final int WORD = Long.BYTES;
    private static final int MOST_MEMBERS = 4;

    /** The ways in which conventions pass a struct. */
    public enum Aggregates {
        /** Up to two words, each in a vector register if it holds only floating-point numbers. A larger one is copied to the stack. */
        BY_WORD,
        /** Up to four like floating-point numbers in vector registers, or up to two words in general ones, or else by reference. */
        HOMOGENEOUS,
        /** As an integer if one has its size, or else by reference. */
        AS_INTEGER
    }

    /** The bytes from an offset of the value travel in a register, or with no register in the stack word at an offset. */
    public record Piece(String register, long stackOffset, long offset) {
        /** In the place of the offset: what travels is the address of a copy. */
        public static final long REFERENCE = -1;

        public boolean isOnStack() {
            return register.isEmpty();
        }
    }

    /** A piece before it has a register. */
    private record Part(long offset, boolean isReal) {}

    public static Placement of(CType.Function function, TypeTable types, CallingConvention convention) {
        Deque<String> integers = new ArrayDeque<>(convention.integers());
        Deque<String> vectors = new ArrayDeque<>(convention.vectors());
        Optional<List<Piece>> result = isExtended(function.result())
                        && !convention.stackedResults().isEmpty()
                ? Optional.of(List.of(new Piece(convention.stackedResults().get(0), 0, 0)))
                : partsOf(function.result(), types, convention)
                        .filter(parts -> parts.stream().noneMatch(part -> part.offset == Piece.REFERENCE))
                        .flatMap(parts -> inRegisters(
                                parts,
                                new ArrayDeque<>(convention.integerResults()),
                                new ArrayDeque<>(convention.vectorResults())));
        boolean isFirstArgument = convention.resultAddress().isEmpty();
        Optional<String> resultAddress = result.isPresent()
                ? Optional.empty()
                : Optional.of(isFirstArgument ? integers.pop() : convention.resultAddress());
        List<List<Piece>> parameters = new ArrayList<>();
        long stack = convention.homeArea();
        for (CType type : function.parameters()) {
            List<Part> parts = partsOf(type, types, convention).orElse(List.of());
            boolean isReference = parts.stream().anyMatch(part -> part.offset == Piece.REFERENCE);
            long alignment = isReference ? WORD : Math.max(WORD, types.alignmentOf(type));
            boolean keepsOrder = convention.aggregates() == Aggregates.HOMOGENEOUS && !parts.isEmpty();
            while (convention.positional() && integers.size() != vectors.size()) {
                (integers.size() > vectors.size() ? integers : vectors).pop();
            }
            if (keepsOrder && alignment > WORD && !parts.get(0).isReal && integers.size() % 2 == 1) {
                integers.pop();
            }
            List<Piece> pieces = inRegisters(parts, integers, vectors).orElseGet(ArrayList::new);
            if (pieces.isEmpty()) {
                if (keepsOrder) {
                    (parts.get(0).isReal ? vectors : integers).clear();
                }
                stack = (stack + alignment - 1) & -alignment;
                for (long offset = 0;
                        offset < (isReference ? WORD : Math.min(types.sizeOf(type), 1 << 16));
                        offset += WORD, stack += WORD) {
                    pieces.add(new Piece("", stack, isReference ? Piece.REFERENCE : offset));
                }
            }
            parameters.add(pieces);
        }
        return new Placement(
                parameters,
                result.orElse(
                        isFirstArgument
                                ? List.of(new Piece(convention.integerResults().get(0), 0, 0))
                                : List.of()),
                resultAddress,
                stack > convention.homeArea() ? stack : 0);
    }

    /** In the terms of a model file. A variadic function's arguments are left to the analyses. */
    public Signature signature(boolean isVariadic, CallingConvention convention) {
        List<String> taken = Stream.concat(
                        resultAddress.stream(),
                        parameters.stream().flatMap(List::stream).map(Piece::register))
                .toList();
        List<String> given = result.stream().map(Piece::register).toList();
        return new Signature(
                Optional.of(convention.maximal().arguments().stream()
                                .filter(taken::contains)
                                .toList())
                        .filter(unused -> !isVariadic),
                Optional.of(Stream.concat(convention.maximal().returns().stream(), convention.stackedResults().stream())
                        .filter(given::contains)
                        .toList()),
                Optional.of(stackBytes).filter(unused -> !isVariadic));
    }

    /** It is empty for a value that never travels in registers. */
    private static Optional<List<Part>> partsOf(CType type, TypeTable types, CallingConvention convention) {
        long size = types.sizeOf(type);
        List<Part> reference = List.of(new Part(Piece.REFERENCE, false));
        return switch (convention.aggregates()) {
            case BY_WORD -> size > 2 * WORD ? Optional.empty() : byWord(types.leavesOf(type), size, types);
            case HOMOGENEOUS ->
                members(type, size, types)
                        .or(() -> Optional.of(size > 2 * WORD ? reference : words(size, word -> false)));
            case AS_INTEGER ->
                Optional.of(
                        size > WORD || Long.bitCount(size) > 1
                                ? reference
                                : words(size, word -> type instanceof CType.Real));
        };
    }

    private static Optional<List<Part>> byWord(List<Struct.Field> leaves, long size, TypeTable types) {
        if (leaves.stream()
                .anyMatch(leaf -> isExtended(leaf.type())
                        || (leaf.width() == 0 && leaf.offset() % types.alignmentOf(leaf.type()) != 0))) {
            return Optional.empty();
        }
        return Optional.of(
                leaves.size() == 1 && leaves.get(0).type() instanceof CType.Vector
                        ? List.of(new Part(0, true))
                        : words(
                                size,
                                start -> leaves.stream()
                                        .filter(leaf -> leaf.offset() < start + WORD && leaf.end() > start)
                                        .allMatch(leaf -> elementOf(leaf.type()) instanceof CType.Real)));
    }

    private static Optional<List<Part>> members(CType type, long size, TypeTable types) {
        List<CType> elements = size > MOST_MEMBERS * 2 * WORD
                ? List.of()
                : types.leavesOf(type).stream()
                        .map(leaf -> elementOf(leaf.type()))
                        .toList();
        if (elements.isEmpty()
                || !elements.stream()
                        .allMatch(each -> (each instanceof CType.Real || each instanceof CType.Vector)
                                && each.bits() == elements.get(0).bits())) {
            return Optional.empty();
        }
        long step = types.sizeOf(elements.get(0));
        return Optional.of(LongStream.range(0, size / step)
                        .mapToObj(index -> new Part(index * step, true))
                        .toList())
                .filter(parts -> parts.size() <= MOST_MEMBERS);
    }

    private static List<Part> words(long size, LongPredicate isReal) {
        return LongStream.iterate(0, start -> start < size, start -> start + WORD)
                .mapToObj(start -> new Part(start, isReal.test(start)))
                .toList();
    }

    private static Optional<List<Piece>> inRegisters(List<Part> parts, Deque<String> integers, Deque<String> vectors) {
        long reals = parts.stream().filter(Part::isReal).count();
        return reals > vectors.size() || parts.size() - reals > integers.size()
                ? Optional.empty()
                : Optional.of(parts.stream()
                        .map(part -> new Piece((part.isReal ? vectors : integers).pop(), 0, part.offset))
                        .collect(Collectors.toCollection(ArrayList::new)));
    }

    private static CType elementOf(CType type) {
        return type instanceof CType.Array array ? elementOf(array.element()) : type;
    }

    private static boolean isExtended(CType type) {
        return type instanceof CType.Real && type.bits() > Long.SIZE;
    }
}
