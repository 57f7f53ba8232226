package dev.pipeline.pipes.user;

import dev.pipeline.engine.definition.Definition;
import dev.pipeline.engine.definition.Registry;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.pipes.user.command.Command;
import dev.pipeline.pipes.user.plugin.Plugins;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** The pipes and kinds that depend on the pipeline file: its plugins', and {@code command}, which takes their kinds too. */
public final class UserPipes {
    private UserPipes() {}

    /**
     * The registry that the pipeline's entries are checked against.
     *
     * @param folder the pipeline file's
     * @param dependsOn hears of each file before it is read: a jar here, an entry's files when it is checked
     */
    public static Registry addTo(Registry builtIn, Definition definition, Path folder, Consumer<Path> dependsOn) {
        Registry registry = builtIn.locating(path -> {
            Path file = folder.resolve(path);
            dependsOn.accept(file);
            return file;
        });
        for (Node.Scalar jar : definition.plugins()) {
            registry = Plugins.addTo(registry, jar, registry.locate(jar.value()));
        }
        return registry.with(List.of(), List.of(new Command(registry.kinds(), folder)));
    }
}
