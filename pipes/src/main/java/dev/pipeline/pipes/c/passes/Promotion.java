package dev.pipeline.pipes.c.passes;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.syntax.Exprs;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes a variable that is only read and written a value in SSA form. A block gets a phi once two of its predecessors end with different values, and the search goes on until none changes. */
final class Promotion {
    private final Graph graph;
    private final CType type;
    private final Map<Block, Node> lastStores = new HashMap<>();
    /** A store stands for the value that it leaves. */
    private final Map<Block, Node> onEntry = new HashMap<>();

    private final Map<Node, Node> stored = new HashMap<>();
    private final List<Node> phis = new ArrayList<>();

    private final Map<Node, Long> shifts = new HashMap<>();

    /** The accesses are in the order of the graph. In more than a word, they all start at its first byte. */
    Promotion(Graph graph, List<Node> accesses, FrameCuts.Span span) {
        accesses.forEach(node -> shifts.put(node, Byte.SIZE * (node.input(0).offset() - span.start())));
        this.graph = graph;
        List<CType> types = accesses.stream().map(Promotion::typeOf).distinct().toList();
        CType widest = types.stream().max(Comparator.comparingInt(CType::bits)).orElseThrow();
        int bits = Byte.SIZE * Integer.highestOneBit(2 * (int) (span.end() - span.start()) - 1);
        type = (types.size() == 1 && widest.bits() == bits) || widest.bits() > Long.SIZE
                ? widest
                : CType.unsigned(bits);
        accesses.stream().filter(node -> node.is(Op.STORE)).forEach(store -> lastStores.put(store.block(), store));
        onEntry.put(graph.entry(), new Builder(graph, graph.entry()).junk(type));
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Block block : graph.blocks()) {
                changed |= !block.equals(graph.entry()) && update(block);
            }
        }
    }

    static CType typeOf(Node access) {
        return access.is(Op.LOAD) ? access.type() : access.input(1).type();
    }

    /** What takes the place of each access. It must be asked in the order of the graph. */
    Node replace(Builder build, Node access, Map<Promotion, Node> current) {
        Node value = current.computeIfAbsent(this, unused -> valueOf(requireNonNull(onEntry.get(access.block()))));
        long shift = shifts.getOrDefault(access, 0L);
        if (access.is(Op.LOAD)) {
            return build.low(
                    shift == 0 ? value : build.make(Op.LSHR, type, value, build.constant(type, shift)), access.type());
        }
        Node part = access.input(1);
        Node given = build.widened(part, type);
        if (part.bits() < type.bits() && type instanceof CType.Vector) {
            CType.Vector lanes = new CType.Vector(part.type(), type.bits() / part.bits());
            given = build.make(
                    Op.BITCAST,
                    type,
                    build.vector(
                            lanes, lane -> lane == 0 ? part : build.lane(build.make(Op.BITCAST, lanes, value), lane)));
        } else if (part.bits() < type.bits()) {
            Node kept = build.make(
                    Op.AND, type, value, build.constant(type, ~(Exprs.zeroExtended(-1, part.bits()) << shift)));
            given = build.make(Op.OR, type, kept, build.make(Op.SHL, type, given, build.constant(type, shift)));
        }
        stored.put(access, given);
        current.put(this, given);
        return given;
    }

    void connect() {
        phis.forEach(phi ->
                phi.block().predecessors().forEach(from -> phi.inputs().add(valueOf(requireNonNull(atEnd(from))))));
    }

    private Node valueOf(Node source) {
        return stored.getOrDefault(source, source);
    }

    private @Nullable Node atEnd(Block block) {
        return lastStores.getOrDefault(block, onEntry.get(block));
    }

    private boolean update(Block block) {
        Node old = onEntry.get(block);
        if (old != null && old.is(Op.PHI) && old.isIn(block)) {
            return false;
        }
        List<Node> values = block.predecessors().stream()
                .map(this::atEnd)
                .filter(Objects::nonNull)
                .distinct()
                .limit(2)
                .toList();
        if (values.size() > 1) {
            phis.add(new Builder(graph, block).phi(type));
        }
        Node now = values.size() > 1 ? phis.get(phis.size() - 1) : values.get(0);
        return !now.equals(onEntry.put(block, now));
    }
}
