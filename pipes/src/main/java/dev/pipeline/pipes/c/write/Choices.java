package dev.pipeline.pipes.c.write;

import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.syntax.Expr;
import dev.pipeline.pipes.c.syntax.Exprs;
import dev.pipeline.pipes.c.syntax.Origins;
import dev.pipeline.pipes.c.syntax.Stmt;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes an {@code if} whose arms only give one variable a short value each as a {@code ?:}. */
record Choices(Origins origins) {
    /** In nodes of expressions, with the condition's. */
    private static final int LARGEST = 16;

    List<Stmt> join(List<Stmt> statements) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt statement : statements) {
            result.add(
                    statement instanceof Stmt.If choice
                            ? joined(choice).orElseGet(() -> statement.withBodies(this::join))
                            : statement.withBodies(this::join));
        }
        return result;
    }

    private Optional<Stmt> joined(Stmt.If choice) {
        Expr.Assign then = assignmentIn(choice.then());
        Expr.Assign otherwise = assignmentIn(choice.otherwise());
        if (then == null || otherwise == null || !then.target().equals(otherwise.target())) {
            return Optional.empty();
        }
        boolean isNegated =
                choice.condition() instanceof Expr.Unary test && test.operator().equals("!");
        Expr value = new Expr.Choice(
                isNegated ? Exprs.not(choice.condition()) : choice.condition(),
                (isNegated ? otherwise : then).value(),
                (isNegated ? then : otherwise).value(),
                then.type());
        List<Expr> parts = new ArrayList<>();
        value.walk(parts::add);
        if (parts.size() > LARGEST
                || parts.stream().skip(1).anyMatch(part -> part instanceof Expr.Choice || part instanceof Expr.Assign)
                || (then.value() instanceof Expr.Literal
                        && otherwise.value() instanceof Expr.Literal
                        && !then.type().equals(Basic.I32))) {
            return Optional.empty();
        }
        choice.bodies().forEach(arm -> origins.add(value, ((Stmt.Evaluate) arm.get(0)).address()));
        return Optional.of(new Stmt.Evaluate(new Expr.Assign(then.target(), "", value), choice.address()));
    }

    /** Only if C would convert the value no differently beside another one. */
    private static Expr.@Nullable Assign assignmentIn(List<Stmt> arm) {
        return arm.size() == 1
                        && arm.get(0) instanceof Stmt.Evaluate only
                        && only.expression() instanceof Expr.Assign assign
                        && assign.operator().isEmpty()
                        && assign.target() instanceof Expr.Local
                        && assign.type().isScalar()
                        && (assign.value().type().equals(assign.type())
                                || Stream.of(assign.type(), assign.value().type())
                                        .allMatch(type -> type instanceof CType.Int
                                                && type.bits() <= Integer.SIZE
                                                && !assign.type().equals(Basic.BOOL))
                                || (assign.value() instanceof Expr.Literal literal
                                        && literal.type().equals(Basic.I32)
                                        && literal.value() >= 0))
                ? assign
                : null;
    }
}
