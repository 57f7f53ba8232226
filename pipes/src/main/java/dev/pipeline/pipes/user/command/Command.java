package dev.pipeline.pipes.user.command;

import dev.pipeline.engine.Contract;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.Option;
import dev.pipeline.engine.Pass;
import dev.pipeline.engine.Pipe;
import dev.pipeline.pipes.user.kinds.UserKinds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Any program as a pipe: it gets each target as text on standard input, and gives it back on standard output. */
public final class Command extends Pipe<Command.Options> {
    /** The pipe's options. */
    public record Options(
            @Option(description = "the program and its arguments, with no shell", byDefault = "[]")
            List<String> run,

            @Option(description = "other files whose edits must rerun it", byDefault = "[]")
            List<String> files,

            @Option(description = "the seconds that one target may take", byDefault = "60", min = 1, max = 86_400)
            int timeout) {
        public Options {
            if (run.isEmpty() || run.get(0).isBlank()) {
                throw new IllegalArgumentException("'run' names no program, as in  options: {run: [./fix.sh]}");
            }
        }
    }

    public static final String NAME = "command";

    private final Path folder;

    /** @param folder the pipeline file's, where the program runs and paths start */
    public Command(List<Kind<?>> kinds, Path folder) {
        super(NAME, "pipes each target's text through a program", Options.class, contractsAmong(kinds));
        this.folder = folder;
    }

    private static List<Contract> contractsAmong(List<Kind<?>> kinds) {
        List<Contract> contracts = new ArrayList<>();
        for (Kind<?> from : kinds) {
            for (Kind<?> to : kinds) {
                if (UserKinds.isWritable(from) && UserKinds.canMake(from, to)) {
                    contracts.add(Contract.from(from).to(to));
                }
            }
        }
        return contracts;
    }

    @Override
    public Pass<?> configure(Contract contract, Options options) {
        return new Filter(contract, (entry, files) -> new Script(entry, folder, options, files));
    }
}
