package dev.pipeline.pipes.c.write;

import dev.pipeline.containers.c.Marks;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.program.Identifiers;
import dev.pipeline.pipes.c.syntax.Expr;
import dev.pipeline.pipes.c.syntax.Stmt;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** In readable C the code that handles exceptions comes after the rest, and a call names the label at which its own starts. */
final class Handlers {
    static final String LABEL = "handler";

    private static final String UNWINDING = Identifiers.plain(Symbols.UNWINDING);

    private Handlers() {}

    /** Those that only an exception leads to. */
    static Set<Block> blocksOf(Graph graph) {
        Set<Block> handlers = new HashSet<>(graph.blocks());
        Deque<Block> pending = new ArrayDeque<>(List.of(graph.entry()));
        while (!pending.isEmpty()) {
            Block block = pending.pop();
            boolean testsUnwinding = block.exit().is(Op.BRANCH)
                    && block.exit()
                            .input(0)
                            .findDetail(Callee.Routine.class)
                            .filter(routine -> routine.name().equals(UNWINDING))
                            .isPresent();
            if (handlers.remove(block)) {
                block.successors().stream().skip(testsUnwinding ? 1 : 0).forEach(pending::push);
            }
        }
        return handlers;
    }

    /** Moves each jump to a handler into the {@code TRY} before it. The verifier cannot follow such a jump, so this comes last. */
    static List<Stmt> nameInCalls(List<Stmt> statements) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt statement : statements) {
            Optional<Stmt> joined = !result.isEmpty()
                            && statement instanceof Stmt.If test
                            && test.condition() instanceof Expr.Call call
                            && call.callee().equals(UNWINDING)
                            && test.otherwise().isEmpty()
                            && test.then().size() == 1
                            && test.then().get(0) instanceof Stmt.Goto jump
                    ? with(jump.label(), result.get(result.size() - 1))
                    : Optional.empty();
            if (joined.isPresent()) {
                result.set(result.size() - 1, joined.get());
            } else {
                result.add(statement.withBodies(Handlers::nameInCalls));
            }
        }
        return result;
    }

    private static Optional<Stmt> with(String label, Stmt statement) {
        if (statement instanceof Stmt.Declare declare) {
            return declare.value()
                    .flatMap(value -> with(label, value))
                    .map(value -> new Stmt.Declare(
                            declare.variable(), declare.alignment(), Optional.of(value), declare.address()));
        }
        return statement instanceof Stmt.Evaluate it
                ? with(label, it.expression()).map(value -> new Stmt.Evaluate(value, it.address()))
                : Optional.empty();
    }

    private static Optional<Expr> with(String label, Expr value) {
        if (value instanceof Expr.Assign assign
                && assign.operator().isEmpty()
                && assign.target() instanceof Expr.Local) {
            return with(label, assign.value()).map(given -> new Expr.Assign(assign.target(), "", given));
        } else if (value instanceof Expr.Cast cast) {
            return with(label, cast.operand()).map(operand -> new Expr.Cast(cast.type(), operand));
        }
        return value instanceof Expr.Call call && call.callee().equals("TRY")
                ? Optional.of(new Expr.Call(
                        call.callee(),
                        List.of(
                                call.arguments().get(0),
                                call.arguments().get(1),
                                new Expr.Symbol(Marks.token(Marks.Sort.GOTO, "", label), Basic.NONE)),
                        call.type()))
                : Optional.empty();
    }
}
