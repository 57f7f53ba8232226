package dev.pipeline.pipes.c.write;

import static dev.pipeline.pipes.c.write.PointerArithmetic.asNumber;
import static dev.pipeline.pipes.c.write.PointerArithmetic.isPointer;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.TypeTable;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.syntax.Expr;
import dev.pipeline.pipes.c.syntax.Exprs;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Arithmetic as an author writes it. Signed numbers wrap, so a sign needs a cast only where the result depends on it, and a pointer stays one. */
final class SourceArithmetic implements Arithmetic {
    private final Integers exact = new Integers();
    private final PointerArithmetic pointers;

    SourceArithmetic(TypeTable types) {
        pointers = new PointerArithmetic(types);
    }

    @Override
    public CType plain(CType type) {
        return type instanceof CType.Int && type.bits() <= Long.SIZE ? type.toSigned() : type;
    }

    @Override
    public Expr binary(Op op, Expr first, Expr second, CType type) {
        if (type.bits() == 1 || type.bits() > Long.SIZE) {
            return exact.binary(op, first, second, type);
        }
        Optional<Expr> ofPointers = pointers.of(op, first, second);
        if (ofPointers.isPresent()) {
            return ofPointers.get();
        }
        Expr left = asNumber(first);
        Expr right = asNumber(second);
        String operator = Expressions.operatorOf(op);
        return switch (op) {
            case DIV, REM, UDIV, UREM -> {
                List<Expr> both = signed(left, right, op == Op.DIV || op == Op.REM ? type.toSigned() : type);
                yield narrowed(combined(operator, both.get(0), both.get(1)), type);
            }
            case LSHR, ASHR -> {
                Expr sized = withSign(left, op == Op.ASHR ? type.toSigned() : type);
                Expr shifted = sized instanceof Expr.Literal literal && type.bits() >= Integer.SIZE
                        ? suffixed(literal, op == Op.ASHR ? type.toSigned() : type)
                        : full(sized, type);
                yield new Expr.Binary(
                        operator,
                        shifted,
                        count(right),
                        type.bits() < Integer.SIZE ? (op == Op.ASHR ? type.toSigned() : type) : promoted(shifted));
            }
            case SHL -> {
                Expr shifted = full(left, type);
                yield narrowed(new Expr.Binary(operator, shifted, count(right), promoted(shifted)), type);
            }
            case XOR ->
                right instanceof Expr.Literal literal && Exprs.signExtended(literal.value(), type.bits()) == -1
                        ? unary("~", left, type)
                        : bitwise(operator, left, right, type);
            case AND, OR -> bitwise(operator, left, right, type);
            case ADD -> {
                long amount =
                        right instanceof Expr.Literal literal ? Exprs.signExtended(literal.value(), type.bits()) : 0;
                boolean subtracts = amount < 0 && amount > Integer.MIN_VALUE;
                Expr size = subtracts ? Exprs.number(-amount) : right;
                yield wrapping(
                        subtracts ? "-" : "+",
                        left,
                        isCharacter(left) && Math.abs(amount) > ' ' ? Exprs.character(size) : size,
                        type);
            }
            default -> wrapping(operator, left, right, type);
        };
    }

    @Override
    public Expr unary(String operator, Expr operand, CType type) {
        if (type.bits() > Long.SIZE) {
            return exact.unary(operator, operand, type);
        }
        Expr value = full(operand.type().bits() == 1 ? new Expr.Cast(plain(type), operand) : asNumber(operand), type);
        return narrowed(new Expr.Unary(operator, value, promoted(value)), type);
    }

    @Override
    public Expr compare(Comparison predicate, Expr first, Expr second, CType type) {
        if (type.bits() == 1 || type.bits() > Long.SIZE) {
            return exact.compare(predicate, first, second, type);
        }
        String operator = Expressions.operatorOf(predicate);
        boolean isEquality = predicate == Comparison.EQ || predicate == Comparison.NE;
        boolean isSigned = predicate.name().startsWith("S");
        if (!isSigned && isPointer(first) && (isPointer(second) || (isEquality && second.equals(Exprs.ZERO)))) {
            CType own = Exprs.decayed(first.type());
            boolean isAlike = Exprs.decayed(second.type()).equals(own)
                    || own.equals(Basic.ADDRESS)
                    || second.type().equals(Basic.ADDRESS);
            return Exprs.logical(
                    operator,
                    first,
                    second.equals(Exprs.ZERO) ? Exprs.NULL : isAlike ? second : Exprs.cast(second, own));
        }
        if (isEquality
                && first.type().equals(Basic.BOOL)
                && second instanceof Expr.Literal truth
                && truth.value() >>> 1 == 0) {
            return (truth.value() == 0) == (predicate == Comparison.NE) ? first : Exprs.not(first);
        }
        Expr left = isMaskedWord(first) && second instanceof Expr.Literal && isEquality
                ? first.operands().get(0)
                : asNumber(first);
        Expr right = asNumber(second);
        boolean signIsFree = isEquality && (type.bits() >= Integer.SIZE || (isNatural(left) && isNatural(right)));
        List<Expr> both = signIsFree
                ? lean(
                        left,
                        right instanceof Expr.Literal && left.type().signed() && !(left instanceof Expr.Literal)
                                ? Exprs.exactly(right, type.toSigned())
                                : right,
                        type)
                : signed(left, right, isSigned || (isEquality && left.type().signed()) ? type.toSigned() : type);
        return Exprs.logical(operator, both.get(0), isCharacter(left) ? Exprs.character(both.get(1)) : both.get(1));
    }

