package dev.pipeline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command {@code diff}, on stripped builds of one source before and after an edit. */
class DiffTest {
    private static final String PADDING =
            "long spare[40]; APART int fresh(int n) { return printf(\"fresh %ld\", spare[n]); }\nint sold;";

    @TempDir
    Path folder;

    private Shell shell;

    @ParameterizedTest
    @ValueSource(strings = {"-pie -fPIE", "-no-pie -fno-pie"})
    void aFixOfOneLineShowsAsOneLineThoughEverythingHasMoved(String flags) throws Exception {
        build(flags, "int sold;", PADDING, "totals[2] = count;", "totals[2] = count + 9;");
        JsonNode found = new ObjectMapper()
                .readTree(shell.run("diff old new --json").succeeded().out());
        assertThat(found.get("changed"))
                .hasToString(
                        "[{\"old\":\"" + address("old", "sell") + "\",\"new\":\"" + address("new", "sell") + "\"}]");
        assertThat(found.get("added")).map(JsonNode::asText).containsExactly(address("new", "fresh"));
        assertThat(found.get("removed")).isEmpty();
        assertThat(found.get("same").toString())
                .contains("{\"old\":\"" + address("old", "worth") + "\",\"new\":\"" + address("new", "worth") + "\"}");
        assertThat(shell.run("diff old new").succeeded().out().lines().filter(line -> line.matches("[-+] .*")))
                .satisfiesExactly(
                        before -> assertThat(before).endsWith(" = a1;"),
                        after -> assertThat(after).contains("+ 9"));
    }

    @Test
    void anotherStringOrCalleeIsAChange() throws Exception {
        build("-pie", "sold some", "sold many", "show(sold);", "sell(sold);");
        assertThat(new ObjectMapper()
                        .readTree(shell.run("diff old new --json").succeeded().out())
                        .get("changed")
                        .findValuesAsText("old"))
                .containsExactlyInAnyOrder(address("old", "sell"), address("old", "main"));
    }

    @Test
    void theModelIsCarriedButForWhatNoLongerHolds() throws Exception {
        build(
                "-pie",
                "int sold;",
                PADDING,
                "show(int count) {",
                "show(int count, int more) {",
                "\"%d\", count",
                "\"%d\", count + more",
                "show(sold)",
                "show(sold, argc)",
                "show}",
                "(void *)show}");
        String call = new ObjectMapper()
                .readTree(
                        shell.run("xrefs calloc --json --input old").succeeded().out())
                .at("/0/at")
                .asText();
        shell.write("old.model.yml", """
                types: |
                  struct item { struct item *next; int count, spare; long price; };
                functions:
                  - {entry: %s, prototype: "long worth(struct item *list)", comment: "Adds: up."}
                  - {entry: %s, prototype: "int show(int count)"}
                  - entry: %s
                    variables: [{at: %s, name: only}]
                globals:
                  - {address: %s, declaration: "int sales"}
                comments:
                  - {at: %4$s, text: the one item}
                """.formatted(
                address("old", "worth"), address("old", "show"), address("old", "main"), call, address("old", "sold")));
        Shell.Result carried =
                shell.run("diff old new --write-model new.model.yml").succeeded();
        assertThat(carried.err())
                .contains("not carried: old.model.yml:5: `prototype` of show, since the new code uses other registers");
        shell.run("run --target ReadableC --input new -o new.c").succeeded();
        assertThat(shell.read("new.c"))
                .contains(
                        "/* Adds: up. */\nlong worth(struct item *list) {",
                        "sales += ",
                        " show(int a1, int a2) {",
                        "/* the one item */",
                        "*only = calloc(");

        String written = shell.read("new.model.yml");
        shell.run("diff old new --write-model new.model.yml")
                .refused("new.model.yml", "never overwritten", "a new file");
        assertThat(shell.read("new.model.yml")).isEqualTo(written);
    }

    /** @param edits pairs of a text of the source and what it becomes */
    private void build(String flags, String... edits) throws Exception {
        shell = new Shell(folder);
        String source = Files.readString(ReferencesTest.STOCK);
        for (String name : List.of("old", "new")) {
            shell.write("stock.c", source);
            Tools.outputOf(folder, ("gcc -O2 " + flags + " -o " + name + ".full stock.c").split(" "));
            Tools.outputOf(folder, "strip", "-o", name, name + ".full");
            for (int i = 0; i < edits.length; i += 2) {
                source = source.replace(edits[i], edits[i + 1]);
            }
        }
    }

    private String address(String build, String symbol) throws Exception {
        return "0x"
                + Tools.outputOf(folder, "nm", build + ".full")
                        .lines()
                        .filter(line -> line.endsWith(" " + symbol))
                        .findFirst()
                        .orElseThrow()
                        .replaceAll("^0+| .*", "");
    }
}
