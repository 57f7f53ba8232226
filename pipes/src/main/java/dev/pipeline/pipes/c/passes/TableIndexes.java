package dev.pipeline.pipes.c.passes;

import dev.pipeline.pipes.c.graph.Access;
import dev.pipeline.pipes.c.graph.Aliasing;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Evaluation;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;

/**
 * Gives a switch on code addresses its index back. The search for functions leaves such a switch where it lost sight of the table's address, as on the
 * stack. Here that has become a constant, so the table can be read.
 */
final class TableIndexes {
    private static final int MOST_ENTRIES = 1 << 12;

    private TableIndexes() {}

    static void find(Graph graph, Passes.ReadOnlyData data) {
        boolean changed = false;
        for (Block block : graph.blocks()) {
            changed |= block.exit().is(Op.SWITCH) && find(block, data);
        }
        if (changed) {
            graph.dropUnreached();
            graph.sortBlocks();
            Simplification.apply(graph);
        }
    }

    /** The destination is a base plus what follows from one entry of a table. */
    private static boolean find(Block block, Passes.ReadOnlyData data) {
        Node chosen = block.exit().input(0);
        Node sum = chosen.is(Op.SUB)
                        && chosen.input(1).is(Op.ADDRESS)
                        && chosen.input(1).number() == 0
                ? chosen.input(0)
                : chosen;
        Optional<Node> distance = besideAddress(sum);
        Node entry = distance.orElse(sum);
        while (entry.op().isCast()
                || ((entry.is(Op.SHL) || entry.is(Op.MUL)) && entry.input(1).is(Op.CONSTANT))) {
            entry = entry.input(0);
        }
        Optional<Node> scaled =
                distance.isPresent() && entry.is(Op.LOAD) ? besideAddress(entry.input(0)) : Optional.empty();
        Optional<Switches.Bound> bound = Switches.boundAbove(block).filter(found -> found.count() <= MOST_ENTRIES);
        if (scaled.isEmpty() || bound.isEmpty()) {
            return false;
        }
        int width = entry.bits() / Byte.SIZE;
        List<Long> addresses = block.exit().detail(Block.Cases.class).values();
        List<Block> targets = new ArrayList<>(List.of(block.successors().get(0)));
        for (long index = 0; index < bound.get().count(); index++) {
            OptionalLong content =
                    new Evaluation(bound.get().value(), index).of(scaled.get()).equals(OptionalLong.of(index * width))
                            ? data.constantAt(addressIn(entry.input(0)) + index * width, width)
                            : OptionalLong.empty();
            OptionalLong step =
                    content.isPresent() ? new Evaluation(entry, content.getAsLong()).of(distance.get()) : content;
            if (step.isEmpty()) {
                return false;
            }
            targets.add(block.successors().get(1 + addresses.indexOf(addressIn(sum) + step.getAsLong())));
        }
        block.successors().stream()
                .filter(next -> !targets.contains(next))
                .forEach(next -> next.removePredecessor(block));
        block.successors().clear();
        block.successors().addAll(targets);
        block.exit()
                .withDetail(new Block.Cases(
                        LongStream.range(0, bound.get().count()).boxed().toList()))
                .inputs()
                .set(0, bound.get().value());
        entry.withDetail(Access.PLAIN);
        return true;
    }

    private static Optional<Node> besideAddress(Node sum) {
        return sum.is(Op.ADD) && sum.inputs().stream().anyMatch(Aliasing::isAbsolute)
                ? sum.inputs().stream()
                        .filter(part -> !Aliasing.isAbsolute(part))
                        .findFirst()
                : Optional.empty();
    }

    private static long addressIn(Node sum) {
        return sum.inputs().stream()
                .filter(Aliasing::isAbsolute)
                .findFirst()
                .orElseThrow()
                .number();
    }
}
