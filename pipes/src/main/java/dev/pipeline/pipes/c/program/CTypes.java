package dev.pipeline.pipes.c.program;

import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.llvm.IrType;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.graph.Builder;
import java.util.List;
import java.util.stream.Stream;

/** The C types of LLVM's types and of recovered ones. */
public final class CTypes {
    static final int VECTOR_BITS = 128;

    private CTypes() {}

    /** An integer of an odd width lies in the next wider one, with zeros above. A vector of truths is a mask of lanes. */
    public static CType of(IrType type) {
        if (type.isVector()) {
            boolean isMask = type.element().bits() == 1;
            return new CType.Vector(
                    isMask ? CType.unsigned(Math.max(Byte.SIZE, VECTOR_BITS / type.lanes())) : of(type.element()),
                    type.lanes());
        } else if (type.isPointer()) {
            return Basic.U64;
        } else if (type.isFloating()) {
            return new CType.Real(type.bits());
        }
        return type.bits() == 1
                ? Basic.BOOL
                : CType.unsigned(Math.max(Byte.SIZE, Integer.highestOneBit(2 * type.bits() - 1)));
    }

    /** One for each field of a struct, and none for {@code void}. */
    public static List<CType> partsOf(IrType type) {
        return type.isVoid()
                ? List.of()
                : (type.isStruct() ? type.fields() : List.of(type))
                        .stream().map(CTypes::of).toList();
    }

    /** A type as exact C has it: with no sign and no alias, and with a word for a pointer to nothing known, which needs fewer casts than {@code void *}. */
    public static CType erased(CType type) {
        if (type instanceof CType.Pointer pointer) {
            CType target = pointer.target();
            while (target instanceof CType.Array array) {
                target = array.element();
            }
            CType plain = erased(target);
            return plain.equals(Basic.NONE) ? Basic.U64 : new CType.Pointer(plain);
        } else if (type instanceof CType.Array array) {
            return new CType.Array(erased(array.element()), array.count());
        } else if (type instanceof CType.Tagged tagged) {
            return new CType.Tagged(tagged.tag(), tagged.isUnion(), "");
        }
        return type instanceof CType.Int ? Builder.carrierOf(type) : type instanceof CType.Real ? type : Basic.NONE;
    }

    /** What must be declared before a type can be spelled. */
    public static Stream<CFunction.Declaration> declarationsOf(CType type) {
        if (type instanceof CType.Pointer pointer) {
            return declarationsOf(pointer.target().value());
        } else if (type instanceof CType.Array array) {
            return declarationsOf(array.element());
        } else if (type instanceof CType.Vector vector && vector.bits() != VECTOR_BITS) {
            return Stream.of(new CFunction.Declaration(
                    CFunction.Section.TYPES,
                    "VECTOR_TYPE(%s, %s, %s, %d);"
                            .formatted(
                                    type.spelling(),
                                    type.inMemory(),
                                    vector.lane().spelling(),
                                    vector.lanes())));
        }
        return type instanceof CType.Tagged
                ? Stream.of(new CFunction.Declaration(CFunction.Section.TYPES, type.spelling() + ";"))
                : Stream.empty();
    }
}
