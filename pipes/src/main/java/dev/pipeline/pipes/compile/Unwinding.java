package dev.pipeline.pipes.compile;

import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.llvm.IrBuilder;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrGlobal;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.llvm.IrType;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.containers.object.ObjectCode.Passing;
import dev.pipeline.kinds.ir.LiftedIr;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.Linkable;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;

/**
 * Prepares a function that has handlers for the runtime's personality routine. A mark after each call tells which of the
 * original's calls it is. An exception then makes the call return with a flag set, which is what the unwind edge tests.
 */
final class Unwinding {
    private Unwinding() {}

    /** This comes when it is settled which calls are jumps. */
    static void lower(IrModule module, Architecture architecture, Passing passing, Cfg cfg) {
        IrBuilder builder = module.context().newBuilder();
        IrFunction function = LiftedIr.liftedFunctionOf(module);
        // LLVM would drop the mark after a recursive call, if it could see that the function never returns.
        function.makeSharedAndKept();
        Linkable platform = architecture.linkable();
        IrType plain = module.context().voidType().function(List.of());
        IrGlobal flag = wordFor(Symbols.UNWINDING, module.context().integer(1), module);
        SortedMap<Long, Edge.Handling> handled = cfg.handledCalls();
        for (IrInstruction call : function.instructions()) {
            if (call.is(Opcode.CALL)
                    && call.tail() != IrInstruction.Tail.MUST
                    && call.calledFunction()
                            .filter(LiftedIr::followsGuestConvention)
                            .isPresent()) {
                call.setTail(IrInstruction.Tail.NONE);
                Optional<Edge.Handling> handling = Optional.ofNullable(handled.get(call.address()));
                IrInstruction mark = builder.after(call)
                        .call(
                                plain,
                                platform.callSiteMark(module.context(), handling.isPresent() ? call.address() : 0),
                                List.of());
                if (passing.compareTo(Passing.PROMOTED) < 0
                        && handling.flatMap(Edge.Handling::landingPad).isPresent()) {
                    // A callee that is left by an exception does not restore the registers that it saved.
                    for (String name : architecture
                            .cpuState()
                            .namesOf(architecture.convention().preserved())) {
                        IrGlobal csv = architecture.cpuState().csv(name).in(module);
                        IrValue before = builder.before(call).load(csv);
                        builder.after(mark).store(builder.select(builder.load(flag), before, builder.load(csv)), csv);
                    }
                }
            }
        }
        for (String name : List.of(Symbols.UNWINDING, Symbols.EXCEPTION, Symbols.SELECTOR)) {
            for (IrInstruction call :
                    module.function(name).map(IrFunction::calls).orElse(List.of())) {
                builder.before(call);
                if (name.equals(Symbols.EXCEPTION)) {
                    platform.landingCode(module.context()).ifPresent(code -> builder.call(plain, code, List.of()));
                    builder.store(flag.valueType().zero(), flag);
                }
                call.replaceWith(builder.load(wordFor(name, call.type(), module)));
            }
        }
    }

    private static IrGlobal wordFor(String helper, IrType type, IrModule module) {
        String symbol = Symbols.CSV_PREFIX + helper.substring(Symbols.HELPER_PREFIX.length());
        return module.global(symbol).orElseGet(() -> module.newGlobal(symbol, type));
    }
}
