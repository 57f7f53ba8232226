package dev.pipeline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DataLayoutTest {
    private static final Path SOURCE =
            Path.of("src/test/resources/layout/shapes.c").toAbsolutePath();

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O2"})
    void findsStructsArraysAndPointersAcrossCalls(String level) throws Exception {
        build(level, "tag");
        run("Types");

        String node = parameter("keys");
        assertThat(List.of(parameter("weigh"), parameter("tag"), parameter("visit")))
                .containsOnly(node);
        assertThat(fields("keys", node)).isEqualTo("0x0: " + node + "*, 0x8: i32, 0xc: i16, 0x10: f64, 0x18: i8*");
        assertThat(fields("length", parameter("length"))).isEqualTo("0x0: " + parameter("length") + "*");
        assertThat(fields("cell", parameter("cell")))
                .isEqualTo("0x0: i64, 0x8: i32[8], 0x28: i32, 0x2c: i32, 0x30: i32");
        assertThat(types("height")).contains(parameter("height") + ", 12 bytes\n  0x0: i32\n  0x4: i32\n");
        assertThat(parameter("set")).isEqualTo("i64");

        assertThat(types("mixed")).as("an allocator merges nothing").contains(node + "*", parameter("cell") + "*");
        assertThat(types("allocate") + types("release")).doesNotContain("s_");
    }

    @ParameterizedTest
    @ValueSource(strings = {"legacy-segregate", "segregate"})
    void aFrameKeepsItsSizeAndStaysAStructOfItsOwn(String pipe) throws Exception {
        build("-O2", "tag");
        new Shell(folder)
                .write(
                        "pipeline.yml",
                        Files.readString(Shell.REPOSITORY.resolve("pipeline.yml"))
                                .replace("legacy-segregate", pipe));
        run("Types");
        run("StackAccessesSegregated");
        for (String function : List.of("as_scalar", "as_larger", "in_parent")) {
            String size = find(
                    Files.readString(folder.resolve("out/shapes/StackAccessesSegregated/" + function + ".ll")),
                    "%frame = \\D*(?:64\\D*64 )?(\\d+)");
            String frame = find(types(function), "frame: (\\S+)");
            assertThat(frame).startsWith("frame_");
            assertThat(types(function))
                    .contains(frame + ", " + size + " bytes\n")
                    .doesNotContain(frame + "*");
            assertThat(fields(function, frame)).startsWith("0x0: i64");
        }
        assertThat(fields("ends", parameter("ends"))).isEqualTo("0x0: i64, 0x8: i64, 0xfb0: i64");
    }

    @Test
    void anOpaqueFieldDoesNotKeepTheFunctionsOfOneStructApart() throws Exception {
        Gcc.build(SOURCE.resolveSibling("stream.c"), folder.resolve("shapes"), "-O1", "-fno-inline");
        run("Types");

        assertThat(parameter("pack")).startsWith("s_").isEqualTo(parameter("unpack"));
    }

    @Test
    void aStructOfWordsIsNotTheStartOfOneThatIsCopiedWordByWord() throws Exception {
        Gcc.build(SOURCE.resolveSibling("unlike.c"), folder.resolve("shapes"), "-O2");
        run("Types");

        assertThat(parameter("sum")).startsWith("s_").isNotEqualTo(parameter("copy"));
    }

    @Test
    void oneFunctionsTypesLiftNoOther() throws Exception {
        build("-O2", "tag");
        assertThat(run("DecompiledC --function visit"))
                .containsEntry("lift", 1)
                .containsEntry("analyze-data-layout", 1);
        assertThat(c("visit")).containsPattern("keys\\(struct s_\\w+ \\*");
    }

    @Test
    void theCHasFieldsAndAnEditRerunsItOnlyWhereTypesChange() throws Exception {
        build("-O2", "tag");
        run("DecompiledC");
        assertThat(c("keys")).contains("->field_8", "->field_0");
        assertThat(c("cell")).contains("a1->array_8[a2]");
        assertThat(c("height")).containsPattern("= a1 \\+ a2;|a1\\[a2]").contains("field_4");
        assertThat(c("as_larger")).contains("frame.field_8 = ");

        build("-O2", "key");
        // keys, weigh, tag, visit and mixed use the struct that loses a field.
        assertThat(run("DecompiledC")).containsEntry("lift", 1).containsEntry("emit-c", 5);
        assertThat(c("keys")).doesNotContain("field_c");
    }

    private void build(String level, String tag) throws Exception {
        Gcc.build(SOURCE, folder.resolve("shapes"), level, "-DTAG=" + tag);
    }

    private Map<String, Integer> run(String target) throws IOException {
        Shell shell = new Shell(folder);
        shell.run("run --input shapes --report report.json --target " + target).succeeded();
        Map<String, Integer> ran = new HashMap<>();
        new ObjectMapper()
                .readTree(shell.read("report.json"))
                .get("pipes")
                .forEach(row -> ran.put(row.get("pipe").asText(), row.get("ran").asInt()));
        return ran;
    }

    private String types(String function) throws IOException {
        return Files.readString(folder.resolve("out/shapes/Types/" + function + ".txt"));
    }

    private String c(String function) throws IOException {
        return Files.readString(folder.resolve("out/shapes/DecompiledC/" + function + ".c"));
    }

    private String parameter(String function) throws IOException {
        return find(types(function), "parameter 0: (\\S+)\\*");
    }

    private String fields(String function, String struct) throws IOException {
        return find(types(function), struct + ", \\d+ bytes\n((?:  .*\n)*)")
                .strip()
                .replace("\n  ", ", ");
    }

    private static String find(String text, String pattern) {
        Matcher match = Pattern.compile(pattern).matcher(text);
        assertThat(match.find()).as("%s in %s", pattern, text).isTrue();
        return match.group(1);
    }
}
