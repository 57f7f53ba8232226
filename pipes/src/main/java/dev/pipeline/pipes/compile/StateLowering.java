package dev.pipeline.pipes.compile;

import dev.pipeline.containers.llvm.IrBuilder;
import dev.pipeline.containers.llvm.IrContext;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrGlobal;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.pipes.arch.Linkable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Puts the CSVs in the state above the host stack, which code finds from its own stack pointer. */
final class StateLowering {
    private StateLowering() {}

    /** Gives the names of those that the module uses. */
    static List<String> lower(IrModule module, Linkable platform) {
        IrContext context = module.context();
        IrBuilder builder = context.newBuilder();
        Map<IrFunction, IrInstruction> states = new HashMap<>();
        List<String> used = new ArrayList<>();
        for (IrGlobal csv : module.globals()) {
            if (csv.name().startsWith(Symbols.CSV_PREFIX) && csv.isUsed()) {
                String name = csv.name().substring(Symbols.CSV_PREFIX.length());
                used.add(name);
                for (IrInstruction user : csv.usingInstructions()) {
                    IrInstruction state = states.computeIfAbsent(user.function(), function -> {
                        builder.before(function.entryBlock().first());
                        IrValue frame = builder.toAddress(
                                builder.call(module.intrinsic("llvm.addressofreturnaddress", context.pointer())));
                        return builder.toPointer(builder.or(frame, context.i64(platform.stateMask())))
                                .asInstruction()
                                .orElseThrow();
                    });
                    user.replaceOperand(
                            csv, builder.after(state).offset(state, context.i64(platform.stateOffset(name))));
                }
                csv.delete();
            }
        }
        return used;
    }
}
