package dev.pipeline.pipes.compile;

import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.llvm.Ir;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.containers.object.ObjectCode;
import dev.pipeline.containers.object.ObjectCode.Passing;
import dev.pipeline.engine.Contract;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.Option;
import dev.pipeline.engine.Pass;
import dev.pipeline.engine.Pipe;
import dev.pipeline.engine.Rank;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.link.Toolchain;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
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
        return Stream.concat(fromIr, Stream.of(Contract.from(Kinds.DECOMPILED_C).to(Kinds.OBJECT)))
                .toList();
    }

    @Override
    public Pass<ObjectCode> configure(Contract contract, Options options) {
        if (contract.from().equals(Kinds.DECOMPILED_C)) {
            return new CCompilation(options.level());
        }
        Stage stage = STAGES.stream()
                .filter(each -> each.kind().equals(contract.from()))
                .findFirst()
                .orElseThrow();
        return new Compilation(stage.kind(), stage.passing(), options.level());
    }

    /** Has the system's compiler make an object of a function's C. It sees no names, so a rename compiles nothing. */
    record CCompilation(int level) implements Pass<ObjectCode> {
        private static final Pattern VARIABLE = Pattern.compile("\\bcsv_(\\w+)");

        private static final String FLAGS = "-w -fno-builtin -frounding-math -ffp-contract=off -fno-strict-overflow"
                + " -fno-delete-null-pointer-checks -fstack-clash-protection -pipe";

        @Override
        public String toolDigest() {
            return Toolchain.ofEnvironment().digest();
        }

        @Override
        public ObjectCode run(Key key, Inputs inputs) {
            CFunction code = inputs.read(Kinds.DECOMPILED_C, key, CFunction.UNNAMED, "");
            long entry = Addresses.entryOf(key);
            SortedMap<String, byte[]> files = new TreeMap<>(Map.of("function.c", CFunction.join(List.of(code))));
            byte[] object = Toolchain.ofEnvironment()
                    .compile(files, (FLAGS + " -O" + level).split(" "))
                    .get(0);
            return new ObjectCode(
                    object,
                    ObjectCode.Passing.FROM_C,
                    code.adapter().isEmpty() ? List.of() : List.of(new ObjectCode.Entry(entry, Symbols.adapter(entry))),
                    VARIABLE.matcher(CFunction.text(code.file()) + CFunction.text(code.adapter()))
                            .results()
                            .map(found -> found.group(1))
                            .distinct()
                            .toList());
        }
    }
}
