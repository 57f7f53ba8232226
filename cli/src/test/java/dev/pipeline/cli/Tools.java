package dev.pipeline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;

/** Runs outside programs. */
final class Tools {
    private Tools() {}

    /** It must succeed. A test that lacks the program is skipped, unless this is CI. */
    static String outputOf(Path folder, String... command) throws InterruptedException, IOException {
        Process process;
        try {
            process = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException missing) {
            assumeTrue(
                    "true".equals(System.getenv("CI")) || command[0].contains("/"), command[0] + " is not installed");
            throw missing;
        }
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
