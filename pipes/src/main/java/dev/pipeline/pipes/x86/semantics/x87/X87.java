package dev.pipeline.pipes.x86.semantics.x87;

import com.github.icedland.iced.x86.ConditionCode;
import com.github.icedland.iced.x86.MemorySize;
import com.github.icedland.iced.x86.Mnemonic;
import com.github.icedland.iced.x86.Register;
import dev.pipeline.pipes.machine.Shape;
import dev.pipeline.pipes.machine.Value;
import dev.pipeline.pipes.x86.semantics.cpu.Assembly;
import dev.pipeline.pipes.x86.semantics.cpu.Flag;
import dev.pipeline.pipes.x86.semantics.cpu.FlagSource;
import dev.pipeline.pipes.x86.semantics.cpu.FloatStack;
import dev.pipeline.pipes.x86.semantics.cpu.Registers;
import dev.pipeline.pipes.x86.semantics.cpu.Rule;
import dev.pipeline.pipes.x86.semantics.cpu.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The x87 instructions. Those that only move or compare are plain IR; those that round run on the real unit. */
public final class X87 {
    private static final int TOP_AND_CONDITION = 0x7f00;

    private static final int TOP_POSITION = 11;

    private X87() {}

    public static @Nullable Rule rule(int mnemonic) {
        return switch (mnemonic) {
            case Mnemonic.FLD -> X87::load;
            case Mnemonic.FST, Mnemonic.FSTP, Mnemonic.FSTPNCE -> X87::store;
            case Mnemonic.FXCH -> X87::exchange;
            case Mnemonic.FCMOVB -> moveIf(ConditionCode.B);
            case Mnemonic.FCMOVNB -> moveIf(ConditionCode.AE);
            case Mnemonic.FCMOVE -> moveIf(ConditionCode.E);
            case Mnemonic.FCMOVNE -> moveIf(ConditionCode.NE);
            case Mnemonic.FCMOVBE -> moveIf(ConditionCode.BE);
            case Mnemonic.FCMOVNBE -> moveIf(ConditionCode.A);
            case Mnemonic.FCMOVU -> moveIf(ConditionCode.P);
            case Mnemonic.FCMOVNU -> moveIf(ConditionCode.NP);
            case Mnemonic.FCOMI, Mnemonic.FCOMIP, Mnemonic.FUCOMI, Mnemonic.FUCOMIP -> X87::compare;
            case Mnemonic.FFREEP -> X87::popAsEncoded;
            case Mnemonic.FINCSTP -> step -> step.cpu().floats().rotate(-1);
            case Mnemonic.FDECSTP -> step -> step.cpu().floats().rotate(1);
            // No tags are kept, and an opaque MMX instruction empties the real stack itself.
            case Mnemonic.FFREE, Mnemonic.FNOP, Mnemonic.EMMS -> step -> {};
            case Mnemonic.FNSTSW -> X87::storeStatus;
            case Mnemonic.FNINIT -> X87::initialize;
            case Mnemonic.FLDCW, Mnemonic.FNSTCW, Mnemonic.FNCLEX, Mnemonic.WAIT -> RealUnit.named("control");
            case Mnemonic.FLDENV, Mnemonic.FNSTENV -> RealUnit.named("environment");
            case Mnemonic.FLD1,
                    Mnemonic.FLDZ,
                    Mnemonic.FLDPI,
                    Mnemonic.FLDL2E,
                    Mnemonic.FLDL2T,
                    Mnemonic.FLDLG2,
                    Mnemonic.FLDLN2 -> RealUnit.named("constant");
            case Mnemonic.FILD, Mnemonic.FBLD -> RealUnit.named("load_integer");
            case Mnemonic.FIST, Mnemonic.FISTP, Mnemonic.FISTTP, Mnemonic.FBSTP -> RealUnit.named("store_integer");
            case Mnemonic.FADD, Mnemonic.FADDP, Mnemonic.FIADD -> RealUnit.named("add");
            case Mnemonic.FSUB, Mnemonic.FSUBP, Mnemonic.FISUB, Mnemonic.FSUBR, Mnemonic.FSUBRP, Mnemonic.FISUBR ->
                RealUnit.named("subtract");
            case Mnemonic.FMUL, Mnemonic.FMULP, Mnemonic.FIMUL -> RealUnit.named("multiply");
            case Mnemonic.FDIV, Mnemonic.FDIVP, Mnemonic.FIDIV, Mnemonic.FDIVR, Mnemonic.FDIVRP, Mnemonic.FIDIVR ->
                RealUnit.named("divide");
            case Mnemonic.FCOM,
                    Mnemonic.FCOMP,
                    Mnemonic.FCOMPP,
                    Mnemonic.FUCOM,
                    Mnemonic.FUCOMP,
                    Mnemonic.FUCOMPP,
                    Mnemonic.FICOM,
                    Mnemonic.FICOMP,
                    Mnemonic.FTST -> RealUnit.named("compare");
            case Mnemonic.FPREM, Mnemonic.FPREM1 -> RealUnit.named("remainder");
            case Mnemonic.FSIN, Mnemonic.FCOS, Mnemonic.FSINCOS, Mnemonic.FPTAN, Mnemonic.FPATAN ->
                RealUnit.named("trigonometry");
            case Mnemonic.FYL2X, Mnemonic.FYL2XP1 -> RealUnit.named("logarithm");
            case Mnemonic.F2XM1, Mnemonic.FSCALE, Mnemonic.FXTRACT -> RealUnit.named("exponent");
            case Mnemonic.FABS, Mnemonic.FCHS -> RealUnit.named("sign");
            case Mnemonic.FSQRT -> RealUnit.named("root");
            case Mnemonic.FRNDINT -> RealUnit.named("round");
            case Mnemonic.FXAM -> RealUnit.named("examine");
            default -> null;
        };
    }

