package dev.pipeline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A command in a process of its own. */
record Launched(Process process, Path log) {
    /** Lays out the real launcher with a jar that points at the classes under test, and at {@link Sabotage}. */
    static Path install(Path home) throws IOException {
        Path launcher = Files.createDirectories(home.resolve("bin")).resolve("pipeline");
        Files.copy(Shell.REPOSITORY.resolve("cli/src/main/dist/bin/pipeline"), launcher);
        Manifest manifest = new Manifest();
        Attributes main = manifest.getMainAttributes();
        main.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        main.put(Attributes.Name.MAIN_CLASS, Sabotage.class.getName());
        main.put(
                Attributes.Name.CLASS_PATH,
                Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                        .map(entry -> Path.of(entry).toUri().toString())
                        .collect(Collectors.joining(" ")));
        Path jar = Files.createDirectories(home.resolve("lib")).resolve("pipeline-cli.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
            // Java archives no classes from folders, so the launcher's training had better fail at once.
            out.putNextEntry(new JarEntry("dev/pipeline/cli/Training.class"));
        }
        return launcher;
    }

    static Launched start(Path folder, List<String> command) throws IOException {
        Path log = Files.createTempFile(folder.getParent(), "log", "");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("PIPELINE_"));
        return new Launched(builder.start(), log);
    }

    void signal(String name) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    /** Waits for the end, and gives all that was printed. */
    String ends(int status) throws IOException, InterruptedException {
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            process.destroyForcibly();
        }
        String output = Files.readString(log);
        assertThat(process.exitValue()).as(output).isEqualTo(status);
        return output;
    }
}
