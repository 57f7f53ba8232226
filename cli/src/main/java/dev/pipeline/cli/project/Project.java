package dev.pipeline.cli.project;

import dev.pipeline.cli.build.Build;
import dev.pipeline.cli.terminal.Invocation;
import dev.pipeline.cli.terminal.Terminal;
import dev.pipeline.cli.terminal.UserFile;
import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.definition.Definition;
import dev.pipeline.engine.definition.Entry;
import dev.pipeline.engine.definition.Registry;
import dev.pipeline.engine.plan.Wiring;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The checked pipeline of one command, and the files that go with it. */
public final class Project {
    public static final String DEFAULT_FILE = "pipeline.yml";

    private final ProjectOptions options;
    private final Terminal terminal;
    private final Optional<UserFile> file;
    private final List<UserFile> needed = new ArrayList<>();
    private final Definition definition;
    private final Wiring wiring;
    private final Registry registry;

    public Project(ProjectOptions options, Invocation invocation) {
        this(options, invocation, file -> {});
    }

    /** @param dependsOn as in {@link PipelineFile#read} */
    public Project(ProjectOptions options, Invocation invocation, Consumer<Path> dependsOn) {
        this.options = options;
        terminal = invocation.terminal();
        file = chosen(options.file, DEFAULT_FILE);
        file.ifPresent(needed::add);
        PipelineFile written = PipelineFile.read(
                file, invocation, dependsOn.andThen(path -> needed.add(new UserFile(path.toString(), path))));
        Definition read = written.definition();
        for (String setting : options.settings) {
            read = read.with(setting);
        }
        definition = read;
        registry = written.registry();
        wiring = Wiring.check(definition, registry, options.flags);
    }

    public Wiring wiring() {
        return wiring;
    }

    /** With the built-in entry for each of these kinds that the user's pipeline does not yield, at its end. */
    public Wiring wiringWith(List<Kind<?>> kinds) {
        List<Entry> entries = new ArrayList<>(definition.entries());
        for (Kind<?> kind : kinds) {
            if (wiring.stages().stream()
                    .noneMatch(stage -> stage.contract().to().equals(kind))) {
                PipelineFile.builtIn().entries().stream()
                        .filter(entry -> entry.to().text("a kind").equals(kind.name()))
                        .forEach(entries::add);
            }
        }
        return entries.size() == definition.entries().size()
                ? wiring
                : Wiring.check(
                        new Definition(definition.file(), definition.input(), definition.plugins(), entries),
                        registry,
                        options.flags);
    }

    /** Empty for the built-in pipeline. */
    public Optional<UserFile> file() {
        return file;
    }

    /** The pipeline's file, its plugins and the files of its commands. */
    public List<UserFile> files() {
        return List.copyOf(needed);
    }

    public String name() {
        return definition.file();
    }

    /** The program's file, if the command line or the pipeline names one. */
    public Optional<UserFile> input() {
        if (options.input != null) {
            return Optional.of(terminal.file(options.input));
        }
        Optional<UserFile> base = file.or(() -> Build.home()
                .map(home -> terminal.file(home.resolve(DEFAULT_FILE).toString())));
        return definition.input().flatMap(input -> base.map(pipeline -> pipeline.sibling(input.value())));
    }

    /** Reads and checks the program and its model. */
    public Input program() {
        return program(existingInput());
    }

    /** The same for a command that makes the model file if it is missing, even one that the command line names. */
    public Input programWithModelToWrite() {
        UserFile input = existingInput();
        return Input.load(input, Optional.of(model(input)).filter(UserFile::exists));
    }

    /** Where the program's model is, or would be. */
    public UserFile model(UserFile input) {
        return terminal.file(
                options.model != null ? options.model : input.path().getFileName() + ".model.yml");
    }

    /** One that the command line names in another way than by {@code --input}. */
    public Input program(UserFile input) {
        return Input.load(input, Optional.of(model(input)).filter(file -> options.model != null || file.exists()));
    }

    UserFile existingInput() {
        UserFile input = input().orElseThrow(() -> new BadInput(
                name(), "no program is named", "pass --input PROGRAM, or put 'input: PROGRAM' in the pipeline"));
        if (options.input == null && !input.exists()) {
            throw definition
                    .input()
                    .orElseThrow()
                    .error(
                            "the input " + input.name() + " does not exist",
                            "'input:' is relative to the pipeline file; correct it, or pass --input PROGRAM");
        }
        return input;
    }

    private Optional<UserFile> chosen(@Nullable String named, String byDefault) {
        return named != null
                ? Optional.of(terminal.file(named))
                : Optional.of(terminal.file(byDefault)).filter(UserFile::exists);
    }
}
