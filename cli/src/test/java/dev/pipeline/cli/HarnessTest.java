package dev.pipeline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pipeline.containers.elf.ElfFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs that {@code link.harness} makes of a library or a program, under the real AFL++ and without it. */
class HarnessTest {
    private static final Path SOURCES = Path.of("src/test/resources/afl").toAbsolutePath();
    private static final int ABORTED = 128 + 6;

    @TempDir
    Path folder;

    @BeforeAll
    static void needsAfl() {
        Afl.require();
    }

    @ParameterizedTest
    @ValueSource(strings = {"-shared -fPIC", "-DPROGRAM -rdynamic -no-pie"})
    void findsTheCrashInPersistentModeAndRunsFiles(String flags) throws Exception {
        build(flags);
        link(SOURCES.resolve("harness.c").toString()).succeeded();
        Path program = folder.resolve("fuzzer");
        Files.writeString(folder.resolve("good"), "RECORDS!1234");
        Files.writeString(folder.resolve("bad"), "no");
        assertThat(Ran.of(program, "good", "bad", "good")).isEqualTo(new Ran(0, "10 1 60 1\n11 -1 60 1\n12 2 60 2\n"));
        assertThat(Ran.of(program, "absent").status()).isEqualTo(2);

        Afl.Campaign campaign = new Afl(folder).fuzz(program, 200_000, "-c", "0");
        assertThat(Files.readString(folder.resolve("afl.log")))
                .contains("Persistent mode binary detected", "SHARED MEMORY FUZZING");
        assertThat(campaign.crashes()).isNotEmpty();
        assertThat(Ran.of(program, campaign.crashes().get(0).toString()).status())
                .isEqualTo(ABORTED);
    }

    @Test
    void anEditToAHeaderLinksAgainAndAFaultIsNamed() throws Exception {
        build("-shared -fPIC");
        Shell shell = new Shell(folder);
        refused("is not a file");
        shell.write("own.c", "int f(void) {\n return }\n");
        refused("own.c:2");
        shell.write("own.c", "int f(void) { return 0; }\n");
        refused("does not define LLVMFuzzerTestOneInput");
        shell.write("own.c", "int absent(void); int LLVMFuzzerTestOneInput(void) { return absent(); }\n");
        assertThat(link("own.c").err()).contains("absent");

        shell.write(
                "own.c",
                "#include \"word.h\"\nint puts(const char *); int LLVMFuzzerTestOneInput(void) { return puts(WORD); }\n");
        for (String word : List.of("one", "two")) {
            shell.write("word.h", "#define WORD \"" + word + "\"\n");
            link("own.c").succeeded();
            assertThat(Ran.of(folder.resolve("fuzzer"), "own.c")).isEqualTo(new Ran(0, word + "\n"));
        }
    }

    private void refused(String cause) {
        Shell.Result result = link("own.c");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains(cause);
    }

    private void build(String flags) throws Exception {
        Path named = Gcc.build(SOURCES.resolve("parser.c"), folder.resolve("named"), ("-O2 " + flags).split(" ", -1));
        Gcc.build(SOURCES.resolve("parser.c"), folder.resolve("parser"), ("-O2 -s " + flags).split(" ", -1));
        long entry = ElfFile.parse(Files.readAllBytes(named)).symbols().stream()
                .filter(symbol -> symbol.name().equals("parse_record"))
                .findFirst()
                .orElseThrow()
                .value();
        new Shell(folder).write("parser.model.yml", "functions: [{entry: 0x%x, name: hidden}]\n".formatted(entry));
    }

    private Shell.Result link(String harness) {
        return new Shell(folder)
                .run(List.of(
                        "run",
                        "--target",
                        "Executable",
                        "--input",
                        "parser",
                        "-o",
                        "fuzzer",
                        "--flag",
                        "afl",
                        "--set",
                        "link.harness=" + harness));
    }
}
