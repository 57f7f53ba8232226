package dev.pipeline.pipes.c.passes;

import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Finds where a variadic function fills a {@code va_list} of its own, and makes that a {@code va_start}. The address of the stack arguments marks the place: it is stored in the list's second word. */
final class VariableArguments {
    private static final int OVERFLOW_AREA = 8;
    private static final int SAVE_AREA = 16;
    private static final int SAVED_BYTES = 176;

    private VariableArguments() {}

    static void find(Graph graph) {
        Optional<Node> start = graph.entry().nodes().stream()
                .filter(node -> node.findDetail(Callee.Routine.class)
                        .filter(routine -> routine.libraryName().equals("va_start"))
                        .isPresent())
                .findFirst();
        if (start.isEmpty()) {
            return;
        }
        Node ours = start.get().input(0);
        List<Node> stores = graph.nodes().stream()
                .filter(node -> node.is(Op.STORE) && node.input(0).base().is(Op.SLOT))
                .toList();
        Set<Node> spent = new HashSet<>();
        Set<Node> marks = new HashSet<>();
        List<Node> areas = new ArrayList<>();
        for (Node mark : stores) {
            if (isRead(mark.input(1), ours, OVERFLOW_AREA)) {
                long list = mark.input(0).offset() - OVERFLOW_AREA;
                List<Node> parts = stores.stream()
                        .filter(each -> each.block().equals(mark.block())
                                && each.input(0).base().equals(mark.input(0).base())
                                && each.input(0).offset() >= list
                                && each.input(0).offset() <= list + SAVE_AREA)
                        .toList();
                List<Node> counts = parts.stream()
                        .filter(each -> each.input(0).offset() < list + OVERFLOW_AREA)
                        .toList();
                Optional<Node> area = parts.stream()
                        .filter(each -> each.input(0).offset() == list + SAVE_AREA
                                && each.input(1).base().is(Op.SLOT))
                        .map(each -> each.input(1))
                        .findFirst();
                long named = stores.stream()
                        .map(each -> each.input(1))
                        .filter(value ->
                                value.is(Op.LOAD) && isRead(value.input(0).base(), ours, SAVE_AREA))
                        .mapToLong(value -> value.input(0).offset())
                        .min()
                        .orElse(-1);
                if (area.isPresent()
                        && counts.stream().allMatch(each -> each.input(1).is(Op.CONSTANT))
                        && counts.stream()
                                .anyMatch(each -> each.input(0).offset() == list
                                        && (int) each.input(1).number() == named)
                        && parts.size() == counts.size() + 2) {
                    spent.addAll(parts);
                    marks.add(mark);
                    areas.add(area.get());
                }
            }
        }
        graph.rewrite((build, node) -> marks.contains(node)
                ? build.call(
                        start.get().detail(Callee.Routine.class), List.of(build.plus(node.input(0), -OVERFLOW_AREA)))
                : node);
        drop(graph, spent::contains);
        areas.forEach(area -> dropSaves(graph, area, ours));
        if (graph.users().get(ours.id()).size() == 1) {
            drop(graph, start.get()::equals);
        }
    }

    /** Unless the function reads the saved registers without asking its list where they are. */
    private static void dropSaves(Graph graph, Node area, Node ours) {
        Predicate<Node> saves = node -> node.is(Op.STORE)
                && node.input(1).is(Op.LOAD)
                && isRead(node.input(1).input(0).base(), ours, SAVE_AREA);
        long first = area.offset()
                + graph.nodes().stream()
                        .filter(saves)
                        .mapToLong(node -> node.input(1).input(0).offset())
                        .min()
                        .orElse(0);
        boolean isUsed = graph.nodes().stream()
                .filter(node -> !saves.test(node) && node.base().equals(node))
                .anyMatch(node -> node.inputs().stream()
                        .anyMatch(input -> input.base().equals(area.base())
                                && input.offset()
                                        >= (node.is(Op.CALL)
                                                        || node.is(Op.LOAD)
                                                        || (node.is(Op.STORE)
                                                                && !node.input(1)
                                                                        .equals(input))
                                                ? first
                                                : area.offset())
                                && input.offset() < area.offset() + SAVED_BYTES));
        if (!isUsed) {
            drop(graph, saves);
        }
    }

    private static boolean isRead(Node value, Node list, long offset) {
        return value.is(Op.LOAD)
                && value.input(0).base().equals(list)
                && value.input(0).offset() == offset;
    }

    private static void drop(Graph graph, Predicate<Node> test) {
        graph.blocks().forEach(block -> block.nodes().removeIf(test));
        graph.removeDead();
    }
}
