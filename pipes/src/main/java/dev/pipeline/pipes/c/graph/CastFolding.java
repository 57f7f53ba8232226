package dev.pipeline.pipes.c.graph;

import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.syntax.Exprs;
import java.util.List;
import java.util.Optional;

/** Simplifies the nodes that only move bits about. */
final class CastFolding {
    private CastFolding() {}

    static Node fold(Builder build, Node node) {
        Node input = node.input(0);
        if (node.is(Op.VECTOR)) {
            return vector(build, node);
        }
        if (input.is(Op.JUNK) && !node.is(Op.ZEXT) && !node.is(Op.SEXT)) {
            return build.junk(node.type());
        }
        if (input.is(Op.JUNK) || input.isConstant(0)) {
            return build.constant(node.type(), 0);
        }
        if (input.is(Op.CONSTANT) && node.type().isScalar() && node.bits() <= Long.SIZE && !node.is(Op.LANE)) {
            return build.constant(
                    node.type(), node.is(Op.ZEXT) ? Exprs.zeroExtended(input.number(), input.bits()) : input.number());
        }
        return switch (node.op()) {
            case TRUNC -> truncation(build, node, input);
            case BITCAST -> reinterpretation(build, node, input);
            case LANE -> lane(build, node, input);
            case ZEXT, SEXT ->
                input.is(Op.ZEXT) || input.is(node.op()) ? build.make(input.op(), node.type(), input.input(0)) : node;
            default -> node;
        };
    }

    /** Of two values that were packed into one, the one that starts at a bit. */
    static Optional<Node> upperPartOf(Node packed, long bit) {
        for (int side = 0; side < 2 && packed.is(Op.OR); side++) {
            Node high = packed.input(side);
            Node low = packed.input(1 - side);
            boolean isBelow = (low.is(Op.ZEXT) && low.input(0).bits() <= bit)
                    || (low.is(Op.AND)
                            && low.input(1).is(Op.CONSTANT)
                            && low.input(1).number() >>> bit == 0);
            if (isBelow
                    && high.is(Op.SHL)
                    && high.input(1).isConstant(bit)
                    && high.input(0).is(Op.ZEXT)
                    && high.input(0).input(0).bits() + bit <= packed.bits()) {
                return Optional.of(high.input(0));
            }
        }
        return Optional.empty();
    }

    private static Node truncation(Builder build, Node node, Node input) {
        if (input.is(Op.TRUNC) || input.is(Op.ZEXT) || input.is(Op.SEXT)) {
            Node source = input.input(0);
            return source.bits() == node.bits()
                    ? source
                    : build.make(source.bits() > node.bits() ? Op.TRUNC : input.op(), node.type(), source);
        }
        for (int side = 0; side < 2 && input.is(Op.OR); side++) {
            Node high = input.input(side);
            boolean isAbove = (high.is(Op.SHL)
                            && high.input(1).is(Op.CONSTANT)
                            && high.input(1).number() >= node.bits())
                    || (high.is(Op.AND)
                            && high.input(1).is(Op.CONSTANT)
                            && Long.numberOfTrailingZeros(high.input(1).number()) >= node.bits()
                            && high.bits() <= Long.SIZE);
            if (isAbove) {
                return build.make(Op.TRUNC, node.type(), input.input(1 - side));
            }
        }
        boolean isOfVector = input.is(Op.BITCAST) && input.input(0).type() instanceof CType.Vector;
        return isOfVector && node.bits() >= Byte.SIZE ? build.low(input.input(0), node.type()) : node;
    }

    private static Node reinterpretation(Builder build, Node node, Node input) {
        if (input.type().equals(node.type())) {
            return input;
        }
        if (input.is(Op.BITCAST)) {
            return build.make(Op.BITCAST, node.type(), input.input(0));
        }
        if (node.type() instanceof CType.Real
                && input.op().isBitwise()
                && input.input(1).is(Op.CONSTANT)) {
            long sign = Exprs.signExtended(1L << (node.bits() - 1), node.bits());
            if (input.is(Op.XOR) && input.input(1).isConstant(sign)) {
                return build.make(Op.NEGATE, node.type(), build.make(Op.BITCAST, node.type(), input.input(0)));
            }
            if (input.is(Op.AND) && input.input(1).isConstant(~sign)) {
                String name = node.bits() == Long.SIZE ? "__builtin_fabs" : "__builtin_fabsf";
                return build.function(name, node.type(), build.make(Op.BITCAST, node.type(), input.input(0)));
            }
        }
        return node;
    }

    private static Node lane(Builder build, Node node, Node input) {
        int index = (int) node.number();
        if (input.is(Op.VECTOR)) {
            return input.input(index);
        }
        Node source = input.is(Op.BITCAST) ? input.input(0) : input;

        if (!source.is(Op.VECTOR)) {
            return node;
        }
        int width = source.input(0).bits();
        int start = index * node.bits();
        Node first = source.input(start / width);
        if (width >= node.bits()) {
            return start % width == 0 || first.isConstant(0) ? build.low(first, node.type()) : node;
        }
        List<Node> above = source.inputs().subList(start / width + 1, (start + node.bits()) / width);
        return above.stream().allMatch(lane -> lane.isConstant(0) || lane.is(Op.JUNK))
                ? build.widened(first, node.type())
                : node;
    }

    private static Node vector(Builder build, Node node) {
        if (node.inputs().stream().allMatch(lane -> lane.is(Op.JUNK))) {
            return build.junk(node.type());
        }
        return node.inputs().stream().allMatch(lane -> lane.isConstant(0)) ? build.constant(node.type(), 0) : node;
    }
}
