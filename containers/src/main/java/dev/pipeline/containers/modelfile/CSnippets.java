package dev.pipeline.containers.modelfile;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds places in the C that a user has written into the model, so that an edit changes one name or one definition and keeps
 * the rest. It knows only brackets, comments and quotes. What an edit means is checked by reading the model again.
 */
public final class CSnippets {
    private static final Pattern NO_CODE = Pattern.compile(
            "(?s)/\\*.*?\\*/|//[^\n]*|\"(?:[^\"\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\n]++|\\\\.)*+'|(?m:^[ \t]*#[^\n]*)");

    /** How many characters on either side of a string tell what it is part of. */
    private static final int NEIGHBOURHOOD = 120;

    private static final Pattern WORD = Pattern.compile("\\b[A-Za-z_]\\w*");

    /** The characters of a text from one place up to another. */
    public record Part(String whole, int start, int end) {
        public String text() {
            return whole.substring(start, end);
        }

        /** The whole text without this part, and without its line if nothing else is there. */
        public String removed() {
            String after = whole.substring(end);
            return after.matches("(?s)[ \t]*(\n.*)?")
                    ? whole.substring(0, start).replaceFirst("\n?[ \t]*\\z", "") + after
                    : replaced("");
        }

        /** The whole text with something else in this place. */
        public String replaced(String other) {
            return whole.substring(0, start) + other + whole.substring(end);
        }
    }

    private CSnippets() {}

    /** Where a declaration gives this name. A function's comes before its parameters'. */
    public static List<Part> declarators(Part part, String name) {
        return named(part, Pattern.quote(name));
    }

    /** The name that a declaration gives, which comes before those of any parameters. */
    public static Optional<String> firstDeclarator(String declaration) {
        return named(whole(declaration), "[A-Za-z_]\\w*").stream().findFirst().map(Part::text);
    }

    private static List<Part> named(Part part, String pattern) {
        return matches(
                part,
                "(?<!\\b(?:struct|union|enum)\\s{1,9})\\b" + pattern
                        + "\\b(?=\\s*(?:[\\[),;:]|\\((?!\\s*\\*)|__attribute__|$))");
    }

    /** The definition that has a key, such as {@code struct entry} or a typedef's name, with its semicolon. */
    public static Optional<Part> definition(String text, String key) {
        String word = Pattern.quote(key.replaceFirst(".* ", ""));
        List<Part> all = split(whole(text), ';');
        return Stream.concat(
                        all.stream()
                                .filter(each -> key.contains(" ")
                                        && !matches(each, "\\b(?:struct|union|enum)\\s+" + word + "\\s*\\{")
                                                .isEmpty()),
                        all.stream()
                                .filter(each -> !matches(
                                                each,
                                                "(?s)^\\s*typedef\\b(?:.*\\})?[^{}]*\\b" + word
                                                        + "\\s*[\\[(),;][^{}]*$")
                                        .isEmpty()))
                .findFirst();
    }

    /** The member of a definition that declares a field, with its semicolon. */
    public static Optional<Part> member(Part definition, String field) {
        return inside(definition, '{').stream()
                .flatMap(body -> split(body, ';').stream())
                .filter(each -> !declarators(each, field).isEmpty())
                .findFirst();
    }

    /** Without their commas. */
    public static List<Part> parameters(String prototype, String function) {
        return declarators(whole(prototype), function).stream()
                .limit(1)
                .flatMap(name -> inside(new Part(prototype, name.end, prototype.length()), '(').stream())
                .flatMap(list -> split(list, ',').stream())
                .map(each -> each.text().endsWith(",") ? new Part(prototype, each.start, each.end - 1) : each)
                .toList();
    }

    /** The keys of the structs, unions and enums that a text mentions, or defines if the suffix is an opening brace. */
    public static List<String> tags(String text, String suffix) {
        return matches(whole(text), "\\b(?:struct|union|enum)\\s+\\w+\\b(?=\\s*" + Pattern.quote(suffix.strip()) + ")")
                .stream()
                .map(each -> each.text().replaceAll("\\s+", " "))
                .distinct()
                .toList();
    }

    /** With each mention of one tag turned into another. */
    public static String retagged(String text, String key, String other) {
        List<Part> found = matches(whole(text), "\\b" + key.replace(" ", "\\s+") + "\\b");
        StringBuilder result = new StringBuilder(text);
        for (int i = found.size() - 1; i >= 0; i--) {
            result.replace(found.get(i).start, found.get(i).end, other);
        }
        return result.toString();
    }

    /** The identifiers outside comments and quotes, those in the definitions of macros too. */
    public static Set<String> words(String text) {
        return WORD.matcher(codeOf(whole(text.replaceAll("(?m)^[ \\t]*#[ \\t]*(?!include)", ""))))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** With each string changed that is a whole operand, and so is neither joined to another nor fills an array. */
    public static String withLiterals(String text, UnaryOperator<String> change) {
        return NO_CODE.matcher(text).replaceAll(found -> {
            String before = text.substring(Math.max(0, found.start() - NEIGHBOURHOOD), found.start());
            String after = text.substring(found.end(), Math.min(text.length(), found.end() + NEIGHBOURHOOD));
            boolean isOperand = found.group().startsWith("\"")
                    && before.matches("(?s).*(?:[(),?:=+-]|\\breturn)\\s*")
                    && !before.matches(
                            "(?s).*(?:\\]\\s*=|(?:asm|__asm__|__attribute__|_Static_assert|_Pragma)\\b[^;]*|=\\s*\\{[^;]*)\\s*")
                    && after.matches("(?s)\\s*[),;:?\\[=!+-].*");
            return Matcher.quoteReplacement(isOperand ? change.apply(found.group()) : found.group());
        });
    }

    public static Part whole(String text) {
        return new Part(text, 0, text.length());
    }

    private static List<Part> matches(Part part, String pattern) {
        return Pattern.compile(pattern)
                .matcher(codeOf(part))
                .results()
                .map(found -> new Part(part.whole, part.start + found.start(), part.start + found.end()))
                .toList();
    }

    /** What the first bracket of a sort holds. */
    private static Optional<Part> inside(Part part, char opener) {
        String code = codeOf(part);
        int start = code.indexOf(opener);
        for (int i = start, depth = 0; start >= 0 && i < code.length(); i++) {
            depth += depthOf(code.charAt(i));
            if (depth == 0) {
                return Optional.of(new Part(part.whole, part.start + start + 1, part.start + i));
            }
        }
        return Optional.empty();
    }

    /** Each piece starts with its code, and ends with its separator if it has one. */
    private static List<Part> split(Part part, char separator) {
        String code = codeOf(part).stripTrailing();
        List<Part> pieces = new ArrayList<>();
        for (int i = 0, start = 0, depth = 0; i < code.length(); i++) {
            start += i == start && Character.isWhitespace(code.charAt(i)) ? 1 : 0;
            depth += depthOf(code.charAt(i));
            if ((depth == 0 && code.charAt(i) == separator) || i + 1 == code.length()) {
                pieces.add(new Part(part.whole, part.start + start, part.start + i + 1));
                start = i + 1;
            }
        }
        return pieces;
    }

    private static int depthOf(char each) {
        return "([{".indexOf(each) >= 0 ? 1 : ")]}".indexOf(each) >= 0 ? -1 : 0;
    }

    /** With spaces for all that is no code. */
    private static String codeOf(Part part) {
        return NO_CODE.matcher(part.text())
                .replaceAll(found -> " ".repeat(found.group().length()));
    }
}
