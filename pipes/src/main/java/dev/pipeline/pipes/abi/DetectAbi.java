package dev.pipeline.pipes.abi;

import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.Signature;
import dev.pipeline.containers.model.UserModel;
import dev.pipeline.engine.Contract;
import dev.pipeline.engine.Diagnostic;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Pass;
import dev.pipeline.engine.Pipe;
import dev.pipeline.engine.Step;
import dev.pipeline.engine.TargetFailure;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.Architectures;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds the registers that carry values into and out of each function. */
public final class DetectAbi extends Pipe<Pipe.NoOptions> {
    public DetectAbi() {
        super(
                "detect-abi",
                "finds each function's argument and result registers",
                NoOptions.class,
                Contract.from(Kinds.CFG)
                        .reading(Kinds.MODEL, Kinds.USER_MODEL, Kinds.BINARY)
                        .to(Kinds.PROTOTYPE));
    }

    @Override
    public Pass<Prototype> configure(Contract contract, NoOptions options) {
        return new Detection();
    }

    private static final class Detection implements Pass<Prototype> {

        private final Step<Summary> summaries = new Step<>("summary", Summary.CONTAINER, Summarizer::summarize);
        private final Step<Detected> detected =
                new Step<>("detect", Detected.CONTAINER, (key, inputs) -> detect(inputs));
        private final Step<Revisions> revisions =
                new Step<>("solve", Revisions.CONTAINER, (key, inputs) -> revise(inputs));
        private final Step<Stacks> stacks = new Step<>(
                "stacks",
                Stacks.CONTAINER,
                (key, inputs) -> Stacks.of(
                        inputs.read(Kinds.MODEL, key, Model.UNNAMED, ""),
                        inputs.read(detected, key),
                        inputs.read(Kinds.USER_MODEL, key, UserModel.STACK_ARGUMENTS, "")));

        @Override
        public List<Step<?>> steps() {
            return List.of(summaries, detected, revisions, stacks);
        }

        @Override
        public Prototype run(Key key, Inputs inputs) {
            long entry = Addresses.entryOf(key);
            boolean noreturn = inputs.read(Kinds.MODEL, Key.WHOLE, Model.NORETURN, key.text())
                    .orElseThrow(() -> new TargetFailure("the model has no function at " + Addresses.hex(entry)));
            Revisions.Revised revised = inputs.read(revisions, Key.WHOLE, Revisions.FUNCTION, key.text())
                    .orElseGet(() -> new Revisions.Revised(
                            inputs.read(detected, Key.WHOLE, Detected.FUNCTION, key.text()), Signature.UNKNOWN));
            Answer answer = new Answer(revised.function(), revised.stated(), RegisterClasses.of(architecture(inputs)));
            warn(inputs, entry, answer.droppedArguments(), "arguments", "the function reads");
            warn(inputs, entry, answer.droppedResults(), "returns", "a caller reads");
            return answer.prototype(
                    inputs.read(stacks, Key.WHOLE, Stacks.FUNCTION, key.text()),
                    noreturn,
                    inputs.read(revisions, Key.WHOLE, Revisions.EXTRAS, ""));
        }

        private static void warn(Inputs inputs, long entry, List<String> dropped, String field, String reader) {
            if (!dropped.isEmpty()) {
                String message = reader + " " + String.join(", ", dropped) + ", which the model's `" + field
                        + "` leaves out; add that there, or recompiled code loses the value";
                inputs.report(Diagnostic.warning("prototype-drops-register", entry, message));
            }
        }

        private static Architecture architecture(Inputs inputs) {
            return Architectures.of(inputs.read(Kinds.MODEL, Key.WHOLE, Model.LAYOUT, ""));
        }

        private Revisions revise(Inputs inputs) {
            Detected found = inputs.read(detected, Key.WHOLE);
            Map<Long, Signature> signatures =
                    new TreeMap<>(inputs.read(Kinds.USER_MODEL, Key.WHOLE, UserModel.SIGNATURES, ""));
            inputs.read(Kinds.MODEL, Key.WHOLE, Model.SIGNATURES, "")
                    .forEach((entry, likely) -> signatures.merge(entry, likely, Signature::expecting));
            return Revisions.of(
                    found,
                    signatures,
                    CallGraph.resume(
                            found,
                            architecture(inputs),
                            name -> inputs.read(Kinds.MODEL, Key.WHOLE, Model.IMPORT, name)),
                    entry -> inputs.read(summaries, Addresses.key(entry)),
                    entry -> inputs.read(Kinds.MODEL, Key.WHOLE, Model.POINTED_TO, Addresses.digits(entry)));
        }

        private Detected detect(Inputs inputs) {
            Model model = inputs.read(Kinds.MODEL, Key.WHOLE, Model.UNNAMED, "");
            List<Key> keys =
                    model.functions().keySet().stream().map(Addresses::key).toList();
            Map<Long, Summary> byEntry = new LinkedHashMap<>();
            inputs.readAll(summaries, keys).forEach((key, summary) -> byEntry.put(Addresses.entryOf(key), summary));
            return Detector.detect(model, byEntry, Architectures.of(model.layout()));
        }
    }
}
