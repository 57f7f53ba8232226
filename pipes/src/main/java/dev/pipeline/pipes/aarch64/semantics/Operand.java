package dev.pipeline.pipes.aarch64.semantics;

import dev.pipeline.pipes.machine.Csv;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An operand of an instruction, as the assembly language writes it. */
sealed interface Operand {
    Pattern REGISTER = Pattern.compile("([wxbhsdqv])(\\d+|zr)(?:\\.(\\d*)([bhsdq]))?(?:\\[(\\d+)])?|w?sp");
    Pattern MODIFIER = Pattern.compile("([lm]sl|[la]sr|ror|[su]xt[bhwx])(?: #(\\d+))?");
    String WIDTHS = "bhsdq";

    /**
     * A general or a vector register.
     *
     * @param bank the letter that it is written with
     * @param laneBits of a scalar, all of its bits
     * @param lane the one lane that is meant, or {@link #WHOLE}
     */
    record Register(char bank, int number, int laneBits, int lanes, int lane) implements Operand {
        static final int STACK_POINTER = 31;
        static final int ZERO = 32;
        static final int WHOLE = -1;

        boolean isGeneral() {
            return bank == 'w' || bank == 'x';
        }

        int bits() {
            return laneBits * lanes;
        }

        Csv csv() {
            return (isGeneral() ? Registers.GENERAL : Registers.VECTORS).get(number);
        }

        Register at(int otherLane) {
            return new Register(bank, number, laneBits, lanes, otherLane);
        }
    }

    /** Consecutive vector registers. */
    record Group(List<Register> registers) implements Operand {}

    record Immediate(long number) implements Operand {}

    record Real(double number) implements Operand {}

    /** A shift or an extension of the operand before it. */
    record Modifier(String name, int amount) implements Operand {}

    /** Its parts are the base, then perhaps an offset or an index, then perhaps a modifier of that */
    record Memory(List<Operand> parts, boolean writesBack) implements Operand {
        Register base() {
            return (Register) parts.get(0);
        }
    }

    /** A condition, a system register, an option, or a register that we keep no state for. */
    record Name(String text) implements Operand {}

    static List<Operand> parseAll(String text) {
        return split(text).stream().map(Operand::parse).toList();
    }

    /** At the commas outside brackets. */
    static List<String> split(String text) {
        List<String> parts = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (int i = 0; i <= text.length() && !text.isEmpty(); i++) {
            char next = i < text.length() ? text.charAt(i) : ',';
            depth += next == '[' || next == '{' ? 1 : next == ']' || next == '}' ? -1 : 0;
            if (next == ',' && depth == 0) {
                parts.add(text.substring(start, i).strip());
                start = i + 1;
            }
        }
        return parts;
    }

    private static Operand parse(String text) {
        if (text.startsWith("#")) {
            return text.startsWith("#0x")
                    ? new Immediate(Long.parseUnsignedLong(text.substring(3), 16))
                    : text.contains(".")
                            ? new Real(Double.parseDouble(text.substring(1)))
                            : new Immediate(new BigInteger(text.substring(1)).longValue());
        } else if (text.startsWith("[")) {
            return new Memory(parseAll(text.substring(1, text.lastIndexOf(']'))), text.endsWith("!"));
        } else if (text.startsWith("{ v")) {
            int end = text.indexOf('}');
            return new Group(split(text.substring(1, end)).stream()
                    .map(each -> (Register) parse(each + text.substring(end + 1)))
                    .toList());
        }
        Matcher register = REGISTER.matcher(text);
        if (register.matches()) {
            return registerOf(register);
        }
        Matcher modifier = MODIFIER.matcher(text);
        return modifier.matches() ? new Modifier(modifier.group(1), number(modifier.group(2), 0)) : new Name(text);
    }

    private static Register registerOf(Matcher found) {
        boolean isStackPointer = found.group(1) == null;
        char bank = isStackPointer
                ? (found.group().startsWith("w") ? 'w' : 'x')
                : found.group(1).charAt(0);
        char width = found.group(4) != null
                ? found.group(4).charAt(0)
                : bank == 'w' ? 's' : bank == 'x' || bank == 'v' ? 'd' : bank;
        return new Register(
                bank,
                isStackPointer
                        ? Register.STACK_POINTER
                        : found.group(2).equals("zr") ? Register.ZERO : Integer.parseInt(found.group(2)),
                Byte.SIZE << WIDTHS.indexOf(width),
                number(found.group(3), 1),
                number(found.group(5), Register.WHOLE));
    }

    private static int number(@Nullable String digits, int otherwise) {
        return digits == null || digits.isEmpty() ? otherwise : Integer.parseInt(digits);
    }
}
