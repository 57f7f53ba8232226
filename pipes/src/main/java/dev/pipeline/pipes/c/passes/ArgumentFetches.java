package dev.pipeline.pipes.c.passes;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.arch.CallingConvention;
import dev.pipeline.pipes.c.graph.Access;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.graph.Slot;
import dev.pipeline.pipes.c.program.Program;
import dev.pipeline.pipes.c.syntax.Exprs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Makes a {@code va_arg} of each {@link ArgumentFetch}. Its tests are decided as if the argument were in a register, which leaves the other way to the
 * macro, and the register's address becomes that of a variable with the macro's value.
 */
final class ArgumentFetches {
    private final Graph graph;
    private final CallingConvention convention;
    private final long size;

    private ArgumentFetches(Graph graph, Program program) {
        this.graph = graph;
        convention = program.architecture().convention();
        size = program.types().sizeOf(Basic.VARIABLE_ARGUMENTS);
    }

    static void find(Graph graph, Program program) {
        ArgumentFetches pass = new ArgumentFetches(graph, program);
        Map<List<Object>, List<ArgumentFetch>> byList = new LinkedHashMap<>();
        for (ArgumentFetch.Sort sort : ArgumentFetch.Sort.of(pass.convention)) {
            graph.blocks()
                    .forEach(block -> ArgumentFetch.at(block, sort, pass.convention.listStack(), graph)
                            .ifPresent(fetch -> byList.computeIfAbsent(
                                            List.of(fetch.list(), fetch.start()), unused -> new ArrayList<>())
                                    .add(fetch)));
        }
        List<ArgumentFetch> chosen = byList.values().stream()
                .flatMap(fetches -> pass.areAllThatUse(fetches)
                        ? fetches.stream()
                        : fetches.stream().filter(fetch -> fetch.update().isPresent()))
                .toList();
        if (!chosen.isEmpty()) {
            pass.replace(chosen);
        }
    }

    /**
     * A compiler may keep the fields of a list of the function's own in registers. The macro then finds the same in memory if the list is filled once, the
     * counts go from one fetch to the next, and nothing else looks at any of it.
     */
    private boolean areAllThatUse(List<ArgumentFetch> fetches) {
        ArgumentFetch any = fetches.get(0);
        if (!any.list().is(Op.SLOT)) {
            return false;
        }
        Map<Block, List<Block>> decided = new HashMap<>();
        fetches.forEach(fetch -> IntStream.range(1, fetch.path().size())
                .forEach(i -> decided.put(
                        fetch.path().get(i - 1), List.of(fetch.path().get(i)))));
        Function<Block, List<Block>> onward = block -> decided.getOrDefault(block, block.successors());
        Set<Block> reached = Graph.closure(List.of(graph.entry()), onward);
        Function<Node, List<Node>> operands = node -> IntStream.range(
                        0, node.inputs().size())
                .filter(i -> !node.is(Op.PHI)
                        || (reached.contains(node.block().predecessors().get(i))
                                && onward.apply(node.block().predecessors().get(i))
                                        .contains(node.block())))
                .mapToObj(node::input)
                .toList();
        Predicate<Node> isField = address -> address.base().equals(any.list())
                && address.offset() >= any.start()
                && address.offset() < any.start() + size;
        Map<Boolean, List<Node>> effects = reached.stream()
                .flatMap(block -> (decided.containsKey(block) ? block.nodes() : block.all()).stream())
                .filter(node -> node.hasEffect()
                        && fetches.stream().noneMatch(fetch -> fetch.update().equals(Optional.of(node))))
                .collect(Collectors.partitioningBy(node -> node.is(Op.STORE) && isField.test(node.input(0))));
        List<Node> fills = requireNonNull(effects.get(true));
        Set<Block> later =
                Graph.closure(fetches.stream().map(fetch -> fetch.path().get(0)).toList(), onward);
        Set<Node> needed = Graph.closure(
                requireNonNull(effects.get(false)),
                node -> fetches.stream().anyMatch(fetch -> fetch.address().equals(node))
                                || node.base().is(Op.SLOT)
                        ? List.of()
                        : operands.apply(node));
        return needed.stream().noneMatch(isField)
                && fills.stream()
                        .noneMatch(fill -> later.contains(fill.block())
                                || (any.accesses(fill, convention.listStack())
                                        && needed.contains(fill.input(1).base())))
                && fetches.stream()
                        .allMatch(fetch -> Graph.closure(
                                        List.of(fetch.count()),
                                        node -> node.is(Op.PHI) || node.op().isCast()
                                                ? operands.apply(node)
                                                : List.of())
                                .stream()
                                .allMatch(count ->
                                        !needed.contains(count) && isCount(count, fetch, fetches, fills, later)));
    }

