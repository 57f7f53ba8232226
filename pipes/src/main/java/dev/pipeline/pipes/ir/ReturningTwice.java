package dev.pipeline.pipes.ir;

import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.containers.model.Import;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.kinds.ir.LiftedIr;
import dev.pipeline.pipes.library.LibraryFunction;
import dev.pipeline.pipes.library.LibraryTable;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds out whether a module's function may call {@code setjmp}, {@code vfork} or one of their kin. */
public final class ReturningTwice {
    private static final List<String> NAMES = LibraryTable.namesWith(LibraryFunction.Trait.RETURNS_TWICE);

    private ReturningTwice() {}

    public static boolean mayBeCalledIn(IrModule module, Inputs inputs) {
        return !importsIn(module, inputs).isEmpty() || mayBeDispatchedIn(module, inputs);
    }

    /** The declarations of those that it calls directly. */
    public static List<IrFunction> importsIn(IrModule module, Inputs inputs) {
        return module.functions().stream()
                .filter(function -> Symbols.importOf(function.name())
                        .flatMap(name -> find(name, inputs))
                        .isPresent())
                .toList();
    }

    /** Without a PLT, Clang may load such an import's address into a register, and call that. */
    public static boolean mayBeDispatchedIn(IrModule module, Inputs inputs) {
        if (module.function(Symbols.DISPATCHER).isEmpty()) {
            return false;
        }
        Set<Long> slots = new HashSet<>();
        NAMES.forEach(name -> find(name, inputs).ifPresent(found -> slots.addAll(found.slots())));
        return !slots.isEmpty()
                && LiftedIr.liftedFunctionOf(module).instructions().stream()
                        .filter(instruction -> instruction.is(Opcode.LOAD) && instruction.isUsed())
                        .flatMapToLong(load -> load.operand(0).constantOffset().stream())
                        .anyMatch(slots::contains);
    }

    private static Optional<Import> find(String name, Inputs inputs) {
        return LibraryTable.named(name).has(LibraryFunction.Trait.RETURNS_TWICE) || name.endsWith(Import.NATIVE)
                ? inputs.read(Kinds.MODEL, Key.WHOLE, Model.IMPORT, name)
                        .filter(found -> LibraryTable.of(found).has(LibraryFunction.Trait.RETURNS_TWICE))
                : Optional.empty();
    }
}
