package dev.pipeline.pipes.aarch64.semantics;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.pipes.machine.Shape;
import dev.pipeline.pipes.machine.Value;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** NZCV, as the operation that set them. A condition is then most often one comparison, and a flag that nobody reads costs nothing. */
interface Flags {
    /** Each is followed by its opposite. */
    List<String> CONDITIONS =
            List.of("eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le");

    /** The condition that each bit stands for, from the lowest up. */
    List<String> BITS = List.of("vs", "hs", "eq", "mi");

    /** Where NZCV lies in its system register. */
    int POSITION = 28;

    /** Takes the first condition of a pair. */
    Value test(String condition);

    default Value holds(String condition) {
        int code = CONDITIONS.indexOf(condition);
        return code < 0
                ? Value.constant(Shape.I1, 1)
                : code % 2 == 0
                        ? test(condition)
                        : test(CONDITIONS.get(code - 1)).not();
    }

    default Value bit(int number) {
        return test(BITS.get(number));
    }

    default Value packed() {
        return IntStream.range(0, BITS.size())
                .mapToObj(number -> bit(number).as(Shape.I64).shiftLeft(POSITION + number))
                .reduce(Value::or)
                .orElseThrow();
    }

    /** These flags if something holds, and else fixed ones. */
    default Flags onlyIf(Value holds, long otherwise) {
        Flags fixed = of(number -> Value.constant(Shape.I1, otherwise >> number));
        return condition -> fixed.test(condition).is(0)
                ? holds.and(test(condition))
                : holds.not().or(test(condition));
    }

    static Flags of(IntFunction<Value> bits) {
        return condition -> switch (condition) {
            case "hi" -> of(bits).test("hs").and(of(bits).holds("ne"));
            case "ge" -> of(bits).test("mi").xor(of(bits).test("vs")).not();
            case "gt" -> of(bits).test("ge").and(of(bits).holds("ne"));
            default -> bits.apply(BITS.indexOf(condition));
        };
    }

    static Flags ofDifference(Value left, Value right, Value result) {
        return condition -> switch (condition) {
            case "eq" -> left.compare(Comparison.EQ, right);
            case "hs" -> left.compare(Comparison.UGE, right);
            case "hi" -> left.compare(Comparison.UGT, right);
            case "ge" -> left.compare(Comparison.SGE, right);
            case "gt" -> left.compare(Comparison.SGT, right);
            case "mi" -> result.isNegative();
            default -> left.xor(right).and(left.xor(result)).isNegative();
        };
    }

    static Flags ofSum(Value left, Value right, Value carry, Value result) {
        // A comparison with a negative number is written as a sum.
        if (carry.is(0) && right.isConstant() && right.number() > 0) {
            return ofDifference(left, Value.constant(right.shape(), -right.number()), result);
        }
        return of(number -> switch (BITS.get(number)) {
            case "eq" -> result.equalTo(0);
            case "mi" -> result.isNegative();
            case "hs" -> carry.select(result.compare(Comparison.ULE, left), result.compare(Comparison.ULT, left));
            default -> left.xor(result).and(right.xor(result)).isNegative();
        });
    }

    static Flags ofLogic(Value result) {
        return condition -> switch (condition) {
            case "eq" -> result.equalTo(0);
            case "mi" -> result.isNegative();
            case "ge" -> result.isNegative().not();
            case "gt" -> result.compare(Comparison.SGT, Value.zero(result.shape()));
            default -> Value.zero(Shape.I1);
        };
    }

    /** Of floating-point numbers, where a NaN sets C and V. */
    static Flags ofOrder(Value left, Value right) {
        return condition -> left.compare(
                switch (condition) {
                    case "eq" -> Comparison.OEQ;
                    case "hs" -> Comparison.UNORDERED_OR_GE;
                    case "hi" -> Comparison.UNORDERED_OR_GT;
                    case "ge" -> Comparison.OGE;
                    case "gt" -> Comparison.OGT;
                    case "mi" -> Comparison.OLT;
                    default -> Comparison.UNORDERED;
                },
                right);
    }
}
