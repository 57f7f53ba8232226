package dev.pipeline.cli.command;

import static java.util.Objects.requireNonNull;

import dev.pipeline.cli.project.EngineOptions;
import dev.pipeline.cli.project.LiveProject;
import dev.pipeline.cli.project.ProjectOptions;
import dev.pipeline.cli.serve.Explorer;
import dev.pipeline.cli.serve.WebServer;
import dev.pipeline.cli.serve.state.Snapshot;
import dev.pipeline.cli.terminal.Action;
import dev.pipeline.cli.terminal.Errors;
import dev.pipeline.cli.terminal.Invocation;
import dev.pipeline.cli.terminal.Terminal;
import dev.pipeline.engine.BadInput;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Explore the program in a browser, and edit its model there.",
        sortOptions = false,
        customSynopsis = "pipeline serve [--port N] [OPTIONS]",
        footerHeading = "%nExamples:%n",
        footer = {"  pipeline serve --input /usr/bin/gzip", "  pipeline serve --port 8080 --flag afl"})
public final class ServeCommand implements Action {
    private static final int MAX_PORT = 65535;

    @Option(names = "--port", paramLabel = "N", description = "The port on 127.0.0.1. Default: a free one.")
    int port;

    @Mixin
    ProjectOptions options = new ProjectOptions();

    @Mixin
    EngineOptions engine = new EngineOptions();

    @Override
    public int run(Invocation invocation) {
        if (port < 0 || port > MAX_PORT) {
            throw new BadInput("--port " + port, "is out of range", "give a number from 1 to " + MAX_PORT);
        }
        Terminal terminal = invocation.terminal();
        LiveProject live = new LiveProject(options, engine, invocation);
        AtomicReference<ServedFiles> last = new AtomicReference<>(ServedFiles.now(live, Optional.empty()));
        Supplier<Snapshot> files = () -> {
            last.set(ServedFiles.now(live, Optional.of(requireNonNull(last.get()))));
            return requireNonNull(last.get());
        };
        try (Explorer explorer = new Explorer(requireNonNull(last.get()), files, fault -> words(fault, invocation));
                WebServer server = new WebServer(explorer, port)) {
            terminal.print(server.url() + "\n");
            terminal.err().println("open that URL in a browser; Ctrl-C ends the explorer");
            while (true) {
                explorer.reload().ifPresent(fault -> terminal.err().println(Terminal.printable(fault)));
                live.awaitChange();
            }
        }
    }

    private static String words(Throwable fault, Invocation invocation) {
        if (invocation.debug()) {
            fault.printStackTrace(invocation.terminal().err());
        }
        return Errors.message(fault);
    }
}
