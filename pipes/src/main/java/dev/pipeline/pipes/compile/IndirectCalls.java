package dev.pipeline.pipes.compile;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.llvm.IrBuilder;
import dev.pipeline.containers.llvm.IrContext;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrGlobal;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.llvm.IrType;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.containers.object.ObjectSymbols;
import dev.pipeline.pipes.machine.Csv;

/**
 * Looks the destination of an indirect call up at the call itself, and leaves only misses to the dispatcher. A CPU predicts each
 * indirect jump by its place, so one that all calls share is mostly mispredicted.
 */
final class IndirectCalls {
    private static final int ROW_SHIFT = 4;

    private IndirectCalls() {}

    /** This comes after all that looks for calls of the dispatcher. */
    static void lower(IrModule module) {
        module.function(Symbols.DISPATCHER)
                .filter(dispatcher -> !dispatcher.attributes().has("returns_twice"))
                .ifPresent(dispatcher -> dispatcher
                        .calls()
                        .forEach(call -> call.setOperand(call.operandCount() - 1, destinationOf(call, dispatcher))));
    }

    /** A row of the table has an address of the original, and the distance from the row to the code for it. */
    private static IrValue destinationOf(IrInstruction call, IrFunction dispatcher) {
        IrModule module = dispatcher.module();
        IrContext context = module.context();
        IrType word = context.integer(Long.SIZE);
        IrType half = context.integer(Integer.SIZE);
        IrBuilder builder = context.newBuilder().before(call);
        IrValue address = builder.load(Csv.PC.in(module));
        IrValue hash = builder.binary(
                Opcode.LSHR,
                builder.binary(Opcode.MUL, builder.resize(address, half), half.constant(ObjectSymbols.HASH_FACTOR)),
                builder.load(runtimes(ObjectSymbols.HASH_SHIFT, half, module)));
        IrValue row = builder.offset(
                runtimes(ObjectSymbols.DESTINATIONS, word.arrayOf(0), module),
                builder.binary(Opcode.SHL, builder.resize(hash, word), context.i64(ROW_SHIFT)));
        return builder.select(
                builder.compare(Comparison.EQ, builder.load(word, row), address),
                builder.offset(row, builder.load(word, builder.offset(row, context.i64(Long.BYTES)))),
                dispatcher);
    }

    private static IrGlobal runtimes(String name, IrType type, IrModule module) {
        IrGlobal global = module.global(name).orElseGet(() -> module.newGlobal(name, type));
        global.hide();
        return global;
    }
}
