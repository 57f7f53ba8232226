package dev.pipeline.kinds;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pipeline.containers.c.CFiles;
import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.c.Flavor;
import dev.pipeline.engine.Exporter;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Kind;
import java.util.List;
import java.util.Optional;

/** Writes a C file per function beside their header, or one file that has all of them. */
record CExporter(Kind<CFunction> kind, Flavor flavor) implements Exporter {
    @Override
    public List<Kind<?>> reads() {
        return List.of(Kinds.MODEL);
    }

    @Override
    public String fileName(Key key, Inputs inputs) {
        return FileNames.of(key, "c", inputs);
    }

    @Override
    public byte[] export(Key key, Inputs inputs) {
        return CFunction.text(inputs.read(kind, key).file()).getBytes(UTF_8);
    }

    @Override
    public Optional<SharedFile> sharedFile() {
        return Optional.of(new SharedFile(
                flavor.headerName(),
                (keys, inputs) -> CFiles.header(
                                flavor,
                                flavor == Flavor.EXACT
                                        ? List.of()
                                        : List.copyOf(inputs.readAll(kind, keys).values()))
                        .getBytes(UTF_8)));
    }

    @Override
    public List<String> formats() {
        return List.of("c");
    }

    @Override
    public byte[] join(List<Key> keys, String format, Inputs inputs) {
        return CFiles.joined(flavor, List.copyOf(inputs.readAll(kind, keys).values()))
                .getBytes(UTF_8);
    }
}
