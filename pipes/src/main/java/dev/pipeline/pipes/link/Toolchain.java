package dev.pipeline.pipes.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pipeline.containers.elf.ElfFile;
import dev.pipeline.containers.model.Model;
import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.TargetFailure;
import dev.pipeline.engine.store.Digest;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.Architectures;
import dev.pipeline.pipes.arch.Linkable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** The system's C compiler, linker and C library, which build the runtime and join it to the objects. */
public final class Toolchain {
    private static final List<String> COMPILE =
            List.of("-c", "-O2", "-fPIE", "-pthread", "-fasynchronous-unwind-tables", "-fno-stack-protector");
    private static final List<String> LINK = List.of(
            "-nostartfiles",
            "-pthread",
            "-fuse-ld=bfd",
            "-Wl,-T,addition.ld,-z,now,-z,defs,-z,text,-z,norelro,-z,nocopyreloc,--eh-frame-hdr,--hash-style=gnu,--build-id=none",
            "-Wl,--as-needed",
            "-o",
            "addition");
    private static final List<String> PROGRAMS = List.of("as", "cc", "ld.bfd");

    /** A line in which a compiler driver shows a command. */
    private static final Pattern COMMAND = Pattern.compile("(?m)^ \"?(/[^\\s\"]+)");

    /** In the place of a product's name: what the program prints. */
    private static final String PRINTED = "-";

    private record Outcome(int status, String output) {}

    private final List<Path> searchPath;

    /** The platform, if this machine's own tools do not build for it. */
    private final Optional<Linkable> foreign;

    private final List<String> flags;

    public Toolchain(String path) {
        this(path, Optional.empty(), List.of());
    }

    private Toolchain(String path, Optional<Linkable> foreign, List<String> flags) {
        searchPath = Stream.of(path.split(File.pathSeparator, -1)).map(Path::of).toList();
        this.foreign = foreign;
        this.flags = flags;
    }

    public static Toolchain ofEnvironment() {
        return new Toolchain(System.getenv().getOrDefault("PATH", ""));
    }

    public static Toolchain of(Linkable platform) {
        boolean isOwn =
                platform.triple().startsWith(System.getProperty("os.arch").replace("amd64", "x86_64"));
        return new Toolchain(
                System.getenv().getOrDefault("PATH", ""),
                Optional.of(platform).filter(unused -> !isOwn),
                platform.compilerFlags());
    }

    public static Toolchain of(Inputs inputs) {
        return of(Architectures.of(inputs.read(Kinds.MODEL, Key.WHOLE, Model.LAYOUT, ""))
                .linkable());
    }

    /** Of every platform's, since a pass is asked for it before it has read a program. */
    public static String digestOfAll() {
        return Architectures.all().stream()
                .map(Architecture::platform)
                .filter(Linkable.class::isInstance)
                .map(platform -> of((Linkable) platform).digest())
                .collect(Collectors.joining(" "));
    }

    /** Of whatever is there: what is missing is reported only by a run that has to link. */
    public String digest() {
        Stream<Path> programs = PROGRAMS.stream().flatMap(name -> find(name).stream());
        // A wrapper such as ccache's stays the same when the compiler behind it changes, so ask what would really run.
        String commands = outputOf("cc", "-###", "-S", "-x", "c", "/dev/null", "-o", "/dev/null");
        Stream<Path> compilers = COMMAND.matcher(commands).results().map(command -> Path.of(command.group(1)));
        return Digest.of(commands.getBytes(UTF_8)) + " "
                + Stream.of(programs, compilers, library("libc.so.6").stream())
                        .flatMap(files -> files)
                        .map(Toolchain::checksum)
                        .collect(Collectors.joining(" "));
    }

    public void requireComplete() {
        PROGRAMS.forEach(this::require);
        if (library("libc.so").isEmpty()) {
            throw missing(
                    nameOf("cc") + " finds no C library to link with",
                    "libc6-dev"
                            + foreign.map(platform -> "-" + platform.debianName() + "-cross")
                                    .orElse(""));
        }
    }

    /** An object for each C file. */
    public List<byte[]> compile(SortedMap<String, byte[]> files, String... moreFlags) {
        List<String> sources = namesEndingIn(".c", files);
        return build(
                "cc",
                Stream.of(COMPILE, List.of(moreFlags), sources)
                        .flatMap(List::stream)
                        .toList(),
                files,
                sources.stream().map(name -> name.replace(".c", ".o")).toList());
    }

    /**
     * Assembles the runtime, and links it and any objects among its files with the program's objects.
     *
     * @param libraries those that the objects may need beside the C library, if this machine has them
     */
    ElfFile link(String form, SortedMap<String, byte[]> runtime, List<byte[]> objects, List<String> libraries) {
        SortedMap<String, byte[]> files = new TreeMap<>(runtime);
        StringBuilder names = new StringBuilder();
        for (int i = 0; i < objects.size(); i++) {
            files.put(i + ".o", objects.get(i));
            names.append(i).append(".o\n");
        }
        files.put("objects", names.toString().getBytes(UTF_8));
        List<String> sources = new ArrayList<>(LINK);
        sources.add(form);
        sources.addAll(namesEndingIn(".S", runtime));
        sources.addAll(namesEndingIn(".o", runtime));
        sources.addAll(List.of("-Wl,@objects", "-lm"));
        libraries.stream()
                .filter(name -> !name.matches("lib[cm]\\.so.*|ld-.*|-.*"))
                .flatMap(name -> library(name).stream())
                .forEach(file -> sources.add(file.toString()));
        return ElfFile.parse(run("cc", sources, files, "addition"));
    }

