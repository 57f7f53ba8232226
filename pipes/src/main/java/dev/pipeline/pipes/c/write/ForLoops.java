package dev.pipeline.pipes.c.write;

import dev.pipeline.pipes.c.syntax.Expr;
import dev.pipeline.pipes.c.syntax.Stmt;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Moves the start and the step of a loop's variable into its head. */
final class ForLoops {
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
        Optional<Expr> step = body.size() < 2 || loop.step().isPresent() || continues(body)
                ? Optional.empty()
                : assignmentIn(body.get(body.size() - 1), loop).filter(ForLoops::isStep);
        return step.isEmpty()
                ? loop
                : new Stmt.Loop(loop.start(), loop.condition(), step, body.subList(0, body.size() - 1), loop.address());
    }

    private static Stmt.Loop withStart(Stmt.Loop loop, List<Stmt> before) {
        Optional<Expr> start = before.isEmpty()
                ? Optional.empty()
                : assignmentIn(before.get(before.size() - 1), loop)
                        .filter(first -> loop.step()
                                .filter(step -> step instanceof Expr.Assign next
                                        && next.target().equals(((Expr.Assign) first).target()))
                                .isPresent());
        if (start.isEmpty()) {
            return loop;
        }
        before.remove(before.size() - 1);
        return new Stmt.Loop(start, loop.condition(), loop.step(), loop.body(), loop.address());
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
    private static boolean isStep(Expr expression) {
        return expression instanceof Expr.Assign assign
                && !assign.hasCall()
                && (!assign.operator().isEmpty() || assign.value().contains(assign.target()::equals));
    }

    private static boolean continues(List<Stmt> body) {
        return body.stream()
                .anyMatch(each -> each instanceof Stmt.Continue
                        || (!(each instanceof Stmt.Loop || each instanceof Stmt.DoWhile)
                                && each.bodies().stream().anyMatch(ForLoops::continues)));
    }
}
