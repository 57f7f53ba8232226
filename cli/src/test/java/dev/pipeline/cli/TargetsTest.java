package dev.pipeline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs other than linked ELF files for x86-64. The differential suite runs those for AArch64. */
class TargetsTest {
    static final Path SOURCES = Shell.REPOSITORY.resolve("cli/src/test/resources/targets");

    private static final Pattern LEAF = Pattern.compile("\\bleaf_\\w+\\(.*LIFTED\\((\\w+)\\)");
    private static final Pattern GLOBAL = Pattern.compile("(?m)^extern .*?(\\w+)(?:\\[\\d*])*; /\\* (0x\\w+)");

    @TempDir
    static Path folder;

    private static Shell shell;

    @BeforeAll
    static void buildTheDll() throws Exception {
        shell = new Shell(folder);
        buildDll(folder);
    }

    static Path buildDll(Path folder) throws IOException, InterruptedException {
        Files.writeString(folder.resolve("user32.def"), "LIBRARY USER32.dll\nEXPORTS\nMessageBoxW\n");
        Files.writeString(folder.resolve("kernel32.def"), "LIBRARY KERNEL32.dll\nEXPORTS\nExitProcess\n");
        Files.writeString(folder.resolve("own.def"), "LIBRARY own.dll\nEXPORTS\nnumbered @17 NONAME\n");
        Files.writeString(folder.resolve("late.def"), "LIBRARY late.dll\nEXPORTS\ndelayed\n");
        for (String name : List.of("user32", "kernel32", "own", "late")) {
            Tools.outputOf(folder, "lld-link", "/machine:x64", "/def:" + name + ".def", "/out:" + name + ".lib");
        }
        Gcc.buildWith(
                "clang",
                SOURCES.resolve("windows.c"),
                folder.resolve("windows.obj"),
                "--target=x86_64-pc-windows-msvc",
                "-O2",
                "-c");
        Tools.outputOf(
                folder,
                ("lld-link /dll /noentry /nodefaultlib /timestamp:1 /base:0x10000000 /export:leaf_table /delayload:late.dll"
                                + " windows.obj user32.lib kernel32.lib own.lib late.lib")
                        .split(" "));
        return folder.resolve("windows.dll");
    }

    @Test
    void aDllShowsItsImportsStringsHandlersAndCallbacks() {
        String source = output("run --target ReadableC --input windows.dll -o -");

        assertThat(source.substring(source.lastIndexOf("LIFTED(")))
                .contains("u\"gr", "u\"title\"", "own_ordinal_17(a1)", "delayed(a1)", "ExitProcess(0x1092)", "* 77")
                .containsPattern("MessageBoxW\\(NULL, ")
                .containsPattern("TRY\\(0x\\w+, own_ordinal_17");
        assertThat(output("strings --input windows.dll")).containsPattern("greet +.*grüße aus Köln");
        assertThat(output("xrefs MessageBoxW --input windows.dll")).contains("greet");
    }

    @Test
    void theLeavesOfADllComputeWhatTheOriginalsDo() throws Exception {
        String source = output("run --target ReadableC --input windows.dll -o -");
        shell.write("lifted.c", source);
        List<String> leaves = LEAF.matcher(source)
                .results()
                .map(leaf -> "PAIR(" + leaf.group(1) + ")")
                .toList();
        Stream<String> flags = Stream.of(
                folder.resolve("lifted.c").toString(),
                "-DPAIRS=" + String.join(" ", leaves),
                "-w",
                "-fwrapv",
                "-fno-strict-aliasing",
                "-no-pie",
                "-ffunction-sections",
                "-Wl,--gc-sections");
        Stream<String> globals = GLOBAL.matcher(source)
                .results()
                .map(global -> "-Wl,--defsym=" + global.group(1) + "=" + global.group(2));

        Path host = Gcc.build(
                SOURCES.resolve("windows_host.c"),
                folder.resolve("host"),
                Stream.concat(flags, globals).toArray(String[]::new));

        assertThat(Tools.outputOf(folder, host.toString(), "windows.dll")).isEqualTo("agrees\n".repeat(5));
    }

