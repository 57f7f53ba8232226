package dev.pipeline.pipes.abi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.model.Layout;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Declarations;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.arch.CallingConvention;
import dev.pipeline.pipes.arch.Placement;
import dev.pipeline.pipes.library.FormatString;
import dev.pipeline.pipes.library.LibraryFunction;
import dev.pipeline.pipes.library.LibraryTable;
import dev.pipeline.pipes.track.Fact;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * What a call passes after its callee's named parameters, as far as the count of vectors and the format tell.
 *
 * @param offered all that the callee can be given
 * @param read what the format certainly has it read
 */
record VariadicCall(RegisterSet offered, RegisterSet read) {
    static final VariadicCall UNKNOWN = new VariadicCall(RegisterSet.ALL, RegisterSet.NONE);

    /** A longer format string counts as unknown. */
    private static final int FORMAT_BYTES = 256;

    /** Before a callee that is not known to be variadic, a constant in the count's register may be chance. */
    static VariadicCall of(Callee callee, FrameUse.Call call, RegisterClasses classes, Layout layout, Inputs inputs) {
        Optional<LibraryFunction.Type> type = callee instanceof Callee.Imported imported
                        && LibraryTable.named(imported.name())
                                .type()
                                .filter(LibraryFunction.Type::isVariadic)
                                .isPresent()
                ? inputs.read(Kinds.MODEL, Key.WHOLE, Model.IMPORT, imported.name())
                        .flatMap(found -> LibraryTable.of(found).type())
                : Optional.empty();
        if (type.isEmpty() && !(callee instanceof Callee.Local)) {
            return UNKNOWN;
        }
        Fact count = call.vectorCount();
        RegisterSet offered = classes.upTo(
                classes.convention.vectors(),
                count instanceof Fact.Constant known
                        ? known.number() & 0xff
                        : count instanceof Fact.Bounded bounded ? bounded.max() : Long.MAX_VALUE);
        return type.filter(known ->
                        known.hasFormat() && known.integers() <= call.integers().size())
                .flatMap(known -> call.integers().get(known.integers() - 1) instanceof Fact.Constant format
                                && layout.isReadOnly(format.number())
                        ? Optional.of(withFormat(
                                known,
                                Image.read(inputs, Kinds.BINARY, format.number(), FORMAT_BYTES),
                                offered,
                                classes))
                        : Optional.empty())
                .orElse(new VariadicCall(offered, RegisterSet.NONE));
    }

    private static VariadicCall withFormat(
            LibraryFunction.Type type, byte[] bytes, RegisterSet counted, RegisterClasses classes) {
        CallingConvention convention = classes.convention;
        String text = new String(bytes, ISO_8859_1);
        Optional<List<CType>> asked = text.indexOf(0) < 0
                ? Optional.empty()
                : FormatString.argumentsOf(
                        text.substring(0, text.indexOf(0)), type.tail() == LibraryFunction.Tail.SCANF);
        long reals = asked.map(types -> types.stream().filter(CType::isReal).count())
                .orElse((long) convention.vectors().size());
        // A plain format has no long double.
        RegisterSet offered = type.integersFor(bytes)
                .map(integers -> classes.upTo(
                                convention.integers(),
                                type.integers() + integers + (convention.positional() ? reals : 0))
                        .and(classes.upTo(convention.vectors(), reals))
                        .minus(classes.upperLanes))
                .orElse(RegisterSet.ALL)
                .and(counted);
        List<CType> all = new ArrayList<>(Collections.nCopies(type.integers(), Basic.I64));
        asked.ifPresent(all::addAll);
        List<List<Placement.Piece>> places = Placement.of(
                        new CType.Function(Basic.NONE, all, false), Declarations.NONE, convention)
                .parameters();
        RegisterSet read = RegisterSet.NONE;
        for (int i = type.integers(); i < all.size(); i++) {
            for (int index = 0; index < all.get(i).bits() / Byte.SIZE; index++) {
                read = read.or(classes.cpu.partsAt(List.of(places.get(i).get(0).register()), index));
            }
        }
        return new VariadicCall(offered, read.and(offered));
    }

    /** Whether it leaves argument registers of both sorts unused, and so passes nothing on the stack. */
    boolean leavesRegisters(RegisterClasses classes) {
        return !offered.containsAll(classes.integers)
                && !offered.containsAll(classes.vectors.minus(classes.upperLanes));
    }
}
