package dev.pipeline.pipes.aarch64.semantics;

import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.pipes.machine.Shape;
import dev.pipeline.pipes.machine.Value;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Arithmetic, logic, shifts, bit fields and choices in general registers. */
final class Integers {
    private Integers() {}

    static @Nullable Consumer<Step> rule(String mnemonic) {
        return switch (mnemonic) {
            case "mov", "movz" -> unary(value -> value);
            case "mvn", "movn" -> unary(Value::not);
            case "movk" -> Integers::keepAndInsert;
            case "adr", "adrp" -> step -> step.write(step.out.addressOf(step.relative));
            case "add" -> binary(Value::add);
            case "sub" -> binary(Value::sub);
            case "neg" -> unary(Integers::negated);
            case "adds" -> step -> step.write(add(step, step.read(1), step.read(2)));
            case "subs" -> step -> step.write(subtract(step, step.read(1), step.read(2)));
            case "negs" -> step -> step.write(subtract(step, Value.zero(step.shape()), step.read(1)));
            case "cmn" -> step -> add(step, step.read(0), step.read(1));
            case "cmp" -> step -> subtract(step, step.read(0), step.read(1));
            case "ccmn" -> conditional(step -> add(step, step.read(0), step.read(1)));
            case "ccmp" -> conditional(step -> subtract(step, step.read(0), step.read(1)));
            case "adc", "adcs" -> step -> addWithCarry(step, step.read(1), step.read(2));
            case "sbc", "sbcs" ->
                step -> addWithCarry(step, step.read(1), step.read(2).not());
            case "ngc", "ngcs" ->
                step -> addWithCarry(
                        step, Value.zero(step.shape()), step.read(1).not());
            case "and" -> binary(Value::and);
            case "orr" -> binary(Value::or);
            case "eor" -> binary(Value::xor);
            case "bic" -> binary((left, right) -> left.and(right.not()));
            case "orn" -> binary((left, right) -> left.or(right.not()));
            case "eon" -> binary((left, right) -> left.xor(right.not()));
            case "ands" -> step -> step.write(test(step, step.read(1), step.read(2)));
            case "bics" ->
                step -> step.write(test(step, step.read(1), step.read(2).not()));
            case "tst" -> step -> test(step, step.read(0), step.read(1));
            case "lsl" -> shift(Opcode.SHL);
            case "lsr" -> shift(Opcode.LSHR);
            case "asr" -> shift(Opcode.ASHR);
            case "ror" -> binary((value, count) -> value.apply("llvm.fshr", value, count));
            case "extr" -> step -> step.write(step.read(1).apply("llvm.fshr", step.read(2), step.read(3)));
            case "uxtb" -> unary(value -> value.as(Shape.I8));
            case "uxth" -> unary(value -> value.as(Shape.I16));
            case "sxtb" -> unary(value -> signed(value, Byte.SIZE));
            case "sxth" -> unary(value -> signed(value, Short.SIZE));
            case "sxtw" -> unary(value -> signed(value, Integer.SIZE));
            case "ubfx" -> step -> step.write(unsigned(step.read(1).shiftRight(step.immediate(2)), step.immediate(3)));
            case "sbfx" -> step -> step.write(signed(step.read(1).shiftRight(step.immediate(2)), step.immediate(3)));
            case "ubfiz" ->
                step -> step.write(unsigned(step.read(1), step.immediate(3)).shiftLeft(step.immediate(2)));
            case "sbfiz" ->
                step -> step.write(signed(step.read(1), step.immediate(3)).shiftLeft(step.immediate(2)));
            case "bfi" -> step -> insert(step, step.read(1), step.immediate(2), step.immediate(3));
            case "bfxil" -> step -> insert(step, step.read(1).shiftRight(step.immediate(2)), 0, step.immediate(3));
            case "bfc" -> step -> insert(step, Value.zero(step.shape()), step.immediate(1), step.immediate(2));
            case "mul",
                    "madd",
                    "msub",
                    "mneg",
                    "umull",
                    "umaddl",
                    "umsubl",
                    "umnegl",
                    "smull",
                    "smaddl",
                    "smsubl",
                    "smnegl" -> Integers::multiply;
            case "umulh" -> binary((left, right) -> upperHalf(left.as(Shape.I128), right.as(Shape.I128)));
            case "smulh" ->
                binary((left, right) -> upperHalf(left.signExtend(Shape.I128), right.signExtend(Shape.I128)));
            // LLVM's plain division is undefined where the CPU's gives 0.
            case "udiv", "sdiv" -> binary((left, right) -> left.apply("llvm.aarch64." + mnemonic, right));
            case "clz" -> unary(value -> value.apply("llvm.ctlz", Value.zero(Shape.I1)));
            case "rev" -> unary(value -> value.apply("llvm.bswap"));
            case "rev16" ->
                unary(value -> value.and(0x00ff_00ff_00ff_00ffL)
                        .shiftLeft(8)
                        .or(value.shiftRight(8).and(0x00ff_00ff_00ff_00ffL)));
            case "rev32", "rbit", "cls" -> Opaque::run;
            case "csel" -> choice(value -> value);
            case "csinc" -> choice(value -> value.add(1));
            case "csinv" -> choice(Value::not);
            case "csneg" -> choice(Integers::negated);
            case "cinc" -> step -> step.write(step.read(1).add(step.holds().as(step.shape())));
            case "cinv" -> step -> step.write(step.holds().select(step.read(1).not(), step.read(1)));
            case "cneg" -> step -> step.write(step.holds().select(negated(step.read(1)), step.read(1)));
            case "cset" -> step -> step.write(step.holds().as(step.shape()));
            case "csetm" -> step -> step.write(step.holds().signExtend(step.shape()));
            default -> null;
        };
    }