    @Test
    void aTableIsReadWithoutItsAddressOrItsBound() throws Exception {
        Gcc.buildWith("aarch64-linux-gnu-gcc", SOURCES.resolve("spilled_table.s"), folder.resolve("spilled"));

        assertThat(output("run --target ReadableC --input spilled --function main -o -"))
                .contains("111", "222", "333");
        assertThat(output("run --target CFG --input spilled --function dispatch -o -"))
                .containsPattern("table 0: \\w+, 1: \\w+\n")
                .containsOnlyOnce("table")
                .contains("tail call *");
        assertThat(output("run --target CFG --input spilled --function frameless -o -"))
                .contains("return")
                .doesNotContain("tail call");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gcc", "aarch64-linux-gnu-gcc"})
    void theModelTakesHeadersAndC(String compiler) throws Exception {
        shell.write("say.h", "#include <stdio.h>\n#include <stdarg.h>\nint say(const char *text, va_list rest);\n");
        shell.write("say.c", """
        #include "say.h"
        int say(const char *text, va_list rest) { return vprintf(text, rest) + 1; }
        int again(const char *text, va_list rest) { return say(text, rest) * 2; }
        """);
        Tools.outputOf(folder, compiler, "-O2", "-shared", "-fPIC", "-o", "say.so", "say.c");
        String again = Tools.outputOf(folder, "nm", "say.so").replaceFirst("(?s).*?(\\w+) T again\n.*", "0x$1");
        shell.write(
                "say.yml",
                "{version: 1, headers: [say.h], functions: [{entry: %s, prototype: 'int again(const char *words, va_list more)'}]}"
                        .formatted(again));
        assertThat(output("run --target ReadableC --input say.so --model say.yml -o -"))
                .contains("int say(const char *text, va_list rest) {", "int again(const char *words, va_list more) {");
    }

    @Test
    void aDllIsNotRecompiled() {
        Shell.Result result = shell.run("run --target Executable --input windows.dll");

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("link: only programs for Linux", "--target ReadableC");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "gcc -g",
                "gcc -fPIC",
                "gcc -fno-pic -mcmodel=kernel -pg -mfentry -mfunction-return=thunk-extern -ffunction-sections",
                "aarch64-linux-gnu-gcc -fno-pic",
                "aarch64-linux-gnu-gcc -fPIC -g"
            })
    void anObjectFileHasItsRelocationsNamed(String compiler) throws Exception {
        Tools.outputOf(
                folder,
                Stream.concat(
                                Stream.of((compiler + " -O2 -c -o object.o").split(" ")),
                                Stream.of(SOURCES.resolve("object.c").toString()))
                        .toArray(String[]::new));

        String source = output("run --target ReadableC --input object.o -o -");

        assertThat(source.substring(source.lastIndexOf(" advance(")))
                .contains("outer_limit", "puts(\"too far\")", "counter", "outer_step(")
                .doesNotContain("fentry", "thunk");
    }

    @ParameterizedTest
    @CsvSource({"aarch64, aarch64-linux-gnu-", "x86_64, ''"})
    void aRawImageIsReadAsTheModelSays(String architecture, String prefix) throws Exception {
        Gcc.buildWith(
                prefix + "gcc",
                SOURCES.resolve("firmware.c"),
                folder.resolve("firmware"),
                "-O2",
                "-nostdlib",
                "-static",
                "-Wl,-Ttext=0x80000,-e,reset");
        Tools.outputOf(folder, prefix + "objcopy", "-O", "binary", "-j", ".text", "firmware", "firmware.bin");
        shell.write("raw.yml", "raw: {architecture: " + architecture + ", base: 0x80000}\nentryPoint: 0x80000\n");

        assertThat(output("run --target ReadableC --input firmware.bin --model raw.yml -o -"))
                .contains("fn_80000(", "* 1234");
        shell.run("functions --input firmware.bin").refused("firmware.bin", "not an ELF or PE file", "`raw`");
    }

    @ParameterizedTest
    @CsvSource({
        "armv7-linux-gnueabihf, 32-bit ARM",
        "riscv64-linux-gnu, RISC-V",
        "x86_64-apple-macos11, Mach-O",
        "x86_64-pc-windows-msvc, COFF"
    })
    void anythingElseIsRefusedByItsName(String triple, String name) throws Exception {
        Gcc.buildWith("clang", SOURCES.resolve("object.c"), folder.resolve("other.o"), "--target=" + triple, "-c");

        shell.run("functions --input other.o").refused("other.o", name, "x86-64 or AArch64");
    }

    @Test
    void batchAndDiffTakeThemToo() throws Exception {
        Path inputs = Files.createDirectories(folder.resolve("inputs"));
        Files.copy(folder.resolve("windows.dll"), inputs.resolve("windows.dll"));
        Gcc.build(SOURCES.resolve("object.c"), inputs.resolve("module.ko"), "-c");
        Path program = Shell.REPOSITORY.resolve("examples/sample.c");
        Gcc.buildWith("aarch64-linux-gnu-gcc", program, inputs.resolve("old"), "-O2", "-s", "-lm");
        Gcc.buildWith(
                "aarch64-linux-gnu-gcc",
                program,
                folder.resolve("moved"),
                "-O2",
                "-s",
                "-lm",
                "-Wl,--section-start=.rodata=0x7128");

        assertThat(shell.run("batch --target CSVsPromoted --inputs inputs -o lifted")
                        .succeeded()
                        .err())
                .contains("3 inputs: 3 ok");
        assertThat(shell.run("diff inputs/old moved").succeeded().out()).contains("0 changed");
    }

    private static String output(String command) {
        return shell.run(command).succeeded().out();
    }
}
