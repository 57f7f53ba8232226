package dev.pipeline.pipes.c.write;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.syntax.Expr;
import dev.pipeline.pipes.c.syntax.Exprs;

/** Integer arithmetic that C defines for every operand: it is unsigned unless the operation has a sign. */
final class Integers implements Arithmetic {
    private static final long FIRST_MASK = 10;

    @Override
    public CType plain(CType type) {
        return type;
    }

    @Override
    public Expr resize(Op op, Expr value, CType from, CType type) {
        return switch (op) {
            case TRUNC ->
                type.bits() == 1
                        ? Exprs.logical("!=", binary(Op.AND, value, Exprs.number(1), from), Exprs.ZERO)
                        : Exprs.cast(Exprs.arithmetic(value), type);
            case ZEXT ->
                value instanceof Expr.Literal literal
                                && literal.value() > 0
                                && literal.type().equals(Basic.I32)
                                && type.bits() > Long.SIZE
                        ? new Expr.Cast(type, value)
                        : new Expr.Cast(type, Exprs.exactly(value, from));
            default ->
                from.bits() == 1 ? unary("-", value, type) : new Expr.Cast(type, Exprs.exactly(value, from.toSigned()));
        };
    }

    @Override
    public Expr binary(Op op, Expr first, Expr second, CType type) {
        Expr left = Exprs.arithmetic(first);
        Expr right = Exprs.arithmetic(second);
        String operator = Expressions.operatorOf(op);
        if (type.bits() == 1) {
            return op == Op.XOR
                    ? (right instanceof Expr.Literal ? Exprs.not(left) : Exprs.logical("!=", left, right))
                    : Exprs.logical(op == Op.OR ? "||" : "&&", left, right);
        }
        return switch (op) {
            case DIV, REM, UDIV, UREM -> {
                CType exact = op == Op.DIV || op == Op.REM ? type.toSigned() : type;
                Expr divisor = Exprs.exactly(right, exact);
                yield new Expr.Binary(
                        operator,
                        Exprs.cast(left, exact),
                        divisor.type().bits() > exact.bits() && exact.bits() == Integer.SIZE
                                ? Exprs.cast(divisor, exact)
                                : divisor,
                        exact);
            }
            case LSHR, ASHR -> {
                CType exact = op == Op.ASHR ? type.toSigned() : type;
                yield new Expr.Binary(operator, Exprs.cast(left, exact), Exprs.widenedImplicitly(right), exact);
            }
            case SHL ->
                narrowed(
                        new Expr.Binary(
                                operator,
                                Exprs.cast(left, promoted(type)),
                                Exprs.widenedImplicitly(right),
                                promoted(type)),
                        type);
            case XOR ->
                right instanceof Expr.Literal literal && Exprs.signExtended(literal.value(), type.bits()) == -1
                        ? unary("~", left, type)
                        : wrapping(operator, left, asMask(right), type);
            case AND, OR -> wrapping(operator, left, asMask(right), type);
            case ADD ->
                right instanceof Expr.Literal literal
                        ? plus(left, Exprs.signExtended(literal.value(), type.bits()), type)
                        : wrapping(operator, left, right, type);
            default -> wrapping(operator, left, right, type);
        };
    }

    private static Expr plus(Expr value, long amount, CType type) {
        boolean subtracts = amount < 0 && amount > Integer.MIN_VALUE;
        return wrapping(subtracts ? "-" : "+", value, Exprs.constant(subtracts ? -amount : amount, type.bits()), type);
    }

    @Override
    public Expr unary(String operator, Expr operand, CType type) {
        return narrowed(
                new Expr.Unary(operator, Exprs.cast(operand, type), type.bits() < Integer.SIZE ? Basic.I32 : type),
                type);
    }

    @Override
    public Expr compare(Comparison predicate, Expr first, Expr second, CType type) {
        String operator = Expressions.operatorOf(predicate);
        boolean isEquality = predicate == Comparison.EQ || predicate == Comparison.NE;
        boolean isSigned = predicate.name().startsWith("S");
        if (isEquality
                && first.type() instanceof CType.Pointer
                && (second.equals(Exprs.ZERO) || second.type().equals(first.type()))) {
            return Exprs.logical(operator, first, second.equals(Exprs.ZERO) ? Exprs.NULL : second);
        }
        Expr left = Exprs.arithmetic(first);
        Expr right = Exprs.arithmetic(second);
        if (isEquality && type.bits() >= Integer.SIZE && !(left instanceof Expr.Literal)) {
            return Exprs.logical(operator, left, right);
        }
        CType exact = isSigned ? type.toSigned() : type;
        Expr bound = Exprs.exactly(right, exact);
        // A literal in hexadecimal may be unsigned by itself.
        Expr value = left instanceof Expr.Literal && !(bound instanceof Expr.Literal)
                ? Exprs.exactly(left, exact)
                : Exprs.cast(left, exact);
        return Exprs.logical(operator, value, type.bits() == Byte.SIZE ? Exprs.character(bound) : bound);
    }

    @Override
    public Expr choice(Expr condition, Expr then, Expr otherwise, CType type) {
        if (then instanceof Expr.Literal
                && otherwise instanceof Expr.Literal
                && then.type().equals(Basic.I32)
                && otherwise.type().equals(Basic.I32)) {
            return new Expr.Cast(type, new Expr.Choice(condition, then, otherwise, Basic.I32));
        }
        Expr first =
                then instanceof Expr.Literal && !(otherwise instanceof Expr.Literal) ? then : Exprs.cast(then, type);
        return new Expr.Choice(
                condition, first, otherwise instanceof Expr.Literal ? otherwise : Exprs.cast(otherwise, type), type);
    }

    /** One operand of the unsigned type is enough to convert the other. */
    private static Expr wrapping(String operator, Expr left, Expr right, CType type) {
        if (type.bits() < Integer.SIZE) {
            boolean staysNarrow = "&|^".contains(operator)
                    && left.type().equals(type)
                    && (right.type().equals(type) || right instanceof Expr.Literal);
            Expr first = operator.equals("*") ? Exprs.cast(left, Basic.U32) : left;
            return narrowed(
                    new Expr.Binary(
                            operator, first, right, staysNarrow ? type : operator.equals("*") ? Basic.U32 : Basic.I32),
                    type);
        }
        if (right.type().equals(type) && !(right instanceof Expr.Cast) && !(right instanceof Expr.Literal)) {
            return new Expr.Binary(operator, Exprs.widenedImplicitly(left), right, type);
        }
        return new Expr.Binary(operator, Exprs.cast(left, type), Exprs.widenedImplicitly(right), type);
    }

    private static Expr narrowed(Expr value, CType type) {
        return value.type().equals(type) ? value : new Expr.Cast(type, value);
    }

    private static CType promoted(CType type) {
        return type.bits() < Integer.SIZE ? Basic.U32 : type;
    }

    static Expr asMask(Expr value) {
        return value instanceof Expr.Literal literal && literal.value() >= FIRST_MASK
                ? Exprs.hex(literal.value())
                : value;
    }
}
