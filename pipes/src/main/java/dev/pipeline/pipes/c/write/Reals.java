package dev.pipeline.pipes.c.write;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.syntax.Expr;
import dev.pipeline.pipes.c.syntax.Exprs;
import java.util.List;

/** Floating-point numbers and vectors. */
final class Reals {
    private Reals() {}

    static Expr constant(long bits, CType type) {
        if (type instanceof CType.Vector vector) {
            return new Expr.Compound(List.of(vector.isReal() ? constant(0, vector.lane()) : Exprs.ZERO), type);
        }
        if (type.bits() > Long.SIZE) {
            return new Expr.Symbol("0.0L", type);
        }
        boolean isFloat = type.bits() == Integer.SIZE;
        double value = isFloat ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
        if (!Double.isFinite(value)) {
            return new Expr.Call(
                    "as_" + type.spelling(), List.of(Exprs.hex(Exprs.zeroExtended(bits, type.bits()))), type);
        }
        Expr size = new Expr.Symbol(isFloat ? Math.abs((float) value) + "f" : Double.toString(Math.abs(value)), type);
        return bits < 0 ? new Expr.Unary("-", size, type) : size;
    }

    static Expr binary(Op op, Expr left, Expr right, CType type) {
        CType exact = op == Op.ASHR ? type.toSigned() : type;
        return Exprs.cast(
                new Expr.Binary(Expressions.operatorOf(op), Exprs.cast(left, exact), Exprs.cast(right, exact), exact),
                type);
    }

    static Expr compareLanes(Comparison predicate, Expr left, Expr right, CType mask) {
        CType exact = predicate.name().startsWith("S") ? left.type().toSigned() : left.type();
        return new Expr.Cast(
                mask,
                new Expr.Binary(
                        Expressions.operatorOf(predicate),
                        Exprs.cast(left, exact),
                        Exprs.cast(right, exact),
                        mask.toSigned()));
    }

    static Expr compare(Comparison predicate, Expr left, Expr right) {
        return switch (predicate) {
            case UNORDERED -> new Expr.Call("__builtin_isunordered", List.of(left, right), Basic.BOOL);
            case ONE -> new Expr.Call("__builtin_islessgreater", List.of(left, right), Basic.BOOL);
            case OEQ, OGT, OGE, OLT, OLE, UNORDERED_OR_NE ->
                Exprs.logical(Expressions.operatorOf(predicate), left, right);
            default -> Exprs.not(compare(predicate.negated(), left, right));
        };
    }

    /** The same bits as another type. */
    static Expr reinterpret(Expr value, CType from, CType to) {
        CType integer = CType.unsigned(to.bits());
        if (from instanceof CType.Real) {
            return Exprs.cast(new Expr.Call("as_" + integer.spelling(), List.of(value), integer), to);
        }
        if (to instanceof CType.Real) {
            return new Expr.Call("as_" + to.spelling(), List.of(Exprs.assignable(value, integer)), to);
        }
        return from instanceof CType.Vector && to instanceof CType.Vector
                ? Exprs.cast(value, to)
                : new Expr.Cast(to, Exprs.cast(value, from));
    }
}
