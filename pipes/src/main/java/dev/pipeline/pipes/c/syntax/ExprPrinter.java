package dev.pipeline.pipes.c.syntax;

import dev.pipeline.containers.c.Marks;
import dev.pipeline.containers.types.CType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Prints expressions, with the parentheses that C needs and those that readers expect. */
record ExprPrinter(Style style) {
    private static final int COMMA = 1;
    private static final int ASSIGNMENT = 2;
    private static final int CHOICE = 3;
    private static final int EQUALITY = 9;
    private static final int SHIFT = 11;
    private static final int PREFIX = 14;
    private static final int POSTFIX = 15;

    String print(Expr expression) {
        if (expression instanceof Expr.Unary unary) {
            String operand = at(PREFIX, unary.operand());
            return unary.operator() + (operand.startsWith("-") ? "(" + operand + ")" : operand);
        } else if (expression instanceof Expr.Binary binary) {
            return chain(binary).stream().map(Map.Entry::getValue).collect(Collectors.joining(separator(binary)));
        } else if (expression instanceof Expr.Assign assign) {
            return assignment(assign);
        } else if (expression instanceof Expr.Step step) {
            return at(POSTFIX, step.target()) + step.operator().repeat(2);
        } else if (expression instanceof Expr.Cast cast) {
            return "(" + style.spell(cast.type()) + ")" + at(PREFIX, cast.operand());
        } else if (expression instanceof Expr.Choice choice) {
            return at(CHOICE + 1, choice.condition()) + " ? " + at(CHOICE + 1, choice.then()) + " : "
                    + at(CHOICE + 1, choice.otherwise());
        } else if (expression instanceof Expr.Call call) {
            return style.symbol(call.callee()) + "(" + listed(call.arguments()) + ")";
        } else if (expression instanceof Expr.CallThrough call) {
            return at(POSTFIX, call.target()) + "(" + listed(call.arguments()) + ")";
        } else if (expression instanceof Expr.Member member) {
            CType owner = member.owner().type();
            CType struct = owner instanceof CType.Pointer pointer ? pointer.target() : owner;
            return at(POSTFIX, member.owner())
                    + (owner instanceof CType.Pointer ? "->" : ".")
                    + (struct.value() instanceof CType.Tagged tagged
                            ? Marks.token(Marks.Sort.FIELD, tagged.key(), member.field())
                            : member.field());
        } else if (expression instanceof Expr.Index index) {
            return at(POSTFIX, index.owner()) + "[" + print(index.index()) + "]";
        } else if (expression instanceof Expr.Compound compound) {
            String literal = "{" + listed(compound.elements()) + "}";
            // Without the outer pair, the commas would split the argument of a macro, which takes no struct.
            return compound.type() instanceof CType.Vector
                    ? "((" + compound.type().spelling() + ")" + literal + ")"
                    : "(" + style.spell(compound.type()) + ")" + literal;
        } else if (expression instanceof Expr.Literal literal) {
            return literal.text();
        }
        return expression instanceof Expr.Local local
                ? style.nameOf(local)
                : style.symbol(((Expr.Symbol) expression).text());
    }

    /** The operands of a run of one operator, each ready to stand beside it. */
    List<Map.Entry<Expr, String>> chain(Expr.Binary binary) {
        List<Map.Entry<Expr, String>> parts = new ArrayList<>();
        boolean regroups = binary.operator().equals("&&") || binary.operator().equals("||") || level(binary) == COMMA;
        for (Expr operand : binary.operands()) {
            if (regroups
                    && operand instanceof Expr.Binary inner
                    && inner.operator().equals(binary.operator())) {
                parts.addAll(chain(inner));
            } else {
                int least = level(binary) + (parts.isEmpty() ? 0 : 1);
                parts.add(Map.entry(operand, at(isEasilyMisread(binary, operand) ? PREFIX : least, operand)));
            }
        }
        return parts;
    }

    /** For a condition, where a second pair of parentheses shows that an assignment is meant. */
    String test(Expr condition) {
        return condition instanceof Expr.Assign ? at(CHOICE, condition) : print(condition);
    }

    /** For a place where a comma would mean something else. */
    String single(Expr expression) {
        return at(ASSIGNMENT, expression);
    }

    private static String separator(Expr.Binary binary) {
        return level(binary) == COMMA ? ", " : " " + binary.operator() + " ";
    }

    private String assignment(Expr.Assign assign) {
        boolean steps = assign.operator().equals("+") || assign.operator().equals("-");
        if (steps && assign.value() instanceof Expr.Literal literal && literal.value() == 1) {
            return at(POSTFIX, assign.target()) + assign.operator().repeat(2);
        }
        return at(PREFIX, assign.target()) + " " + assign.operator() + "= " + single(assign.value());
    }

    private static boolean isEasilyMisread(Expr.Binary outer, Expr operand) {
        if (!(operand instanceof Expr.Binary inner)) {
            return false;
        }
        return switch (outer.operator()) {
            case "||", "&&" -> !inner.operator().equals(outer.operator()) && level(inner) < EQUALITY;
            case "&", "|", "^" -> !inner.operator().equals(outer.operator());
            case "<<", ">>" -> true;
            default -> level(outer) >= EQUALITY && level(inner) <= SHIFT;
        };
    }

    private String listed(List<Expr> expressions) {
        return expressions.stream().map(this::single).collect(Collectors.joining(", "));
    }

    private String at(int least, Expr expression) {
        return level(expression) < least ? "(" + print(expression) + ")" : print(expression);
    }

    private static int level(Expr expression) {
        if (expression instanceof Expr.Binary binary) {
            return switch (binary.operator()) {
                case "," -> COMMA;
                case "||" -> 4;
                case "&&" -> 5;
                case "|" -> 6;
                case "^" -> 7;
                case "&" -> 8;
                case "==", "!=" -> EQUALITY;
                case "<", "<=", ">", ">=" -> 10;
                case "<<", ">>" -> SHIFT;
                case "+", "-" -> 12;
                default -> 13;
            };
        } else if (expression instanceof Expr.Assign) {
            return ASSIGNMENT;
        } else if (expression instanceof Expr.Choice) {
            return CHOICE;
        }
        return expression instanceof Expr.Unary || expression instanceof Expr.Cast ? PREFIX : POSTFIX;
    }
}
