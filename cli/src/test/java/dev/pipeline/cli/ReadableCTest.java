package dev.pipeline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pipeline.containers.elf.DebugInfo;
import dev.pipeline.containers.elf.ElfFile;
import dev.pipeline.containers.elf.Section;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What readable C shows, where its types come from, and that it runs. */
class ReadableCTest {
    private static final Path SOURCES = Path.of("src/test/resources/readable").toAbsolutePath();
    private static final String HARDENED = "-O2 -fstack-protector-strong -D_FORTIFY_SOURCE=2";
    private static final String DECLARED = "double live_total(const struct entry *list) {";

    @TempDir
    Path folder;

    private Shell shell;

    @BeforeEach
    void start() {
        shell = new Shell(folder);
    }

    @Test
    void aStrippedProgramShowsTheLibrarysTypesAndNoneOfTheCompilersAdditions() throws Exception {
        build("gcc", HARDENED);
        tool("strip", "ledger");
        assertThat(read("main"))
                .contains("int main(int argc, char **argv) {", "signal(SIGINT, SIG_IGN);", "printf(\"%s %ld\\n\", ");
        assertThat(read(unnamed("last_digit_of_size")))
                .contains(
                        "struct stat ",
                        "int fd = open(file, O_RDONLY | O_CLOEXEC);",
                        "ENOENT",
                        "strcpy(buffer, \"a size: \");",
                        ".st_size % 10")
                .doesNotContain("stack_chk", "frame", "csv_");
        assertThat(read(unnamed("say")))
                .contains("(char *format, ...) {", "va_start(arguments, format);", "vfprintf(")
                .doesNotContain("_chk");
        assertThat(read(unnamed("quarters"))).contains("int fn_", "(int a1) {", "return a1 / 4;");
        assertThat(shell.read("c/program.h")).contains("extern FILE *stdout;", "#define SIGINT 2");
        assertRebuilds();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "gcc -O2 -gdwarf-4",
                "gcc -O2 -gdwarf-5 -gz",
                "clang -O2 -gdwarf-5",
                "clang -O1 -gdwarf-4",
                "gcc -O0 -g"
            })
    void debugInformationGivesTypesAndNames(String command) throws Exception {
        build(command.substring(0, command.indexOf(' ')), command.substring(command.indexOf(' ') + 1));
        assertThat(read("live_total")).contains(DECLARED, "->state ", "STATE_LIVE", "->weight", "->next");
        assertThat(read("widened")).contains("struct span widened(struct span span, long by) {", " / 7");
        assertThat(read("last_digit_of_size")).contains("struct stat status;", "char line[64];");
        assertThat(shell.read("c/program.h")).contains("extern const char *names[3];", "{\"one\", \"two\", \"three\"}");
        assertThat(shell.run("run --target DecompiledC --input ledger --function live_total -o -")
                        .succeeded()
                        .out())
                .contains("struct entry *list", "->weight");
        assertRebuilds();
    }

    @Test
    void debugInformationIsFoundByItsLinkAndThroughDwzAndCanBeIgnored() throws Exception {
        build("gcc", "-O2 -g");
        Gcc.build(SOURCES.resolve("ledger.c"), folder.resolve("twin"), "-O1", "-g");
        tool("dwz", "-m", "common.debug", "ledger", "twin");
        tool("objcopy", "--only-keep-debug", "ledger", "ledger.debug");
        tool("objcopy", "--strip-all", "--add-gnu-debuglink=ledger.debug", "ledger");
        assertThat(read("live_total")).contains(DECLARED, "->weight");
        shell.write("ledger.model.yml", "debugInfo: none\n");
        assertThat(read(unnamed("live_total"))).doesNotContain("weight");
    }

    @Test
    void damagedDebugInformationCostsAWarning() throws Exception {
        build("gcc", "-O2 -g");
        byte[] bytes = Files.readAllBytes(folder.resolve("ledger"));
        Section section = ElfFile.parse(bytes).section(".debug_info").orElseThrow();
        Arrays.fill(bytes, (int) section.fileOffset() + 40, (int) (section.fileOffset() + section.size()), (byte) 0xff);
        shell.write("ledger", bytes);
        assertThat(shell.run("run --target ReadableC --input ledger -o c/")
                        .succeeded()
                        .err())
                .contains("warning [debug-info-damaged]");
    }

    @Test
    void theModelGivesTypesAndAnEditRerunsOnlyWhatShowsIt() throws Exception {
        build("gcc", "-O2 -g");
        Path named = folder.resolve("named");
        long status = DebugInfo.find(ElfFile.parse(Files.readAllBytes(named)), named, Optional.empty(), unused -> {})
                .read(unused -> {})
                .notes()
                .get(addressOf("last_digit_of_size"))
                .stack()
                .entrySet()
                .stream()
                .filter(each -> each.getValue().name().equals("status"))
                .findFirst()
                .orElseThrow()
                .getKey();
        tool("strip", "ledger");
        String model = """
    types: |
      enum state { STATE_DEAD, STATE_LIVE };
      struct entry { struct entry *next; double %s; enum state state; };
    functions:
      - entry: 0x%x
        prototype: "double live_total(const struct entry *list)"
        comment: %s
      - entry: 0x%x
        variables: [{stack: %d, declaration: "struct stat mine"}]
    globals:
      - {address: 0x%x, declaration: "struct entry all[3]"}
    comments:
      - {at: 0x%x, text: at the start}
    """;
        List<String> reports = new ArrayList<>();
        for (List<String> edit : List.of(
                List.of("weight", "Sums them."), List.of("weight", "ends */ not"), List.of("mass", "ends */ not"))) {
            shell.write(
                    "ledger.model.yml",
                    model.formatted(
                            edit.get(0),
                            addressOf("live_total"),
                            edit.get(1),
                            addressOf("last_digit_of_size"),
                            status,
                            addressOf("entries"),
                            addressOf("quarters")));
            reports.add(shell.run("run --target ReadableC --input ledger -o c/")
                    .succeeded()
                    .err()
                    .replaceAll(" +", " "));
        }
        assertThat(shell.read("c/live_total.c")).contains("/* ends * / not */\n" + DECLARED, "list->mass");
        assertThat(shell.read("c/main.c")).contains("live_total(all)");
        assertThat(shell.read("c/" + unnamed("last_digit_of_size") + ".c")).contains("mine.st_size");
        assertThat(shell.read("c/" + unnamed("quarters") + ".c")).contains("/* at the start */");
        assertThat(reports.get(1)).contains("emit-readable-c 1 ran");
        assertThat(reports.get(2)).contains("emit-readable-c 2 ran");
        assertThat(reports.subList(1, 3))
                .allSatisfy(report -> assertThat(report)
                        .contains("lift 0 ran", "promote-csvs 0 ran", "segregate-stack-accesses 0 ran"));
        assertThat(shell.run("functions --json --input ledger").succeeded().out())
                .contains("\"prototype\": \"double live_total(const struct entry *list)\"");
        assertRebuilds();
    }

    @Test
    void aHeaderGivesPrototypesByNameAndItsFaultsAreNamed() throws Exception {
        build("gcc", "-O2");
        String header = Files.readString(SOURCES.resolve("ledger.h"));
        shell.write("ledger.model.yml", "headers: [inc/own.h]\n");
        shell.write("inc/own.h", header);
        assertThat(read("live_total")).contains(DECLARED, "->weight");
        shell.write("inc/own.h", header.replace("weight", "mass"));
        assertThat(read("live_total")).contains("->mass");
        shell.write("inc/own.h", "\nstruct broken { absent x; };\n");
        Shell.Result result = shell.run("run --target ReadableC --input ledger -o c/");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("own.h:2", "absent");
    }

    @Test
    void aPrototypeThatDisagreesWithItsRegistersOrIsNoCIsRefused() throws Exception {
        build("gcc", "-O2");
        for (String facts : List.of(
                "prototype: \"int f(int)\"\n    arguments: [rsi]",
                "prototype: \"int f(int)\"\n    name: g",
                "prototype: \"int f(absent x)\"")) {
            shell.write(
                    "ledger.model.yml",
                    "functions:\n  - entry: 0x%x\n    %s\n".formatted(addressOf("quarters"), facts));
            Shell.Result result = shell.run("functions --input ledger");
            assertThat(result.status()).as(facts).isEqualTo(2);
            assertThat(result.err()).containsPattern("ledger.model.yml:[234]");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"jmp", "jz"})
    void anEntryPointMayJumpToAnImport(String jump) throws Exception {
        shell.write("start.s", ".globl _start\n_start: push %rax; xor %edi, %edi; " + jump + " exit@PLT; ud2\n");
        Gcc.buildWith("gcc", folder.resolve("start.s"), folder.resolve("ledger"), "-nostartfiles", "-znoexecstack");
        shell.run("run --target Executable --input ledger --set compile.from=ReadableC -o rebuilt")
                .succeeded();
        assertThat(Ran.of(folder.resolve("rebuilt"))).isEqualTo(Ran.of(folder.resolve("ledger")));
    }

    @Test
    void symbolsAreDemangled() throws Exception {
        shell.write(
                "shapes.cpp",
                "namespace shapes { struct Box { int side; int area() const; int area(int) const; }; int Box::area() const { return side * side; } int Box::area(int n) const { return n * side; } } int main() {}");
        Gcc.buildWith("g++", folder.resolve("shapes.cpp"), folder.resolve("ledger"), "-O1");
        assertThat(shell.run("functions --json --input ledger").succeeded().out())
                .contains("\"demangled\": \"shapes::Box::area() const\"");
        assertThat(shell.run("run --target ReadableC --input ledger -o -")
                        .succeeded()
                        .out())
                .contains("/* shapes::Box::area(int) const */", " shapes_Box_area(", " shapes_Box_area_2(");
    }

    private void build(String compiler, String flags) throws Exception {
        Files.copy(
                Gcc.buildWith(compiler, SOURCES.resolve("ledger.c"), folder.resolve("ledger"), flags.split(" ", -1)),
                folder.resolve("named"));
    }

    private String read(String function) throws IOException {
        shell.run("run --target ReadableC --input ledger --set emit-readable-c.verify=true -o c/")
                .succeeded();
        return shell.read("c/" + function + ".c");
    }

    /** The files compile as they are shown, with their header, and the program behaves. */
    private void assertRebuilds() throws Exception {
        try (Stream<Path> files = Files.list(folder.resolve("c"))) {
            tool(Stream.concat(
                            Stream.of(
                                    "gcc",
                                    "-fsyntax-only",
                                    "-fno-builtin",
                                    "-Werror=int-conversion",
                                    "-Werror=implicit-function-declaration"),
                            files.map(Path::toString).filter(name -> name.endsWith(".c")))
                    .toArray(String[]::new));
        }
        shell.run("run --target Executable --set compile.from=ReadableC --input ledger -o rebuilt")
                .succeeded();
        assertThat(Ran.of(folder.resolve("rebuilt"), "named", "absent"))
                .isEqualTo(Ran.of(folder.resolve("ledger"), "named", "absent"));
    }

    private long addressOf(String symbol) throws IOException {
        return ElfFile.parse(Files.readAllBytes(folder.resolve("named"))).symbols().stream()
                .filter(each -> each.name().equals(symbol))
                .findFirst()
                .orElseThrow()
                .value();
    }

    private String unnamed(String symbol) throws IOException {
        return "fn_%x".formatted(addressOf(symbol));
    }

    private void tool(String... command) throws Exception {
        Tools.require(command[0]);
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }
}
