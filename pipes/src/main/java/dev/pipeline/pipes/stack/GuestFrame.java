package dev.pipeline.pipes.stack;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.llvm.IrBlock;
import dev.pipeline.containers.llvm.IrBuilder;
import dev.pipeline.containers.llvm.IrContext;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrGlobal;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.llvm.IrParts;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.kinds.ir.RegisterSignature;
import dev.pipeline.pipes.arch.Architecture;
import java.util.List;
import java.util.Optional;

/**
 * Puts a segregated function's frame on the guest stack, which is the thread's real one. Its address escapes, so the
 * program may compare it with the stack's bounds or with another frame's.
 *
 * <p>The functions between two such frames take no room on the guest stack, and a program that guards its recursion by
 * the address of a local would never see it deepen. So a frame lies at least a sixteenth as far below the place where
 * native code last called the program as the host's stack has grown since. A frame with the alignment of a word is the exception: it lies right below its stack arguments, since
 * an index may lead from one to the other. pipeline.h does the same for C.
 */
public final class GuestFrame {
    /** The word of the state that holds the guest stack pointer at that call, less the host stack pointer over 16. */
    private static final String BIAS = Symbols.CSV_PREFIX + "bias";

    private static final int HOST_SHIFT = 4;

    private GuestFrame() {}

    /** Gives up the frame before a jump that hands on the stack arguments, which lie above it. Variables must be allocas. */
    static void releaseBeforeForwarding(IrModule module, Architecture architecture) {
        for (IrFunction function : module.functions()) {
            if (in(function).isPresent()
                    && RegisterSignature.stackParametersOf(function).contains(StackPassing.ADDRESS)) {
                IrValue arguments =
                        function.parameters().get(function.parameters().size() - 2);
                IrBuilder builder = module.context().newBuilder();
                for (IrInstruction call : GuestCalls.in(function)) {
                    List<IrValue> given = call.arguments();
                    if (RegisterSignature.stackParametersOf(
                                            call.calledFunction().orElseThrow())
                                    .contains(StackPassing.ADDRESS)
                            && given.get(given.size() - 2).equals(arguments)) {
                        builder.before(call)
                                .store(
                                        builder.add(
                                                arguments,
                                                arguments.type().constant(-architecture.returnAddressBytes())),
                                        architecture.cpuState().stackPointer().in(module));
                    }
                }
            }
        }
    }

    /** This comes last, when it is settled which calls are jumps. */
    public static void lower(IrModule module, Architecture architecture) {
        module.functions().forEach(function -> in(function).ifPresent(frame -> lower(frame, architecture)));
    }

    public static Optional<IrInstruction> in(IrFunction function) {
        return function.isDeclaration()
                ? Optional.empty()
                : function.entryBlock().instructions().stream()
                        .filter(instruction -> instruction.hasMetadata(Variables.Role.FRAME.metadata))
                        .findFirst();
    }

    private static void lower(IrInstruction frame, Architecture architecture) {
        IrFunction function = frame.function();
        IrModule module = function.module();
        IrContext context = module.context();
        IrGlobal pointer = architecture.cpuState().stackPointer().in(module);
        long returnSlot = architecture.returnAddressBytes();
        IrBuilder builder = context.newBuilder().before(frame);
        IrValue top = builder.load(pointer);
        // Such a function may hand its stack arguments on, and the call then writes the place of its return address.
        boolean lendsSlot = IrParts.alignment(frame) == architecture.wordBytes();
        IrValue highest =
                lendsSlot ? top : builder.call(module.intrinsic("llvm.umin", top.type()), top, limit(builder, module));
        IrValue end =
                builder.and(builder.add(highest, context.i64(returnSlot)), context.i64(-IrParts.alignment(frame)));
        IrValue start = builder.sub(end, context.i64(module.storeSize(frame.allocatedType()) + returnSlot));
        builder.store(builder.sub(start, context.i64(returnSlot)), pointer);

        IrValue slot = builder.sub(end, context.i64(returnSlot));
        Optional<IrValue> returnAddress = returnSlot == 0
                ? Optional.empty()
                : Optional.of(builder.load(top.type(), builder.toPointer(slot)).setVolatile(true));
        // Read back, so that the slots are small offsets from the frame's start, as they were in the original.
        frame.replaceWith(
                builder.toPointer(builder.add(builder.load(pointer).setVolatile(true), context.i64(returnSlot))));
        // The callees that an exception has left did not give their frames back.
        module.function(Symbols.EXCEPTION)
                .ifPresent(caught -> caught.calls()
                        .forEach(call ->
                                builder.before(call).store(builder.sub(start, context.i64(returnSlot)), pointer)));

        for (IrBlock block : function.blocks()) {
            IrInstruction last = block.terminator();
            if (last.is(Opcode.RET)) {
                builder.before(last.previous()
                                .filter(call -> call.is(Opcode.CALL) && call.tail() == IrInstruction.Tail.MUST)
                                .orElse(last))
                        .store(top, pointer);
                returnAddress.filter(unused -> !lendsSlot).ifPresent(before -> faultIfChanged(builder, slot, before));
            }
        }
    }

    /** An overflow that reaches the place of the return address crashes the original when it returns. */
    private static void faultIfChanged(IrBuilder builder, IrValue slot, IrValue before) {
        IrValue now = builder.load(before.type(), builder.toPointer(slot)).setVolatile(true);
        IrValue address = builder.select(
                builder.compare(Comparison.EQ, now, before), slot, slot.type().constant(1));
        builder.load(before.type(), builder.toPointer(address)).setVolatile(true);
    }

    private static IrValue limit(IrBuilder builder, IrModule module) {
        IrContext context = module.context();
        IrValue bias = builder.load(module.newGlobal(BIAS, context.integer(Long.SIZE)));
        IrValue host =
                builder.toAddress(builder.call(module.intrinsic("llvm.addressofreturnaddress", context.pointer())));
        return builder.add(bias, builder.binary(Opcode.LSHR, host, context.i64(HOST_SHIFT)));
    }
}
