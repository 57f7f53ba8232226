package dev.pipeline.cli;

import dev.pipeline.cli.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Run once by the launcher, in a scratch folder: does the commonest jobs on the sample, so that Java lists the classes that they load. */
public final class Training {
    private Training() {}

    public static void main(String[] arguments) throws IOException {
        Terminal terminal = new Terminal(Path.of("").toAbsolutePath(), Map.of(), System.out, System.err, false);
        List<String> run = List.of("run", "--target", "ReadableC", "--model", "model.yml", "--report", "report");
        // A cold run, one with nothing to do, one after an edit, and one that exports IR.
        Files.writeString(Path.of("model.yml"), "version: 1\n");
        Cli.run(run, terminal);
        Cli.run(run, terminal);
        Files.writeString(Path.of("model.yml"), "imports:\n  - {name: puts, arguments: [rdi, rsi]}\n");
        Cli.run(run, terminal);
        System.exit(Cli.run(List.of("run", "--target", "CSVsPromoted", "--model", "model.yml"), terminal));
    }
}
