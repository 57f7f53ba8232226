package dev.pipeline.pipes.c.write;

import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.syntax.Expr;
import dev.pipeline.pipes.c.syntax.Exprs;
import dev.pipeline.pipes.c.syntax.Stmt;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Undoes a compiler's merging of equal tails: a {@code goto} to a few statements that end in a jump of their own becomes a copy of them. */
final class Tails {
    /** In nodes of expressions. */
    private static final int LARGEST_COPY = 40;

    /** Of all the copies of one tail together, unless it is no larger than a {@code goto} with its label. */
    private static final int MOST_COPIED = 120;

    private static final int ALWAYS_COPIED = 8;

    private static final int ROUNDS = 3;

    /** Where a list of statements is: the loop or switch that a jump leaves there, and what follows its end. */
    private record Site(int breaks, int continues, Optional<Tail> after) {}

    /** Statements that never reach their end, and the site at which their jumps mean what they do. */
    private record Tail(List<Stmt> statements, int size, int breaks, int continues) {
        Tail(Stmt last, int breaks, int continues) {
            this(List.of(last), sizeOf(last), breaks, continues);
        }
    }

    private final Map<String, Tail> tails = new HashMap<>();
    private final Map<String, Integer> uses;

    /** Numbers the statements, alike in both visits. */
    private int count;

    private final Set<Expr.Local> inMemory;

    private Tails(Map<String, Integer> uses, Set<Expr.Local> inMemory) {
        this.uses = uses;
        this.inMemory = inMemory;
    }

    /**
     * @param isVoid whether the function returns at its end
     * @param inMemory the variables that a pointer or a second return from a call may see
     */
    static List<Stmt> copy(List<Stmt> body, boolean isVoid, Set<Expr.Local> inMemory) {
        List<Stmt> result = body;
        Map<String, Integer> uses = gotosIn(body);
        for (int round = 0; round < ROUNDS && (round == 0 || !uses.isEmpty()); round++) {
            Tails tails = new Tails(uses, inMemory);
            Site top = new Site(
                    0,
                    0,
                    Optional.of(new Tail(new Stmt.Return(Optional.empty(), 0), 0, 0))
                            .filter(unused -> isVoid));
            tails.visit(result, top, false);
            tails.count = 0;
            result = tails.visit(result, top, true);
            uses = gotosIn(result);
            result = tails.withoutIdle(result, uses.keySet());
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
                after.filter(tail -> !replaces
                                && !label.name().startsWith(Handlers.LABEL)
                                && (tail.size <= ALWAYS_COPIED
                                        || tail.size * uses.getOrDefault(label.name(), 0) <= MOST_COPIED))
                        .ifPresent(tail -> tails.put(label.name(), tail));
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
                        : new Site(own, own, Optional.of(new Tail(new Stmt.Continue(), own, own)));
        return statement.withBodies(body -> visit(body, inside, replaces));
    }

    private static Optional<Tail> before(Stmt statement, Optional<Tail> after, Site site) {
        if (statement.leaves()) {
            return Optional.of(new Tail(statement, site.breaks, site.continues))
                    .filter(tail -> tail.size <= LARGEST_COPY);
        }
        return after.filter(unused -> isPlain(statement))
                .map(tail -> new Tail(
                        Stream.concat(Stream.of(statement), tail.statements.stream())
                                .toList(),
                        tail.size + sizeOf(statement),
                        tail.breaks,
                        tail.continues))
                .filter(tail -> tail.size <= LARGEST_COPY);
    }

    private static boolean isPlain(Stmt statement) {
        return statement instanceof Stmt.If choice
                ? choice.then().size() + choice.otherwise().size() <= LARGEST_COPY
                        && choice.then().stream().allMatch(Tails::isPlain)
                        && choice.otherwise().stream().allMatch(Tails::isPlain)
                : statement instanceof Stmt.Evaluate || statement instanceof Stmt.Return;
    }

    private static int sizeOf(Stmt whole) {
        int[] size = {0};
        Stmt.walk(List.of(whole), statement -> {
            size[0]++;
            statement.expressions().forEach(expression -> expression.walk(part -> size[0]++));
        });
        return size[0];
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

    /** How many there are to each label. */
    private static Map<String, Integer> gotosIn(List<Stmt> body) {
        Map<String, Integer> counts = new HashMap<>();
        Stmt.walk(body, statement -> {
            if (statement instanceof Stmt.Goto jump) {
                counts.merge(jump.label(), 1, Integer::sum);
            }
        });
        return counts;
    }

    /** A copy of a return need not go through its variable. */
    private void addTo(List<Stmt> statements, Stmt next) {
        if (next instanceof Stmt.If choice
                && !statements.isEmpty()
                && statements.get(statements.size() - 1) instanceof Stmt.Evaluate last
                && isPlain(choice)) {
            Optional<Boolean> outcome = outcomeAfter(last.expression(), choice.condition());
            if (outcome.isPresent()) {
                (outcome.get() ? choice.then() : choice.otherwise()).forEach(each -> addTo(statements, each));
                return;
            }
        }
        if (next instanceof Stmt.Return back
                && back.value().orElse(null) instanceof Expr.Local result
                && !inMemory.contains(result)) {
            sinkConstant(statements, result);
        }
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
                        || (set.value().type().equals(Basic.BOOL) && set.type() instanceof CType.Int)
                        || Exprs.decayed(set.value().type()).equals(set.type()))) {
            statements.set(statements.size() - 1, new Stmt.Return(Optional.of(set.value()), back.address()));
        } else {
            statements.add(next);
        }
    }

    /** A copy may start with the test of a variable that has just been cleared. */
    private static Optional<Boolean> outcomeAfter(Expr before, Expr test) {
        if (test instanceof Expr.Unary negation && negation.operator().equals("!")) {
            return outcomeAfter(before, negation.operand()).map(outcome -> !outcome);
        }
        return Optional.of(false)
                .filter(unused -> before instanceof Expr.Assign set
                        && set.operator().isEmpty()
                        && set.target() instanceof Expr.Local
                        && set.target().equals(test)
                        && set.value() instanceof Expr.Literal literal
                        && literal.value() == 0);
    }

    /** Moves the assignment of a constant to the end, past what does not mention its variable. */
    private static void sinkConstant(List<Stmt> statements, Expr.Local variable) {
        for (int i = statements.size() - 1; i >= 0 && statements.get(i) instanceof Stmt.Evaluate each; i--) {
            if (each.expression().contains(variable::equals)) {
                if (each.expression() instanceof Expr.Assign set
                        && set.operator().isEmpty()
                        && set.target().equals(variable)
                        && set.value() instanceof Expr.Literal) {
                    statements.add(statements.remove(i));
                }
                return;
            }
        }
    }

    /** Without the labels that nothing goes to, and what only they led to. */
    private List<Stmt> withoutIdle(List<Stmt> statements, Set<String> wanted) {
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
                isReached = result.isEmpty() || !result.get(result.size() - 1).leaves();
            }
        }
        return result;
    }
}
