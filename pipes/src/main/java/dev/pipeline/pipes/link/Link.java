package dev.pipeline.pipes.link;

import dev.pipeline.containers.image.Image;
import dev.pipeline.engine.Contract;
import dev.pipeline.engine.Option;
import dev.pipeline.engine.Pass;
import dev.pipeline.engine.Pipe;
import dev.pipeline.kinds.Kinds;

/** Makes a program or a library of the objects, the runtime and the original's data. */
public final class Link extends Pipe<Link.Options> {
    /** The pipe's options. */
    public record Options(
            @Option(
                    description = "a C file that defines LLVMFuzzerTestOneInput, to make a program for afl-fuzz of",
                    byDefault = "")
            String harness) {}

    public Link() {
        super(
                "link",
                "links the objects with the runtime and the original's data",
                Options.class,
                Contract.from(Kinds.OBJECT)
                        .reading(Kinds.BINARY, Kinds.MODEL, Kinds.CFG)
                        .to(Kinds.EXECUTABLE)
                        .perhapsReading(Kinds.PATCH));
    }

    @Override
    public Pass<Image> configure(Contract contract, Options options) {
        return new Linking(options.harness());
    }
}
