package dev.pipeline.cli.command;

import static java.util.Objects.requireNonNull;

import dev.pipeline.cli.project.EngineOptions;
import dev.pipeline.cli.project.FunctionChoice;
import dev.pipeline.cli.project.FunctionNames;
import dev.pipeline.cli.project.Input;
import dev.pipeline.cli.project.ModelOnDisk;
import dev.pipeline.cli.project.Program;
import dev.pipeline.cli.project.Project;
import dev.pipeline.cli.project.ProjectOptions;
import dev.pipeline.cli.terminal.Action;
import dev.pipeline.cli.terminal.ExitStatus;
import dev.pipeline.cli.terminal.Findings;
import dev.pipeline.cli.terminal.Invocation;
import dev.pipeline.cli.terminal.ProgressLine;
import dev.pipeline.cli.terminal.UserFile;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.modelfile.CSnippets;
import dev.pipeline.containers.modelfile.ModelEdit;
import dev.pipeline.containers.modelfile.ModelItem;
import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.plan.Plan;
import dev.pipeline.engine.run.Report;
import dev.pipeline.engine.run.Session;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.engine.yaml.Place;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.patch.PatchFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = "Write a function's C to a file of yours, which then replaces it in Executable.",
        sortOptions = false,
        customSynopsis = "pipeline patch FUNCTION... [OPTIONS]",
        footerHeading = "%nExamples:%n",
        footer = {
            "  $EDITOR $(pipeline patch main --input /usr/bin/gzip)",
            "  pipeline run --target Executable --input /usr/bin/gzip -o gzip"
        })
public final class PatchCommand implements Action {
    private static final int LONGEST_NAME = 100;

    @Parameters(paramLabel = "FUNCTION", arity = "1..*", description = "Its name, or its entry with 0x.")
    List<String> functions = new ArrayList<>();

    /** A file to write. */
    private record Draft(long entry, String identifier, String text) {}

    @Mixin
    ProjectOptions options = new ProjectOptions();

    @Mixin
    EngineOptions engine = new EngineOptions();

    @Override
    public int run(Invocation invocation) {
        Project project = new Project(options, invocation);
        Program program = Input.programOf(project.programWithModelToWrite());
        Plan plan = project.wiring().plan(Kinds.READABLE_C, List.of(Kinds.MODEL));
        try (ProgressLine progress = new ProgressLine(invocation);
                Session session = engine.open(plan, program, progress, invocation)) {
            List<Optional<Draft>> drafts = session.read(Kinds.MODEL, Key.WHOLE)
                    .map(model -> draftsOf(model, program, session))
                    .orElse(List.of(Optional.empty()));
            boolean hasFailed = drafts.contains(Optional.empty());
            List<Report.Finding> findings =
                    new FunctionNames(session, plan).inErrors(session.report().findings());
            invocation
                    .terminal()
                    .err()
                    .print(Findings.condense(program.warnings())
                            + Findings.condense(findings.stream()
                                    .filter(each -> hasFailed
                                            || each.entry().equals(plan.target().id()))
                                    .toList()));
            if (hasFailed) {
                return ExitStatus.SOME_FAILED;
            }
            UserFile model = project.model(program.files().get(0));
            drafts.forEach(draft -> invocation
                    .terminal()
                    .print(create(model, draft.orElseThrow(), program).name() + "\n"));
            return ExitStatus.DONE;
        }
    }

    /** All are checked before any is written. One is empty if the function has no C. */
    private List<Optional<Draft>> draftsOf(Model model, Program program, Session session) {
        Map<Long, Optional<Draft>> drafts = new LinkedHashMap<>();
        for (String function : functions) {
            long entry =
                    FunctionChoice.entryOf(new Node.Scalar(Place.of(function), function), model, program.machine());
            Optional<Draft> draft = session.read(Kinds.READABLE_C, Addresses.key(entry))
                    .map(code -> new Draft(entry, requireNonNull(code.names().get(entry)), PatchFile.of(code)));
            draft.ifPresent(each -> refuseUnfit(function, each, program, model));
            drafts.put(entry, draft);
        }
        return List.copyOf(drafts.values());
    }

    private static void refuseUnfit(String function, Draft draft, Program program, Model model) {
        Optional.ofNullable(program.facts().model().patches().get(draft.entry)).ifPresent(patch -> {
            throw new BadInput(
                    function,
                    "it already has the patch " + patch.name(),
                    "edit that file, or take its `source` out of the model to start again");
        });
        PatchFile.objectionTo(draft.entry, CSnippets.words(draft.text), model).ifPresent(cause -> {
            throw new BadInput(function, "it cannot be patched: " + cause, "choose another function");
        });
    }

    /** Under a name that no file has yet. It goes again if the model cannot be made to name it. */
    private static UserFile create(UserFile model, Draft patch, Program program) {
        String identifier = patch.identifier;
        String stem = "patches/" + identifier.substring(0, Math.min(LONGEST_NAME, identifier.length()));
        String name = IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> stem + (number == 1 ? "" : "-" + number) + ".c")
                .filter(each -> !model.sibling(each).exists())
                .findFirst()
                .orElseThrow();
        UserFile file = model.sibling(name);
        file.prepareToWrite();
        boolean isNamed = false;
        try {
            Files.writeString(file.path(), patch.text, StandardOpenOption.CREATE_NEW);
            try {
                isNamed = new ModelOnDisk(model, program.binary()).update(bytes -> {
                    ModelEdit draft = new ModelEdit(model.name(), bytes);
                    draft.setText(ModelItem.function(patch.entry), "source", Optional.of(name));
                    return draft.bytes();
                });
            } finally {
                if (!isNamed) {
                    Files.delete(file.path());
                }
            }
        } catch (IOException e) {
            throw UserFile.failure(file.name(), "cannot be written", e);
        }
        if (!isNamed) {
            throw new BadInput(model.name(), "it keeps changing", "try again when the other program is done");
        }
        return file;
    }
}
