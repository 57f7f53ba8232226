package dev.pipeline.cli.project;

import dev.pipeline.cli.terminal.UserFile;
import dev.pipeline.containers.format.ImageFormats;
import dev.pipeline.containers.format.RawImage;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.image.MachineNames;
import dev.pipeline.containers.image.MalformedImage;
import dev.pipeline.containers.modelfile.ModelFile;
import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.graph.Supplied;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.Architectures;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** Reads a user's program, or refuses it by the name of its format or machine. */
final class Binaries {
    private static final int MAX_BYTES = 1 << 30;

    private Binaries() {}

    /** A program, and the same for the engine. */
    record Read(Image binary, Supplied supplied) {}

    /** A model's {@code raw} wins over any header, since a kernel's image may start like a Windows program. */
    static Read read(UserFile input, Optional<RawImage> raw) {
        byte[] bytes = input.read("a program", MAX_BYTES);
        try {
            Image binary = raw.map(facts -> facts.of(bytes)).orElseGet(() -> ImageFormats.read(bytes));
            if (Architectures.forMachine(binary.machine()).isEmpty()) {
                throw refusal(input, "a program for " + MachineNames.of(binary.machine()));
            }
            if (binary.segments().stream().noneMatch(segment -> binary.isCode(segment.address()))) {
                throw refusal(input, "holds no code, like a library of data or a file of debug information");
            }
            // Its digest takes as long as its tables do.
            CompletableFuture<Supplied> supplied =
                    CompletableFuture.supplyAsync(() -> Supplied.of(Kinds.BINARY, binary));
            // Read now, so that damage in the loader's tables is bad input and not a failed target.
            binary.relocations();
            binary.roots();
            binary.isLibrary();
            return new Read(binary, supplied.join());
        } catch (MalformedImage e) {
            throw refusal(input, String.valueOf(e.getMessage()));
        }
    }

    static Optional<RawImage> rawIn(Node model) {
        SortedMap<String, Integer> machines = new TreeMap<>();
        Architectures.all().forEach(each -> machines.putIfAbsent(cpuOf(each), each.machine()));
        return ModelFile.rawIn(model, machines);
    }

    static String cpuOf(Architecture architecture) {
        return architecture.platform().triple().replaceFirst("-.*", "");
    }

    private static BadInput refusal(UserFile input, String cause) {
        return new BadInput(
                input.name(),
                cause,
                "pass --input a complete ELF file for x86-64 or AArch64, or a PE file for x86-64; for code without a header, give the model a `raw`");
    }
}
