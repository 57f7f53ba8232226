package dev.pipeline.cli.batch;

import static java.util.Objects.requireNonNull;

import dev.pipeline.cli.batch.Scheduler.LocalScheduler;
import dev.pipeline.cli.project.CacheOption;
import dev.pipeline.cli.project.EngineOptions;
import dev.pipeline.cli.project.Project;
import dev.pipeline.cli.project.ProjectOptions;
import dev.pipeline.cli.project.RemoteOptions;
import dev.pipeline.cli.project.TargetOptions;
import dev.pipeline.cli.terminal.Action;
import dev.pipeline.cli.terminal.Amounts;
import dev.pipeline.cli.terminal.ExitStatus;
import dev.pipeline.cli.terminal.Invocation;
import dev.pipeline.cli.terminal.JsonFile;
import dev.pipeline.cli.terminal.Terminal;
import dev.pipeline.cli.terminal.UserFile;
import dev.pipeline.cli.worker.Answer;
import dev.pipeline.cli.worker.Launch;
import dev.pipeline.cli.worker.WorkerPool;
import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.plan.Plan;
import dev.pipeline.engine.store.StagedFile;
import dev.pipeline.engine.store.StoreFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        description = "Produce one kind for many programs, each in a worker process with limits.",
        sortOptions = false,
        modelTransformer = BatchCommand.WithoutOneProgram.class,
        customSynopsis = "pipeline batch --target KIND --inputs DIR|LIST -o DIR [OPTIONS]",
        footerHeading = "%nExamples:%n",
        footer = {
            "  pipeline batch --target CSVsPromoted --inputs rootfs -o lifted",
            "  pipeline batch --target CSVsPromoted --inputs list.txt -o lifted --jobs 8"
        })
public final class BatchCommand implements Action {
    private static final String NAME = "pipeline batch";
    private static final long LEAST_MEMORY = 128 << 20;

