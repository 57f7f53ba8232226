package dev.pipeline.pipes.c.graph;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.syntax.Exprs;
import java.util.Optional;
import java.util.stream.IntStream;

/** Simplifies one node, looking only at what it is made of. */
public final class Folding {
    private Folding() {}

    /** Gives the node itself if there is nothing to do. */
    public static Node fold(Builder build, Node node) {
        return switch (node.op()) {
            case ADD, SUB, MUL, SHL, LSHR, ASHR, AND, OR, XOR ->
                node.type().isReal() ? node : arithmetic(build, node, node.input(0), node.input(1));
            case COMPARE ->
                node.type().equals(Basic.BOOL) ? comparison(build, node, node.input(0), node.input(1)) : node;
            case SELECT -> selection(build, node, node.input(0), node.input(1), node.input(2));
            case TRUNC, ZEXT, SEXT, BITCAST, LANE, VECTOR -> CastFolding.fold(build, node);
            case STRUCT -> isTakenApart(node) ? node.input(0).input(0) : node;
            case FIELD -> node.input(0).is(Op.STRUCT) ? node.input(0).input((int) node.number()) : node;
            default -> node;
        };
    }

    /** Whether a struct is made of the fields of one other, each in its place. */
    private static boolean isTakenApart(Node struct) {
        return IntStream.range(0, struct.inputs().size())
                .allMatch(i -> struct.input(i).is(Op.FIELD)
                        && struct.input(i).number() == i
                        && struct.input(i).input(0).type().equals(struct.type())
                        && struct.input(i).input(0).equals(struct.input(0).input(0)));
    }

    private static Node arithmetic(Builder build, Node node, Node left, Node right) {
        Op op = node.op();
        CType type = node.type();
        if (left.is(Op.JUNK) || right.is(Op.JUNK)) {
            return build.make(op, type, known(build, left), known(build, right));
        }
        boolean commutes = op == Op.ADD || op == Op.MUL || op.isBitwise();
        if (commutes && left.is(Op.CONSTANT) && !right.is(Op.CONSTANT)) {
            return build.make(op, type, right, left);
        }
        if (right.isConstant(0)) {
            return op == Op.MUL || op == Op.AND ? right : left;
        }
        if (!(type instanceof CType.Int)) {
            return node;
        }
        if (type.bits() > Long.SIZE) {
            return op == Op.LSHR ? Divisions.fold(build, node) : node;
        }
        Optional<Node> upper = op == Op.LSHR && right.is(Op.CONSTANT)
                ? CastFolding.upperPartOf(left, right.number())
                : Optional.empty();
        if (upper.isPresent()) {
            return upper.get();
        }
        if (op == Op.ADD && right.is(Op.NEGATE)) {
            return build.make(Op.SUB, type, left, right.input(0));
        }
        Node simpler = Divisions.fold(build, node);
        if (!simpler.equals(node)) {
            return simpler;
        }
        if (op == Op.AND
                && right.is(Op.CONSTANT)
                && left.is(Op.ZEXT)
                && left.input(0).is(Op.TRUNC)
                && left.input(0).input(0).bits() <= type.bits()
                && right.number()
                        == Exprs.zeroExtended(right.number(), left.input(0).bits())) {
            Node whole = left.input(0).input(0);
            return build.widened(
                    build.make(Op.AND, whole.type(), whole, build.constant(whole.type(), right.number())), type);
        }
        if (right.is(Op.CONSTANT)) {
            return left.is(Op.CONSTANT)
                    ? build.constant(type, Evaluation.compute(op, left.number(), right.number(), type.bits()))
                    : withConstant(build, node, left, right.number());
        }
        if ((op == Op.ADD || op == Op.SUB)
                && type.bits() > 1
                && multiplied(left).isSameAs(multiplied(right))) {
            return build.make(
                    Op.MUL,
                    type,
                    multiplied(left),
                    build.constant(type, Evaluation.compute(op, factorOf(left), factorOf(right), type.bits())));
        }
        if (op == Op.SUB && left.isConstant(0) && type.bits() > 1) {
            return build.make(Op.NEGATE, type, right);
        }
        if (op == Op.SUB && left.is(Op.ADDRESS) && right.is(Op.ADDRESS)) {
            return build.constant(type, left.number() - right.number());
        }
        if (op == Op.ADD && left.is(Op.SUB) && left.input(1).isSameAs(right)) {
            return left.input(0);
        }
        if (op.isBitwise() && isTruth(left) && isTruth(right)) {
            return build.make(Op.ZEXT, type, build.make(op, Basic.BOOL, left.input(0), right.input(0)));
        }
        if (op == Op.OR) {
            return BitTests.ofByteInPlace(build, node);
        }
        return type.bits() == 1 && (op == Op.ADD || op == Op.SUB) ? build.make(Op.XOR, type, left, right) : node;
    }

