package dev.pipeline.containers.c;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.c.CFunction.Declaration;
import dev.pipeline.containers.c.CFunction.Section;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts functions together as headers and translation units. */
public final class CFiles {
    /** It starts each part of a prelude, and is followed by a pattern for the text that needs that part. */
    private static final String PART = "//: ";

    private static final Pattern WORD = Pattern.compile("\\w+\\(?");
    private static final Pattern LINKED_BY = Pattern.compile("LIFTED\\(\\p{XDigit}+\\);$");

    /** A part of a prelude. */
    private record Part(Pattern neededBy, String text) {}

    private static final List<Part> OPERATIONS = partsOf("operations.h");
    private static final List<Part> READABLE =
            Stream.concat(partsOf("readable.h").stream(), OPERATIONS.stream()).toList();
    private static final String EXACT =
            resource("pipeline.h") + "\n" + OPERATIONS.stream().map(Part::text).collect(Collectors.joining("\n"));

    private CFiles() {}

    /** The file that these functions include. That of exact C is the same for all. */
    public static String header(Flavor flavor, List<CFunction> functions) {
        String guard = flavor.headerName().toUpperCase(Locale.ROOT).replace('.', '_');
        String declarations = declarationsOf(functions, false);
        return "#ifndef " + guard + "\n#define " + guard + "\n\n"
                + prelude(flavor, declarations + definitionsOf(functions)) + declarations + "\n#endif\n";
    }

    /** One translation unit that has the header, the functions and their adapters in it. */
    public static String joined(Flavor flavor, List<CFunction> functions) {
        String text = declarationsOf(functions, true) + definitionsOf(functions);
        return prelude(flavor, text) + text;
    }

    /** All that a prelude may hold. */
    public static String wholePrelude(Flavor flavor) {
        return flavor == Flavor.EXACT
                ? EXACT
                : READABLE.stream().map(Part::text).collect(Collectors.joining("\n"));
    }

    /** A part may need those before it. */
    private static String prelude(Flavor flavor, String text) {
        if (flavor == Flavor.EXACT) {
            return EXACT;
        }
        // Each pattern looks at one word, and a large program has few different ones.
        String words =
                WORD.matcher(text).results().map(MatchResult::group).distinct().collect(Collectors.joining(" "));
        String chosen = "";
        for (int i = READABLE.size() - 1; i >= 0; i--) {
            Part part = READABLE.get(i);
            if (part.neededBy.matcher(chosen).find()
                    || part.neededBy.matcher(words).find()) {
                chosen = part.text + (chosen.isEmpty() ? "" : "\n") + chosen;
            }
        }
        return chosen;
    }

    /** A function's own declaration has the names of its parameters, so it takes the place of what its callers assume. */
    private static String declarationsOf(List<CFunction> functions, boolean withAdapters) {
        SortedSet<Declaration> all = new TreeSet<>();
        functions.forEach(code -> all.addAll(code.namedDeclarations()));
        Set<String> defined = all.stream()
                .filter(each -> each.section() == Section.DEFINED)
                .map(CFiles::linkOf)
                .collect(Collectors.toSet());
        all.removeIf(each -> (each.section() == Section.FUNCTIONS && defined.contains(linkOf(each)))
                || (each.section() == Section.ADAPTER && !withAdapters));
        return CFunction.text(CFunction.linesOf(all));
    }

    private static String linkOf(Declaration declaration) {
        return LINKED_BY
                .matcher(declaration.text())
                .results()
                .map(MatchResult::group)
                .findFirst()
                .orElse("");
    }

    private static String definitionsOf(List<CFunction> functions) {
        return Stream.concat(
                        functions.stream().map(CFunction::definition),
                        functions.stream().map(code -> code.named(code.adapter())))
                .filter(lines -> !lines.isEmpty())
                .map(lines -> "\n" + CFunction.text(lines))
                .collect(Collectors.joining());
    }

    private static List<Part> partsOf(String file) {
        return Stream.of(resource(file).split("(?m)^" + PART, -1))
                .skip(1)
                .map(part -> new Part(
                        Pattern.compile(part.substring(0, part.indexOf('\n'))),
                        part.substring(part.indexOf('\n') + 1).strip() + "\n"))
                .toList();
    }

    private static String resource(String name) {
        try (InputStream file = requireNonNull(CFiles.class.getResourceAsStream(name))) {
            return new String(file.readAllBytes(), UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
