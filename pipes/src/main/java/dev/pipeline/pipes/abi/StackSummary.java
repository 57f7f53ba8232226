package dev.pipeline.pipes.abi;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.cfg.Block;
import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.ModelFunction;
import dev.pipeline.containers.model.StackArguments;
import dev.pipeline.pipes.arch.CallingConvention;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiPredicate;

/**
 * What a function takes from its caller's stack by itself, and the functions that it hands that stack to by a tail call.
 *
 * @param own with the unknown arguments of an indirect tail call
 */
record StackSummary(
        StackArguments own,
        List<Long> localHeirs,
        List<String> importedHeirs,
        boolean callsIndirectly,
        boolean usesArgumentArea) {
    static final StackSummary UNKNOWN = new StackSummary(StackArguments.UNKNOWN, List.of(), List.of(), true, false);

    private static final StackArguments EXPOSED = new StackArguments(0, true, false, true);

    StackSummary exposed() {
        return new StackSummary(own.join(EXPOSED), localHeirs, importedHeirs, callsIndirectly, usesArgumentArea);
    }

    /** Takes a test for a variadic call that is known to leave argument registers unused, and so passes nothing else. */
    static StackSummary of(
            Cfg cfg, StackArguments scanned, boolean usesArgumentArea, BiPredicate<Callee, Long> leavesRegisters) {
        StackArguments own = scanned;
        SortedSet<Long> local = new TreeSet<>();
        SortedSet<String> imported = new TreeSet<>();
        for (Block block : cfg.blocks().values()) {
            for (Edge edge : block.exit().edges()) {
                if (!(edge instanceof Edge.TailCall call)) {
                    continue;
                }
                if (call.callee() instanceof Callee.Local callee) {
                    local.add(callee.entry());
                } else if (call.callee() instanceof Callee.Imported callee) {
                    if (!leavesRegisters.test(callee, block.last())) {
                        imported.add(callee.name());
                    }
                } else {
                    own = own.join(StackArguments.UNKNOWN);
                }
            }
        }
        return new StackSummary(
                own,
                List.copyOf(local),
                List.copyOf(imported),
                cfg.edges().anyMatch(edge -> edge.called().orElse(null) instanceof Callee.Indirect),
                usesArgumentArea);
    }

    /** Each function's stack arguments, with its heirs'. The user's figure bounds them. */
    static Map<Long, StackArguments> solve(
            Model model, Map<Long, StackSummary> summaries, Map<Long, Long> stated, CallingConvention convention) {
        Map<Long, StackArguments> taken = solve(model, summaries, stated, convention, StackArguments.NONE);
        // Only a caller with an explicit stack pushes a return address that a callee behind a pointer can find.
        boolean isRead = model.functions().values().stream()
                .anyMatch(function -> function.pointedTo()
                        && function.entry() != model.entryPoint()
                        && requireNonNull(taken.get(function.entry())).readsReturnAddress());
        return isRead ? solve(model, summaries, stated, convention, new StackArguments(0, false, true, true)) : taken;
    }

    private static Map<Long, StackArguments> solve(
            Model model,
            Map<Long, StackSummary> summaries,
            Map<Long, Long> stated,
            CallingConvention convention,
            StackArguments ofIndirectCallers) {
        Map<Long, StackArguments> taken = new HashMap<>();
        Map<Long, List<ModelFunction>> handingTo = new HashMap<>();
        for (ModelFunction function : model.functions().values()) {
            StackSummary stack = summaries.getOrDefault(function.entry(), UNKNOWN);
            StackArguments arguments = stack.callsIndirectly ? stack.own.join(ofIndirectCallers) : stack.own;
            // The kernel leaves the arguments and the environment where a return address would be.
            arguments = function.entry() == model.entryPoint() ? arguments.join(EXPOSED) : arguments;
            for (String name : stack.importedHeirs) {
                arguments = arguments.join(convention
                        .prototypeOf(requireNonNull(model.imports().get(name)))
                        .stackArguments());
            }
            taken.put(function.entry(), asStated(stated, function, arguments));
            stack.localHeirs.forEach(heir ->
                    handingTo.computeIfAbsent(heir, unused -> new ArrayList<>()).add(function));
        }
        Deque<Long> grown = new ArrayDeque<>(handingTo.keySet());
        while (!grown.isEmpty()) {
            long heir = grown.pop();
            for (ModelFunction function : handingTo.getOrDefault(heir, List.of())) {
                StackArguments before = requireNonNull(taken.get(function.entry()));
                StackArguments after =
                        asStated(stated, function, before.join(taken.getOrDefault(heir, StackArguments.UNKNOWN)));
                if (!after.equals(before)) {
                    taken.put(function.entry(), after);
                    grown.push(function.entry());
                }
            }
        }
        return taken;
    }

    private static StackArguments asStated(Map<Long, Long> stated, ModelFunction function, StackArguments found) {
        return Optional.ofNullable(stated.get(function.entry()))
                .map(bytes -> new StackArguments(bytes, false, found.readsReturnAddress(), found.exposed()))
                .orElse(found);
    }
}
