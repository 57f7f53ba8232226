package dev.pipeline.pipes.user.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.llvm.Ir;
import dev.pipeline.containers.llvm.IrContext;
import dev.pipeline.containers.llvm.IrError;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.engine.Contract;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Pass;
import dev.pipeline.engine.TargetFailure;
import dev.pipeline.engine.definition.Prerequisites;
import dev.pipeline.engine.yaml.Place;
import dev.pipeline.pipes.user.kinds.Origin;
import dev.pipeline.pipes.user.kinds.OwnFunctions;
import dev.pipeline.pipes.user.kinds.TextKind;
import dev.pipeline.pipes.user.kinds.UserKinds;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The pass of one {@code command} entry. */
final class Filter implements Pass<Object>, Prerequisites {
    private final Contract contract;
    private final BiFunction<Place, Function<String, Path>, Script> find;
    private @Nullable Script script;

    Filter(Contract contract, BiFunction<Place, Function<String, Path>, Script> find) {
        this.contract = contract;
        this.find = find;
    }

    @Override
    public void check(Place entry, Function<String, Path> files) {
        script = find.apply(entry, files);
    }

    @Override
    public String toolDigest() {
        return script().digest() + UserKinds.digestOf(contract.to());
    }

    @Override
    public Object run(Key key, Inputs inputs) {
        Object input = inputs.read(contract.from(), key);
        if (!(input instanceof Ir ir)) {
            return new String(filtered(input.toString().getBytes(UTF_8), key, inputs), UTF_8);
        }
        try (IrContext context = new IrContext()) {
            IrModule module = ir.open(context);
            byte[] text = module.toText();
            byte[] output = filtered(text, key, inputs);
            if (contract.to() instanceof TextKind) {
                return new String(output, UTF_8);
            }
            // The same text need not give the same bitcode, and other bitcode would rerun every reader.
            if (Arrays.equals(output, text)) {
                return ir;
            }
            // In the first context, the second copy of a named type would get a suffix.
            IrModule result = parse(output, inputs.closeAfterwards(new IrContext()));
            OwnFunctions.promised(module, key).forEach(symbol -> OwnFunctions.definition(result, symbol));
            return Ir.of(result);
        }
    }

    private byte[] filtered(byte[] text, Key key, Inputs inputs) {
        Origin origin = Origin.of(contract.from());
        return script().run(text, errors -> inputs.report(origin.warning("command-stderr", key, errors)));
    }

    private IrModule parse(byte[] output, IrContext context) {
        if (output.length == 0) {
            throw new TargetFailure(
                    script().name() + " printed nothing; it must print the whole module, changed or not");
        }
        try {
            return context.parse(output);
        } catch (IrError e) {
            throw new TargetFailure(
                    "what " + script().name() + " printed is not IR of LLVM 20 or earlier: " + e.getMessage());
        }
    }

    private Script script() {
        return requireNonNull(script, "the entry is off");
    }
}
