package dev.pipeline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the explorer's routes show and edit of variables, globals, fields and types. */
class ServeSubjectsTest {
    @TempDir
    static Path folder;

    private static Served served;
    private static Path model;

    @BeforeAll
    static void start() throws Exception {
        ReferencesTest.build(folder, "-pie");
        model = folder.resolve("stock.model.yml");
        served = new Served(new Shell(folder), "--input", "stock");
    }

    @AfterAll
    static void stop() throws Exception {
        served.close();
    }

    @BeforeEach
    void forgetEarlierEdits() throws Exception {
        Staying.save(model, "# mine\nversion: 1\n");
        served.call("PATCH", "functions/main", "{}").json();
    }

    @Test
    void aFoundStructGetsNamesAndTypesAndKeepsItsOffsets() throws Exception {
        patch(subject("worth", "field_10"), "name", "price");
        assertThat(c("worth")).contains("->price");
        assertThat(c("main")).contains("->price = ");
        assertThat(served.get(subject("worth", "price") + "/references").findValuesAsText("name"))
                .contains("worth", "main");

        patch(subject("worth", "field_8"), "text", "short count");

        patch(subject("worth", "price").replace("price", "count"), "text", "long both");
        assertThat(model).content().doesNotContain("field_c");
        served.call("PATCH", subject("worth", "price").replace("price", "both"), "{'text': 'char big[16]'}")
                .refused(422, "would move");

        String type = subject("worth", "price").replaceFirst("/fields.*", "");
        assertThat(patch(type, "name", "item")).isEqualTo("types/struct%20item");
        assertThat(c("worth")).contains("worth(struct item *a1)", "->price");
        assertThat(served.get("types").findValuesAsText("key")).contains("struct item");
        patch("types/struct%20item/fields/field_0", "text", "short head");
        assertThat(model).content().contains("short head;\n      long both;");
        patch("types/+", "text", "struct three { long one; char two; };");
        patch("types/struct%20three/fields/one", "text", "short one");
        assertThat(model).content().contains("short one; char gap_2[6];");
    }

    @Test
    void aNameLeavesTheTypeAndTheRegistersToTheAnalyses() throws Exception {
        patch(subject("worth", "a1"), "name", "list");
        patch(subject("show", "buffer"), "name", "line");
        patch(subject("sell", "sold"), "name", "sales");
        assertThat(c("worth")).containsPattern("worth\\(struct s_\\w+ \\*list\\)");
        assertThat(c("show")).contains("puts(line)");
        assertThat(c("sell")).contains("sales += ");
        assertThat(model).content().startsWith("# mine\n").doesNotContain("prototype", "declaration");

        served.call("PATCH", subject("sell", "sales"), "{'name': 'main'}").refused(422, "is taken");
        served.call("PATCH", subject("worth", "list"), "{'name': 'int'}").refused(422, "already means");
        served.call("PATCH", subject("worth", "list"), "{'name': 'a; int b'}").refused(422, "not an identifier");
        served.call("PATCH", subject("worth", "list"), "{'text': 'double list'}")
                .refused(422, "cannot stand for");
        served.call("PATCH", subject("worth", "list"), "{'text': 'lung list'}")
                .refused(422, "the edit: unknown type name");
        served.call("PATCH", subject("worth", "list"), "{'name': 'b', 'expected': {'name': null}}")
                .refused(409, "is now \"list\"");
    }

    @Test
    void aParametersTypeFlowsToItsCallerAndAPrototypeTakesItsPlace() throws Exception {
        patch("types/+", "text", "struct thing { struct thing *next; int count; /* kept */ int spare; long price; };");
        patch(subject("worth", "a1"), "text", "struct thing *things");
        assertThat(served.get("functions/worth/preview").toString()).contains("->price");
        assertThat(c("main")).contains("->count = argc");
        patch(subject("worth", "spare"), "name", "extra");

        patch(
                "functions/worth/prototype",
                "text",
                served.get("functions/worth/prototype").get("text").asText());
        patch(subject("worth", "things"), "name", "all");
        served.call("PATCH", "functions/worth", "{'name': 'value'}").json();
        assertThat(model)
                .content()
                .contains("prototype: \"long value(struct thing *all)\"", "/* kept */ int extra;")
                .doesNotContain("variables");
    }

