package dev.pipeline.pipes.c.passes;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.types.Basic;
import dev.pipeline.pipes.arch.CallingConvention;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.program.Program;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds where a variadic function fills a {@code va_list} of its own, and makes that a {@code va_start}. The address of the stack
 * arguments marks the place: the convention says in which field of the list that is stored.
 */
final class VariableArguments {
    private final Graph graph;
    private final CallingConvention convention;
    private final List<CallingConvention.SaveArea> areas;
    private final long size;

    /** The call that fills the list from which the unnamed arguments are read until then. */
    private final Node start;

    private final Node ours;

    private VariableArguments(Graph graph, Program program, Node start) {
        this.graph = graph;
        this.start = start;
        convention = program.architecture().convention();
        areas = Stream.of(convention.listIntegers(), convention.listVectors())
                .flatMap(Optional::stream)
                .toList();
        size = program.types().sizeOf(Basic.VARIABLE_ARGUMENTS);
        ours = start.input(0);
    }

    static void find(Graph graph, Program program) {
        graph.entry().nodes().stream()
                .filter(node -> node.findDetail(Callee.Routine.class)
                        .filter(routine -> routine.libraryName().equals("va_start"))
                        .isPresent())
                .findFirst()
                .map(start -> new VariableArguments(graph, program, start))
                .filter(found -> !found.areas.isEmpty())
                .ifPresent(VariableArguments::replaceFills);
    }

    private void replaceFills() {
        List<Node> stores = graph.nodes().stream()
                .filter(node -> node.is(Op.STORE) && node.input(0).base().is(Op.SLOT))
                .toList();
        CallingConvention.SaveArea integers = areas.get(0);
        long named = firstSaved(integers)
                .orElse(integers.distance()
                        + (long) Long.BYTES * convention.integers().size());
        Set<Node> spent = new HashSet<>();
        Set<Node> marks = new HashSet<>();
        Map<CallingConvention.SaveArea, Set<Node>> pointers = new LinkedHashMap<>();
        for (Node mark : stores.stream()
                .filter(store -> isRead(store.input(1), convention.listStack()))
                .toList()) {
            long list = mark.input(0).offset() - convention.listStack();
            Map<Long, Node> fields = new HashMap<>();
            stores.stream()
                    .filter(each -> each.block().equals(mark.block())
                            && each.input(0).base().equals(mark.input(0).base()))
                    .filter(each ->
                            each.input(0).offset() >= list && each.input(0).offset() < list + size)
                    .forEach(each -> fields.merge(each.input(0).offset() - list, each, (first, second) -> mark));
            if (isFilled(fields, mark, named)) {
                spent.addAll(fields.values());
                marks.add(mark);
                areas.forEach(area -> pointers.computeIfAbsent(area, unused -> new LinkedHashSet<>())
                        .add(requireNonNull(fields.get((long) area.field())).input(1)));
            }
        }
        graph.rewrite((build, node) -> marks.contains(node)
                ? build.call(
                        start.detail(Callee.Routine.class), List.of(build.plus(node.input(0), -convention.listStack())))
                : node);
        drop(spent::contains);
        if (!marks.isEmpty()
                && pointers.entrySet().stream()
                        .noneMatch(
                                each -> each.getValue().stream().anyMatch(pointer -> isUsed(each.getKey(), pointer)))) {
            drop(node -> areas.stream().anyMatch(area -> isSave(node, area)));
        }
        if (graph.users().get(ours.id()).size() == 1) {
            drop(start::equals);
        }
    }

    /** Whether the stores, by their offsets, leave a list as {@code va_start} would after the parameters that are shown. */
    private boolean isFilled(Map<Long, Node> fields, Node mark, long named) {
        Set<Long> pointers = areas.stream().map(area -> (long) area.field()).collect(Collectors.toSet());
        Node count = fields.get((long) convention.listCounts());
        return fields.keySet().containsAll(pointers)
                && count != null
                && (int) count.input(1).number() == named
                && fields.entrySet().stream()
                        .allMatch(field -> field.getKey() == convention.listStack()
                                || (!field.getValue().equals(mark)
                                        && (pointers.contains(field.getKey())
                                                ? field.getValue()
                                                                .input(1)
                                                                .base()
                                                                .is(Op.SLOT)
                                                        || isRead(
                                                                field.getValue()
                                                                        .input(1)
                                                                        .base(),
                                                                convention.listStack())
                                                : field.getValue().input(1).is(Op.CONSTANT))));
    }

    /** Whether the function reads the saved registers without asking its list where they are. */
    private boolean isUsed(CallingConvention.SaveArea area, Node pointer) {
        long bytes = area.equals(areas.get(0))
                ? (long) Long.BYTES * convention.integers().size()
                : 2L * Long.BYTES * convention.vectors().size();
        return graph.nodes().stream()
                .filter(node -> isSave(node, area))
                .map(node -> node.input(0))
                .min(Comparator.comparingLong(Node::offset))
                .stream()
                .anyMatch(first -> graph.nodes().stream()
                        .filter(node -> areas.stream().noneMatch(each -> isSave(node, each))
                                && node.base().equals(node))
                        .anyMatch(node -> node.inputs().stream()
                                .anyMatch(input -> input.base().equals(first.base())
                                        && input.offset()
                                                >= (isPlainUse(node, input)
                                                                || !pointer.base()
                                                                        .equals(first.base())
                                                        ? first.offset()
                                                        : Math.min(pointer.offset(), first.offset()))
                                        && input.offset()
                                                < first.offset()
                                                        - firstSaved(area).orElseThrow()
                                                        + area.distance()
                                                        + bytes)));
    }

    private static boolean isPlainUse(Node user, Node address) {
        return user.is(Op.CALL)
                || user.is(Op.LOAD)
                || (user.is(Op.STORE) && !user.input(1).equals(address));
    }

    /** The offset from our list's pointer of the first register of a sort that the function saves. */
    private OptionalLong firstSaved(CallingConvention.SaveArea area) {
        return graph.nodes().stream()
                .filter(node -> isSave(node, area))
                .mapToLong(node -> node.input(1).input(0).offset())
                .min();
    }

    private boolean isSave(Node node, CallingConvention.SaveArea area) {
        return node.is(Op.STORE)
                && node.input(1).is(Op.LOAD)
                && isRead(node.input(1).input(0).base(), area.field())
                && node.input(1).bits() == (area.equals(areas.get(0)) ? Long.SIZE : 2 * Long.SIZE);
    }

    private boolean isRead(Node value, long field) {
        return value.is(Op.LOAD)
                && value.input(0).base().equals(ours)
                && value.input(0).offset() == field;
    }

    private void drop(Predicate<Node> test) {
        graph.blocks().forEach(block -> block.nodes().removeIf(test));
        graph.removeDead();
    }
}
