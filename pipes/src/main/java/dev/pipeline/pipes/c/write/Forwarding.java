package dev.pipeline.pipes.c.write;

import dev.pipeline.pipes.c.syntax.Expr;
import dev.pipeline.pipes.c.syntax.Exprs;
import dev.pipeline.pipes.c.syntax.Origins;
import dev.pipeline.pipes.c.syntax.Stmt;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A copy of a tail gets its operands through the variables that the shared tail needed. Where nothing after the copy reads one, this puts
 * the value in place of the variable: {@code v = "a"; puts(v); return} is {@code puts("a"); return}.
 */
final class Forwarding {
    /** How many statements a value may pass. */
    private static final int FARTHEST = 12;

    private final Origins origins;
    private final Set<Expr.Local> inMemory;

    /** The variables that some statement may read without an assignment right above it. */
    private final Set<Expr> shared = new HashSet<>();

    private Forwarding(Origins origins, Set<Expr.Local> inMemory) {
        this.origins = origins;
        this.inMemory = inMemory;
    }

    static List<Stmt> apply(List<Stmt> body, Origins origins, Set<Expr.Local> inMemory) {
        Forwarding forwarding = new Forwarding(origins, inMemory);
        forwarding.findShared(body);
        return forwarding.forward(body);
    }

    private void findShared(List<Stmt> statements) {
        Set<Expr> assigned = new HashSet<>();
        for (Stmt statement : statements) {
            Optional<Expr.Assign> set = assignmentIn(statement);
            if (!isStraight(statement)) {
                assigned.clear();
            }
            set.map(each -> List.of(each.value()))
                    .orElse(statement.expressions())
                    .forEach(expression -> expression.walk(part -> {
                        if (part instanceof Expr.Local && !assigned.contains(part)) {
                            shared.add(part);
                        }
                    }));
            set.ifPresent(each -> assigned.add(each.target()));
            statement.bodies().forEach(this::findShared);
        }
    }

    private List<Stmt> forward(List<Stmt> statements) {
        // The first is the one that comes last.
        List<Stmt> rest = new ArrayList<>();
        for (int i = statements.size() - 1; i >= 0; i--) {
            Stmt statement = statements.get(i);
            if (assignmentIn(statement).filter(set -> isForwarded(set, rest)).isEmpty()) {
                rest.add(statement.withBodies(this::forward));
            }
        }
        Collections.reverse(rest);
        return rest;
    }

    /** If it can, it changes the statements that follow so that they do without the assignment. */
    private boolean isForwarded(Expr.Assign set, List<Stmt> rest) {
        Expr variable = set.target();
        Map<Integer, Stmt> changed = new HashMap<>();
        boolean isDead = !shared.contains(variable);
        int last = rest.size() - 1;
        for (int i = last; i >= 0 && isStraight(rest.get(i)); i--) {
            Stmt next = rest.get(i);
            if (last - i > FARTHEST) {
                return false;
            }
            if (next.expressions().stream().anyMatch(each -> each.contains(variable::equals))) {
                Expr use = next.expressions().get(0);
                Optional<Expr> with = Optional.of(use)
                        .filter(unused -> isConstant(set.value())
                                || (changed.isEmpty() && next.equals(rest.get(last)) && canMove(set, use)))
                        .map(unused -> substituted(use, set, next instanceof Stmt.Return))
                        .filter(each -> isConstant(set.value()) ? !each.contains(variable::equals) : !each.equals(use));
                if (with.isEmpty()) {
                    return false;
                }
                changed.put(
                        i,
                        next instanceof Stmt.Evaluate it
                                ? new Stmt.Evaluate(with.get(), it.address(), it.isLast())
                                : new Stmt.Return(with, ((Stmt.Return) next).address()));
            }
            if (next.leaves()) {
                isDead = true;
                break;
            }
        }
        if (!isDead || changed.isEmpty()) {
            return false;
        }
        changed.forEach(rest::set);
        return true;
    }

    /** A value that is not constant goes only to its one use in the next statement, before which nothing else must happen there. */
    private static boolean canMove(Expr.Assign set, Expr use) {
        List<Expr> parts = new ArrayList<>();
        use.walk(parts::add);
        Expr outer = use instanceof Expr.Assign store ? store.value() : use;
        return Collections.frequency(parts, set.target())
                        == (use instanceof Expr.Assign store
                                        && store.operator().isEmpty()
                                        && store.target().equals(set.target())
                                ? 2
                                : 1)
                && !set.value().hasCall()
                && !set.value().contains(part -> part instanceof Expr.Assign || part instanceof Expr.Step)
                && parts.stream().skip(1).noneMatch(part -> part instanceof Expr.Assign || part instanceof Expr.Step)
                && outer.operands().stream().noneMatch(Expr::hasCall)
                && (!(use instanceof Expr.Assign store) || !store.target().hasCall());
    }

    /** @param converts whether C converts the expression to the type of its place, so that a small number needs no type of its own */
    private Expr substituted(Expr within, Expr.Assign set, boolean converts) {
        if (within.equals(set.target())) {
            Expr value = set.value();
            boolean isSmall =
                    value instanceof Expr.Literal literal && literal.value() >= 0 && literal.value() <= Byte.MAX_VALUE;
            return Exprs.decayed(value.type()).equals(set.type())
                            || (converts && isSmall && !set.type().isReal())
                    ? value
                    : within;
        } else if (!within.contains(set.target()::equals) || within instanceof Expr.Step) {
            return within;
        }
        List<Expr> parts = new ArrayList<>();
        for (Expr part : within.operands()) {
            boolean isTarget = within instanceof Expr.Assign && parts.isEmpty();
            boolean isWhole = within instanceof Expr.Call
                    || (within instanceof Expr.Assign store && store.operator().isEmpty());
            parts.add(
                    (isTarget || (within instanceof Expr.CallThrough && parts.isEmpty())) && part instanceof Expr.Local
                            ? part
                            : substituted(part, set, isWhole));
        }
        Expr result = within.with(parts);
        origins.of(within).stream().distinct().forEach(address -> origins.add(result, address));
        return result;
    }

    private Optional<Expr.Assign> assignmentIn(Stmt statement) {
        return statement instanceof Stmt.Evaluate it
                        && it.expression() instanceof Expr.Assign set
                        && set.operator().isEmpty()
                        && set.target() instanceof Expr.Local variable
                        && !inMemory.contains(variable)
                ? Optional.of(set)
                : Optional.empty();
    }

    private static boolean isStraight(Stmt statement) {
        return statement instanceof Stmt.Evaluate || statement instanceof Stmt.Return;
    }

    private static boolean isConstant(Expr value) {
        return value instanceof Expr.Literal
                || (value instanceof Expr.Symbol symbol && symbol.text().contains("\""));
    }
}
