package dev.pipeline.pipes.arch;

import dev.pipeline.containers.model.Signature;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.containers.types.TypeTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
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

    /** The bytes from an offset of the value travel in a register, or with no register in the stack word at an offset. */
    public record Piece(String register, long stackOffset, long offset) {
        public boolean isOnStack() {
            return register.isEmpty();
        }
    }

    /** A small struct travels as words, each in a vector register if it holds only floating-point numbers. */
    public static Placement of(CType.Function function, TypeTable types, CallingConvention convention) {
        Deque<String> integers = new ArrayDeque<>(convention.integers());
        Deque<String> vectors = new ArrayDeque<>(convention.vectors());
        List<String> results = convention.maximal().returns();
        Optional<List<Piece>> result = isExtended(function.result())
                ? Optional.of(List.of(new Piece(convention.stackedResults().get(0), 0, 0)))
                : inRegisters(
                        function.result(),
                        types,
                        new ArrayDeque<>(results.subList(0, results.size() / 2)),
                        new ArrayDeque<>(results.subList(results.size() / 2, results.size())));
        Optional<String> resultAddress = result.isPresent() ? Optional.empty() : Optional.of(integers.pop());
        List<List<Piece>> parameters = new ArrayList<>();
        long stack = 0;
        for (CType type : function.parameters()) {
            List<Piece> pieces = inRegisters(type, types, integers, vectors).orElseGet(ArrayList::new);
            if (pieces.isEmpty()) {
                long alignment = Math.max(WORD, types.alignmentOf(type));
                stack = (stack + alignment - 1) & -alignment;
                for (long offset = 0; offset < Math.min(types.sizeOf(type), 1 << 16); offset += WORD, stack += WORD) {
                    pieces.add(new Piece("", stack, offset));
                }
            }
            parameters.add(pieces);
        }
        return new Placement(parameters, result.orElse(List.of(new Piece(results.get(0), 0, 0))), resultAddress, stack);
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

    private static Optional<List<Piece>> inRegisters(
            CType type, TypeTable types, Deque<String> integers, Deque<String> vectors) {
        long size = types.sizeOf(type);
        List<Struct.Field> leaves = size > 2 * WORD ? List.of() : types.leavesOf(type);
        if (size > 2 * WORD
                || leaves.stream()
                        .anyMatch(leaf -> isExtended(leaf.type())
                                || (leaf.width() == 0 && leaf.offset() % types.alignmentOf(leaf.type()) != 0))) {
            return Optional.empty();
        }
        boolean isVector = leaves.size() == 1 && leaves.get(0).type() instanceof CType.Vector;
        List<Boolean> areReal = LongStream.range(0, isVector ? 1 : (size + WORD - 1) / WORD)
                .mapToObj(word -> isVector
                        || leaves.stream()
                                .filter(leaf -> leaf.offset() < (word + 1) * WORD && leaf.end() > word * WORD)
                                .allMatch(leaf -> isReal(leaf.type())))
                .toList();
        if (Collections.frequency(areReal, true) > vectors.size()
                || Collections.frequency(areReal, false) > integers.size()) {
            return Optional.empty();
        }
        List<Piece> pieces = new ArrayList<>();
        areReal.forEach(
                real -> pieces.add(new Piece((real ? vectors : integers).pop(), 0, (long) WORD * pieces.size())));
        return Optional.of(pieces);
    }

    private static boolean isReal(CType type) {
        return type instanceof CType.Array array ? isReal(array.element()) : type instanceof CType.Real;
    }

    private static boolean isExtended(CType type) {
        return type instanceof CType.Real && type.bits() > Long.SIZE;
    }
}
