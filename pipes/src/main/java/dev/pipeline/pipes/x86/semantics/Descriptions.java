package dev.pipeline.pipes.x86.semantics;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.FlowControl;
import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.Mnemonic;
import com.github.icedland.iced.x86.OpKind;
import com.github.icedland.iced.x86.Register;
import dev.pipeline.pipes.machine.Recorder;
import dev.pipeline.pipes.machine.Semantics;
import dev.pipeline.pipes.machine.Semantics.Flow;
import dev.pipeline.pipes.x86.semantics.cpu.Cpu;
import dev.pipeline.pipes.x86.semantics.cpu.Flag;
import dev.pipeline.pipes.x86.semantics.cpu.Registers;
import dev.pipeline.pipes.x86.semantics.cpu.Step;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Gives the analyses an instruction's {@link Semantics}, by running its rule on a {@link Recorder}. A program repeats few
 * distinct instructions many times, so the results are kept in a memo table by the instruction's bytes.
 */
final class Descriptions {
    /** A slot keeps the last instruction that hashed to it, so the table needs no lock and cannot grow. */
    private static final int SLOT_BITS = 17;

    private record Known(long head, long tail, Semantics semantics) {}

    private static final AtomicReferenceArray<Known> TABLE = new AtomicReferenceArray<>(1 << SLOT_BITS);

    private Descriptions() {}

    /** Takes the instruction's bytes as two words. It may change the instruction. */
    static Semantics of(long head, long tail, Instruction instruction) {
        int slot =
                (int) (((head ^ Long.rotateLeft(tail * 0xc2b2ae3d27d4eb4fL, 29)) * 0x9e3779b97f4a7c15L) >>> -SLOT_BITS);
        for (int way = 0; way < 2; way++) {
            Known known = TABLE.get(slot ^ way);
            if (known != null && known.head == head && known.tail == tail) {
                return known.semantics;
            }
        }
        Semantics semantics = record(instruction);
        TABLE.set(TABLE.get(slot) == null ? slot : slot ^ 1, new Known(head, tail, semantics));
        return semantics;
    }

    private static Semantics record(Instruction instruction) {
        instruction.setNextIP(Semantics.NEXT);
        if (instruction.getOp0Kind() == OpKind.NEAR_BRANCH64) {
            instruction.setNearBranch64(Semantics.RELATIVE);
        } else if (instruction.isIPRelativeMemoryOperand()) {
            instruction.setMemoryDisplacement64(Semantics.RELATIVE);
        }
        Recorder recorder = new Recorder(Registers.CPU_STATE);
        Cpu cpu = new Cpu(recorder);
        Transfers.Outcome outcome =
                instruction.isInvalid() ? Transfers.Outcome.NONE : Rules.apply(new Step(cpu, instruction), null);
        cpu.flush(Flag.ALL);
        Flow flow = flowOf(instruction);

        return recorder.finish(
                new Semantics.Form(
                        flow,
                        traitsOf(instruction, flow),
                        cpu.floats().need(),
                        cpu.floats().rise()),
                outcome.condition(),
                outcome.destination());
    }

    private static Set<Semantics.Trait> traitsOf(Instruction instruction, Flow flow) {
        return switch (instruction.getMnemonic()) {
            case Mnemonic.NOP, Mnemonic.INT3 -> Set.of(Semantics.Trait.PADDING);
            case Mnemonic.FFREE, Mnemonic.FINCSTP, Mnemonic.FDECSTP -> Set.of(Semantics.Trait.NEEDS_MACHINE_CODE);
            case Mnemonic.FNSTSW, Mnemonic.FNSTENV, Mnemonic.FLDENV, Mnemonic.FNINIT, Mnemonic.EMMS ->
                Set.of(Semantics.Trait.SEES_REGISTER_STACK);
            default ->
                isUnlikely(instruction, flow)
                        ? Set.of(Semantics.Trait.UNLIKELY)
                        : Register.isMM(instruction.getOp0Register()) || Register.isMM(instruction.getOp1Register())
                                ? Set.of(Semantics.Trait.SEES_REGISTER_STACK)
                                : Set.of();
        };
    }

    private static Flow flowOf(Instruction instruction) {
        int mnemonic = instruction.getMnemonic();
        return switch (instruction.getFlowControl()) {
            case FlowControl.UNCONDITIONAL_BRANCH -> Flow.JUMP;
            case FlowControl.CONDITIONAL_BRANCH -> Flow.CONDITIONAL_JUMP;
            case FlowControl.INDIRECT_BRANCH -> instruction.isJmpNearIndirect() ? Flow.INDIRECT_JUMP : Flow.FAR;
            case FlowControl.INDIRECT_CALL -> instruction.isCallNearIndirect() ? Flow.INDIRECT_CALL : Flow.FAR;
            case FlowControl.CALL ->
                instruction.isCallNear() ? Flow.CALL : mnemonic == Mnemonic.SYSCALL ? Flow.SYSTEM_CALL : Flow.NEXT;
            case FlowControl.RETURN ->
                mnemonic != Mnemonic.RET
                        ? Flow.FAR
                        : instruction.getStackPointerIncrement() == Long.BYTES ? Flow.RETURN : Flow.POPPING_RETURN;
            case FlowControl.INTERRUPT -> mnemonic == Mnemonic.INT ? Flow.NEXT : Flow.TRAP;
            case FlowControl.EXCEPTION -> instruction.isInvalid() ? Flow.INVALID : Flow.TRAP;
            case FlowControl.XBEGIN_XABORT_XEND -> mnemonic == Mnemonic.XBEGIN ? Flow.CONDITIONAL_JUMP : Flow.NEXT;
            default -> mnemonic == Mnemonic.HLT ? Flow.TRAP : Flow.NEXT;
        };
    }

    private static boolean isUnlikely(Instruction instruction, Flow flow) {
        boolean isZeros = instruction.getCode() == Code.ADD_RM8_R8
                && instruction.getMemoryBase() == Register.RAX
                && instruction.getOp1Register() == Register.AL
                && instruction.getLength() == 2;
        return isZeros
                || flow == Flow.INVALID
                || flow == Flow.FAR
                || flow == Flow.POPPING_RETURN
                || (instruction.isPrivileged() && flow != Flow.TRAP);
    }
}
