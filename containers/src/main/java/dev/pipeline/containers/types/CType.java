package dev.pipeline.containers.types;

import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A type of C. A struct is only named here, so a type can be recursive and is small.
 *
 * <p>A typedef's name or an enum's is the <em>alias</em> of the type that it stands for, and is empty otherwise. An alias and
 * {@code const} change how a type is spelled and nothing else, so equality leaves them out.
 */
public sealed interface CType {
    /** {@code void}. */
    record None() implements CType {}

    /** An integer; one of a single bit is {@code bool}. */
    record Int(int bits, boolean signed, String alias) implements CType {
        public Int(int bits, boolean signed) {
            this(bits, signed, "");
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Int it && bits == it.bits && signed == it.signed;
        }

        @Override
        public int hashCode() {
            return signed ? -bits : bits;
        }
    }

    /** A floating-point number. */
    record Real(int bits) implements CType {}

    /** Integers or floating-point numbers side by side. */
    record Vector(CType lane, int lanes) implements CType {}

    /** A pointer into the program's memory. */
    record Pointer(CType target, boolean isToConstant, String alias) implements CType {
        public Pointer(CType target) {
            this(target, false, "");
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Pointer it && target.equals(it.target);
        }

        @Override
        public int hashCode() {
            return 31 * target.hashCode() + 1;
        }
    }

    /** A struct or a union, by its tag. */
    record Tagged(String tag, boolean isUnion, String alias) implements CType {
        public Tagged(String tag) {
            this(tag, false, "");
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Tagged it && tag.equals(it.tag);
        }

        @Override
        public int hashCode() {
            return tag.hashCode();
        }

        /** Its name among a program's definitions. */
        public String key() {
            return (isUnion ? "union " : "struct ") + tag;
        }
    }

    /** An array in the program's memory. Where an analysis found it, the count is a guess that an index may exceed. */
    record Array(CType element, long count) implements CType {}

    /** A function. One that is variadic and has no parameters is C's function without a prototype. */
    record Function(CType result, List<CType> parameters, boolean isVariadic) implements CType {}

    /** The target of a pointer that must be aligned, on pain of a fault. */
    record Aligned(CType value) implements CType {}

    /** The target of a pointer into another address space. */
    record Spaced(String qualifier, CType value) implements CType {}

    static Int unsigned(int bits) {
        return new Int(bits, false);
    }

    default String alias() {
        return "";
    }

    /** The same type by another name. Those that cannot have an alias are spelled out wherever they are used. */
    default CType named(String name) {
        if (this instanceof Int it) {
            return new Int(it.bits(), it.signed(), name);
        }
        if (this instanceof Pointer it) {
            return new Pointer(it.target(), it.isToConstant(), name);
        }
        return this instanceof Tagged it ? new Tagged(it.tag(), it.isUnion(), name) : this;
    }

    /** The types that it is directly made of. */
    default List<CType> parts() {
        if (this instanceof Pointer it) {
            return List.of(it.target());
        }
        if (this instanceof Array it) {
            return List.of(it.element());
        }
        if (this instanceof Function it) {
            return Stream.concat(Stream.of(it.result()), it.parameters().stream())
                    .toList();
        }
        return equals(value()) ? List.of() : List.of(value());
    }

    /** The same type with each of those changed. */
    default CType withParts(UnaryOperator<CType> change) {
        if (this instanceof Pointer it) {
            return new Pointer(change.apply(it.target()), it.isToConstant(), it.alias());
        }
        if (this instanceof Array it) {
            return new Array(change.apply(it.element()), it.count());
        }
        return this instanceof Function it
                ? new Function(
                        change.apply(it.result()),
                        it.parameters().stream().map(change).toList(),
                        it.isVariadic())
                : this;
    }

    /** The width of a number, a vector or a pointer; 0 for any other type. */
    default int bits() {
        if (this instanceof Vector vector) {
            return vector.lanes() * vector.lane().bits();
        }
        return this instanceof Pointer ? Long.SIZE : 0;
    }

    default boolean signed() {
        return false;
    }

    /** The same type with signed integers. */
    default CType toSigned() {
        if (this instanceof Vector vector) {
            return new Vector(vector.lane().toSigned(), vector.lanes());
        }
        return this instanceof Int && bits() > 1 && !signed() ? new Int(bits(), true) : this;
    }

    /** The type that reading an object of this type gives. */
    default CType value() {
        return this;
    }

    default boolean isScalar() {
        return this instanceof Int || this instanceof Real || this instanceof Pointer;
    }

    /** Whether it is a floating-point number, or a vector of those. */
    default boolean isReal() {
        return this instanceof Real || (this instanceof Vector vector && vector.lane() instanceof Real);
    }

    default boolean pointsTo(Class<? extends CType> sort) {
        return this instanceof Pointer pointer && sort.isInstance(pointer.target());
    }

    /** In the short names of {@code pipeline.h}. {@link CText} has C's own. */
    default String spelling() {
        if (this instanceof Int) {
            return bits() == 1 ? "bool" : (signed() ? "i" : "u") + bits();
        } else if (this instanceof Real) {
            return "f" + bits();
        } else if (this instanceof Vector vector) {
            return "v" + vector.lanes() + vector.lane().spelling();
        } else if (this instanceof Pointer pointer) {
            return pointer.target().inMemory() + " *";
        } else if (this instanceof Tagged struct) {
            return "struct " + struct.tag();
        }
        return "void";
    }

    /** The spelling for an object in the program's memory. */
    default String inMemory() {
        if (this instanceof Aligned) {
            return "volatile " + value().spelling();
        } else if (this instanceof Spaced spaced) {
            return spaced.qualifier() + " " + value().inMemory();
        } else if (this instanceof Pointer) {
            return spelling() + "volatile";
        }
        return bits() > 0 ? spelling().toUpperCase(Locale.ROOT) : spelling();
    }

    default String declare(String name) {
        if (this instanceof Array array) {
            return array.element().inMemory() + " " + name + "[" + array.count() + "]";
        }
        return (this instanceof Aligned ? inMemory() : spelling()) + (this instanceof Pointer ? "" : " ") + name;
    }
}
