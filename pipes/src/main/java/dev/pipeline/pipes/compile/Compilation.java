package dev.pipeline.pipes.compile;

import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.llvm.Ir;
import dev.pipeline.containers.llvm.IrContext;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.llvm.IrSymbol;
import dev.pipeline.containers.llvm.TargetMachine;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Outlines;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.containers.object.ObjectCode;
import dev.pipeline.containers.object.ObjectCode.Passing;
import dev.pipeline.containers.object.ObjectSymbols;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.Pass;
import dev.pipeline.engine.Rank;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.kinds.ir.LiftedIr;
import dev.pipeline.kinds.ir.Regions;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.Architectures;
import dev.pipeline.pipes.ir.ReturningTwice;
import dev.pipeline.pipes.stack.GuestFrame;
import dev.pipeline.pipes.stack.StackLowering;
import java.util.List;
import java.util.Optional;

/** The steps from one stage's IR to an object. */
record Compilation(Kind<Ir> from, Passing passing, int level) implements Pass<ObjectCode> {
    private static final int ASYNCHRONOUS_UNWIND_TABLE = 2;
    private static final String COMBINE = "instcombine<no-verify-fixpoint>";

    @Override
    public Optional<List<Key>> keys(Inputs inputs) {
        return from.rank() == Rank.REGION ? Optional.of(inputs.keys(Kinds.CFG)) : Optional.empty();
    }

    @Override
    public ObjectCode run(Key key, Inputs inputs) {
        try (IrContext context = new IrContext()) {
            IrModule module = open(key, inputs, context);
            Architecture architecture = Architectures.of(module);
            List<ObjectCode.Entry> entries = entriesOf(module, Addresses.entryOf(key));

            StackLowering.apply(module, architecture);
            module.functions().stream()
                    .filter(LiftedIr::isLifted)
                    .forEach(function -> BranchWeights.set(function, Addresses.entryOf(key)));
            Optional<Cfg> withHandlers = withHandlers(module, key, inputs);
            if (withHandlers.isEmpty()) {
                module.forgetAddresses();
            }
            inlineHelpers(module);
            if (passing == Passing.PROGRAM_COUNTER) {
                // A region's frame is gone when setjmp returns again, so both returns go back to the loop that calls
                // regions.
                ReturningTwice.importsIn(module, inputs)
                        .forEach(imported -> imported.calls().forEach(TailCalls::force));
            } else {
                KeptValues.keepAcrossSecondReturns(module, inputs);
            }
            if (passing.usesPrototypes()) {
                RegisterPassing.lower(module, architecture);
            } else {
                CsvPassing.lower(module);
            }
            GuestFrame.lower(module, architecture);
            withHandlers.ifPresent(cfg -> {
                Unwinding.lower(module, architecture, passing, cfg);
                module.forgetAddresses();
            });
            if (passing.usesPrototypes()) {
                IndirectCalls.lower(module);
            }
            List<String> csvs = StateLowering.lower(module, architecture.linkable());
            settleLinkage(module);

            module.verify();
            try (TargetMachine machine = new TargetMachine(module.triple(), level)) {
                machine.optimize(module, passes(level));
                return new ObjectCode(machine.emitObject(module), passing, entries, csvs);
            }
        }
    }

    /** A function's regions make one object, so that objects have one rank whatever they are made from. */
    private IrModule open(Key key, Inputs inputs, IrContext context) {
        if (from.rank() != Rank.REGION) {
            return inputs.read(from, key).open(context);
        }
        return inputs.read(Kinds.CFG, key, Cfg.REGIONS, "").stream()
                .map(region -> Addresses.regionKey(Addresses.entryOf(key), region.start()))
                .map(region -> inputs.read(from, region).open(context))
                .reduce((joined, next) -> {
                    joined.link(next);
                    return joined;
                })
                .orElseThrow();
    }

    private Optional<Cfg> withHandlers(IrModule module, Key key, Inputs inputs) {
        return from.rank() != Rank.REGION
                        && LiftedIr.liftedFunctionOf(module)
                                .attributes()
                                .get(LiftedIr.HAS_HANDLERS)
                                .isPresent()
                ? inputs.read(Outlines.ANNEX, Key.WHOLE, Outlines.FUNCTION, key.text())
                        .map(outline -> outline.decode(Cfg.CONTAINER))
                : Optional.empty();
    }

    private List<ObjectCode.Entry> entriesOf(IrModule module, long entry) {
        return switch (passing) {
            case PROGRAM_COUNTER ->
                module.functions().stream()
                        .filter(LiftedIr::isLifted)
                        .flatMap(region -> Regions.entriesOf(region).keySet().stream()
                                .map(counter -> new ObjectCode.Entry(counter, region.name())))
                        .toList();
            case CSVS -> List.of(new ObjectCode.Entry(entry, Symbols.function(entry)));
            case REGISTERS, PROMOTED, SEGREGATED, FROM_C, NATURAL ->
                module.function(Symbols.adapter(entry)).stream()
                        .map(adapter -> new ObjectCode.Entry(entry, adapter.name()))
                        .toList();
        };
    }

    /** The passes of each level. The original's compiler has done the loop work, so what is left is to undo the lifting. */
    private static String passes(int level) {
        return switch (level) {
            case 0 -> "globaldce";
            case 1 -> "function(sroa,early-cse,adce,simplifycfg),globaldce";
            case 2 -> "function(sroa,early-cse<memssa>," + COMBINE + ",dse,adce,simplifycfg),globaldce";
            default -> "default<O3>";
        };
    }

    /** Puts the bodies of helpers, and the values of {@code _init_} calls, in their callers. */
    private static void inlineHelpers(IrModule module) {
        boolean any = false;
        for (IrFunction function : module.functions()) {
            String name = function.name();
            if (name.startsWith(Symbols.INITIAL_PREFIX)) {
                function.calls().forEach(call -> call.replaceWith(call.type().zero()));
                function.delete();
            } else if (name.startsWith(Symbols.HELPER_PREFIX) && fitsItsCallers(function)) {
                function.attributes().add("alwaysinline");
                any = true;
            }
        }
        if (any) {
            module.optimize("always-inline");
        }
    }

    /** A caller must not gain an instruction set: it may be the code that asks whether the CPU has it. */
    private static boolean fitsItsCallers(IrFunction helper) {
        List<String> needed = helper.targetFeatures();
        return !helper.isDeclaration()
                && !helper.attributes().has("noinline")
                && (needed.isEmpty()
                        || helper.calls().stream()
                                .allMatch(
                                        call -> call.function().targetFeatures().containsAll(needed)));
    }

    /** Gives symbols the form in which the objects of one program link, and functions what running on a host stack needs. */
    private static void settleLinkage(IrModule module) {

        module.globals().forEach(IrSymbol::keepOneCopy);
        for (IrFunction function : module.functions()) {
            Optional<String> imported = Symbols.importOf(function.name());
            imported.ifPresent(name -> function.setName(ObjectSymbols.imported(name)));
            if (imported.isPresent()
                    || (Symbols.isReserved(function.name()) && !function.name().startsWith("llvm."))) {
                function.hide();
            }
            if (!function.isDeclaration()) {
                function.keepOneCopy();
                // Cancelling a thread unwinds through these frames, and a large one must not leap the guard pages.
                function.attributes().add("uwtable", ASYNCHRONOUS_UNWIND_TABLE).put("probe-stack", "inline-asm");
            }
        }
    }
}
