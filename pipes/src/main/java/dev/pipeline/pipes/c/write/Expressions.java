package dev.pipeline.pipes.c.write;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.pipes.c.graph.Access;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.graph.Register;
import dev.pipeline.pipes.c.program.Program;
import dev.pipeline.pipes.c.syntax.Basic;
import dev.pipeline.pipes.c.syntax.CType;
import dev.pipeline.pipes.c.syntax.Expr;
import dev.pipeline.pipes.c.syntax.Exprs;
import dev.pipeline.pipes.c.syntax.Printer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes values. An integer's expression has its width and either sign, or is a literal, or a pointer for a word. */
final class Expressions {
    private final Program program;
    private final Inlining inlining;
    private final Variables variables;
    private final Typing typing;
    private final Needs needs;
    private final Places places;
    private final Map<Node, Expr> written = new HashMap<>();

    Expressions(Program program, Inlining inlining, Variables variables, Typing typing, Needs needs) {
        this.program = program;
        this.inlining = inlining;
        this.variables = variables;
        this.typing = typing;
        this.needs = needs;
        places = new Places(this, program, inlining, variables, typing, needs);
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
        CType own = value.op().floats() && !value.is(Op.PARAMETER)
                ? value.type()
                : of(value).type();
        return own instanceof CType.Pointer || !inlining.isInlined(value) ? own : typing.of(value);
    }

    Expr compute(Node node) {
        CType type = node.type();
        return switch (node.op()) {
            case CONSTANT, JUNK -> constant(node);
            case ADDRESS -> address(node).orElseGet(() -> data(node));
            case TEXT -> new Expr.Symbol(node.detail(String.class), type);
            case SLOT -> places.addressOf(node).orElseThrow();
            case ADD, SUB, MUL, DIV, REM, UDIV, UREM, SHL, LSHR, ASHR, AND, OR, XOR -> arithmetic(node);
            case NEGATE ->
                type instanceof CType.Int
                        ? Integers.unary("-", input(node, 0), type)
                        : new Expr.Unary("-", input(node, 0), type);
            case COMPARE ->
                comparison(node, node.detail(Comparison.class), node.input(0).type());
            case SELECT -> choice(input(node, 0), input(node, 1), input(node, 2), type);
            case TRUNC, ZEXT, SEXT, CONVERT ->
                conversion(node, input(node, 0), node.input(0).type());
            case BITCAST -> Reals.reinterpret(input(node, 0), node.input(0).type(), type);

            case VECTOR -> vector(node, ((CType.Vector) type).lane());
            case LANE -> new Expr.Index(input(node, 0), Exprs.number(node.number()), type);
            case FUNCTION, CALL -> call(node, node.detail(Callee.Routine.class));
            case LOAD -> places.at(node.input(0), type, node.detail(Access.class));
            case STORE ->
                Exprs.assign(places.at(node.input(0), node.input(1).type(), node.detail(Access.class)), input(node, 1));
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

    private Expr constant(Node node) {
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
                                "STRING(" + Addresses.hex(address) + ", " + Printer.quoted(text) + ")",
                                new CType.Pointer(Basic.U8))));
    }

    private Expr data(Node node) {
        String name =
                program.variableAt(node.number()).map(found -> ", " + found).orElse("");
        return new Expr.Symbol(
                node.number() == 0 ? "IMAGE" : "DATA(" + Addresses.hex(node.number()) + name + ")", Basic.U64);
    }

    private Expr arithmetic(Node node) {
        CType type = node.type();
        if (type instanceof CType.Int) {
            Optional<Expr> pointer =
                    node.is(Op.ADD) && type.equals(Basic.U64) ? places.addressOf(node) : Optional.empty();
            return pointer.orElseGet(() -> Integers.binary(node.op(), input(node, 0), input(node, 1), type));
        }
        Expr right = input(node, 1);
        // A compiler would fold it with its own NaNs.
        boolean isFoldable = type instanceof CType.Real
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
        return operands.isReal()
                ? Reals.compare(predicate, input(node, 0), input(node, 1))
                : Integers.compare(predicate, input(node, 0), input(node, 1), operands);
    }

    private static Expr choice(Expr condition, Expr then, Expr otherwise, CType type) {
        if (type instanceof CType.Int
                && !(then.type() instanceof CType.Pointer && then.type().equals(otherwise.type()))) {
            return Integers.choice(condition, then, otherwise, type);
        }
        return new Expr.Choice(condition, then, otherwise, then.type());
    }

    private static Expr conversion(Node node, Expr value, CType from) {
        CType type = node.type();
        return switch (node.op()) {
            case TRUNC ->
                type.bits() == 1
                        ? Exprs.logical("!=", Integers.binary(Op.AND, value, Exprs.number(1), from), Exprs.ZERO)
                        : Exprs.cast(Exprs.arithmetic(value), type);
            case ZEXT ->
                value instanceof Expr.Literal literal
                                && literal.value() > 0
                                && literal.type().equals(Basic.I32)
                                && type.bits() > Long.SIZE
                        ? new Expr.Cast(type, value)
                        : new Expr.Cast(type, Exprs.exactly(value, from));
            case SEXT ->
                from.bits() == 1
                        ? Integers.unary("-", value, type)
                        : new Expr.Cast(type, Exprs.exactly(value, from.toSigned()));
            default -> new Expr.Cast(type, from.isReal() ? value : Exprs.exactly(value, from.toSigned()));
        };
    }

    private Expr vector(Node node, CType lane) {
        int count = node.inputs().size();
        while (count > 1
                && (node.input(count - 1).isConstant(0) || node.input(count - 1).is(Op.JUNK))) {
            count--;
        }
        return new Expr.Lanes(
                node.inputs().subList(0, count).stream()
                        .map(each -> Exprs.assignable(of(each), lane))
                        .toList(),
                node.type());
    }

    private Expr call(Node node, Callee.Routine routine) {
        needs.add(routine.declarations());
        List<Expr> arguments = new ArrayList<>();
        for (Node argument : node.inputs()) {
            Expr value = of(argument);
            arguments.add(
                    routine.has(Callee.Trait.TAKES_WORDS)
                            ? asWord(value)
                            : Exprs.assignable(value, routine.parameters().get(arguments.size())));
        }
        Expr call = new Expr.Call(routine.name(), arguments, routine.result());
        if (!routine.has(Callee.Trait.GUARDED)
                && !routine.has(Callee.Trait.COVERED)
                && !routine.has(Callee.Trait.LEAVES_HANDLERS)) {
            return call;
        }
        long site = routine.has(Callee.Trait.LEAVES_HANDLERS) ? 0 : node.address();
        Expr marked = new Expr.Call(
                routine.has(Callee.Trait.GUARDED) ? "TRY" : "AT",
                List.of(new Expr.Symbol(Addresses.hex(site), Basic.U64), call),
                routine.result());
        return routine.has(Callee.Trait.NORETURN)
                ? new Expr.Call("NEVER_RETURNS", List.of(marked), Basic.NONE)
                : marked;
    }

    private static Expr asWord(Expr value) {
        return value.type() instanceof CType.Int ? Exprs.assignable(value, Basic.U64) : value;
    }
}
