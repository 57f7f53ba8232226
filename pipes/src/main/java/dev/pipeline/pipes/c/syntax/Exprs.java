package dev.pipeline.pipes.c.syntax;

import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CText;
import dev.pipeline.containers.types.CType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Builds expressions with no more casts than their meaning needs. An integer expression stands for its value modulo its
 * width, so its sign is free until an operation depends on it.
 */
public final class Exprs {
    public static final Expr ZERO = number(0);

    public static final Expr NULL = new Expr.Literal(0, "NULL", Basic.I32);

    public static final String NEXT_ARGUMENT = "va_arg";

    /** Past this, a number is more likely a mask or an address than a count. */
    private static final long DECIMAL_LIMIT = 4096;

    private Exprs() {}

    /** A literal with exactly this value, in the first of C's types that holds it. */
    public static Expr number(long value) {
        if (value == Integer.MIN_VALUE || value == Long.MIN_VALUE) {
            CType type = value == Long.MIN_VALUE ? Basic.I64 : Basic.I32;
            return new Expr.Cast(type, magnitude(-value));
        }
        Expr.Literal size = magnitude(Math.abs(value));
        if (value >= 0) {
            return size;
        }
        // Negating an unsigned literal would not make it negative.
        return size.type().equals(Basic.U32)
                ? new Expr.Literal(value, "-" + size.text() + "l", Basic.I64)
                : new Expr.Literal(value, "-" + size.text(), size.type());
    }

    /** A literal for an unsigned number. */
    public static Expr.Literal magnitude(long value) {
        boolean isDecimal = value >= 0 && (value < DECIMAL_LIMIT || value % 100 == 0 || value % 1000 == 999);
        if (isDecimal) {
            return new Expr.Literal(value, Long.toString(value), value <= Integer.MAX_VALUE ? Basic.I32 : Basic.I64);
        }
        return hex(value);
    }

    public static Expr.Literal hex(long value) {
        int bits = Long.SIZE - Long.numberOfLeadingZeros(value);
        CType type = new CType.Int(
                bits <= Integer.SIZE ? Integer.SIZE : Long.SIZE, bits != Integer.SIZE && bits != Long.SIZE);
        return new Expr.Literal(value, Addresses.hex(value), type);
    }

    /** A constant of this width whose sign is free, in the form that reads best. */
    public static Expr constant(long value, int bits) {
        long signed = signExtended(value, bits);
        return signed < 0 && signed >= -DECIMAL_LIMIT && bits >= Integer.SIZE
                ? number(signed)
                : signed < 0 && bits == Integer.SIZE
                        ? hex(zeroExtended(value, bits))
                        : magnitude(zeroExtended(value, bits));
    }

    /** A literal as a character, if it is one that people write. Anything else stays. */
    public static Expr character(Expr value) {
        if (!(value instanceof Expr.Literal literal)
                || literal.value() > '~'
                || (literal.value() < ' ' && literal.value() != '\n')) {
            return value;
        }
        char plain = (char) literal.value();
        String text = plain == '\n' ? "\\n" : (plain == '\'' || plain == '\\' ? "\\" : "") + plain;
        return new Expr.Literal(plain, "'" + text + "'", Basic.I32);
    }

    /** Where text is certain, also one of the controls that have a letter. */
    public static Expr characterOfText(Expr value) {
        return value instanceof Expr.Literal literal && literal.value() >= '\007' && literal.value() <= '\r'
                ? new Expr.Literal(
                        literal.value(), "'\\" + "abtnvfr".charAt((int) literal.value() - '\007') + "'", Basic.I32)
                : character(value);
    }

    public static long signExtended(long value, int bits) {
        return bits >= Long.SIZE ? value : value << -bits >> -bits;
    }

    public static long zeroExtended(long value, int bits) {
        return bits >= Long.SIZE ? value : value << -bits >>> -bits;
    }

    /** The expression as one of this type, or as a literal with the value that it would have in that type. */
    public static Expr exactly(Expr value, CType type) {
        if (value instanceof Expr.Literal literal && type instanceof CType.Int && type.bits() <= Long.SIZE) {
            return type.signed()
                    ? number(signExtended(literal.value(), type.bits()))
                    : magnitude(zeroExtended(literal.value(), type.bits()));
        }
        return cast(value, type);
    }

