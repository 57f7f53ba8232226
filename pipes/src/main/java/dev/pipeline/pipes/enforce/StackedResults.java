package dev.pipeline.pipes.enforce;

import dev.pipeline.containers.llvm.IrBlock;
import dev.pipeline.containers.llvm.IrBuilder;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.kinds.ir.RegisterSignature;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.ir.LlvmEmitter;
import dev.pipeline.pipes.machine.InstructionSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Results that cross a call on the CPU's register stack, unless both sides have them in the prototype. */
final class StackedResults {
    private final IrModule module;
    private final Architecture architecture;
    private boolean touched;

    StackedResults(IrModule module, Architecture architecture) {
        this.module = module;
        this.architecture = architecture;
    }

    boolean contains(RegisterSignature.Register register) {
        return architecture.convention().stackedResults().contains(register.name());
    }

    IrValue take(IrBuilder builder) {
        touched = true;
        return builder.call(LlvmEmitter.define(module, helpers().take()));
    }

    void give(IrBuilder builder, IrValue value) {
        touched = true;
        builder.call(LlvmEmitter.define(module, helpers().give()), value);
    }

    /** Hands a value over directly where it is given and then taken with no other call between. */
    void cancelPairsIn(IrFunction function) {
        if (!touched) {
            return;
        }
        Set<IrInstruction> takes =
                Set.copyOf(LlvmEmitter.define(module, helpers().take()).calls());
        Set<IrInstruction> gives =
                Set.copyOf(LlvmEmitter.define(module, helpers().give()).calls());
        for (IrInstruction instruction : function.instructions()) {
            if (takes.contains(instruction)) {
                callBefore(instruction).filter(gives::contains).ifPresent(given -> {
                    instruction.replaceWith(given.operand(0));
                    given.delete();
                });
            }
        }
    }

    private InstructionSet.RegisterStack helpers() {
        return architecture.instructionSet().registerStack().orElseThrow();
    }

    private static Optional<IrInstruction> callBefore(IrInstruction instruction) {
        Optional<IrInstruction> at = before(instruction);
        while (at.isPresent() && !at.get().is(Opcode.CALL)) {
            at = before(at.get());
        }
        return at;
    }

    /** The instruction that always runs right before this one, and is always followed by it. */
    private static Optional<IrInstruction> before(IrInstruction instruction) {
        return instruction.previous().or(() -> {
            List<IrBlock> from = instruction.block().predecessors();
            return from.size() == 1 && from.get(0).successors().size() == 1
                    ? Optional.of(from.get(0).terminator())
                    : Optional.empty();
        });
    }
}