    /** Takes out the shared options that speak of a single program. */
    static final class WithoutOneProgram implements IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec command) {
            for (String name : List.of("--input", "--model", "--function")) {
                if (command.findOption(name) != null) {
                    command.remove(command.findOption(name));
                }
            }
            return command;
        }
    }

    @Mixin
    TargetOptions wanted = new TargetOptions();

    @Option(
            names = "--inputs",
            paramLabel = "DIR|LIST",
            description = "A folder, searched to any depth, or a file with a path on each line.")
    @Nullable
    String inputs;

    @Option(names = "-o", paramLabel = "DIR", description = "Gets a folder for each program, and summary.json.")
    @Nullable
    String output;

    @Option(names = "--time-limit", paramLabel = "TIME", description = "For each program, as in 90s. Default: 10m.")
    String timeLimit = "10m";

    @Option(names = "--memory-limit", paramLabel = "SIZE", description = "For each worker process. Default: 4G.")
    String memoryLimit = "4G";

    @Mixin
    ProjectOptions options = new ProjectOptions();

    @Mixin
    EngineOptions engine = new EngineOptions();

    @Mixin
    RemoteOptions remote = new RemoteOptions();

    @Mixin
    SparkOptions spark = new SparkOptions();

    @Spec
    @Nullable
    CommandSpec spec;

    @Override
    public int run(Invocation invocation) {
        long start = System.nanoTime();
        Terminal terminal = invocation.terminal();
        UserFile outputs = outputs(terminal);
        UserFile cache = engine.cache.folder(terminal);
        Plan plan = workablePlan(invocation);
        List<BatchSummary.Row> rows = new ArrayList<>();
        List<BatchJob> jobs = BatchTriage.jobs(
                BatchInputs.find(given("--inputs", inputs, terminal), List.of(outputs, cache), terminal),
                BatchFormat.of(plan),
                Set.of(BatchSummary.FILE, SparkScheduler.LOG),
                name -> BatchLifter.modelOf(name, terminal).isPresent(),
                (input, result) -> rows.add(new BatchSummary.Row(input.name(), null, result, 0)));
        UserFile summaryFile = outputs.child(BatchSummary.FILE);
        Scheduler scheduler = scheduler(jobs.size(), terminal);
        summaryFile.prepareToWrite();
        JsonFile.SUMMARY.refuseForeign(summaryFile);
        if (!jobs.isEmpty()) {
            runAll(jobs, scheduler, outputs, terminal, rows::add);
        }
        BatchSummary summary = new BatchSummary(kind(), rows, Duration.ofNanos(System.nanoTime() - start));
        JsonFile.SUMMARY.write(summaryFile, summary.json(), terminal);
        terminal.err().print(summary.text(summaryFile.name()));
        return summary.hasFailures() ? ExitStatus.SOME_FAILED : ExitStatus.DONE;
    }

    String kind() {
        return wanted.kind(NAME);
    }

    UserFile outputs(Terminal terminal) {
        return given("-o", output, terminal);
    }

    private static UserFile given(String option, @Nullable String value, Terminal terminal) {
        if (value == null) {
            throw new BadInput(NAME, option + " is missing", "name both, as in --inputs rootfs -o lifted");
        }
        return terminal.file(value);
    }

    /** Refuses once what every worker would. */
    private Plan workablePlan(Invocation invocation) {
        Terminal terminal = invocation.terminal();
        Project project = new Project(options, invocation);
        Plan plan = project.wiring().plan(kind());
        project.file().filter(file -> !Files.isRegularFile(file.path())).ifPresent(file -> {
            throw new BadInput(file.name(), "is not a regular file, so the workers cannot read it", "save it as one");
        });
        StoreFolder.open(engine.cache.folder(terminal).path());
        CacheOption.limit(terminal);
        remote.sharing(terminal);
        return plan;
    }

    /** A program to a core needs no thread to wait for another, so workers get more only when programs are few. */
    private Scheduler scheduler(int programs, Terminal terminal) {
        if (spark.isWanted()) {
            return spark.scheduler(launch(1, terminal), outputs(terminal).child(SparkScheduler.LOG), terminal);
        }
        int cores = engine.checkedJobs();
        int workers = Math.max(1, Math.min(cores, programs));
        return new LocalScheduler(new WorkerPool(launch(cores / workers, terminal), terminal.environment()), workers);
    }

    private Launch launch(int threads, Terminal terminal) {
        Duration time = Amounts.age("--time-limit", timeLimit);
        if (time.isZero()) {
            throw new BadInput("--time-limit " + timeLimit, "leaves no time", "give more, as in 10m");
        }
        long memory = Amounts.size("--memory-limit", memoryLimit);
        if (memory < LEAST_MEMORY) {
            throw new BadInput("--memory-limit " + memoryLimit, "is too little to start a worker", "give 128M or more");
        }
        List<String> typed = requireNonNull(spec).commandLine().getParseResult().originalArgs();
        return new Launch(
                terminal.folder().toString(),
                BatchWorker.arguments(threads, typed.subList(typed.indexOf("batch") + 1, typed.size())),
                time,
                memory);
    }

    private static void runAll(
            List<BatchJob> jobs,
            Scheduler scheduler,
            UserFile outputs,
            Terminal terminal,
            Consumer<BatchSummary.Row> rows) {
        // After a signal the command ends only once its workers have stored their work.
        Runtime.getRuntime().addShutdownHook(new Thread(scheduler::close, "pipeline-interrupt"));
        try (scheduler;
                BatchProgress progress = new BatchProgress(terminal, jobs.size())) {
            scheduler.ask(jobs.stream().map(BatchJob::line).toList(), numbered -> {
                BatchJob job = jobs.get(numbered.request());
                BatchResult result = BatchResult.of(numbered.answer());
                if (numbered.answer().ending() != Answer.Ending.REPLIED) {
                    clearUpAfterWorker(outputs.path().resolve(job.name()));
                }
                long millis = numbered.answer().millis();
                progress.finished(job, result, millis);
                String folder = result.status() == BatchResult.Status.SKIPPED ? null : job.name();
                rows.accept(new BatchSummary.Row(job.input().name(), folder, result, millis));
            });
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the batch was stopped");
        }
    }

    /** A worker that was lost leaves the files that it had staged, and perhaps a folder with nothing else. */
    private static void clearUpAfterWorker(Path folder) {
        try {
            StagedFile.removeAbandoned(folder);
            if (!Files.isSymbolicLink(folder)) {
                Files.delete(folder);
            }
        } catch (IOException e) {
            // There is none, or it has the outputs of an earlier batch.
        }
    }
}
