package dev.pipeline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What each kind of edit runs again. The workbench compares every output with that of an empty cache on one thread. */
class RerunTest {
    private static final String TARGET = "CSVsPromoted";

    @TempDir
    Path folder;

    private Workbench bench;

    @BeforeEach
    void setUp() throws IOException {
        bench = new Workbench(folder);
    }

    @Test
    void whatChangesNoContentRunsNothing() throws IOException {
        assertThat(bench.run(TARGET)).containsKeys(Workbench.IR_PASSES.toArray(String[]::new));
        assertThat(bench.run(TARGET)).isEmpty();
        Files.setLastModifiedTime(bench.shell().folder().resolve("examples/sample"), FileTime.from(Instant.EPOCH));
        bench.editPipeline("pipes:", "# mine\npipes:");
        assertThat(bench.run(TARGET)).isEmpty();
        bench.move();
        assertThat(bench.run(TARGET)).isEmpty();
        assertThat(bench.run("Isolated")).isEmpty();
        assertThat(bench.run("Root")).isEmpty();
    }

    @Test
    void aRenameRunsNoPassAndShowsInTheFunctionAndItsCallers() throws IOException {
        bench.run(TARGET);
        bench.state("gcd", "name", "größter \"teiler\"/2");
        assertThat(bench.run(TARGET)).containsOnlyKeys("import-binary");
        String symbol = "@\"gr\\C3\\B6\\C3\\9Fter \\22teiler\\22/2\"(";
        assertThat(bench.shell().read("out/sample/CSVsPromoted/größter%20%22teiler%22%2F2.ll"))
                .contains(symbol);
        assertThat(bench.shell().read("out/sample/CSVsPromoted/apply.ll")).contains(symbol);
        bench.state("gcd", "name", null);
        assertThat(bench.runIrPasses(TARGET)).isEmpty();
    }

    @Test
    void aPrototypeRunsItsFunctionAndTheCallers() throws IOException {
        bench.run(TARGET);
        bench.state("deviation", "returns", "[rax, xmm0]");
        assertThat(bench.run(TARGET)).isEqualTo(Map.of("detect-abi", 1, "enforce-abi", 2, "promote-csvs", 2));
        bench.state("deviation", "returns", null);
        assertThat(bench.runIrPasses(TARGET)).isEmpty();
    }

    @Test
    void aPatchedConstantRunsOneFunction() throws IOException {
        bench.run(TARGET);
        bench.patch(Workbench.Constant.CAPACITY, 1);
        assertThat(bench.runIrPasses(TARGET))
                .isEqualTo(Map.of("lift", 1, "isolate", 1, "enforce-abi", 1, "promote-csvs", 1));
        bench.patch(Workbench.Constant.CAPACITY, 0);
        assertThat(bench.run(TARGET)).isEmpty();
    }

    @Test
    void anOptionRunsItsPipe() throws IOException {
        int functions = bench.run(TARGET).get("promote-csvs");
        assertThat(bench.run(TARGET, "--set", "promote-csvs.combine=true"))
                .isEqualTo(Map.of("promote-csvs", functions));
        assertThat(bench.run(TARGET)).isEmpty();
    }

    @Test
    void oneFunctionRunsAlone() throws IOException {
        assertThat(bench.runIrPasses(TARGET, "--function", "summarise"))
                .isEqualTo(Map.of("lift", 1, "isolate", 1, "enforce-abi", 1, "promote-csvs", 1));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void anyHistoryOfEditsEndsAsARunFromNothingAndRepeatsNoWork(long seed) throws IOException {
        Random random = new Random(seed);
        Map<String, Object> state = new TreeMap<>();
        Set<String> seen = new HashSet<>();
        for (int step = 0; step < 14; step++) {
            edit(random, state);
            String target = pick(random, TARGET, TARGET, "ABIEnforced", "Isolated", "Root");
            String option = "promote-csvs.combine=" + (random.nextInt(4) == 0);
            Map<String, Integer> ran = bench.runIrPasses(target, "--set", option);
            if (!seen.add(state + target + option)) {
                assertThat(ran).as("step %d", step).isEmpty();
            }
        }
    }

    private void edit(Random random, Map<String, Object> state) throws IOException {
        if (random.nextInt(3) == 0) {
            Workbench.Constant constant = pick(random, Workbench.Constant.values());
            int added = random.nextInt(2);
            bench.patch(constant, added);
            state.compute(constant.name(), (key, old) -> added == 0 ? null : added);
            return;
        }
        String function = pick(random, "gcd", "sum", "push_word");
        String field = pick(random, "name", "arguments", "returns", "noreturn");
        String value = state.containsKey(function + field)
                ? null
                : switch (field) {
                    case "name" ->
                        pick(random, "puts", "printf", "main", "my_") + (random.nextBoolean() ? function : "");
                    case "arguments" -> pick(random, "[rdi, rsi, rdx, rcx]", "[]");
                    case "returns" -> pick(random, "[rax, rdx]", "[xmm0]");
                    default -> "true";
                };
        bench.state(function, field, value);
        state.compute(function + field, (key, old) -> value);
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
