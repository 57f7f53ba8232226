package dev.pipeline.pipes.c.write;

import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Declarations.Declared;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.graph.Slot;
import dev.pipeline.pipes.c.program.Program;
import dev.pipeline.pipes.c.program.SourceSignature;
import dev.pipeline.pipes.c.syntax.Expr;
import dev.pipeline.pipes.c.syntax.Stmt;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;

/** The variables of one function, with their names and types. */
final class Variables {
    private final Map<Node, Expr.Local> byValue = new HashMap<>();
    private final List<Expr.Local> parameters = new ArrayList<>();
    private final Map<Node, Expr.Local> slots = new LinkedHashMap<>();
    private final Set<Expr.Local> zeroed = new HashSet<>();
    private final Coalescing coalescing;
    private final Typing typing;
    private int count;

    private final Program program;
    private final SortedMap<Long, Declared> declared;
    private final Map<Expr.Local, List<Node>> webs = new LinkedHashMap<>();
    private final Map<Expr.Local, String> declaredNames = new HashMap<>();
    /** The stores that put a struct that is passed by value in its place, which in C is the parameter itself. */
    private final Set<Node> homes = new HashSet<>();

    /** @param signature the function's own as readable C has it, if it is no helper */
    Variables(
            Graph graph,
            Callee.Routine own,
            Optional<SourceSignature> signature,
            Inlining inlining,
            Typing typing,
            Program program) {
        this.typing = typing;
        this.program = program;
        declared = signature.isPresent() ? program.notes().written() : Collections.emptySortedMap();
        coalescing = new Coalescing(graph, inlining);
        List<String> names = signature
                .filter(each ->
                        each.type().parameters().size() == own.parameters().size()
                                && (program.isReadable()
                                        || each.type().parameters().stream()
                                                .allMatch(type -> type.isScalar() && !type.isReal())))
                .map(each -> each.source().names())
                .orElse(List.of());
        for (Node parameter : graph.parameters()) {
            int place = parameters.size();
            List<Node> web = coalescing.webOf(parameter);
            CType type = own.parameters().get(place);
            Expr.Local local = new Expr.Local(
                    "a" + (place + 1),
                    own.source().isPresent() && names.isEmpty() ? typing.ofParameter(web, type) : type);
            parameters.add(local);
            webs.put(local, web);
            web.forEach(value -> byValue.put(value, local));
            names.stream()
                    .skip(place)
                    .findFirst()
                    .filter(name -> !name.isEmpty())
                    .ifPresent(name -> declaredNames.put(local, name));
            inlining.usersOf(parameter).stream()
                    .filter(user -> parameter.bits() == 0
                            && user.is(Op.STORE)
                            && user.input(0).is(Op.SLOT))
                    .forEach(store -> {
                        homes.add(store);
                        slots.put(store.input(0), local);
                    });
        }
    }

    boolean isHome(Node store) {
        return homes.contains(store);
    }

    /** The values of each variable, or for one in memory its address. */
    Map<Expr.Local, List<Node>> webs() {
        return webs;
    }

    Optional<String> declaredNameOf(Expr.Local variable) {
        return Optional.ofNullable(declaredNames.get(variable));
    }

    List<Expr.Local> parameters() {
        return parameters;
    }

    Expr.Local of(Node value) {
        return holding(value, value.type());
    }

    /** @param written the type of the expression that gives the value */
    Expr.Local holding(Node value, CType written) {
        Expr.Local known = byValue.get(value);
        if (known != null) {
            return known;
        }
        List<Node> web = coalescing.webOf(value);
        Optional<Declared> named = web.stream()
                .filter(each -> !each.is(Op.PHI))
                .map(each -> declared.get(each.address()))
                .filter(Objects::nonNull)
                .findFirst();
        Expr.Local local = temporary(named.map(Declared::type)
                .filter(type -> program.isReadable()
                        && type.bits() > 1
                        && Builder.carrierOf(type).equals(value.type()))
                .orElseGet(() -> typing.ofVariable(web, written)));
        named.ifPresent(each -> declaredNames.put(local, each.name()));
        webs.put(local, web);
        web.forEach(each -> byValue.put(each, local));
        return local;
    }

    Expr.Local temporary(CType type) {
        return new Expr.Local("v" + ++count, type);
    }

    /** On some path it gets no value, and C does not let that be read. */
    void startAtZero(Expr.Local variable) {
        zeroed.add(variable);
    }

    boolean startsAtZero(Expr.Local variable) {
        return zeroed.contains(variable);
    }

    Expr.Local ofSlot(Node node) {
        return slots.computeIfAbsent(node, unused -> {
            Slot slot = node.detail(Slot.class);
            String name = slot.role().name().toLowerCase(Locale.ROOT);
            long same = slots.keySet().stream()
                    .filter(other -> other.detail(Slot.class).role() == slot.role())
                    .count();
            Expr.Local local = program.isReadable()
                    ? temporary(typing.ofSlot(slot))
                    : new Expr.Local(same == 0 ? name : name + (same + 1), typing.ofSlot(slot));
            if (program.isReadable()) {
                webs.put(local, List.of(node));
            }
            if (!slot.name().isEmpty()) {
                declaredNames.put(local, slot.name());
            }
            return local;
        });
    }

    List<Stmt> slotDeclarations() {
        List<Stmt> declarations = new ArrayList<>();
        slots.forEach((node, local) -> {
            if (parameters.contains(local)) {
                return;
            }
            boolean isNumber =
                    local.type().bits() > 0 && node.detail(Slot.class).role() != Slot.Role.VARIABLE;
            Expr.Local variable = isNumber ? new Expr.Local(local.name(), new CType.Aligned(local.type())) : local;
            declarations.add(new Stmt.Declare(
                    variable, isNumber ? 0 : node.detail(Slot.class).alignment(), Optional.empty(), 0));
        });
        return declarations;
    }
}
