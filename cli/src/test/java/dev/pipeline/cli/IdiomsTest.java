package dev.pipeline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What compilers and linkers add to a program, as readable C shows it. */
class IdiomsTest {
    private static final Path SOURCES = Path.of("src/test/resources/readable").toAbsolutePath();

    @TempDir
    Path folder;

    @Test
    void aProgramForAArch64ShowsNoSlotsGuardsOrSavedRegisters() throws Exception {
        build("aarch64-linux-gnu-gcc -O2 -fstack-protector-strong", "idioms.c");
        assertThat(read("count")).contains("counter += 3;", ", stderr)");
        assertThat(read("say")).contains("int say(char *format, ...) {").doesNotContain("stack_chk");
        assertThat(read("dispatch"))
                .contains("long dispatch(char *", "alloca(", "case 'l':")
                .doesNotContain("csv_");
        assertThat(output("xrefs counter --input program")).containsPattern("write +count");
    }

    @Test
    void anInstructionThatFillsMemoryIsACall() throws Exception {
        build("gcc -Os", "idioms.c");
        assertThat(read("clear")).contains("memset(a1, 0, 320);").doesNotContain("csv_");
    }

    @Test
    void aPointerThatIsNamedLikeASlotIsAVariable() throws Exception {
        build("gcc -O2 -g", "idioms.c");
        assertThat(read("move_on"))
                .containsPattern("= server_address;\\s+server_address = ")
                .contains("[20]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"g++ -O2", "clang++ -O1 -no-pie -fno-pie", "aarch64-linux-gnu-g++ -O2"})
    void typeInformationNamesTheMethodsOfAStrippedProgram(String compiler) throws Exception {
        build(compiler + " -s", "shapes.cpp");
        assertThat(read("geo_Dot_virtual_2")).contains("return 77;");
        assertThat(read("geo_Shape_virtual_3")).contains("return \"shape\";");
        assertThat(read("geo_Box_at_8_virtual_0")).contains("box %d");
        assertThat(output("run --target ReadableC --input program -o -"))
                .contains("geo_Box_vtable", "geo_Shape_typeinfo, geo_Printable_typeinfo", "void *operator_new(size_t)");
    }

    @Test
    void whatTheOptimiserAndTheHeadersWroteOutIsAsInTheSource() throws Exception {
        build("gcc -O2", "scanner.c");

        assertThat(read("next_pair"))
                .contains("position < filled", "input[position++]")
                .doesNotContain("goto");
        assertThat(read("show")).contains("isalpha(", "putc_unlocked(").doesNotContain("__ctype", "__overflow");
        assertThat(read("classify"))
                .contains("switch (", "case '0' ... '9':", "case '\\t':", "case 70000:")
                .doesNotContain("if (");
        assertThat(read("describe")).contains("case '!' ... 'Z':");
        assertRebuilds();
    }

    @Test
    void numbersAndVariablesHaveTheTypesOfTheSource() throws Exception {
        build("gcc -O2", "settings.c");

        assertThat(read("describe_defaults")).contains("describe(&defaults)", "defaults.field_4");
        assertThat(read("share")).contains("size_t a2) {\n    return (double)a1 / (double)a2;");
        assertThat(read("whole_part")).doesNotContain("if (");
        assertThat(read("hundreds")).contains("return a1 / 100;");
        assertThat(read("is_word")).contains("char is_word(", "< 'a' || ").doesNotContain("(unsigned char)");
        assertThat(read("count_words")).contains("bool ").doesNotContain("(char)");
        assertThat(read("quote")).doesNotContain("void *", "(long)");
        assertThat(read("run_true")).containsPattern("run_true\\(int a1, [^,]+ ?a2\\)");
        assertThat(read("by_digit")).contains("- '0'");
        assertThat(read("chain")).contains("alloca(").doesNotContain("csv_");
        assertRebuilds();
    }

    @ParameterizedTest
    @ValueSource(strings = {"gcc -O0", "gcc -O2", "clang -O2 -fno-unroll-loops"})
    void loopsAndVariableArgumentsAreAsInTheSource(String compiler) throws Exception {
        build(compiler, "loops.c");

        assertThat(read("sum"))
                .contains("int sum(int a1, ...) {", "+= va_arg(arguments, int);")
                .doesNotContain("_area", "field_");
        assertThat(read("print_each"))
                .contains("va_arg(arguments", "double)", "char *)")
                .doesNotContain("gp_offset");
        assertThat(read("fixed_rounds")).containsPattern("for \\(\\w+ i = 0; i < 28; i\\+\\+");
        assertThat(read("given_rounds"))
                .contains("for (int i = 0; i < a1; i++)")
                .doesNotContain("if (");
        assertThat(read("describe")).contains("S_ISDIR(", "puts(gettext(\"a folder\"))");
        assertRebuilds();
    }

    @Test
    void anInstructionThatComparesMemoryIsACall() throws Exception {
        build("gcc -O2 -minline-all-stringops", "loops.c");

        assertThat(read("is_null_device"))
                .contains("strcmp(a1, \"/dev/null\") == 0")
                .doesNotContain("csv_");
        assertRebuilds();
    }

    @Test
    void aSwitchHasItsCaseValuesThoughItsTableWasKeptOnTheStack() throws Exception {
        build("gcc -O2", "spilled-table.c");

        assertThat(read("pick"))
                .contains("switch (a1)")
                .containsPattern("case 0:\\s+return 92;")
                .containsPattern("case 3:\\s+return 81;");
        assertRebuilds();
    }

    @Test
    void anArrayMayBeLongerThanItIsDeclaredInAFunctionThatMakesATailCall() throws Exception {
        build("gcc -O2", "overlaid.c");

        assertThat(read("fill")).contains("array_8[", "field_c");
        assertRebuilds();
    }

    @Test
    void aProgramWithThreadsReadsAGlobalNoMoreOftenThanItsCodeDoes() throws Exception {
        build("gcc -O2 -DTHREADS", "scanner.c");

        assertThat(read("next_pair")).containsPattern("= position;").doesNotContain("position < filled");
    }

    @ParameterizedTest
    @ValueSource(strings = {"g++ -O2", "clang++ -O1 -w -Dnoipa=noinline"})
    void aCallNamesItsHandlerWhichComesAfterTheRest(String compiler) throws Exception {
        build(compiler, "cleanup.cpp");

        assertThat(read("work"))
                .containsPattern(
                        "(?s)\n    fail_at\\(0, \\w+\\);\n    TRY\\(0x\\w+, fail_at\\(1, \\w+\\), handler\\d+\\);.*return;\n.*caught_exception")
                .doesNotContain("AT(", "helper_");
        assertRebuilds();
    }

    @Test
    void aLibraryReturnsTwoWordsAsAStructAndAnUninitialisedVariableIsNoParameter() throws Exception {
        build("gcc -O2 -fPIC -shared", "values.c");

        assertThat(read("list_of")).contains("return (struct long_long){6, ");
        assertThat(read("list")).contains("return list_of(16);");
        assertThat(read("room")).contains("list().second");
        assertThat(read("settings")).contains("look_up(\"second\")");
        assertThat(read("set_real")).contains("double a2)");
        assertThat(read("kind_of")).contains("int kind_of(int a1) {");
        assertThat(read("careless")).containsPattern("long careless\\(char \\*\\w+\\) \\{");
        assertThat(read("announce")).containsPattern("int announce\\(char \\*\\w+\\) \\{");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gcc -O0 -g", "gcc -O2 -gdwarf-4", "clang -O2 -gdwarf-5", "aarch64-linux-gnu-gcc -O2 -g"})
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void debugInformationNamesTheVariablesThatLiveInRegisters(String compiler) throws Exception {
        build(compiler, "locals.c");

        assertThat(read("total")).contains("const char *prefix", "grams sum = 0;", "char *found = strdup(");
        assertThat(read("twice")).as("out2 is a reserved name").contains("out = ", "out_2 = ");
    }

    @Test
    void aCallThroughAPointerKeepsToTheConventionBesideAssemblyThatDoesNot() throws Exception {
        build("gcc -O2", "unusual.c");

        assertThat(read("combine_into")).contains("*a1 = ");
        assertThat(read("next_if_any")).contains("struct long_long next_if_any(");
        assertThat(read("spill_vector")).contains("long spill_vector(");
        assertRebuilds();
    }

    @Test
    void aSmallStructIsAValue() throws Exception {
        build("gcc -O2 -g", "pairs.c");

        assertThat(read("main")).contains("hsearch((ENTRY){\"key\", \"found\"}, ENTER);");
        assertThat(output("run --target ReadableC --input program -o -"))
                .containsPattern("first : 28;\\s+unsigned : 4;")
                .contains("void step");
        assertThat(read("make")).contains("return (struct holed){tag, ");
        assertRebuilds();
    }

    @Test
    void anAccessFarAboveTheFrameIsNoArgument() throws Exception {
        build("gcc -O2", "absurd.c");

        assertThat(output("functions --input program")).containsPattern("pick +rax +0\\+");
        assertRebuilds();
    }

    private void build(String command, String source) throws Exception {
        List<String> words = List.of(command.split(" ", -1));
        Gcc.buildWith(
                words.get(0),
                SOURCES.resolve(source),
                folder.resolve("program"),
                words.stream().skip(1).toArray(String[]::new));
    }

    private String read(String function) {
        String text = output("run --target ReadableC --input program --function " + function + " -o -");
        return text.substring(text.lastIndexOf("\n\n"));
    }

    private void assertRebuilds() throws Exception {
        output("run --target Executable --input program --set compile.from=ReadableC -o rebuilt");
        assertThat(outputOf("rebuilt")).isNotEmpty().isEqualTo(outputOf("program"));
    }

    private String outputOf(String program) throws Exception {
        Process process = new ProcessBuilder(folder.resolve(program).toString()).start();
        String text = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).isZero();
        return text;
    }

    private String output(String command) {
        return new Shell(folder).run(command).succeeded().out();
    }
}
