package dev.pipeline.containers.references;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pipeline.engine.Container;
import dev.pipeline.engine.bytes.Codec;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.stream.Collectors;

/** The texts in a program's data, by address. */
public record Strings(NavigableMap<Long, Text> byAddress) {
    public static final Container<Strings> CONTAINER = Codec.of(Strings.class);

    private static final int LEAST_WIDE = 3;
    private static final String CONTROLS = "\n\t\r\033\007\b\f";

    /** Its users are the entries of the functions that refer to it, or to a table that points to it. */
    public record Text(String text, boolean isWide, List<Long> users) {
        /** In bytes, with the zero that ends it. */
        public long size() {
            return isWide ? Character.BYTES * (text.length() + 1L) : text.getBytes(UTF_8).length + 1L;
        }
    }

    /** Whether a person would take a character, decoded from UTF-8, for part of a text. */
    public static boolean isPrintable(int character) {
        return character >= ' ' ? character != '\uFFFD' && character != 0x7f : CONTROLS.indexOf(character) >= 0;
    }

    /** The text in UTF-16 that starts at an offset and ends with a zero. Its first few characters are ASCII, or any bytes would pass. */
    public static Optional<String> wideAt(byte[] bytes, int start) {
        int end = start;
        while (end + 1 < bytes.length && (bytes[end] != 0 || bytes[end + 1] != 0)) {
            if (end < start + LEAST_WIDE * Character.BYTES
                    && (bytes[end + 1] != 0 || !isPrintable(bytes[end] & 0xff))) {
                return Optional.empty();
            }
            end += Character.BYTES;
        }
        return end + 1 < bytes.length
                ? Optional.of(new String(bytes, start, end - start, UTF_16LE))
                        .filter(text ->
                                text.length() >= LEAST_WIDE && text.chars().allMatch(Strings::isPrintable))
                : Optional.empty();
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
