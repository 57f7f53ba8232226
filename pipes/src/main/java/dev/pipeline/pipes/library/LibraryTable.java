package dev.pipeline.pipes.library;

import dev.pipeline.containers.model.Import;
import dev.pipeline.engine.bytes.Resources;
import dev.pipeline.pipes.library.LibraryFunction.Trait;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** All that is known of library functions. {@code functions.txt} holds it, and explains its own format. */
public final class LibraryTable {
    /** {@code std::__throw_length_error} and its kin, in libstdc++ and libc++. */
    private static final Pattern THROWER = Pattern.compile("_Z(St|NSt3__1)\\d+__throw_.*");

    private static final Pattern TYPE = Pattern.compile("(\\w*)\\((\\w*)(?:,(\\w+))?\\)");
    private static final String LETTERS = "isfdx";

    /** A program imports few of them, so a row is parsed when it is first asked for. */
    static final Map<String, String> ROWS = rows();

    private static final Map<String, LibraryFunction> PARSED = new ConcurrentHashMap<>();

    private LibraryTable() {}

    public static LibraryFunction of(Import imported) {
        return imported.definition()
                .map(own -> parse(("- " + own.traits()).strip()))
                .orElseGet(() -> of(imported.name(), imported.standard()));
    }

    /** Any library but the system's may have an {@code index} or an {@code err} of its own. C reserves the names with an underscore. */
    public static LibraryFunction of(String name, boolean isFromSystem) {
        LibraryFunction function = named(name);
        return isFromSystem || name.startsWith("_") || function.has(Trait.ANY_LIBRARY)
                ? function
                : LibraryFunction.UNKNOWN;
    }

    /** Whichever library it comes from. The name may end in a version. */
    public static LibraryFunction named(String name) {
        int version = name.indexOf('@');
        String plain = version < 0 ? name : name.substring(0, version);
        String row = plain.startsWith("_Z") && THROWER.matcher(plain).matches() ? "- noreturn" : ROWS.get(plain);
        return row == null ? LibraryFunction.UNKNOWN : PARSED.computeIfAbsent(row, LibraryTable::parse);
    }

    /** Sorted. */
    public static List<String> namesWith(Trait trait) {
        String word = " " + trait.name().replace('_', '-').toLowerCase(Locale.ROOT);
        return ROWS.entrySet().stream()
                .filter(row -> row.getValue().contains(word))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    private static LibraryFunction parse(String row) {
        List<String> words = List.of(row.split(" ", -1));
        Map<Trait, String> traits = new EnumMap<>(Trait.class);
        for (String word : words.subList(1, words.size())) {
            String[] sides = word.split("=", -1);
            traits.put(Trait.valueOf(constant(sides[0])), sides[sides.length - 1]);
        }
        return new LibraryFunction(
                TYPE.matcher(words.get(0))
                        .results()
                        .findFirst()
                        .map(found -> new LibraryFunction.Type(
                                sorts(found.group(1)),
                                sorts(found.group(2)),
                                LibraryFunction.Tail.valueOf(
                                        constant(Objects.requireNonNullElse(found.group(3), "none"))))),
                traits);
    }

    private static List<LibraryFunction.Sort> sorts(String letters) {
        return letters.chars()
                .mapToObj(letter -> List.of(LibraryFunction.Sort.values()).get(LETTERS.indexOf(letter)))
                .toList();
    }

    private static String constant(String word) {
        return word.replace('-', '_').toUpperCase(Locale.ROOT);
    }

    private static Map<String, String> rows() {
        Map<String, String> rows = new HashMap<>();
        for (String line : Resources.text(LibraryTable.class, "functions.txt").split("\n", -1)) {
            int space = line.indexOf(' ');
            if (space > 0 && !line.startsWith("#")) {
                rows.put(line.substring(0, space), line.substring(space + 1));
            }
        }
        return rows;
    }
}
