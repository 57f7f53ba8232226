package dev.pipeline.containers.cfg;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** How a block chooses among its edges. */
public sealed interface Exit {
    List<Edge> edges();

    /** The starts of the blocks of the same function that can come next. */
    default List<Long> successors() {
        List<Long> targets = new ArrayList<>(2);
        for (Edge edge : edges()) {
            if (edge instanceof Edge.DirectBranch branch) {
                targets.add(branch.target());
            } else if (edge instanceof Edge.FunctionCall call) {
                call.returnsTo().ifPresent(targets::add);
                call.landingPad().ifPresent(targets::add);
            }
        }
        return targets;
    }

    /** The same choice among other edges. A table's cases stay. */
    default Exit map(UnaryOperator<Edge> change) {
        if (this instanceof Table table) {
            return new Table(table.index(), table.cases(), table.otherwise().map(change));
        }
        return this instanceof Conditional both
                ? new Conditional(change.apply(both.taken()), change.apply(both.otherwise()))
                : new Always(change.apply(edges().get(0)));
    }

    record Always(Edge edge) implements Exit {
        @Override
        public List<Edge> edges() {
            return List.of(edge);
        }
    }

    record Conditional(Edge taken, Edge otherwise) implements Exit {
        @Override
        public List<Edge> edges() {
            return List.of(taken, otherwise);
        }
    }

    /**
     * A jump to one of several blocks, chosen by a table's index where that is proven, else by the address jumped to.
     *
     * @param index where in this block the number of the table's entry is found
     * @param cases with an index, one for each usable entry; without, one for each target, with that as its value
     * @param otherwise for any other destination, such as a tail call; empty where none is expected
     */
    record Table(Optional<Index> index, List<Case> cases, Optional<Edge> otherwise) implements Exit {
        @Override
        public List<Edge> edges() {
            Stream<Edge> branches = cases.stream().map(Case::target).distinct().map(Edge.DirectBranch::new);
            return Stream.concat(branches, otherwise.stream()).toList();
        }
    }

    /** The value that a register has before the instruction at an address. */
    record Index(long at, String register) {}

    record Case(long value, long target) {}
}
