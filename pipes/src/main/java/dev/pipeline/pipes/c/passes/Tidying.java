package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.graph.Register;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Reshapes the blocks so that they print with fewer variables. */
public final class Tidying {
    private static final Set<Op> IN_A_RETURN = Set.of(Op.VECTOR, Op.STRUCT, Op.SET);
    private static final int MOST_IN_A_RETURN = 4;

    private Tidying() {}

    /** Drops the stores to variables that nothing reads, such as the stack arguments that a format does not ask for. */
    public static void dropUnreadSlots(Graph graph) {
        Set<Node> read = new HashSet<>();
        for (Node node : graph.nodes()) {
            int first = node.is(Op.STORE) || slotOf(node).isPresent() ? 1 : 0;
            node.inputs().stream().skip(first).forEach(input -> slotOf(input).ifPresent(read::add));
        }
        graph.blocks()
                .forEach(block -> block.nodes()
                        .removeIf(node -> node.is(Op.STORE)
                                && slotOf(node.input(0))
                                        .filter(slot -> !read.contains(slot))
                                        .isPresent()));
        graph.removeDead();
    }

    /** The CPU masks the count of a shift, and so will that of the C. */
    public static void dropCountMasks(Graph graph) {
        graph.rewrite((build, node) -> {
            if ((node.is(Op.SHL) || node.is(Op.LSHR) || node.is(Op.ASHR))
                    && node.type() instanceof CType.Int
                    && node.bits() >= Integer.SIZE
                    && node.bits() <= Long.SIZE) {
                Node count = node.input(1).is(Op.ZEXT) ? node.input(1).input(0) : node.input(1);
                if (count.is(Op.AND) && count.input(1).isConstant(node.bits() - 1)) {
                    Node bare = count.input(0);
                    while (bare.is(Op.TRUNC) && bare.input(0).bits() <= Long.SIZE) {
                        bare = bare.input(0);
                    }
                    return build.make(
                            node.op(),
                            node.type(),
                            node.input(0),
                            bare.bits() < node.bits()
                                    ? build.make(Op.ZEXT, node.type(), bare)
                                    : build.low(bare, node.type()));
                }
            }
            return node;
        });
    }

    /** Drops the writes that give a register's variable what was just read from it. */
    public static void dropIdleWrites(Graph graph) {
        Map<Block, Map<Register, Node>> atEnd = new HashMap<>();
        for (Block block : graph.blocks()) {
            Map<Register, Node> held = new HashMap<>(
                    block.predecessors().size() == 1
                            ? atEnd.getOrDefault(block.predecessors().get(0), Map.of())
                            : Map.of());
            atEnd.put(block, held);
            Set<Node> idle = new HashSet<>();
            for (Node node : block.nodes()) {
                if (node.is(Op.CALL)) {
                    held.clear();
                } else if (node.is(Op.GET)) {
                    held.put(node.detail(Register.class), node);
                } else if (node.is(Op.SET)
                        && node.input(0).equals(held.put(node.detail(Register.class), node.input(0)))) {
                    idle.add(node);
                }
            }
            block.nodes().removeIf(idle::contains);
        }
    }

    /** Gives each way into a return that only chooses a value a return of its own. */
    public static void splitReturns(Graph graph) {
        for (Block shared : List.copyOf(graph.blocks())) {
            if (shared.exit().is(Op.RETURN)
                    && !shared.phis().isEmpty()
                    && shared.nodes().size() <= MOST_IN_A_RETURN
                    && shared.nodes().stream()
                            .allMatch(node -> node.op().isCast() || IN_A_RETURN.contains(node.op()))) {
                graph.blocks().remove(shared);
                Map<Long, Block> constants = new HashMap<>();
                shared.predecessors().forEach(from -> copyReturn(graph, shared, from, constants));
            }
        }
    }

    /** Leads the edges to a block that only jumps to its target, unless that would need two sets of inputs for its phis. */
    static void skipEmptyBlocks(Graph graph) {
        for (Block empty : graph.blocks()) {
            if (empty.exit().is(Op.JUMP)
                    && empty.nodes().isEmpty()
                    && empty.phis().isEmpty()
                    && !empty.successors().contains(empty)) {
                Block target = empty.successors().get(0);
                for (Block from : List.copyOf(empty.predecessors())) {
                    if (!target.predecessors().contains(from)) {
                        target.addPredecessor(from, empty);
                    }
                    if (target.takesAlike(from, empty)) {
                        from.redirect(empty, target);
                        empty.removePredecessor(from);
                    }
                }
            }
        }
        graph.dropUnreached();
        graph.sortBlocks();
        Simplification.apply(graph);
    }

    /** Joins each block that only jumps to one that nothing else leads to. */
    public static void joinChains(Graph graph) {
        Set<Block> gone = new HashSet<>();
        for (Block block : graph.blocks()) {
            while (!gone.contains(block)
                    && block.exit().is(Op.JUMP)
                    && block.successors().get(0).predecessors().size() == 1) {
                Block next = block.successors().remove(0);
                next.phis().forEach(phi -> phi.replaceWith(phi.input(0)));
                next.all().forEach(node -> node.place(block, node.address()));
                block.nodes().addAll(next.nodes());
                block.setExit(next.exit());
                block.successors().addAll(next.successors());
                next.successors()
                        .forEach(after -> after.predecessors().replaceAll(from -> from.equals(next) ? block : from));
                gone.add(next);
            }
        }
        graph.blocks().removeIf(gone::contains);
    }

    /** Ways that return one constant keep sharing a block, which lets their tests be joined. */
    private static void copyReturn(Graph graph, Block shared, Block from, Map<Long, Block> constants) {
        Block copy = new Block();
        Builder build = new Builder(graph, copy).from(shared.exit().address());
        Map<Node, Node> copies = new HashMap<>();
        shared.phis().forEach(phi -> copies.put(phi, shared.incoming(phi, from)));
        Function<Node, List<Node>> inputs = node -> node.inputs().stream()
                .map(input -> copies.getOrDefault(input, input))
                .toList();
        for (Node node : shared.nodes()) {

            copies.put(node, build.copy(node, inputs.apply(node)));
        }
        List<Node> returned = build.exit(Op.RETURN, inputs.apply(shared.exit())).inputs();
        Block target = returned.size() == 1
                        && copy.nodes().isEmpty()
                        && returned.get(0).is(Op.CONSTANT)
                        && !from.exit().is(Op.JUMP)
                ? constants.computeIfAbsent(returned.get(0).number(), unused -> copy)
                : copy;
        if (target.equals(copy)) {
            graph.blocks().add(copy);
        }
        target.predecessors().add(from);
        from.redirect(shared, target);
    }

    private static Optional<Node> slotOf(Node address) {
        return Optional.of(address.base()).filter(base -> base.is(Op.SLOT));
    }
}
