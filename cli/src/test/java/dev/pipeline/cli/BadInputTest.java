package dev.pipeline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever is wrong, the answer is status 2 with the place, the cause and the fix, and nothing is written. */
class BadInputTest {
    private static final String RUN = "run --target CSVsPromoted ";
    private static final int TYPE_OFFSET = 16;
    private static final int MACHINE_OFFSET = 18;

    @TempDir
    Path folder;

    private Shell shell;
    private byte[] sample;

    @BeforeEach
    void copyTheSample() throws IOException {
        shell = new Shell(folder);
        sample = Files.readAllBytes(Shell.SAMPLE);
        shell.write("sample", sample);
    }

    @ParameterizedTest
    @CsvSource({
        "empty, the file is empty, complete ELF file",
        "truncated, truncated, complete",
        "text, not an ELF or PE file, give the model a `raw`",
        "riscv, RISC-V, x86-64 or AArch64",
        "core, a core dump, complete ELF file",
        "folder, is a folder, name a file",
        "missing, no such file, path of a program"
    })
    void aBadProgram(String name, String cause, String fix) throws IOException {
        shell.write("empty", "");
        shell.write("truncated", Arrays.copyOf(sample, sample.length / 4));
        shell.write("text", "int main(void) { return 0; }\n");
        shell.write("riscv", patched(MACHINE_OFFSET, 243));
        shell.write("core", patched(TYPE_OFFSET, 4));
        Files.createDirectory(folder.resolve("folder"));
        for (String command : List.of(RUN, "check ", "functions ")) {
            shell.run(command + "--input " + name).refused(name, cause, fix);
        }
        assertThat(folder.resolve("out")).doesNotExist();
        assertThat(folder.resolve(".pipeline")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            rnu                                    | pipeline      | unknown command 'rnu'      | did you mean run?
            run                                    | pipeline run  | --target is missing        | name a kind
            run --traget Root                      | pipeline run  | unknown option '--traget'  | did you mean --target?
            run --target Root sample               | pipeline run  | unexpected argument        | --input
            run --target Root --jobs many          | pipeline run  | 'many' is not an int       | --help
            run --target Root --jobs 0             | --jobs 0      | out of range               | from 1
            run --target CSVPromoted               | --target      | unknown kind 'CSVPromoted' | did you mean CSVsPromoted?
            run --target Binary                    | --target      | cannot be written out      | CSVsPromoted
            run --target Root --flag nope          | --flag nope   | no entry                   | flags
            run --target Root --set lfit.from=CFG  | --set lfit.from=CFG | has the id 'lfit'    | did you mean lift?
            run --target Root -o lifted            | -o lifted     | does not tell how to write | .ll or .bc
            run --target Root --report=            | pipeline      | path is empty              | shell variable
            run --target Root -f none.yml          | none.yml      | no such file               | a pipeline
            run --target Root --model none.yml     | none.yml      | no such file               | a model file
            run --target Root --model sample       | sample        | not                        | UTF-8
            run --target Root --cache sample       | sample        | not a folder               | --cache
            run --target Root --report sample/r    | sample/r      | cannot be written          | check the path
            run --target Root --input sample --report ./sample | ./sample | would overwrite sample | another name
            run --target Root --function mian      | --function mian | no function has that name | did you mean main?
            run --target Root --function 1040      | --function 1040 | ambiguous without 0x     | 0x1040
            run --target Root --function 0x1       | --function 0x1  | no function starts at 0x1 | pipeline functions
            """)
    void badUsage(String command, String place, String cause, String fix) {
        shell.run(command).refused(place, cause, fix);
        assertThat(folder.resolve("sample")).hasBinaryContent(sample);
    }

    @Test
    void aBrokenContract() throws IOException {
        shell.write("pipeline.yml", """
                pipes:
                  - {pipe: import-binary, from: Binary, to: Model}
                  - {pipe: collect-cfg, from: Model, to: CFG}
                  - {pipe: detect-abi, from: CFG, to: Prototype}
                  - {pipe: lift, from: Binary, to: Root}
                  - {pipe: isolate, from: Root, to: Isolated}
                  - {pipe: promote-csvs, from: ABIEnforced, to: CSVsPromoted}
                """);
        shell.run("check")
                .refused(
                        "pipeline.yml:7",
                        "promote-csvs reads ABIEnforced, but nothing above it yields that kind",
                        "add before it:  - {pipe: enforce-abi, from: Isolated, to: ABIEnforced}");
    }

    @Test
    void aPipelineWhoseInputIsMissingChecksButDoesNotRun() throws IOException {
        shell.write("pipeline.yml", "input: gone\npipes: [{pipe: import-binary, from: Binary, to: Model}]");
        assertThat(shell.run("check").succeeded().err()).contains("gone does not exist");
        shell.run("run --target Model").refused("pipeline.yml:1", "gone does not exist", "--input");
    }

    @Test
    void aModelAddressOutsideTheCode() throws IOException {
        shell.write("sample.model.yml", "functions:\n  - entry: 0x40\n");
        shell.run(RUN + "--input sample")
                .refused("sample.model.yml:2", "0x40 is not in executable code", "the code is at");
    }

    @Test
    void onlyDebugShowsAStackTrace() {
        assertThat(shell.run("check --input missing --debug").err()).contains("\tat dev.pipeline.");
        assertThat(shell.run("--debug check --input missing").err()).contains("\tat dev.pipeline.");
    }

    private byte[] patched(int offset, int value) {
        byte[] copy = sample.clone();
        copy[offset] = (byte) value;
        return copy;
    }
}
