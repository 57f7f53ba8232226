package dev.pipeline.pipes.stack;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.llvm.IrBuilder;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.llvm.IrValue;

/**
 * The guest stack of segregated code. The stack pointer's CSV marks the top of what is in use, at the place of a return
 * address, and a call leaves it as it was.
 */
final class GuestStack {
    /** The most that a by-value argument can ask for. */
    private static final long ALIGNMENT = 64;

    private GuestStack() {}

    /** A callee's stack pointer, with so many bytes of arguments between it and the top. */
    static IrValue below(IrBuilder builder, IrValue top, IrValue size, long returnSlot) {
        IrValue arguments = builder.and(builder.sub(top, size), top.type().constant(-ALIGNMENT));
        return builder.add(arguments, top.type().constant(-returnSlot));
    }

    /** Copies stack arguments below the top, and gives the callee's stack pointer. With size 0, or right above the top, they are in place. */
    static IrValue place(
            IrBuilder builder, IrModule module, IrValue top, IrValue address, IrValue size, long returnSlot) {
        IrValue inPlace = builder.or(
                builder.compare(Comparison.EQ, size, size.type().zero()),
                builder.compare(
                        Comparison.EQ, address, builder.add(top, top.type().constant(returnSlot))));
        IrValue start = builder.select(inPlace, top, below(builder, top, size, returnSlot));
        IrValue arguments = builder.add(start, top.type().constant(returnSlot));
        copy(
                builder,
                module,
                builder.toPointer(arguments),
                builder.toPointer(address),
                builder.select(inPlace, size.type().zero(), size));
        return start;
    }

    static void copy(IrBuilder builder, IrModule module, IrValue to, IrValue from, IrValue size) {
        IrFunction memcpy = module.intrinsic("llvm.memcpy", to.type(), from.type(), size.type());
        builder.call(memcpy, to, from, size, module.context().integer(1).zero());
    }
}
