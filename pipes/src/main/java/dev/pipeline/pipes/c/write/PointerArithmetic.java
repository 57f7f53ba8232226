package dev.pipeline.pipes.c.write;

import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.TypeTable;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.syntax.Expr;
import dev.pipeline.pipes.c.syntax.Exprs;
import java.util.Optional;

/** Sums and differences in which a pointer stays one, and counts its elements where the code scaled by their size. */
record PointerArithmetic(TypeTable types) {
    /** Empty unless the operation is one of pointers. */
    Optional<Expr> of(Op op, Expr first, Expr second) {
        if (op == Op.ASHR
                && first instanceof Expr.Binary difference
                && difference.operator().equals("-")
                && second instanceof Expr.Literal shift
                && difference.left() instanceof Expr.Cast from
                && difference.right() instanceof Expr.Cast to
                && from.operand().type() instanceof CType.Pointer pointer
                && pointer.equals(to.operand().type())
                && types.sizeOf(pointer.target()) == 1L << shift.value()) {
            return Optional.of(new Expr.Binary("-", from.operand(), to.operand(), Basic.I64));
        }
        if (op == Op.SUB && lowEndOf(first).isPresent() && lowEndOf(second).isPresent()) {
            return of(op, lowEndOf(first).get(), lowEndOf(second).get())
                    .map(difference -> new Expr.Cast(first.type(), difference));
        }
        if (op == Op.ADD && isPointer(second) && !isPointer(first)) {
            return of(op, second, first);
        }
        if ((op != Op.ADD && op != Op.SUB) || !isPointer(first)) {
            return Optional.empty();
        }
        Optional<Expr> count = countOf(second, types.sizeOf(((CType.Pointer) Exprs.decayed(first.type())).target()));
        if (count.isPresent()) {
            return Optional.of(new Expr.Binary(
                    Expressions.operatorOf(op),
                    first,
                    Exprs.widenedImplicitly(count.get()),
                    Exprs.decayed(first.type())));
        }
        Expr bytes = bytes(first);
        if (op == Op.SUB && isPointer(second)) {
            return Optional.of(new Expr.Binary(
                    "-",
                    bytes,
                    Exprs.decayed(second.type()).equals(Exprs.decayed(bytes.type()))
                            ? second
                            : Exprs.cast(second, Exprs.decayed(bytes.type())),
                    Basic.I64));
        }
        boolean subtracts = op == Op.ADD
                && second instanceof Expr.Literal literal
                && literal.value() < 0
                && literal.value() > Integer.MIN_VALUE;
        return Optional.of(new Expr.Binary(
                subtracts || op == Op.SUB ? "-" : "+",
                bytes,
                subtracts ? Exprs.number(-((Expr.Literal) second).value()) : Exprs.widenedImplicitly(asNumber(second)),
                Exprs.decayed(bytes.type())));
    }

    /** The number of elements, if that is what a number of bytes was computed from. */
    private static Optional<Expr> countOf(Expr bytes, long size) {
        return bytes instanceof Expr.Binary product
                        && product.left().type().bits() == Long.SIZE
                        && product.right() instanceof Expr.Literal factor
                        && size > 1
                        && size
                                == (product.operator().equals("<<")
                                        ? 1L << factor.value()
                                        : product.operator().equals("*") ? factor.value() : 0)
                ? Optional.of(product.left())
                : Optional.empty();
    }

    /** The pointer that a value is the low half of. */
    private static Optional<Expr> lowEndOf(Expr value) {
        return value instanceof Expr.Cast half
                        && half.type().bits() == Integer.SIZE
                        && half.operand() instanceof Expr.Cast word
                        && isPointer(word.operand())
                ? Optional.of(word.operand())
                : Optional.empty();
    }

    private static Expr bytes(Expr pointer) {
        CType target = ((CType.Pointer) Exprs.decayed(pointer.type())).target();
        return target.equals(Basic.NONE) || target.bits() == Byte.SIZE ? pointer : Exprs.cast(pointer, Basic.ADDRESS);
    }

    static Expr asNumber(Expr value) {
        return isPointer(value) ? Exprs.cast(value, Basic.I64) : value;
    }

    static boolean isPointer(Expr value) {
        return Exprs.decayed(value.type()) instanceof CType.Pointer;
    }
}
