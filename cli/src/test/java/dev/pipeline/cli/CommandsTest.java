package dev.pipeline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands end to end, with the built-in pipeline and the sample. The tests share one cache to save time. */
class CommandsTest {
    private static final String RUN = "run --target CSVsPromoted";

    @TempDir
    static Path cache;

    @TempDir
    Path folder;

    private Shell shell;

    @BeforeEach
    void useTheSharedCache() {
        shell = new Shell(folder, Map.of("PIPELINE_CACHE", cache.toString()));
    }

    @Test
    void runWritesAFilePerFunctionAndReportsWhatRan() throws IOException {
        Shell own = new Shell(folder);
        Shell.Result first = own.run(RUN + " --report reports/first.json").succeeded();
        JsonNode report = json(own.read("reports/first.json"));
        int functions = json(own.run("functions --json").out()).size();

        assertThat(first.out()).isEmpty();
        assertThat(first.err())
                .containsPattern("promote-csvs +" + functions + " ran +0 reused")
                .endsWith("out/sample/CSVsPromoted/\n");
        assertThat(own.read("out/sample/CSVsPromoted/main.ll")).containsPattern("define .*@main\\(");
        assertThat(folder.resolve(".pipeline")).isNotEmptyDirectory();
        assertThat(report.fieldNames())
                .toIterable()
                .containsExactly("target", "functions", "seconds", "statistics", "pipes", "diagnostics");
        assertThat(report.get("functions").asInt()).isEqualTo(functions);
        assertThat(report.at("/statistics/instructions").asInt()).isGreaterThan(functions);
        assertThat(report.get("pipes").findValuesAsText("pipe"))
                .containsSubsequence("import-binary", "lift", "isolate", "enforce-abi", "promote-csvs");

        own.run(RUN + " --report second.json").succeeded();
        JsonNode second = json(own.read("second.json"));
        assertThat(second.get("pipes").findValuesAsText("ran")).containsOnly("0");
        assertThat(second.get("statistics")).isEqualTo(report.get("statistics"));
    }

    @Test
    void theOutputsNameChoosesItsForm() throws IOException {
        for (String output : List.of("all.ll", "deep/all.bc", "each/")) {
            shell.run(RUN + " -o " + output).succeeded();
        }
        assertThat(shell.run(RUN + " -o -").succeeded().out())
                .isEqualTo(shell.read("all.ll"))
                .contains("@main(");
        assertThat(Files.readAllBytes(folder.resolve("deep/all.bc"))).startsWith('B', 'C', 0xc0, 0xde);
        assertThat(folder.resolve("each/main.ll")).isNotEmptyFile();
        assertThat(folder.resolve("out")).doesNotExist();
        assertThat(folder.resolve(".pipeline")).doesNotExist();
    }

    @Test
    void aFunctionIsChosenByNameOrAddress() throws IOException {
        String byName = shell.run(RUN + " --function main -o -").succeeded().out();
        String entry = function("main").get("entry").asText();
        assertThat(byName.lines().filter(line -> line.startsWith("define") && line.contains("!pipeline.entry")))
                .singleElement()
                .asString()
                .contains("@main(");
        assertThat(shell.run(RUN + " -o - --function " + entry.toUpperCase(Locale.ROOT))
                        .out())
                .isEqualTo(byName);
        assertThat(shell.run(RUN + " -o - --function main --function " + entry + ":Code_x86_64")
                        .out())
                .isEqualTo(byName);
    }

    @Test
    void theModelBesideTheUserIsFoundAndItsWarningsAreReported() throws IOException {
        String entry = function("main").get("entry").asText();
        shell.write(
                "sample.model.yml",
                "\uFEFFimports: [{name: absent}]\r\nfunctions:\r\n- entry: " + entry
                        + "\r\n  name: größe\r\n  arguments: [RSI, rdi, rdx]\r\n  returns:\r\n");

        assertThat(function("größe").get("arguments")).map(JsonNode::asText).containsExactly("rdi", "rsi", "rdx");
        assertThat(function("größe").get("returns")).isEmpty();
        assertThat(shell.run(RUN + " --function größe --report r.json")
                        .succeeded()
                        .err())
                .contains("warning [unknown-import]", "sample.model.yml:1");
        assertThat(json(shell.read("r.json")).at("/diagnostics/0/code").asText())
                .isEqualTo("unknown-import");
    }

    @Test
    void functionsPrintsTheSameAsATableAndAsJson() throws IOException {
        JsonNode main = function("main");
        assertThat(main.fieldNames())
                .toIterable()
                .containsExactly(
                        "entry",
                        "name",
                        "size",
                        "arguments",
                        "returns",
                        "stackArguments",
                        "noreturn",
                        "prototype",
                        "demangled");
        assertThat(main.get("size").asInt()).isPositive();
        assertThat(shell.run("functions").succeeded().out())
                .startsWith("ENTRY")
                .containsPattern(main.get("entry").asText() + " +" + main.get("size") + " +main ");
    }

    @Test
    void theInputIsRelativeToThePipelineFile() throws IOException {
        shell.write("project/bin/copy", Files.readAllBytes(Shell.SAMPLE));
        shell.write(
                "project/p.yml", "input: bin/copy\npipes: [{pipe: import-binary, id: first, from: Binary, to: Model}]");
        assertThat(shell.run("run --target Model -f project/p.yml").succeeded().err())
                .contains("first");
        assertThat(folder.resolve("out/copy/Model")).isNotEmptyDirectory();
    }

    @Test
    void checkAndListDescribeAndRunNothing() {
        Shell own = new Shell(folder);
        assertThat(own.run("check").succeeded().out())
                .containsPattern("isolate +Root -> Isolated")
                .contains("ok: the built-in pipeline.yml");
        assertThat(own.run("list").succeeded().out())
                .containsPattern("Root +region")
                .contains("promote-csvs: ", "ABIEnforced (erased) -> CSVsPromoted");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void helpHasExamplesAndVersionHasTheDigest() {
        assertThat(shell.run("--help").succeeded().out()).contains("run", "check", "list", "functions", "Examples:");
        assertThat(shell.run("run --help").succeeded().out()).contains("--report FILE", "Examples:");
        assertThat(shell.run("--version").succeeded().out()).matches("pipeline \\d\\S* \\(code \\p{XDigit}{12}\\)\n");
        assertThat(shell.run("").status()).isEqualTo(2);
    }

    private JsonNode function(String name) throws IOException {
        return json(shell.run("functions --json").succeeded().out())
                .valueStream()
                .filter(function -> function.get("name").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static JsonNode json(String text) throws IOException {
        return new ObjectMapper().readTree(text);
    }
}
