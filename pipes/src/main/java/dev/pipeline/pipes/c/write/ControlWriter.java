package dev.pipeline.pipes.c.write;

import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.syntax.Expr;
import dev.pipeline.pipes.c.syntax.Exprs;
import dev.pipeline.pipes.c.syntax.Stmt;
import dev.pipeline.pipes.structure.Condition;
import dev.pipeline.pipes.structure.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Writes the structurer's statements as C's. */
record ControlWriter(BlockWriter blocks, Expressions values) {
    List<Stmt> write(List<Statement<Block>> statements) {
        List<Stmt> written = new ArrayList<>();
        for (Statement<Block> statement : statements) {
            if (statement instanceof Statement.Run<Block> run) {
                written.addAll(blocks.statementsOf(run.block()));
            } else if (statement instanceof Statement.Copies<Block> edge) {
                blocks.copies(edge.from(), edge.to())
                        .forEach(copy -> written.add(
                                new Stmt.Evaluate(copy, edge.from().exit().address())));
            } else {
                written.add(control(statement));
            }
        }
        return written;
    }

    private Stmt control(Statement<Block> statement) {
        if (statement instanceof Statement.If<Block> it) {
            return new Stmt.If(
                    test(it.condition()), write(it.then()), write(it.otherwise()), addressOf(it.condition()));
        } else if (statement instanceof Statement.While<Block> it) {
            return new Stmt.Loop(
                    Optional.empty(),
                    Optional.of(test(it.condition())),
                    joined(write(it.step())),
                    write(it.body()),
                    addressOf(it.condition()));
        } else if (statement instanceof Statement.Forever<Block> it) {
            return new Stmt.Loop(Optional.empty(), Optional.empty(), joined(write(it.step())), write(it.body()), 0);
        } else if (statement instanceof Statement.DoWhile<Block> it) {
            return new Stmt.DoWhile(write(it.body()), test(it.condition()), addressOf(it.condition()));
        } else if (statement instanceof Statement.Switch<Block> it) {
            Node exit = it.block().exit();
            List<Expr> cases = values.cases(exit.detail(Block.Cases.class).values(), exit.input(0));
            return new Stmt.Switch(
                    values.chooser(exit.input(0)),
                    it.arms().stream().map(arm -> arm(arm, cases, it.block())).toList(),
                    exit.address());
        } else if (statement instanceof Statement.Goto<Block> it) {
            return new Stmt.Goto((it.isOfHandler() ? Handlers.LABEL : "label") + it.label());
        } else if (statement instanceof Statement.Label<Block> it) {
            return new Stmt.Label((it.isOfHandler() ? Handlers.LABEL : "label") + it.label());
        }
        return statement instanceof Statement.Break<Block> ? new Stmt.Break() : new Stmt.Continue();
    }

    private Stmt.Arm arm(Statement.Arm<Block> arm, List<Expr> all, Block from) {
        List<Expr> cases = arm.successors().stream()
                .filter(place ->
                        place > 0 && !(values.isReadable() && arm.successors().contains(0)))
                .map(place -> all.get(place - 1))
                .toList();
        long address = arm.successors().stream()
                .flatMap(place -> from.successors().get(place).all().stream())
                .map(Node::address)
                .filter(each -> each != 0)
                .findFirst()
                .orElse(0L);
        return new Stmt.Arm(cases, arm.successors().contains(0), write(arm.body()), address);
    }

    private Expr test(Condition<Block> condition) {
        return values.condition(wholeTest(condition));
    }

    private Expr wholeTest(Condition<Block> condition) {
        if (condition instanceof Condition.And<Block> both) {
            return Exprs.logical("&&", test(both.left()), test(both.right()));
        } else if (condition instanceof Condition.Or<Block> either) {
            return Exprs.logical("||", test(either.left()), test(either.right()));
        } else if (condition instanceof Condition.After<Block> after) {
            Expr last = test(after.test());
            return joined(blocks.statementsOf(after.block()))
                    .map(first -> Exprs.assigningIn(last, first)
                            .filter(unused -> values.isReadable())
                            .orElseGet(() -> Exprs.comma(first, last)))
                    .orElse(last);
        }
        Condition.Test<Block> leaf = (Condition.Test<Block>) condition;
        return leaf.value() ? blocks.testOf(leaf.block()) : Exprs.not(blocks.testOf(leaf.block()));
    }

    private static long addressOf(Condition<Block> condition) {
        if (condition instanceof Condition.And<Block> both) {
            return addressOf(both.left());
        } else if (condition instanceof Condition.Or<Block> either) {
            return addressOf(either.left());
        }
        return (condition instanceof Condition.After<Block> after
                        ? after.block()
                        : ((Condition.Test<Block>) condition).block())
                .exit()
                .address();
    }

    private static Optional<Expr> joined(List<Stmt> statements) {
        return statements.stream()
                .map(each -> ((Stmt.Evaluate) each).expression())
                .reduce(Exprs::comma);
    }
}
