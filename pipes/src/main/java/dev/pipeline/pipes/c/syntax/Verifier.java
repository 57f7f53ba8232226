package dev.pipeline.pipes.c.syntax;

import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.engine.TargetFailure;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Checks that a definition is valid C: its scopes, its jumps and the types of its operands. */
public final class Verifier {
    private final Definition function;
    private final Map<String, CType> inScope = new HashMap<>();
    private final Set<String> labels = new HashSet<>();
    private final Set<String> wanted = new TreeSet<>();
    private int loops;
    private int switches;

    private Verifier(Definition function) {
        this.function = function;
    }

    /** Throws {@link TargetFailure} at the first fault. */
    public static void verify(Definition function) {
        Verifier verifier = new Verifier(function);
        function.parameters().forEach(verifier::declare);
        verifier.body(function.body());
        verifier.wanted.forEach(label -> require(verifier.labels.contains(label), "there is no label " + label));
    }

    private void body(List<Stmt> statements) {
        statements.forEach(this::statement);
        for (Stmt statement : statements) {
            if (statement instanceof Stmt.Declare declare) {
                inScope.remove(declare.variable().name());
            }
        }
    }

    private void statement(Stmt statement) {
        statement.expressions().forEach(expression -> expression.walk(this::expression));
        int isLoop = statement instanceof Stmt.Loop || statement instanceof Stmt.DoWhile ? 1 : 0;
        int isSwitch = statement instanceof Stmt.Switch ? 1 : 0;
        loops += isLoop;
        switches += isSwitch;
        statement.bodies().forEach(this::body);
        loops -= isLoop;
        switches -= isSwitch;
        if (statement instanceof Stmt.Declare declare) {
            declare.value()
                    .ifPresent(value ->
                            requireAssignable(value, declare.variable().type().value()));
            declare(declare.variable());
        } else if (statement instanceof Stmt.If choice) {
            requireCondition(choice.condition());
        } else if (statement instanceof Stmt.Loop loop) {
            loop.condition().ifPresent(Verifier::requireCondition);
        } else if (statement instanceof Stmt.DoWhile loop) {
            requireCondition(loop.condition());
        } else if (statement instanceof Stmt.Switch choice) {
            cases(choice);
        } else if (statement instanceof Stmt.Return back) {
            require(
                    back.value().isEmpty() == function.result().equals(Basic.NONE),
                    "a return does not fit the function");
            back.value().ifPresent(value -> requireAssignable(value, function.result()));
        } else {
            jump(statement);
        }
    }

    private void jump(Stmt statement) {
        if (statement instanceof Stmt.Label label) {
            require(labels.add(label.name()), "two labels are called " + label.name());
        } else if (statement instanceof Stmt.Goto jump) {
            wanted.add(jump.label());
        } else if (statement instanceof Stmt.Break) {
            require(loops + switches > 0, "a break is in no loop or switch");
        } else if (statement instanceof Stmt.Continue) {
            require(loops > 0, "a continue is in no loop");
        }
    }

    private static void cases(Stmt.Switch choice) {
        require(choice.value().type() instanceof CType.Int, "a switch needs an integer", choice.value());
        Set<Expr> seen = new HashSet<>();
        for (Stmt.Arm arm : choice.arms()) {
            require(arm.isDefault() || !arm.cases().isEmpty(), "an arm of a switch has no case");
            arm.cases().forEach(value -> require(seen.add(value), "a switch has a case twice", value));
        }
        require(choice.arms().stream().filter(Stmt.Arm::isDefault).count() < 2, "a switch has two defaults");
    }

    private void declare(Expr.Local variable) {
        require(inScope.put(variable.name(), variable.type().value()) == null, "it is declared twice", variable);
    }

    private void expression(Expr expression) {
        if (expression instanceof Expr.Local local) {
            require(local.type().value().equals(inScope.get(local.name())), "it is not declared so", local);
        } else if (expression instanceof Expr.Assign assign) {
            require(isPlace(assign.target()), "only a place can be assigned", assign);
            if (assign.operator().isEmpty()) {
                requireAssignable(assign.value(), assign.type());
            } else {
                require(fit(assign.operator(), assign.type(), assign.value()), "the operands do not fit", assign);
            }
        } else if (expression instanceof Expr.Binary binary) {
            require(fit(binary.operator(), binary.left().type(), binary.right()), "the operands do not fit", binary);
        } else if (expression instanceof Expr.Cast cast) {
            require(converts(cast.operand().type(), cast.type()), "there is no such conversion", cast);
        } else if (expression instanceof Expr.Choice choice) {
            requireCondition(choice.condition());
            requireAssignable(choice.then(), choice.type());
            requireAssignable(choice.otherwise(), choice.type());
        } else {
            require(isWellFormed(expression), "an operand has the wrong type", expression);
        }
    }

