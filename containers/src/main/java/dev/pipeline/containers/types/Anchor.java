package dev.pipeline.containers.types;

import java.util.Locale;

/** The place in the binary by which the model knows a variable of a function. */
public record Anchor(Sort sort, long number) {
    /** What the number is. Each is a key of the model file. */
    public enum Sort {
        /** Its place among the parameters, from 1. */
        PARAMETER,
        /** The address of an instruction that writes it, or else of one that uses it. */
        AT,
        /** Its offset from the stack pointer on entry. */
        STACK
    }

    public String key() {
        return sort.name().toLowerCase(Locale.ROOT);
    }

    /** As the model file has it. */
    public String value() {
        return sort == Sort.PARAMETER
                ? Long.toString(number)
                : (number < 0 ? "-0x" : "0x") + Long.toHexString(Math.abs(number));
    }
}
