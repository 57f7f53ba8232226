package dev.pipeline.pipes.c.write;

import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Chooses the nodes that are written where they are used. The others are statements, and their values variables. */
final class Inlining {
    /** Beyond this many nodes, an expression is easier to read in steps. */
    private static final int MOST_NODES = 14;

    private static final int MOST_EFFECTS_PASSED = 24;

    private final List<List<Node>> users;
    private final BitSet inlined = new BitSet();
    private final BitSet repeated = new BitSet();
    private final int[] places;
    private final boolean movesFreely;

    /** For a node with one use: the statement or the exit that it is part of. */
    private final Map<Node, Node> roots = new HashMap<>();

    /** @param movesFreely whether a value may be computed beyond a join, and so perhaps in a loop */
    Inlining(Graph graph, boolean movesFreely) {
        this.movesFreely = movesFreely;
        users = graph.users();
        places = new int[graph.size()];
        List<Node> nodes = graph.nodes();
        BitSet tooLarge = new BitSet();
        int[] sizes = new int[graph.size()];
        for (int place = 0; place < nodes.size(); place++) {
            Node node = nodes.get(place);
            places[node.id()] = place;
            int size = 1
                    + node.inputs().stream()
                            .mapToInt(input -> sizes[input.id()])
                            .sum();
            tooLarge.set(node.id(), size > MOST_NODES);
            sizes[node.id()] =
                    size > MOST_NODES || node.is(Op.PHI) || usersOf(node).size() > 1 ? 0 : size;
            repeated.set(node.id(), (usersOf(node).size() > 1 || isOfFloating(node)) && isCheap(node));
        }
        inlined.or(repeated);
        for (int i = graph.blocks().size() - 1; i >= 0; i--) {
            choose(graph.blocks().get(i), tooLarge);
        }
    }

    boolean isInlined(Node node) {
        return node.op().floats() ? !node.is(Op.PARAMETER) : inlined.get(node.id());
    }

    boolean isUsed(Node node) {
        return !usersOf(node).isEmpty();
    }

    List<Node> usersOf(Node node) {
        return users.get(node.id());
    }

    /** Passes on the variables that the expression for a value reads. */
    void visitVariables(Node value, Consumer<Node> visitor) {
        if (isInlined(value)) {
            value.inputs().forEach(input -> visitVariables(input, visitor));
        } else {
            visitor.accept(value);
        }
    }

    private void choose(Block block, BitSet tooLarge) {
        Deque<Node> laterEffects = new ArrayDeque<>();
        for (int i = block.nodes().size() - 1; i >= 0; i--) {
            Node node = block.nodes().get(i);
            if (usersOf(node).size() == 1
                    && !node.is(Op.RESULT)
                    && (!tooLarge.get(node.id()) || usersOf(node).get(0).is(Op.BRANCH))) {
                Node user = usersOf(node).get(0);
                Node root = rootOf(user);
                if (!user.is(Op.PHI)
                        && !repeated.get(user.id())
                        && user.findDetail(Callee.Assembly.class).isEmpty()
                        && (isOrdered(node)
                                ? keepsOrder(node, root, laterEffects)
                                : follows(root.block(), block) || (movesFreely && isOfConstants(node)))) {
                    inlined.set(node.id());
                    roots.put(node, root);
                }
            }
            if (isOrdered(node)) {
                laterEffects.push(node);
            }
        }
    }

    /** A cast, a lane, a field, a field's address or a constant vector reads better again than under a name. */
    private boolean isCheap(Node node) {
        // The copies on an edge happen at once, so one may read no variable but the one that it copies.
        if (usersOf(node).stream().anyMatch(user -> user.is(Op.PHI))
                && !node.base().is(Op.SLOT)) {
            return false;
        }
        if (node.is(Op.ADD) && node.input(1).is(Op.CONSTANT)) {
            return node.input(0).is(Op.SLOT)
                    || (node.input(0).is(Op.GET) && isShared(node.input(0)))
                    || (isShared(node.input(0)) && usersOf(node).stream().allMatch(user -> isAddressOf(user, node)));
        }
        if (!node.op().isCast() && !node.is(Op.LANE) && !node.is(Op.FIELD)) {
            return false;
        }
        Node source = node.input(0);
        return isShared(source)
                && !(repeated.get(source.id()) && repeated.get(source.input(0).id()));
    }

