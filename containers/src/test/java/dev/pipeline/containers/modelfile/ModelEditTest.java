package dev.pipeline.containers.modelfile;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pipeline.containers.types.Anchor;
import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.engine.yaml.Place;
import dev.pipeline.engine.yaml.Yaml;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ModelEditTest {
    private static final List<String> KEYS = List.of("name", "arguments", "returns", "stackArguments", "noreturn");
    private static final ModelItem FUNCTION = ModelItem.function(0x1200);

    /** The file, what it is to say of the function at 0x1200, and the file afterwards. */
    static Stream<Arguments> cases() {
        return Stream.of(
                Arguments.of("", "name: f", "functions:\n  - entry: 0x1200\n    name: f\n"),
                Arguments.of("# mine", "name: f", "# mine\nfunctions:\n  - entry: 0x1200\n    name: f\n"),
                Arguments.of(
                        "---\nversion: 1 # v\n...\n",
                        "noreturn: true",
                        "---\nversion: 1 # v\nfunctions:\n  - entry: 0x1200\n    noreturn: true\n...\n"),
                Arguments.of(
                        "functions: []  # none\njumps:\n",
                        "returns: []",
                        "functions: # none\n  - entry: 0x1200\n    returns: []\njumps:\n"),
                Arguments.of(
                        "functions:\n- entry: 0x1300\n  # doubtful\n\n# the rest\nimports:\n",
                        "name: f",
                        "functions:\n- entry: 0x1300\n  # doubtful\n- entry: 0x1200\n  name: f\n\n# the rest\nimports:\n"),
                Arguments.of(
                        "functions:\n    - {entry: 0x1300} # 😀",
                        "name: f, stackArguments: 8",
                        "functions:\n    - {entry: 0x1300} # 😀\n    - {entry: 0x1200, name: f, stackArguments: 8}"),
                Arguments.of(
                        "\uFEFF# 😀\r\nfunctions:\r\n  - name:   'old'   # why\r\n    entry: 0x01200:Code_toy\r\n",
                        "name: new, arguments: [rdi, rsi]",
                        "\uFEFF# 😀\r\nfunctions:\r\n  - name:   new   # why\r\n    entry: 0x01200:Code_toy\r\n    arguments: [rdi, rsi]\r\n"),
                Arguments.of(
                        "functions:\n  - entry: 0x1200\n    name:\n    arguments: [ RDI ] # same\n",
                        "name: f, arguments: [rdi]",
                        "functions:\n  - entry: 0x1200\n    name: f\n    arguments: [ RDI ] # same\n"),
                Arguments.of(
                        "functions:\n  - entry: 0x1200\n    arguments:\n    - rdi # text\n    - rsi # size\n",
                        "arguments: [rdi, rdx]",
                        "functions:\n  - entry: 0x1200\n    arguments:\n    - rdi # text\n    # size\n    - rdx\n"),
                Arguments.of(
                        "functions:\n  - entry: 0x1200\n    arguments: # all\n      - rdi\n",
                        "arguments: []",
                        "functions:\n  - entry: 0x1200\n    arguments: [] # all\n"),
                Arguments.of(
                        "functions:\n  - entry: 0x1200\n    name: f\n    arguments:\n      - rdi # text\n    noreturn: no # sure\n",
                        "",
                        "functions:\n  - entry: 0x1200\n    # text\n    # sure\n"),
                Arguments.of(
                        "functions: [{name: f, entry: 0x1200, noreturn: true}]\n",
                        "",
                        "functions: [{entry: 0x1200}]\n"),
                Arguments.of(
                        "functions: [\n  {entry: 0x1300}  # a, b\n]\n",
                        "name: f",
                        "functions: [\n  {entry: 0x1300},  # a, b\n  {entry: 0x1200, name: f}\n]\n"),
                Arguments.of("{\"version\": 1}", "name: f", "{\"version\": 1, functions: [{entry: 0x1200, name: f}]}"));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void changesNothingElse(String before, String facts, String after) {
        assertThat(edited(before, facts(facts))).isEqualTo(after);
    }

    @Test
    void anyHistoryOfEditsKeepsEveryComment() {
        Random random = new Random(1);
        List<List<String>> choices = List.of(
                List.of("name: a", "name: 'b #, c'"),
                List.of("arguments: []", "arguments: [rdi]", "arguments: [rsi, rdx]"),
                List.of("returns: []", "returns: [rax]"),
                List.of("stackArguments: 16"),
                List.of("noreturn: true", "noreturn: false"));
        List<String> files = Stream.concat(
                        cases().map(each -> (String) each.get()[0]),
                        Stream.of(
                                "functions:\n  - # first\n    name: |\n      f\n    entry: 0x1200\n",
                                "functions:\n  - {\n    entry: 0x1200, # a\n    arguments: [ # b\n      rdi, # c\n      rsi # d\n    ],\n    name: f # e\n    }\n"))
                .toList();
        for (String start : files) {
            List<String> comments = Pattern.compile("#.*")
                    .matcher(start)
                    .results()
                    .map(found -> found.group())
                    .toList();
            for (int history = 0; history < 20; history++) {
                String file = start;
                for (int step = 0; step < 5; step++) {
                    Node wanted = facts(choices.stream()
                            .filter(unused -> random.nextBoolean())
                            .map(values -> values.get(random.nextInt(values.size())))
                            .collect(Collectors.joining(", ")));
                    file = edited(file, wanted);
                    ModelEdit result = new ModelEdit("m.yml", file.getBytes(UTF_8));
                    assertThat(KEYS).as(file).allMatch(key -> result.has(FUNCTION, key, wanted.find(key)));
                    assertThat(comments).as(file).allMatch(file::contains);
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "null",
                "no",
                "0x10",
                "a: b",
                "a\", noreturn: true}\n- x",
                "*x",
                " größe\\ ",
                "\u2028😀\u0085",
                "#"
            })
    void aNameStaysText(String name) {
        for (String file : List.of("", "functions: [{entry: 0x1200}]", "{}")) {
            for (String text : List.of(name, name + "\n" + name + "\n")) {
                ModelEdit edit = new ModelEdit("m.yml", file.getBytes(UTF_8));
                edit.setText(FUNCTION, "name", Optional.of(text));
                assertThat(FUNCTION.text(Yaml.parse("m.yml", edit.bytes()), "name"))
                        .contains(text);
            }
        }
    }

    @Test
    void aVariableComesAndGoesWithoutATrace() {
        ModelItem variable = ModelItem.variable(0x1200, new Anchor(Anchor.Sort.STACK, -0x48));
        for (String file : List.of(
                "functions:\n  - entry: 0x1200 # f\n# end\n",
                "functions: [{entry: 0x1200}]\n",
                "functions:\n  - entry: 0x1200\n    variables:\n      - {at: 0x1204, name: a} # first\n")) {
            ModelEdit edit = new ModelEdit("m.yml", file.getBytes(UTF_8));
            edit.setText(variable, "declaration", Optional.of("char line[64] /* #1 */"));
            assertThat(new String(edit.bytes(), UTF_8)).contains("stack: -0x48", "\"char line[64] /* #1 */\"");
            edit.setText(variable, "declaration", Optional.empty());
            assertThat(edit.bytes()).asString(UTF_8).isEqualTo(file);
        }
    }

    @Test
    void aBlockOfTypesKeepsItsDepthAndItsComment() {
        ModelEdit edit =
                new ModelEdit("m.yml", "types: | # mine\r\n    struct a;\r\n# next\r\nversion: 1\r\n".getBytes(UTF_8));
        edit.setText(ModelItem.TOP, "types", Optional.of("struct a;\n\nstruct b {\n  int c;\n};\n"));
        assertThat(edit.bytes())
                .asString(UTF_8)
                .isEqualTo(
                        "types: | # mine\r\n    struct a;\r\n\r\n    struct b {\r\n      int c;\r\n    };\r\n# next\r\nversion: 1\r\n");
    }

    @Test
    void utf16StaysUtf16() {
        byte[] file = "\uFEFF# größe\n".getBytes(UTF_16LE);
        assertThat(edited(file, facts("name: f")))
                .isEqualTo("\uFEFF# größe\nfunctions:\n  - entry: 0x1200\n    name: f\n".getBytes(UTF_16LE));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "functions:\n  - {entry: 0x1200, arguments: &two [rdi, rsi]}\n  - {entry: 0x1300, arguments: *two}",
                "functions:\n  - &f {entry: 0x1200, arguments: [rsi]}\n  - {<<: *f, entry: 0x1300}"
            })
    void aSharedValueIsRefused(String file) {
        assertThatThrownBy(() -> edited(file, facts("arguments: [rdi]")))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining("m.yml: this `arguments` cannot be changed alone");
    }

    private static Node facts(String pairs) {
        return Yaml.parse(Place.of("test"), "{" + pairs + "}");
    }

    private static String edited(String file, Node wanted) {
        return new String(edited(file.getBytes(UTF_8), wanted), UTF_8);
    }

    private static byte[] edited(byte[] file, Node wanted) {
        ModelEdit edit = new ModelEdit("m.yml", file);
        KEYS.forEach(key -> edit.set(FUNCTION, key, wanted.find(key)));
        return edit.bytes();
    }
}
