package dev.pipeline.cli;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Programs that break what a lifter would like to assume. Each file of {@code unusual} starts with the commands that build
 * it. {@code LIBRARY} there stands for the same file, built as a shared library with {@code IN_LIBRARY} defined.
 */
class UnusualProgramsTest {
    private static final Path SOURCES = Path.of("src/test/resources/unusual").toAbsolutePath();
    private static final Pattern COMMAND = Pattern.compile("(?m)^(?://|#) ((?:gcc|clang) .*)");
    private static final int ABORTED = 128 + 6;

    @TempDir
    Path folder;

    static List<Arguments> builds() throws IOException {
        List<Arguments> builds = new ArrayList<>();
        try (Stream<Path> files = Files.list(SOURCES)) {
            for (Path source : files.sorted().toList()) {
                COMMAND.matcher(Files.readString(source))
                        .results()
                        .forEach(command ->
                                builds.add(Arguments.of(source.getFileName().toString(), command.group(1))));
            }
        }
        return builds;
    }

    @ParameterizedTest(name = "{0}: {1}")
    @MethodSource("builds")
    void agreesWithTheOriginal(String source, String command) throws Exception {
        List<String> words = new ArrayList<>(List.of(command.split(" ", -1)));
        String compiler = words.remove(0);
        boolean hasLibrary = words.remove("LIBRARY");
        List<String> linking = new ArrayList<>(words);
        if (hasLibrary) {
            linking.add(library(compiler, source, words, "-DWHILE_LINKING").toString());
        }
        Path original = Gcc.buildWith(
                compiler, SOURCES.resolve(source), folder.resolve("program"), linking.toArray(String[]::new));
        if (hasLibrary) {
            library(compiler, source, words, "-DWHILE_RUNNING");
        }
        Files.writeString(original, "appended", APPEND);
        Ran expected = Ran.of(original);
        assertThat(expected.output()).isNotEmpty();
        assertThat(expected.status()).isLessThan(127);
        for (String stage : List.of("Root", "StackAccessesSegregated", "DecompiledC")) {
            run("Executable", "-o", "recompiled", "--set", "compile.from=" + stage)
                    .succeeded();
            assertThat(Ran.of(folder.resolve("recompiled"))).as(stage).isEqualTo(expected);
        }
    }

    @Test
    void aProgramThatReadsItsOwnCodeIsRefused() throws Exception {
        build("int f(void) { return 1; } int (*volatile p)(void) = f; int main(void) { return *(char *)p; }", "-O2");
        Shell.Result result = run("Executable");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("it reads its own code");
    }

    @Test
    void aComputedSystemCallThatSwitchesStacksStopsTheProgramWithTheCause() throws Exception {
        build("""
        char stack[9000];
        int main(int n) { __asm__ volatile("syscall" : : "a"(55 + n), "D"(17), "S"(stack + 8000) : "rcx", "r11"); }
        """, "-O2");
        run("Executable", "-o", "recompiled").succeeded();
        assertThat(Ran.of(folder.resolve("recompiled")).output()).contains("a system call replaces the CPU's state");
    }

    @Test
    void aHandlerThatChangesItsRegistersStopsTheProgramWithTheCause() throws Exception {
        build("""
                #define _GNU_SOURCE
                #include <signal.h>
                static void skip(int n, siginfo_t *i, void *c) { ((ucontext_t *)c)->uc_mcontext.gregs[REG_RIP] += 2; }
                int main(void) {
                    sigaction(SIGILL, &(struct sigaction){.sa_sigaction = skip, .sa_flags = SA_SIGINFO}, 0);
                    __asm__ volatile("ud2");
                }
                """, "-O2");
        run("Executable", "-o", "recompiled").succeeded();
        Ran ran = Ran.of(folder.resolve("recompiled"));
        assertThat(ran.status()).isEqualTo(ABORTED);
        assertThat(ran.output()).contains("ucontext_t");
    }

    @ParameterizedTest
    @ValueSource(strings = {"jmp_buf registers; setjmp(registers)", "__builtin_unwind_init()"})
    void aConservativeCollectorIsBuiltOnlyFromAStageThatKeepsItsStack(String spill) throws Exception {
        build("""
                #include <setjmp.h>
                #include <stdlib.h>
                static void **base, *wanted;
                __attribute__((noipa)) int scan(void) {
                    for (void **at = __builtin_frame_address(0); at < base; at++) if (*at == wanted) return 1;
                    return 0;
                }
                __attribute__((noipa)) int collect(void) { %s; return scan() * 7; }
                __attribute__((noipa)) int work(void) {
                    char *held = wanted = calloc(1, 1);
                    return collect() + *held;
                }
                int main(void) { base = __builtin_frame_address(0); return work() + 1; }
                """.formatted(spill), "-O2");

        Shell.Result refused = run("Executable");
        run("Executable", "-o", "recompiled", "--set", "compile.from=Isolated").succeeded();

        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains("garbage collector", "compile.from=Isolated");
        assertThat(Ran.of(folder.resolve("recompiled")).status()).isEqualTo(8);
    }

