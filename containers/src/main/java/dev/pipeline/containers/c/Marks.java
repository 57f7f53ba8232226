package dev.pipeline.containers.c;

import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/**
 * What the words of C text name, written into the text with control characters. No text from the program gets into C with
 * one of those in it. A function's name is left out altogether, so that what is compiled does not depend on it.
 */
public final class Marks {
    private static final char FUNCTION = '\1';
    private static final char ORIGINAL = '\2';
    private static final char IMPORTED = '\5';
    private static final char OPEN = '\4';
    private static final char TEXT = '\3';
    private static final char CLOSE = '\6';

    /** What a token stands for. */
    public enum Sort {
        /** Its id is the entry's digits. */
        FUNCTION,
        /** Its id is the digits of an address. */
        DATA,
        IMPORT,
        VARIABLE,
        /** Its id is the key of the struct. */
        FIELD,
        TYPE,
        GOTO,
        LABEL,
        /** Its id is the digits of the address at which the case starts. */
        CASE
    }

    /** The characters of a line from one place up to another. */
    public record Token(int start, int end, Sort sort, String id) {}

    /** A line without its marks. */
    public record Shown(String text, List<Token> tokens) {}

    private static final List<Sort> SORTS = List.of(Sort.values());

    private Marks() {}

    /** Stands for the name of the function at an entry. */
    public static String function(long entry) {
        return FUNCTION + Addresses.digits(entry) + FUNCTION;
    }

    /** A string, a global or a function, which is to have the address that it has in the original. */
    public static String original(String text, long address) {
        return ORIGINAL + Addresses.digits(address) + TEXT + text + ORIGINAL;
    }

    /** A variable of another file, which is to be where the original's slot says. */
    public static String imported(String text, long slot) {
        return IMPORTED + Addresses.digits(slot) + TEXT + text + ORIGINAL;
    }

    public static String token(Sort sort, String id, String text) {
        return "" + OPEN + SORTS.indexOf(sort) + id + TEXT + text + CLOSE;
    }

    public static String data(String text, long address) {
        return token(Sort.DATA, Addresses.digits(address), text);
    }

    /** The same type, with a mark on each name in it. A type is spelled as its alias if it has one, so that holds the mark. */
    public static CType typed(CType type) {
        String name = type.alias().isEmpty() && type instanceof CType.Tagged tagged ? tagged.key() : type.alias();
        return type.equals(Basic.VARIABLE_ARGUMENTS)
                        || type.equals(new CType.Pointer(Basic.VARIABLE_ARGUMENTS.element()))
                ? type
                : name.isEmpty() ? type.withParts(Marks::typed) : type.named(token(Sort.TYPE, "", name));
    }

    /** A function that has none of these names is named by its entry. */
    public static Shown show(String marked, Map<Long, String> names) {
        return read(marked, names, mark -> "", digits -> "");
    }

    /** As it is compiled. */
    static String bound(String marked) {
        return read(
                        marked,
                        Map.of(),
                        mark -> mark == IMPORTED ? "IMPORTED(" : "ORIGINAL(",
                        digits -> ", 0x" + digits + ")")
                .text;
    }

    /** Of tokens inside one another, the inner one counts. */
    private static Shown read(
            String marked,
            Map<Long, String> names,
            IntFunction<String> beforeOriginal,
            UnaryOperator<String> afterOriginal) {
        StringBuilder text = new StringBuilder(marked.length());
        List<Token> tokens = new ArrayList<>();
        Token open = null;
        for (int i = 0; i < marked.length(); i++) {
            char each = marked.charAt(i);
            if (each == FUNCTION) {
                String digits = marked.substring(i + 1, marked.indexOf(FUNCTION, i + 1));
                int start = text.length();
                text.append(names.getOrDefault(Addresses.parseDigits(digits), "fn_" + digits));
                tokens.add(new Token(start, text.length(), Sort.FUNCTION, digits));
                i += digits.length() + 1;
            } else if (open == null && (each == OPEN || each == ORIGINAL || each == IMPORTED)) {
                int end = marked.indexOf(TEXT, i);
                Sort sort = each == OPEN ? SORTS.get(marked.charAt(++i) - '0') : Sort.DATA;
                text.append(each == OPEN ? "" : beforeOriginal.apply(each));
                open = new Token(text.length(), 0, sort, marked.substring(i + 1, end));
                i = end;
            } else if (open != null && (each == CLOSE || each == ORIGINAL)) {
                if (tokens.isEmpty() || tokens.get(tokens.size() - 1).end <= open.start) {
                    tokens.add(new Token(open.start, text.length(), open.sort, open.id));
                }
                text.append(each == CLOSE ? "" : afterOriginal.apply(open.id));
                open = null;
            } else {
                text.append(each);
            }
        }
        return new Shown(text.toString(), tokens);
    }
}
