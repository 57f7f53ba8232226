package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.graph.Register;
import dev.pipeline.pipes.c.graph.Slot;
import dev.pipeline.pipes.c.program.Program;
import dev.pipeline.pipes.c.read.SourceCaller;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Gives a function that kept its stack pointer a frame like any other's. Segregation must prove where each address lies, and
 * readable C may guess. What is a constant below the stack pointer on entry becomes the frame, and what the stack pointer is
 * lowered by later becomes a call of {@code alloca}.
 */
final class ExplicitStack {
    private static final int ALIGNMENT = 16;

    /** Depths that still grow after this many rounds belong to a loop that probes or pushes. */
    private static final int MOST_ROUNDS = 8;

    private final Graph graph;
    private final String register;

    /** The values that the stack pointer takes. */
    private final Set<Node> pointers = new HashSet<>();

    /** How far each of those, and each constant offset from one, may lie below the entry's, and below an allocated block. */
    private final Map<Node, Long> belowEntry = new HashMap<>();

    private final Map<Node, Long> belowBlock = new HashMap<>();

    private ExplicitStack(Graph graph, String register) {
        this.graph = graph;
        this.register = register;
    }

    static void recover(Graph graph, Program program) {
        ExplicitStack stack = new ExplicitStack(
                graph, program.architecture().cpuState().stackPointer().name());
        // A frame is a variable of C, so nothing may take what lies below it for free stack.
        graph.blocks()
                .forEach(block -> block.nodes()
                        .removeIf(node -> stack.isOfStack(node, Op.SET)
                                && node.input(0).base().is(Op.SLOT)));
        if (graph.nodes().stream().anyMatch(node -> stack.isOfStack(node, Op.GET))) {
            stack.dropReturnAddresses(program.cfgOf(program.entry()));
            stack.findPointers();
            stack.findConstantBlocks();
            if (stack.findPointers() && stack.measure(program.architecture())) {
                graph.nodes().stream()
                        .filter(node -> node.calls(Callee.Trait.GUESSES_WORDS))
                        .forEach(stack::keepPushedArguments);
                stack.rewrite(program);
            }
            Simplification.apply(graph);
        }
    }

    private void dropReturnAddresses(Cfg cfg) {
        Map<Long, Long> returns = new HashMap<>();
        cfg.blocks().values().stream()
                .filter(block -> block.exit().edges().get(0) instanceof Edge.FunctionCall)
                .forEach(block -> returns.put(block.last(), block.end()));
        graph.blocks()
                .forEach(block -> block.nodes()
                        .removeIf(node -> node.is(Op.STORE)
                                && node.input(1).op().floats()
                                && Long.valueOf(node.input(1).number()).equals(returns.get(node.address()))));
    }

    /**
     * GCC allocates a block of a constant size by lowering the stack pointer and then rounding up from there. In a loop, the depth has no bound.
     * So that lowering becomes one by a variable, and what its machine code reaches below the block counts from there.
     */
    private void findConstantBlocks() {
        for (Block block : graph.blocks()) {
            for (Node rounded : List.copyOf(block.nodes())) {
                Node old = isRounding(rounded) ? rounded.input(0).base() : rounded;
                long size =
                        isRounding(rounded) ? ALIGNMENT - 1 - rounded.input(0).offset() : 0;
                List<Node> below = size > 0 && size % ALIGNMENT == 0 && old.is(Op.PHI) && pointers.contains(old)
                        ? block.nodes().stream()
                                .filter(node -> node.base().equals(old) && node.offset() <= -size)
                                .toList()
                        : List.of();
                if (!below.isEmpty() && leadsBackTo(block, Block::successors)) {
                    Builder build = new Builder(graph, block).from(rounded.address());
                    Node lowered = build.draft(Op.SUB, Basic.U64, List.of(old, build.constant(Basic.U64, size)));
                    block.nodes()
                            .add(
                                    Math.min(
                                            block.nodes().indexOf(below.get(0)),
                                            block.nodes().indexOf(rounded)),
                                    lowered);
                    block.nodes().remove(rounded);
                    rounded.replaceWith(lowered);
                    for (Node node : below) {
                        long offset = node.offset() + size;
                        node.inputs().set(0, lowered);
                        node.inputs().set(1, build.constant(Basic.U64, offset));
                    }
                }
            }
        }
    }

