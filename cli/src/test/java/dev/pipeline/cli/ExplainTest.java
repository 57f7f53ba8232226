package dev.pipeline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExplainTest {
    private static final String EXPLAIN = "explain --target CSVsPromoted";

    @TempDir
    Path folder;

    @Test
    void tracesEachEditToItsCauseByName() throws IOException {
        Workbench bench = new Workbench(folder);
        Shell shell = bench.shell();
        String cold = shell.run("run --target CSVsPromoted --dry-run --report r.json")
                .succeeded()
                .out();
        assertThat(cold)
                .containsPattern("isolate, .* and \\d+ more: not in the cache")
                .hasLineCount(16);
        assertThat(shell.folder().toFile().list()).containsOnly("examples", "pipeline.yml");

        shell.run("run --target CSVsPromoted").succeeded();
        assertThat(shell.run(EXPLAIN).succeeded().out()).startsWith("Nothing will run.");

        bench.state("main", "arguments", "[rdi, rsi, rdx, rcx]");
        assertThat(shell.run(EXPLAIN).succeeded().out())
                .contains(
                        "detect-abi, main: the model file changed",
                        "enforce-abi, main: the prototype of main changed",
                        "promote-csvs, main: if enforce-abi gives a new result")
                .doesNotContain("import-binary:", "isolate,");
        assertThat(shell.run(EXPLAIN + " --function _start").succeeded().out()).doesNotContain("enforce-abi, main");

        bench.state("main", "arguments", null);
        bench.patch(Workbench.Constant.ARGUMENT_COUNT, 1);
        assertThat(shell.run(EXPLAIN).succeeded().out())
                .containsPattern("lift, main: the program changed within the \\d+ bytes at 0x");
    }
}