    /** Whether a value is the one that the list was filled with, before any fetch, or the one after a fetch. */
    private static boolean isCount(
            Node value, ArgumentFetch fetch, List<ArgumentFetch> fetches, List<Node> fills, Set<Block> later) {
        if (value.is(Op.PHI) || value.op().isCast()) {
            return !value.is(Op.PHI)
                    || IntStream.range(0, value.inputs().size())
                            .noneMatch(i -> value.input(i).is(Op.CONSTANT)
                                    && later.contains(
                                            value.block().predecessors().get(i)));
        }
        List<Node> stored = fills.stream()
                .filter(fill -> fetch.accesses(fill, fetch.sort().field()))
                .toList();
        return value.is(Op.CONSTANT)
                ? stored.size() == 1
                        && stored.get(0).input(1).is(Op.CONSTANT)
                        && (int) stored.get(0).input(1).number() == (int) value.number()
                : value.offset() == fetch.sort().step()
                        && fetches.stream().anyMatch(other -> other.count().isSameAs(value.base()));
    }

    private void replace(List<ArgumentFetch> fetches) {
        Map<Node, ArgumentFetch> marks = new HashMap<>();
        for (ArgumentFetch fetch : fetches) {
            Builder build = new Builder(graph, fetch.path().get(0))
                    .from(fetch.path().get(0).exit().address());
            Node variable = build.slot(Slot.variable(fetch.sort().type(), Long.BYTES, ""));
            marks.put(build.store(variable, build.plus(fetch.list(), fetch.start())), fetch);
            fetch.address().replaceWith(variable);
            graph.nodes().stream()
                    .filter(node -> node.is(Op.LOAD)
                            && fetch.accesses(node, fetch.sort().field()))
                    .forEach(load -> load.withDetail(Access.PLAIN));
            fetch.update().ifPresent(store -> store.block().nodes().remove(store));
            for (int i = 1; i < fetch.path().size(); i++) {
                Block test = fetch.path().get(i - 1);
                test.exit()
                        .inputs()
                        .set(
                                0,
                                build.constant(
                                        Basic.BOOL,
                                        1
                                                - test.successors()
                                                        .indexOf(fetch.path().get(i))));
            }
        }
        Simplification.apply(graph);
        graph.sortBlocks();
        List<List<Node>> users = graph.users();
        Map<Node, Node> values = new HashMap<>();
        graph.rewrite((build, node) -> {
            if (!marks.containsKey(node)) {
                return node.is(Op.LOAD) && values.containsKey(node.input(0))
                        ? build.fitted(requireNonNull(values.get(node.input(0))), node.type())
                        : node;
            }
            List<Node> reads = users.get(node.input(0).id()).stream()
                    .filter(user -> !user.equals(node))
                    .toList();
            boolean isOnlyRead = reads.stream().allMatch(read -> read.is(Op.LOAD));
            CType whole = marks.get(node).sort().type();
            CType type = !whole.isReal() && isOnlyRead && reads.stream().allMatch(read -> read.bits() <= Integer.SIZE)
                    ? Basic.I32
                    : whole;
            Node value =
                    build.call(Callee.Routine.onArguments(Exprs.NEXT_ARGUMENT, type, size), List.of(node.input(1)));
            if (!isOnlyRead) {
                return build.store(node.input(0), value);
            }
            values.put(node.input(0), value);
            return value;
        });
        Simplification.apply(graph);
    }
}
