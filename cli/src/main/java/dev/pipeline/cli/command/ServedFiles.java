package dev.pipeline.cli.command;

import dev.pipeline.cli.project.FunctionNames;
import dev.pipeline.cli.project.Input;
import dev.pipeline.cli.project.LiveProject;
import dev.pipeline.cli.project.Program;
import dev.pipeline.cli.project.Project;
import dev.pipeline.cli.report.CauseText;
import dev.pipeline.cli.serve.state.Snapshot;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.modelfile.Machine;
import dev.pipeline.containers.modelfile.ModelFile;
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
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The project and the program as the explorer sees them. */
record ServedFiles(
        LiveProject live,
        Project project,
        Program loaded,
        List<Stage> stages,
        List<String> digests,
        Optional<Fault> fault)
        implements Snapshot {
    /** The files as they are now. Each that is broken is stood in for, so that an edit to another still shows. */
    static ServedFiles now(LiveProject live, Optional<ServedFiles> last) {
        List<Fault> faults = new ArrayList<>();
        Project project;
        try {
            project = live.project();
            of(live, project, live.bareProgram(project), Optional.empty());
        } catch (RuntimeException broken) {
            project = last.orElseThrow(() -> broken).project;
            faults.add(new Fault(broken, "the last pipeline and program that were good"));
        }
        Input program;
        try {
            program = faults.isEmpty() ? live.program(project) : live.withModel(last.orElseThrow().loaded, project);
        } catch (BadInput broken) {
            Optional<Program> good = last.map(ServedFiles::loaded)
                    .filter(before -> !before.facts().equals(ModelFile.NONE));
            program = good.isPresent() ? good.get() : ((Program) live.bareProgram(project)).withoutFacts();
            faults.add(new Fault(
                    broken, good.isPresent() ? "the last model that was good" : "the program without its model"));
        }
        return of(live, project, program, faults.stream().findFirst());
    }

    private static ServedFiles of(LiveProject live, Project project, Input input, Optional<Fault> fault) {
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
        return new ServedFiles(
                live,
                project,
                loaded,
                project.wiringWith(List.of(Kinds.REFERENCES, Kinds.STRINGS)).stagesWithOptionalReads(),
                digests,
                fault);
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
    public ModelFile facts() {
        return loaded.facts();
    }

    @Override
    public String programDigest() {
        return loaded.image().digest().toString();
    }

    @Override
    public ModelFile read(byte[] model) {
        return ModelFile.read(
                modelName(),
                model,
                program(),
                machine(),
                loaded.surroundingsOf(project.model(loaded.files().get(0)), unused -> {}));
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