    /** Tells whether they are all of a sort that C can do without. */
    private boolean findPointers() {
        pointers.clear();
        Deque<Node> pending = new ArrayDeque<>();
        graph.nodes().stream().filter(node -> isOfStack(node, Op.SET)).forEach(set -> pending.add(set.input(0)));
        graph.nodes().stream().filter(node -> isOfStack(node, Op.GET)).forEach(pending::add);
        while (!pending.isEmpty()) {
            Node node = pending.poll();
            if (!pointers.add(node)
                    || node.is(Op.LOAD)
                    || node.is(Op.JUNK)
                    || (isOfStack(node, Op.GET) && node.isIn(graph.entry()))) {
                continue;
            }
            if (node.is(Op.PHI)) {
                pending.addAll(node.inputs());
            } else if (!node.base().equals(node)
                    || isRounding(node)
                    || (node.is(Op.SUB) && !isRepeatedAndUndone(node))) {
                pending.add(node.input(0));
            } else {
                return false;
            }
        }
        // A block that is also reached from the old stack pointer must lie where it did.
        return pointers.stream().filter(node -> node.is(Op.GET)).count() == 1
                && (pointers.stream().noneMatch(node -> node.is(Op.SUB))
                        || graph.nodes().stream().noneMatch(node -> !pointers.contains(node) && isDownwards(node)));
    }

    private boolean isDownwards(Node node) {
        return node.is(Op.SUB)
                ? pointers.contains(node.input(0))
                : node.is(Op.ADD)
                        && node.inputs().stream().anyMatch(pointers::contains)
                        && node.inputs().stream().anyMatch(input -> input.is(Op.NEGATE));
    }

    /** An array of a variable length in a loop is freed at each turn, which a block of {@code alloca} is not. */
    private static boolean isRepeatedAndUndone(Node lowering) {
        return leadsBackTo(lowering.block(), Block::successors)
                && !leadsBackTo(
                        lowering,
                        node -> node.is(Op.PHI)
                                ? node.inputs()
                                : node.is(Op.LOAD) || node.inputs().isEmpty() ? List.of() : List.of(node.input(0)));
    }

    private static <T> boolean leadsBackTo(T start, Function<T, List<T>> next) {
        Set<T> seen = new HashSet<>();
        Deque<T> pending = new ArrayDeque<>(next.apply(start));
        while (!pending.isEmpty()) {
            T at = pending.poll();
            if (seen.add(at)) {
                pending.addAll(next.apply(at));
            }
        }
        return seen.contains(start);
    }

    /** Tells whether the depths are bounded, and nothing is used above the frame but the home area. */
    private boolean measure(Architecture architecture) {
        List<Node> nodes = graph.nodes();
        for (int round = 0; round < MOST_ROUNDS; round++) {
            boolean changed = false;
            for (Node node : nodes) {
                changed |= deepen(node, belowEntry, node.is(Op.GET));
                changed |= deepen(node, belowBlock, node.is(Op.SUB) || node.is(Op.LOAD));
            }
            if (!changed) {
                return nodes.stream()
                        .filter(node -> !isOfStack(node, Op.SET)
                                && !pointers.contains(node)
                                && node.base().equals(node))
                        .flatMap(node -> node.is(Op.LOAD) || node.is(Op.STORE) || node.is(Op.CALL)
                                ? node.inputs().stream()
                                : Stream.empty())
                        .noneMatch(used -> belowEntry.getOrDefault(used, 1L) <= -aboveEntry(architecture));
            }
        }
        return false;
    }

    private boolean deepen(Node node, Map<Node, Long> depths, boolean isOrigin) {
        boolean isPointer = pointers.contains(node);
        OptionalLong depth = isPointer && isOrigin
                ? OptionalLong.of(0)
                : (isPointer && node.is(Op.PHI)
                                ? node.inputs()
                                : !node.base().equals(node) || (isPointer && isRounding(node))
                                        ? List.of(node.input(0))
                                        : List.<Node>of())
                        .stream()
                                .filter(depths::containsKey)
                                .mapToLong(input ->
                                        depths.getOrDefault(input, 0L) + (node.is(Op.AND) ? ALIGNMENT : -node.offset()))
                                .max();
        return depth.isPresent() && !Long.valueOf(depth.getAsLong()).equals(depths.put(node, depth.getAsLong()));
    }

