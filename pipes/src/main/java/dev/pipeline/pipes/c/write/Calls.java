package dev.pipeline.pipes.c.write;

import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Callee.Trait;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.syntax.Expr;
import dev.pipeline.pipes.c.syntax.Exprs;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Writes calls. */
record Calls(Expressions values, Variables variables, Constants constants, Needs needs) {
    Expr of(Node node, Callee.Routine routine) {
        if (values.isReadable() && routine.name().matches("f\\d+_to_[iu]\\d+")) {
            return new Expr.Cast(
                    routine.name().contains("_i") ? routine.result().toSigned() : routine.result(),
                    values.of(node.input(0)));
        }
        if (values.isReadable() && routine.name().matches("u64_to_f\\d+")) {
            return new Expr.Cast(routine.result(), Exprs.exactly(values.of(node.input(0)), Basic.U64.named("size_t")));
        }
        needs.add(routine.declarations());
        Expr call = routine.source()
                .map(source -> ofSource(node, routine, source))
                .orElseGet(() -> new Expr.Call(
                        routine.name(),
                        IntStream.range(0, node.inputs().size())
                                .mapToObj(i -> routine.has(Trait.TAKES_WORDS)
                                        ? asWord(values.of(node.input(i)))
                                        // An atomic operation takes its width from its pointer.
                                        : i == 0 && routine.has(Trait.ATOMIC)
                                                ? Exprs.cast(
                                                        values.of(node.input(0)),
                                                        routine.parameters().get(0))
                                                : Exprs.assignable(
                                                        values.of(node.input(i)),
                                                        routine.parameters().get(i)))
                                .toList(),
                        routine.name().equals("__builtin_return_address") ? Basic.ADDRESS : routine.result()));
        if (!routine.has(Trait.GUARDED) && !routine.has(Trait.COVERED) && !routine.has(Trait.LEAVES_HANDLERS)) {
            return call;
        }
        long site = routine.has(Trait.LEAVES_HANDLERS) ? 0 : node.address();
        Expr marked = new Expr.Call(
                routine.has(Trait.GUARDED) ? "TRY" : "AT",
                List.of(new Expr.Symbol(Addresses.hex(site), Basic.U64), call),
                call.type());
        return routine.has(Trait.NORETURN) && routine.source().isEmpty()
                ? new Expr.Call("NEVER_RETURNS", List.of(marked), Basic.NONE)
                : marked;
    }

    private Expr ofSource(Node node, Callee.Routine routine, Callee.Source source) {
        needs.whole(routine.result());
        List<Expr> given = node.inputs().stream().map(values::of).toList();
        if (routine.has(Trait.INDIRECT)) {
            return through(node, given.get(0), given.subList(1, given.size()), routine);
        }
        List<Expr> arguments = new ArrayList<>();
        for (Expr value : given) {
            CType type = routine.parameters().get(arguments.size());
            needs.whole(type);
            arguments.add(
                    arguments.size() < source.type().parameters().size()
                            ? constants.at(
                                    source.libraryName().replaceFirst("64$", "") + ":" + arguments.size(),
                                    character(source, arguments.size(), values.converted(value, type)))
                            : unnamed(value, type, routine.has(Trait.GUESSES_WORDS)));
        }
        if (routine.name().equals(Exprs.NEXT_ARGUMENT)) {
            Expr list = arguments.get(0);
            return Exprs.nextArgument(
                    list instanceof Expr.Cast cast && cast.operand().type() instanceof CType.Pointer
                            ? cast.operand()
                            : list,
                    routine.result());
        }
        if (routine.name().equals("va_start")) {
            arguments.add(variables.parameters().get(variables.parameters().size() - 1));
        }
        CType result = source.type().result();
        return routine.has(Trait.UNKNOWN_RESULTS) && !routine.result().equals(result)
                ? new Expr.CallThrough(
                        new Expr.Cast(
                                unprototyped(routine.result()),
                                new Expr.Symbol(routine.name(), new CType.Pointer(Basic.CODE))),
                        arguments,
                        routine.result())
                : new Expr.Call(routine.name(), arguments, result);
    }

