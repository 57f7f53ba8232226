package dev.pipeline.pipes.c.write;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.types.Anchor;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CText;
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
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The variables of one function, with their names and types. */
final class Variables {
    private final Map<Node, Expr.Local> byValue = new HashMap<>();
    private final List<Expr.Local> parameters = new ArrayList<>();
    private final Map<Node, Expr.Local> slots = new LinkedHashMap<>();
    private final Set<Expr.Local> zeroed = new HashSet<>();
    private final Coalescing coalescing;
    private final Anchors instructions;
    private final Map<Expr.Local, Anchor> anchors = new HashMap<>();
    private final Typing typing;
    private int count;

    private final Program program;
    private final Map<Long, Declared> declared;
    private final Map<Long, Integer> assigned;
    private final Inlining inlining;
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
        declared = signature.isPresent() ? program.notes().written() : Map.of();
        assigned = signature.isPresent() ? program.types().found().assigned() : Map.of();
        this.inlining = inlining;
        coalescing = new Coalescing(graph, inlining);
        instructions = new Anchors(graph, inlining, coalescing);
        declared.forEach((address, variable) -> {
            if (!instructions.isTaken(address)) {
                program.ignore(
                        address, "this instruction stands for no variable, so " + variable.name() + " is not used");
            }
        });
        boolean isAsInSource = signature
                .filter(each ->
                        each.type().parameters().size() == own.parameters().size()
                                && (program.isReadable()
                                        || each.type().parameters().stream()
                                                .allMatch(type -> type.isScalar() && !type.isReal())))
                .isPresent();
        List<String> names = isAsInSource ? signature.orElseThrow().source().names() : List.of();
        for (Node parameter : graph.parameters()) {
            int place = parameters.size();
            List<Node> web = coalescing.webOf(parameter);
            CType type = own.parameters().get(place);
            Expr.Local local = new Expr.Local(
                    "a" + (place + 1),
                    own.source().isPresent()
                                    && signature
                                            .filter(each -> each.guessed().contains(place))
                                            .isPresent()
                            ? typing.ofParameter(web, type)
                            : type);
            parameters.add(local);
            if (isAsInSource) {
                anchors.put(local, new Anchor(Anchor.Sort.PARAMETER, place + 1));
            }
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
        List<Long> places = instructions.of(value);
        Optional<Long> place = places.stream()
                .filter(declared::containsKey)
                .findFirst()
                .or(() -> places.stream().findFirst());
        Optional<Declared> named = place.map(declared::get);
        Optional<Declared> inSource = sourceVariableOf(web);
        Expr.Local local = temporary(named.map(Declared::type)
                .filter(type -> program.isReadable() && fits(type, value, place.orElseThrow()))
                .or(() -> inSource.map(Declared::type).filter(type -> program.isReadable() && fits(type, value)))
                .orElseGet(() -> typing.ofVariable(web, written)));
        place.ifPresent(address -> anchors.put(local, new Anchor(Anchor.Sort.AT, address)));
        named.or(() -> inSource).ifPresent(each -> declaredNames.put(local, each.name()));
        webs.put(local, web);
        web.forEach(each -> byValue.put(each, local));
        return local;
    }

    /** The one that debug information gives to most of the values. An operand of an instruction is not its result. */
    private Optional<Declared> sourceVariableOf(List<Node> web) {
        return web.stream()
                .filter(value -> !value.is(Op.PHI) && assigned.containsKey(value.address()))
                .filter(value -> inlining.usersOf(value).stream()
                        .noneMatch(user -> user.address() == value.address()
                                && user.op().isPure()
                                && !user.op().isCast()
                                && !user.is(Op.PHI)))
                .map(value -> requireNonNull(assigned.get(value.address())))
                .collect(Collectors.groupingBy(index -> index, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue())
                .map(most -> program.notes().located().get(most.getKey()).variable());
    }

    private static boolean fits(CType type, Node value) {
        return type.bits() > 1 && Builder.carrierOf(type).equals(value.type());
    }

    private boolean fits(CType type, Node value, long address) {
        boolean fits = fits(type, value);
        if (!fits && !type.equals(Basic.NONE)) {
            program.ignore(
                    address,
                    "the code uses this variable as " + CText.of(value.type()) + ", so it cannot be declared as "
                            + CText.of(type));
        }
        return fits;
    }

    Map<Expr.Local, Anchor> anchors() {
        return anchors;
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
            if (slot.offset() != 0) {
                anchors.put(local, new Anchor(Anchor.Sort.STACK, slot.offset()));
            } else if (program.isReadable()) {
                instructions.of(node).stream().findFirst().ifPresent(address -> {
                    anchors.put(local, new Anchor(Anchor.Sort.AT, address));
                    Optional.ofNullable(declared.get(address)).ifPresent(own -> declaredNames.put(local, own.name()));
                });
            }
            if (!slot.name().isEmpty()) {
                declaredNames.putIfAbsent(local, slot.name());
            }
            return local;
        });
    }

    Set<Expr.Local> inMemory() {
        return Set.copyOf(slots.values());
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
