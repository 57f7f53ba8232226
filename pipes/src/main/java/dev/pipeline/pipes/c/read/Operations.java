package dev.pipeline.pipes.c.read;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.llvm.IrBuilder;
import dev.pipeline.containers.llvm.IrParts;
import dev.pipeline.containers.llvm.IrType;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.engine.TargetFailure;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.program.CTypes;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Makes nodes for LLVM's operations, whether they are instructions or constant expressions. */
record Operations(Builder build) {
    List<Node> compute(IrValue value, List<Node> operands) {
        Opcode opcode = IrParts.opcode(value);
        return switch (opcode) {
            case CMPXCHG -> {
                Node found = atomic("val_compare_and_swap", operands);
                yield List.of(found, build.compare(Comparison.EQ, Basic.BOOL, found, operands.get(1)));
            }
            case ATOMIC_RMW -> {
                IrBuilder.Atomic operation = IrParts.atomicOperation(
                                value.asInstruction().orElseThrow())
                        .orElseThrow(() -> unknown(value));
                yield List.of(atomic(
                        operation == IrBuilder.Atomic.XCHG
                                ? "lock_test_and_set"
                                : "fetch_and_" + operation.name().toLowerCase(Locale.ROOT),
                        operands));
            }
            case OTHER -> other(value, operands);
            case ICMP, FCMP ->
                List.of(compare(
                        value.asInstruction().orElseThrow().predicate(),
                        CTypes.of(value.type()),
                        operands.get(0),
                        operands.get(1)));
            case TRUNC, ZEXT, SEXT, SI_TO_FP, FP_TRUNC, FP_EXT, PTR_TO_INT, INT_TO_PTR, BIT_CAST ->
                List.of(withinWidth(cast(opcode, operands.get(0), CTypes.of(value.type())), value.type()));
            default ->
                List.of(withinWidth(
                        build.make(
                                arithmetic(opcode, value), CTypes.of(value.type()), operands.get(0), operands.get(1)),
                        value.type()));
        };
    }

    Node number(BigInteger signed, IrType of) {
        CType type = CTypes.of(of);
        BigInteger bits = signed.mod(BigInteger.ONE.shiftLeft(of.bits()));
        if (type.bits() <= Long.SIZE) {
            return build.constant(type, bits.longValue());
        }
        CType wide = CType.unsigned(2 * Long.SIZE);
        if (bits.subtract(BigInteger.ONE.shiftLeft(wide.bits())).bitLength() < Long.SIZE) {
            return cast(Opcode.BIT_CAST, build.constant(wide, bits.longValue()), type);
        }
        Node high = build.make(
                Op.ZEXT,
                wide,
                build.constant(Basic.U64, bits.shiftRight(Long.SIZE).longValue()));
        Node low = build.make(Op.ZEXT, wide, build.constant(Basic.U64, bits.longValue()));
        Node shifted = high.isConstant(0) ? high : build.make(Op.SHL, wide, high, build.constant(wide, Long.SIZE));
        return cast(Opcode.BIT_CAST, build.make(Op.OR, wide, shifted, low), type);
    }

    Node select(Node condition, Node then, Node otherwise) {
        if (condition.is(Op.VECTOR) && condition.inputs().stream().allMatch(lane -> lane.is(Op.CONSTANT))) {
            return build.vector(
                    (CType.Vector) then.type(),
                    lane -> build.lane(condition.input(lane).isConstant(0) ? otherwise : then, lane));
        }
        if (condition.type() instanceof CType.Vector mask) {
            Node taken = build.make(Op.AND, mask, build.make(Op.BITCAST, mask, then), condition);
            Node left = build.make(Op.AND, mask, build.make(Op.BITCAST, mask, otherwise), inverted(condition));
            return build.make(Op.BITCAST, then.type(), build.make(Op.OR, mask, taken, left));
        }
        if (then.bits() == 1 && otherwise.isConstant(0)) {
            return build.make(Op.AND, Basic.BOOL, condition, then);
        }
        if (then.bits() == 1 && then.isConstant(-1)) {
            return build.make(Op.OR, Basic.BOOL, condition, otherwise);
        }
        return build.make(Op.SELECT, then.type(), condition, then, otherwise);
    }

    Node compare(Comparison predicate, CType type, Node left, Node right) {
        if (left.bits() == 1 && predicate != Comparison.EQ && predicate != Comparison.NE) {
            return compare(
                    predicate, type, build.make(Op.SEXT, Basic.U32, left), build.make(Op.SEXT, Basic.U32, right));
        }
        if (!(type instanceof CType.Vector)) {
            return build.compare(predicate, type, left, right);
        }
        return switch (predicate) {
            case NEVER -> build.constant(type, 0);
            case ONE ->
                build.make(
                        Op.OR,
                        type,
                        compare(Comparison.OLT, type, left, right),
                        compare(Comparison.OGT, type, left, right));
            case ORDERED ->
                build.make(
                        Op.AND,
                        type,
                        compare(Comparison.OEQ, type, left, left),
                        compare(Comparison.OEQ, type, right, right));
            case ALWAYS,
                    UNORDERED,
                    UNORDERED_OR_EQ,
                    UNORDERED_OR_GT,
                    UNORDERED_OR_GE,
                    UNORDERED_OR_LT,
                    UNORDERED_OR_LE -> inverted(compare(predicate.negated(), type, left, right));
            default -> build.compare(predicate, type, left, right);
        };
    }

