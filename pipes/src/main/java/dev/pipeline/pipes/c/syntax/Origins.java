package dev.pipeline.pipes.c.syntax;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/** The machine instructions that expressions come from. Equal expressions may come from different ones, so it goes by identity. */
public final class Origins {
    private final IdentityHashMap<Expr, List<Long>> addresses = new IdentityHashMap<>();

    public void add(Expr expression, long address) {
        if (address != 0
                && !(expression instanceof Expr.Local
                        || expression instanceof Expr.Literal
                        || expression instanceof Expr.Symbol)) {
            addresses.computeIfAbsent(expression, unused -> new ArrayList<>(1)).add(address);
        }
    }

    /** Of the expression and all inside it. */
    public List<Long> of(Expr expression) {
        List<Long> all = new ArrayList<>();
        expression.walk(part -> all.addAll(addresses.getOrDefault(part, List.of())));
        return all;
    }

    /** For statements that stand in for equal ones. */
    public void join(List<Stmt> kept, List<Stmt> dropped) {
        for (int i = 0; i < kept.size(); i++) {
            Stmt one = kept.get(i);
            Stmt other = dropped.get(i);
            for (int j = 0; j < one.expressions().size(); j++) {
                Expr own = one.expressions().get(j);
                of(other.expressions().get(j)).stream().distinct().forEach(address -> add(own, address));
            }
            for (int j = 0; j < one.bodies().size(); j++) {
                join(one.bodies().get(j), other.bodies().get(j));
            }
        }
    }
}