    @Test
    void aJumpIntoACopiedFrameStopsTheProgramWithTheCause() throws Exception {
        build("""
                #include <setjmp.h>
                #include <string.h>
                static jmp_buf inside, outside;
                static char *base, *top, copy[4096];
                __attribute__((noipa)) void save(void) { memcpy(copy, top = __builtin_frame_address(0), base - (char *)__builtin_frame_address(0)); }
                __attribute__((noipa)) int pause_here(int jumps) {
                    if (setjmp(inside)) return 1;
                    save();
                    if (jumps) longjmp(outside, 1);
                    return 0;
                }
                __attribute__((noipa)) void restore(char *room) { *room = 0; memcpy(top, copy, base - top); longjmp(inside, 1); }
                __attribute__((noipa)) void resume(void) { char room[8192]; restore(room); }
                int main(int count) {
                    base = __builtin_frame_address(0);
                    if (!setjmp(outside) && pause_here(count - 1)) return 5;
                    resume();
                }
                """, "-O2", "-U_FORTIFY_SOURCE");

        for (String stage : List.of("StackAccessesSegregated", "DecompiledC")) {
            run("Executable", "-o", "recompiled", "--set", "compile.from=" + stage)
                    .succeeded();
            for (String[] arguments : List.of(new String[0], new String[] {"jumps"})) {
                assertThat(Ran.of(folder.resolve("program"), arguments).status())
                        .isEqualTo(5);
                assertThat(Ran.of(folder.resolve("recompiled"), arguments).output())
                        .contains("a function that has ended");
            }
        }
    }

    @Test
    void aJumpToAnEmptyColdPartDoesNotEnterThatOfAnotherFunction() throws Exception {
        build("""
                __asm__("other.cold: .cfi_startproc; .cfi_def_cfa_offset 16; mov (%rsp), %rax; pop %rbx; ret; .cfi_endproc;"
                        "other: .cfi_startproc; push %rbx; .cfi_def_cfa_offset 16; test %edi, %edi; jz other.cold; pop %rbx; ret; .cfi_endproc;"
                        "leaf: .cfi_startproc; cmp $9, %edi; ja other.cold; mov $3, %eax; ret; .cfi_endproc");
                int leaf(int), other(int), (*volatile pointer)(int) = leaf;
                int main(int n) { other(0); return pointer(n); }
                """, "-O2", "-s");

        assertThat(run("Executable", "-o", "recompiled").succeeded().err()).doesNotContain("stack-not-segregated");
        assertThat(Ran.of(folder.resolve("recompiled")).status()).isEqualTo(3);
    }

    @Test
    void anUninitialisedRegisterAfterACallOfCompiledCodeIsNoResultOfIndirectCalls() throws Exception {
        build("""
                int puts(const char *);
                int show(const char *text) { return puts(text + 1) + 1; }
                int (*volatile pointer)(const char *) = show;
                __attribute__((noipa)) int work(void) { return puts("a") + pointer("bc"); }
                int main(int n) {
                    long unset;
                    work();
                    if (n > 5) __asm__ volatile("mov %%rdi, %0" : "=m"(unset));
                }
                """, "-O2");

        assertThat(run("CSVsPromoted", "--function", "work", "-o", "-")
                        .succeeded()
                        .out())
                .contains("call { i64, i64, <2 x i64>, <2 x i64> } @function_dispatcher(");
    }

    @Test
    void aRunPathThatDependsOnTheFolderGetsAWarningAndTheEntryPointNoNote() throws Exception {
        build("int main(void) {}", "-Wl,-rpath,$ORIGIN/lib");
        assertThat(run("Executable").succeeded().err())
                .contains("origin-run-path")
                .doesNotContain("stack-not-segregated");
    }

    @Test
    void theCOfAnUnoptimisedSwitchHasItsValues() throws Exception {
        build(
                "int main(int n) { switch (n) { case 21: return 5; case 22: return 9; case 23: return n; case 24: return 2; case 25: return 8; } return 0; }",
                "-O0");
        assertThat(run("DecompiledC", "--function", "main", "-o", "-")
                        .succeeded()
                        .out())
                .contains("case 21:", "case 24:");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Isolated", "StackAccessesSegregated", "DecompiledC"})
    void aLandingPadIsShown(String kind) throws Exception {
        build("""
                void work(void), tidy(int *);
                int main(void) { int held __attribute__((cleanup(tidy))) = 1; work(); }
                """, "-O2", "-fexceptions", "-shared", "-fPIC");
        assertThat(run(kind, "--function", "main", "-o", "-").succeeded().out().replace("helper_", "helper."))
                .contains("helper.unwinding()", "_Unwind_Resume");
    }

    @Test
    void aFunctionInTheMicrosoftConventionHasThatConventionsPrototype() throws Exception {
        build("""
                #define FOREIGN __attribute__((ms_abi, noipa))
                int puts(const char *);
                FOREIGN long leaf(long a, long b, long c) { return a * b + c; }
                FOREIGN double mixed(long a, double b, long c) { return a * b + c; }
                FOREIGN long calls(const char *a, long b) { return puts(a) + b; }
                int main(int n) { return leaf(n, 2, 3) + mixed(n, 2, 3) + calls("", n); }
                """, "-O2");
        Map.of("leaf", "[rcx, rdx, r8]", "mixed", "[rcx, xmm1, r8]", "calls", "[rcx, rdx]")
                .forEach((function, arguments) -> assertThat(run("Prototype", "--function", function, "-o", "-")
                                .succeeded()
                                .out())
                        .contains("arguments: " + arguments));
    }

    private Path library(String compiler, String source, List<String> flags, String moment) throws Exception {
        String[] all = Stream.concat(flags.stream(), Stream.of("-shared", "-fPIC", "-DIN_LIBRARY", moment))
                .toArray(String[]::new);
        return Gcc.buildWith(compiler, SOURCES.resolve(source), folder.resolve("library.so"), all);
    }

    private void build(String source, String... flags) throws Exception {
        Gcc.build(Files.writeString(folder.resolve("program.c"), source), folder.resolve("program"), flags);
    }

    private Shell.Result run(String target, String... more) {
        return new Shell(folder)
                .run(Stream.concat(Stream.of("run", "--target", target, "--input", "program"), Stream.of(more))
                        .toList());
    }
}
