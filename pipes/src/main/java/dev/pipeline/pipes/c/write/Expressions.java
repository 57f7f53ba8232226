package dev.pipeline.pipes.c.write;

import dev.pipeline.containers.c.Marks;
import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.pipes.c.graph.Access;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.graph.Register;
import dev.pipeline.pipes.c.program.Program;
import dev.pipeline.pipes.c.syntax.Expr;
import dev.pipeline.pipes.c.syntax.Exprs;
import dev.pipeline.pipes.c.syntax.Origins;
import dev.pipeline.pipes.c.syntax.Printer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Writes values. An integer's expression has its width and either sign, or is a literal, or a pointer for a word. */
final class Expressions {
    /** A switch with more cases below the space than this counts, and reads no characters. */
    private static final int MOST_CONTROLS = 8;

    private final Program program;
    private final Inlining inlining;
    private final Variables variables;
    private final Typing typing;
    private final Needs needs;
    private final Places places;
    private final Arithmetic integers;
    private final Constants constants;
    private final Calls calls;
    private final Map<Node, Expr> written = new HashMap<>();
    private final Origins origins = new Origins();

    Expressions(Program program, Inlining inlining, Variables variables, Typing typing, Needs needs) {
        this.program = program;
        this.inlining = inlining;
        this.variables = variables;
        this.typing = typing;
        this.needs = needs;
        integers = program.isReadable() ? new SourceArithmetic(program.types()) : new Integers();
        constants = new Constants(program.types(), program.libraryTypes(), needs);
        calls = new Calls(this, variables, constants, needs);
        places = new Places(this, program, inlining, variables, typing, needs, integers);
    }

    /** For a place of this type. */
    Expr converted(Expr value, CType type) {
        return constants.of(
                Exprs.assignable(
                        type instanceof CType.Pointer pointer && program.isReadable()
                                ? places.firstPartOf(value, pointer.target())
                                : value,
                        type),
                type);
    }

    Expr condition(Expr test) {
        return program.isReadable() ? Exprs.terse(test) : test;
    }

    Expr assigned(Expr place, Expr value) {
        // A word that nothing gives a type takes that of the pointer that is put there.
        boolean adapts = program.isReadable()
                && Exprs.decayed(value.type()) instanceof CType.Pointer
                && place.type().equals(Basic.I64)
                && place instanceof Expr.Unary read
                && read.operand() instanceof Expr.Cast;
        Expr target = adapts
                ? retyped((Expr.Cast) ((Expr.Unary) place).operand(), Exprs.decayed(value.type()))
                : isConstant(place)
                        ? Exprs.read(new Expr.Cast(
                                new CType.Pointer(place.type()),
                                new Expr.Unary("&", place, new CType.Pointer(place.type()))))
                        : place;
        Expr.Assign plain = (Expr.Assign)
                Exprs.assign(target, target.type() instanceof CType.Pointer ? converted(value, target.type()) : value);
        Expr given = constants.beside(plain.value(), target);
        return !program.isReadable() || !plain.operator().isEmpty()
                ? plain
                : new Expr.Assign(target, "", holdsText(target) ? Exprs.character(given) : given);
    }

    /** Where a plain char has no sign, text is an array of unsigned bytes. */
    private static boolean holdsText(Expr place) {
        return place.type().equals(Basic.CHAR)
                ? !(place instanceof Expr.Local)
                : place.type().equals(Basic.U8) && (place instanceof Expr.Index || place instanceof Expr.Unary);
    }

    private static boolean isConstant(Expr place) {
        if (!(place instanceof Expr.Member || place instanceof Expr.Index || place instanceof Expr.Unary)) {
            return false;
        }
        Expr owner = place.operands().get(0);
        return owner.type() instanceof CType.Pointer pointer
                ? pointer.isToConstant()
                        || (owner instanceof Expr.Binary sum
                                && sum.left().type() instanceof CType.Pointer base
                                && base.isToConstant())
                : isConstant(owner);
    }

    private static Expr retyped(Expr.Cast address, CType type) {
        return Exprs.read(new Expr.Cast(
                new CType.Pointer(
                        ((CType.Pointer) address.type()).target() instanceof CType.Spaced spaced
                                ? new CType.Spaced(spaced.qualifier(), type)
                                : type),
                address.operand()));
    }

    /** What a switch chooses by. */
    Expr chooser(Node value) {
        Expr given = of(value);
        return program.isReadable()
                        && given.type() instanceof CType.Int
                        && given.type().bits() == value.bits()
                ? given
                : Exprs.cast(given, value.type());
    }

