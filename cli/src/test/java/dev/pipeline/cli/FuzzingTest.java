package dev.pipeline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stripped programs, instrumented with {@code --flag afl}, under the real AFL++ and without it. */
class FuzzingTest {
    private static final Path SOURCES = Path.of("src/test").toAbsolutePath();
    private static final String DEFAULT = "StackAccessesSegregated";
    private static final int EXECUTIONS = 50_000;
    private static final int SIGNALLED = 128;
    private static final int SEGMENTATION_FAULT = SIGNALLED + 11;

    @TempDir
    Path folder;

    @BeforeAll
    static void needsAfl() {
        Afl.require();
    }

    @Test
    void magicValuesFallToCmplogAndNotToCoverageAlone() throws Exception {
        Path original = build("resources/afl/magic.c");
        Path program = instrument(original, DEFAULT);
        requireCrash(original, program);

        Afl.Campaign blind = new Afl(folder).fuzz(program, EXECUTIONS);
        assertThat(blind.crashes()).isEmpty();
        assertThat(blind.executions()).isGreaterThanOrEqualTo(EXECUTIONS);
    }

    @ParameterizedTest
    @CsvSource({"clang, StackAccessesSegregated", "gcc, Allocas", "gcc, Isolated"})
    void disguisedComparisonsFallFromEachStage(String compiler, String stage) throws Exception {
        Path original = folder.resolve("disguised");
        String source = SOURCES.resolve("resources/afl/disguised.c").toString();
        assertThat(new ProcessBuilder(compiler, "-O2", "-s", source, "-o", original.toString())
                        .start()
                        .waitFor())
                .isZero();
        requireCrash(original, instrument(original, stage));
    }

    @ParameterizedTest
    @CsvSource({
        "resources/afl/untouched.c, StackAccessesSegregated",
        "programs/long_jumps.c, StackAccessesSegregated",
        "programs/tail_calls.c, Allocas",
        "programs/switches.c, CSVsPromoted"
    })
    void outsideTheFuzzerItBehavesAsTheOriginalDoes(String source, String stage) throws Exception {
        Path original = build(source);
        Ran expected = Ran.of(original);
        assertThat(expected.output()).isNotEmpty();
        assertThat(Ran.of(instrument(original, stage))).isEqualTo(expected);
    }

    @Test
    void eachKindOfBugEndsItWithTheOriginalsSignal() throws Exception {
        Path original = Gcc.build(
                SOURCES.resolve("resources/afl/bugs.c"),
                folder.resolve("original"),
                "-O2",
                "-s",
                "-fno-stack-protector",
                "-U_FORTIFY_SOURCE");
        Path program = instrument(original, DEFAULT);
        for (String bug : List.of("overflow", "division", "trap", "free", "pointer", "constant")) {
            int status = statusOf(new ProcessBuilder(original.toString(), bug));
            assertThat(status).as(bug).isGreaterThan(SIGNALLED);
            assertThat(statusOf(new ProcessBuilder(program.toString(), bug)))
                    .as(bug)
                    .isEqualTo(status);
        }
    }

    @Test
    void eachEdgeHasACounterThatOtherFunctionsDoNotMove() throws Exception {
        Afl afl = new Afl(folder);
        String[] onlySecond = {"--set", "afl-coverage.allow=[second]"};
        Path program = instrument(withSymbols("-O1"), DEFAULT, onlySecond);
        List<List<String>> maps = new ArrayList<>();
        for (String letter : List.of("a", "b", "c", "d", "e", "z", "w")) {
            maps.add(afl.counters(program, letter));
        }
        assertThat(maps).doesNotHaveDuplicates();
        List<String> looping = maps.get(6);
        assertThat(looping).anyMatch(line -> line.endsWith(":255"));
        assertThat(looping).anyMatch(line -> Integer.parseInt(line.split(":", -1)[0]) > 1 << 16);

        List<String> all = afl.counters(instrument(withSymbols("-O1", "-DMORE_EDGES"), DEFAULT), "w");
        assertThat(all).containsAll(looping).hasSizeGreaterThan(looping.size());
    }