    @Override
    public Expr choice(Expr condition, Expr then, Expr otherwise, CType type) {
        if (type.bits() == 1 || type.bits() > Long.SIZE) {
            return exact.choice(condition, then, otherwise, type);
        }
        if (condition instanceof Expr.Unary negation && negation.operator().equals("!")) {
            return choice(negation.operand(), otherwise, then, type);
        }
        Optional<CType> pointer = Stream.of(then, otherwise)
                .filter(PointerArithmetic::isPointer)
                .map(each -> Exprs.decayed(each.type()))
                .min(Comparator.comparing(Basic.ADDRESS::equals));
        if (pointer.isPresent()) {
            return new Expr.Choice(
                    condition,
                    arm(then, pointer.get()),
                    arm(otherwise, pointer.get()),
                    then.type().equals(Basic.ADDRESS) || otherwise.type().equals(Basic.ADDRESS)
                            ? Basic.ADDRESS
                            : pointer.get());
        }
        CType common = Stream.of(then, otherwise)
                .filter(each -> !(each instanceof Expr.Literal))
                .map(Expr::type)
                .filter(each -> each.bits() == type.bits())
                .min(Comparator.comparing(CType::signed))
                .orElse(plain(type));
        Expr first = then instanceof Expr.Literal || type.bits() < Integer.SIZE ? Exprs.exactly(then, common) : then;
        Expr second = otherwise instanceof Expr.Literal || type.bits() < Integer.SIZE
                ? Exprs.exactly(otherwise, common)
                : otherwise;
        boolean areSmall = first instanceof Expr.Literal
                && second instanceof Expr.Literal
                && first.type().equals(Basic.I32)
                && second.type().equals(Basic.I32);
        if (areSmall && type.bits() == Long.SIZE) {
            return new Expr.Cast(common, new Expr.Choice(condition, first, second, Basic.I32));
        }
        List<Expr> both = lean(first, second, type);
        return new Expr.Choice(condition, both.get(0), both.get(1), common);
    }

    @Override
    public Expr resize(Op op, Expr value, CType from, CType to) {
        if (to.bits() == 1 || to.bits() > Long.SIZE) {
            return exact.resize(op, value, from, to);
        }
        if (op == Op.TRUNC) {
            return Exprs.cast(Exprs.arithmetic(value), plain(to));
        }
        if (isMaskedWord(value) && to.bits() == Long.SIZE) {
            return value.operands().get(0);
        }
        if (from.bits() == 1) {
            return op == Op.SEXT ? unary("-", value, to) : new Expr.Cast(plain(to), value);
        }
        return new Expr.Cast(plain(to), withSign(value, op == Op.SEXT ? from.toSigned() : from));
    }

    /** Whether its value is not negative, and would not be with a sign. */
    static boolean isNatural(Expr value) {
        if (value instanceof Expr.Literal literal) {
            return literal.value() >= 0 && literal.value() <= Byte.MAX_VALUE;
        }
        if (value instanceof Expr.Cast cast) {
            return isWidening(cast) && (!cast.operand().type().signed() || isNatural(cast.operand()));
        }
        if (value instanceof Expr.Binary binary
                && value.type() instanceof CType.Int
                && value.type().bits() > 1) {
            long limit = 1L << Math.min(value.type().bits() - 1, Long.SIZE - 2);
            return switch (binary.operator()) {
                case "&" ->
                    (binary.right() instanceof Expr.Literal mask && mask.value() >= 0 && mask.value() < limit)
                            || isNatural(binary.left(), value)
                            || isNatural(binary.right(), value);
                case "|", "^" -> isNatural(binary.left(), value) && isNatural(binary.right(), value);
                case ">>" ->
                    isNatural(binary.left(), value)
                            || (!binary.left().type().signed() && binary.right() instanceof Expr.Literal);
                default -> false;
            };
        }
        return value.type().equals(Basic.BOOL)
                || (value instanceof Expr.Choice choice
                        && isNatural(choice.then(), value)
                        && isNatural(choice.otherwise(), value));
    }

