package dev.pipeline.pipes.stack;

import dev.pipeline.containers.llvm.IrBuilder;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrGlobal;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.kinds.ir.LiftedIr;
import dev.pipeline.kinds.ir.RegisterSignature;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.Architectures;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Prepares IR from after promote-stack-pointer for the code generator and the runtime. The stack pointer goes back to its
 * CSV at calls, and stack arguments without a bound go on the guest stack, which is where libraries look for them. So
 * those parameters vanish, and functions can jump to each other again.
 */
public final class StackLowering {
    private final IrModule module;
    private final IrBuilder builder;
    private final IrGlobal top;
    private final long returnSlot;

    private StackLowering(IrModule module, Architecture architecture) {
        this.module = module;
        this.builder = module.context().newBuilder();
        this.top = architecture.cpuState().stackPointer().in(module);
        this.returnSlot = architecture.returnAddressBytes();
    }

    /** It leaves IR of an earlier kind as it is. */
    public static void apply(IrModule module, Architecture architecture) {
        lowerVariables(module);
        StackLowering lowering = new StackLowering(module, architecture);
        List<IrFunction> replaced = new ArrayList<>();
        Map<IrFunction, IrFunction> takingPointer = new LinkedHashMap<>();
        for (IrFunction old : module.functions()) {
            List<String> parameters = RegisterSignature.stackParametersOf(old);
            if (parameters.equals(List.of(LiftedIr.registerOf(lowering.top)))) {
                lowering.lowerStackPointer(old);
                replaced.add(old);
            } else if (parameters.contains(StackPassing.ADDRESS)) {
                takingPointer.put(old, lowering.dropPointer(old));
                replaced.add(old);
            }
        }
        // By now, arguments that a function only forwards have the size 0.
        takingPointer.forEach(
                (old, function) -> old.calls().forEach(call -> lowering.passOnGuestStack(call, function)));
        replaced.forEach(IrFunction::delete);
        module.deleteUnusedSymbols();
    }

    /** The first step alone: variables of either form become allocas. */
    public static void lowerVariables(IrModule module) {
        VariableLowering.apply(module);
        GuestFrame.releaseBeforeForwarding(module, Architectures.of(module));
    }

    private void lowerStackPointer(IrFunction old) {
        IrFunction function = GuestCalls.withParameters(old, old.parameters().size() - 1, List.of());
        if (!function.isDeclaration()) {
            GuestCalls.stackPointerOf(old)
                    .replaceUsesWith(
                            builder.before(function.entryBlock().first()).load(top));
        }
        for (IrInstruction call : old.calls()) {
            builder.before(call).store(GuestCalls.stackPointerAt(call), top);
            callInstead(call, function);
        }
    }

    private IrFunction dropPointer(IrFunction old) {
        int kept = old.parameters().size() - 2;
        IrFunction function = GuestCalls.withParameters(old, kept, List.of());
        if (!function.isDeclaration()) {
            IrValue start = builder.before(function.entryBlock().first()).load(top);
            old.parameters()
                    .get(kept)
                    .replaceUsesWith(builder.add(start, start.type().constant(returnSlot)));
            old.parameters().get(kept + 1).replaceUsesWith(start.type().zero());
        }
        return function;
    }

    private void passOnGuestStack(IrInstruction call, IrFunction function) {
        int kept = function.parameters().size();
        IrValue size = call.operand(kept + 1);
        builder.before(call);
        if (size.equals(size.type().zero())) {
            callInstead(call, function);
        } else {
            IrValue before = builder.load(top);
            builder.store(GuestStack.place(builder, module, before, call.operand(kept), size, returnSlot), top);
            IrInstruction lowered = callInstead(call, function);
            lowered.setTail(IrInstruction.Tail.NONE);
            builder.after(lowered).store(before, top);
        }
    }

    private IrInstruction callInstead(IrInstruction call, IrFunction function) {
        IrInstruction lowered = builder.call(
                function, call.arguments().subList(0, function.parameters().size()));
        lowered.setTail(call.tail());
        call.replaceWith(lowered);
        return lowered;
    }
}
