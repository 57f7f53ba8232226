package dev.pipeline.pipes.references;

import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.references.CrossReferences;
import dev.pipeline.containers.references.Reference;
import dev.pipeline.engine.Contract;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Pass;
import dev.pipeline.engine.Pipe;
import dev.pipeline.engine.Step;
import dev.pipeline.engine.bytes.Codec;
import dev.pipeline.kinds.Kinds;
import java.util.List;
import java.util.stream.Stream;

/** Finds the calls, jumps, accesses and addresses in all code, and the pointers in all data. */
public final class FindReferences extends Pipe<Pipe.NoOptions> {
    private static final Step<List<CodeReferences.Found>> IN_CODE =
            new Step<>("function", Codec.listOf(CodeReferences.Found.class), CodeReferences::of);

    public FindReferences() {
        super(
                "find-references",
                "finds what refers to each function, variable and import",
                NoOptions.class,
                Contract.from(Kinds.CFG).reading(Kinds.BINARY, Kinds.MODEL).to(Kinds.REFERENCES));
    }

    @Override
    public Pass<CrossReferences> configure(Contract contract, NoOptions options) {
        return new Pass<>() {
            @Override
            public CrossReferences run(Key key, Inputs inputs) {
                Image image = inputs.read(Kinds.BINARY, Key.WHOLE);
                DataReferences data = new DataReferences(image, inputs.read(Kinds.MODEL, Key.WHOLE, Model.ENTRIES, ""));
                List<Reference> code = inputs.readAll(IN_CODE, inputs.keys(Kinds.CFG)).values().stream()
                        .flatMap(List::stream)
                        .flatMap(each -> data.resolve(each).stream())
                        .toList();
                return CrossReferences.of(Stream.concat(code.stream(), data.pointers(code).stream()));
            }

            @Override
            public List<Step<?>> steps() {
                return List.of(IN_CODE);
            }
        };
    }
}
