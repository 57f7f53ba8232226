package dev.pipeline.containers.modelfile;

import dev.pipeline.containers.elf.DebugInfo;
import dev.pipeline.containers.image.Image;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.engine.yaml.Suggestions;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Where a model file's paths start, and what its C may rely on.
 *
 * @param reads hears of each other file that is read
 * @param compilerFlags what has Clang lay out C as the program's compiler did
 */
public record Surroundings(Path folder, Path program, Consumer<Path> reads, List<String> compilerFlags) {
    public static final Surroundings NONE = new Surroundings(Path.of(""), Path.of(""), unused -> {}, List.of());

    /** By the model's setting of {@code debugInfo}. */
    public DebugInfo debugInfoOf(Image image, Optional<Node> setting) {
        Optional<String> typed = setting.map(node -> node.text("debugInfo"));
        if (typed.equals(Optional.of("none"))) {
            return DebugInfo.NONE;
        }
        Optional<Path> named = typed.map(folder::resolve);
        named.ifPresent(reads);
        if (named.filter(file -> !DebugInfo.isUsable(file)).isPresent()) {
            throw setting.orElseThrow()
                    .error(
                            Suggestions.quote(typed.orElseThrow()) + " is not a readable file of at most 1 GiB",
                            "a path starts at the model file's folder; write none to do without debug information");
        }
        return DebugInfo.find(image, program, named, reads);
    }
}