    private static boolean isWellFormed(Expr expression) {
        if (expression instanceof Expr.Unary unary) {
            CType type = unary.operand().type();
            return switch (unary.operator()) {
                case "*" -> Exprs.decayed(type) instanceof CType.Pointer;
                case "&" -> isPlace(unary.operand());
                case "!" -> Exprs.decayed(type).isScalar();
                default -> type.bits() > 0 && !(type instanceof CType.Pointer);
            };
        } else if (expression instanceof Expr.Member member) {
            CType type = member.owner().type();
            return (type instanceof CType.Pointer pointer ? pointer.target() : type) instanceof CType.Tagged;
        } else if (expression instanceof Expr.Index index) {
            CType type = index.owner().type();
            return index.index().type() instanceof CType.Int
                    && (type instanceof CType.Pointer || type instanceof CType.Array || type instanceof CType.Vector);
        }
        // A macro such as TRY stands around a call, and has no value if that has none.
        return (expression instanceof Expr.Call macro
                        && macro.callee().matches("[A-Z_]+")
                        && macro.type().equals(Basic.NONE))
                || expression.operands().stream()
                        .noneMatch(operand -> operand.type().equals(Basic.NONE));
    }

    private static boolean fit(String operator, CType left, Expr operand) {
        CType right = operand.type();
        return switch (operator) {
            case "," -> true;
            case "&&", "||" ->
                Exprs.decayed(left).isScalar() && Exprs.decayed(right).isScalar();
            case "+", "-" ->
                (Exprs.decayed(left) instanceof CType.Pointer
                                && (right instanceof CType.Int
                                        || (operator.equals("-") && isAssignable(operand, Exprs.decayed(left)))))
                        || areNumbers(left, right);
            case "==", "!=", "<", "<=", ">", ">=" -> isAssignable(operand, Exprs.decayed(left));
            case "*", "/" -> areNumbers(left, right);
            default -> areNumbers(left, right) && !left.isReal();
        };
    }

    private static boolean areNumbers(CType left, CType right) {
        return left instanceof CType.Int
                ? right instanceof CType.Int
                : left.equals(right) && (left instanceof CType.Real || left instanceof CType.Vector);
    }

    private static boolean converts(CType from, CType to) {
        if (to.equals(Basic.NONE)) {
            return true;
        }
        if (from instanceof CType.Vector || to instanceof CType.Vector) {
            return from.bits() == to.bits() && !(from instanceof CType.Real) && !(to instanceof CType.Real);
        }
        boolean isAddress = from instanceof CType.Pointer || from instanceof CType.Array;
        return ((from.isScalar() || isAddress)
                && to.isScalar()
                && !(isAddress && to.isReal())
                && !(from.isReal() && to instanceof CType.Pointer));
    }

    private static boolean isPlace(Expr expression) {
        return expression instanceof Expr.Local
                || expression instanceof Expr.Symbol
                || expression instanceof Expr.Member
                || expression instanceof Expr.Index
                || (expression instanceof Expr.Unary unary && unary.operator().equals("*"));
    }

    private static boolean isAssignable(Expr value, CType type) {
        CType from = Exprs.decayed(value.type());
        return from.equals(type)
                || Exprs.convertsUnasked(from, type)
                || (from instanceof CType.Int && type instanceof CType.Int)
                || (type instanceof CType.Pointer && value instanceof Expr.Literal literal && literal.value() == 0);
    }

    private static void requireAssignable(Expr value, CType type) {
        require(isAssignable(value, type), "its type is not that of its place", value);
    }

    private static void requireCondition(Expr condition) {
        require(Exprs.decayed(condition.type()).isScalar(), "it is no condition", condition);
    }

    private static void require(boolean holds, String fault, Expr where) {
        if (!holds) {
            throw new TargetFailure(
                    "the C is invalid at '" + new ExprPrinter(Style.PLAIN).print(where) + "': " + fault);
        }
    }

    private static void require(boolean holds, String fault) {
        if (!holds) {
            throw new TargetFailure("the C is invalid: " + fault);
        }
    }
}