    /** The cases of a switch, which are characters if most can be. */
    List<Expr> cases(List<Long> numbers, Node value) {
        Expr chooser = chooser(value);
        List<Expr> plain = numbers.stream()
                .map(number -> Exprs.constant(number, value.bits()))
                .map(each ->
                        program.isReadable() ? constants.beside(Exprs.exactly(each, chooser.type()), chooser) : each)
                .toList();
        long printable =
                numbers.stream().filter(number -> number > ' ' && number <= '~').count();
        long controls =
                numbers.stream().filter(number -> number > 0 && number < ' ').count();
        if (program.isReadable()
                && chooser.type().alias().isEmpty()
                && 2 * printable > numbers.size()
                && controls < MOST_CONTROLS) {
            return plain.stream().map(Exprs::characterOfText).toList();
        }
        return value.bits() == Byte.SIZE ? plain.stream().map(Exprs::character).toList() : plain;
    }

    boolean isReadable() {
        return program.isReadable();
    }

    boolean isUnused(Node value) {
        return !inlining.isUsed(value);
    }

    /** What a use of the value is written as. */
    Expr of(Node value) {
        Expr known = written.get(value);
        if (known == null) {
            known = inlining.isInlined(value) ? compute(value) : variables.of(value);
            written.put(value, known);
        }
        return known;
    }

    /** The type that a value has as the base of an address. */
    CType typeOf(Node value) {
        CType own = value.op().floats() && !value.is(Op.PARAMETER) && !value.is(Op.TEXT)
                ? value.type()
                : Exprs.decayed(of(value).type());
        boolean isSettled = !inlining.isInlined(value)
                || (own instanceof CType.Pointer && !own.equals(Basic.ADDRESS))
                || !(typing.of(value) instanceof CType.Pointer)
                || (program.isReadable() && value.op().floats());
        return isSettled ? own : typing.of(value);
    }

    Origins origins() {
        return origins;
    }

    Expr compute(Node node) {
        Expr expression = spell(node);
        origins.add(expression, node.address());
        return expression;
    }

    private Expr spell(Node node) {
        CType type = node.type();
        return switch (node.op()) {
            case CONSTANT, JUNK -> constant(node);
            case ADDRESS ->
                program.isReadable() ? places.original(node) : address(node).orElseGet(() -> data(node));
            case TEXT -> text(node);
            case SLOT -> places.addressOf(node).orElseThrow();
            case ADD, SUB, MUL, DIV, REM, UDIV, UREM, SHL, LSHR, ASHR, AND, OR, XOR -> arithmetic(node);
            case NEGATE ->
                type instanceof CType.Int
                        ? integers.unary("-", input(node, 0), type)
                        : new Expr.Unary("-", input(node, 0), type);
            case COMPARE ->
                comparison(node, node.detail(Comparison.class), node.input(0).type());
            case SELECT -> choice(condition(input(node, 0)), input(node, 1), input(node, 2), type);
            case TRUNC, ZEXT, SEXT, CONVERT ->
                conversion(node, input(node, 0), node.input(0).type());
            case BITCAST ->
                type.equals(node.input(0).type())
                        ? input(node, 0)
                        : Reals.reinterpret(input(node, 0), node.input(0).type(), type);

            case VECTOR -> vector(node, ((CType.Vector) type).lane());
            case LANE -> new Expr.Index(input(node, 0), Exprs.number(node.number()), type);
            case STRUCT -> struct(node, node.detail(Struct.class).fields());
            case FIELD -> field(input(node, 0), node.detail(Struct.Field.class));
            case FUNCTION, CALL -> calls.of(node, node.detail(Callee.Routine.class));
            case LOAD -> places.read(node.input(0), type, node.detail(Access.class));
            case STORE ->
                assigned(places.at(node.input(0), node.input(1).type(), node.detail(Access.class)), input(node, 1));
            case GET -> needs.register(node.detail(Register.class));
            case SET -> Exprs.assign(needs.register(node.detail(Register.class)), input(node, 0));
            default -> throw new IllegalArgumentException(node.op() + " is no expression");
        };
    }

    static String operatorOf(Op op) {
        return switch (op) {
            case ADD -> "+";
            case SUB -> "-";
            case MUL -> "*";
            case DIV, UDIV -> "/";
            case REM, UREM -> "%";
            case SHL -> "<<";
            case LSHR, ASHR -> ">>";
            case AND -> "&";
            case OR -> "|";
            default -> "^";
        };
    }

    static String operatorOf(Comparison predicate) {
        return switch (predicate) {
            case EQ, OEQ -> "==";
            case UGT, SGT, OGT -> ">";
            case UGE, SGE, OGE -> ">=";
            case ULT, SLT, OLT -> "<";
            case ULE, SLE, OLE -> "<=";
            default -> "!=";
        };
    }

    private Expr input(Node node, int place) {
        return of(node.input(place));
    }

    private Expr text(Node node) {
        Optional<Callee.Routine> variable = node.findDetail(Callee.Routine.class);
        if (variable.isPresent()) {
            needs.add(variable.get().declarations());
            return new Expr.Unary(
                    "&",
                    new Expr.Symbol(variable.get().name(), variable.get().result()),
                    new CType.Pointer(variable.get().result()));
        }
        return new Expr.Symbol(
                node.detail(String.class),
                program.isReadable() && node.type().equals(Basic.U64) ? Basic.STRING : node.type());
    }

