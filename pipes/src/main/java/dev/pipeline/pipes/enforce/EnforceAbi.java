package dev.pipeline.pipes.enforce;

import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Import;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.engine.Contract;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Pipe;
import dev.pipeline.engine.TargetFailure;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.kinds.ir.LiftedIr;
import dev.pipeline.pipes.arch.CallingConvention;
import dev.pipeline.pipes.ir.FunctionPipe;
import dev.pipeline.pipes.machine.Csv;
import java.lang.annotation.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Passes argument and result registers as parameters and results. */
public final class EnforceAbi extends FunctionPipe<Pipe.NoOptions> {
    public EnforceAbi() {
        super(
                "enforce-abi",
                "gives each function and call the parameters and results of its prototype",
                NoOptions.class,
                Contract.from(Kinds.ISOLATED)
                        .erased()
                        .reading(Kinds.PROTOTYPE, Kinds.MODEL)
                        .to(Kinds.ABI_ENFORCED));
    }

    @Override
    protected void transform(Target target, NoOptions options) {
        IrModule module = target.module();
        RegisterTraffic traffic = new RegisterTraffic(
                module,
                target.architecture(),
                prototypeOf(target.function(), target).orElseThrow(),
                target.inputs().read(Kinds.PROTOTYPE, Addresses.key(target.entry()), Prototype.UNMEANT, ""));
        for (IrFunction function : module.functions()) {
            String symbol = function.name();
            prototypeOf(function, target)
                    .ifPresent(prototype -> traffic.enforce(function, prototype, () -> clobberedBy(symbol, target)));
        }
        IrFunction enforced = LiftedIr.liftedFunctionOf(module);
        traffic.enterAndReturn(enforced);
        String key = Addresses.key(target.entry()).text();
        if (target.inputs().read(Kinds.MODEL, Key.WHOLE, Model.CALLED_FROM_OUTSIDE, key)) {
            traffic.defineAdapter(
                    enforced,
                    Symbols.adapter(target.entry()),
                    target.architecture().convention().maximal(extrasOf(target)));
        }
    }

    private static Optional<Prototype> prototypeOf(IrFunction function, Target target) {
        String symbol = function.name();
        CallingConvention convention = target.architecture().convention();
        Inputs inputs = target.inputs();
        if (symbol.equals(Symbols.DISPATCHER)) {
            Prototype maximal = convention.maximal(extrasOf(target));
            List<String> arguments = new ArrayList<>(List.of(Csv.SOURCE.name(), Csv.PC.name()));
            arguments.addAll(maximal.arguments());
            return Optional.of(new Prototype(arguments, maximal.returns(), maximal.stackArguments(), false));
        }
        return Symbols.entryOf(symbol)
                .map(entry -> inputs.read(Kinds.PROTOTYPE, Addresses.key(entry), Prototype.REGISTERS, ""))
                .or(() -> Symbols.importOf(symbol)
                        .map(name -> inputs.read(Kinds.MODEL, Key.WHOLE, Model.IMPORT, name)
                                .orElseThrow(() -> new TargetFailure("the model has no import " + name)))
                        .map(imported -> imported.name().endsWith(Import.PATCHED)
                                ? ofPatch(
                                        inputs.read(
                                                Kinds.PROTOTYPE,
                                                Addresses.key(
                                                        imported.ownFunction().orElseThrow()),
                                                Prototype.REGISTERS,
                                                ""),
                                        convention)
                                : convention.prototypeOf(imported, () -> extrasOf(target))));
    }

    private static RegisterSet clobberedBy(String symbol, Target target) {
        return Symbols.entryOf(symbol)
                .map(entry -> target.inputs().read(Kinds.PROTOTYPE, Addresses.key(entry), Prototype.CLOBBERED, ""))
                .orElse(symbol.endsWith(Import.PATCHED) ? RegisterSet.NONE : RegisterSet.ALL);
    }

    /** A patch is C, and has only the convention's registers. Those that the original left alone stay the caller's own. */
    private static Prototype ofPatch(Prototype original, CallingConvention convention) {
        return new Prototype(
                original.arguments().stream()
                        .filter(convention.maximal().arguments()::contains)
                        .toList(),
                original.returns().stream()
                        .filter(name -> convention.maximal().returns().contains(name)
                                || convention.stackedResults().contains(name))
                        .toList(),
                original.stackArguments(),
                false);
    }

    private static Prototype.Extras extrasOf(Target target) {
        return target.inputs().read(Kinds.PROTOTYPE, Addresses.key(target.entry()), Prototype.EXTRAS, "");
    }
}
