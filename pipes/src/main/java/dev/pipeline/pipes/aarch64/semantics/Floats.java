package dev.pipeline.pipes.aarch64.semantics;

import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.containers.model.Layout;
import dev.pipeline.pipes.aarch64.semantics.Operand.Register;
import dev.pipeline.pipes.machine.Shape;
import dev.pipeline.pipes.machine.Value;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Arithmetic, comparisons and conversions of single and double precision. */
final class Floats {
    /** These have no meaning in LLVM that C could spell, and are too common for a warning. */
    private static final Pattern LEFT_TO_CPU =
            Pattern.compile("fcvt[amnp][su]|frint[aimnpxz]|f(max|min)(nm)?|fabd|[su]cvtf|fcvtz[su]");

    private Floats() {}

    /** What a load or a store of the whole register moves. */
    static Shape shapeOf(Register register) {
        return switch (register.bank()) {
            case 's' -> Shape.F32;
            case 'd' -> Shape.F64;
            case 'q', 'v' -> Shape.QWORDS;
            default -> Shape.integer(register.bits());
        };
    }

    static @Nullable Consumer<Step> rule(Decoded instruction) {
        List<Register> registers = instruction.operands.stream()
                .filter(Register.class::isInstance)
                .map(Register.class::cast)
                .toList();
        if (registers.stream().anyMatch(each -> each.laneBits() < Float.SIZE)) {
            return null;
        }
        boolean isScalar = registers.get(0).lanes() == 1;
        Consumer<Step> rule = registers.stream().anyMatch(each -> each.lane() != Register.WHOLE)
                        && !instruction.mnemonic.equals("fmov")
                ? null
                : lanewise(instruction.mnemonic);
        rule = rule == null && isScalar
                ? scalar(instruction.mnemonic, instruction.operands.size() == 2 ? registers : List.of())
                : rule;
        return rule == null
                        && isScalar
                        && LEFT_TO_CPU.matcher(instruction.mnemonic).matches()
                ? Opaque::run
                : rule;
    }

    private static @Nullable Consumer<Step> lanewise(String mnemonic) {
        return switch (mnemonic) {
            case "fmov" ->
                step -> step.write(
                        step.operand(1) instanceof Operand.Real
                                ? read(step, 1)
                                : step.register(1).isGeneral()
                                                || step.register(0).isGeneral()
                                        ? step.read(1)
                                        : read(step, 1));
            case "fabs" -> step -> step.write(read(step, 1).apply("llvm.fabs"));
            case "fneg" -> step -> step.write(read(step, 1).negated());
            case "fadd" -> arithmetic(Opcode.FADD);
            case "fsub" -> arithmetic(Opcode.FSUB);
            case "fmul" -> arithmetic(Opcode.FMUL);
            case "fdiv" -> arithmetic(Opcode.FDIV);
            default -> null;
        };
    }

    /** @param pair the registers, if the instruction has just two operands */
    private static @Nullable Consumer<Step> scalar(String mnemonic, List<Register> pair) {
        return switch (mnemonic) {
            case "fsqrt" -> rounding(step -> last(step).apply("llvm.sqrt"));
            case "fnmul" ->
                rounding(step ->
                        read(step, 1).unfolded().binary(Opcode.FMUL, last(step)).negated());
            case "fmadd" -> fused(false, false);
            case "fmsub" -> fused(true, false);
            case "fnmadd" -> fused(true, true);
            case "fnmsub" -> fused(false, true);
            case "fcsel" -> step -> step.write(step.holds().select(read(step, 1), read(step, 2)));
            case "fcmp", "fcmpe" -> signalling(Floats::compare);
            case "fccmp", "fccmpe" -> signalling(Integers.conditional(Floats::compare));
            case "fcvt" ->
                rounding(step -> last(step)
                        .cast(
                                step.register(0).bank() == 'd' ? Opcode.FP_EXT : Opcode.FP_TRUNC,
                                shapeOf(step.register(0))));
            case "scvtf", "ucvtf" ->
                pair.isEmpty() || (mnemonic.equals("ucvtf") && pair.get(1).bits() == Long.SIZE)
                        ? null
                        : rounding(Floats::fromInteger);
            case "fcvtzs", "fcvtzu" ->
                pair.isEmpty()
                        ? null
                        : signalling(step -> step.write(read(step, 1)
                                .convert(
                                        mnemonic.endsWith("s") ? "llvm.fptosi.sat" : "llvm.fptoui.sat", step.shape())));
            default -> null;
        };
    }

    private static Value read(Step step, int index) {
        Register register = step.operand(index) instanceof Register own ? own : step.register(0);
        Shape lane = register.laneBits() == Float.SIZE ? Shape.F32 : Shape.F64;
        Shape shape = register.lanes() == 1 ? lane : lane.vector();
        if (step.operand(index) instanceof Operand.Real real) {
            Shape bits = Shape.integer(lane.bits());
            return Value.constant(
                            shape.isVector() ? bits.vector() : bits,
                            lane == Shape.F32
                                    ? Float.floatToIntBits((float) real.number())
                                    : Double.doubleToLongBits(real.number()))
                    .as(shape);
        }
        return step.get(register, shape);
    }

    /** The last operand of an operation that rounds. */
    private static Value last(Step step) {
        return pinned(step, read(step, step.count() - 1).unfolded());
    }

    /** Where the rounding mode may change, an operation lies between two points that no compiler can move or see through. */
    private static Value pinned(Step step, Value value) {
        return step.out.floatEnvironment() == Layout.FloatEnvironment.UNTOUCHED
                ? value
                : Opaque.call(
                                step,
                                "pin." + value.shape().name().toLowerCase(Locale.ROOT),
                                "",
                                value.shape().isInteger() ? "=r,0" : "=w,0",
                                List.of(value.shape()),
                                List.of(value))
                        .get(0);
    }

    private static Consumer<Step> rounding(Function<Step, Value> operation) {
        return step -> {
            // The zeros above a vector of 64 bits would raise exceptions of their own.
            if (step.register(0).lanes() > 1 && step.out.floatEnvironment() == Layout.FloatEnvironment.USED) {
                Opaque.run(step);
            } else {
                step.write(pinned(step, operation.apply(step)));
            }
        };
    }

    /** It does not round, but which exceptions it raises depends on the very instruction. */
    private static Consumer<Step> signalling(Consumer<Step> rule) {
        return step -> (step.out.floatEnvironment() == Layout.FloatEnvironment.USED
                        ? (Consumer<Step>) Opaque::run
                        : rule)
                .accept(step);
    }

    private static Consumer<Step> arithmetic(Opcode opcode) {
        return rounding(step -> read(step, 1).unfolded().binary(opcode, last(step)));
    }

    private static Consumer<Step> fused(boolean negatesProduct, boolean negatesAddend) {
        return rounding(step -> {
            Value factor = read(step, 1).unfolded();
            Value addend = last(step);
            return (negatesProduct ? factor.negated() : factor)
                    .apply("llvm.fma", read(step, 2).unfolded(), negatesAddend ? addend.negated() : addend);
        });
    }

    private static void compare(Step step) {
        step.cpu.setFlags(Flags.ofOrder(read(step, 0), read(step, 1)));
    }

    private static Value fromInteger(Step step) {
        Value integer = pinned(
                step, step.get(step.register(1), Shape.integer(step.register(1).bits())));
        return (step.instruction.mnemonic.startsWith("u") ? integer.as(Shape.I64) : integer)
                .cast(Opcode.SI_TO_FP, shapeOf(step.register(0)));
    }
}
