package dev.pipeline.pipes.c;

import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.c.Flavor;
import dev.pipeline.containers.llvm.IrContext;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.Contract;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.Option;
import dev.pipeline.engine.Pass;
import dev.pipeline.engine.Pipe;
import dev.pipeline.engine.yaml.Suggestions;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.c.passes.Passes;

/** Writes each segregated function as C. docs/c.md describes the result. */
public abstract sealed class EmitC extends Pipe<EmitC.Options> {
    /** The pipe's options. */
    public record Options(
            @Option(description = "check the graph after each of the decompiler's passes", byDefault = "false")
            boolean verify,

            @Option(
                    description = "a pass, or read: the graph after it follows each function as a comment",
                    byDefault = "none")
            String dump) {}

    /** C that behaves like the original. */
    public static final class Exact extends EmitC {
        public Exact() {
            super("emit-c", "writes each function as structured C that compiles", Kinds.DECOMPILED_C, Flavor.EXACT);
        }
    }

    /** C for people. */
    public static final class ForPeople extends EmitC {
        public ForPeople() {
            super(
                    "emit-readable-c",
                    "writes each function as the C that its author might have written",
                    Kinds.READABLE_C,
                    Flavor.READABLE);
        }
    }

    private final Flavor flavor;

    private EmitC(String name, String description, Kind<CFunction> kind, Flavor flavor) {
        super(
                name,
                description,
                Options.class,
                Contract.from(Kinds.STACK_ACCESSES_SEGREGATED)
                        .reading(Kinds.BINARY, Kinds.MODEL, Kinds.CFG, Kinds.PROTOTYPE, Kinds.TYPES)
                        .to(kind));
        this.flavor = flavor;
    }

    @Override
    public Pass<CFunction> configure(Contract contract, Options options) {
        if (!options.dump().equals("none") && !Passes.names().contains(options.dump())) {
            throw new BadInput(
                    name() + ".dump",
                    "there is no pass " + Suggestions.quote(options.dump()),
                    Suggestions.fix(options.dump(), Passes.names(), "passes"));
        }
        return (key, inputs) -> decompile(key, inputs, options);
    }

    private CFunction decompile(Key key, Inputs inputs, Options options) {
        try (IrContext context = new IrContext()) {
            IrModule module = inputs.read(Kinds.STACK_ACCESSES_SEGREGATED, key).open(context);
            return new Decompilation(Addresses.entryOf(key), inputs, flavor, options).of(module);
        }
    }
}
