package dev.pipeline.pipes.c.graph;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.types.CType;
import java.math.BigInteger;
import java.util.Optional;

/** Turns a multiplication by a reciprocal back into a division, where the two agree for every dividend. */
final class Divisions {
    /** A value that is exactly {@code floor(dividend * factor / 2^shift)}. */
    private record Scaled(Node dividend, BigInteger factor, int shift) {
        Scaled shifted(long more) {
            return new Scaled(dividend, factor, shift + (int) more);
        }

        BigInteger unit() {
            return BigInteger.ONE.shiftLeft(shift);
        }

        BigInteger divisor() {
            return unit().add(factor).subtract(BigInteger.ONE).divide(factor);
        }

        BigInteger error() {
            return factor.multiply(divisor()).subtract(unit());
        }
    }

    private Divisions() {}

    static Node fold(Builder build, Node node) {
        Optional<Node> found = switch (node.op()) {
            case LSHR -> unsigned(build, node);
            case ASHR -> byPower(build, node);
            case SUB ->
                remainder(build, node)
                        .or(() -> signed(build, node, node.input(0), node.input(1)))
                        .or(() -> signed(build, node, node.input(1), node.input(0))
                                .map(quotient -> build.make(Op.NEGATE, node.type(), quotient)))
                        .or(() -> remainderOfPower(build, node));
            case ADD ->
                signed(build, node, node.input(0), node.input(1))
                        .or(() -> signed(build, node, node.input(1), node.input(0)));
            default -> Optional.empty();
        };
        return found.orElse(node);
    }

    private static Optional<Node> remainder(Builder build, Node difference) {
        Node product = difference.input(1);
        Node quotient = product.is(Op.MUL) ? product.input(0) : product;
        boolean matches = product.is(Op.MUL)
                && (quotient.is(Op.DIV) || quotient.is(Op.UDIV))
                && quotient.input(0).isSameAs(difference.input(0))
                && quotient.input(1).isSameAs(product.input(1));
        return matches
                ? Optional.of(build.make(
                        quotient.is(Op.DIV) ? Op.REM : Op.UREM,
                        difference.type(),
                        quotient.input(0),
                        quotient.input(1)))
                : Optional.empty();
    }

    /** A negative dividend is first moved towards zero: by a choice, or by adding bits of its sign. */
    private static Optional<Node> byPower(Builder build, Node shift) {
        return amount(shift)
                .filter(by -> by > 0 && by < shift.bits() - 1)
                .flatMap(by -> unbiased(shift.input(0), by)
                        .map(dividend ->
                                build.make(Op.DIV, shift.type(), dividend, build.constant(shift.type(), 1L << by))));
    }

    /** As {@code ((x + bias) & mask) - bias}, or as {@code x - (biased & ~mask)}. */
    private static Optional<Node> remainderOfPower(Builder build, Node difference) {
        for (int side = 0; side < 2; side++) {
            Node masked = difference.input(side);
            long size = masked.is(Op.AND) && masked.input(1).is(Op.CONSTANT)
                    ? (side == 0
                            ? masked.input(1).number() + 1
                            : -masked.input(1).number())
                    : 0;
            Node other = difference.input(1 - side);
            boolean isLow = side == 0;
            Optional<Node> dividend = size > 1 && Long.bitCount(size) == 1
                    ? unbiased(masked.input(0), Long.numberOfTrailingZeros(size))
                            .filter(each -> isLow
                                    ? masked.input(0).is(Op.ADD)
                                            && masked.input(0).inputs().contains(other)
                                            && !each.equals(other)
                                    : each.isSameAs(other))
                    : Optional.empty();
            if (dividend.isPresent()) {
                return Optional.of(
                        build.make(Op.REM, difference.type(), dividend.get(), build.constant(difference.type(), size)));
            }
        }
        return Optional.empty();
    }

    /** The value to which this one adds {@code 2^by - 1} if it is negative. */
    private static Optional<Node> unbiased(Node biased, long by) {
        if (biased.is(Op.SELECT) && biased.input(0).is(Op.COMPARE)) {
            Node test = biased.input(0);
            Comparison order = test.detail(Comparison.class);
            int negative = order == Comparison.SLT && test.input(1).isConstant(0)
                    ? 1
                    : (order == Comparison.SGE && test.input(1).isConstant(0))
                                    || (order == Comparison.SGT && test.input(1).isConstant(-1))
                            ? 2
                            : 0;
            return Optional.of(test.input(0))
                    .filter(value -> negative != 0
                            && biased.input(3 - negative).isSameAs(value)
                            && biased.input(negative).base().isSameAs(value)
                            && biased.input(negative).offset() == (1L << by) - 1);
        }
        for (int side = 0; side < 2 && biased.is(Op.ADD); side++) {
            Node bias = biased.input(side);
            Node value = biased.input(1 - side);
            if (bias.is(Op.LSHR)
                    && bias.input(1).isConstant(bias.bits() - by)
                    && ((by == 1 && bias.input(0).isSameAs(value))
                            || (bias.input(0).is(Op.ASHR)
                                    && bias.input(0).input(1).isConstant(bias.bits() - 1)
                                    && bias.input(0).input(0).isSameAs(value)))) {
                return Optional.of(value);
            }
        }
        return Optional.empty();
    }

