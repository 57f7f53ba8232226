package dev.pipeline.cli;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Recompiled libraries in the place of their originals. */
class SharedLibraryTest {
    private static final Path SOURCES = Path.of("src/test/resources/libraries").toAbsolutePath();

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"compile.from=CSVsPromoted", "compile.from=DecompiledC", "compile.level=2", "afl"})
    void eachFileOfAProcessCanBeReplaced(String how) throws Exception {
        library("gcc", "second.c", "libsecond.so");
        library("gcc", "second.c", "late.so");
        library("gcc", "second.c", "preloaded.so", "-DPRELOADED");
        library(
                "g++",
                "first.cpp",
                "libfirst.so",
                "-Wl,--version-script=" + SOURCES.resolve("first.map"),
                "-L" + folder,
                "-lsecond");
        Path program = linkUser();
        List<Ran> expected = runs();
        assertThat(expected.get(0).status()).isZero();
        assertThat(expected).doesNotHaveDuplicates();

        for (String file : List.of("libfirst.so", "libsecond.so", "late.so", "preloaded.so", "user")) {
            if (how.equals("afl")) {
                Afl.require();
            }
            new Shell(folder)
                    .run(List.of(
                            "run",
                            "--target",
                            "Executable",
                            "--input",
                            file,
                            "-o",
                            "new-" + file,
                            how.equals("afl") ? "--flag" : "--set",
                            how))
                    .succeeded();
            Files.move(folder.resolve("new-" + file), folder.resolve(file), REPLACE_EXISTING);
            assertThat(runs()).as(file).isEqualTo(expected);
        }
        Files.delete(program);
        linkUser();
        assertThat(runs()).as("linked against the new libraries").isEqualTo(expected);
    }

    private Path linkUser() throws Exception {
        return Gcc.buildWith(
                "g++",
                SOURCES.resolve("user.cpp"),
                folder.resolve("user"),
                "-O2",
                "-L" + folder,
                "-lfirst",
                "-lsecond");
    }

    private List<Ran> runs() throws Exception {
        Path script = folder.resolve("run");
        Files.writeString(script, "#!/bin/sh\nLD_LIBRARY_PATH=. LD_PRELOAD=$1 exec ./user\n");
        assertThat(script.toFile().setExecutable(true)).isTrue();
        return List.of(Ran.of(script), Ran.of(script, "./preloaded.so"));
    }

    private void library(String compiler, String source, String name, String... flags) throws Exception {
        Gcc.buildWith(
                compiler,
                SOURCES.resolve(source),
                folder.resolve(name),
                Stream.concat(Stream.of("-O2", "-s", "-shared", "-fPIC", "-Wl,-soname," + name), Stream.of(flags))
                        .toArray(String[]::new));
    }
}