    /** As an operand, which C widens to the type of the whole. */
    private static boolean isNatural(Expr operand, Expr whole) {
        return isNatural(operand)
                || (!(operand instanceof Expr.Literal)
                        && !operand.type().signed()
                        && operand.type().bits() < whole.type().bits());
    }

    /** Whether it is a cast that a mask has left nothing to cut off. */
    private static boolean isMaskedWord(Expr value) {
        return value instanceof Expr.Cast cast
                && cast.operand() instanceof Expr.Binary masked
                && masked.operator().equals("&")
                && masked.type().bits() == Long.SIZE
                && masked.right() instanceof Expr.Literal mask
                && mask.value() >>> (cast.type().bits() - 1) == 0;
    }

    private static Expr arm(Expr value, CType pointer) {
        return value.type().equals(Basic.ADDRESS)
                        || value.equals(Exprs.ZERO)
                        || Exprs.decayed(value.type()).equals(pointer)
                ? Exprs.assignable(value, pointer)
                : Exprs.cast(value, pointer);
    }

    private Expr bitwise(String operator, Expr left, Expr right, CType type) {
        long mask = right instanceof Expr.Literal literal ? Exprs.signExtended(literal.value(), type.bits()) : 0;
        if (operator.equals("&") && mask < 0 && ~mask <= Short.MAX_VALUE && type.bits() >= Integer.SIZE) {
            return wrapping(operator, left, new Expr.Unary("~", Integers.asMask(Exprs.number(~mask)), Basic.I32), type);
        }
        boolean keepsLow = operator.equals("&")
                && right instanceof Expr.Literal literal
                && literal.value() > 0
                && literal.type().equals(Basic.I32);
        if (keepsLow
                && left instanceof Expr.Cast wide
                && isWidening(wide)
                && wide.operand() instanceof Expr.Cast sign
                && sign.operand().type() instanceof CType.Int
                && sign.operand().type().bits() == sign.type().bits()
                && mask >>> sign.type().bits() == 0) {
            return bitwise(operator, new Expr.Cast(wide.type(), sign.operand()), right, type);
        }
        // The mask cuts off whatever a cast would.
        Expr bare = keepsLow
                        && left instanceof Expr.Cast cast
                        && cast.operand().type() instanceof CType.Int
                        && cast.operand().type().bits() > type.bits()
                        && cast.operand().type().bits() <= Long.SIZE
                ? cast.operand()
                : left;
        if (keepsLow && bare.type().bits() == Long.SIZE && type.bits() < Long.SIZE) {
            return new Expr.Cast(plain(type), combined(operator, bare, Integers.asMask(right)));
        }
        if (keepsLow && type.bits() < Integer.SIZE) {
            return new Expr.Binary(operator, bare, Integers.asMask(right), type);
        }
        if (keepsLow && type.bits() == Long.SIZE && left instanceof Expr.Cast cast && isWidening(cast)) {
            return new Expr.Cast(plain(type), combined(operator, cast.operand(), Integers.asMask(right)));
        }
        if (type.bits() < Integer.SIZE && left.type().equals(right.type())) {
            return new Expr.Binary(operator, withoutTruthCast(left), withoutTruthCast(right), left.type());
        }
        return wrapping(operator, left, Integers.asMask(right), type);
    }

    private static Expr withoutTruthCast(Expr value) {
        return value instanceof Expr.Cast cast && cast.operand().type().equals(Basic.BOOL) ? cast.operand() : value;
    }

    private Expr wrapping(String operator, Expr left, Expr right, CType type) {
        // A long literal widens the other operand as well as a cast would.
        boolean widens = type.bits() == Long.SIZE
                && left instanceof Expr.Cast cast
                && isWidening(cast)
                && "+-*".contains(operator);
        List<Expr> both = widens
                        && right instanceof Expr.Literal literal
                        && literal.type().equals(Basic.I32)
                        && isNumber(literal)
                ? List.of(Exprs.widenedImplicitly(left), suffixed(literal, left.type()))
                : lean(left, right, type);
        return narrowed(combined(operator, both.get(0), both.get(1)), type);
    }