    @Test
    void aRenameRerunsOnlyTheFunctionThatAListNames() throws IOException {
        Workbench bench = new Workbench(folder);
        String[] flags = {"--flag", "afl", "--set", "cmplog.deny=[quiet_*]"};
        bench.run(DEFAULT, flags);
        bench.state("gcd", "name", "divisor");
        assertThat(bench.run(DEFAULT, flags)).containsOnlyKeys("import-binary");
        assertThat(bench.shell().read("out/sample/" + DEFAULT + "/divisor.ll")).contains("__cmplog_ins_hook");

        bench.state("gcd", "name", "quiet_divisor");
        assertThat(bench.run(DEFAULT, flags))
                .containsOnlyKeys("import-binary", "cmplog")
                .containsEntry("cmplog", 1);
        assertThat(bench.shell().read("out/sample/" + DEFAULT + "/quiet_divisor.ll"))
                .contains("__afl_area_ptr")
                .doesNotContain("__cmplog");

        bench.patch(Workbench.Constant.CAPACITY, 1);
        assertThat(bench.run(DEFAULT, flags)).containsEntry("afl-coverage", 1).containsEntry("cmplog", 1);
    }

    @Test
    void listsTakeNamesPatternsAndAddressesAndWarnOfAnItemThatMatchesNothing() throws IOException {
        Workbench bench = new Workbench(folder);
        Shell.Result result = bench.shell()
                .run(List.of(
                        "run",
                        "--target",
                        DEFAULT,
                        "--flag",
                        "afl",
                        "--set",
                        "afl-coverage.allow=['m*i?', d*v*n, '%s', 'g.d']".formatted(bench.entryOf("gcd")),
                        "--set",
                        "afl-coverage.deny=[deviation]"))
                .succeeded();
        assertThat(result.err()).containsOnlyOnce("matches no function").contains("g.d");
        List<String> counted = new ArrayList<>();
        for (String name : List.of("main", "gcd", "deviation", "_start")) {
            if (bench.shell().read("out/sample/" + DEFAULT + "/" + name + ".ll").contains("__afl_area_ptr")) {
                counted.add(name);
            }
        }
        assertThat(counted).containsExactly("main", "gcd");
    }

    private void requireCrash(Path original, Path program) throws Exception {
        Afl.Campaign campaign = new Afl(folder).fuzz(program, EXECUTIONS, "-c", "0");
        assertThat(campaign.crashes()).isNotEmpty();
        assertThat(campaign.executions()).isLessThan(EXECUTIONS);
        ProcessBuilder replay = new ProcessBuilder(original.toString())
                .redirectInput(campaign.crashes().get(0).toFile());
        assertThat(statusOf(replay)).isEqualTo(SEGMENTATION_FAULT);
    }

    /** In the test's folder, where a core file may go. */
    private int statusOf(ProcessBuilder command) throws Exception {
        return command.directory(folder.toFile()).start().waitFor();
    }

    private Path instrument(Path original, String stage, String... more) throws IOException {
        Shell shell = new Shell(folder);
        String pipeline = Files.readString(Shell.REPOSITORY.resolve("pipeline.yml"));
        boolean allocas = stage.equals("Allocas");
        shell.write("pipeline.yml", allocas ? pipeline.replace("legacy-segregate", "segregate") : pipeline);
        List<String> command = new ArrayList<>(List.of(
                "run", "--target", "Executable", "--flag", "afl", "--input", original.toString(), "-o", "fuzzed"));
        for (String entry : List.of("afl-coverage", "cmplog", "compile")) {
            command.addAll(List.of("--set", entry + ".from=" + (allocas ? DEFAULT : stage)));
        }
        command.addAll(List.of(more));
        shell.run(command).succeeded();
        return folder.resolve("fuzzed");
    }

    private Path build(String source) throws Exception {
        return Gcc.build(SOURCES.resolve(source), folder.resolve("original"), "-O2", "-s");
    }

    private Path withSymbols(String... flags) throws Exception {
        return Gcc.build(SOURCES.resolve("resources/afl/edges.c"), folder.resolve("original"), flags);
    }
}