    @Test
    void everyVariableOfTheProgramCanBeRenamed() throws Exception {
        for (String function : List.of("main", "worth", "show")) {
            List<String> variables =
                    served.get("functions/" + function + "/stages/emit-readable-c").findValuesAsText("subject").stream()
                            .filter(each -> each.contains("/variables/"))
                            .distinct()
                            .toList();
            assertThat(variables).hasSizeGreaterThan(1);
            for (int i = 0; i < variables.size(); i++) {
                patch(variables.get(i), "name", "mine" + i);
                assertThat(subject(function, "mine" + i)).isEqualTo(variables.get(i));
            }
        }
    }

    @Test
    void eachCallIsOnALineThatHasIt() throws Exception {
        JsonNode lines = served.get("functions/main/stages/emit-readable-c").get("lines");
        List<JsonNode> calls = served.get("functions/main/disassembly")
                .get("lines")
                .valueStream()
                .filter(line -> line.get("text").asText().matches(" *call +[a-z_]{4,}"))
                .toList();
        assertThat(calls).hasSizeGreaterThan(6);
        for (JsonNode call : calls) {
            String name = call.get("text").asText().replaceFirst(".* ", "");
            assertThat(lines)
                    .as(name)
                    .anyMatch(line -> (line.get("address") + " " + line.get("others"))
                                    .contains(call.get("address").toString())
                            && line.get("text").asText().contains(name + "("));
        }
    }

    @Test
    void dataIsShownByItsType() throws Exception {
        String table = served.get("globals")
                .valueStream()
                .filter(row -> row.get("name").asText().equals("commands"))
                .findFirst()
                .orElseThrow()
                .get("address")
                .asText();
        patch("types/+", "text", "struct command { const char *name; int (*run)(int); };");
        patch("data/" + table, "text", "struct command commands[2]");
        assertThat(served.get("data/" + table + "/view").findValuesAsText("text"))
                .anyMatch(line -> line.endsWith(" [1].name = \"show them\""))
                .anyMatch(line -> line.matches("(\\p{XDigit}{2} ){8} \\[0].run = sell"));
        assertThat(served.get("functions/sell/neighbours").findValuesAsText("text"))
                .containsSubsequence("called by:", "main", "calls the imports:", "puts");
    }

    @Test
    void anUndoKeepsWhatAnEditorHasWrittenSince() throws Exception {
        patch("functions/sell/comment", "text", "Sells.");
        Staying.save(model, Files.readString(model) + "# later\n");
        served.call("POST", "undo", "").json();
        assertThat(model).content().contains("# later").doesNotContain("Sells");
        served.call("POST", "redo", "").json();
        assertThat(c("sell")).contains("/* Sells. */");

        Staying.save(model, Files.readString(model).replace("Sells.", "Theirs."));
        served.call("POST", "undo", "").refused(409, "passed over");
        assertThat(model).content().contains("Theirs.");
    }

    private static String patch(String subject, String key, String value) throws IOException {
        return served.call("PATCH", subject, "{'" + key + "': '" + value + "'}")
                .json()
                .get("subject")
                .asText();
    }

    private static String c(String function) throws IOException {
        return String.join(
                "\n",
                served.get("functions/" + function + "/stages/emit-readable-c").findValuesAsText("text"));
    }

    /** What a word of a function's C names. */
    private static String subject(String function, String word) throws IOException {
        for (JsonNode line :
                served.get("functions/" + function + "/stages/emit-readable-c").get("lines")) {
            for (JsonNode name : line.get("names")) {
                if (line.get("text")
                        .asText()
                        .substring(name.get("start").asInt(), name.get("end").asInt())
                        .equals(word)) {
                    return name.get("subject").asText();
                }
            }
        }
        throw new AssertionError(word + " is not in\n" + c(function));
    }
}
