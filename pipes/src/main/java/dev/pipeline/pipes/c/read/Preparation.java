package dev.pipeline.pipes.c.read;

import dev.pipeline.containers.c.Flavor;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.llvm.IrType;
import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.engine.Inputs;
import dev.pipeline.kinds.ir.LiftedIr;
import dev.pipeline.pipes.compile.KeptValues;
import dev.pipeline.pipes.stack.StackLowering;
import java.util.List;
import java.util.stream.Stream;

/** Brings a segregated function, of either form, into the one form that {@link GraphReader} reads. */
public final class Preparation {

    private Preparation() {}

    public static void apply(IrModule module, Inputs inputs, Flavor flavor) {
        StackLowering.lowerVariables(module);
        inlineWrappers(module);
        if (flavor == Flavor.EXACT) {
            keepLongDoublesInMemory(module);
        }
        // Readable C splits frames itself, by what is declared of them.
        module.optimize(flavor == Flavor.EXACT ? "sroa<preserve-cfg>" : "mem2reg");
        if (flavor == Flavor.EXACT) {
            KeptValues.keepAcrossSecondReturns(module, inputs);
        }
    }

    /** From a variable that is also accessed as a vector, SROA would cut a long double as ten lanes, which C has no type for. */
    private static void keepLongDoublesInMemory(IrModule module) {
        for (IrInstruction variable :
                LiftedIr.liftedFunctionOf(module).entryBlock().instructions()) {
            if (variable.is(Opcode.ALLOCA)
                    && accessesOf(variable)
                            .anyMatch(access -> accessedType(access).isVector())) {
                accessesOf(variable)
                        .filter(access -> accessedType(access).isFloating()
                                && accessedType(access).bits() == 80)
                        .forEach(access -> access.setVolatile(true));
            }
        }
    }

    /** Through constant offsets, which have no opcode of their own here. */
    private static Stream<IrInstruction> accessesOf(IrInstruction pointer) {
        return pointer.usingInstructions().stream()
                .flatMap(user -> user.is(Opcode.LOAD) || user.is(Opcode.STORE)
                        ? Stream.of(user)
                        : user.is(Opcode.OTHER) ? accessesOf(user) : Stream.empty());
    }

    private static IrType accessedType(IrInstruction access) {
        return access.is(Opcode.LOAD) ? access.type() : access.operand(0).type();
    }

    /** In C, a helper finds its registers in their variables. */
    private static void inlineWrappers(IrModule module) {
        List<IrFunction> wrappers = module.functions().stream()
                .filter(each -> each.attributes().get("pipeline.wrapper").isPresent())
                .toList();
        if (!wrappers.isEmpty()) {
            wrappers.forEach(wrapper -> wrapper.attributes().add("alwaysinline"));
            module.optimize("always-inline");
        }
    }
}
