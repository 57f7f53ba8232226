package dev.pipeline.cli.project;

import dev.pipeline.cli.terminal.Invocation;
import dev.pipeline.cli.terminal.UserFile;
import dev.pipeline.engine.evaluate.MemoTable;
import dev.pipeline.engine.graph.Progress;
import dev.pipeline.engine.plan.Plan;
import dev.pipeline.engine.run.Session;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The files of a command that stays: it reads them as they are now, waits for them to change, and keeps the engine warm. */
public final class LiveProject {
    private final ProjectOptions options;
    private final EngineOptions engine;
    private final Invocation invocation;
    private final FileWatch watch = new FileWatch();
    private final Set<Path> pipelineFiles = ConcurrentHashMap.newKeySet();
    private final MemoTable memo = new MemoTable();
    private @Nullable Project project;
    private @Nullable Input bare;

    /** Ctrl-C interrupts the thread that calls this, which should be the one that waits for changes. */
    public LiveProject(ProjectOptions options, EngineOptions engine, Invocation invocation) {
        this.options = options;
        this.engine = engine;
        this.invocation = invocation;
        Runtime.getRuntime().addShutdownHook(new Thread(Thread.currentThread()::interrupt, "pipeline-stop"));
    }

    /** The same one for as long as the pipeline and its plugins are, so that their code stays compiled. */
    public synchronized Project project() {
        if (project == null) {
            dependOn(invocation
                    .terminal()
                    .file(options.file != null ? options.file : Project.DEFAULT_FILE)
                    .path());
            project = new Project(options, invocation, this::dependOn);
        }
        return project;
    }

    /** Without its model. It is read again only when it has changed, since most edits are to the model. */
    public synchronized Input bareProgram(Project of) {
        UserFile input = input(of);
        if (bare == null || !bare.files().get(0).equals(input)) {
            bare = Input.bare(input, Optional.of(of.model(input)).filter(UserFile::exists));
        }
        return bare;
    }

    /** A model file that does not exist yet is an empty one, even if the command line names it. */
    public Input program(Project of) {
        Input input = bareProgram(of);
        return input instanceof Program program ? withModel(program, of) : input;
    }

    /** The same program, with its model as that is now. */
    public Program withModel(Program program, Project of) {
        return program.with(Optional.of(of.model(program.files().get(0))).filter(UserFile::exists), watch::add);
    }

    public Session open(Plan plan, Input program, Progress progress) {
        return engine.open(plan, program, progress, invocation).warmedBy(memo);
    }

    /** For a look at the store, beside the session that does the work. */
    public Session openAside(Plan plan, Program program) {
        Invocation unguarded =
                new Invocation(invocation.terminal(), invocation.registry(), invocation.debug(), Session::open);
        return engine.open(plan, program, Progress.SILENT, unguarded);
    }

    public Set<Path> awaitChange() {
        Set<Path> changed = watch.awaitChange();
        synchronized (this) {
            if (changed.stream().anyMatch(pipelineFiles::contains)) {
                project = null;
            }
            if (bare != null && changed.contains(bare.files().get(0).path())) {
                bare = null;
            }
        }
        return changed;
    }

    private UserFile input(Project of) {
        of.input().ifPresent(input -> {
            watch.add(input.path());
            watch.add(of.model(input).path());
        });
        return of.existingInput();
    }

    private void dependOn(Path file) {
        pipelineFiles.add(file);
        watch.add(file);
    }
}
