package dev.pipeline.cli.project;

import static java.util.Objects.requireNonNull;

import dev.pipeline.cli.build.Build;
import dev.pipeline.cli.terminal.Invocation;
import dev.pipeline.cli.terminal.UserFile;
import dev.pipeline.engine.definition.Definition;
import dev.pipeline.engine.definition.Registry;
import dev.pipeline.engine.yaml.Yaml;
import dev.pipeline.pipes.user.UserPipes;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;

/** What a pipeline file says and what it may name, before its entries are checked. */
public record PipelineFile(Definition definition, Registry registry) {
    /**
     * Reads a pipeline file.
     *
     * @param file absent for the built-in pipeline
     * @param dependsOn hears of each plugin, and of each file of a {@code command}, before it is read
     */
    public static PipelineFile read(Optional<UserFile> file, Invocation invocation, Consumer<Path> dependsOn) {
        Definition definition = file.map(own -> Definition.read(own.name(), own.read("a pipeline", Yaml.MAX_BYTES)))
                .orElseGet(PipelineFile::builtIn);
        Path folder = file.isPresent()
                ? requireNonNull(file.get().path().getParent())
                : invocation.terminal().folder();
        return new PipelineFile(definition, UserPipes.addTo(invocation.registry(), definition, folder, dependsOn));
    }

    static Definition builtIn() {
        return Definition.read("the built-in " + Project.DEFAULT_FILE, Build.defaultPipeline());
    }
}
