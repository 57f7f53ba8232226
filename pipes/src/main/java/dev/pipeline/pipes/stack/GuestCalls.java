package dev.pipeline.pipes.stack;

import dev.pipeline.containers.llvm.IrContext;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.llvm.IrType;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Import;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.StackArguments;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.kinds.ir.LiftedIr;
import dev.pipeline.kinds.ir.RegisterSignature;
import dev.pipeline.pipes.arch.Architecture;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The calls that follow the program's own convention. Once the stack pointer is promoted, it is their last argument. */
final class GuestCalls {

    private GuestCalls() {}

    /** The lifted function and all that it calls that way. */
    static List<IrFunction> functionsIn(IrModule module) {
        return module.functions().stream()
                .filter(LiftedIr::followsGuestConvention)
                .toList();
    }

    static Set<IrInstruction> in(IrFunction function) {
        Set<IrInstruction> calls = new LinkedHashSet<>();
        functionsIn(function.module()).forEach(callee -> calls.addAll(function.usersOf(callee)));
        return calls;
    }

    static IrValue stackPointerOf(IrFunction function) {
        List<IrValue> parameters = function.parameters();
        return parameters.get(parameters.size() - 1);
    }

    static IrValue stackPointerAt(IrInstruction call) {
        List<IrValue> arguments = call.arguments();
        return arguments.get(arguments.size() - 1);
    }

    static boolean isTail(IrInstruction call) {
        return call.tail() != IrInstruction.Tail.NONE;
    }

    static Optional<String> importCalledBy(IrInstruction call) {
        return call.calledFunction().map(IrFunction::name).flatMap(Symbols::importOf);
    }

    /** What a lifted function, an import or the dispatcher takes from the stack. */
    static StackArguments stackArgumentsOf(IrFunction callee, Architecture architecture, Inputs inputs) {
        String symbol = callee.name();
        return Symbols.entryOf(symbol)
                .map(entry -> inputs.read(Kinds.PROTOTYPE, Addresses.key(entry), Prototype.STACK, ""))
                .or(() -> Symbols.importOf(symbol)
                        .flatMap(name -> inputs.read(Kinds.MODEL, Key.WHOLE, Model.IMPORT, name))
                        .map(imported -> imported.name().endsWith(Import.PATCHED)
                                ? inputs.read(
                                        Kinds.PROTOTYPE,
                                        Addresses.key(imported.ownFunction().orElseThrow()),
                                        Prototype.STACK,
                                        "")
                                : architecture
                                        .convention()
                                        .prototypeOf(imported)
                                        .stackArguments()))
                .orElse(StackArguments.UNKNOWN);
    }

    /** Gives a function other words after its first few parameters, which keep their uses. The old one stays, with its calls. */
    static IrFunction withParameters(IrFunction old, int kept, List<String> added) {
        IrContext context = old.context();
        List<IrType> types = new ArrayList<>(old.valueType().parameters().subList(0, kept));
        types.addAll(Collections.nCopies(
                added.size(), context.integer(Byte.SIZE * (int) old.module().storeSize(context.pointer()))));
        IrFunction function = old.retyped(old.valueType().result().function(types));
        List<IrValue> before = old.parameters();
        List<IrValue> after = function.parameters();
        for (int i = 0; i < kept; i++) {
            String name = before.get(i).name();
            before.get(i).replaceUsesWith(after.get(i));
            after.get(i).setName(name);
        }
        function.attributes().put(RegisterSignature.STACK_PARAMETERS, String.join(",", added));
        for (int i = 0; i < added.size() && !function.isDeclaration(); i++) {
            after.get(kept + i).setName(added.get(i));
        }
        return function;
    }
}