    private static void load(Step step) {
        FloatStack stack = step.cpu().floats();
        if (step.isRegister(0)) {
            stack.push(stack.get(named(step)));
        } else if (isExtended(step)) {
            stack.push(step.read(0, Shape.F80));
        } else {
            RealUnit.named("load").apply(step);
        }
    }

    private static void store(Step step) {
        FloatStack stack = step.cpu().floats();
        if (step.isMemory(0) && !isExtended(step)) {
            RealUnit.named("store").apply(step);
            return;
        }
        if (step.isMemory(0)) {
            step.write(0, stack.get(0));
        } else if (named(step) != 0) {
            stack.set(named(step), stack.get(0));
        }
        popAsEncoded(step);
    }

    private static void exchange(Step step) {
        FloatStack stack = step.cpu().floats();
        Value other = stack.get(named(step));
        stack.set(named(step), stack.get(0));
        stack.set(0, other);
    }

    private static Rule moveIf(int condition) {
        return step -> {
            FloatStack stack = step.cpu().floats();
            stack.set(0, step.flags().condition(condition).select(stack.get(named(step)), stack.get(0)));
        };
    }

    private static void compare(Step step) {
        FloatStack stack = step.cpu().floats();
        step.flags().set(Flag.ALL, new FlagSource.Order(stack.get(0), stack.get(named(step))));
        popAsEncoded(step);
    }

    /** The exception flags are the real unit's. */
    private static void storeStatus(Step step) {
        Value real = Assembly.call(step.out(), "x87.status", "fnstsw $0", "={ax}", List.of(Shape.I16), List.of())
                .get(0);
        step.write(
                0,
                real.and(~TOP_AND_CONDITION)
                        .or(Value.constant(Shape.I16, step.cpu().floats().top() << TOP_POSITION))
                        .or(step.out().weak(step.cpu().registers().read(Registers.X87_CONDITION))));
    }

    private static void initialize(Step step) {
        step.cpu().floats().assume(0);
        RealUnit.named("control").apply(step);
        step.cpu().registers().write(Registers.X87_CONDITION, Value.zero(Shape.I16));
    }

    private static void popAsEncoded(Step step) {
        if (step.instruction().getFpuStackIncrementInfo().increment > 0) {
            step.cpu().floats().drop();
        }
    }

    /** The place on the stack of the last operand. */
    private static int named(Step step) {
        return step.register(step.instruction().getOpCount() - 1) - Register.ST0;
    }

    private static boolean isExtended(Step step) {
        return step.instruction().getMemorySize() == MemorySize.FLOAT80;
    }
}
