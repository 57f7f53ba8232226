package dev.pipeline.pipes.c.write;

import dev.pipeline.pipes.c.syntax.Expr;
import dev.pipeline.pipes.c.syntax.Exprs;
import dev.pipeline.pipes.c.syntax.Origins;
import dev.pipeline.pipes.c.syntax.Stmt;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gives an endless loop the test that ends it, and moves what is done only then out of its body. */
record LoopHeads(Origins origins) {
    /** Fewer statements read better where they are. */
    private static final int SHORTEST_MOVED = 5;

    List<Stmt> find(List<Stmt> statements) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt statement : statements) {
            Stmt inner = statement.withBodies(this::find);
            if (inner instanceof Stmt.Loop loop && loop.condition().isEmpty()) {
                result.addAll(withExit(loop));
            } else {
                result.add(inner);
            }
        }
        return result;
    }

    private List<Stmt> withExit(Stmt.Loop loop) {
        List<Stmt> body = loop.body();
        List<Integer> exits = holds(body, Stmt.Break.class)
                ? List.of()
                : IntStream.range(0, body.size())
                        .filter(place -> isFinal(body.get(place)))
                        .boxed()
                        .toList();
        for (int place : exits) {
            Stmt tested = tested(withBreak(loop, place));
            if (!(tested instanceof Stmt.Loop it && it.condition().isEmpty())) {
                return followed(tested, body.get(place));
            }
        }
        return exits.stream()
                .filter(place -> sizeOf(body.get(place)) > SHORTEST_MOVED)
                .max(Comparator.comparing(place -> sizeOf(body.get(place))))
                .map(place -> followed(withBreak(loop, place), body.get(place)))
                .orElseGet(() -> List.of(tested(loop)));
    }

    /** Whether it is an {@code if} after whose body the loop is over, and that body means the same outside the loop. */
    private static boolean isFinal(Stmt statement) {
        return statement instanceof Stmt.If choice
                && choice.otherwise().isEmpty()
                && !choice.then().isEmpty()
                && choice.then().get(choice.then().size() - 1).leaves()
                && !holds(choice.then(), Stmt.Continue.class);
    }

    private static Stmt.Loop withBreak(Stmt.Loop loop, int place) {
        List<Stmt> body = new ArrayList<>(loop.body());
        Stmt.If exit = (Stmt.If) body.get(place);
        body.set(place, new Stmt.If(exit.condition(), List.of(new Stmt.Break()), List.of(), exit.address()));
        return new Stmt.Loop(loop.start(), loop.condition(), loop.step(), body, loop.address());
    }

    private static List<Stmt> followed(Stmt loop, Stmt exit) {
        return Stream.concat(Stream.of(loop), exit.bodies().get(0).stream()).toList();
    }

    /** With a test that breaks at its start or at its end as its condition. */
    private Stmt tested(Stmt.Loop loop) {
        List<Stmt> body = loop.body();
        if (!body.isEmpty() && isBreak(body.get(0))) {
            return withTest(loop, goesOn(body.get(0)), 1);
        }
        if (body.size() > 1 && body.get(0) instanceof Stmt.Evaluate first && isBreak(body.get(1))) {
            Optional<Expr> test = Exprs.assigningIn(goesOn(body.get(1)), first.expression());
            if (test.isPresent()) {
                origins.add(first.expression(), first.address());
                return withTest(loop, test.get(), 2);
            }
        }
        int last = body.size() - 1;
        return last > 0 && isBreak(body.get(last)) && loop.step().isEmpty() && !holds(body, Stmt.Continue.class)
                ? new Stmt.DoWhile(body.subList(0, last), goesOn(body.get(last)), ((Stmt.If) body.get(last)).address())
                : loop;
    }

    private static Stmt withTest(Stmt.Loop loop, Expr test, int taken) {
        return new Stmt.Loop(
                loop.start(),
                Optional.of(test),
                loop.step(),
                loop.body().subList(taken, loop.body().size()),
                ((Stmt.If) loop.body().get(taken - 1)).address());
    }

    private static boolean isBreak(Stmt statement) {
        return statement instanceof Stmt.If choice
                && choice.otherwise().isEmpty()
                && choice.then().equals(List.of(new Stmt.Break()));
    }

    private Expr goesOn(Stmt exit) {
        Expr ends = exit.expressions().get(0);
        Expr test = Exprs.terse(Exprs.not(ends));
        origins.of(ends).stream().distinct().forEach(address -> origins.add(test, address));
        return test;
    }

    /** Whether a {@code break} or a {@code continue} among the statements belongs to the loop around them. */
    static boolean holds(List<Stmt> statements, Class<? extends Stmt> jump) {
        return statements.stream()
                .anyMatch(each -> jump.isInstance(each)
                        || ((each instanceof Stmt.If
                                        || (each instanceof Stmt.Switch && jump.equals(Stmt.Continue.class)))
                                && each.bodies().stream().anyMatch(body -> holds(body, jump))));
    }

    private static int sizeOf(Stmt statement) {
        List<Stmt> all = new ArrayList<>();
        Stmt.walk(List.of(statement), all::add);
        return all.size();
    }
}
