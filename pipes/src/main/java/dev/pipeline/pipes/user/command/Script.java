package dev.pipeline.pipes.user.command;

import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.TargetFailure;
import dev.pipeline.engine.bytes.ByteWriter;
import dev.pipeline.engine.store.Digest;
import dev.pipeline.engine.store.FileFaults;
import dev.pipeline.engine.yaml.Place;
import dev.pipeline.engine.yaml.Suggestions;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** An entry's program, and the files that its results depend on, as they were when the pipeline was loaded. */
final class Script {
    private static final long MAX_FILE_BYTES = 1 << 30;

    /** Tells that a file was written, without reading it again. */
    private record Stamp(long size, long modified) {
        static Stamp of(Path file) {
            return new Stamp(file.toFile().length(), file.toFile().lastModified());
        }
    }

    private final Place entry;
    private final Path folder;
    private final Command.Options options;

    private final Map<Path, Stamp> stamps = new LinkedHashMap<>();
    private final Path program;
    private final String digest;

    Script(Place entry, Path folder, Command.Options options, Function<String, Path> files) {
        this.entry = entry;
        this.folder = folder;
        this.options = options;

        program = findProgram();
        ByteWriter contents = new ByteWriter();
        note(name(), files.apply(program.toString()), contents);
        // In [python3, fix.py] the script is an argument.
        for (String argument : arguments()) {
            if (Files.isRegularFile(folder.resolve(argument))) {
                note(argument, files.apply(argument), contents);
            }
        }
        options.files().forEach(file -> note(file, files.apply(file), contents));
        if (!Files.isExecutable(program)) {
            throw entry.error(name() + " is not executable", "run  chmod +x " + program.normalize());
        }
        digest = Digest.of(contents.toBytes()).toString();
    }

    String name() {
        return options.run().get(0);
    }

    String digest() {
        return digest;
    }

    /** @param warn is told the standard error of a run that ends well, if there is any */
    byte[] run(byte[] input, Consumer<String> warn) {
        Child child = new Child(name(), start(), input);
        byte[] output = child.await(Duration.ofSeconds(options.timeout()));
        // The result would be stored under the digest of the old content.
        stamps.forEach((file, stamp) -> {
            if (!Stamp.of(file).equals(stamp)) {
                throw new TargetFailure(
                        folder.relativize(file) + " changed during the run; run again, and name no file in "
                                + "'run' or 'files' that the command writes");
            }
        });
        if (!child.errors().isEmpty()) {
            warn.accept(child.errors());
        }
        return output;
    }

    private Process start() {
        List<String> command = new ArrayList<>(List.of(program.toString()));
        command.addAll(arguments());
        try {
            return new ProcessBuilder(command).directory(folder.toFile()).start();
        } catch (IOException e) {
            throw entry.error(
                    name() + " cannot be started: " + (e.getCause() == null ? e : e.getCause()).getMessage(),
                    "check that its #! line names a program that is installed, and that its lines do not end in CRLF");
        }
    }

    private List<String> arguments() {
        return options.run().subList(1, options.run().size());
    }

    private Path findProgram() {
        if (name().contains("/")) {
            return folder.resolve(name());
        }
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .map(each -> folder.resolve(each).resolve(name()))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst()
                .orElseThrow(this::notOnThePath);
    }

    private BadInput notOnThePath() {
        return entry.error(
                Suggestions.quote(name()) + " is not on the PATH",
                Files.exists(folder.resolve(name()))
                        ? "write ./" + name() + " for the file beside the pipeline"
                        : orSplit("install it, or give its path"));
    }

    private String orSplit(String fix) {
        return name().contains(" ") ? "no shell splits the words, so list them: [PROGRAM, ARGUMENT, ...]" : fix;
    }

    private void note(String typed, Path file, ByteWriter contents) {

        if (!Files.exists(file)) {
            throw entry.error(
                    Suggestions.quote(typed) + " does not exist",
                    orSplit("a path starts at the pipeline file's folder"));
        }
        Stamp stamp = Stamp.of(file);
        if (!Files.isRegularFile(file) || stamp.size() > MAX_FILE_BYTES) {
            throw entry.error(typed + " is not a file of at most 1 GiB", "name each file that the command depends on");
        }
        stamps.put(file, stamp);
        try {
            Digest.of(Files.readAllBytes(file)).write(contents.text(typed));
        } catch (IOException e) {
            throw entry.error(typed + " cannot be read: " + FileFaults.describe(e), "check its permissions");
        }
    }
}
