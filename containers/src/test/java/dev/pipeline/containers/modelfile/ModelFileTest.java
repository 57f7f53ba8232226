package dev.pipeline.containers.modelfile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pipeline.containers.elf.ElfFile;
import dev.pipeline.containers.image.Segment;
import dev.pipeline.containers.model.Signature;
import dev.pipeline.containers.model.UserModel;
import dev.pipeline.containers.model.UserModel.FunctionFacts;
import dev.pipeline.containers.model.UserModel.ImportFacts;
import dev.pipeline.containers.model.UserModel.JumpFacts;
import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.Diagnostic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the texts, $A and $B stand for the hex digits of two code addresses, and $D for those of a data address. */
class ModelFileTest {
    private static final Machine MACHINE = new Machine("Code_toy", List.of("rdi", "rsi", "xmm0"), List.of("rax"));

    private final ElfFile program = ElfFile.parse(Files.readAllBytes(Path.of("../examples/sample")));
    private final long a = program.entry();
    private final long b = a + 10;
    private final Segment data =
            program.segments().stream().filter(Segment::isWritable).findFirst().orElseThrow();

    ModelFileTest() throws IOException {}

    @ParameterizedTest
    @ValueSource(strings = {"""
        version: 1
        entryPoint: 0x$A
        extraCodeAddresses: [0x$A, 0x$B]
        functions:
          - {entry: 0x$A, name: größe, arguments: [rdi, rsi], returns: [], stackArguments: 16, noreturn: false}
          - {entry: 0x$B}
        imports:
          - {name: __libc_start_main, noreturn: true}
        jumps:
          - {at: 0x$A, targets: [0x$A, 0x$B]}
        """, """
        \uFEFF# another order and spelling\r
        jumps: [{targets: ["0x$B", 0x$A:Code_toy, 0x$B], at: 0X0000$A}]\r
        imports:\r
        - noreturn: True\r
          name: "__libc_start_main"\r
        functions:\r
        - entry: '0x$B:Code_toy'\r
          name:\r
          noreturn:\r
        - entry: 0x$A:Code_toy   # the start\r
          name: 'größe'\r
          arguments: [RSI, "%rdi"]\r
          returns:\r
          stackArguments: 0x10\r
          noreturn: no\r
        extraCodeAddresses: [0x$B, 0x$A]\r
        entryPoint: "0x$A"\r
        buildId:\r
        """})
    void orderAndSpellingDoNotMatter(String text) {
        Signature signature =
                new Signature(Optional.of(List.of("rdi", "rsi")), Optional.of(List.of()), Optional.of(16L));
        UserModel expected = new UserModel(
                Optional.of(a),
                List.of(a, b),
                List.of(
                        new FunctionFacts(a, Optional.of("größe"), signature, Optional.of(false)),
                        new FunctionFacts(b, Optional.empty(), Signature.UNKNOWN, Optional.empty())),
                List.of(new ImportFacts("__libc_start_main", Signature.UNKNOWN, Optional.of(true))),
                List.of(new JumpFacts(a, List.of(a, b))));
        assertThat(read(text).model()).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "# nothing yet", "version:\nfunctions:\nimports: []\njumps: ~\nentryPoint:"})
    void emptyMeansNone(String text) {
        assertThat(read(text))
                .usingRecursiveComparison()
                .ignoringFields("document")
                .isEqualTo(ModelFile.absent(program, Surroundings.NONE));
    }

    @Test
    void hexDigitsMayBeUpperCase() {
        assertThat(read("entryPoint: 0X%X".formatted(a | 0xf)).model().entryPoint())
                .contains(a | 0xf);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            entryPoint: 4160                 | 1: entryPoint '4160' is ambiguous without 0x | write 0x4160 if it is hex, or 0x1040 if it is decimal
            entryPoint: 0000000000004a10     | ambiguous without 0x                 | write 0x4a10 if it is hex
            entryPoint: main                 | 'main' is not an address             | in hex with 0x
            entryPoint: 0x10000000000000000  | does not fit in 64 bits              | objdump
            entryPoint: 0x$A:Code_arm        | not an address of this program's code | 0x$A:Code_toy
            functions:;- entry: 0x$D         | 2: entry 0x$D is not in executable code: it is in the writable data segment 0x$D.. | the code is at 0x
            extraCodeAddresses: [0xffffffffffffffff] | it is in no segment          | objdump
            jumps:;- at: 0x$A;  targets: [0x$D] | 3: the target 0x$D is not in executable code | objdump
            buildId: 0000;entryPoint: 0x$D   | 1: the model is for build 0000       | another file with --model
            buildId: unknown                 | is not hex digits                    | readelf -n
            functions:;- name: f             | 2: a function has no 'entry'         | entry: 0x
            functions:;- entry: 0x$A;- entry: 0x0$A | 3: the function at 0x$A is already described at line 2 | merge
            imports: [{name: f}, {name: f}]  | the import 'f' is already described  | merge
            jumps: [{at: 0x$A}, {at: 0x$A}]  | the jump at 0x$A is already described | merge
            imports: [{name: f, arguments: [edi]}]      | 'edi' is not a register for arguments | rdi, rsi, xmm0
            imports: [{name: f, returns: [rdi]}]        | 'rdi' is not a register for returns   | rax
            imports: [{name: f, arguments: [rdi, RDI]}] | rdi is listed twice       | once
            imports: [{name: f, stackArguments: 2}]     | it counts bytes           | a multiple of 8
            imports: [{name: f, noReturn: true}]        | unknown key 'noReturn'    | did you mean noreturn?
            types: [];version: 2             | 2: the model has version 2           | newer pipeline
            """)
    void aFaultGetsItsLineCauseAndFix(String lines, String cause, String fix) {
        assertThatThrownBy(() -> read(lines.replace(';', '\n')))
                .isInstanceOf(BadInput.class)
                .hasMessageStartingWith("m.yml:")
                .message()
                .containsSubsequence(fill(cause), "\n  ", fill(fix));
    }

    @Test
    void aPrefixOfTheBuildIdMatches() {
        String id = program.buildId().orElseThrow();
        assertThat(read("buildId: " + id.substring(0, 8).toUpperCase(Locale.ROOT))
                        .warnings())
                .isEmpty();
    }

    @Test
    void anEntryInsideAnUnwindRangeWarns() {
        assertThat(read("functions: [{entry: 0x$A}, {entry: 0x$B}]").warnings())
                .singleElement()
                .satisfies(warning -> {
                    assertThat(warning.code()).isEqualTo("entry-inside-function");
                    assertThat(warning.message())
                            .startsWith(fill("m.yml:1: entry 0x$B is inside"))
                            .contains(fill("write 0x$A"));
                });
    }

    @Test
    void anImportThatTheProgramLacksWarns() {
        assertThat(read("imports: [{name: _libc_start_main}]").warnings())
                .map(Diagnostic::message)
                .containsExactly(
                        "m.yml:1: the program does not import '_libc_start_main'; did you mean __libc_start_main?");
    }

    @Test
    void aHundredThousandItemsAreOrdinary() {
        String imports = IntStream.range(0, 100_000)
                .mapToObj(i -> "  - {name: a_rather_long_name_" + i + ", arguments: [rdi, rsi]}\n")
                .collect(Collectors.joining());
        assertThat(read("imports:\n" + imports).model().imports()).hasSize(100_000);
    }

    private ModelFile read(String text) {
        return ModelFile.read("m.yml", fill(text).getBytes(UTF_8), program, MACHINE, Surroundings.NONE);
    }

    private String fill(String text) {
        return text.replace("$A", Long.toHexString(a))
                .replace("$B", Long.toHexString(b))
                .replace("$D", Long.toHexString(data.address()));
    }
}