    private static Node withConstant(Builder build, Node node, Node left, long constant) {
        CType type = node.type();
        if (node.is(Op.SUB)) {
            return build.make(Op.ADD, type, left, build.constant(type, -constant));
        }
        if (!multiplied(node).equals(node)
                && left.is(Op.MUL)
                && !multiplied(left).equals(left)) {
            return build.make(Op.MUL, type, multiplied(left), build.constant(type, factorOf(left) * factorOf(node)));
        }
        if (node.is(Op.ADD) && left.is(Op.ADDRESS)) {
            return build.address(left.number() + constant);
        }
        // From another block, the inner operand would have to stay alive beside the sum.
        if (node.is(Op.ADD)
                && left.is(Op.ADD)
                && left.input(1).is(Op.CONSTANT)
                && (left.isIn(node.block()) || left.input(0).is(Op.SLOT))) {
            return build.make(
                    Op.ADD,
                    type,
                    left.input(0),
                    build.constant(type, left.input(1).number() + constant));
        }
        if ((node.is(Op.ASHR) ? left.is(Op.SEXT) : node.is(Op.LSHR) && left.is(Op.ZEXT))
                && left.input(0).bits() == Integer.SIZE
                && constant > 0
                && constant < Integer.SIZE) {
            CType narrow = left.input(0).type();
            return build.make(
                    left.op(), type, build.make(node.op(), narrow, left.input(0), build.constant(narrow, constant)));
        }
        if (node.is(Op.AND) && left.is(Op.ZEXT)) {
            long mask = Exprs.zeroExtended(-1, left.input(0).bits());
            return (constant & mask) == mask ? left : (constant & mask) == 0 ? build.constant(type, 0) : node;
        }
        if (node.is(Op.XOR) && constant == 1 && isTruth(left)) {
            return build.make(Op.ZEXT, type, not(build, left.input(0)));
        }
        if (node.is(Op.XOR) && left.is(Op.COMPARE)) {
            return build.compare(left.detail(Comparison.class).negated(), type, left.input(0), left.input(1));
        }
        boolean isNeutral = (node.is(Op.AND) && constant == -1) || (node.is(Op.MUL) && constant == 1);
        return isNeutral ? left : node.is(Op.OR) && constant == -1 ? node.input(1) : BitTests.ofChoice(build, node);
    }

    /** What the node is a constant multiple of, which may be itself. */
    private static Node multiplied(Node node) {
        return (node.is(Op.MUL) || node.is(Op.SHL)) && node.input(1).is(Op.CONSTANT) ? node.input(0) : node;
    }

    private static long factorOf(Node node) {
        return multiplied(node).equals(node)
                ? 1
                : node.is(Op.MUL) ? node.input(1).number() : 1L << node.input(1).number();
    }

