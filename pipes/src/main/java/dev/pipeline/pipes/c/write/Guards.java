package dev.pipeline.pipes.c.write;

import dev.pipeline.pipes.c.syntax.Expr;
import dev.pipeline.pipes.c.syntax.Exprs;
import dev.pipeline.pipes.c.syntax.Origins;
import dev.pipeline.pipes.c.syntax.Stmt;
import java.util.ArrayList;
import java.util.List;

/** Joins the tests that copied tails have left apart: an {@code if} that holds only another, and two in a row that leave in the same way. */
record Guards(Origins origins) {
    List<Stmt> join(List<Stmt> statements) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt statement : statements) {
            Stmt next = statement.withBodies(this::join);
            if (next instanceof Stmt.If outer
                    && outer.otherwise().isEmpty()
                    && outer.then().size() == 1
                    && outer.then().get(0) instanceof Stmt.If inner
                    && inner.otherwise().isEmpty()) {
                next = both("&&", outer, inner);
            }
            if (next instanceof Stmt.If later
                    && !result.isEmpty()
                    && result.get(result.size() - 1) instanceof Stmt.If earlier
                    && leaveAlike(earlier, later)) {
                result.remove(result.size() - 1);
                origins.join(later.then(), earlier.then());
                next = both("||", earlier, later);
            }
            result.add(next);
        }
        return result;
    }

    private Stmt.If both(String operator, Stmt.If first, Stmt.If second) {
        Expr condition = Exprs.logical(operator, first.condition(), second.condition());
        origins.add(condition, second.address());
        return new Stmt.If(condition, second.then(), List.of(), first.address());
    }

    private static boolean leaveAlike(Stmt.If one, Stmt.If other) {
        int size = one.then().size();
        return one.otherwise().isEmpty()
                && other.otherwise().isEmpty()
                && size > 0
                && size == other.then().size()
                && one.then().get(size - 1).leaves()
                && CommonTails.sharedEnd(one.then(), other.then()) == size;
    }
}
