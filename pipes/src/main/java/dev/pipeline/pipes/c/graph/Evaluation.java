package dev.pipeline.pipes.c.graph;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.syntax.Exprs;
import java.util.OptionalLong;

/** Computes what depends only on constants and on one value that is known. Numbers are sign-extended, as a constant's are. */
public record Evaluation(Node known, long value) {
    private static final int DEEPEST = 8;

    public OptionalLong of(Node node) {
        return of(node, DEEPEST);
    }

    private OptionalLong of(Node node, int depth) {
        if (!(node.type() instanceof CType.Int) || node.bits() > Long.SIZE || depth == 0) {
            return OptionalLong.empty();
        }
        if (node.is(Op.CONSTANT) || node.isSameAs(known)) {
            return OptionalLong.of(Exprs.signExtended(node.is(Op.CONSTANT) ? node.number() : value, node.bits()));
        }
        boolean computes = switch (node.op()) {
            case ADD, SUB, MUL, SHL, LSHR, ASHR, AND, OR, XOR, COMPARE, TRUNC, ZEXT, SEXT -> true;
            default -> false;
        };
        OptionalLong left = computes ? of(node.input(0), depth - 1) : OptionalLong.empty();
        OptionalLong right = left.isEmpty() || node.op().isCast() ? left : of(node.input(1), depth - 1);
        return right.isEmpty()
                ? right
                : OptionalLong.of(Exprs.signExtended(apply(node, left.getAsLong(), right.getAsLong()), node.bits()));
    }

    private static long apply(Node node, long left, long right) {
        return switch (node.op()) {
            case TRUNC, SEXT -> left;
            case ZEXT -> Exprs.zeroExtended(left, node.input(0).bits());
            case COMPARE -> holds(node.detail(Comparison.class), left, right) ? 1 : 0;
            case SHL, LSHR, ASHR ->
                compute(node.op(), left, right & (Math.max(node.bits(), Integer.SIZE) - 1), node.bits());
            default -> compute(node.op(), left, right, node.bits());
        };
    }

    static long compute(Op op, long left, long right, int bits) {
        return switch (op) {
            case ADD -> left + right;
            case SUB -> left - right;
            case MUL -> left * right;
            case SHL -> left << right;
            case LSHR -> Exprs.zeroExtended(left, bits) >>> right;
            case ASHR -> left >> right;
            case AND -> left & right;
            case OR -> left | right;
            default -> left ^ right;
        };
    }

    /** Sign extension keeps the unsigned order too. */
    public static boolean holds(Comparison predicate, long left, long right) {
        return switch (predicate) {
            case EQ -> left == right;
            case SLT -> left < right;
            case SLE -> left <= right;
            case ULT -> Long.compareUnsigned(left, right) < 0;
            case ULE -> Long.compareUnsigned(left, right) <= 0;
            default -> !holds(predicate.negated(), left, right);
        };
    }
}
