package dev.pipeline.pipes.anyir;

import dev.pipeline.containers.llvm.Ir;
import dev.pipeline.containers.llvm.IrContext;
import dev.pipeline.containers.llvm.IrError;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.llvm.PassList;
import dev.pipeline.engine.Contract;
import dev.pipeline.engine.Diagnostic;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.Option;
import dev.pipeline.engine.Pass;
import dev.pipeline.engine.Pipe;
import dev.pipeline.engine.TargetFailure;
import dev.pipeline.engine.definition.Prerequisites;
import dev.pipeline.engine.yaml.Place;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.kinds.ModuleKinds;
import dev.pipeline.kinds.ir.LiftedIr;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs LLVM's own passes on each function's module, lifted or not. */
public final class LlvmPasses extends Pipe<LlvmPasses.Options> {
    /** The pipe's options. */
    public record Options(
            @Option(description = "the passes, as 'opt -passes' takes them", byDefault = "")
            String passes) {}

    private static final List<Kind<Ir>> KINDS = Stream.concat(
                    Stream.of(
                            Kinds.ISOLATED,
                            Kinds.ABI_ENFORCED,
                            Kinds.CSVS_PROMOTED,
                            Kinds.STACK_POINTER_PROMOTED,
                            Kinds.STACK_ACCESSES_SEGREGATED),
                    ModuleKinds.PARTS.stream())
            .toList();

    public LlvmPasses() {
        super(
                "llvm-passes",
                "runs a list of LLVM's passes on each function",
                Options.class,
                KINDS.stream().map(kind -> Contract.from(kind).to(kind)).toList());
    }

    @Override
    public Pass<Ir> configure(Contract contract, Options options) {
        return new Run(KINDS.get(KINDS.indexOf(contract.from())), new PassList(options.passes()));
    }

    private record Run(Kind<Ir> kind, PassList passes) implements Pass<Ir>, Prerequisites {
        @Override
        public void check(Place entry, Function<String, Path> files) {
            passes.objection().ifPresent(objection -> {
                throw entry.error(
                        "llvm-passes cannot run its list: " + objection,
                        "write it as for LLVM 20's opt, as in  options: {passes: \"sroa,instcombine\"};"
                                + " 'opt -print-passes' names them");
            });
        }

        @Override
        public Ir run(Key key, Inputs inputs) {
            IrModule module = inputs.read(kind, key).open(inputs.closeAfterwards(new IrContext()));
            warnOfSkipped(module, inputs);
            try {
                passes.run(module);
            } catch (IrError e) {
                throw new TargetFailure(String.valueOf(e.getMessage()));
            }
            module.functions().stream().filter(LiftedIr::isLifted).forEach(IrFunction::completeAddresses);
            return Ir.of(module);
        }

        private static void warnOfSkipped(IrModule module, Inputs inputs) {
            if (module.functions().stream().anyMatch(each -> each.attributes().has("optnone"))) {
                inputs.report(new Diagnostic(
                        Diagnostic.Severity.WARNING,
                        "optnone",
                        OptionalLong.empty(),
                        "most passes skip a function that is optnone; at -O0, give Clang -Xclang -disable-O0-optnone"));
            }
        }
    }
}
