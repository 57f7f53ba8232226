package dev.pipeline.pipes.c.write;

import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.syntax.Expr;
import dev.pipeline.pipes.c.syntax.Exprs;
import dev.pipeline.pipes.c.syntax.Stmt;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Undoes a compiler's merging of equal tails: a {@code goto} to a few statements that end in a jump of their own becomes a copy of them. */
final class Tails {
    /** In nodes of expressions. */
    private static final int LARGEST_COPY = 40;

    private static final int ROUNDS = 3;

    /** Where a list of statements is: the loop or switch that a jump leaves there, and what follows its end. */
    private record Site(int breaks, int continues, Optional<Tail> after) {}

    /** Statements that never reach their end, and the site at which their jumps mean what they do. */
    private record Tail(List<Stmt> statements, int breaks, int continues) {}

    private final Map<String, Tail> tails = new HashMap<>();

    /** Numbers the statements, alike in both visits. */
    private int count;

    private Tails() {}

    /** @param isVoid whether the function returns at its end */
    static List<Stmt> copy(List<Stmt> body, boolean isVoid) {
        List<Stmt> result = body;
        for (int round = 0; round < ROUNDS && (round == 0 || !labelsIn(result).isEmpty()); round++) {
            Tails tails = new Tails();
            Site top = new Site(
                    0,
                    0,
                    Optional.of(new Tail(List.of(new Stmt.Return(Optional.empty(), 0)), 0, 0))
                            .filter(unused -> isVoid));
            tails.visit(result, top, false);
            tails.count = 0;
            result = tails.visit(result, top, true);
            result = withoutIdle(result, labelsIn(result));
        }
        return result;
    }

    /** Goes backwards, so that it knows what follows each statement. The first visit notes that for the labels, and the second replaces. */
    private List<Stmt> visit(List<Stmt> statements, Site site, boolean replaces) {
        Deque<Stmt> result = new ArrayDeque<>();
        Optional<Tail> after = site.after;
        for (int i = statements.size() - 1; i >= 0; i--) {
            Stmt statement = statements.get(i);
            Tail wanted = statement instanceof Stmt.Goto jump ? tails.get(jump.label()) : null;
            Stmt visited = inner(statement, site, after, replaces);
            if (replaces && wanted != null && suits(wanted, site)) {
                for (int j = wanted.statements.size() - 1; j >= 0; j--) {
                    result.push(wanted.statements.get(j));
                }
            } else {
                result.push(visited);
            }
            if (statement instanceof Stmt.Label label) {
                after.filter(unused -> !replaces).ifPresent(tail -> tails.put(label.name(), tail));
            } else {
                after = before(statement, after, site);
            }
        }
        return new ArrayList<>(result);
    }

    private Stmt inner(Stmt statement, Site site, Optional<Tail> after, boolean replaces) {
        int own = ++count;
        Site inside = statement instanceof Stmt.If
                ? new Site(site.breaks, site.continues, after)
                : statement instanceof Stmt.Switch
                        ? new Site(own, site.continues, Optional.empty())
                        : new Site(own, own, Optional.of(new Tail(List.of(new Stmt.Continue()), own, own)));
        return statement.withBodies(body -> visit(body, inside, replaces));
    }

    private static Optional<Tail> before(Stmt statement, Optional<Tail> after, Site site) {
        if (statement.leaves()) {
            return Optional.of(new Tail(List.of(statement), site.breaks, site.continues))
                    .filter(Tails::isSmall);
        }
        List<Stmt> all = new ArrayList<>();
        if (statement instanceof Stmt.If || statement instanceof Stmt.Evaluate) {
            Stmt.walk(List.of(statement), all::add);
        }
        boolean isPlain = !all.isEmpty()
                && all.stream()
                        .allMatch(each -> each instanceof Stmt.If
                                || each instanceof Stmt.Evaluate
                                || each instanceof Stmt.Return);
        return after.filter(unused -> isPlain)
                .map(tail -> new Tail(
                        Stream.concat(Stream.of(statement), tail.statements.stream())
                                .toList(),
                        tail.breaks,
                        tail.continues))
                .filter(Tails::isSmall);
    }

    private static boolean isSmall(Tail tail) {
        int[] size = {0};
        Stmt.walk(tail.statements, statement -> {
            size[0]++;
            statement.expressions().forEach(expression -> expression.walk(part -> size[0]++));
        });
        return size[0] <= LARGEST_COPY;
    }

    /** A copy that ends in another {@code goto} saves none. */
    private static boolean suits(Tail tail, Site site) {
        Stmt last = tail.statements.get(tail.statements.size() - 1);
        return last instanceof Stmt.Break
                ? tail.breaks == site.breaks
                : last instanceof Stmt.Continue
                        ? tail.continues == site.continues
                        : !(last instanceof Stmt.Goto) || tail.statements.size() == 1;
    }

    private static Set<String> labelsIn(List<Stmt> body) {
        Set<String> labels = new HashSet<>();
        Stmt.walk(body, statement -> {
            if (statement instanceof Stmt.Goto jump) {
                labels.add(jump.label());
            }
        });
        return labels;
    }

    /** A copy of a return need not go through its variable. */
    private static void addTo(List<Stmt> statements, Stmt next) {
        if (!statements.isEmpty()
                && statements.get(statements.size() - 1) instanceof Stmt.Evaluate last
                && last.expression() instanceof Expr.Assign set
                && set.operator().isEmpty()
                && set.target() instanceof Expr.Local
                && next instanceof Stmt.Return back
                && back.value().equals(Optional.of(set.target()))
                && set.type().bits() >= Integer.SIZE
                && (set.value().equals(Exprs.NULL)
                        || (set.value() instanceof Expr.Literal literal
                                && literal.value() >= 0
                                && !(set.type() instanceof CType.Pointer))
                        || Exprs.decayed(set.value().type()).equals(set.type()))) {
            statements.set(statements.size() - 1, new Stmt.Return(Optional.of(set.value()), back.address()));
        } else {
            statements.add(next);
        }
    }

    /** Without the labels that nothing goes to, and what only they led to. */
    private static List<Stmt> withoutIdle(List<Stmt> statements, Set<String> wanted) {
        List<Stmt> result = new ArrayList<>();
        boolean isReached = true;
        for (Stmt statement : statements) {
            List<Stmt> all = new ArrayList<>();
            if (!isReached) {
                Stmt.walk(List.of(statement), all::add);
            }
            isReached |=
                    all.stream().anyMatch(each -> each instanceof Stmt.Label label && wanted.contains(label.name()));
            if (isReached && !(statement instanceof Stmt.Label label && !wanted.contains(label.name()))) {
                addTo(result, statement.withBodies(body -> withoutIdle(body, wanted)));
                isReached = !statement.leaves();
            }
        }
        return result;
    }
}
