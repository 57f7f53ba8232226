package dev.pipeline.pipes.x86.semantics.integer;

import com.github.icedland.iced.x86.Mnemonic;
import com.github.icedland.iced.x86.Register;
import com.github.icedland.iced.x86.RflagsBits;
import dev.pipeline.pipes.machine.Shape;
import dev.pipeline.pipes.machine.Value;
import dev.pipeline.pipes.x86.semantics.cpu.Assembly;
import dev.pipeline.pipes.x86.semantics.cpu.Flag;
import dev.pipeline.pipes.x86.semantics.cpu.Registers;
import dev.pipeline.pipes.x86.semantics.cpu.Rule;
import dev.pipeline.pipes.x86.semantics.cpu.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The instructions that read or set flags, and do little else. */
public final class Conditions {
    private static final int LOW_FLAGS = Flag.ALL & ~RflagsBits.OF;
    private static final int KEPT_FLAGS = Flag.ALL | RflagsBits.DF;
    /** Bit 1 of RFLAGS is always set, and so is IF in a program. */
    private static final int FIXED_BITS = 0x202;

    /** NT and ID have no effect on a program, and stay in the real register. */
    private static final int REAL_FLAGS = 0x204000;

    /** TF and AC would make the host's instructions trap. */
    private static final int TRAPPING_FLAGS = 0x40100;

    private static final String BELOW_RED_ZONE = "lea -128(%%rsp),%%rsp; %s; lea 128(%%rsp),%%rsp";

    private Conditions() {}

    public static @Nullable Rule rule(int mnemonic) {
        return switch (mnemonic) {
            case Mnemonic.SETA,
                    Mnemonic.SETAE,
                    Mnemonic.SETB,
                    Mnemonic.SETBE,
                    Mnemonic.SETE,
                    Mnemonic.SETG,
                    Mnemonic.SETGE,
                    Mnemonic.SETL,
                    Mnemonic.SETLE,
                    Mnemonic.SETNE,
                    Mnemonic.SETNO,
                    Mnemonic.SETNP,
                    Mnemonic.SETNS,
                    Mnemonic.SETO,
                    Mnemonic.SETP,
                    Mnemonic.SETS -> step -> step.write(0, condition(step).as(Shape.I8));
            case Mnemonic.CMOVA,
                    Mnemonic.CMOVAE,
                    Mnemonic.CMOVB,
                    Mnemonic.CMOVBE,
                    Mnemonic.CMOVE,
                    Mnemonic.CMOVG,
                    Mnemonic.CMOVGE,
                    Mnemonic.CMOVL,
                    Mnemonic.CMOVLE,
                    Mnemonic.CMOVNE,
                    Mnemonic.CMOVNO,
                    Mnemonic.CMOVNP,
                    Mnemonic.CMOVNS,
                    Mnemonic.CMOVO,
                    Mnemonic.CMOVP,
                    Mnemonic.CMOVS -> step -> step.write(0, condition(step).select(step.read(1), step.read(0)));
            case Mnemonic.CLC -> step -> step.flags().set(Flag.CF, Value.zero(Shape.I1));
            case Mnemonic.STC -> step -> step.flags().set(Flag.CF, Value.constant(Shape.I1, 1));
            case Mnemonic.CMC ->
                step -> step.flags().set(Flag.CF, step.flags().get(Flag.CF).not());
            case Mnemonic.CLD -> step -> step.cpu().registers().write(Registers.DIRECTION, Value.zero(Shape.I1));
            case Mnemonic.STD -> step -> step.cpu().registers().write(Registers.DIRECTION, Value.constant(Shape.I1, 1));
            case Mnemonic.LAHF ->
                step -> step.cpu().set(Register.AH, word(step, LOW_FLAGS).as(Shape.I8));
            case Mnemonic.SAHF ->
                step -> step.flags().unpack(LOW_FLAGS, step.cpu().get(Register.AH));
            case Mnemonic.PUSHF, Mnemonic.PUSHFQ -> Conditions::push;
            case Mnemonic.POPF, Mnemonic.POPFQ -> Conditions::pop;
            default -> null;
        };
    }

    private static void push(Step step) {
        Value real = Assembly.call(
                        step.out(),
                        "get_flags",
                        BELOW_RED_ZONE.formatted("pushfq; pop $0"),
                        "=r",
                        List.of(Shape.I64),
                        List.of())
                .get(0);
        Value word = word(step, KEPT_FLAGS);
        step.cpu().push(word.or(real.and(REAL_FLAGS).as(word.shape())).as(Moves.slot(step)));
    }

    private static void pop(Step step) {
        Value word = step.cpu().pop(Moves.slot(step));
        step.out()
                .faultIf(
                        word.as(Shape.I64).and(TRAPPING_FLAGS).equalTo(0).not(),
                        () -> step.out().unsupported(step.instruction().getIP()));
        Assembly.call(
                step.out(),
                "set_flags",
                BELOW_RED_ZONE.formatted("push $0; popfq"),
                "r",
                List.of(),
                List.of(word.as(Shape.I64).and(REAL_FLAGS)));
        step.flags().unpack(KEPT_FLAGS, word);
    }

    private static Value condition(Step step) {
        return step.flags().condition(step.instruction().getConditionCode());
    }

    private static Value word(Step step, int flags) {
        return step.flags().pack(flags).add(FIXED_BITS);
    }
}
