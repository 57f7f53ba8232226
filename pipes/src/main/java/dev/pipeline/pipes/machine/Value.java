package dev.pipeline.pipes.machine;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.llvm.Opcode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An expression of the machine IR. It is pure: it has no effect, and gives the same wherever it is computed. So a back end
 * computes it only when something needs it, and a flag that nobody reads costs nothing.
 *
 * <p>The methods that make one fold what they can: {@code xor eax, eax} gives the constant 0, which depends on no register.
 * Two values are the same if they are one object.
 */
public final class Value {
    /** How a value is made, with what its operands, its {@link #number} and its {@link #detail} mean. */
    public enum Op {
        /** The number, sign-extended. A vector has it in every lane. */
        CONSTANT,
        /** What the {@link Csv} in the detail holds. */
        REGISTER,
        /** Where the program's address in the number lies when it runs. */
        ADDRESS,
        /** What an effect gave, such as a load. The detail is the back end's own. */
        RESULT,
        /** The operand plus the number. */
        OFFSET,
        ZERO_EXTEND,
        SIGN_EXTEND,
        /** The low bits of the operand, or all of them in another shape. */
        VIEW,
        /** The first operand, with the second in place of its low bits. */
        OVERLAY,
        /** The {@link Opcode} in the detail, on two operands. */
        BINARY,
        /** The floating-point operand with its sign flipped. */
        NEGATED,
        /** The {@link Comparison} in the detail. Of vectors, it is a truth value for each lane. */
        COMPARE,
        /** The second operand if the first holds, else the third. */
        SELECT,
        /** The conversion in the detail. Of a vector, it converts as many of the lowest lanes as the result has. */
        CAST,
        /** LLVM's intrinsic with the name in the detail. The number counts the shapes that it is overloaded on: the result's, then the first operand's. */
        INTRINSIC,
        /** Lanes of two vectors. The detail is an {@code int[]} of their numbers, which run through the first and then the second. */
        SHUFFLE,
        /** The operand's lane with the number. */
        LANE,
        /** The first operand, with the second in the lane with the number. */
        WITH_LANE,
        /** The operand, which the CPU must compute with even if it is a constant. */
        UNFOLDED,
        /** The operand, which may well not matter: see {@link Emitter#weak}. */
        WEAK
    }

    private static final Value[] NO_OPERANDS = {};

    private final Op op;
    private final Shape shape;
    private final long number;
    private final @Nullable Object detail;
    private final Value[] operands;

    /** The views and offsets of this value, so that each is made once. */
    private @Nullable Map<Object, Value> derived;

    private @Nullable Object emitted;

    Value(Op op, Shape shape, long number, @Nullable Object detail, Value... operands) {
        this.op = op;
        this.shape = shape;
        this.number = number;
        this.detail = detail;
        this.operands = operands;
    }

    public static Value zero(Shape shape) {
        return constant(shape, 0);
    }

    /** An integer, or a vector with it in every lane. */
    public static Value constant(Shape shape, long number) {
        int unused = Math.max(0, Long.SIZE - shape.element().bits());
        return new Value(Op.CONSTANT, shape, number << unused >> unused, null, NO_OPERANDS);
    }

    /** It may be read late, so the register must not be written before this value is settled. */
    public static Value register(Csv csv) {
        return new Value(Op.REGISTER, csv.shape(), 0, csv, NO_OPERANDS);
    }

    public static Value address(long address) {
        return new Value(Op.ADDRESS, Shape.I64, address, null, NO_OPERANDS);
    }

    public static Value result(Shape shape, Object source) {
        return new Value(Op.RESULT, shape, 0, source, NO_OPERANDS);
    }

    public static Value intrinsic(Shape result, String name, Value... arguments) {
        return new Value(Op.INTRINSIC, result, 0, name, arguments);
    }

    public Op op() {
        return op;
    }

    public Shape shape() {
        return shape;
    }

    public int bits() {
        return shape.bits();
    }

    public long number() {
        return number;
    }

    public <T> T detail(Class<T> type) {
        return type.cast(requireNonNull(detail));
    }

    public Value operand(int index) {
        return operands[index];
    }

    public List<Value> operands() {
        return List.of(operands);
    }

    /** What a back end has made of this value so far. */
    public @Nullable Object emitted() {
        return emitted;
    }

    public void setEmitted(Object code) {
        emitted = code;
    }

    /** Whether it is a known integer, or the zero of any shape. */
    public boolean isConstant() {
        return op == Op.CONSTANT && (number == 0 || shape.isInteger());
    }

    public boolean is(long constant) {
        return isConstant() && number == constant;
    }

    public boolean is(Opcode opcode) {
        return op == Op.BINARY && opcode.equals(detail);
    }

    /** Whether it adds two values, neither of them constant. */
    public boolean isSum() {
        return is(Opcode.ADD);
    }

    public boolean isSignOf(Value other) {
        return is(Opcode.ASHR) && operands[0] == other && operands[1].is(bits() - 1);
    }

    /** Whether it only presents its first operand in another way, which the next instruction is likely to undo. */
    public boolean isView() {
        return op == Op.ZERO_EXTEND || op == Op.SIGN_EXTEND || op == Op.VIEW;
    }

