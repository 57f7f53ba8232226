package dev.pipeline.pipes.c.write;

import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.syntax.Expr;
import dev.pipeline.pipes.c.syntax.Exprs;
import dev.pipeline.pipes.c.syntax.Origins;
import dev.pipeline.pipes.c.syntax.Stmt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Writes the step of a variable inside the statement that uses its old value, as in {@code *cursor++ = c} and {@code table[count++]}. */
final class Steps {
    private final Map<Expr, Integer> mentions = new HashMap<>();
    private final Origins origins;
    private final Set<Expr.Local> inMemory;

    private Steps(Origins origins, Set<Expr.Local> inMemory) {
        this.origins = origins;
        this.inMemory = inMemory;
    }

    static List<Stmt> join(List<Stmt> body, Origins origins, Set<Expr.Local> inMemory) {
        Steps steps = new Steps(origins, inMemory);
        Stmt.walk(
                body,
                statement -> statement
                        .expressions()
                        .forEach(expression -> expression.walk(part -> {
                            if (part instanceof Expr.Local) {
                                steps.mentions.merge(part, 1, Integer::sum);
                            }
                        })));
        return steps.join(body);
    }

    private List<Stmt> join(List<Stmt> statements) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt statement : statements) {
            result.add(statement.withBodies(this::join));
            int size = result.size();
            if (size > 1
                    && result.get(size - 2) instanceof Stmt.Evaluate first
                    && first.expression() instanceof Expr.Assign one
                    && statement instanceof Stmt.Evaluate second
                    && second.expression() instanceof Expr.Assign other) {
                Optional<Expr> joined =
                        copyAndStep(one, other).or(() -> useAndStep(one, other)).or(() -> stepAndUse(one, other));
                if (joined.isPresent()) {
                    Stream.concat(origins.of(one).stream(), origins.of(other).stream())
                            .distinct()
                            .toList()
                            .forEach(address -> origins.add(joined.get(), address));
                    origins.add(joined.get(), second.address());
                    result.subList(size - 2, size).clear();
                    result.add(new Stmt.Evaluate(joined.get(), first.address()));
                }
            }
        }
        return result;
    }

    /** {@code v = n; n = v + 1} is {@code v = n++}. */
    private Optional<Expr> copyAndStep(Expr.Assign copy, Expr.Assign step) {
        if (copy.operator().isEmpty()
                && isVariable(copy.target())
                && step.operator().isEmpty()
                && step.target().equals(copy.value())
                && !step.target().hasCall()
                && !step.target().contains(copy.target()::equals)
                && Exprs.decayed(copy.type()).bits() == step.type().bits()
                && step.value() instanceof Expr.Binary sum
                && sum.left().equals(copy.target())
                && isByOne(sum.operator(), sum.right())
                && (copy.type().equals(step.type())
                        || (copy.type() instanceof CType.Int && step.type() instanceof CType.Int))) {
            mentions.merge(copy.target(), -1, Integer::sum);
            return Optional.of(new Expr.Assign(copy.target(), "", new Expr.Step(step.target(), sum.operator())));
        }
        return Optional.empty();
    }

    /** {@code *p = c; p++} is {@code *p++ = c}. A global is taken to lie outside what it leads to. */
    private Optional<Expr> useAndStep(Expr.Assign use, Expr.Assign step) {
        boolean isApart = isVariable(step.target())
                || (step.target() instanceof Expr.Symbol && (isSimple(use.target()) || isSimple(use.value())));
        return isByOne(step.operator(), step.value()) && isApart
                ? within(use, step.target(), new Expr.Step(step.target(), step.operator()))
                : Optional.empty();
    }

    /** {@code v = n++; c = table[v]} is {@code c = table[n++]}, if that is all that {@code v} is for. */
    private Optional<Expr> stepAndUse(Expr.Assign copy, Expr.Assign use) {
        return copy.value() instanceof Expr.Step step
                        && isVariable(copy.target())
                        && mentions.getOrDefault(copy.target(), 0) == 2
                        && copy.type().equals(step.type())
                        && !use.contains(step.target()::equals)
                        && (isSimple(use.target()) || isSimple(use.value()))
                        && !step.contains(use.target()::equals)
                ? within(use, copy.target(), step)
                : Optional.empty();
    }

    /** The assignment with a step in place of its one mention of a variable, which is the pointer or the subscript of one of its sides. */
    private static Optional<Expr> within(Expr.Assign use, Expr variable, Expr step) {
        if (use.hasCall() || !use.operator().isEmpty()) {
            return Optional.empty();
        }
        return use.value().contains(variable::equals)
                ? accessWith(use.value(), variable, step)
                        .filter(unused -> !use.target().contains(variable::equals))
                        .map(value -> new Expr.Assign(use.target(), "", value))
                : accessWith(use.target(), variable, step).map(target -> new Expr.Assign(target, "", use.value()));
    }

    private static Optional<Expr> accessWith(Expr access, Expr variable, Expr step) {
        if (access instanceof Expr.Unary read
                && read.operator().equals("*")
                && read.operand().equals(variable)) {
            return Optional.of(new Expr.Unary("*", step, read.type()));
        }
        return access instanceof Expr.Index element
                        && element.index().equals(variable)
                        && !element.owner().contains(variable::equals)
                ? Optional.of(new Expr.Index(element.owner(), step, element.type()))
                : Optional.empty();
    }

    private boolean isVariable(Expr value) {
        return value instanceof Expr.Local local && !inMemory.contains(local);
    }

    /** Whether it reads no memory, which the step might have changed. */
    private boolean isSimple(Expr value) {
        return value instanceof Expr.Literal
                || isVariable(value)
                || ((value instanceof Expr.Cast || value instanceof Expr.Binary)
                        && value.operands().stream().allMatch(this::isSimple));
    }

    private static boolean isByOne(String operator, Expr amount) {
        return (operator.equals("+") || operator.equals("-"))
                && amount instanceof Expr.Literal literal
                && literal.value() == 1;
    }
}
