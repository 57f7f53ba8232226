package dev.pipeline.cli.project;

import dev.pipeline.cli.terminal.UserFile;
import dev.pipeline.containers.format.RawImage;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.matching.Fingerprints;
import dev.pipeline.containers.model.UserModel;
import dev.pipeline.containers.modelfile.Machine;
import dev.pipeline.containers.modelfile.ModelFile;
import dev.pipeline.containers.modelfile.Surroundings;
import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.graph.Supplied;
import dev.pipeline.engine.plan.Plan;
import dev.pipeline.engine.plan.Stage;
import dev.pipeline.engine.run.Report;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.engine.yaml.Yaml;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.Architectures;
import dev.pipeline.pipes.arch.CallingConvention;
import dev.pipeline.pipes.arch.Placement;
import dev.pipeline.pipes.link.Linking;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The user's program and model, read once and checked.
 * @param raw how the model has had it loaded, if it has no header
 *
 * @param image the program for the engine, with its digest
 * @param baseline those of an older build, if it is compared with one
 * @param files where they came from, the program first
 */
public record Program(
        Image binary,
        Optional<RawImage> raw,
        Supplied image,
        Machine machine,
        ModelFile facts,
        List<UserFile> files,
        Fingerprints baseline)
        implements Input {

    public static Program load(UserFile input, Optional<UserFile> model) {
        return bare(input, model).with(model, unused -> {});
    }

    /** Without its model, which is read only if the file cannot be loaded by itself. */
    static Program bare(UserFile input, Optional<UserFile> model) {
        try {
            return of(input, Optional.empty());
        } catch (BadInput refusal) {
            return of(
                    input,
                    Optional.of(model.map(Program::documentOf)
                            .flatMap(Binaries::rawIn)
                            .orElseThrow(() -> refusal)));
        }
    }

    private static Program of(UserFile input, Optional<RawImage> raw) {
        Binaries.Read read = Binaries.read(input, raw);
        return new Program(
                read.binary(),
                raw,
                read.supplied(),
                machine(Architectures.of(read.binary())),
                ModelFile.NONE,
                List.of(input),
                Fingerprints.NONE);
    }

    private static Node documentOf(UserFile model) {
        return Yaml.parse(model.name(), model.read("a model file", Yaml.MAX_BYTES));
    }

    /** The same program, with a model that is read now.
     *
     * @param reads hears of each header and debug file, even if the model is then refused
     */
    Program with(Optional<UserFile> model, Consumer<Path> reads) {
        Optional<Node> document = model.map(Program::documentOf);
        Optional<RawImage> wanted = document.map(Binaries::rawIn).orElse(raw);
        return (wanted.equals(raw) ? this : of(files.get(0), wanted).comparedWith(baseline))
                .with(model, document, reads);
    }

    private Program with(Optional<UserFile> model, Optional<Node> document, Consumer<Path> reads) {
        Set<UserFile> all = new LinkedHashSet<>(files.subList(0, 1));
        model.ifPresent(all::add);
        Surroundings around = surroundingsOf(
                model.orElse(files.get(0)), reads.andThen(path -> all.add(new UserFile(path.toString(), path))));
        ModelFile read = document.map(parsed -> ModelFile.read(parsed, binary, machine, around))
                .orElseGet(() -> ModelFile.absent(binary, around));
        return new Program(
                binary,
                raw,
                image,
                machine,
                read,
                all.stream().filter(UserFile::exists).toList(),
                baseline);
    }

    /** Another build, without a model. It has no header if this one has none. */
    public Program loadLikewise(UserFile other) {
        return raw.isPresent() ? of(other, raw) : Input.programOf(Input.load(other, Optional.empty()));
    }

    /** Without even the debug information that is found when there is no model. */
    public Program withoutFacts() {
        return new Program(binary, raw, image, machine, ModelFile.NONE, files, baseline);
    }

    public Program comparedWith(Fingerprints older) {
        return new Program(binary, raw, image, machine, facts, files, older);
    }

    /** With a model that is in no file yet. */
    public Program withModel(UserFile place, byte[] model) {
        return new Program(
                binary,
                raw,
                image,
                machine,
                ModelFile.read(place.name(), model, binary, machine, surroundingsOf(place, unused -> {})),
                files,
                baseline);
    }

    public Surroundings surroundingsOf(UserFile model, Consumer<Path> reads) {
        return new Surroundings(
                model.path().toAbsolutePath().resolveSibling("."),
                files.get(0).path(),
                reads,
                Architectures.of(binary).platform().headerFlags());
    }

    @Override
    public List<Supplied> supplied() {
        return supplying(facts.model());
    }

    @Override
    public List<Supplied> suppliedTo(Plan plan) {
        UserModel model = facts.model();
        for (Stage stage : plan.stages()) {
            model = stage.pass() instanceof Linking linking ? linking.withHarnessCalls(model, binary) : model;
        }
        return supplying(model);
    }

    @Override
    public Plan completed(Plan plan) {
        if (facts.model().patches().isEmpty()) {
            return plan;
        }
        Plan full = plan.withOptionalReads().orElse(plan);
        if (full.target().pass() instanceof Linking
                && !full.target().producers().containsKey(Kinds.PATCH.name())) {
            throw new BadInput(
                    files.get(1).name(),
                    "it gives a function a `source`, but no entry above "
                            + full.target().id() + " yields Patch",
                    "add {pipe: compile-patches, from: ReadableC, to: Patch} to the pipeline, after emit-readable-c");
        }
        return full;
    }

    private List<Supplied> supplying(UserModel model) {
        return List.of(
                image,
                Supplied.of(Kinds.USER_MODEL, model),
                Supplied.of(Kinds.DEBUG_INFO, facts.debugInfo()),
                Supplied.of(Kinds.BASELINE, baseline));
    }

    /** No entry made these, so they go by the name of their source. */
    @Override
    public List<Report.Finding> warnings() {
        return facts.warnings().stream()
                .map(warning -> new Report.Finding("model", warning))
                .toList();
    }

    private static Machine machine(Architecture architecture) {
        CallingConvention convention = architecture.convention();
        return new Machine(
                "Code_" + Binaries.cpuOf(architecture),
                usualFirst(convention.maximal().arguments(), convention.argumentRegisters()),
                usualFirst(convention.maximal().returns(), convention.resultRegisters()),
                (function, types) ->
                        Placement.of(function, types, convention).signature(function.isVariadic(), convention),
                architecture.platform().libraryTypes().rows);
    }

    private static List<String> usualFirst(List<String> usual, List<String> allowed) {
        return Stream.concat(usual.stream(), allowed.stream()).distinct().toList();
    }
}
