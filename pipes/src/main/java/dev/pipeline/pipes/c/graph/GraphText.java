package dev.pipeline.pipes.c.graph;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.types.CType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A graph as text, for dumps and for the passes' tests. A line is a label or a node, and a constant has its type after a colon.
 *
 * <pre>
 * b0:
 *   v0 = compare bool [ULT] p0:u32 10:u32
 *   branch v0 -> b1 b2
 * </pre>
 */
public final class GraphText {
    private final Map<Node, String> values = new HashMap<>();
    private final Map<Block, String> labels = new HashMap<>();

    private GraphText() {}

    public static List<String> of(Graph graph) {
        GraphText text = new GraphText();
        graph.blocks().forEach(block -> text.labels.put(block, "b" + text.labels.size()));
        graph.nodes().stream()
                .filter(GraphText::hasValue)
                .forEach(node -> text.values.put(node, "v" + text.values.size()));
        List<String> lines = new ArrayList<>();
        for (Block block : graph.blocks()) {
            lines.add(text.labels.get(block) + ":"
                    + (block.phis().isEmpty() ? "" : " <-" + text.labelsOf(block.predecessors())));
            for (Node node : block.all()) {
                boolean leads = node.equals(block.exit()) && !block.successors().isEmpty();
                lines.add("  " + text.line(node) + (leads ? " ->" + text.labelsOf(block.successors()) : ""));
            }
        }
        return lines;
    }

    private String line(Node node) {
        String op = node.op().name().toLowerCase(Locale.ROOT);
        return (hasValue(node)
                        ? values.get(node) + " = " + op + " " + node.type().spelling()
                        : op)
                + detailOf(node).map(detail -> " [" + detail + "]").orElse("")
                + node.inputs().stream().map(input -> " " + operand(input)).collect(Collectors.joining());
    }

    private static Optional<String> detailOf(Node node) {
        return switch (node.op()) {
            case COMPARE -> Optional.of(node.detail(Comparison.class).name());
            case GET, SET -> Optional.of(node.detail(Register.class).name());
            case LANE, FIELD, RESULT -> Optional.of(Long.toString(node.number()));
            case LOAD, STORE ->
                Optional.of("volatile")
                        .filter(unused -> node.detail(Access.class).isVolatile());
            case CALL, FUNCTION ->
                Optional.of(node.findDetail(Callee.Routine.class)
                        .map(Callee.Routine::name)
                        .orElse("asm"));
            case SWITCH ->
                Optional.of(node.detail(Block.Cases.class).values().stream()
                        .map(String::valueOf)
                        .collect(Collectors.joining(",")));
            default -> Optional.empty();
        };
    }

    private String operand(Node node) {
        return switch (node.op()) {
            case CONSTANT -> node.number() + ":" + node.type().spelling();
            case PARAMETER -> "p" + node.number() + ":" + node.type().spelling();
            case ADDRESS -> "@" + Addresses.digits(node.number());
            case SLOT -> values.computeIfAbsent(node, unused -> "slot" + values.size());
            case JUNK, TEXT ->
                node.op().name().toLowerCase(Locale.ROOT) + ":" + node.type().spelling();
            default -> values.getOrDefault(node, "?");
        };
    }

    private String labelsOf(List<Block> blocks) {
        return blocks.stream().map(block -> " " + labels.get(block)).collect(Collectors.joining());
    }

    private static boolean hasValue(Node node) {
        return !(node.type() instanceof CType.None);
    }
}
