package dev.pipeline.pipes.c.write;

import dev.pipeline.pipes.c.syntax.Expr;
import dev.pipeline.pipes.c.syntax.Exprs;
import dev.pipeline.pipes.c.syntax.Stmt;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Moves the start and the step of a loop's variable into its head. */
final class ForLoops {
    private static final int MOST_STEPS = 2;

    private ForLoops() {}

    static List<Stmt> in(List<Stmt> statements) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt statement : statements) {
            Stmt inner = statement.withBodies(ForLoops::in);
            result.add(
                    inner instanceof Stmt.Loop loop && loop.condition().isPresent()
                            ? withStart(withStep(loop), result)
                            : inner);
        }
        return result;
    }

    private static Stmt.Loop withStep(Stmt.Loop loop) {
        List<Stmt> body = loop.body();
        for (int first = body.size() - 1;
                first > 0 && first >= body.size() - MOST_STEPS && isStep(body.get(first));
                first--) {
            if (assignmentIn(body.get(first), loop).isPresent()
                    && loop.step().isEmpty()
                    && !LoopHeads.holds(body, Stmt.Continue.class)) {
                return new Stmt.Loop(
                        loop.start(),
                        loop.condition().map(ForLoops::strict),
                        body.stream()
                                .skip(first)
                                .map(step -> step.expressions().get(0))
                                .reduce(Exprs::comma),
                        body.subList(0, first),
                        loop.address());
            }
        }
        return loop;
    }

    /** A compiler makes {@code i <= 27} of {@code i < 28}. */
    private static Expr strict(Expr test) {
        return test instanceof Expr.Binary order
                        && order.operator().equals("<=")
                        && order.right() instanceof Expr.Literal last
                        && last.equals(Exprs.magnitude(last.value()))
                        && last.value() > 0
                        && last.value() < Integer.MAX_VALUE
                ? Exprs.logical("<", order.left(), Exprs.magnitude(last.value() + 1))
                : test;
    }

    private static Stmt.Loop withStart(Stmt.Loop loop, List<Stmt> before) {
        for (int place = before.size() - 1; place >= 0; place--) {
            Optional<Expr> start = assignmentIn(before.get(place), loop)
                    .filter(first -> loop.step()
                            .filter(step -> step.contains(part -> part instanceof Expr.Assign next
                                    && next.target().equals(((Expr.Assign) first).target())))
                            .isPresent());
            if (start.isPresent()
                    && before.subList(place + 1, before.size()).stream()
                            .allMatch(later -> isApart(later, start.get()))) {
                before.remove(place);
                return new Stmt.Loop(start, loop.condition(), loop.step(), loop.body(), loop.address());
            } else if (!isCopy(before.get(place))) {
                break;
            }
        }
        return loop;
    }

    /** Whether it gives a variable a constant or the value of another. */
    private static boolean isCopy(Stmt statement) {
        return statement instanceof Stmt.Evaluate it
                && it.expression() instanceof Expr.Assign set
                && set.operator().isEmpty()
                && set.target() instanceof Expr.Local
                && (set.value() instanceof Expr.Literal || set.value() instanceof Expr.Local);
    }

    /** Whether a copy can go before the start. That must read no memory, in which the copy's variable may lie. */
    private static boolean isApart(Stmt copy, Expr start) {
        return isCopy(new Stmt.Evaluate(start, 0))
                && !copy.expressions()
                        .get(0)
                        .contains(part -> part instanceof Expr.Local && start.contains(part::equals));
    }

    /** The statement's expression, if it sets a variable that the loop tests. */
    private static Optional<Expr> assignmentIn(Stmt statement, Stmt.Loop loop) {
        return statement instanceof Stmt.Evaluate it
                        && it.expression() instanceof Expr.Assign assign
                        && assign.target() instanceof Expr.Local variable
                        && loop.condition().orElseThrow().contains(variable::equals)
                ? Optional.of(assign)
                : Optional.empty();
    }

    /** It gets the variable's next value from its last one. */
    private static boolean isStep(Stmt statement) {
        return statement instanceof Stmt.Evaluate it
                && it.expression() instanceof Expr.Assign assign
                && assign.target() instanceof Expr.Local
                && !assign.hasCall()
                && (!assign.operator().isEmpty() || assign.value().contains(assign.target()::equals));
    }
}
