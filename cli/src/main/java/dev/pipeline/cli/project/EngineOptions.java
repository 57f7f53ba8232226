package dev.pipeline.cli.project;

import dev.pipeline.cli.build.Build;
import dev.pipeline.cli.terminal.Invocation;
import dev.pipeline.cli.terminal.Terminal;
import dev.pipeline.cli.terminal.UserFile;
import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.graph.Progress;
import dev.pipeline.engine.graph.Request;
import dev.pipeline.engine.plan.Plan;
import dev.pipeline.engine.run.Session;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that runs pipes. */
public final class EngineOptions {
    private static final int MAX_JOBS = 1024;

    @Mixin
    public CacheOption cache = new CacheOption();

    @Option(names = "--jobs", paramLabel = "N", description = "Threads. Default: one for each core.")
    public int jobs = Math.min(MAX_JOBS, Runtime.getRuntime().availableProcessors());

    public int checkedJobs() {
        if (jobs < 1 || jobs > MAX_JOBS) {
            throw new BadInput("--jobs " + jobs, "is out of range", "give a number from 1 to " + MAX_JOBS);
        }
        return jobs;
    }

    public Session open(Plan asked, Input program, Progress progress, Invocation invocation) {
        program.checkFits(asked);
        Plan plan = program.completed(asked);
        Terminal terminal = invocation.terminal();
        return invocation
                .sessions()
                .apply(new Request(
                        plan,
                        program.suppliedTo(plan),
                        program.files().stream().map(UserFile::path).toList(),
                        cache.folder(terminal).path(),
                        CacheOption.limit(terminal),
                        Build.codeDigest(),
                        checkedJobs(),
                        progress));
    }
}