    /** Two operands without the widenings that C makes by itself, and with one that has the whole width. */
    private List<Expr> lean(Expr left, Expr right, CType type) {
        if (type.bits() <= Integer.SIZE) {
            return List.of(Exprs.widenedImplicitly(left), Exprs.widenedImplicitly(right));
        }

        if (isWhole(right) && !isWhole(left)) {
            return List.of(Exprs.widenedImplicitly(left), right);
        }
        return List.of(full(left, type), Exprs.widenedImplicitly(right));
    }

    /** Two operands that C compares or divides as this type. */
    private List<Expr> signed(Expr left, Expr right, CType type) {
        Expr first = left instanceof Expr.Literal ? Exprs.exactly(left, type) : left;
        Expr second = right instanceof Expr.Literal ? Exprs.exactly(right, type) : right;
        boolean areNatural = Stream.of(first, second)
                .allMatch(each -> isNatural(each)
                        || (each instanceof Expr.Literal literal
                                && literal.value() >= 0
                                && literal.value() < 1L << (Math.min(type.bits(), Integer.SIZE) - 1)));
        if (areNatural) {
            return lean(first, second, type);
        }
        if (type.bits() < Integer.SIZE) {
            return List.of(withSign(first, type), withSign(second, type));
        }
        if (type.signed()) {
            return lean(Exprs.exactly(first, type), Exprs.exactly(second, type), type);
        }
        if (isUnsigned(first, type) || isUnsigned(second, type)) {
            return isUnsigned(first, type)
                    ? List.of(first, Exprs.widenedImplicitly(second))
                    : List.of(Exprs.widenedImplicitly(first), second);
        }
        if (second instanceof Expr.Literal literal && !isCharacter(left)) {
            return List.of(Exprs.widenedImplicitly(first), suffixed(literal, type));
        }
        return first instanceof Expr.Literal literal
                ? List.of(suffixed(literal, type), Exprs.widenedImplicitly(second))
                : List.of(Exprs.cast(first, type), Exprs.widenedImplicitly(second));
    }

    private static boolean isUnsigned(Expr value, CType type) {
        return value.type().equals(type);
    }

    /** A character or a name takes no suffix, so it gets a cast. */
    static Expr suffixed(Expr.Literal literal, CType type) {
        if (!isNumber(literal)) {
            return Exprs.cast(literal, type);
        }
        String suffix = (type.signed() ? "" : "U") + (type.bits() == Long.SIZE ? "L" : "");
        return new Expr.Literal(literal.value(), literal.text().replaceAll("[lLU]", "") + suffix, type);
    }

    private static boolean isNumber(Expr.Literal literal) {
        return literal.text().matches("-?\\d.*");
    }

    static Expr withSign(Expr value, CType type) {
        return isNatural(value) && !(value instanceof Expr.Literal) ? value : Exprs.exactly(value, type);
    }

    private Expr full(Expr value, CType type) {
        if (type.bits() == Integer.SIZE) {
            return value instanceof Expr.Cast cast
                            && isWidening(cast)
                            && cast.type().signed()
                    ? cast.operand()
                    : value;
        }
        return value instanceof Expr.Literal literal
                        && type.bits() == Long.SIZE
                        && value.type().bits() < Long.SIZE
                ? suffixed(literal, plain(type))
                : value;
    }

    /** Only the low bits of a shift's count matter. */
    private static Expr count(Expr value) {
        return value instanceof Expr.Cast cast
                        && cast.operand().type() instanceof CType.Int
                        && cast.operand().type().bits() > 1
                ? count(cast.operand())
                : value;
    }

    private static boolean isWhole(Expr value) {
        return value.type().bits() == Long.SIZE && !(value instanceof Expr.Cast cast && isWidening(cast));
    }

    private static boolean isWidening(Expr.Cast cast) {
        return cast.type() instanceof CType.Int
                && !Exprs.widenedImplicitly(cast).equals(cast);
    }

    /** With the type that C's usual conversions give. */
    private static Expr combined(String operator, Expr left, Expr right) {
        CType first = promoted(left);
        CType second = promoted(right);
        return new Expr.Binary(
                operator,
                left,
                right,
                first.bits() != second.bits()
                        ? (first.bits() > second.bits() ? first : second)
                        : first.signed() ? second.signed() ? first : second : first);
    }

    private static CType promoted(Expr value) {
        return value.type().bits() < Integer.SIZE
                ? Basic.I32
                : value.type().alias().startsWith("enum ") ? value.type().named("") : value.type();
    }

    private Expr narrowed(Expr value, CType type) {
        return value.type().bits() == type.bits() ? value : new Expr.Cast(plain(type), value);
    }

    static boolean isCharacter(Expr value) {
        return value.type().bits() == Byte.SIZE
                || (value instanceof Expr.Cast cast
                        && isWidening(cast)
                        && cast.operand().type().bits() == Byte.SIZE);
    }
}
