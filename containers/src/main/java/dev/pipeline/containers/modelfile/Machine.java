package dev.pipeline.containers.modelfile;

import dev.pipeline.containers.model.Signature;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Declarations;
import dev.pipeline.containers.types.TypeTable;
import java.util.List;
import java.util.function.BiFunction;

/**
 * The words that a model file may use for one instruction set.
 *
 * @param addressTag what may follow an address and a colon, such as {@code Code_x86_64}
 * @param argumentRegisters in the ABI's order
 * @param returnRegisters in the ABI's order
 */
public record Machine(
        String addressTag,
        List<String> argumentRegisters,
        List<String> returnRegisters,
        BiFunction<CType.Function, TypeTable, Signature> placement,
        TypeTable libraryTypes) {
    public Machine(String addressTag, List<String> argumentRegisters, List<String> returnRegisters) {
        this(addressTag, argumentRegisters, returnRegisters, (function, types) -> Signature.UNKNOWN, Declarations.NONE);
    }
}
