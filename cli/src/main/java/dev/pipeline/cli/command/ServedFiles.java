package dev.pipeline.cli.command;

import dev.pipeline.cli.project.FunctionNames;
import dev.pipeline.cli.project.Input;
import dev.pipeline.cli.project.LiveProject;
import dev.pipeline.cli.project.Program;
import dev.pipeline.cli.project.Project;
import dev.pipeline.cli.report.CauseText;
import dev.pipeline.cli.serve.Snapshot;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.model.UserModel;
import dev.pipeline.containers.modelfile.Machine;
import dev.pipeline.containers.modelfile.Surroundings;
import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.graph.Progress;
import dev.pipeline.engine.plan.Plan;
import dev.pipeline.engine.plan.Stage;
import dev.pipeline.engine.run.Destination;
import dev.pipeline.engine.run.Forecaster.Forecast;
import dev.pipeline.engine.run.Report;
import dev.pipeline.engine.run.Selection;
import dev.pipeline.engine.run.Session;
import dev.pipeline.kinds.Kinds;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The project and the program as the explorer sees them. */
record ServedFiles(LiveProject live, Project project, Program loaded, List<String> digests) implements Snapshot {
    static ServedFiles of(LiveProject live, Project project, Input input) {
        if (!(input instanceof Program loaded)) {
            throw new BadInput(
                    input.files().get(0).name(),
                    "is LLVM IR, and the explorer shows machine code",
                    "pass --input a program");
        }
        for (Kind<?> needed : List.of(Kinds.MODEL, Kinds.CFG)) {
            if (project.wiring().stages().stream()
                    .noneMatch(stage -> stage.contract().to().equals(needed))) {
                throw new BadInput(
                        project.name(),
                        "the explorer shows machine code, and no entry yields " + needed.name(),
                        "use a pipeline that has import-binary and collect-cfg");
            }
        }
        List<String> digests =
                loaded.supplied().stream().map(each -> each.digest().toString()).toList();
        return new ServedFiles(live, project, loaded, digests);
    }

    @Override
    public String programName() {
        return loaded.name();
    }

    @Override
    public Image program() {
        return loaded.binary();
    }

    @Override
    public Machine machine() {
        return loaded.machine();
    }

    @Override
    public UserModel facts() {
        return loaded.facts().model();
    }

    @Override
    public Surroundings surroundings() {
        return loaded.surroundingsOf(project.model(loaded.files().get(0)), unused -> {});
    }

    @Override
    public Path modelFile() {
        return project.model(loaded.files().get(0)).path();
    }

    @Override
    public String modelName() {
        return project.model(loaded.files().get(0)).name();
    }

    @Override
    public List<Stage> stages() {
        return project.wiring().stages();
    }

    @Override
    public boolean isLike(Snapshot other) {
        return other instanceof ServedFiles that
                && project.equals(that.project)
                && digests.equals(that.digests)
                && loaded.warnings().equals(that.loaded.warnings());
    }

    @Override
    public Session open(Progress progress) {
        return live.open(plan(), loaded, progress);
    }

    @Override
    public List<Report.Finding> findings(Session session) {
        List<Report.Finding> findings = new ArrayList<>(loaded.warnings());
        findings.addAll(
                new FunctionNames(session, plan()).inErrors(session.report().findings()));
        return findings;
    }

    @Override
    public Map<String, Prospect> forecast(Session session) {
        CauseText words = new CauseText(new FunctionNames(session, plan()));
        Destination nowhere = new Destination.Printed(OutputStream.nullOutputStream());
        Map<String, Prospect> prospects = new HashMap<>();
        try (Session dry = live.openAside(plan(), loaded)) {
            for (Forecast.Row row :
                    dry.forecast(Selection.ALL, nowhere, Set.of()).rows()) {
                List<Outlook> others = Stream.concat(row.will().entrySet().stream(), row.may().entrySet().stream())
                        .map(each -> new Outlook(
                                each.getKey(), each.getValue(), words.shared(each.getValue(), each.getKey())))
                        .toList();
                prospects.put(row.entry(), new Prospect(row.reused(), others));
            }
        }
        return prospects;
    }

    /** Every entry. Erasure only tells the store what to evict first, so entries that no run could combine are fine. */
    private Plan plan() {
        Stage flow = stages().stream()
                .filter(stage -> stage.contract().to().equals(Kinds.CFG))
                .findFirst()
                .orElseThrow();
        return new Plan(stages(), flow, Map.of());
    }
}
