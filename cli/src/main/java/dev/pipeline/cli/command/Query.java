package dev.pipeline.cli.command;

import static java.util.Objects.requireNonNull;

import dev.pipeline.cli.project.EngineOptions;
import dev.pipeline.cli.project.FunctionNames;
import dev.pipeline.cli.project.Program;
import dev.pipeline.cli.project.Project;
import dev.pipeline.cli.project.ProjectOptions;
import dev.pipeline.cli.terminal.Action;
import dev.pipeline.cli.terminal.ExitStatus;
import dev.pipeline.cli.terminal.Findings;
import dev.pipeline.cli.terminal.Invocation;
import dev.pipeline.cli.terminal.ProgressLine;
import dev.pipeline.containers.model.Model;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.plan.Plan;
import dev.pipeline.engine.run.Report;
import dev.pipeline.engine.run.Session;
import dev.pipeline.kinds.Kinds;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that asks the analyses about the program, and prints the answer. */
abstract class Query implements Action {
    @Option(names = "--json", description = "Print JSON instead of a table.")
    boolean json;

    @Mixin
    ProjectOptions options = new ProjectOptions();

    @Mixin
    EngineOptions engine = new EngineOptions();

    /**
     * @param kinds the last is the target, and each is taken from the built-in pipeline if the user's lacks it
     * @param answer gives nothing if a target that it needs has failed
     */
    int ask(
            Project project,
            Program program,
            List<Kind<?>> kinds,
            Invocation invocation,
            BiFunction<Model, Session, Optional<String>> answer) {

        Plan plan = project.wiringWith(kinds).plan(kinds.get(kinds.size() - 1), List.of(Kinds.MODEL));
        Optional<String> text;
        Report report;
        List<Report.Finding> findings;
        try (ProgressLine progress = new ProgressLine(invocation);
                Session session = engine.open(plan, program, progress, invocation)) {
            text = session.read(Kinds.MODEL, Key.WHOLE).flatMap(model -> answer.apply(model, session));
            report = session.report();
            findings = new FunctionNames(session, plan).inErrors(report.findings());
        }
        invocation.terminal().err().print(Findings.condense(program.warnings()) + Findings.condense(findings));
        invocation.terminal().print(text.orElse(json ? "[]\n" : ""));
        return report.hasFailures() ? ExitStatus.SOME_FAILED : ExitStatus.DONE;
    }

    static String nameOf(long entry, Model model) {
        return requireNonNull(model.functions().get(entry)).name();
    }
}
