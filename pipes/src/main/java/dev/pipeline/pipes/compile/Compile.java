package dev.pipeline.pipes.compile;

import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.llvm.Ir;
import dev.pipeline.containers.object.ObjectCode;
import dev.pipeline.containers.object.ObjectCode.Passing;
import dev.pipeline.engine.Contract;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.Option;
import dev.pipeline.engine.Pass;
import dev.pipeline.engine.Pipe;
import dev.pipeline.engine.Rank;
import dev.pipeline.kinds.Kinds;
import java.util.List;
import java.util.stream.Stream;

/** Turns each function's IR from any stage, or its C, into an object. */
public final class Compile extends Pipe<Compile.Options> {
    /** The pipe's options. */
    public record Options(
            @Option(description = "how hard LLVM optimises", byDefault = "2", min = 0, max = 3)
            int level) {}

    /** A kind that can be compiled. */
    private record Stage(Kind<Ir> kind, Passing passing) {}

    private static final List<Stage> STAGES = List.of(
            new Stage(Kinds.STACK_ACCESSES_SEGREGATED, Passing.SEGREGATED),
            new Stage(Kinds.SINGLE_EXIT, Passing.SEGREGATED),
            new Stage(Kinds.STACK_POINTER_PROMOTED, Passing.PROMOTED),
            new Stage(Kinds.CSVS_PROMOTED, Passing.PROMOTED),
            new Stage(Kinds.ABI_ENFORCED, Passing.REGISTERS),
            new Stage(Kinds.ISOLATED, Passing.CSVS),
            new Stage(Kinds.ROOT, Passing.PROGRAM_COUNTER));

    public Compile() {
        super("compile", "compiles each function to an object", Options.class, allContracts());
    }

    private static List<Contract> allContracts() {
        Stream<Contract> fromIr = STAGES.stream()
                .map(Stage::kind)
                .map(kind -> kind.rank() == Rank.REGION
                        ? Contract.from(kind).reading(Kinds.CFG, Kinds.MODEL)
                        : Contract.from(kind).reading(Kinds.MODEL))
                .map(contract -> contract.to(Kinds.OBJECT));
        return Stream.concat(
                        fromIr,
                        Stream.of(
                                Contract.from(Kinds.DECOMPILED_C)
                                        .reading(Kinds.MODEL)
                                        .to(Kinds.OBJECT),
                                Contract.from(Kinds.READABLE_C)
                                        .reading(Kinds.CFG, Kinds.MODEL)
                                        .to(Kinds.OBJECT)))
                .toList();
    }

    @Override
    public Pass<ObjectCode> configure(Contract contract, Options options) {
        for (Kind<CFunction> kind : List.of(Kinds.DECOMPILED_C, Kinds.READABLE_C)) {
            if (contract.from().equals(kind)) {
                return new CCompilation(kind, options.level());
            }
        }
        Stage stage = STAGES.stream()
                .filter(each -> each.kind().equals(contract.from()))
                .findFirst()
                .orElseThrow();
        return new Compilation(stage.kind(), stage.passing(), options.level());
    }
}
