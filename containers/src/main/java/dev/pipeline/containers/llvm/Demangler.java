package dev.pipeline.containers.llvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bytedeco.javacpp.Loader;

/** Gives the source's names for the symbols of C++ and Rust, by LLVM's own program. */
public final class Demangler {
    /** Longer symbols are no use to a reader, and a line is one symbol. */
    private static final Pattern MANGLED = Pattern.compile("_[ZR][\\w.$]{1,4000}");

    private static final Pattern RUST_HASH = Pattern.compile("::h\\p{XDigit}{16}.*");

    private Demangler() {}

    /** Those of the symbols that are mangled, each with its meaning. */
    public static SortedMap<String, String> demangle(Collection<String> symbols) {
        List<String> mangled = symbols.stream()
                .filter(symbol -> MANGLED.matcher(symbol).matches())
                .distinct()
                .toList();
        SortedMap<String, String> meanings = new TreeMap<>();
        if (mangled.isEmpty()) {
            return meanings;
        }
        LlvmLibrary.require();
        try {
            File program = new File(Loader.load(org.bytedeco.llvm.program.llvm.class, "llvm-cxxfilt"));
            ProcessBuilder command = new ProcessBuilder(program.toString())
                    .directory(program.getParentFile())
                    .redirectError(ProcessBuilder.Redirect.DISCARD);
            // The jar has the library under another name than the one that the program asks for.
            command.environment().put("LD_PRELOAD", "./libLLVM.so");
            Process filter = command.start();
            CompletableFuture<List<String>> lines = CompletableFuture.supplyAsync(
                    () -> filter.inputReader(UTF_8).lines().toList(), task -> new Thread(task).start());
            try (Writer input = filter.outputWriter(UTF_8)) {
                input.write(String.join("\n", mangled) + "\n");
            }
            List<String> found = lines.join();
            IntStream.range(0, Math.min(found.size(), mangled.size()))
                    .filter(i -> !found.get(i).equals(mangled.get(i)))
                    .forEach(i -> meanings.put(
                            mangled.get(i), RUST_HASH.matcher(found.get(i)).replaceFirst("")));
            return meanings;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The qualified name alone, as an identifier: {@code std_vector_push_back}. */
    public static String identifierOf(String meaning) {
        String text = meaning.replace("(anonymous namespace)::", "")
                .replace("::~", "::destroy_")
                .replace("$LT$", "<")
                .replace("$GT$", ">");
        for (Map.Entry<String, String> operator : OPERATORS) {
            text = text.replace("operator" + operator.getKey(), "operator_" + operator.getValue());
        }
        text = text.replace("operator ", "operator_")
                .replace(" for ", "_for_")
                .replace("thunk to ", "thunk_to_")
                .replaceAll("^<(?:&(?:mut )?)?([\\w:]+)", "$1<");
        StringBuilder outer = new StringBuilder();
        int depth = 0;
        for (int i = 0; i < text.length(); i++) {
            char each = text.charAt(i);
            depth += "<([{".indexOf(each) >= 0 ? 1 : 0;
            outer.append(depth == 0 ? String.valueOf(each) : "");
            depth -= depth > 0 && ">)]}".indexOf(each) >= 0 ? 1 : 0;
        }
        return Stream.of(outer.toString().split(" ", -1))
                .filter(word -> !word.matches("const|volatile|&*|\\**"))
                .reduce("", (before, last) -> last)
                .replace("__cxx11::", "")
                .replaceAll("\\W+", "_")
                .replaceAll("^_|_$", "");
    }

    private static final List<Map.Entry<String, String>> OPERATORS = Stream.of(
                    "() call",
                    "[] index",
                    "<< write",
                    ">> read",
                    "== equal",
                    "!= differ",
                    "-> arrow",
                    "+= add",
                    "< less",
                    "> greater",
                    "= assign")
            .map(row -> Map.entry(row.substring(0, row.indexOf(' ')), row.substring(row.indexOf(' ') + 1)))
            .toList();
}
