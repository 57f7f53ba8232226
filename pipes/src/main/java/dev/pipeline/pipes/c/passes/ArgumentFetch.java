package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.arch.CallingConvention;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Evaluation;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * One {@code va_arg} as a compiler writes it out: a test whether the list's count still lies among the saved registers, a way on which the argument is
 * at that distance from the list's pointer to them, and another on which it is on the stack.
 *
 * @param path the test's block, and those that follow it if the argument is in a register
 * @param list the base of the list's address, which lies {@code start} bytes on
 * @param address of the saved register
 * @param update the store of the next count, unless the compiler keeps the count or the pointer to the stack in a register
 */
record ArgumentFetch(
        Sort sort, List<Block> path, Node count, Node list, long start, Node address, Optional<Node> update) {
    private static final int LONGEST_PATH = 3;
    private static final long SOME_ADDRESS = 0x1000;

    /**
     * The registers of one sort.
     *
     * @param field the count's place in the list
     * @param end the count once they are used up
     */
    record Sort(CallingConvention.SaveArea saved, long field, long step, long end, CType type) {
        static List<Sort> of(CallingConvention convention) {
            return Stream.of(
                            convention
                                    .listIntegers()
                                    .map(saved -> of(
                                            saved,
                                            convention.listCounts(),
                                            Long.BYTES,
                                            convention.integers(),
                                            Basic.I64)),
                            convention
                                    .listVectors()
                                    .map(saved -> of(
                                            saved,
                                            convention.listCounts() + Integer.BYTES,
                                            2 * Long.BYTES,
                                            convention.vectors(),
                                            Basic.F64)))
                    .flatMap(Optional::stream)
                    .toList();
        }

        private static Sort of(
                CallingConvention.SaveArea saved, long field, long step, List<String> registers, CType type) {
            return new Sort(saved, field, step, saved.distance() + step * registers.size(), type);
        }
    }

    static Optional<ArgumentFetch> at(Block test, Sort sort, long stackField, Graph graph) {
        if (!LoopTests.isComparison(test) || test.exit().input(0).input(0).bits() != Integer.SIZE) {
            return Optional.empty();
        }
        Node count = test.exit().input(0).input(0);
        List<Block> path = pathFrom(test, new Evaluation(count, sort.end - sort.step));
        Optional<Block> overflow = next(test, new Evaluation(count, sort.end));
        if (overflow.isEmpty()
                || next(test, new Evaluation(count, sort.saved.distance())).equals(overflow)
                || path.size() < 2
                || path.contains(overflow.get())) {
            return Optional.empty();
        }
        List<Node> nodes =
                path.stream().flatMap(block -> block.nodes().stream()).toList();
        List<ArgumentFetch> readings = new ArrayList<>();
        for (Node sum : nodes) {
            for (int side = 0; side < 2 && sum.is(Op.ADD); side++) {
                Node distance = sum.input(side);
                if ((distance.is(Op.ZEXT) || distance.is(Op.SEXT)) && isCount(distance.input(0), count)) {
                    fieldsOf(sum.input(1 - side), graph)
                            .forEach(field -> readings.add(new ArgumentFetch(
                                    sort,
                                    path,
                                    count,
                                    field.base(),
                                    field.offset() - sort.saved.field(),
                                    sum,
                                    Optional.empty())));
                }
            }
        }
        return readings.stream()
                .filter(fetch -> fetch.advancesInMemory(overflow.get(), stackField, graph))
                .flatMap(fetch -> nodes.stream()
                        .filter(node -> node.is(Op.STORE)
                                && fetch.accesses(node, sort.field)
                                && node.input(1).offset() == sort.step
                                && isCount(node.input(1).base(), count))
                        .map(update -> new ArgumentFetch(
                                sort, path, count, fetch.list, fetch.start, fetch.address, Optional.of(update))))
                .findFirst()
                .or(() -> readings.stream().reduce((earlier, later) -> later));
    }

    boolean accesses(Node access, long field) {
        return access.input(0).base().equals(list) && access.input(0).offset() == start + field;
    }

    /** Whether the other way takes one word, and leaves the next one's address nowhere but in the list. */
    private boolean advancesInMemory(Block overflow, long field, Graph graph) {
        return overflow.nodes().stream()
                .filter(store -> store.is(Op.STORE) && accesses(store, field))
                .anyMatch(store -> {
                    Node old = store.input(1);
                    while (old.is(Op.ADD) || old.is(Op.AND)) {
                        old = old.input(0);
                    }
                    return old.is(Op.LOAD)
                            && accesses(old, field)
                            && new Evaluation(old, SOME_ADDRESS)
                                    .of(store.input(1))
                                    .equals(OptionalLong.of(SOME_ADDRESS + Long.BYTES))
                            && graph.users().get(store.input(1).id()).size() == 1;
                });
    }

    /** Unoptimised code loads it again for each use. */
    private static boolean isCount(Node value, Node count) {
        return value.isSameAs(count)
                || (value.is(Op.LOAD)
                        && value.isLike(count)
                        && value.input(0).base().equals(count.input(0).base())
                        && value.input(0).offset() == count.input(0).offset());
    }

    /** The place that a pointer was loaded from, and those of the frame to which the function has stored it. A list's pointer to the stack may be the same, and comes first. */
    private static List<Node> fieldsOf(Node pointer, Graph graph) {
        return Stream.concat(
                        Stream.of(pointer).filter(node -> node.is(Op.LOAD)),
                        graph.nodes().stream()
                                .filter(store -> store.is(Op.STORE)
                                        && store.input(0).base().is(Op.SLOT)
                                        && store.input(1).base().equals(pointer.base())
                                        && store.input(1).offset() == pointer.offset())
                                .sorted(Comparator.comparingLong(
                                        store -> store.input(0).offset())))
                .map(access -> access.input(0))
                .toList();
    }

    private static List<Block> pathFrom(Block test, Evaluation count) {
        List<Block> path = new ArrayList<>(List.of(test));
        for (Optional<Block> next = next(test, count);
                next.isPresent() && next.get().predecessors().size() == 1 && path.size() < LONGEST_PATH;
                next = next(next.get(), count)) {
            path.add(next.get());
        }
        return path;
    }

    private static Optional<Block> next(Block block, Evaluation count) {
        return block.exit().is(Op.BRANCH)
                ? count.of(block.exit().input(0)).stream()
                        .mapToObj(holds -> block.successors().get(holds == 0 ? 1 : 0))
                        .findFirst()
                : Optional.empty();
    }
}