    private boolean isOfFloating(Node node) {
        return !node.inputs().isEmpty()
                && (node.input(0).op().floats() || repeated.get(node.input(0).id()));
    }

    /** Whether its operands are variables that are assigned only once. */
    private boolean isOfConstants(Node node) {
        return node.inputs().stream()
                .allMatch(input -> isShared(input)
                        && !input.is(Op.PHI)
                        && !repeated.get(input.id())
                        && usersOf(input).stream().noneMatch(user -> user.is(Op.PHI)));
    }

    private boolean isShared(Node node) {
        return node.op().floats() || node.is(Op.PHI) || usersOf(node).size() > 1;
    }

    private static boolean isAddressOf(Node access, Node address) {
        return access.is(Op.LOAD) || (access.is(Op.STORE) && !access.input(1).equals(address));
    }

    /** Whether a block is reached only from the other, with no join and so no loop's head between. */
    private static boolean follows(Block later, Block earlier) {
        Block at = later;
        for (int steps = 0;
                steps < MOST_EFFECTS_PASSED
                        && !at.equals(earlier)
                        && at.predecessors().size() == 1;
                steps++) {
            at = at.predecessors().get(0);
        }
        return at.equals(earlier);
    }

    /** C orders an operand before its operator and nothing else, so only reads may stand side by side. */
    private boolean keepsOrder(Node node, Node root, Deque<Node> laterEffects) {
        if (!root.isIn(node.block())) {
            return false;
        }
        Set<Node> around = new HashSet<>();
        for (Node part = node; !part.equals(root); part = usersOf(part).get(0)) {
            Node user = usersOf(part).get(0);
            boolean mayBeSkipped = (user.is(Op.SELECT) || (user.op().isBitwise() && user.bits() == 1))
                    && !user.input(0).equals(part);
            boolean losesRegisters = node.is(Op.CALL)
                    && user.findDetail(Callee.Routine.class)
                            .filter(each -> each.has(Callee.Trait.USES_REGISTERS))
                            .isPresent();
            if (mayBeSkipped || losesRegisters) {
                return false;
            }
            around.add(user);
        }
        int passed = 0;
        for (Node other : laterEffects) {
            if (places[other.id()] > places[root.id()]) {
                break;
            }
            boolean staysLater = around.contains(other) || places[rootOf(other).id()] > places[root.id()];
            if (++passed > MOST_EFFECTS_PASSED || (!staysLater && !commute(node, other))) {
                return false;
            }
        }
        return true;
    }

    private Node rootOf(Node node) {
        return roots.getOrDefault(node, node);
    }

    private static boolean commute(Node first, Node second) {
        if (first.is(Op.CALL) || second.is(Op.CALL)) {
            return Stream.of(first, second)
                    .allMatch(each -> (each.is(Op.CALL) || each.is(Op.LOAD)) && !each.hasEffect());
        }
        return first.op().isPure()
                || second.op().isPure()
                || (isRead(first) && isRead(second))
                || (first.is(Op.GET) && second.is(Op.STORE))
                || (first.is(Op.LOAD) && second.is(Op.SET));
    }

    private static boolean isRead(Node node) {
        return node.is(Op.LOAD) || node.is(Op.GET);
    }

    /** A call may change how floating-point numbers are rounded, or ask what their operations have raised. */
    private static boolean isOrdered(Node node) {
        return switch (node.op()) {
            case ADD, SUB, MUL, DIV, CONVERT -> node.type().isReal();
            default -> !node.op().isPure();
        };
    }
}
