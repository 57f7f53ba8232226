package dev.pipeline.cli.diff;

import static java.util.Objects.requireNonNull;

import dev.pipeline.cli.diff.Comparison.Analysed;
import dev.pipeline.cli.project.EngineOptions;
import dev.pipeline.cli.project.FunctionNames;
import dev.pipeline.cli.project.Input;
import dev.pipeline.cli.project.Program;
import dev.pipeline.cli.project.Project;
import dev.pipeline.cli.project.ProjectOptions;
import dev.pipeline.cli.terminal.Action;
import dev.pipeline.cli.terminal.ExitStatus;
import dev.pipeline.cli.terminal.Findings;
import dev.pipeline.cli.terminal.Invocation;
import dev.pipeline.cli.terminal.ProgressLine;
import dev.pipeline.cli.terminal.Terminal;
import dev.pipeline.cli.terminal.UserFile;
import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.matching.Matches;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.Diagnostic;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.plan.Plan;
import dev.pipeline.engine.plan.Wiring;
import dev.pipeline.engine.run.Report;
import dev.pipeline.engine.run.Session;
import dev.pipeline.kinds.Kinds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Match the functions of two builds, and show what changed as C.",
        sortOptions = false,
        customSynopsis = "pipeline diff OLD NEW [--json] [--model FILE] [--write-model FILE] [OPTIONS]",
        footerHeading = "%nExamples:%n",
        footer = {
            "  pipeline diff old/gzip new/gzip",
            "  pipeline diff old/gzip new/gzip --model gzip.yml --write-model new.yml"
        })
public final class DiffCommand implements Action {
    private static final List<Kind<?>> MATCHING =
            List.of(Kinds.REFERENCES, Kinds.STRINGS, Kinds.FINGERPRINTS, Kinds.MATCHES);

    @Parameters(index = "0", paramLabel = "OLD", description = "The older build, which the model is for.")
    String older = "";

    @Parameters(index = "1", paramLabel = "NEW", description = "The newer build.")
    String newer = "";

    @Option(names = "--json", description = "Print the matches as JSON, and no C.")
    boolean json;

    @Option(
            names = "--write-model",
            paramLabel = "FILE",
            description = "Write OLD's facts at NEW's addresses to this new file.")
    @Nullable
    String writeModel;

    @Mixin
    ProjectOptions options = new ProjectOptions();

    @Mixin
    EngineOptions engine = new EngineOptions();

    private final List<Report.Finding> errors = new ArrayList<>();

    @Override
    public int run(Invocation invocation) {
        Terminal terminal = invocation.terminal();
        Optional<UserFile> written = Optional.ofNullable(writeModel).map(terminal::file);
        written.filter(UserFile::exists).ifPresent(file -> {
            throw new BadInput(file.name(), "it exists, and a model is never overwritten", "name a new file");
        });
        Project project = new Project(options, invocation);
        Program old = Input.programOf(project.program(terminal.file(older)));
        Program bare = old.loadLikewise(terminal.file(newer));
        Wiring wiring = project.wiringWith(MATCHING);
        Optional<Analysed> before = ask(wiring, Kinds.FINGERPRINTS, old, invocation, session -> analysed(old, session));
        Optional<Comparison> compared = before.flatMap(first -> ask(
                wiring,
                Kinds.MATCHES,
                bare.comparedWith(first.fingerprints()),
                invocation,
                session -> analysed(bare, session)
                        .flatMap(second -> session.read(Kinds.MATCHES, Key.WHOLE)
                                .map(matches -> new Comparison(first, second, matches)))));
        compared.ifPresent(comparison -> answer(comparison, project, written, invocation));
        terminal.err().print(Findings.condense(old.warnings()) + Findings.condense(errors));
        return errors.isEmpty() ? ExitStatus.DONE : ExitStatus.SOME_FAILED;
    }

    private void answer(Comparison comparison, Project project, Optional<UserFile> written, Invocation invocation) {
        Terminal terminal = invocation.terminal();
        Program old = comparison.older().program();
        Program bare = comparison.newer().program();
        UserFile source = project.model(old.files().get(0));
        UserFile place = written.orElse(source);
        CarriedModel carried = new CarriedModel(
                comparison,
                source,
                place,
                new PrototypeCheck(
                        comparison,
                        (program, entries) -> ask(
                                        project.wiring(),
                                        Kinds.PROTOTYPE,
                                        program,
                                        invocation,
                                        session -> Optional.of(session.readAll(Kinds.PROTOTYPE, keysOf(entries))))
                                .orElse(Map.of())));
        Program current =
                old.facts().document().pairs("the model").isEmpty() ? bare : bare.withModel(place, carried.bytes());
        written.ifPresent(file -> {
            create(file, carried.bytes());
            carried.leftOut().forEach(fact -> terminal.err().println(Terminal.printable("not carried: " + fact)));
        });
        if (json) {
            terminal.print(comparison.asJson());
            return;
        }
        terminal.print(comparison.summary());
        List<Matches.Pair> changed = comparison.changed();
        if (!changed.isEmpty()) {
            Map<Key, CFunction> from = readableC(
                    project, old, changed.stream().map(Matches.Pair::older).toList(), invocation);
            Map<Key, CFunction> to = readableC(
                    project, current, changed.stream().map(Matches.Pair::newer).toList(), invocation);
            changed.stream()
                    .filter(pair -> from.containsKey(Addresses.key(pair.older()))
                            && to.containsKey(Addresses.key(pair.newer())))
                    .forEach(pair -> terminal.print(new CDiff(comparison, pair)
                            .of(
                                    requireNonNull(from.get(Addresses.key(pair.older()))),
                                    requireNonNull(to.get(Addresses.key(pair.newer()))))));
        }
    }

    private Map<Key, CFunction> readableC(Project project, Program program, List<Long> entries, Invocation invocation) {
        return ask(
                        project.wiring(),
                        Kinds.READABLE_C,
                        program,
                        invocation,
                        session -> Optional.of(session.readAll(Kinds.READABLE_C, keysOf(entries))))
                .orElse(Map.of());
    }

    /** In a session of its own. It gives nothing if a target that it needs fails. */
    private <R> Optional<R> ask(
            Wiring wiring,
            Kind<?> kind,
            Program program,
            Invocation invocation,
            Function<Session, Optional<R>> question) {
        Plan plan = wiring.plan(kind, List.of(Kinds.MODEL));
        try (ProgressLine progress = new ProgressLine(invocation);
                Session session = engine.open(plan, program, progress, invocation)) {
            Optional<R> answer = question.apply(session);
            new FunctionNames(session, plan)
                    .inErrors(session.report().findings()).stream()
                            .filter(finding -> finding.diagnostic().severity() == Diagnostic.Severity.ERROR)
                            .forEach(errors::add);
            return answer;
        }
    }

    private static Optional<Analysed> analysed(Program program, Session session) {
        return session.read(Kinds.MODEL, Key.WHOLE)
                .flatMap(model -> session.read(Kinds.FINGERPRINTS, Key.WHOLE)
                        .map(prints -> new Analysed(program, model, prints)));
    }

    private static List<Key> keysOf(List<Long> entries) {
        return entries.stream().map(Addresses::key).toList();
    }

    private static void create(UserFile file, byte[] bytes) {
        file.prepareToWrite();
        try {
            Files.write(file.path(), bytes, StandardOpenOption.CREATE_NEW);
        } catch (IOException e) {
            throw UserFile.failure(file.name(), "cannot be written", e);
        }
    }
}
