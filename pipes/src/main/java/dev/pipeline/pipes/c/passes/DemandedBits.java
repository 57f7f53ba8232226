package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.syntax.Exprs;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One step by which the need for a value's low bits becomes a need for an operand's.
 *
 * @param floor the operand is needed only if more bits of the user than this are
 * @param least the fewest bits of the operand that are then needed
 * @param most the most
 */
public record DemandedBits(int user, int operand, int floor, int least, int most) {

    /** The steps through the nodes that have no effect, by their ids. */
    public static List<DemandedBits> in(Graph graph) {
        List<DemandedBits> steps = new ArrayList<>();
        for (Node node : graph.nodes()) {
            if (node.hasEffect() || node.is(Op.RESULT)) {
                continue;
            }
            for (int i = 0; i < node.inputs().size(); i++) {
                if (!node.input(i).op().floats() || node.input(i).is(Op.PARAMETER)) {
                    steps.add(of(node, i));
                }
            }
        }
        return steps;
    }

    /** By a value's id, how many of its low bits the graph's effects need. */
    public static int[] neededIn(Graph graph) {
        int[] seeds = new int[graph.size()];
        for (Node node : graph.nodes()) {
            if (node.hasEffect()) {
                node.inputs().forEach(input -> seeds[input.id()] = widthOf(input));
            }
        }
        return spread(in(graph), seeds);
    }

    /** For each value, how many of its low bits are needed, given those that effects need. */
    public static int[] spread(List<DemandedBits> steps, int[] seeds) {
        int[] first = new int[seeds.length];
        int[] next = new int[steps.size()];
        Arrays.fill(first, -1);
        for (int i = 0; i < steps.size(); i++) {
            next[i] = first[steps.get(i).user];
            first[steps.get(i).user] = i;
        }
        int[] needed = seeds.clone();
        Deque<Integer> pending = new ArrayDeque<>();
        IntStream.range(0, needed.length).filter(id -> needed[id] > 0).forEach(pending::push);
        while (!pending.isEmpty()) {
            int user = pending.pop();
            for (int i = first[user]; i >= 0; i = next[i]) {
                DemandedBits step = steps.get(i);
                int bits = needed[user] > step.floor ? Math.min(Math.max(needed[user], step.least), step.most) : 0;
                if (bits > needed[step.operand]) {
                    needed[step.operand] = bits;
                    pending.push(step.operand);
                }
            }
        }
        return needed;
    }

    /** The narrowest type that holds the needed bits of a value. What is left of a vector is a floating-point number. */
    public static CType narrowed(CType type, int needed) {
        int bits = Math.max(Byte.SIZE, Integer.highestOneBit(2 * needed - 1));
        if (bits >= type.bits() || type instanceof CType.Real || (type instanceof CType.Vector && bits > Long.SIZE)) {
            return type;
        }
        return type instanceof CType.Vector ? new CType.Real(Math.max(bits, Integer.SIZE)) : CType.unsigned(bits);
    }

    /** A struct is needed whole or not at all, so it counts as one bit. */
    private static int widthOf(Node value) {
        return Math.max(value.bits(), 1);
    }

    private static DemandedBits of(Node node, int place) {
        int user = node.id();
        int operand = node.input(place).id();
        int bits = widthOf(node.input(place));
        DemandedBits whole = new DemandedBits(user, operand, 0, bits, bits);
        DemandedBits low = new DemandedBits(user, operand, 0, 0, bits);
        DemandedBits promoted = new DemandedBits(user, operand, 0, Math.min(bits, Integer.SIZE), bits);
        boolean isInteger = node.type() instanceof CType.Int;
        return switch (node.op()) {
            case PHI, OR, XOR, ZEXT, SEXT, BITCAST -> low;
            case TRUNC -> new DemandedBits(user, operand, 0, 0, node.bits());
            case AND -> isInteger && place == 0 && node.input(1).is(Op.CONSTANT) ? masked(low, node.input(1)) : low;
            // C computes in no less than an int, so narrower arithmetic would only need casts.
            case ADD, SUB, MUL, NEGATE -> isInteger ? promoted : whole;
            case SHL -> isInteger && place == 0 ? promoted : whole;
            case SELECT -> place == 0 ? whole : low;
            case VECTOR -> new DemandedBits(user, operand, place * bits, bits, bits);
            case LANE -> {
                int end = ((int) node.number() + 1) * node.bits();
                yield new DemandedBits(user, operand, 0, end, end);
            }
            default -> whole;
        };
    }

    /** A mask alone makes nothing narrower than an {@code int}: flags that fit a byte are seldom declared as one. */
    private static DemandedBits masked(DemandedBits low, Node mask) {
        long bits = Exprs.zeroExtended(mask.number(), mask.bits());
        int most = bits >>> Integer.SIZE == 0 ? Math.min(Integer.SIZE, low.most) : low.most;
        return new DemandedBits(low.user, low.operand, Long.numberOfTrailingZeros(bits), 0, most);
    }
}