    private static Optional<Node> unsigned(Builder build, Node node) {
        return scaled(node, Op.ZEXT)
                .filter(it -> it.factor.signum() > 0
                        && it.error().signum() > 0
                        && node.bits() >= it.dividend.bits()
                        && it.error().shiftLeft(significantBits(it.dividend)).compareTo(it.unit()) <= 0)
                .flatMap(it -> quotient(build, Op.UDIV, it))
                .map(quotient -> build.widened(quotient, node.type()));
    }

    /** The bound on the error is Granlund and Montgomery's. */
    private static Optional<Node> signed(Builder build, Node node, Node floor, Node correction) {
        return scaled(floor, Op.SEXT)
                .filter(it -> it.factor.signum() > 0
                        && it.error().signum() > 0
                        && node.bits() == it.dividend.bits()
                        && it.error().shiftLeft(node.bits() - 1).compareTo(it.unit()) <= 0
                        && isSignOf(it.dividend, correction, node.is(Op.SUB) ? Op.ASHR : Op.LSHR))
                .flatMap(it -> quotient(build, Op.DIV, it));
    }

    private static Optional<Node> quotient(Builder build, Op op, Scaled it) {
        CType type = it.dividend.type();
        return it.divisor().bitLength() >= type.bits() || it.divisor().bitLength() < 2
                ? Optional.empty()
                : Optional.of(build.make(
                        op, type, it.dividend, build.constant(type, it.divisor().longValue())));
    }

    private static boolean isSignOf(Node dividend, Node correction, Op shift) {
        Node bit = correction.is(Op.TRUNC) ? correction.input(0) : correction;
        return bit.is(shift)
                && bit.input(1).isConstant(bit.bits() - 1)
                && (bit.input(0).isSameAs(dividend)
                        || scaled(bit.input(0), Op.SEXT)
                                .filter(it -> it.factor.signum() > 0 && it.dividend.isSameAs(dividend))
                                .isPresent());
    }

    /** Reads a node as unsigned or as signed, by how the dividend must have been extended. */
    private static Optional<Scaled> scaled(Node node, Op extension) {
        Op shift = extension == Op.SEXT ? Op.ASHR : Op.LSHR;
        Optional<Scaled> found = switch (node.op()) {
            case MUL ->
                product(node.input(0), node.input(1), extension)
                        .or(() -> product(node.input(1), node.input(0), extension));
            case LSHR, ASHR -> node.is(shift) ? shifted(node, extension) : Optional.empty();
            // What is cut off may have been shifted in either way.
            case TRUNC ->
                node.input(0).is(Op.LSHR)
                                && amount(node.input(0))
                                        .filter(by -> by + node.bits()
                                                <= node.input(0).bits())
                                        .isPresent()
                        ? shifted(node.input(0), extension)
                        : scaled(node.input(0), extension);
            case ADD ->
                plus(node.input(0), node.input(1), extension)
                        .or(() -> plus(node.input(1), node.input(0), extension))
                        .or(() -> mean(node.input(0), node.input(1), extension))
                        .or(() -> mean(node.input(1), node.input(0), extension));
            default -> Optional.empty();
        };
        return found.filter(it -> it.factor.abs().bitLength() + it.dividend.bits() - it.shift <= node.bits());
    }

    private static Optional<Scaled> shifted(Node node, Op extension) {
        return amount(node).flatMap(by -> scaled(node.input(0), extension).map(it -> it.shifted(by)));
    }

    private static Optional<Scaled> plus(Node high, Node dividend, Op extension) {
        return Optional.of(high)
                .filter(it -> it.is(Op.TRUNC))
                .flatMap(it -> scaled(it, extension))
                .filter(it -> it.dividend.isSameAs(dividend))
                .map(it -> new Scaled(dividend, it.factor.add(it.unit()), it.shift));
    }

    /** Where the factor needs one bit more than a word has, {@code (x - high) / 2 + high} adds the dividend without an overflow. */
    private static Optional<Scaled> mean(Node half, Node high, Op extension) {
        Node difference = half.is(Op.LSHR) && half.input(1).isConstant(1) ? half.input(0) : half;
        return extension == Op.ZEXT
                        && !difference.equals(half)
                        && difference.is(Op.SUB)
                        && difference.input(1).isSameAs(high)
                ? plus(high, difference.input(0), extension)
                        .filter(it -> it.factor.bitLength() == it.shift + 1)
                        .map(it -> it.shifted(1))
                : Optional.empty();
    }

    private static Optional<Scaled> product(Node extended, Node factor, Op extension) {
        return extended.is(extension) && extended.input(0).bits() >= Byte.SIZE
                ? number(factor)
                        .map(value -> new Scaled(extended.input(0), value, 0))
                        .filter(it -> extension == Op.SEXT || it.factor.signum() > 0)
                : Optional.empty();
    }

    private static Optional<Long> amount(Node shift) {
        return number(shift.input(1)).map(BigInteger::longValue).filter(by -> by >= 0 && by < shift.bits());
    }

    private static Optional<BigInteger> number(Node node) {
        Node plain = node.is(Op.ZEXT) || node.is(Op.SEXT) ? node.input(0) : node;
        return Optional.of(plain)
                .filter(it -> it.is(Op.CONSTANT))
                .map(it -> BigInteger.valueOf(it.number()))
                .map(value -> node.is(Op.ZEXT) ? value.mod(BigInteger.ONE.shiftLeft(plain.bits())) : value);
    }

    private static int significantBits(Node value) {
        return value.bits() - (value.is(Op.LSHR) ? amount(value).orElse(0L).intValue() : 0);
    }
}
