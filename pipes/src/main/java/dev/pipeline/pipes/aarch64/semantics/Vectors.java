package dev.pipeline.pipes.aarch64.semantics;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.pipes.aarch64.semantics.Operand.Register;
import dev.pipeline.pipes.machine.Shape;
import dev.pipeline.pipes.machine.Value;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The NEON instructions that move lanes, and those that do to each lane what an operator of C does. */
final class Vectors {
    private Vectors() {}

    static @Nullable Consumer<Step> rule(Decoded instruction) {
        boolean hasLane = instruction.operands.stream()
                .anyMatch(each -> each instanceof Register register && register.lane() != Register.WHOLE);
        return switch (instruction.mnemonic) {
            case "mov", "umov", "ins", "movi" -> step -> step.write(read(step, 1));
            case "smov" -> step -> step.write(read(step, 1).signExtend(step.shape()));
            case "dup" -> step -> step.write(spread(step.get(step.register(1), laneOf(step))));
            case "mvn", "mvni" -> step -> step.write(read(step, 1).not());
            case "neg" -> step -> step.write(Value.zero(shapeOf(step)).sub(read(step, 1)));
            case "add" -> binary(Value::add);
            case "sub" -> binary(Value::sub);
            case "mul" -> hasLane ? null : binary(Value::mul);
            case "and" -> binary(Value::and);
            case "orr" -> binary(Value::or);
            case "eor" -> binary(Value::xor);
            case "bic" -> binary((left, right) -> left.and(right.not()));
            case "orn" -> binary((left, right) -> left.or(right.not()));
            case "bsl" -> step -> step.write(merged(read(step, 0), read(step, 1), read(step, 2)));
            case "bit" -> step -> step.write(merged(read(step, 2), read(step, 1), read(step, 0)));
            case "bif" -> step -> step.write(merged(read(step, 2), read(step, 0), read(step, 1)));
            case "shl" -> binary((value, count) -> value.binary(Opcode.SHL, count));
            case "ushr" ->
                binary((value, count) ->
                        count.number() == value.shape().element().bits()
                                ? Value.zero(value.shape())
                                : value.binary(Opcode.LSHR, count));
            case "sshr" ->
                binary((value, count) -> value.binary(
                        Opcode.ASHR,
                        Value.constant(
                                value.shape(),
                                Math.min(count.number(), value.shape().element().bits() - 1L))));
            case "cmeq" -> comparison(Comparison.EQ);
            case "cmgt" -> comparison(Comparison.SGT);
            case "cmge" -> comparison(Comparison.SGE);
            case "cmlt" -> comparison(Comparison.SLT);
            case "cmle" -> comparison(Comparison.SLE);
            case "cmhi" -> comparison(Comparison.UGT);
            case "cmhs" -> comparison(Comparison.UGE);
            case "ext" -> step -> permute(step, lane -> lane + step.immediate(3));
            case "zip1", "zip2" ->
                step -> permute(
                        step,
                        lane -> lane / 2
                                + (lane % 2 * 2 + part(step)) * step.register(0).lanes() / 2);
            case "uzp1", "uzp2" -> step -> permute(step, lane -> 2 * lane + part(step));
            case "trn1", "trn2" ->
                step -> permute(
                        step,
                        lane -> (lane & -2)
                                + part(step)
                                + lane % 2 * step.register(0).lanes());
            default -> null;
        };
    }

    /** A vector with the value in every lane. */
    static Value spread(Value value) {
        Value low = Value.zero(value.shape().vector()).withLow(value);
        return low.shuffle(low, low.shape(), lane -> 0);
    }

    private static Shape laneOf(Step step) {
        return Shape.integer(step.register(0).laneBits());
    }

    private static Shape shapeOf(Step step) {
        return step.register(0).lanes() == 1 ? laneOf(step) : laneOf(step).vector();
    }

    private static Value read(Step step, int index) {
        if (step.operand(index) instanceof Register register) {
            return step.get(
                    register, register.lane() == Register.WHOLE ? shapeOf(step) : Shape.integer(register.laneBits()));
        }
        return Value.constant(
                shapeOf(step),
                step.read(step.instruction.operands, index, Shape.I64, Opcode.SHL)
                        .number());
    }

    /** With an immediate alone, the first operand is also the left one. */
    private static Consumer<Step> binary(BinaryOperator<Value> operation) {
        return step -> {
            int left = step.operand(1) instanceof Register ? 1 : 0;
            step.write(operation.apply(read(step, left), read(step, left + 1)));
        };
    }

    private static Consumer<Step> comparison(Comparison predicate) {
        return binary((left, right) -> left.compare(predicate, right).signExtend(left.shape()));
    }

    private static Value merged(Value mask, Value ones, Value zeros) {
        return ones.and(mask).or(zeros.and(mask.not()));
    }

    private static int part(Step step) {
        return step.instruction.mnemonic.endsWith("2") ? 1 : 0;
    }

    /** @param pick the number of a lane of the result, counted through the lanes that the two operands have */
    private static void permute(Step step, IntUnaryOperator pick) {
        int used = step.register(0).lanes();
        Shape shape = shapeOf(step);
        step.write(read(step, 1).shuffle(read(step, 2), shape, lane -> {
            int source = pick.applyAsInt(lane % used);
            return source < used ? source : source - used + shape.lanes();
        }));
    }
}
