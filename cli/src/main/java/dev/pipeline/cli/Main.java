package dev.pipeline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pipeline.cli.process.ProcessGuard;
import dev.pipeline.cli.terminal.Terminal;
import dev.pipeline.engine.definition.Registry;
import dev.pipeline.engine.store.Digest;
import dev.pipeline.pipes.arch.Architectures;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Connects {@link Cli} to the process. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        // Otherwise picocli searches every jar for Groovy, and loads classes for types that no option has.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time).*");
        // Every command needs the pipes, the architectures and SHA-256, which load as slowly as the command line is
        // read.
        CompletableFuture<Registry> registry = CompletableFuture.supplyAsync(
                () -> {
                    Registry loaded = Registry.load();
                    Architectures.all().forEach(each -> each.platform().libraryTypes());
                    Digest.of(new byte[0]);
                    return loaded;
                },
                task -> new Thread(task, "pipeline-start").start());
        run(arguments, registry::join);
    }

    static void run(String[] arguments, Supplier<Registry> registry) {
        Terminal terminal = new Terminal(
                Path.of("").toAbsolutePath(),
                System.getenv(),
                new StandardOutput(),
                new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8),
                // Java cannot ask this about standard error, so the launcher does.
                Boolean.getBoolean("pipeline.interactive"));
        int status;
        try (ProcessGuard guard = new ProcessGuard(System.getProperty("pipeline.journal"))) {
            status = Cli.run(List.of(arguments), terminal, registry, guard::open);
        }
        System.exit(status);
    }

    /** Reports a full disk, which {@link System#out} hides, but not a reader that has seen enough, such as head. */
    private static final class StandardOutput extends OutputStream {
        private final OutputStream out = new FileOutputStream(FileDescriptor.out);

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            try {
                out.write(bytes, offset, length);
            } catch (IOException e) {
                if (!"Broken pipe".equals(e.getMessage())) {
                    throw e;
                }
            }
        }
    }
}
