package dev.pipeline.pipes.c.graph;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.syntax.Exprs;
import java.util.Optional;

/** Simplifies the ways in which compilers test and set bits, and choose between constants without a branch. */
final class BitTests {
    private static final int LOW_BYTE = 0xff;

    private BitTests() {}

    /** A test against zero of a mask on a part of a value becomes one on the value. */
    static Node ofWhole(Builder build, Node test) {
        Node value = test.input(0);
        long mask = Exprs.zeroExtended(-1, value.bits());
        boolean isMasked = false;
        boolean isPart = false;
        while (isWord(value) && !value.is(Op.PHI) && !value.inputs().isEmpty() && isWord(value.input(0))) {
            boolean hasConstant = value.inputs().size() == 2 && value.input(1).is(Op.CONSTANT);
            if (value.is(Op.AND) && hasConstant && !isMasked) {
                mask &= value.input(1).number();
                isMasked = true;
            } else if (value.is(Op.LSHR)
                    && hasConstant
                    && isMasked
                    && value.input(1).number() >= 0
                    && value.input(1).number() < value.bits()) {
                mask <<= value.input(1).number();
                isPart = true;
            } else if (value.is(Op.TRUNC) || value.is(Op.ZEXT)) {
                isPart |= value.is(Op.TRUNC) && value.bits() < Integer.SIZE && isMasked;
            } else {
                break;
            }
            value = value.input(0);
            mask = Exprs.zeroExtended(mask, value.bits());
        }
        return isPart && value.bits() > 1
                ? build.compare(
                        test.detail(Comparison.class),
                        Basic.BOOL,
                        build.make(Op.AND, value.type(), value, build.constant(value.type(), mask)),
                        build.constant(value.type(), 0))
                : test;
    }

    /** An operation with a constant on a mask of all ones or none, or on a choice of two constants, is such a choice. */
    static Node ofChoice(Builder build, Node node) {
        Node left = node.input(0);
        long constant = node.input(1).number();
        Node truth = left.is(Op.SEXT)
                ? left.input(0)
                : left.is(Op.NEGATE) && left.input(0).is(Op.ZEXT)
                        ? left.input(0).input(0)
                        : left;
        if (node.is(Op.AND) && truth.bits() == 1 && node.bits() > 1) {
            return build.make(Op.SELECT, node.type(), truth, node.input(1), build.constant(node.type(), 0));
        }
        if (left.is(Op.SELECT)
                && left.input(1).is(Op.CONSTANT)
                && left.input(2).is(Op.CONSTANT)
                && left.isIn(node.block())
                && (node.is(Op.ADD) || node.is(Op.OR))
                && (left.input(1).isConstant(0) || left.input(2).isConstant(0))) {
            return build.make(
                    Op.SELECT,
                    node.type(),
                    left.input(0),
                    build.constant(
                            node.type(),
                            Evaluation.compute(node.op(), left.input(1).number(), constant, node.bits())),
                    build.constant(
                            node.type(),
                            Evaluation.compute(node.op(), left.input(2).number(), constant, node.bits())));
        }
        return node;
    }

    /** A bitwise operation on the first or second byte of a register, which is then put back, is one on the register. */
    static Node ofByteInPlace(Builder build, Node merged) {
        for (int side = 0; side < 2; side++) {
            Node rest = merged.input(side);
            Node placed = merged.input(1 - side);
            if (rest.is(Op.AND)
                    && rest.input(1).isConstant(-1L << Short.SIZE)
                    && placed.is(Op.ZEXT)
                    && placed.input(0).is(Op.OR)
                    && placed.input(0).bits() == Short.SIZE) {
                Optional<Node> changed = ofSecondByte(build, placed.input(0), rest.input(0));
                if (changed.isPresent()) {
                    return changed.get();
                }
            }
            int shift = placed.is(Op.SHL) && placed.input(1).isConstant(Byte.SIZE) ? Byte.SIZE : 0;
            Node widened = shift == 0 ? placed : placed.input(0);
            if (rest.is(Op.AND)
                    && rest.input(1).isConstant(~((long) LOW_BYTE << shift))
                    && widened.is(Op.ZEXT)
                    && widened.input(0).op().isBitwise()
                    && widened.input(0).bits() == Byte.SIZE
                    && widened.input(0).input(1).is(Op.CONSTANT)
                    && isByteOf(widened.input(0).input(0), rest.input(0), shift)) {
                Node change = widened.input(0);
                long bits = (change.input(1).number() & LOW_BYTE) << shift;
                return build.make(
                        change.op(),
                        merged.type(),
                        rest.input(0),
                        build.constant(
                                merged.type(),
                                change.is(Op.AND) ? bits | rest.input(1).number() : bits));
            }
        }
        return merged;
    }

    /** The same, where the changed byte was first joined to the one below it. */
    private static Optional<Node> ofSecondByte(Builder build, Node pair, Node whole) {
        return CastFolding.upperPartOf(pair, Byte.SIZE)
                .map(upper -> upper.input(0))
                .filter(change -> change.op().isBitwise()
                        && change.input(1).is(Op.CONSTANT)
                        && isByteOf(change.input(0), whole, Byte.SIZE)
                        && pair.inputs().stream().anyMatch(low -> low.is(Op.ZEXT) && isByteOf(low.input(0), whole, 0)))
                .map(change -> {
                    long bits = (change.input(1).number() & LOW_BYTE) << Byte.SIZE;
                    return build.make(
                            change.op(),
                            whole.type(),
                            whole,
                            build.constant(whole.type(), change.is(Op.AND) ? bits | ~(LOW_BYTE << Byte.SIZE) : bits));
                });
    }

    private static boolean isByteOf(Node part, Node whole, int shift) {
        Node source = uncast(part, Byte.SIZE);
        if (shift != 0 && !(source.is(Op.LSHR) && source.input(1).isConstant(shift))) {
            return false;
        }
        return uncast(shift == 0 ? source : source.input(0), shift + Byte.SIZE)
                .equals(uncast(whole, shift + Byte.SIZE));
    }

    /** Without the casts that keep so many low bits. */
    private static Node uncast(Node node, int bits) {
        return (node.is(Op.TRUNC) || node.is(Op.ZEXT) || node.is(Op.SEXT))
                        && Math.min(node.bits(), node.input(0).bits()) >= bits
                ? uncast(node.input(0), bits)
                : node;
    }

    private static boolean isWord(Node node) {
        return node.type() instanceof CType.Int && node.bits() <= Long.SIZE;
    }
}
