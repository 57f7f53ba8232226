package dev.pipeline.pipes.aarch64.semantics;

import dev.pipeline.containers.model.Addresses;
import dev.pipeline.pipes.machine.Semantics.Flow;
import dev.pipeline.pipes.machine.Shape;
import dev.pipeline.pipes.machine.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Jumps, calls, returns, and the calls of the system: all that they do but go there. A lifted function never returns through a
 * pointer in memory, so signing the return address and marking a landing place do nothing.
 */
final class Branches {
    private static final int SYSTEM_CALL_NUMBER = 8;
    private static final int SYSTEM_CALL_ARGUMENTS = 6;

    private Branches() {}

    static Flow flowOf(String mnemonic) {
        return switch (mnemonic) {
            case "b" -> Flow.JUMP;
            case "b.cond", "cbz", "cbnz", "tbz", "tbnz" -> Flow.CONDITIONAL_JUMP;
            case "br", "braa", "brab", "braaz", "brabz" -> Flow.INDIRECT_JUMP;
            case "bl" -> Flow.CALL;
            case "blr", "blraa", "blrab", "blraaz", "blrabz" -> Flow.INDIRECT_CALL;
            case "ret", "retaa", "retab" -> Flow.RETURN;
            case "svc" -> Flow.SYSTEM_CALL;
            case "brk", "hlt", "udf" -> Flow.TRAP;
            case "", "eret", "eretaa", "eretab", "drps" -> Flow.INVALID;
            default -> Flow.NEXT;
        };
    }

    static @Nullable Consumer<Step> rule(Decoded instruction) {
        return switch (instruction.flow) {
            case JUMP -> step -> {};
            case CONDITIONAL_JUMP -> step -> step.condition = Optional.of(conditionOf(step));
            case INDIRECT_JUMP -> Branches::aim;
            case CALL -> Branches::link;
            case INDIRECT_CALL ->
                step -> {
                    aim(step);
                    link(step);
                };
            // Assembly that makes a call without a frame keeps its return address in another register.
            case RETURN ->
                step -> step.destination =
                        Optional.of(step.count() == 0 ? step.cpu.registers.read(Registers.LINK) : step.read(0));
            case SYSTEM_CALL -> Branches::callSystem;
            // A program may probe the CPU this way, and count on the signal.
            case TRAP, INVALID ->
                step -> Opaque.call(
                        step,
                        "trap." + Integer.toHexString(instruction.word),
                        ".inst " + Addresses.hex(Integer.toUnsignedLong(instruction.word)),
                        "~{memory}",
                        List.of(),
                        List.of());
            default -> other(instruction);
        };
    }

    private static @Nullable Consumer<Step> other(Decoded instruction) {
        return switch (instruction.mnemonic) {
            case "nop",
                    "bti",
                    "hint",
                    "paciasp",
                    "pacibsp",
                    "paciaz",
                    "pacibz",
                    "autiasp",
                    "autibsp",
                    "autiaz",
                    "autibz",
                    "xpaclri",
                    "clrex",
                    "prfm",
                    "prfum",
                    "rprfm" -> step -> {};
            case "pacia1716", "pacib1716", "autia1716", "autib1716" ->
                step -> step.cpu.registers.write(
                        Registers.GENERAL.get(17),
                        Opaque.call(
                                        step,
                                        instruction.mnemonic,
                                        instruction.text,
                                        "={x17},0,{x16}",
                                        List.of(Shape.I64),
                                        List.of(general(step, 17), general(step, 16)))
                                .get(0));
            case "dmb", "dsb" -> step -> step.out.fence();
            case "mrs", "msr", "isb", "dc", "ic", "yield" -> Opaque::run;
            case Decoded.DESCRIPTOR_CALL ->
                step -> step.cpu.registers.write(
                        Registers.GENERAL.get(0),
                        Opaque.call(
                                        step,
                                        "thread_local_offset",
                                        "blr x1",
                                        "={x0},0,{x1},~{lr},~{cc},~{memory}",
                                        List.of(Shape.I64),
                                        List.of(general(step, 0), step.read(0)))
                                .get(0));
            default -> null;
        };
    }

    private static Value conditionOf(Step step) {
        if (step.operand(0) instanceof Operand.Name condition) {
            return step.cpu.flags().holds(condition.text());
        }
        Value tested = step.read(0);
        Value isZero = tested.equalTo(0);
        if (step.count() == 3) {
            int bit = step.immediate(1);
            isZero = bit == tested.bits() - 1
                    ? tested.isNegative().not()
                    : tested.and(1L << bit).equalTo(0);
        }
        return step.instruction.mnemonic.endsWith("nz") ? isZero.not() : isZero;
    }

    /** A signed pointer is used without its signature, and without a check of that. */
    private static void aim(Step step) {
        Value pointer = step.read(0);
        step.destination = Optional.of(
                step.instruction.mnemonic.contains("ra")
                        ? Opaque.call(
                                        step,
                                        "xpaci",
                                        Opaque.EXTENSIONS + "xpaci x9",
                                        "={x9},0",
                                        List.of(Shape.I64),
                                        List.of(pointer))
                                .get(0)
                        : pointer);
    }

    private static void link(Step step) {
        step.cpu.registers.write(Registers.LINK, step.out.addressOf(step.address + Decoded.BYTES));
    }

    private static void callSystem(Step step) {
        List<Value> inputs = new ArrayList<>();
        IntStream.range(0, SYSTEM_CALL_ARGUMENTS).forEach(i -> inputs.add(step.out.weak(general(step, i))));
        inputs.add(general(step, SYSTEM_CALL_NUMBER));
        step.cpu.registers.write(
                Registers.GENERAL.get(0),
                Opaque.call(
                                step,
                                "svc",
                                "svc #0",
                                "={x0},0,{x1},{x2},{x3},{x4},{x5},{x8},~{memory}",
                                List.of(Shape.I64),
                                inputs)
                        .get(0));
    }

    private static Value general(Step step, int number) {
        return step.cpu.registers.read(Registers.GENERAL.get(number));
    }
}
