package dev.pipeline.pipes.structure;

import static java.util.Objects.requireNonNull;

import dev.pipeline.pipes.structure.TreeBuilder.Tree;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * Turns any control flow into statements with the same paths. With back edges and irreducible edges hidden, a block with one way
 * in stands at that branch, and a join follows the statement of its dominator, much as in Ramsey's "Beyond Relooper" (2022).
 * What is left becomes a break, a continue or a goto. It adds no variable, and repeats only short tails.
 */
public final class Structurer {
    private static final int REMEDY_ROUNDS = 2;
    /** Each try costs as much as the whole function. */
    private static final int REPEAT_TRIES = 8;

    private static final int NESTING_TRIES = 6;
    private static final int NESTING_ROUNDS = 4;

    private static final int MOST_COPIES = 3;

    /** A label within a branch reads worse than one after it, so it must save this many gotos. */
    private static final int LEAST_SAVED = 2;

    private Structurer() {}

    /** One way to write the function, so far without labels. */
    private record Attempt<B>(Placement<B> placement, BitSet troubled, Tree<B> tree) {
        static <B> Attempt<B> of(Placement<B> placement, BitSet troubled) {
            return new Attempt<>(placement, troubled, TreeBuilder.build(placement, troubled, new BitSet()));
        }

        Attempt<B> orBetter(Attempt<B> other) {
            return other.tree.gotos() < tree.gotos() ? other : this;
        }

        List<Statement<B>> labelled() {
            return (tree.gotos() == 0 ? tree : TreeBuilder.build(placement, troubled, tree.targets())).statements();
        }

        /** Compilers merge equal ends of branches, and so make gotos that the source never had. This undoes that. */
        Attempt<B> withRepeatedTails() {
            BitSet tails = (BitSet) tree.targets().clone();
            tails.or(tree.obstacles());
            Attempt<B> best = this;
            for (int tail : tails.stream()
                    .filter(placement.graph::isTail)
                    .limit(REPEAT_TRIES)
                    .toArray()) {
                List<Integer> sources = best.sourcesOf(tail);
                if (!sources.isEmpty()) {
                    best = best.orBetter(
                            of(new Placement<>(best.placement.graph.repeating(tail, sources), Map.of()), troubled));
                }
            }
            return best;
        }

        /** Where many gotos skip a few joins to get to another, those few move into a branch, and the many just end theirs. */
        Attempt<B> withNestedJoins() {
            Attempt<B> best = this;
            for (int target : tree.sources().entrySet().stream()
                    .filter(gotos -> gotos.getValue().size() >= LEAST_SAVED)
                    .sorted(Comparator.comparingInt(gotos -> -gotos.getValue().size()))
                    .limit(NESTING_TRIES)
                    .map(Map.Entry::getKey)
                    .toList()) {
                Attempt<B> nested = best;
                // Each round uncovers the joins of the next statement out.
                for (int round = 0;
                        round < NESTING_ROUNDS && nested.tree.skipped().containsKey(target);
                        round++) {
                    BitSet skipped = nested.placement.joinsBefore(target);
                    skipped.or(requireNonNull(nested.tree.skipped().get(target)));
                    skipped.clear(target);
                    nested = of(nested.placement.nesting(skipped), troubled);
                    best = nested.tree.gotos() + LEAST_SAVED <= best.tree.gotos() ? nested : best;
                }
            }
            return best;
        }

        /** Where the gotos to a node are, or else all ways into a join that gotos skip. */
        private List<Integer> sourcesOf(int node) {
            List<Integer> ways = placement.dominance.predecessorsOf(node);
            boolean isSkipped = tree.obstacles().get(node) && ways.size() <= MOST_COPIES;
            return tree.sources().getOrDefault(node, isSkipped ? ways : List.of());
        }

        /** Adds the targets of gotos, and the joins that stand in their way. */
        BitSet moreTrouble() {
            BitSet more = (BitSet) troubled.clone();
            more.or(tree.targets());
            more.or(tree.obstacles());
            return more;
        }
    }

    /** Commas in a test and a step in a loop's head read worse than their plain forms, so they must save a goto. */
    public static <B> List<Statement<B>> structure(B entry, Blocks<B> blocks) {
        BitSet none = new BitSet();
        Attempt<B> best = Attempt.of(place(entry, blocks, none), none);
        Attempt<B> latest = best;
        for (int round = 0; round < REMEDY_ROUNDS && best.tree.gotos() > 0; round++) {
            BitSet troubled = latest.moreTrouble();
            best = best.orBetter(Attempt.of(latest.placement, troubled));
            latest = Attempt.of(place(entry, blocks, troubled), troubled);
            best = best.orBetter(latest);
        }
        return best.withRepeatedTails().withNestedJoins().labelled();
    }

    private static <B> Placement<B> place(B entry, Blocks<B> blocks, BitSet troubled) {
        FlowGraph<B> graph = new FlowGraph<>(entry, blocks);
        ShortCircuits<B> circuits = new ShortCircuits<>(graph);
        circuits.join(new BitSet());
        if (!troubled.isEmpty()) {
            circuits.join(troubled);
        }
        return new Placement<>(graph, Map.of());
    }
}