    private Node inverted(Node mask) {
        CType.Vector type = (CType.Vector) mask.type();
        return build.make(Op.XOR, type, mask, build.vector(type, lane -> build.constant(type.lane(), -1)));
    }

    private List<Node> other(IrValue value, List<Node> operands) {
        if (IrParts.sort(value) == IrParts.Sort.FENCE) {
            build.call(Callee.Routine.builtin("__sync_synchronize", List.of(), Basic.NONE), List.of());
            return List.of();
        }
        CType type = CTypes.of(value.type());
        return List.of(
                switch (IrParts.sort(value)) {
                    case FREEZE -> operands.get(0).is(Op.JUNK) ? build.constant(type, 0) : operands.get(0);
                    case NEGATE -> build.make(Op.NEGATE, type, operands.get(0));
                    case ELEMENT_ADDRESS -> {
                        if (operands.size() != 2) {
                            throw unknown(value);
                        }
                        Node size = build.constant(
                                Basic.U64, IrParts.indexedType(value).bits() / Byte.SIZE);
                        yield build.make(
                                Op.ADD,
                                type,
                                operands.get(0),
                                build.make(Op.MUL, type, cast(Opcode.SEXT, operands.get(1), type), size));
                    }
                    case EXTRACT_LANE ->
                        cast(Opcode.TRUNC, build.lane(operands.get(0), laneIn(operands.get(1), value)), type);
                    case INSERT_LANE ->
                        build.vector(
                                (CType.Vector) type,
                                lane -> lane == laneIn(operands.get(2), value)
                                        ? operands.get(1)
                                        : build.lane(operands.get(0), lane));
                    case SHUFFLE -> {
                        List<Integer> mask = IrParts.mask(value);
                        CType.Vector from = (CType.Vector) operands.get(0).type();
                        yield build.vector(
                                (CType.Vector) type,
                                lane -> mask.get(lane) < 0
                                        ? build.junk(from.lane())
                                        : build.lane(
                                                operands.get(mask.get(lane) / from.lanes()),
                                                mask.get(lane) % from.lanes()));
                    }
                    default -> throw unknown(value);
                });
    }

    private Node cast(Opcode opcode, Node value, CType type) {
        if (value.type().equals(type)) {
            return value;
        }
        if (opcode != Opcode.BIT_CAST && type instanceof CType.Vector vector) {
            return build.vector(vector, lane -> cast(opcode, build.lane(value, lane), vector.lane()));
        }
        return switch (opcode) {
            case SI_TO_FP, FP_TRUNC, FP_EXT -> build.make(Op.CONVERT, type, value);
            case BIT_CAST ->
                value.bits() == type.bits()
                        ? build.make(Op.BITCAST, type, value)
                        : build.function("as_" + type.spelling(), type, value);
            default ->
                build.make(
                        type.bits() < value.bits() ? Op.TRUNC : opcode == Opcode.SEXT ? Op.SEXT : Op.ZEXT, type, value);
        };
    }

    /** Odd widths come only from splitting variables, where they are cut, shifted and joined, and never signed. */
    private Node withinWidth(Node value, IrType type) {
        if (!type.isInteger() || type.bits() == value.bits()) {
            return value;
        }
        return build.make(Op.AND, value.type(), value, number(BigInteger.ONE.negate(), type));
    }

    private Node atomic(String operation, List<Node> operands) {
        CType type = operands.get(1).type();
        List<CType> parameters = new ArrayList<>(Collections.nCopies(operands.size(), type));
        parameters.set(0, new CType.Pointer(new CType.Aligned(type)));
        return build.call(
                Callee.Routine.builtin("__sync_" + operation, parameters, type)
                        .with(Set.of(Callee.Trait.ATOMIC), List.of()),
                operands);
    }

    private static int laneIn(Node index, IrValue user) {
        if (!index.is(Op.CONSTANT)) {
            throw unknown(user);
        }
        return (int) index.number();
    }

    private static Op arithmetic(Opcode opcode, IrValue value) {
        return switch (opcode) {
            case ADD, FADD -> Op.ADD;
            case SUB, FSUB -> Op.SUB;
            case MUL, FMUL -> Op.MUL;
            case SDIV, FDIV -> Op.DIV;
            case SREM -> Op.REM;
            case UDIV, UREM, SHL, LSHR, ASHR, AND, OR, XOR -> Op.valueOf(opcode.name());
            default -> throw unknown(value);
        };
    }

    static TargetFailure unknown(IrValue value) {
        return new TargetFailure("there is no C for " + value.toString().strip());
    }
}
