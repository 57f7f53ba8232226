package dev.pipeline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands {@code strings} and {@code xrefs}. */
class ReferencesTest {
    static final Path STOCK = Path.of("src/test/resources/readable/stock.c").toAbsolutePath();

    @TempDir
    Path folder;

    private Shell shell;
    private final Map<String, String> names = new HashMap<>();

    @ParameterizedTest
    @ValueSource(strings = {"-pie -fPIE", "-no-pie -fno-pie", "-shared -fPIC", "-pie -fPIE -fno-plt"})
    void codeAndDataAreCovered(String flags) throws Exception {
        shell = new Shell(folder);
        build(folder, flags);
        json("functions")
                .forEach(row ->
                        names.put(row.get("entry").asText(), row.get("name").asText()));

        assertThat(references("sell")).containsExactlyInAnyOrder("call main", "pointer null");
        assertThat(references("puts")).contains("call main", "jump sell", "call show");
        assertThat(references("commands")).isNotEmpty().allMatch(each -> each.endsWith(" main"));
        assertThat(references("sold")).contains("write sell", "read main");
        assertThat(references("totals")).contains("write sell");

        Map<String, JsonNode> strings = new HashMap<>();
        json("strings").forEach(row -> strings.put(row.get("text").asText(), row));
        assertThat(strings).doesNotContainKey("calloc");
        Map.of("sold some", "sell", "%d", "show", "show them", "main")
                .forEach((text, user) -> assertThat(strings.get(text).get("users"))
                        .as(text)
                        .map(each -> names.get(each.asText()))
                        .containsExactly(user));
        assertThat(references(strings.get("show them").get("address").asText())).containsExactly("pointer null");
    }

    @Test
    void aPipelineWithoutTheirEntriesServesAndAWrongNameIsRefused() throws Exception {
        shell = new Shell(folder);
        shell.write(
                "pipeline.yml",
                "pipes:\n  - {pipe: import-binary, from: Binary, to: Model}\n  - {pipe: collect-cfg, from: Model, to: CFG}\n");
        assertThat(shell.run("strings --input " + Shell.SAMPLE).succeeded().out())
                .containsPattern("push_word +\"not a number\"\n");
        shell.run("xrefs gdc --input " + Shell.SAMPLE)
                .refused("'gdc'", "no function, global or import", "did you mean gcd?");
        shell.run("xrefs 0x99999999 --input " + Shell.SAMPLE).refused("'0x99999999'", "no segment", "objdump");
    }

    static void build(Path folder, String flags) throws Exception {
        Tools.outputOf(folder, ("gcc -O2 -o stock " + flags + " " + STOCK).split(" "));
    }

    private List<String> references(String what) throws IOException {
        return json("xrefs " + what)
                .valueStream()
                .map(row -> row.get("kind").asText() + " "
                        + names.get(row.get("function").asText()))
                .toList();
    }

    private JsonNode json(String command) throws IOException {
        return new ObjectMapper()
                .readTree(
                        shell.run(command + " --json --input stock").succeeded().out());
    }
}