    /** Where the pointer has a prototype, that says which of the registers that are set are arguments. */
    private Expr through(Node node, Expr target, List<Expr> given, Callee.Routine routine) {
        List<CType> passed =
                routine.parameters().subList(1, routine.parameters().size());
        if (target.type() instanceof CType.Pointer pointer
                && pointer.target() instanceof CType.Function type
                && !type.isVariadic()
                && (values.isUnused(node) || isLike(type.result(), routine.result()))
                && !(type.result() instanceof CType.Tagged)) {
            int count = type.parameters().size();
            // A table of virtual functions is declared as if none had a parameter.
            if (count > 0
                    && count <= given.size()
                    && IntStream.range(0, count)
                            .allMatch(i -> isLike(type.parameters().get(i), passed.get(i)))
                    && given.stream().skip(count).noneMatch(Expr::hasCall)) {
                Expr call = new Expr.CallThrough(
                        target,
                        IntStream.range(0, count)
                                .mapToObj(i -> values.converted(
                                        given.get(i), type.parameters().get(i)))
                                .toList(),
                        type.result());
                return values.isUnused(node)
                                || type.result().bits() == routine.result().bits()
                        ? call
                        : new Expr.Cast(
                                routine.result(),
                                Exprs.cast(call, CType.unsigned(type.result().bits())));
            }
        }
        return new Expr.CallThrough(
                Exprs.cast(target, unprototyped(routine.result())),
                IntStream.range(0, given.size())
                        .mapToObj(i -> unnamed(given.get(i), passed.get(i), true))
                        .toList(),
                routine.result());
    }

    private static boolean isLike(CType declared, CType passed) {
        return (declared.isReal() || passed.isReal())
                ? declared.equals(passed)
                : declared.isScalar() && passed.isScalar() && declared.bits() <= Long.SIZE;
    }

    private static CType unprototyped(CType result) {
        return new CType.Pointer(new CType.Function(result, List.of(), true));
    }

    private static Expr character(Callee.Source source, int place, Expr value) {
        return !source.libraryName().isEmpty()
                        && place < source.names().size()
                        && source.names().get(place).equals("c")
                ? Exprs.character(value)
                : value;
    }

    /**
     * An argument that no prototype converts.
     *
     * @param mayBeNarrow whether its type is only that of its register, so that zeros above an {@code int} are no part of it
     */
    private static Expr unnamed(Expr value, CType type, boolean mayBeNarrow) {
        if (!(value.type() instanceof CType.Int) || type.bits() < Long.SIZE) {
            return type instanceof CType.Int && type.bits() < Long.SIZE ? Exprs.assignable(value, type) : value;
        }
        if (value instanceof Expr.Literal literal) {
            if (type instanceof CType.Pointer && literal.value() == 0) {
                return Exprs.NULL;
            }
            return literal.value() < 0 && literal.type().equals(Basic.I32)
                    ? SourceArithmetic.suffixed(literal, Basic.I64)
                    : mayBeNarrow && literal.type().equals(Basic.U32) && (int) literal.value() >= Short.MIN_VALUE
                            ? Exprs.number(Exprs.signExtended(literal.value(), Integer.SIZE))
                            : value;
        }
        Expr narrow = Exprs.widenedImplicitly(value);
        boolean hasZerosAbove = !narrow.type().signed() || SourceArithmetic.isNatural(narrow);
        return mayBeNarrow && hasZerosAbove
                ? narrow instanceof Expr.Cast cast
                                && cast.type().bits() == Integer.SIZE
                                && cast.operand().type().bits() <= Integer.SIZE
                                && cast.operand().type() instanceof CType.Int
                        ? cast.operand()
                        : narrow
                : value;
    }

    private static Expr asWord(Expr value) {
        return value.type() instanceof CType.Int ? Exprs.assignable(value, Basic.U64) : value;
    }
}
