package dev.pipeline.pipes.c.passes;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.graph.Aliasing;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.program.Program;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/**
 * Undoes a compiler's keeping of a global in a register. A local whose address is taken counts as one. A value that the global holds wherever that value is used needs no variable, since each use can
 * name the global. What a global holds is found as available expressions are: a load or a store starts a fact, whatever may write the global ends it, and a
 * phi is held if each of its inputs is.
 */
final class KeptGlobals {
    private static final int MOST_FACTS = 4096;

    /** @param slot the local variable that the address is an offset into, if any */
    private record Place(Op sort, Optional<Node> slot, long address, CType type) {}

    /** A global holds a value. The access is any one of that global. */
    private record Fact(int number, Place place, Node access, Node value) {}

    private final Graph graph;
    private final List<List<Node>> users;
    private final List<Fact> facts = new ArrayList<>();
    private final Map<Node, List<Fact>> byValue = new HashMap<>();
    private final Map<Place, List<Fact>> byPlace = new HashMap<>();
    private final Map<Node, BitSet> ended = new HashMap<>();
    private final Map<Block, BitSet> atEnd = new HashMap<>();

    /** The facts whose values get no variable. */
    private final BitSet chosen = new BitSet();

    /** For a value that is stored in its global, the store that does that first. */
    private final Map<Fact, Node> firstStores = new HashMap<>();

    private KeptGlobals(Graph graph) {
        this.graph = graph;
        users = graph.users();
    }

    static void readAgain(Graph graph, Program program) {
        if (!program.seemsSingleThreaded()) {
            return;
        }
        // A value that was widened early would have to be kept from there on.
        Set<Node> stored = graph.nodes().stream()
                .filter(node -> placeOf(node).isPresent())
                .map(node -> node.is(Op.LOAD) ? node : node.input(1))
                .collect(Collectors.toSet());
        List<List<Node>> users = graph.users();
        Repetition.repeat(
                graph,
                node -> (node.is(Op.ZEXT) || node.is(Op.SEXT))
                        && (stored.contains(node.input(0)) || node.input(0).is(Op.PHI))
                        && users.get(node.id()).stream().noneMatch(user -> user.is(Op.PHI)));
        KeptGlobals kept = new KeptGlobals(graph);
        if (kept.findFacts()) {
            kept.solve();
            kept.choose();
            if (!kept.chosen.isEmpty()) {
                program.guessNoRace();
                kept.rewrite();
            }
        }
    }

    private boolean findFacts() {
        for (Node node : graph.nodes()) {
            placeOf(node).ifPresent(place -> add(place, node, node.is(Op.LOAD) ? node : node.input(1)));
        }
        for (int i = 0; i < facts.size() && facts.size() <= MOST_FACTS; i++) {
            Fact fact = facts.get(i);
            users.get(fact.value.id()).stream()
                    .filter(user -> user.is(Op.PHI))
                    .forEach(phi -> add(fact.place, fact.access, phi));
        }
        return !facts.isEmpty() && facts.size() <= MOST_FACTS;
    }

    private static Optional<Place> placeOf(Node node) {
        if (!node.isPlainAccess() || !Aliasing.typeOf(node).isScalar()) {
            return Optional.empty();
        }
        Node address = node.input(0);
        return Aliasing.isAbsolute(address)
                ? Optional.of(new Place(address.op(), Optional.empty(), address.number(), Aliasing.typeOf(node)))
                : Optional.of(address.base())
                        .filter(base -> base.is(Op.SLOT))
                        .map(slot -> new Place(Op.SLOT, Optional.of(slot), address.offset(), Aliasing.typeOf(node)));
    }

    private void add(Place place, Node access, Node value) {
        if (factOf(place, value).isEmpty()) {
            Fact fact = new Fact(facts.size(), place, access, value);
            facts.add(fact);
            byValue.computeIfAbsent(value, unused -> new ArrayList<>(1)).add(fact);
            byPlace.computeIfAbsent(place, unused -> new ArrayList<>()).add(fact);
        }
    }

    /** Equal constants are different nodes. */
    private Optional<Fact> factOf(Place place, Node value) {
        return (value.op().floats() ? byPlace.getOrDefault(place, List.of()) : byValue.getOrDefault(value, List.of()))
                .stream()
                        .filter(fact -> fact.place.equals(place) && fact.value.isSameAs(value))
                        .findFirst();
    }

