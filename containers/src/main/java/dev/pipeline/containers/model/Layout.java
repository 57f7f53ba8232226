package dev.pipeline.containers.model;

import java.util.List;

/**
 * Where a program lies in memory. Every function's IR depends on all of it, so it holds nothing that an ordinary edit changes.
 *
 * @param machine the instruction set and the system, by the file format's number for the machine
 * @param code the file-backed parts of executable segments
 * @param readOnly the file-backed parts of segments that are never written
 */
public record Layout(
        int machine,
        boolean positionIndependent,
        List<Range> code,
        List<Range> readOnly,
        FloatEnvironment floatEnvironment) {
    /** What a program does with the rounding mode and the floating-point exception flags. */
    public enum FloatEnvironment {
        UNTOUCHED,
        /** It calls a library of which nothing is known, and which may therefore change or read them. */
        SHARED,
        /** Its own code changes or reads them. */
        USED
    }

    public Layout with(FloatEnvironment environment) {
        return new Layout(machine, positionIndependent, code, readOnly, environment);
    }

    public boolean isCode(long address) {
        return code.stream().anyMatch(range -> range.contains(address));
    }

    public boolean isReadOnly(long address) {
        return readOnly.stream().anyMatch(range -> range.contains(address));
    }
}
