package dev.pipeline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command {@code patch}, and programs that are built with patches. */
class PatchTest {
    private static final Path SOURCE =
            Path.of("src/test/resources/readable/patched.c").toAbsolutePath();
    private static final String UNPATCHED = "hello\n2 2 10, first 1, 21 1 77\n";

    @TempDir
    Path folder;

    @TempDir
    static Path cache;

    private Shell shell;

    @BeforeEach
    void buildTheOriginal() throws Exception {
        shell = new Shell(folder);
        output("gcc", "-O2", "-pthread", "-o", "original", SOURCE.toString());
        assertThat(output("./original")).isEqualTo(UNPATCHED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"StackAccessesSegregated", "ABIEnforced", "DecompiledC", "ReadableC"})
    void aPatchIsReachedByEveryWayAndLeavesItsCallersRegistersAlone(String stage) throws Exception {
        edit(patch("twice"), "2", "3");
        edit(patch("order"), "return ", "return -1 * (", ";\n}", ");\n}");
        edit(patch("many"), "return ", "return 1000 + ");
        edit(
                patch("count"),
                "calls++;",
                "calls += atof(\"7.5\") * twice(1);",
                "#include <program.h>",
                "#include <program.h>\n#include <stdlib.h>");
        edit(
                patch("greet"),
                "puts(\"hello\");",
                "fprintf(stdout, \"%s %d\\n\", WORD, calls);",
                "#include <program.h>",
                "#include <stdio.h>\n#include \"word.h\"");
        shell.write("patches/word.h", "#define WORD \"bye\"\n");
        build("--set compile.from=" + stage).succeeded();
        assertThat(output("./patched")).isEqualTo("bye 0\n3 3 15, first 3, 21 22 1077\n");
    }

    @Test
    void onlyThePatchIsCompiledAgainAndAnErrorNamesItsLine() throws Exception {
        String file = patch("greet");
        build("").succeeded();
        assertThat(output("./patched")).isEqualTo(UNPATCHED);

        shell.write(file, "\uFEFF" + shell.read(file).replace("hello", "ciao").replace("\n", "\r\n"));
        assertThat(build("")
                        .succeeded()
                        .err()
                        .lines()
                        .filter(line -> line.matches(".* [1-9]\\d* ran.*"))
                        .map(line -> line.strip().split(" ", -1)[0]))
                .containsExactly("import-binary", "compile-patches", "link");
        edit(file, "puts(", "putz(");
        Shell.Result broken = build("");
        assertThat(broken.status()).isEqualTo(1);
        assertThat(broken.err()).contains("patches/greet.c:4:", "putz");
        assertThat(output("./patched")).startsWith("ciao\n");

        edit(file, "putz(", "puts(", "greet(void) {", "greet(double unwanted) {");
        assertThat(build("").err()).contains("patches/greet.c:3:", "conflicting types");
    }

    @Test
    void aRenameOrARetypeIsNamedAndTheFileStaysTheUsers() throws Exception {
        shell.write("patches/work.c", "mine");
        assertThat(patch("work")).isEqualTo("patches/work-2.c");
        String count = shell.read(patch("count"));
        shell.run("patch count --input original")
                .refused("count", "already has the patch patches/count.c", "edit that file");
        shell.run("patch _start --input original").refused("_start", "cannot be patched", "another function");
        String model = shell.read("original.model.yml");

        String twice = shell.read("patches/work-2.c").replaceFirst("(?s).*// function (\\w+): \\w+ twice\\(.*", "$1");
        shell.write("original.model.yml", model + "  - {entry: " + twice + ", name: doubled}\n");
        assertThat(build("").err()).contains("twice(int)` has been renamed, and is now `int doubled(int)`");
        String calls = count.replaceFirst("(?s).*// global (\\w+):.*", "$1");
        shell.write(
                "original.model.yml", model + "globals:\n  - {address: " + calls + ", declaration: \"short calls\"}\n");
        assertThat(build("").err())
                .contains("patches/count.c:", "`int calls` has been retyped, and is now `short calls`");
        assertThat(shell.read("patches/count.c")).isEqualTo(count);
        assertThat(shell.read("patches/work.c")).isEqualTo("mine");
    }