    private void solve() {
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Block block : graph.blocks()) {
                BitSet held = walk(block, (node, before) -> {});
                changed |= !held.equals(atEnd.put(block, held));
            }
        }
    }

    /** Shows each node but the phis with what is held before it, and gives what is held at the end. */
    private BitSet walk(Block block, BiConsumer<Node, BitSet> visitor) {
        BitSet held = atStartOf(block);
        for (Node node : block.nodes()) {
            visitor.accept(node, held);
            if (!node.op().isPure()) {
                held.andNot(ended.computeIfAbsent(node, this::endedBy));
                placeOf(node)
                        .flatMap(place -> factOf(place, node.is(Op.LOAD) ? node : node.input(1)))
                        .ifPresent(fact -> held.set(fact.number));
            }
        }
        visitor.accept(block.exit(), held);
        return held;
    }

    /** A predecessor that has not been visited yet holds everything. */
    private BitSet atStartOf(Block block) {
        List<Block> known =
                block.predecessors().stream().filter(atEnd::containsKey).toList();
        BitSet held = new BitSet();
        held.set(0, known.isEmpty() ? 0 : facts.size());
        known.forEach(from -> held.and(requireNonNull(atEnd.get(from))));
        for (Node phi : block.phis()) {
            for (Fact fact : byValue.getOrDefault(phi, List.of())) {
                held.set(
                        fact.number,
                        known.stream()
                                .allMatch(from -> factOf(fact.place, block.incoming(phi, from))
                                        .filter(input ->
                                                requireNonNull(atEnd.get(from)).get(input.number))
                                        .isPresent()));
            }
        }
        return held;
    }

    private BitSet endedBy(Node effect) {
        BitSet numbers = new BitSet();
        for (List<Fact> all : byPlace.values()) {
            if (Aliasing.mayChange(effect, all.get(0).access)) {
                all.forEach(fact -> numbers.set(fact.number));
            }
        }
        return numbers;
    }

    private void choose() {
        for (List<Fact> own : byValue.values()) {
            Node value = own.get(0).value;
            chosen.set(
                    own.get(0).number,
                    value.is(Op.PHI)
                            || (!value.op().floats()
                                    && (users.get(value.id()).size() > 1
                                            || (value.is(Op.LOAD)
                                                    && users.get(value.id()).stream()
                                                            .anyMatch(user -> user.is(Op.PHI))))));
        }
        for (Block block : graph.blocks()) {
            BitSet atStart = atStartOf(block);
            block.phis().stream()
                    .flatMap(phi -> chosenFor(phi).stream())
                    .filter(fact -> !atStart.get(fact.number))
                    .forEach(fact -> chosen.clear(fact.number));
            Set<Fact> stepped = new HashSet<>();
            walk(
                    block,
                    (node, held) -> node.inputs()
                            .forEach(input -> chosenFor(input).ifPresent(fact -> noteUse(fact, node, held, stepped))));
        }
        for (int count = -1; count != chosen.cardinality(); ) {
            count = chosen.cardinality();
            chosen.stream()
                    .mapToObj(facts::get)
                    .filter(fact -> users.get(fact.value.id()).stream()
                            .anyMatch(user -> user.is(Op.PHI) && chosenFor(user).isEmpty()))
                    .toList()
                    .forEach(fact -> chosen.clear(fact.number));
        }
    }

    /** @param stepped the values that this block has added to, and whose later uses will be part of a {@code ++} */
    private void noteUse(Fact fact, Node user, BitSet held, Set<Fact> stepped) {
        if (held.get(fact.number)) {
            if (isStep(fact, user)) {
                stepped.add(fact);
            }
        } else if (!stepped.contains(fact)
                && !(placeOf(user).equals(Optional.of(fact.place))
                        && user.is(Op.STORE)
                        && !fact.value.is(Op.PHI)
                        && !fact.value.equals(fact.access)
                        && firstStores.putIfAbsent(fact, user) == null)) {
            chosen.clear(fact.number);
        }
    }

    private boolean isStep(Fact fact, Node user) {
        return user.is(Op.ADD)
                && user.input(1).is(Op.CONSTANT)
                && factOf(fact.place, user).isPresent();
    }

    private Optional<Fact> chosenFor(Node value) {
        return byValue.getOrDefault(value, List.of()).stream()
                .limit(1)
                .filter(fact -> chosen.get(fact.number))
                .findFirst();
    }

    private void rewrite() {
        for (Block block : graph.blocks()) {
            List<Node> old = new ArrayList<>(block.nodes());
            old.add(block.exit());
            block.nodes().clear();
            Map<Fact, Node> stepped = new HashMap<>();
            for (Node node : old) {
                Builder build = new Builder(graph, block).from(node.address());
                node.inputs()
                        .replaceAll(input -> chosenFor(input)
                                .filter(fact -> !node.equals(firstStores.get(fact)))
                                .map(fact -> isStep(fact, node) || stepped.containsKey(fact)
                                        ? stepped.computeIfAbsent(fact, unused -> read(fact, build))
                                        : read(fact, build))
                                .orElse(input));
                if (!node.equals(block.exit())) {
                    block.nodes().add(node);
                }
            }
        }
        graph.removeDead();
    }

    private static Node read(Fact fact, Builder build) {
        return build.load(
                fact.place.type,
                fact.place
                        .slot
                        .map(slot -> build.plus(slot, fact.place.address))
                        .orElse(fact.access.input(0)));
    }
}
