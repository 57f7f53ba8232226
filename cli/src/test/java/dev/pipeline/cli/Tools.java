package dev.pipeline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Runs outside programs. */
final class Tools {
    private Tools() {}

    /** Skips a test that lacks the program, unless this is CI. */
    static void require(String tool) {
        assumeTrue(
                "true".equals(System.getenv("CI"))
                        || tool.contains("/")
                        || Stream.of(System.getenv("PATH").split(":", -1))
                                .anyMatch(each -> Files.isExecutable(Path.of(each, tool))),
                "needs " + tool);
    }

    /** It must succeed. */
    static String outputOf(Path folder, String... command) throws InterruptedException, IOException {
        require(command[0]);
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
