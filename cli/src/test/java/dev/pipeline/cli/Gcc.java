package dev.pipeline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Builds test programs. */
final class Gcc {
    private Gcc() {}

    static void require(String tool) {
        assumeTrue(
                "true".equals(System.getenv("CI"))
                        || Stream.of(System.getenv("PATH").split(":", -1))
                                .anyMatch(each -> Files.isExecutable(Path.of(each, tool))),
                "needs " + tool);
    }

    static Path build(Path source, Path program, String... flags) throws IOException, InterruptedException {
        return buildWith("gcc", source, program, flags);
    }

    static Path buildWith(String compiler, Path source, Path program, String... flags)
            throws IOException, InterruptedException {
        Stream<String> linkers = Stream.of(flags)
                .filter(flag -> flag.startsWith("-fuse-ld="))
                .map(flag -> flag.replace("-fuse-ld=", "ld."));
        Stream.concat(Stream.of(compiler), linkers).forEach(Gcc::require);
        List<String> command = new ArrayList<>(List.of(compiler, "-o", program.toString(), source.toString()));
        command.addAll(List.of(flags));
        Process gcc = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(gcc.getInputStream().readAllBytes(), UTF_8);
        assertThat(gcc.waitFor()).as(output).isZero();
        return program;
    }
}
