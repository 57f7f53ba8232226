package dev.pipeline.pipes.c.passes;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.program.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Makes one statement of a test that only leads to a failure, which otherwise breaks up expressions and needs gotos. */
public final class Checks {
    private static final Map<String, String> MACROS =
            Map.of("__stack_chk_fail", "CHECK_STACK", "helper_divide_error", "CHECK_DIVISION");

    private Checks() {}

    public static void fold(Graph graph) {
        for (Block failure : List.copyOf(graph.blocks())) {
            Optional<Callee.Routine> call = failureCalledBy(failure);
            if (call.isPresent() && !failure.predecessors().isEmpty()) {
                failure.predecessors().removeIf(test -> fold(graph, test, failure, call.get()));
                if (failure.predecessors().isEmpty()) {
                    graph.blocks().remove(failure);
                }
            }
        }
    }

    /** The source had no such test. A division in C faults by itself. */
    public static void drop(Graph graph, Program program) {
        Set<Long> returns = program.cfgOf(program.entry()).blocks().values().stream()
                .filter(block -> block.exit().edges().stream().anyMatch(Edge.Return.class::isInstance))
                .map(block -> block.last())
                .collect(Collectors.toSet());
        for (Block failure : graph.blocks()) {
            Optional<Node> first = failure.nodes().stream()
                    .filter(node -> node.is(Op.CALL))
                    .findFirst()
                    .filter(call -> failure.exit().is(Op.END) || call.calls(Callee.Trait.GUARDED));
            Optional<Callee.Routine> called = first.flatMap(node -> node.findDetail(Callee.Routine.class));
            // The frame is a variable here, so its distance from the caller's stack says nothing.
            boolean isOfHeight =
                    called.filter(callee -> callee.name().equals(Callee.STOP)).isPresent()
                            && returns.contains(first.orElseThrow().address());
            if (isOfHeight
                    || called.filter(callee ->
                                    MACROS.containsKey(callee.name()) || MACROS.containsKey(callee.libraryName()))
                            .isPresent()) {
                if (isOfHeight) {
                    program.guess("it returns with the stack at the height that it had");
                } else if (failure.nodes().stream()
                        .anyMatch(node -> node.findDetail(Callee.Routine.class)
                                .flatMap(Callee.Routine::source)
                                .isPresent())) {
                    program.guess("no buffer overflows, which the original checks");
                }
                avoid(graph, failure);
            }
        }
        Simplification.apply(graph);
    }

    /** A compiler may store registers on the way to the failure, for the sake of its unwind table. */
    private static void avoid(Graph graph, Block failure) {
        for (Block test : failure.predecessors()) {
            if (test.exit().is(Op.BRANCH)) {
                int away = test.successors().get(0).equals(failure) ? 0 : 1;
                test.exit().inputs().set(0, new Builder(graph, test).constant(Basic.BOOL, away));
            } else if (test.exit().is(Op.JUMP) && test.nodes().stream().noneMatch(node -> node.is(Op.CALL))) {
                avoid(graph, test);
            }
        }
    }

    private static Optional<Callee.Routine> failureCalledBy(Block block) {
        boolean isOneCall = block.exit().is(Op.END)
                && block.phis().isEmpty()
                && block.nodes().size() == 1;
        return isOneCall && block.nodes().get(0).inputs().isEmpty()
                ? block.nodes()
                        .get(0)
                        .findDetail(Callee.Routine.class)
                        .filter(callee -> MACROS.containsKey(callee.name()))
                : Optional.empty();
    }

    /** Tells whether the block no longer leads to the failure. */
    private static boolean fold(Graph graph, Block test, Block failure, Callee.Routine fail) {
        if (!test.exit().is(Op.BRANCH)
                || test.successors().get(0).equals(test.successors().get(1))) {
            return false;
        }
        Builder build = new Builder(graph, test).from(test.exit().address());
        Node taken = test.exit().input(0);
        Node intact = test.successors().get(0).equals(failure)
                ? build.make(Op.XOR, Basic.BOOL, taken, build.constant(Basic.BOOL, 1))
                : taken;
        String macro = requireNonNull(MACROS.get(fail.name()));
        List<CFunction.Declaration> declarations = new ArrayList<>(fail.declarations());
        declarations.add(new CFunction.Declaration(
                CFunction.Section.HELPERS,
                "#define " + macro + "(holds) ((holds) ? (void)0 : (" + fail.name() + "(), __builtin_trap()))\n"));
        build.call(new Callee.Routine(macro, List.of(Basic.BOOL), Basic.NONE, Set.of(), declarations), List.of(intact));
        build.exit(Op.JUMP, List.of());
        test.successors().remove(failure);
        return true;
    }
}
