package dev.pipeline.pipes.library;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pipeline.containers.model.Import;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.Signature;
import dev.pipeline.containers.model.StackArguments;
import dev.pipeline.pipes.Outside;
import dev.pipeline.pipes.library.LibraryFunction.Tail;
import dev.pipeline.pipes.x86.X86;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LibraryTableTest {
    private static final Pattern DECLARATION = Pattern.compile("(?m)^declare (.*) @probe_(\\w+)\\((.*)\\)");
    private static final String COMPLEX = "{ x86_fp80, x86_fp80 }";

    @Test
    void everyLineIsWhatClangMakesOfTheSystemHeaders(@TempDir Path folder) throws Exception {
        Map<String, String> declared = new HashMap<>();
        Matcher declaration = DECLARATION.matcher(probesAsIr(folder));
        while (declaration.find()) {
            declared.put(declaration.group(2), signature(declaration.group(1), declaration.group(3)));
        }
        assertThat(typed())
                .hasSizeGreaterThan(1200)
                .allSatisfy(name -> assertThat(LibraryTable.ROWS
                                .get(name)
                                .split(" ", -1)[0]
                                .replaceFirst(",\\w+", ",any")
                                .replace('s', 'i'))
                        .as(name)
                        .isEqualTo(declared.get(name)));
    }

    @Test
    void everyRowParses() {
        assertThat(LibraryTable.ROWS.keySet())
                .allSatisfy(name -> assertThat(LibraryTable.named(name)).isNotEqualTo(LibraryFunction.UNKNOWN));
    }

    @Test
    void anotherLibrarysFunctionOfTheSameNameIsUnknown() {
        assertThat(LibraryTable.of("err", true).has(LibraryFunction.Trait.NORETURN))
                .isTrue();
        assertThat(LibraryTable.of("err", false)).isEqualTo(LibraryFunction.UNKNOWN);
        assertThat(LibraryTable.of("_ZSt20__throw_length_errorPKc", false).has(LibraryFunction.Trait.NORETURN))
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "memcpy@GLIBC_2.2.5, rdi rsi rdx, rax, 0",
        "ldexp, rdi xmm0, xmm0, 0",
        "powl, '', st0, 32",
        "ldiv, rdi rsi, rax rdx, 0",
        "getnameinfo, rdi rsi rdx rcx r8 r9, rax, 8",
        "open64, rdi rsi rdx rax, rax, ",
        "printf, rdi rsi rdx rcx r8 r9 xmm0 xmm1 xmm2 xmm3 xmm4 xmm5 xmm6 xmm7 rax, rax, "
    })
    void anImportHasTheTablesPrototype(String name, String arguments, String returns, Long stack) {
        Prototype prototype = new X86()
                .convention()
                .prototypeOf(new Import(name, List.of(), true, false, Signature.UNKNOWN, Optional.empty()));
        assertThat(String.join(" ", prototype.arguments())).isEqualTo(arguments);
        assertThat(String.join(" ", prototype.returns())).isEqualTo(returns);
        assertThat(prototype.stackArguments())
                .isEqualTo(stack == null ? StackArguments.UNKNOWN : StackArguments.exactly(stack));
    }

    @Test
    void theUserOverridesFieldByField() {
        Signature stated = new Signature(Optional.of(List.of("rsi")), Optional.empty(), Optional.empty());
        assertThat(new X86()
                        .convention()
                        .prototypeOf(new Import("free", List.of(), true, true, stated, Optional.empty())))
                .isEqualTo(new Prototype(List.of("rsi"), List.of(), StackArguments.NONE, true));
    }

    @Test
    void anUnknownImportIsMaximal() {
        assertThat(new X86()
                        .convention()
                        .prototypeOf(
                                new Import("tgetent", List.of(), true, false, Signature.UNKNOWN, Optional.empty())))
                .isEqualTo(new X86().convention().maximal());
    }

    @ParameterizedTest
    @CsvSource({
        "PRINTF, 100%% of %s: %m, 1",
        "PRINTF, %-*.*s %08llx %g, 4",
        "PRINTF, %d %Lg, ",
        "PRINTF, %llf, ",
        "PRINTF, %2$s, ",
        "PRINTF, %Y, ",
        "SCANF, %d %*s %lf, 2",
        "SCANF, %[%d] %d, ",
        "SCANF, %ms, "
    })
    void aFormatBoundsItsIntegers(Tail family, String format, Integer count) {
        assertThat(FormatString.integers(family, (format + "\0").getBytes(UTF_8)))
                .isEqualTo(Optional.ofNullable(count));
        assertThat(FormatString.integers(family, format.getBytes(UTF_8)))
                .as("cut short")
                .isEmpty();
    }

    /** A probe has a function's type without its assembler name or built-in meaning. */
    private static String probesAsIr(Path folder) throws IOException, InterruptedException {
        StringBuilder source = new StringBuilder(Files.readString(Path.of("../scripts/lib/libc.h")));
        for (String name : typed()) {
            source.append("#undef %1$s\nextern __typeof__(%1$s) probe_%2$s; void *use_%2$s = probe_%2$s;\n"
                    .formatted(name.replaceFirst("^__isoc\\d\\d_", ""), name));
        }
        Path file = Files.writeString(folder.resolve("probes.c"), source);
        return Outside.run(new ProcessBuilder(
                "clang", "-O1", "-D_FORTIFY_SOURCE=2", "-w", "-S", "-emit-llvm", "-o-", file.toString()));
    }

    private static List<String> typed() {
        return LibraryTable.ROWS.keySet().stream()
                .filter(name -> LibraryTable.named(name).type().isPresent())
                .toList();
    }

    private static String signature(String result, String parameters) {
        return (parameters.contains("sret") ? "i" : letters(result)) + "("
                + split(parameters).stream().map(LibraryTableTest::letters).collect(Collectors.joining()) + ")";
    }

    private static String letters(String type) {
        if (type.contains("byval")) {
            assertThat(type).contains(COMPLEX);
            return "xx";
        }
        return isInteger(type)
                ? "i"
                : switch (type.replace(" noundef", "")) {
                    case "void" -> "";
                    case "..." -> ",any";
                    case "float" -> "f";
                    case "double", "<2 x float>" -> "d";
                    case "x86_fp80" -> "x";
                    case COMPLEX -> "xx";
                    case "{ i64, i64 }" -> "ii";
                    case "{ double, double }" -> "dd";
                    default -> type;
                };
    }

    private static boolean isInteger(String type) {
        return type.matches("(\\w+ )*(i8|i16|i32|i64|ptr)\\b.*|.*\\*.*");
    }

    /** At the commas outside any brackets. */
    private static List<String> split(String parameters) {
        List<String> parts = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (int i = 0; i < parameters.length(); i++) {
            char next = parameters.charAt(i);
            depth += "({".indexOf(next) >= 0 ? 1 : ")}".indexOf(next) >= 0 ? -1 : 0;
            if (depth == 0 && next == ',') {
                parts.add(parameters.substring(start, i));
                start = i + 2;
            }
        }
        if (start < parameters.length()) {
            parts.add(parameters.substring(start));
        }
        return parts;
    }
}
