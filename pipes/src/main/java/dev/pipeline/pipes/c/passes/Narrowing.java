package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives each value the width that the source had, where the machine worked in a whole register. The number of low bits that
 * are needed spreads backwards from the effects, and each operation is then rebuilt at that width.
 */
public final class Narrowing {
    private final Graph graph;
    private final int[] needed;

    private Narrowing(Graph graph) {
        this.graph = graph;
        needed = DemandedBits.neededIn(graph);
    }

    public static void apply(Graph graph) {
        Narrowing narrowing = new Narrowing(graph);
        Map<Node, Node> phis = narrowing.narrowPhis();
        graph.rewrite(narrowing::narrow);
        phis.forEach(narrowing::connect);
        Simplification.apply(graph);
    }

    /** Gives each new phi, which has no inputs yet, with the one that it replaces. */
    private Map<Node, Node> narrowPhis() {
        int[] filled = filledBits();
        Map<Node, Node> replaced = new LinkedHashMap<>();
        for (Block block : graph.blocks()) {
            List<Node> phis = List.copyOf(block.phis());
            List<Node> rest = List.copyOf(block.nodes());
            block.phis().clear();
            block.nodes().clear();
            for (Node phi : phis) {
                Builder build = new Builder(graph, block).from(phi.address());
                int bits = Math.min(needed[phi.id()], filled[phi.id()]);
                CType type = DemandedBits.narrowed(phi.type(), bits);
                if (bits == 0) {
                    phi.replaceWith(build.junk(phi.type()));
                } else if (type.equals(phi.type())) {
                    block.phis().add(phi);
                } else {
                    Node narrow = build.phi(type);
                    phi.replaceWith(build.widened(narrow, phi.type()));
                    replaced.put(narrow, phi);
                }
            }
            block.nodes().addAll(rest);
        }
        return replaced;
    }

    /** For each phi, the low bits above which it is zero. Constants alone make nothing narrower than an {@code int}. */
    private int[] filledBits() {
        int[] filled = new int[graph.size()];
        Arrays.fill(filled, Integer.MAX_VALUE);
        for (int bits : List.of(Integer.SIZE, Short.SIZE, Byte.SIZE)) {
            BitSet narrow = Simplification.phisReachedBy(
                    graph,
                    input -> bits == Integer.SIZE
                            || (input.is(Op.ZEXT) && input.input(0).bits() == bits));
            narrow.andNot(Simplification.phisReachedBy(graph, input -> !fits(input, bits)));
            narrow.stream().forEach(id -> filled[id] = bits);
        }
        return filled;
    }

    private void connect(Node narrow, Node old) {
        List<Block> predecessors = narrow.block().predecessors();
        for (int i = 0; i < predecessors.size(); i++) {
            Block from = predecessors.get(i);
            narrow.inputs()
                    .add(new Builder(graph, from).from(from.exit().address()).low(old.input(i), narrow.type()));
        }
    }

    private Node narrow(Builder build, Node node) {
        if (node.id() >= needed.length || !node.op().isPure()) {
            return node;
        }
        int bits = needed[node.id()];
        if (bits == 0) {
            return build.junk(node.type());
        }
        boolean isHalf = node.is(Op.SELECT) && fits(node.input(1), Integer.SIZE) && fits(node.input(2), Integer.SIZE);
        CType type = DemandedBits.narrowed(node.type(), isHalf ? Math.min(bits, Integer.SIZE) : bits);
        if (type.equals(node.type())) {
            return node;
        }
        if (node.is(Op.SELECT)) {
            Node chosen = build.make(
                    Op.SELECT, type, node.input(0), build.low(node.input(1), type), build.low(node.input(2), type));
            return build.widened(chosen, node.type());
        }
        CType integer = CType.unsigned(node.op().isBitwise() ? type.bits() : Math.max(type.bits(), Integer.SIZE));
        if (integer.bits() >= node.bits() || !worksOnLowBits(node, integer.bits())) {
            return node;
        }
        Node[] inputs =
                node.inputs().stream().map(input -> build.low(input, integer)).toArray(Node[]::new);
        return build.widened(build.make(node.op(), integer, inputs), node.type());
    }

    private static boolean worksOnLowBits(Node node, int bits) {
        return switch (node.op()) {
            case AND, OR, XOR -> true;
            case ADD, SUB, MUL, NEGATE -> node.type() instanceof CType.Int;
            case SHL ->
                node.type() instanceof CType.Int
                        && node.input(1).is(Op.CONSTANT)
                        && node.input(1).number() < bits;
            default -> false;
        };
    }

    /** Whether an integer of up to a word is known to have zeros above its low bits. */
    private static boolean fits(Node node, int bits) {
        return node.type() instanceof CType.Int
                && node.bits() > bits
                && node.bits() <= Long.SIZE
                && switch (node.op()) {
                    case JUNK -> true;
                    case CONSTANT -> node.number() >>> bits == 0;
                    case ZEXT -> node.input(0).bits() <= bits;
                    case SELECT ->
                        node.inputs().stream().skip(1).allMatch(arm -> !arm.is(Op.SELECT) && fits(arm, bits));
                    default -> false;
                };
    }
}
