package dev.pipeline.pipes.link;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pipeline.engine.BadInput;
import dev.pipeline.pipes.arch.Linkable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The runtime of the installed AFL++. We ship none, since each version's fork server and maps differ. */
record AflRuntime(List<Path> folders) {
    /** The linker script knows the object by this name. */
    static final String FILE = "afl-compiler-rt.o";

    /** Where an ELF header has the instruction set. */
    private static final int MACHINE = 18;

    /** In {@code AFL_PATH} if that is set; else beside {@code afl-fuzz}, as in a build tree, or where it installs to. */
    static AflRuntime in(Map<String, String> environment) {
        String chosen = environment.getOrDefault("AFL_PATH", "");
        if (!chosen.isEmpty()) {
            return new AflRuntime(List.of(Path.of(chosen)));
        }
        return new AflRuntime(new Toolchain(environment.getOrDefault("PATH", ""))
                .find("afl-fuzz").stream()
                        .map(AflRuntime::resolved)
                        .flatMap(fuzzer ->
                                Stream.of(".", "../lib/afl", "../lib64/afl").map(fuzzer::resolveSibling))
                        .toList());
    }

    /** Objects hold none of the program's data and none of its functions' names, so these can only be symbols. */
    static boolean isNeededBy(byte[] object) {
        String text = new String(object, ISO_8859_1);
        return text.contains("__afl_") || text.contains("__cmplog_");
    }

    String digest() {
        return find().map(Toolchain::checksum).orElse("");
    }

    byte[] read(int machine, Linkable platform) {
        Path file = find().orElseThrow(() -> unusable("which is neither in AFL_PATH nor installed with afl-fuzz"));
        try {
            byte[] object = Files.readAllBytes(file);
            if (object.length > MACHINE + 1
                    && object[0] == 0x7f
                    && Bytes.view(object).getChar(MACHINE) != machine) {
                throw new BadInput(
                        "link",
                        file + " is built for another CPU than the program",
                        "set AFL_PATH to the folder of one that fits, such as usr/lib/afl in Debian's package afl++:"
                                + platform.debianName());
            }
            return object;
        } catch (IOException failure) {
            throw unusable("and " + file + " cannot be read");
        }
    }

    private Optional<Path> find() {
        return folders.stream()
                .map(folder -> folder.resolve(FILE))
                .filter(Files::isRegularFile)
                .findFirst();
    }

    private static Path resolved(Path program) {
        try {
            return program.toRealPath();
        } catch (IOException gone) {
            return program;
        }
    }

    private static BadInput unusable(String cause) {
        return new BadInput(
                "link",
                "instrumented code needs AFL++'s " + FILE + ", " + cause,
                "set AFL_PATH to its folder, or unset that and install AFL++; on Debian and Ubuntu:  apt install afl++");
    }
}