    /** The register that this is, or is the low bits of. */
    public Optional<Csv> register() {
        return op == Op.VIEW
                ? operands[0].register()
                : op == Op.REGISTER ? Optional.of(detail(Csv.class)) : Optional.empty();
    }

    /** The low bits in another shape, or a zero-extended integer. */
    public Value as(Shape wanted) {
        return wanted == shape ? this : derive(wanted, () -> Views.convert(this, wanted));
    }

    public Value signExtend(Shape wanted) {
        if (wanted.bits() <= bits()) {
            return as(wanted);
        }
        return isConstant() ? constant(wanted, number) : new Value(Op.SIGN_EXTEND, wanted, 0, null, this);
    }

    /** This value with its low bits replaced. */
    public Value withLow(Value low) {
        return Views.overlay(this, low);
    }

    public Value cast(Opcode opcode, Shape wanted) {
        return new Value(Op.CAST, wanted, 0, opcode, this);
    }

    /** Calls an intrinsic that is overloaded on this value's shape, with this value first. */
    public Value apply(String intrinsic, Value... others) {
        Value[] arguments = new Value[others.length + 1];
        arguments[0] = this;
        System.arraycopy(others, 0, arguments, 1, others.length);
        return new Value(Op.INTRINSIC, shape, 1, intrinsic, arguments);
    }

    /** Calls an intrinsic that is overloaded on its result's shape and on this value's. */
    public Value convert(String intrinsic, Shape result) {
        return new Value(Op.INTRINSIC, result, 2, intrinsic, this);
    }

    public Value negated() {
        return new Value(Op.NEGATED, shape, 0, null, this);
    }

    /** Picks each lane of the result, by a number that runs through this vector and then the other. */
    public Value shuffle(Value other, Shape result, IntUnaryOperator pick) {
        return new Value(
                Op.SHUFFLE,
                result,
                0,
                IntStream.range(0, result.lanes()).map(pick).toArray(),
                this,
                other);
    }

    public Value lane(int index) {
        return index == 0 ? as(shape.element()) : new Value(Op.LANE, shape.element(), index, null, this);
    }

    public Value withLane(int index, Value lane) {
        return new Value(Op.WITH_LANE, shape, index, null, this, lane);
    }

    /** Hides a constant from LLVM, which would fold it with its own rounding and its own NaNs. */
    public Value unfolded() {
        return new Value(Op.UNFOLDED, shape, 0, null, this);
    }

    public Value binary(Opcode opcode, Value other) {
        return Folding.binary(opcode, this, other);
    }

    public Value add(Value other) {
        return binary(Opcode.ADD, other);
    }

    public Value add(long addend) {
        return add(constant(shape, addend));
    }

    public Value sub(Value other) {
        return binary(Opcode.SUB, other);
    }

    public Value mul(Value other) {
        return binary(Opcode.MUL, other);
    }

    public Value and(Value other) {
        return binary(Opcode.AND, other);
    }

    public Value and(long mask) {
        return and(constant(shape, mask));
    }

    public Value or(Value other) {
        return binary(Opcode.OR, other);
    }

    public Value xor(Value other) {
        return binary(Opcode.XOR, other);
    }

    public Value not() {
        return op == Op.COMPARE
                ? operands[0].compare(detail(Comparison.class).negated(), operands[1])
                : xor(constant(shape, -1));
    }

    public Value shiftLeft(int count) {
        return binary(Opcode.SHL, constant(shape, count));
    }

    public Value shiftRight(int count) {
        return binary(Opcode.LSHR, constant(shape, count));
    }

    /** Every bit a copy of the sign. */
    public Value sign() {
        return binary(Opcode.ASHR, constant(shape, bits() - 1));
    }

    public Value bit(int index) {
        return shiftRight(index).as(Shape.I1);
    }

    public Value compare(Comparison predicate, Value other) {
        if (predicate == Comparison.EQ && isConstant() && other.isConstant()) {
            return constant(Shape.I1, number == other.number ? 1 : 0);
        }
        return new Value(Op.COMPARE, Shape.I1, 0, predicate, this, other);
    }

    public Value equalTo(long constant) {
        return compare(Comparison.EQ, constant(shape, constant));
    }

    public Value isNegative() {
        return compare(Comparison.SLT, zero(shape));
    }

    /** Chooses by this truth value. */
    public Value select(Value ifTrue, Value ifFalse) {
        if (isConstant()) {
            return number != 0 ? ifTrue : ifFalse;
        }
        return new Value(Op.SELECT, ifTrue.shape, 0, null, this, ifTrue, ifFalse);
    }

    Value derive(Object key, Supplier<Value> maker) {
        if (derived == null) {
            derived = new HashMap<>(4);
        }
        Value known = derived.get(key);
        if (known == null) {
            known = maker.get();
            derived.put(key, known);
        }
        return known;
    }

    /** Lets go of what only building needs, in a value that is kept for long. */
    Value finished() {
        derived = null;
        for (Value operand : operands) {
            operand.finished();
        }
        return this;
    }
}
