package dev.pipeline.cli.batch;

import dev.pipeline.cli.batch.BatchResult.Status;
import dev.pipeline.cli.project.EngineOptions;
import dev.pipeline.cli.project.FunctionNames;
import dev.pipeline.cli.project.Input;
import dev.pipeline.cli.project.Project;
import dev.pipeline.cli.project.RemoteOptions;
import dev.pipeline.cli.terminal.Invocation;
import dev.pipeline.cli.terminal.Terminal;
import dev.pipeline.cli.terminal.UserFile;
import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.Diagnostic;
import dev.pipeline.engine.graph.Progress;
import dev.pipeline.engine.plan.Plan;
import dev.pipeline.engine.run.Destination;
import dev.pipeline.engine.run.Report;
import dev.pipeline.engine.run.Selection;
import dev.pipeline.engine.run.Session;
import dev.pipeline.engine.share.SharedRun;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Does for one program after another what {@code run -o DIR/NAME/} would. */
final class BatchLifter {
    /** These speak of the machine and not of the program, so the batch shows each once. */
    private static final Set<String> CACHE_WARNINGS = Set.of("cache-not-written", SharedRun.WARNING);

    private final EngineOptions engine;
    private final RemoteOptions.Sharing sharing;
    private final Invocation invocation;
    private final Plan plan;
    private final Path outputs;

    BatchLifter(BatchCommand batch, Invocation invocation) {
        this.invocation = invocation;
        engine = batch.engine;
        sharing = batch.remote.sharing(invocation.terminal());
        plan = new Project(batch.options, invocation).wiring().plan(batch.kind());
        outputs = batch.outputs(invocation.terminal()).path();
        if (!Files.isDirectory(outputs)) {
            throw new BadInput(outputs.toString(), "the worker's machine does not have this folder", "share it");
        }
    }

    BatchResult lift(BatchJob job) {
        UserFile input = job.input();
        if (!Files.isReadable(input.path())) {
            return BatchResult.without(Status.FAILED, "its worker cannot read it");
        }

        Optional<UserFile> model = modelOf(job.name(), invocation.terminal());
        Input program;
        try {
            program = Input.bare(input, model);
        } catch (BadInput e) {
            return BatchResult.without(Status.SKIPPED, firstLine(e.getMessage()).replace(input.name() + ": ", ""));
        }
        try {
            return produce(model.isPresent() ? Input.load(input, model) : program, job);
        } catch (BadInput e) {
            return BatchResult.without(Status.FAILED, firstLine(e.getMessage()));
        }
    }

    static Optional<UserFile> modelOf(String name, Terminal terminal) {
        return Optional.of(terminal.file(name + ".model.yml")).filter(UserFile::exists);
    }

    static String firstLine(@Nullable String message) {
        return String.valueOf(message).lines().findFirst().orElse("");
    }

    private BatchResult produce(Input program, BatchJob job) {
        try (Session session = engine.open(plan, program, Progress.SILENT, invocation)) {
            Report report =
                    sharing.produce(session, Selection.ALL, new Destination.Folder(outputs.resolve(job.name())));
            List<Diagnostic> diagnostics = new FunctionNames(session, plan)
                    .inErrors(report.findings()).stream()
                            .map(Report.Finding::diagnostic)
                            .toList();
            Map<String, String> warnings = new TreeMap<>();
            diagnostics.stream()
                    .filter(diagnostic -> CACHE_WARNINGS.contains(diagnostic.code()))
                    .forEach(warning -> warnings.put(warning.code(), warning.message()));
            return new BatchResult(
                    report.hasFailures() ? Status.FAILED : Status.OK,
                    diagnostics.stream()
                            .filter(diagnostic -> diagnostic.severity() == Diagnostic.Severity.ERROR)
                            .map(error -> firstLine(error.message()))
                            .findFirst()
                            .orElse(null),
                    report.functions(),
                    report.rows().stream().mapToInt(Report.Row::ran).sum(),
                    report.statistics(),
                    warnings,
                    session.keptFiles().stream()
                            .map(kept -> kept.diagnostic().message())
                            .toList());
        }
    }
}
