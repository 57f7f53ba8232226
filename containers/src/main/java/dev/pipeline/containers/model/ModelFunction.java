package dev.pipeline.containers.model;

/**
 * A function of the program.
 *
 * @param name as it is exported: no other function, import or symbol of ours has it
 * @param size the bytes of its instructions, cold parts included
 * @param addressTaken whether anything but a direct call or jump may reach it
 * @param pointedTo whether a pointer to it was found; a function that nothing names at all is only {@code addressTaken}
 * @param column the first place of a column of a table that holds its address, or 0
 * @param signature the registers that a header or the debug information makes likely
 */
public record ModelFunction(
        long entry,
        String name,
        long size,
        boolean noreturn,
        boolean addressTaken,
        boolean pointedTo,
        long column,
        Signature signature) {}
