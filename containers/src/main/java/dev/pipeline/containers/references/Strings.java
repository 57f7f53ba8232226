package dev.pipeline.containers.references;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pipeline.engine.Container;
import dev.pipeline.engine.bytes.Codec;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.stream.Collectors;

/** The texts in a program's data, by address. */
public record Strings(NavigableMap<Long, Text> byAddress) {
    public static final Container<Strings> CONTAINER = Codec.of(Strings.class);

    private static final String CONTROLS = "\n\t\r\033\007\b\f";

    /** Its users are the entries of the functions that refer to it, or to a table that points to it. */
    public record Text(String text, List<Long> users) {
        /** In bytes, with the zero that ends it. */
        public long size() {
            return text.getBytes(UTF_8).length + 1L;
        }
    }

    /** Whether a person would take a character, decoded from UTF-8, for part of a text. */
    public static boolean isPrintable(int character) {
        return character >= ' ' ? character != '\uFFFD' && character != 0x7f : CONTROLS.indexOf(character) >= 0;
    }

    /** On one line, with C's escapes for what would break that or turn it round. */
    public static String quoted(String text) {
        return text.codePoints()
                .mapToObj(each -> {
                    int named = "\n\t\r\"\\".indexOf(each);
                    return named >= 0
                            ? "\\" + "ntr\"\\".charAt(named)
                            : each < ' '
                                    ? String.format(Locale.ROOT, "\\%03o", each)
                                    : Character.toString(each).replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", "\uFFFD");
                })
                .collect(Collectors.joining("", "\"", "\""));
    }
}
