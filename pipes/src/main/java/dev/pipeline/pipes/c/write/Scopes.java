package dev.pipeline.pipes.c.write;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.syntax.Expr;
import dev.pipeline.pipes.c.syntax.Exprs;
import dev.pipeline.pipes.c.syntax.Stmt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Declares each variable as late and as deep as keeps its value: where it can, with its first assignment. */
final class Scopes {
    /** From one statement to another, counted in the order of the text. */
    private record Span(int first, int last) {
        Span to(Span later) {
            return new Span(first, later.last);
        }
    }

    private final Map<Expr.Local, Span> mentions = new HashMap<>();
    private final Map<Integer, List<Expr.Local>> firstMentions = new HashMap<>();
    private final NavigableMap<Integer, String> labels = new TreeMap<>();
    private final Map<String, Span> gotos = new HashMap<>();
    private final Set<String> declared;
    private final Predicate<Expr.Local> startsAtZero;
    private int place;
    private int depth;
    private int loops;

    private Scopes(Set<String> declared, Predicate<Expr.Local> startsAtZero) {
        this.declared = declared;
        this.startsAtZero = startsAtZero;
    }

    /** @param declared the names of the parameters and slots */
    static List<Stmt> declare(List<Stmt> body, Set<String> declared, Predicate<Expr.Local> startsAtZero) {
        Scopes scopes = new Scopes(declared, startsAtZero);
        Stmt.walk(body, scopes::measure);
        scopes.place = 0;
        return scopes.declareIn(body, new ArrayList<>());
    }

    /** What a compound statement itself mentions counts from its start, so that is outside its bodies. */
    private void measure(Stmt statement) {
        Span here = new Span(place, place);
        place++;
        if (statement instanceof Stmt.Label label) {
            labels.put(here.first, label.name());
        } else if (statement instanceof Stmt.Goto jump) {
            gotos.merge(jump.label(), here, Span::to);
        }
        statement
                .expressions()
                .forEach(expression -> expression.walk(part -> {
                    if (part instanceof Expr.Local variable && !declared.contains(variable.name())) {
                        if (!mentions.containsKey(variable)) {
                            firstMentions
                                    .computeIfAbsent(here.first, unused -> new ArrayList<>())
                                    .add(variable);
                        }
                        mentions.merge(variable, here, Span::to);
                    }
                }));
    }

    /** @param outer gets the variables that an enclosing scope must declare */
    private List<Stmt> declareIn(List<Stmt> body, List<Expr.Local> outer) {
        List<Integer> starts = new ArrayList<>();
        List<List<Expr.Local>> fresh = new ArrayList<>();
        List<Stmt> inner = new ArrayList<>();
        for (Stmt statement : body) {
            starts.add(place);
            List<Expr.Local> variables = new ArrayList<>(firstMentions.getOrDefault(place++, List.of()));
            int isLoop = statement instanceof Stmt.Loop || statement instanceof Stmt.DoWhile ? 1 : 0;
            depth++;
            loops += isLoop;
            inner.add(statement.withBodies(each -> declareIn(each, variables)));
            depth--;
            loops -= isLoop;
            fresh.add(variables);
        }
        List<Stmt> result = new ArrayList<>();
        List<Stmt> top = new ArrayList<>();
        for (int i = 0; i < inner.size(); i++) {
            Stmt statement = inner.get(i);
            for (Expr.Local variable : fresh.get(i)) {
                boolean isInside = requireNonNull(mentions.get(variable)).last < place;
                Optional<Stmt> joined = initialisation(statement, variable);
                if (isInside && joined.isPresent() && (depth == 0 || isOnlyEnteredAt(starts.get(i), place))) {
                    statement = joined.get();
                } else if (isOfLoop(
                        statement, variable, starts.get(i), i + 1 < starts.size() ? starts.get(i + 1) : place)) {
                    result.add(new Stmt.Declare(variable, 0, Optional.empty(), 0, true));
                } else if (isInside && loops == 0 && labels.isEmpty()) {
                    result.add(declaration(variable));
                } else if (depth == 0) {
                    top.add(declaration(variable));
                } else {
                    outer.add(variable);
                }
            }
            result.add(statement);
        }
        result.addAll(0, top);
        return result;
    }

    private Optional<Stmt> initialisation(Stmt statement, Expr.Local variable) {
        if (statement instanceof Stmt.Evaluate it
                && it.expression() instanceof Expr.Assign assign
                && assign.operator().isEmpty()
                && assign.target().equals(variable)
                && !assign.value().contains(variable::equals)
                && !startsAtZero.test(variable)) {
            return Optional.of(new Stmt.Declare(variable, 0, Optional.of(assign.value()), it.address()));
        }
        return Optional.empty();
    }

    private boolean isOfLoop(Stmt statement, Expr.Local variable, int start, int end) {
        return statement instanceof Stmt.Loop loop
                && loop.start()
                        .flatMap(first -> initialisation(new Stmt.Evaluate(first, 0), variable))
                        .isPresent()
                && requireNonNull(mentions.get(variable)).last < end
                && isOnlyEnteredAt(start, end);
    }

    private Stmt declaration(Expr.Local variable) {
        CType type = variable.type();
        Expr zero = type.isScalar() && !type.isReal() ? Exprs.assignable(Exprs.ZERO, type) : Reals.constant(0, type);
        return new Stmt.Declare(variable, 0, Optional.of(zero).filter(unused -> startsAtZero.test(variable)), 0);
    }

    /** A jump from elsewhere into the rest of the scope might need the value from an earlier visit. */
    private boolean isOnlyEnteredAt(int start, int end) {
        return labels.subMap(start, end).values().stream()
                .map(gotos::get)
                .allMatch(from -> from == null || (from.first > start && from.last < end));
    }
}
