package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Computes a value anew for each of its uses where that reads better than a variable for it. */
final class Repetition {
    private static final int MOST_REPEATS = 3;
    private static final int LARGEST_ADDRESS = 8;

    private Repetition() {}

    static void apply(Graph graph) {
        List<List<Node>> users = graph.users();
        repeat(
                graph,
                node -> users.get(node.id()).size() > 1
                        && (isSharedScaling(node, users.get(node.id())) || isSmall(node, users)));
        repeatUpdatedPlaces(graph);
    }

    /** Computes some values anew right before each use but a phi's. */
    static void repeat(Graph graph, Predicate<Node> wanted) {
        Set<Node> repeated = graph.nodes().stream().filter(wanted).collect(Collectors.toSet());
        graph.rewrite((build, node) -> {
            node.inputs().replaceAll(input -> repeated.contains(input) ? build.copy(input, input.inputs()) : input);
            return node;
        });
        for (Block block : graph.blocks()) {
            block.exit()
                    .inputs()
                    .replaceAll(input -> repeated.contains(input)
                            ? new Builder(graph, block).from(input.address()).copy(input, input.inputs())
                            : input);
        }
        graph.removeDead();
    }

    /** A compiler scales an index once for all the arrays that it is used with. Each gets its own, to become a subscript. */
    private static boolean isSharedScaling(Node step, List<Node> users) {
        return (step.is(Op.MUL) || step.is(Op.SHL))
                && step.type().equals(Basic.U64)
                && step.input(1).is(Op.CONSTANT)
                && users.stream()
                        .allMatch(user -> user.is(Op.ADD) && !user.input(1).is(Op.CONSTANT));
    }

    /** One operation on a variable and a constant. A variable that is assigned again would have to be saved for uses further on. */
    private static boolean isSmall(Node node, List<List<Node>> users) {
        List<Node> own = users.get(node.id());
        if (!(node.is(Op.ADD) || node.is(Op.AND) || node.is(Op.COMPARE))
                || !(node.type() instanceof CType.Int)
                || !node.input(1).is(Op.CONSTANT)
                || own.stream().anyMatch(user -> user.is(Op.PHI))) {
            return false;
        }
        Node operand = node.input(0);
        boolean isAddress = node.is(Op.ADD)
                && own.stream()
                        .allMatch(user -> (user.is(Op.LOAD) || user.is(Op.STORE))
                                && user.input(0).equals(node));
        boolean isVariable = operand.is(Op.PARAMETER)
                || operand.is(Op.PHI)
                || (!operand.op().floats() && users.get(operand.id()).size() > 1);
        return isAddress
                ? !isVariable && !operand.op().floats() && !isUpdate(own)
                : own.size() <= MOST_REPEATS
                        && isVariable
                        && users.get(operand.id()).stream()
                                .noneMatch(user -> user.is(Op.ADD)
                                        && users.get(user.id()).stream().anyMatch(operand::equals)
                                        && user.isIn(node.block()));
    }

    /** With an address of its own for the load and for the store, {@code *p = *p + 1} becomes one compound assignment. */
    private static void repeatUpdatedPlaces(Graph graph) {
        List<List<Node>> users = graph.users();
        for (Node address : graph.nodes()) {
            List<Node> both = users.get(address.id());
            if (isUpdate(both)
                    && both.get(0).input(0).equals(address)
                    && both.get(1).input(0).equals(address)
                    && users.get(both.get(0).id()).size() == 1
                    && users.get(both.get(1).input(1).id()).size() == 1) {
                Node store = both.get(1);
                List<Node> nodes = store.block().nodes();
                List<Node> calm = new ArrayList<>();
                for (int i = nodes.indexOf(store) - 1;
                        i >= 0 && !nodes.get(i).hasEffect() && calm.size() < 2 * LARGEST_ADDRESS;
                        i--) {
                    calm.add(nodes.get(i));
                }
                if (calm.contains(both.get(0))
                        && calm.contains(address)
                        && (address.op().isPure() || address.is(Op.LOAD))) {
                    int place = nodes.indexOf(store);
                    int count = nodes.size();
                    store.inputs()
                            .set(
                                    0,
                                    copy(
                                            address,
                                            calm,
                                            users,
                                            new Builder(graph, store.block()).from(address.address())));
                    Collections.rotate(nodes.subList(place, nodes.size()), nodes.size() - count);
                }
            }
        }
    }

    private static Node copy(Node node, List<Node> calm, List<List<Node>> users, Builder build) {
        return build.copy(
                node,
                node.inputs().stream()
                        .map(input -> calm.contains(input)
                                        && users.get(input.id()).size() == 1
                                        && (input.op().isPure() || input.is(Op.LOAD))
                                ? copy(input, calm, users, build)
                                : input)
                        .toList());
    }

    /** Whether the uses of an address are a load, and a store of one operation on what that gave. */
    private static boolean isUpdate(List<Node> users) {
        return users.size() == 2
                && users.get(0).is(Op.LOAD)
                && users.get(0).isPlainAccess()
                && users.get(1).is(Op.STORE)
                && users.get(1).isPlainAccess()
                && users.get(1).input(1).op().compareTo(Op.ADD) >= 0
                && users.get(1).input(1).op().compareTo(Op.XOR) <= 0
                && users.get(1).input(1).inputs().contains(users.get(0));
    }
}
