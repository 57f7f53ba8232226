package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.arch.Placement;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.program.Program;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives a call of an unknown function the result that its caller uses. */
final class UnknownResults {
    private UnknownResults() {}

    static void settle(Graph graph, Program program) {
        if (graph.nodes().stream().noneMatch(node -> node.calls(Callee.Trait.UNKNOWN_RESULTS))) {
            return;
        }
        int[] needed = DemandedBits.neededIn(graph);
        List<List<Node>> users = graph.users();
        Map<Node, Node> settled = new HashMap<>();
        boolean mixesSorts = program.architecture().convention().aggregates() == Placement.Aggregates.BY_WORD;
        graph.rewrite((build, node) -> {
            if (!node.calls(Callee.Trait.UNKNOWN_RESULTS)) {
                return settled.getOrDefault(node, node);
            }
            List<Node> all = users.get(node.id());
            // The results come in pairs of one sort, and the second of a pair is only given with the first.
            List<Node> wanted = all.stream()
                    .filter(each -> needed[each.id()] > 0
                            || (each.number() % 2 == 0
                                    && needed[all.get((int) each.number() + 1).id()] > 0))
                    .toList();
            boolean isInteger = isInteger(node, wanted, users);
            List<Node> used = wanted.stream()
                    .filter(each -> mixesSorts || (each.type() instanceof CType.Vector) != isInteger)
                    .limit(2)
                    .toList();
            List<CType> types = used.stream()
                    .map(each -> each.type() instanceof CType.Vector
                            ? (used.size() > 1 ? Basic.F64 : DemandedBits.narrowed(each.type(), needed[each.id()]))
                            : Basic.I64)
                    .toList();
            CType result = types.size() > 1
                    ? program.types().tupleOf(types)
                    : types.stream().findFirst().orElse(Basic.I64);
            Node call = build.call(node.detail(Callee.Routine.class).returning(result), node.inputs());
            all.forEach(each -> settled.put(each, build.junk(each.type())));
            for (int i = 0; i < used.size(); i++) {
                Node part = used.size() == 1
                        ? call
                        : build.field(call, program.types().structOf(result).orElseThrow(), i);
                settled.put(used.get(i), build.fitted(part, used.get(i).type()));
            }
            return call;
        });
        Simplification.apply(graph);
    }

    /** Where a result cannot be of both sorts, being handed to another unknown function is the weakest sign of which it is. */
    private static boolean isInteger(Node call, List<Node> wanted, List<List<Node>> users) {
        Comparator<Node> bySign = Comparator.<Node, Boolean>comparing(result ->
                        !users.get(result.id()).stream().allMatch(user -> user.calls(Callee.Trait.UNKNOWN_RESULTS)))
                .thenComparing(result -> (result.type() instanceof CType.Vector) != call.calls(Callee.Trait.INDIRECT));
        return wanted.stream()
                .max(bySign)
                .filter(result -> result.type() instanceof CType.Vector)
                .isEmpty();
    }
}