    /** The expression as one of this type. */
    public static Expr cast(Expr value, CType type) {
        Expr bare = withoutCasts(value, type);
        if (bare.type().equals(type)) {
            return bare;
        }
        if (type instanceof CType.Int
                && bare.type() instanceof CType.Int
                && bare.type().bits() == type.bits()
                && bare instanceof Expr.Unary read
                && read.operand() instanceof Expr.Cast address
                && address.type().equals(new CType.Pointer(bare.type()))) {
            return read(cast(address.operand(), new CType.Pointer(type)));
        }
        if (type instanceof CType.Pointer
                && bare.type().equals(Basic.I64)
                && bare instanceof Expr.Unary read
                && read.operand() instanceof Expr.Cast address
                && address.type().equals(new CType.Pointer(Basic.I64))) {
            return read(cast(address.operand(), new CType.Pointer(type)));
        }
        if (type instanceof CType.Pointer pointer
                && bare.type().equals(Basic.I64)
                && bare instanceof Expr.Call call
                && call.callee().equals(NEXT_ARGUMENT)) {
            return cast(
                    nextArgument(
                            call.arguments().get(0),
                            pointer.target().equals(Basic.CHAR) ? Basic.STRING : Basic.ADDRESS),
                    type);
        }
        if (type instanceof CType.Pointer
                && bare.type() instanceof CType.Int
                && bare.type().bits() < Long.SIZE) {
            return new Expr.Cast(type, bare instanceof Expr.Literal ? bare : new Expr.Cast(Basic.U64, bare));
        }
        return new Expr.Cast(type, bare);
    }

    /** A use of {@code va_arg}, for a type that needs no declaration. */
    public static Expr nextArgument(Expr list, CType type) {
        return new Expr.Call(
                NEXT_ARGUMENT,
                List.of(list, new Expr.Symbol(CText.declare(type, "").strip(), type)),
                type);
    }

    /** The expression for a place of this type, where C converts integers by itself. */
    public static Expr assignable(Expr value, CType type) {
        Expr bare = withoutCasts(value, type);
        if (type instanceof CType.Pointer pointer) {
            CType own = decayed(bare.type());
            return bare.equals(ZERO) || bare.equals(NULL)
                    ? NULL
                    : own.equals(pointer) || convertsUnasked(own, pointer) ? bare : cast(bare, type);
        }
        if (type.equals(Basic.BOOL)
                && bare instanceof Expr.Cast cast
                && cast.operand().type().equals(type)) {
            return cast.operand();
        }
        if (type.equals(Basic.BOOL)
                && bare instanceof Expr.Literal truth
                && !truth.text().startsWith("'")) {
            return new Expr.Literal(truth.value(), truth.value() == 0 ? "false" : "true", Basic.I32);
        }
        if (!(type instanceof CType.Int) || !(bare.type() instanceof CType.Int)) {
            return cast(bare, type);
        }
        return bare instanceof Expr.Literal && type.signed() ? exactly(bare, type) : bare;
    }

    /** The type that an array has as a value. */
    public static CType decayed(CType type) {
        return type instanceof CType.Array array ? new CType.Pointer(array.element()) : type;
    }

    /** Whether a pointer needs no cast to become another. Readable C is also lenient with the sign of the target, and with a function's prototype. */
    public static boolean convertsUnasked(CType from, CType to) {
        return from instanceof CType.Pointer given
                && to instanceof CType.Pointer wanted
                && (given.target().equals(Basic.NONE)
                        || wanted.target().equals(Basic.NONE)
                        || (given.target() instanceof CType.Int
                                && given.target()
                                        .toSigned()
                                        .equals(wanted.target().toSigned()))
                        || (from.pointsTo(CType.Function.class) && to.pointsTo(CType.Function.class)));
    }

    /** A pointer becomes its address; anything else stays. */
    public static Expr arithmetic(Expr value) {
        return value.type() instanceof CType.Pointer || value.type() instanceof CType.Array
                ? cast(value, Basic.U64)
                : value;
    }

    /** Leaves out a widening that C does by itself beside an operand of the wide type. */
    public static Expr widenedImplicitly(Expr value) {
        return value instanceof Expr.Cast cast
                        && cast.operand().type() instanceof CType.Int
                        && cast.operand().type().bits() < cast.type().bits()
                ? cast.operand()
                : value;
    }

    public static Expr read(Expr pointer) {
        if (pointer instanceof Expr.Unary address
                && address.operator().equals("&")
                && !address.operand().type().equals(Basic.NONE)) {
            return address.operand();
        }
        return new Expr.Unary(
                "*", pointer, ((CType.Pointer) pointer.type()).target().value());
    }

    public static Expr not(Expr condition) {
        if (condition instanceof Expr.Unary unary && unary.operator().equals("!")) {
            return unary.operand();
        }
        if (!(condition instanceof Expr.Binary binary)) {
            return new Expr.Unary("!", condition, Basic.BOOL);
        }
        boolean isOrdered = !binary.left().type().isReal();
        return switch (binary.operator()) {
            case "&&" -> logical("||", not(binary.left()), not(binary.right()));
            case "||" -> logical("&&", not(binary.left()), not(binary.right()));
            case "," -> comma(binary.left(), not(binary.right()));
            case "==", "!=" -> logical(binary.operator().equals("==") ? "!=" : "==", binary.left(), binary.right());
            case "<", ">", "<=", ">=" ->
                isOrdered
                        ? logical(opposite(binary.operator()), binary.left(), binary.right())
                        : new Expr.Unary("!", condition, Basic.BOOL);
            default -> new Expr.Unary("!", condition, Basic.BOOL);
        };
    }