    private static Node comparison(Builder build, Node node, Node left, Node right) {
        Comparison predicate = node.detail(Comparison.class);
        if (predicate == Comparison.NEVER || predicate == Comparison.ALWAYS) {
            return build.constant(Basic.BOOL, predicate == Comparison.ALWAYS ? 1 : 0);
        }
        if (right.isConstant(1) && (predicate == Comparison.ULT || predicate == Comparison.UGE)) {
            return build.compare(
                    predicate == Comparison.ULT ? Comparison.EQ : Comparison.NE,
                    Basic.BOOL,
                    left,
                    build.constant(left.type(), 0));
        }

        boolean isEquality = predicate == Comparison.EQ || predicate == Comparison.NE;
        if (isEquality && left.is(Op.CONSTANT)) {
            return right.is(Op.CONSTANT)
                    ? build.constant(
                            Basic.BOOL, (left.number() == right.number()) == (predicate == Comparison.EQ) ? 1 : 0)
                    : build.compare(predicate, Basic.BOOL, node.input(1), node.input(0));
        }
        if (isEquality && right.is(Op.CONSTANT) && left.bits() == 1) {
            return right.isConstant(0) == (predicate == Comparison.NE) ? left : not(build, left);
        }
        if (isEquality
                && right.is(Op.CONSTANT)
                && left.is(Op.SEXT)
                && left.input(0).bits() > 1
                && right.number()
                        == Exprs.signExtended(right.number(), left.input(0).bits())) {
            return build.compare(
                    predicate,
                    Basic.BOOL,
                    left.input(0),
                    build.constant(left.input(0).type(), right.number()));
        }
        boolean isUnsigned = isEquality || predicate.name().matches("U[GL][TE]");
        // A machine with no narrow arithmetic masks a difference before it tests the range.
        if (isUnsigned
                && left.is(Op.AND)
                && left.input(0).is(Op.ADD)
                && left.input(1).isConstant(0xff)
                && right.is(Op.CONSTANT)
                && right.number() >>> Byte.SIZE == 0) {
            return build.compare(
                    predicate,
                    Basic.BOOL,
                    build.low(left.input(0), Basic.U8),
                    build.constant(Basic.U8, right.number()));
        }
        if (isUnsigned
                && left.is(Op.ZEXT)
                && right.is(Op.ZEXT)
                && left.input(0).bits() == right.input(0).bits()
                && left.input(0).bits() > 1) {
            return build.compare(predicate, Basic.BOOL, left.input(0), right.input(0));
        }
        if (right.is(Op.CONSTANT)
                && left.is(Op.ZEXT)
                && (isEquality || (isUnsigned && left.input(0).bits() > 1))) {
            Node narrow = left.input(0);
            if (right.number() >= 0 && right.number() == Exprs.zeroExtended(right.number(), narrow.bits())) {
                return build.compare(predicate, Basic.BOOL, narrow, build.constant(narrow.type(), right.number()));
            }
        }
        return isEquality && right.isConstant(0) ? BitTests.ofWhole(build, node) : node;
    }

    private static Node selection(Builder build, Node node, Node condition, Node then, Node otherwise) {
        // A compiler takes a zero from a register that it has just found to hold one.
        if (condition.is(Op.COMPARE) && condition.input(1).isConstant(0)) {
            Comparison predicate = condition.detail(Comparison.class);
            if (predicate == Comparison.NE && otherwise.equals(condition.input(0))) {
                return build.make(Op.SELECT, node.type(), condition, then, condition.input(1));
            } else if (predicate == Comparison.EQ && then.equals(condition.input(0))) {
                return build.make(Op.SELECT, node.type(), condition, condition.input(1), otherwise);
            }
        }
        if (isTruth(then) && otherwise.isConstant(0) && node.bits() == Byte.SIZE) {
            return build.make(Op.ZEXT, node.type(), build.make(Op.AND, Basic.BOOL, condition, then.input(0)));
        }
        if (condition.isConstant(0) || then.is(Op.JUNK) || then.isSameAs(otherwise)) {
            return otherwise;
        }
        return condition.is(Op.CONSTANT) || otherwise.is(Op.JUNK) ? then : node;
    }

    private static Node not(Builder build, Node truth) {
        return build.make(Op.XOR, Basic.BOOL, truth, build.constant(Basic.BOOL, 1));
    }

    private static boolean isTruth(Node node) {
        return node.is(Op.ZEXT) && node.input(0).bits() == 1;
    }

    /** Each use of junk must see the same value, for {@code x - x} and its kin. */
    private static Node known(Builder build, Node node) {
        return node.is(Op.JUNK) ? build.constant(node.type(), 0) : node;
    }
}