    private Expr constant(Node node) {
        if (program.isReadable() && node.type() instanceof CType.Int) {
            return program.addressIn(node).isPresent() && typing.isAddress(node)
                    ? places.original(node)
                    : Exprs.constant(node.number(), node.bits());
        }
        return node.type() instanceof CType.Int
                ? address(node).orElseGet(() -> Exprs.constant(node.number(), node.bits()))
                : Reals.constant(node.number(), node.type());
    }

    /** A string or a function. What is added to an index is a table, whatever its first bytes look like. */
    private Optional<Expr> address(Node node) {
        long address = node.number();
        if (program.addressIn(node).isEmpty()
                || inlining.usersOf(node).stream()
                        .anyMatch(user ->
                                user.is(Op.ADD) || user.is(Op.LOAD) || user.op().isBitwise())) {
            return Optional.empty();
        }
        return program.mention(address)
                .<Expr>map(name -> new Expr.Symbol("CODE(" + Addresses.hex(address) + ", " + name + ")", Basic.U64))
                .or(() -> program.stringAt(address)
                        .filter(text -> text.length > 0)
                        .map(text -> new Expr.Symbol(
                                "STRING(" + Addresses.hex(address) + ", " + Marks.data(Printer.quoted(text), address)
                                        + ")",
                                new CType.Pointer(Basic.U8))));
    }

    private Expr data(Node node) {
        String name =
                program.variableAt(node.number()).map(found -> ", " + found).orElse("");
        return new Expr.Symbol(
                node.number() == 0
                        ? "IMAGE"
                        : "DATA(" + Marks.data(Addresses.hex(node.number()) + name, node.number()) + ")",
                Basic.U64);
    }

    private Expr arithmetic(Node node) {
        CType type = node.type();
        if (type instanceof CType.Int) {
            Optional<Expr> pointer =
                    node.is(Op.ADD) && type.equals(Basic.U64) ? places.addressOf(node) : Optional.empty();
            return pointer.orElseGet(() -> integers.binary(node.op(), input(node, 0), input(node, 1), type));
        }
        Expr right = input(node, 1);
        // A compiler would fold it with its own NaNs.
        boolean isFoldable = !program.isReadable()
                && type instanceof CType.Real
                && type.bits() <= Long.SIZE
                && node.input(1).is(Op.CONSTANT)
                && (node.input(0).is(Op.CONSTANT) || node.input(1).isConstant(0));
        return Reals.binary(
                node.op(),
                input(node, 0),
                isFoldable ? new Expr.Call("opaque_" + type.spelling(), List.of(right), type) : right,
                type);
    }

    private Expr comparison(Node node, Comparison predicate, CType operands) {
        if (operands instanceof CType.Vector) {
            return Reals.compareLanes(predicate, input(node, 0), input(node, 1), node.type());
        }
        if (operands.isReal()) {
            return Reals.compare(predicate, input(node, 0), input(node, 1));
        }
        Expr test = Optional.of(node)
                .filter(unused -> program.isReadable())
                .flatMap(unused -> Ranges.testedBy(node, inlining, this::of))
                .orElseGet(() -> integers.compare(predicate, input(node, 0), input(node, 1), operands));
        return test instanceof Expr.Binary plain
                        && plain.right() instanceof Expr.Literal
                        && node.input(1).is(Op.CONSTANT)
                ? Exprs.logical(plain.operator(), plain.left(), constants.beside(plain.right(), plain.left()))
                : test;
    }

    private Expr choice(Expr condition, Expr then, Expr otherwise, CType type) {
        if (type instanceof CType.Int
                && !(then.type() instanceof CType.Pointer && then.type().equals(otherwise.type()))) {
            return integers.choice(condition, then, otherwise, type);
        }
        return new Expr.Choice(condition, then, otherwise, then.type());
    }

    private Expr conversion(Node node, Expr value, CType from) {
        return node.is(Op.CONVERT)
                ? new Expr.Cast(
                        node.type(),
                        from.isReal()
                                ? value
                                : program.isReadable()
                                        ? Exprs.widenedImplicitly(SourceArithmetic.withSign(value, from.toSigned()))
                                        : Exprs.exactly(value, from.toSigned()))
                : integers.resize(node.op(), value, from, node.type());
    }

    private Expr struct(Node node, List<Struct.Field> fields) {
        return new Expr.Compound(
                IntStream.range(0, fields.size())
                        .mapToObj(i -> converted(input(node, i), fields.get(i).type()))
                        .toList(),
                node.type());
    }

    private static Expr field(Expr owner, Struct.Field field) {
        return new Expr.Member(owner, field.name(), field.type());
    }

    private Expr vector(Node node, CType lane) {
        int count = node.inputs().size();
        while (count > 1
                && (node.input(count - 1).isConstant(0) || node.input(count - 1).is(Op.JUNK))) {
            count--;
        }
        return new Expr.Compound(
                node.inputs().subList(0, count).stream()
                        .map(each -> Exprs.assignable(of(each), lane))
                        .toList(),
                node.type());
    }
}