    /** A comparison that sets fixed flags unless a condition holds. */
    static Consumer<Step> conditional(Consumer<Step> comparison) {
        return step -> {
            Value holds = step.holds();
            step.out.settle(holds);
            comparison.accept(step);
            step.cpu.setFlags(step.cpu.flags().onlyIf(holds, step.immediate(2)));
        };
    }

    private static Consumer<Step> unary(UnaryOperator<Value> operation) {
        return step -> step.write(operation.apply(step.read(1)));
    }

    private static Consumer<Step> binary(BinaryOperator<Value> operation) {
        return step -> step.write(operation.apply(step.read(1), step.read(2)));
    }

    private static Consumer<Step> shift(Opcode opcode) {
        return binary((value, count) -> value.binary(opcode, count.and(value.bits() - 1)));
    }

    private static Consumer<Step> choice(UnaryOperator<Value> otherwise) {
        return step -> step.write(step.holds().select(step.read(1), otherwise.apply(step.read(2))));
    }

    private static Value negated(Value value) {
        return Value.zero(value.shape()).sub(value);
    }

    private static Value add(Step step, Value left, Value right) {
        Value result = left.add(right);
        step.cpu.setFlags(Flags.ofSum(left, right, Value.zero(Shape.I1), result));
        return result;
    }

    private static Value subtract(Step step, Value left, Value right) {
        Value result = left.sub(right);
        step.cpu.setFlags(Flags.ofDifference(left, right, result));
        return result;
    }

    private static Value test(Step step, Value left, Value right) {
        Value result = left.and(right);
        step.cpu.setFlags(Flags.ofLogic(result));
        return result;
    }

    private static void addWithCarry(Step step, Value left, Value right) {
        Value carry = step.cpu.flags().holds("hs");
        Value result = left.add(right).add(carry.as(left.shape()));
        step.out.settle(result);
        step.write(result);
        if (step.instruction.mnemonic.endsWith("s")) {
            step.cpu.setFlags(Flags.ofSum(left, right, carry, result));
        }
    }

    private static void keepAndInsert(Step step) {
        int position = step.count() == 3 ? ((Operand.Modifier) step.operand(2)).amount() : 0;
        step.write(step.read(0).and(~(0xffffL << position)).or(step.read(1)));
    }

    /** Code that assembles a word from fields often starts from a register that holds nothing. */
    private static void insert(Step step, Value field, int position, int width) {
        long mask = -1L >>> -width;
        step.write(step.out
                .weak(step.read(0))
                .and(~(mask << position))
                .or(field.and(mask).shiftLeft(position)));
    }

    private static Value unsigned(Value value, int width) {
        return isInteger(width) ? value.as(Shape.integer(width)).as(value.shape()) : value.and(-1L >>> -width);
    }

    private static Value signed(Value value, int width) {
        int unused = value.bits() - width;
        return isInteger(width)
                ? value.as(Shape.integer(width)).signExtend(value.shape())
                : value.shiftLeft(unused).binary(Opcode.ASHR, Value.constant(value.shape(), unused));
    }

    private static boolean isInteger(int width) {
        return width >= Byte.SIZE && Integer.bitCount(width) == 1;
    }

    private static void multiply(Step step) {
        String mnemonic = step.instruction.mnemonic;
        IntFunction<Value> factor =
                index -> mnemonic.startsWith("s") ? signed(step.read(index), Integer.SIZE) : step.read(index);
        Value product = factor.apply(1).mul(factor.apply(2));
        Value start = step.count() == 4 ? step.read(3) : Value.zero(step.shape());
        step.write(mnemonic.contains("sub") || mnemonic.contains("neg") ? start.sub(product) : start.add(product));
    }

    private static Value upperHalf(Value left, Value right) {
        return left.mul(right).shiftRight(Long.SIZE).as(Shape.I64);
    }
}
