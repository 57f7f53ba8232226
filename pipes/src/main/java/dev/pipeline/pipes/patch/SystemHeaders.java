package dev.pipeline.pipes.patch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pipeline.containers.modelfile.CSnippets;
import dev.pipeline.engine.TargetFailure;
import dev.pipeline.pipes.c.program.Identifiers;
import dev.pipeline.pipes.link.Toolchain;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Lets a patch include the system's headers beside ours, which declares {@code FILE} or {@code getenv} in its own way. The system's
 * come first, and each name that both declare becomes a macro for another name of ours.
 */
final class SystemHeaders {
    private static final Pattern TOKEN =
            Pattern.compile("(?s)/\\*.*?\\*/|\"[^\"\n]*\"|(?m:^#[^\n]*)|\\w+|\\(\\s*\\*|\\S");
    private static final Pattern DEFINITION = Pattern.compile("(?m)^#define (\\w+)");

    private SystemHeaders() {}

    static String before(String header, List<String> includes, Toolchain toolchain) {
        if (includes.isEmpty()) {
            return header;
        }
        String lines = String.join("\n", includes) + "\n";
        Set<String> theirs = wordsOf(lines, toolchain);
        return lines
                + declaredBy(header).stream()
                        .filter(theirs::contains)
                        .map(name -> "#undef " + name + "\n#define " + name + " program_" + name + "\n")
                        .collect(Collectors.joining())
                + DEFINITION.matcher(header).replaceAll("#undef $1\n$0");
    }

    /** If one is missing, the compiler says so later, with the line of the patch. */
    private static Set<String> wordsOf(String includes, Toolchain toolchain) {
        try {
            return CSnippets.words(new String(
                    toolchain.run(
                            "cc",
                            List.of("-E", "-dD", "-D_GNU_SOURCE", "-o", "all.i", "all.c"),
                            Map.of("all.c", includes.getBytes(ISO_8859_1)),
                            "all.i"),
                    ISO_8859_1));
        } catch (TargetFailure missing) {
            return Set.of();
        }
    }

    /** The names outside all parameters and fields, and the constants of enums.  */
    private static Set<String> declaredBy(String header) {
        Set<String> names = new TreeSet<>();
        Deque<Boolean> declares = new ArrayDeque<>(List.of(true));
        boolean isInEnum = false;
        for (String token :
                TOKEN.matcher(header).results().map(MatchResult::group).toList()) {
            if (token.startsWith("(") || token.equals("{")) {
                declares.push(declares.getFirst() && (token.endsWith("*") || (token.equals("{") && isInEnum)));
            } else if ((token.equals(")") || token.equals("}")) && declares.size() > 1) {
                declares.pop();
            } else if (declares.getFirst()
                    && token.matches("[A-Za-z_]\\w*")
                    && !token.matches("__\\w+__|__builtin\\w+|__int128|bool|NORETURN|SYMBOL|RETURNS_TWICE")
                    && !Identifiers.isKeyword(token)) {
                names.add(token);
            }
            isInEnum = token.equals("enum") || (isInEnum && !token.equals(";"));
        }
        return names;
    }
}