    /** A test against zero as a condition, where C needs no comparison. */
    public static Expr terse(Expr condition) {
        if (condition instanceof Expr.Binary binary && List.of("&&", "||").contains(binary.operator())) {
            return logical(binary.operator(), terse(binary.left()), terse(binary.right()));
        }
        if (condition instanceof Expr.Binary binary && binary.operator().equals(",")) {
            return comma(binary.left(), terse(binary.right()));
        }
        if (!(condition instanceof Expr.Binary test)
                || !List.of("==", "!=").contains(test.operator())
                || !(test.right().equals(ZERO) || test.right().equals(NULL))
                || (test.left() instanceof Expr.Call call && call.callee().matches(".*cmp|strcoll"))) {
            return condition;
        }
        boolean keepsAllBits = test.left() instanceof Expr.Cast cast
                && cast.type() instanceof CType.Int
                && cast.operand() instanceof Expr.Binary masked
                && masked.operator().equals("&")
                && masked.right() instanceof Expr.Literal mask
                && mask.value() == zeroExtended(mask.value(), cast.type().bits());
        Expr value = keepsAllBits ? test.left().operands().get(0) : widenedImplicitly(test.left());
        return test.operator().equals("!=") ? value : new Expr.Unary("!", value, Basic.BOOL);
    }

    public static Expr logical(String operator, Expr left, Expr right) {
        return new Expr.Binary(operator, left, right, Basic.BOOL);
    }

    public static Expr comma(Expr first, Expr second) {
        return new Expr.Binary(",", first, second, second.type());
    }

    /** A test with the assignment before it in place of its variable, as in {@code (c = next()) != EOF}, if it starts with that and reads nothing else there. */
    public static Optional<Expr> assigningIn(Expr test, Expr first) {
        if (!(first instanceof Expr.Assign set && set.operator().isEmpty() && set.target() instanceof Expr.Local)) {
            return Optional.empty();
        }
        if (test.equals(set.target())) {
            return Optional.of(first);
        }
        boolean isOnly = (test instanceof Expr.Unary unary && unary.operator().equals("!"))
                || (test instanceof Expr.Binary binary
                        && binary.type().equals(Basic.BOOL)
                        && (binary.right() instanceof Expr.Literal
                                || List.of("&&", "||").contains(binary.operator())));
        return isOnly
                ? assigningIn(test.operands().get(0), first)
                        .map(left -> test.with(Stream.concat(
                                        Stream.of(left),
                                        test.operands().stream().skip(1))
                                .toList()))
                : Optional.empty();
    }

    /** A compound assignment, where the value is the target's own with one operator applied. */
    public static Expr assign(Expr target, Expr value) {
        Expr given = assignable(value, target.type());
        if (given instanceof Expr.Binary binary && !binary.type().equals(Basic.BOOL) && !target.hasCall()) {
            if (binary.left().equals(target)) {
                return new Expr.Assign(target, binary.operator(), binary.right());
            }
            if (binary.right().equals(target)
                    && target.type() instanceof CType.Int
                    && "+*&|^".contains(binary.operator())) {
                return new Expr.Assign(target, binary.operator(), binary.left());
            }
        }
        return new Expr.Assign(target, "", given);
    }

    private static String opposite(String order) {
        return (order.startsWith("<") ? ">" : "<") + (order.endsWith("=") ? "" : "=");
    }

    /** Leaves out the outer casts that change nothing once the value is converted to this type. */
    private static Expr withoutCasts(Expr value, CType type) {
        Expr bare = value;
        while (bare instanceof Expr.Cast cast && isMoot(cast, type)) {
            bare = cast.operand();
        }
        return bare;
    }

    private static boolean isMoot(Expr.Cast cast, CType wanted) {
        CType inner = cast.operand().type();
        if (wanted instanceof CType.Vector) {
            return inner instanceof CType.Vector;
        }
        if (inner instanceof CType.Int) {
            return isWord(cast.type())
                    && isWord(wanted)
                    && wanted.bits() > 1
                    && cast.type().bits() >= wanted.bits();
        }
        return (inner instanceof CType.Pointer || inner instanceof CType.Array)
                && isWord(wanted)
                && wanted.bits() == Long.SIZE
                && cast.type().bits() == Long.SIZE;
    }

    private static boolean isWord(CType type) {
        return type instanceof CType.Int || type instanceof CType.Pointer;
    }
}
