package dev.pipeline.pipes.c.write;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.syntax.Expr;
import dev.pipeline.pipes.c.syntax.Exprs;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A compiler tests {@code low <= x && x <= high} by one unsigned comparison of {@code x - low}. This writes the two tests again. */
final class Ranges {
    private Ranges() {}

    /** Only where that spares casts or shows characters, and the value is short enough to be written twice. */
    static Optional<Expr> testedBy(Node test, Inlining inlining, Function<Node, Expr> values) {
        Comparison order = test.detail(Comparison.class);
        Node cut = test.input(0);
        Node sum = cut.is(Op.TRUNC) && inlining.isInlined(cut) ? cut.input(0) : cut;
        if (!order.name().matches("U[GL][TE]")
                || !test.input(1).is(Op.CONSTANT)
                || !inlining.isInlined(sum)
                || sum.base().equals(sum)) {
            return Optional.empty();
        }
        Node whole = sum.input(0);
        Node value = (whole.is(Op.ZEXT) || whole.is(Op.SEXT)) && inlining.isInlined(whole) ? whole.input(0) : whole;
        long low = -Exprs.signExtended(sum.offset(), cut.bits());
        long high = low + test.input(1).number() - (order == Comparison.ULT || order == Comparison.UGE ? 1 : 0);
        boolean isText = low >= ' ' && high <= '~';
        if (value.bits() > cut.bits()
                || value.bits() == 1
                || low <= 0
                || high <= low
                || high >>> (Math.min(value.bits(), Integer.SIZE) - 1) != 0
                || (cut.equals(sum) && !isText)) {
            return Optional.empty();
        }
        Expr operand = values.apply(value);
        if (!(operand.type() instanceof CType.Int) || !isShort(operand)) {
            return Optional.empty();
        }
        UnaryOperator<Expr> shown = isText ? Exprs::character : UnaryOperator.identity();
        Expr within = Exprs.logical(
                "&&",
                Exprs.logical(">=", operand, shown.apply(Exprs.number(low))),
                Exprs.logical("<=", operand, shown.apply(Exprs.number(high))));
        return Optional.of(order == Comparison.ULT || order == Comparison.ULE ? within : Exprs.not(within));
    }

    private static boolean isShort(Expr value) {
        return isName(value)
                || ((value instanceof Expr.Member || value instanceof Expr.Index || value instanceof Expr.Unary)
                        && value.operands().stream().allMatch(Ranges::isName));
    }

    private static boolean isName(Expr value) {
        return value instanceof Expr.Local || value instanceof Expr.Symbol || value instanceof Expr.Literal;
    }
}
