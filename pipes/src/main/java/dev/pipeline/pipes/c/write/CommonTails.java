package dev.pipeline.pipes.c.write;

import dev.pipeline.pipes.c.syntax.Exprs;
import dev.pipeline.pipes.c.syntax.Origins;
import dev.pipeline.pipes.c.syntax.Stmt;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** Undoes a compiler's copying of a tail into each way that leads to it: what the arms of an {@code if} end with is written once, after them. */
record CommonTails(Origins origins) {
    private static final int LONGEST = 12;

    List<Stmt> join(List<Stmt> statements) {
        return join(statements, List.of());
    }

    /** @param after what runs next, if that is known and never reaches its own end */
    private List<Stmt> join(List<Stmt> statements, List<Stmt> after) {
        Deque<Stmt> result = new ArrayDeque<>();
        List<Stmt> next = after;
        List<Stmt> own =
                !after.isEmpty() && statements.size() > after.size() && sharedEnd(statements, after) == after.size()
                        ? statements.subList(0, statements.size() - after.size())
                        : statements;
        if (own.size() < statements.size()) {
            origins.join(after, statements.subList(own.size(), statements.size()));
        }
        for (int i = own.size() - 1; i >= 0; i--) {
            List<Stmt> follows = next;
            List<Stmt> made = own.get(i) instanceof Stmt.If choice
                    ? joinArms(choice, follows)
                    : joinCases(own.get(i).withBodies(this::join));
            for (int j = made.size() - 1; j >= 0; j--) {
                Stmt each = made.get(j);
                result.push(each);
                next = each.leaves()
                        ? List.of(each)
                        : each instanceof Stmt.Evaluate && !next.isEmpty() && next.size() < LONGEST
                                ? Stream.concat(Stream.of(each), next.stream()).toList()
                                : each instanceof Stmt.Label ? next : List.of();
            }
        }
        return new ArrayList<>(result);
    }

    private List<Stmt> joinArms(Stmt.If choice, List<Stmt> after) {
        List<Stmt> then = join(choice.then(), after);
        List<Stmt> otherwise = join(choice.otherwise(), after);
        int shared = Math.min(sharedEnd(then, otherwise), Math.max(1, Math.max(then.size(), otherwise.size())) - 1);
        List<Stmt> first = then.subList(0, then.size() - shared);
        List<Stmt> second = otherwise.subList(0, otherwise.size() - shared);
        origins.join(then.subList(first.size(), then.size()), otherwise.subList(second.size(), otherwise.size()));
        Stmt joined = first.isEmpty() && !second.isEmpty()
                ? new Stmt.If(Exprs.terse(Exprs.not(choice.condition())), second, first, choice.address())
                : new Stmt.If(choice.condition(), first, second, choice.address());
        return Stream.concat(Stream.of(joined), then.subList(first.size(), then.size()).stream())
                .toList();
    }

    /** Likewise for the cases of a switch that control can leave only by their ends. */
    private List<Stmt> joinCases(Stmt statement) {
        if (!(statement instanceof Stmt.Switch choice) || choice.arms().stream().noneMatch(Stmt.Arm::isDefault)) {
            return List.of(statement);
        }
        List<List<Stmt>> ends = new ArrayList<>();
        for (List<Stmt> body : choice.bodies()) {
            if (LoopHeads.holds(withoutBreak(body), Stmt.Break.class)) {
                return List.of(statement);
            } else if (withoutBreak(body).size() < body.size()) {
                ends.add(withoutBreak(body));
            }
        }
        List<Stmt> last = choice.bodies().get(choice.arms().size() - 1);
        int shared =
                ends.size() < 2 || last.isEmpty() || !last.get(last.size() - 1).leaves()
                        ? 0
                        : ends.stream()
                                .mapToInt(end -> sharedEnd(end, ends.get(0)))
                                .min()
                                .orElseThrow();
        if (shared == 0) {
            return List.of(statement);
        }
        List<Stmt> tail =
                ends.get(0).subList(ends.get(0).size() - shared, ends.get(0).size());
        ends.stream().skip(1).forEach(end -> origins.join(tail, end.subList(end.size() - shared, end.size())));
        Stmt shorter = choice.withBodies(body -> withoutBreak(body).size() == body.size()
                ? body
                : Stream.concat(body.stream().limit(body.size() - 1L - shared), Stream.of(new Stmt.Break()))
                        .toList());
        return Stream.concat(Stream.of(shorter), tail.stream()).toList();
    }

    private static List<Stmt> withoutBreak(List<Stmt> body) {
        return !body.isEmpty() && body.get(body.size() - 1) instanceof Stmt.Break
                ? body.subList(0, body.size() - 1)
                : body;
    }

    static int sharedEnd(List<Stmt> one, List<Stmt> other) {
        int count = 0;
        while (count < Math.min(one.size(), other.size())
                && isSame(one.get(one.size() - 1 - count), other.get(other.size() - 1 - count))) {
            count++;
        }
        return count;
    }

    /** Wherever they come from. */
    private static boolean isSame(Stmt one, Stmt other) {
        if (one instanceof Stmt.If first && other instanceof Stmt.If second) {
            return first.condition().equals(second.condition())
                    && isSame(first.then(), second.then())
                    && isSame(first.otherwise(), second.otherwise());
        }
        return (one instanceof Stmt.Evaluate || one instanceof Stmt.Return)
                ? one.getClass().equals(other.getClass()) && one.expressions().equals(other.expressions())
                : one.leaves() && one.equals(other);
    }

    private static boolean isSame(List<Stmt> one, List<Stmt> other) {
        return one.size() == other.size() && sharedEnd(one, other) == one.size();
    }
}