    @Test
    void aPatchKeepsTheTypesThatAnAnalysisGaveWhenItWasWritten() throws Exception {
        String twice = entryOf("twice");
        String calls = entryOf("calls");
        String count = entryOf("count");
        output("strip", "original");
        shell.write(
                patch("0x" + count),
                """
                #include <program.h>
                void fn_COUNT(void) { data_CALLS = (long)fn_TWICE((void *)-1) < 0 ? -1 : 0; data_CALLS /= 2; }
                // global 0xCALLS: unsigned char data_CALLS
                // function 0xTWICE: int fn_TWICE(struct s_gone *)
                """.replace("COUNT", count).replace("CALLS", calls).replace("TWICE", twice));
        build("").succeeded();
        assertThat(output("./patched")).isEqualTo(UNPATCHED.replace("21 1 ", "21 127 "));
    }

    @Test
    void aPatchMayNameALibraryConstantOrAStructOfResultsThatItsFunctionDoesNot() throws Exception {
        edit(
                patch("main"),
                "#include <program.h>",
                "#include <program.h>\n_Static_assert(LC_MESSAGES == 5 && sizeof(struct long_double) == 16, \"\");");
        build("").succeeded();
        assertThat(output("./patched")).isEqualTo(UNPATCHED);
    }

    @Test
    void aPatchHoldsTheStructsOfItsOwnFunction() throws Exception {
        String file = patch("main");
        assertThat(shell.read(file)).containsPattern("struct local_\\w+ \\{").doesNotContain("// field struct local_");
        edit(file, "\n}", "\n    int added;\n}", "base.field_8 = 1;", "base.added = 1;\nbase.field_8 = base.added;");
        build("").succeeded();
        assertThat(output("./patched")).isEqualTo(UNPATCHED);
    }

    private String entryOf(String symbol) throws Exception {
        return output("nm", "original").replaceFirst("(?s)(?:.*\\n)?0*(\\w+) \\w " + symbol + "\\n.*", "$1");
    }

    @Test
    void aFuzzerSeesTheBranchesOfAPatch() throws Exception {
        edit(
                patch("greet"),
                "puts(",
                "if (getenv(\"TURN\")) calls = 0;\n    puts(",
                "#include <program.h>",
                "#include <stdlib.h>");
        build("--flag afl").succeeded();
        output("afl-showmap", "-q", "-o", "one", "--", "./patched");
        output("env", "TURN=1", "afl-showmap", "-q", "-o", "other", "--", "./patched");
        assertThat(shell.read("other").lines())
                .containsAll(shell.read("one").lines().toList())
                .hasSizeGreaterThan((int) shell.read("one").lines().count());
    }

    @Test
    void aLibraryIsPatchedForItsUsersAndForItself() throws Exception {
        output("gcc", "-O2", "-shared", "-fPIC", "-Dmain=run", "-o", "original", SOURCE.toString());
        shell.write("user.c", "int run(int, char **); int main(int c, char **v) { return run(c, v); }");
        edit(patch("twice"), "2", "3");
        build("").succeeded();
        output("gcc", "-o", "user", "user.c", "./patched");
        assertThat(output("./user")).contains("3 3 15,");
    }

    @Test
    void aPatchNamesAVariableOfAnotherFileOrItsSlot() throws Exception {
        shell.write("library.c", """
                #include <stdio.h>
                int say(int c) { return fputc(c, stdout) + 1; }
                int own(int c) { return c + 2; }
                int old(int c) { return c + 3; }
                int kept(int c) { return fputc(c, stdout) + 4; }
                """);
        shell.write("user.c", "int say(), own(), old(), kept(); int main() { say(65); own(66); old(67); kept(68); }");
        output("gcc", "-O2", "-shared", "-fPIC", "-o", "original", "library.c");
        edit(patch("say"), "stdout) + 1", "stdout) + fputc('a', stdout)", "#include <program.h>", "#include <stdio.h>");
        edit(patch("own"), "+ 2", "+ fputc('b', stdout)");
        edit(patch("old"), "+ 3", "+ fputc('c', *stdout_address)");
        build("--set compile.from=ReadableC").succeeded();
        output("gcc", "-o", "user", "user.c", "./patched");
        assertThat(output("./user")).isEqualTo("AabcD");
    }

    private String patch(String function) {
        return shell.run("patch " + function + " --input original --cache " + cache)
                .succeeded()
                .out()
                .strip();
    }

    private void edit(String file, String... pairs) throws IOException {
        String text = shell.read(file);
        for (int i = 0; i < pairs.length; i += 2) {
            assertThat(text).contains(pairs[i]);
            text = text.replaceFirst(Pattern.quote(pairs[i]), Matcher.quoteReplacement(pairs[i + 1]));
        }
        shell.write(file, text);
    }

    private Shell.Result build(String options) {
        return shell.run("run --target Executable --input original -o patched --cache " + cache + " " + options);
    }

    private String output(String... command) throws Exception {
        return Tools.outputOf(folder, command);
    }
}
