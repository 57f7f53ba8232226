package dev.pipeline.containers.modelfile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.llvm.CSource;
import dev.pipeline.containers.model.PatchSource;
import dev.pipeline.engine.store.Digest;
import dev.pipeline.engine.store.FileFaults;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.engine.yaml.Suggestions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Reads the files that a model's {@code source} keys name. */
final class PatchSources {
    private static final int MAX_BYTES = 16 << 20;
    private static final String BYTE_ORDER_MARK = "\357\273\277";
    private static final Pattern INCLUDE = Pattern.compile("(?m)^\\s*#\\s*include\\b(?!\\s*[<\"]program\\.h[>\"])");

    private PatchSources() {}

    static PatchSource read(Node source, Surroundings surroundings) {
        String name = source.text("source");
        Path file = surroundings.folder().resolve(name).toAbsolutePath().normalize();
        Path folder = requireNonNull(file.getParent());
        String text = textOf(file, source, surroundings);
        SortedSet<String> words = new TreeSet<>(CSnippets.words(text));
        StringBuilder headers = new StringBuilder();
        if (INCLUDE.matcher(text).find()) {
            // Nothing is known of the program yet, so there are errors, and they do not matter here.
            for (Path header : CSource.parse(
                            text.replaceAll("(?m)^\\s*#\\s*include\\s*[<\"]program\\.h[>\"]", ""),
                            folder,
                            surroundings.compilerFlags())
                    .included()) {
                String content = textOf(header, source, surroundings);
                headers.append(content);
                words.addAll(
                        header.normalize()
                                                .startsWith(surroundings
                                                        .folder()
                                                        .toAbsolutePath()
                                                        .normalize())
                                        || header.startsWith(folder)
                                ? CSnippets.words(content)
                                : List.of());
            }
        }
        return new PatchSource(
                name,
                folder.toString(),
                text,
                Digest.of(headers.toString().getBytes(ISO_8859_1)).toString(),
                List.copyOf(words));
    }

    private static String textOf(Path file, Node source, Surroundings surroundings) {
        surroundings.reads().accept(file);
        if (!Files.isRegularFile(file) || file.toFile().length() > MAX_BYTES) {
            throw source.error(
                    Suggestions.quote(source.text("source")) + " is not a file of at most " + (MAX_BYTES >> 20)
                            + " MiB",
                    "a path starts at the model file's folder; take `source` out to do without the patch");
        }
        try {
            return Files.readString(file, ISO_8859_1).replaceFirst("^" + BYTE_ORDER_MARK, "");
        } catch (IOException e) {
            throw source.error(file + " cannot be read: " + FileFaults.describe(e), "check its permissions");
        }
    }
}
