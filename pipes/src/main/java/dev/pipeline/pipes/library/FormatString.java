package dev.pipeline.pipes.library;

import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Counts what a format of the printf or scanf family asks for. */
public final class FormatString {
    private static final String MODIFIERS = "0123456789.-+ #'IhlLqjzZt";

    private static final Pattern CONVERSION =
            Pattern.compile("%([-+ #'I0-9.*]*)(m?(?:hh|ll|[hlLqjzZt])?)(\\[\\^?]?[^]]*]|.?)", Pattern.DOTALL);

    private FormatString() {}

    /** The types of the arguments that a format asks for. Empty unless every conversion is one of the C library's, and they come in order. */
    public static Optional<List<CType>> argumentsOf(String format, boolean scans) {
        List<CType> types = new ArrayList<>();
        for (MatchResult found : CONVERSION.matcher(format).results().toList()) {
            String length = found.group(2).replace("m", "");
            char letter = found.group(2).equals("m") && !scans ? '%' : (found.group(3) + "?").charAt(0);
            boolean isReal = "aAeEfFgG".indexOf(letter) >= 0;
            if (!isReal && "%diouxXcspn[".indexOf(letter) < 0) {
                return Optional.empty();
            }
            int bits = length.isEmpty()
                    ? Integer.SIZE
                    : length.startsWith("h") ? (scans ? Integer.SIZE >> length.length() : Integer.SIZE) : Long.SIZE;
            CType number = isReal
                    ? new CType.Real(length.matches("L|q|ll") ? 80 : scans ? bits : Long.SIZE)
                    : new CType.Int(letter == 'c' ? Integer.SIZE : bits, "dic".indexOf(letter) >= 0);
            boolean isText = length.isEmpty() && (letter == 's' || letter == '[');
            long stars = found.group(1).chars().filter(each -> each == '*').count();
            types.addAll(Collections.nCopies(scans ? 0 : (int) stars, Basic.I32));
            if (letter != '%' && !(scans && stars > 0)) {
                types.add(
                        found.group(2).startsWith("m")
                                        || "pn".indexOf(letter) >= 0
                                        || (!isText && "s[".indexOf(letter) >= 0)
                                ? Basic.ADDRESS
                                : isText || (scans && letter == 'c')
                                        ? Basic.STRING
                                        : scans ? new CType.Pointer(number) : number);
            }
        }
        return Optional.of(types);
    }

    /**
     * The most integer arguments that the format can take. Empty unless the bytes hold all of it and every conversion is
     * a plain one: a program may register conversions of its own, and positions can skip arguments. A {@code long double}
     * is not plain either, so a format with a count passes nothing on the stack while registers are left.
     */
    public static Optional<Integer> integers(LibraryFunction.Tail family, byte[] text) {
        boolean scans = family == LibraryFunction.Tail.SCANF;
        int count = 0;
        boolean inConversion = false;
        int length = 0;
        for (byte next : text) {
            length = !inConversion ? 0 : length + (next == 'l' ? 1 : next == 'L' || next == 'q' ? 2 : 0);
            if (next == 0) {
                return Optional.of(count);
            } else if (!inConversion) {
                inConversion = next == '%';
            } else if (next == '*') {
                count += scans ? -1 : 1;
            } else if ("diouxXcspnCS".indexOf(next) >= 0 || (scans && "eEfFgG".indexOf(next) >= 0)) {
                count++;
                inConversion = false;
            } else if (next == '%' || (!scans && length < 2 && "eEfFgGaAm".indexOf(next) >= 0)) {
                inConversion = false;
            } else if (MODIFIERS.indexOf(next) < 0) {
                break;
            }
        }
        return Optional.empty();
    }
}