    /** A call was given more words of the stack than it may take. Where they were pushed, they end at the place to which the stack pointer goes back. */
    private void keepPushedArguments(Node call) {
        int count = SourceCaller.UNSEEN_STACK_BYTES / Long.BYTES;
        List<Node> words = call.inputs()
                .subList(
                        Math.max(0, call.inputs().size() - count), call.inputs().size());
        if (words.size() < count
                || !words.stream()
                        .allMatch(word -> word.is(Op.LOAD)
                                && word.input(0)
                                        .base()
                                        .equals(words.get(0).input(0).base())
                                && word.input(0).offset()
                                        == words.get(0).input(0).offset() + (long) Long.BYTES * words.indexOf(word))) {
            return;
        }
        Node base = words.get(0).input(0).base();
        long end = pointers.stream()
                .filter(pointer -> pointer.base().equals(base))
                .mapToLong(Node::offset)
                .reduce(0, Math::max);
        if (base.is(Op.PHI) && pointers.contains(base) && words.get(0).input(0).offset() < end) {
            words.removeIf(word -> word.input(0).offset() >= end);
        }
    }

    private void rewrite(Program program) {
        graph.blocks().forEach(block -> block.nodes().removeIf(node -> isOfStack(node, Op.SET)));
        graph.removeDead();
        long spare = roundedUp(deepest(belowBlock));
        long size =
                roundedUp(deepest(belowEntry) + spare) + program.architecture().returnAddressBytes();
        CType.Function type = new CType.Function(Basic.ADDRESS, List.of(Basic.U64.named("size_t")), false);
        Callee.Routine alloca = new Callee.Routine(
                "alloca",
                type.parameters(),
                type.result(),
                Set.of(),
                List.of(),
                Optional.of(new Callee.Source(type, List.of("size"), "alloca", Map.of())));
        Node frame = new Builder(graph, graph.entry())
                .slot(new Slot(Slot.Role.FRAME, size + aboveEntry(program.architecture()), ALIGNMENT, Basic.NONE));
        leaveFrame(spare);
        graph.rewrite((build, node) -> {
            if (!pointers.contains(node)) {
                return node;
            } else if (node.is(Op.GET)) {
                return build.plus(frame, size);
            }
            return node.is(Op.SUB)
                    ? build.plus(build.call(alloca, List.of(build.plus(node.input(1), spare))), spare)
                    : node;
        });
        Simplification.apply(graph);
        // The frame starts at a boundary.
        graph.rewrite((build, node) -> isRounding(node) && node.input(0).base().equals(frame)
                ? build.plus(frame, node.input(0).offset() & -ALIGNMENT)
                : node);
        program.guess("each address that it takes of its stack stays in its own frame");
    }

    /** Where a path with a block meets one without, the second gets room for what is pushed too. Its pointer into the frame would tie all locals together. */
    private void leaveFrame(long spare) {
        // Some conventions keep room for arguments above the stack pointer.
        long above = roundedUp(
                        belowBlock.values().stream().mapToLong(depth -> -depth).reduce(0, Math::max))
                + ALIGNMENT;
        for (Node phi : graph.nodes()) {
            for (int i = 0;
                    phi.is(Op.PHI)
                            && belowBlock.getOrDefault(phi, 1L) == 0
                            && i < phi.inputs().size();
                    i++) {
                if (!belowBlock.containsKey(phi.input(i))) {
                    Builder build =
                            new Builder(graph, phi.block().predecessors().get(i));
                    phi.inputs()
                            .set(
                                    i,
                                    build.plus(
                                            build.slot(
                                                    new Slot(Slot.Role.VARIABLE, spare + above, ALIGNMENT, Basic.NONE)),
                                            spare));
                }
            }
        }
    }

    /** The bytes from the stack pointer on entry up that are the function's own. Without a return address there, that is the frame's end. */
    private static long aboveEntry(Architecture architecture) {
        int home = architecture.convention().homeArea();
        return home > 0 ? home + 2L * architecture.returnAddressBytes() : architecture.isAboveFrame(0) ? ALIGNMENT : 0;
    }

    private long deepest(Map<Node, Long> depths) {
        return graph.nodes().stream()
                .mapToLong(node -> depths.getOrDefault(node, 0L))
                .reduce(0, Math::max);
    }

    private static long roundedUp(long bytes) {
        return (bytes + ALIGNMENT - 1) & -ALIGNMENT;
    }

    private static boolean isRounding(Node node) {
        return node.is(Op.AND) && node.input(1).isConstant(-ALIGNMENT);
    }

    private boolean isOfStack(Node node, Op op) {
        return node.is(op) && node.detail(Register.class).name().equals(register);
    }
}
