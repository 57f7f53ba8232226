package dev.pipeline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pipeline.containers.elf.ElfFile;
import dev.pipeline.containers.image.Symbol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Recompiled programs against their originals. scripts/differential does the same for every program and build. */
class RecompileTest {
    private static final Path PROGRAMS = Path.of("src/test/programs").toAbsolutePath();
    private static final Path SPECIAL = Path.of("src/test/resources/recompile").toAbsolutePath();
    private static final int ABORTED = 128 + 6;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"Root", "Isolated", "ABIEnforced", "CSVsPromoted", "StackAccessesSegregated"})
    void behavesAsTheOriginalDoes(String stage) throws Exception {
        agree(build(PROGRAMS.resolve("long_jumps.c"), "-O2"), stage);
        agree(build(PROGRAMS.resolve("crossings.c"), "-O1", "-fno-pie", "-no-pie", "-pthread", "-rdynamic"), stage);
        agree(withLibrary("caught.c"), stage);
        agree(build(SPECIAL.resolve("nested.c"), "-O2"), stage);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3})
    void everyLevelKeepsTailCallsFromGrowingTheStack(int level) throws Exception {
        Path original = build(PROGRAMS.resolve("tail_calls.c"), "-O2");
        assertThat(Ran.of(recompile(original, "--set", "compile.level=" + level)))
                .isEqualTo(Ran.of(original));
    }

    @Test
    void aRustPanicIsCaughtAndDropsWhatItPasses() throws Exception {
        Path original = Gcc.buildWith(
                "rustc", SPECIAL.resolve("panics.rs"), folder.resolve("panics"), "-O", "-Clto", "-Cstrip=symbols");
        agree(original, "StackAccessesSegregated");
    }

    @Test
    void aTailCallMayHaveMoreResultsThanRegistersHold() throws Exception {
        Path original = build(SPECIAL.resolve("wide.c"), "-O2");
        StringBuilder model = new StringBuilder("functions:\n");
        for (Symbol symbol : ElfFile.parse(Files.readAllBytes(original)).symbols()) {
            if (symbol.name().startsWith("wide_")) {
                model.append("  - {entry: 0x%x, returns: [rax, rdx, rcx, rsi, rdi, r8, r9, r10, r11]}\n"
                        .formatted(symbol.value()));
            }
        }
        assertThat(model).hasLineCount(3);
        new Shell(folder).write("wide.model.yml", model.toString());
        agree(original, "StackAccessesSegregated");
    }

    @Test
    void anAddressThatWasNotLiftedNamesItsFix() throws Exception {
        Path original = withLibrary("hidden.c");
        Path program = recompile(original);
        Ran byItself = Ran.of(program);
        Ran byLibrary = Ran.of(program, "library");
        assertThat(byItself.status()).isEqualTo(ABORTED);
        assertThat(byLibrary.status()).isEqualTo(ABORTED);
        Matcher fix = Pattern.compile("extraCodeAddresses: \\[0x[0-9a-f]+]").matcher(byItself.output());
        assertThat(fix.find()).as(byItself.output()).isTrue();
        assertThat(byLibrary.output()).contains(fix.group());

        new Shell(folder).write("hidden.model.yml", fix.group());
        recompile(original);
        assertThat(List.of(Ran.of(program), Ran.of(program, "library"))).containsOnly(new Ran(0, "42\n"));
    }

    @Test
    void holdsNoneOfTheOriginalCodeAndHasTheModelsNames() throws Exception {
        ElfFile original = ElfFile.parse(Files.readAllBytes(Shell.SAMPLE));
        ElfFile program = ElfFile.parse(Files.readAllBytes(recompile(Shell.SAMPLE)));
        assertThat(program.symbols()).extracting(Symbol::name).contains("main", "gcd", "deviation");
        List<Symbol> functions = original.symbols().stream()
                .filter(symbol -> symbol.isFunction() && symbol.size() > 5)
                .toList();
        assertThat(functions)
                .hasSizeGreaterThan(5)
                .allSatisfy(function -> assertThat(program.bytesAt(function.value() + 5, (int) function.size() - 5))
                        .containsOnly(0xcc));
    }

    @Test
    void needsNoSectionHeadersAndKeepsDataThatSharesTheCodesSegment() throws Exception {
        Path original = build(PROGRAMS.resolve("switches.c"), "-O2", "-Wl,-z,noseparate-code");
        byte[] bytes = Files.readAllBytes(original);
        Arrays.fill(bytes, 40, 48, (byte) 0);
        Arrays.fill(bytes, 60, 64, (byte) 0);
        agree(Files.write(original, bytes), "CSVsPromoted");
    }

    @Test
    void anEditCompilesOnlyTheObjectsThatItReaches() throws IOException {
        Workbench bench = new Workbench(folder);
        bench.run("Executable");
        bench.patch(Workbench.Constant.CAPACITY, 1);
        assertThat(bench.run("Executable")).containsEntry("compile", 1).containsEntry("link", 1);
        bench.state("deviation", "returns", "[rax, xmm0]");
        assertThat(bench.run("Executable")).containsEntry("compile", 2);
        bench.state("gcd", "name", "größter \"teiler\"");
        assertThat(bench.run("Executable")).containsOnlyKeys("import-binary", "link");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -pg             | profiling          | int main(void) {}
            -O2            | written in Go      | char info[] = "\\377 Go buildinf:\\b"; int main(void) {}
            """)
    void refusesWhatWouldBeBuiltWrongBeforeLiftingIt(String flag, String cause, String source) throws Exception {
        Path original = build(Files.writeString(folder.resolve("refused.c"), source), flag);
        new Shell(folder)
                .run(List.of("run", "--target", "Executable", "--input", original.toString(), "-o", "program"))
                .refused("link", cause, "--target CSVsPromoted");
        assertThat(folder.resolve("program")).doesNotExist();
    }

    private void agree(Path original, String stage) throws Exception {
        Ran expected = Ran.of(original);
        assertThat(expected.output()).isNotEmpty();
        assertThat(Ran.of(recompile(original, "--set", "compile.from=" + stage)))
                .as("%s", original)
                .isEqualTo(expected);
    }

    private Path recompile(Path original, String... more) {
        List<String> command = new ArrayList<>(
                List.of("run", "--target", "Executable", "--input", original.toString(), "-o", "recompiled"));
        command.addAll(List.of(more));
        new Shell(folder).run(command).succeeded();
        return folder.resolve("recompiled");
    }

    private Path withLibrary(String source) throws Exception {
        Path library = build(SPECIAL.resolve("library.c"), "-O2", "-shared", "-fPIC");
        return build(SPECIAL.resolve(source), "-O2", library.toString());
    }

    private Path build(Path source, String... flags) throws Exception {
        return Gcc.build(source, folder.resolve(source.getFileName().toString().replace(".c", "")), flags);
    }
}
