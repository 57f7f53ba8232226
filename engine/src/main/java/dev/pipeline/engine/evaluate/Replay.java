package dev.pipeline.engine.evaluate;

import dev.pipeline.engine.Selector;
import dev.pipeline.engine.graph.Demands;
import dev.pipeline.engine.graph.Scope;
import dev.pipeline.engine.graph.TargetNode;
import dev.pipeline.engine.graph.TargetValue;
import dev.pipeline.engine.trace.Mark;
import dev.pipeline.engine.trace.Trace;
import dev.pipeline.engine.trace.Trace.Read;
import java.util.ArrayList;
import java.util.List;

/**
 * Checks whether a trace still holds. It repeats the reads in their order and stops at the first that differs. Up to
 * there the pass, being pure, would make the same reads, so nothing is computed that the pass would not ask for.
 */
public record Replay(Scope scope, Demands demands) {
    public boolean holds(Trace trace) {
        for (Read read : trace.reads()) {
            boolean same = read instanceof Read.Part part ? holds(part) : holds((Read.Whole) read);
            if (!same) {
                return false;
            }
        }
        return true;
    }

    private boolean holds(Read.Whole whole) {
        List<Read.Seen> targets = whole.targets();
        List<TargetNode> nodes = new ArrayList<>(targets.size());
        for (Read.Seen target : targets) {
            nodes.add(scope.node(target));
        }
        demands.settleAll(nodes);
        for (int i = 0; i < nodes.size(); i++) {
            if (!nodes.get(i).mark().matches(targets.get(i).mark())) {
                return false;
            }
        }
        return true;
    }

    public boolean holds(Read.Part part) {
        TargetNode node = demands.settle(scope.node(part.target()));
        return node.mark().matches(part.target().mark())
                || hasPart(node, part.selector(), part.argument(), part.mark(), demands);
    }

    /** Whether a target whose value has changed still has a part with this mark. */
    static boolean hasPart(TargetNode node, String selector, String argument, Mark mark, Demands demands) {
        Mark known = node.parts(selector).get(argument);
        if (known != null) {
            return known.matches(mark);
        }
        TargetValue value = demands.load(node);
        return value != null && selectsAlike(value, node.producer.selector(selector), argument, mark);
    }

    private static <V, R> boolean selectsAlike(TargetValue value, Selector<V, R> selector, String argument, Mark mark) {
        try {
            R selected = selector.select().apply(value.decoded(), argument);
            return value.markOf(selector, argument, selected).matches(mark);
        } catch (RuntimeException e) {
            // The pass meets the same exception, and decides what it means.
            return false;
        }
    }
}