    /** The name and the type letter of each of an object's global symbols. */
    public List<String[]> symbolsOf(byte[] object) {
        return new String(run("nm", List.of("-gP", "object.o"), Map.of("object.o", object), PRINTED), UTF_8)
                .lines()
                .map(row -> row.split(" ", -1))
                .filter(row -> row.length > 1)
                .toList();
    }

    public byte[] run(String program, List<String> arguments, Map<String, byte[]> files, String product) {
        return build(program, arguments, files, List.of(product)).get(0);
    }

    private static List<String> namesEndingIn(String suffix, SortedMap<String, byte[]> files) {
        return files.keySet().stream().filter(name -> name.endsWith(suffix)).toList();
    }

    /** Runs a program in a temporary folder of these files, and reads its products. */
    private List<byte[]> build(
            String program, List<String> arguments, Map<String, byte[]> files, List<String> products) {
        try {
            Path folder = Files.createTempDirectory("pipeline-link");
            try {
                for (Map.Entry<String, byte[]> file : files.entrySet()) {
                    Files.write(folder.resolve(file.getKey()), file.getValue());
                }
                Outcome outcome = run(
                        require(program),
                        Stream.concat(program.equals("cc") ? flags.stream() : Stream.empty(), arguments.stream())
                                .toList(),
                        folder);
                if (outcome.status() != 0) {
                    throw new TargetFailure(
                            program + " failed with status " + outcome.status() + ":\n" + errorsIn(outcome.output()));
                }
                List<byte[]> built = new ArrayList<>();
                for (String product : products) {
                    built.add(
                            product.equals(PRINTED)
                                    ? outcome.output().getBytes(UTF_8)
                                    : Files.readAllBytes(folder.resolve(product)));
                }
                return built;
            } finally {
                delete(folder);
            }
        } catch (IOException failure) {
            throw new TargetFailure("cannot link in the temporary folder: " + failure);
        }
    }

    /** Warnings would crowd them out. */
    private static String errorsIn(String output) {
        List<String> lines = output.lines().toList();
        int first = IntStream.range(0, lines.size())
                .filter(i -> lines.get(i).matches("(?!collect2|clang).*error: .*"))
                .findFirst()
                .orElse(0);
        return lines.stream().skip(first).limit(20).collect(Collectors.joining("\n"));
    }

    /** The compiler echoes the name of a library that it cannot find. */
    private Optional<Path> library(String name) {
        return Optional.of(Path.of(outputOf("cc", "-print-file-name=" + name).strip()))
                .filter(path -> path.isAbsolute() && Files.isRegularFile(path));
    }

    /** What a program on the PATH prints, whatever its status. Nothing, if it is not installed. */
    public String outputOf(String program, String... arguments) {
        return find(program)
                .map(file -> run(file, List.of(arguments), file.getParent()).output())
                .orElse("");
    }

    private static Outcome run(Path program, List<String> arguments, @Nullable Path folder) {
        List<String> command = new ArrayList<>(List.of(program.toString()));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        // Variables such as CPATH and LD_RUN_PATH would change the result behind the cache's back.
        builder.environment().keySet().retainAll(Set.of("PATH", "TMPDIR"));
        try {
            Process process =
                    builder.directory(folder == null ? null : folder.toFile()).start();
            try (InputStream output = process.getInputStream()) {
                String text = new String(output.readAllBytes(), UTF_8);
                return new Outcome(process.onExit().join().exitValue(), text);
            }
        } catch (IOException failure) {
            throw new BadInput(program.toString(), "cannot be run: " + failure.getMessage(), "install it again");
        }
    }

    private String nameOf(String program) {
        return foreign.map(platform -> platform.toolPrefix() + "-" + (program.equals("cc") ? "gcc" : program))
                .orElse(program);
    }

    private Path require(String program) {
        return find(program)
                .orElseThrow(() -> missing(
                        nameOf(program) + " is not on the PATH",
                        (program.equals("cc") || foreign.isPresent() ? "gcc" : "binutils")
                                + foreign.map(platform -> "-" + platform.toolPrefix())
                                        .orElse("")));
    }

    Optional<Path> find(String program) {
        return searchPath.stream()
                .map(folder -> folder.resolve(nameOf(program)).toAbsolutePath())
                .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path))
                .findFirst();
    }

    /** A checksum is enough to notice an upgrade, and takes a few milliseconds. */
    static String checksum(Path file) {
        try {
            byte[] content = Files.readAllBytes(file);
            CRC32 checksum = new CRC32();
            checksum.update(content);
            return content.length + ":" + checksum.getValue();
        } catch (IOException unreadable) {
            return "unreadable";
        }
    }

    private static void delete(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
        }
        Files.delete(folder);
    }

    private static BadInput missing(String cause, String debianPackage) {
        return new BadInput("link", cause, "install it; on Debian and Ubuntu:  apt install " + debianPackage);
    }
}
