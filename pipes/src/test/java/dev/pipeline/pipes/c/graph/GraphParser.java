package dev.pipeline.pipes.c.graph;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads what {@link GraphText} writes. It folds nothing, so a case shows a pass exactly the graph that it spells. */
public final class GraphParser {
    private static final Pattern NODE =
            Pattern.compile("(?:(v\\d+) = (\\w+) (\\w+)|(\\w+))(?: \\[(\\S*)])?((?: (?!->)\\S+)*)(?: ->(.*))?");

    private final Graph graph = new Graph();
    private final Map<String, Block> blocks = new HashMap<>();
    private final Map<String, Node> values = new HashMap<>();

    /** Inputs and edges may name what comes later. */
    private final List<Runnable> links = new ArrayList<>();

    private GraphParser() {}

    public static Graph parse(String text) {
        GraphParser parser = new GraphParser();
        Block block = null;
        for (String line : text.lines()
                .filter(each -> !each.isBlank() && !each.startsWith("#"))
                .toList()) {
            if (line.startsWith(" ")) {
                parser.node(block, line.strip());
            } else {
                block = parser.block(line.substring(0, line.indexOf(':')));
                parser.graph.blocks().add(block);
                block.predecessors()
                        .addAll(words(line.replaceFirst("^\\w+:( <-)?", "")).stream()
                                .map(parser::block)
                                .toList());
            }
        }
        parser.links.forEach(Runnable::run);
        return parser.graph;
    }

    private void node(Block block, String line) {
        Matcher parts = NODE.matcher(line);
        assertThat(parts.matches()).as(line).isTrue();
        Op op = Op.valueOf(
                Objects.requireNonNullElse(parts.group(2), parts.group(4)).toUpperCase(Locale.ROOT));
        Builder build = new Builder(graph, block);
        Node node = op.compareTo(Op.JUMP) >= 0
                ? build.exit(op, List.of())
                : build.draft(op, type(parts.group(3)), List.of());
        if (op.compareTo(Op.JUMP) < 0) {
            (op == Op.PHI ? block.phis() : block.nodes()).add(node);
        }
        values.put(parts.group(1), node);
        links.add(() -> {
            words(parts.group(6)).forEach(word -> node.inputs().add(operand(build, word)));
            detail(node, parts.group(5));
            for (String label : words(Objects.requireNonNullElse(parts.group(7), ""))) {
                block.successors().add(block(label));
                if (!block(label).predecessors().contains(block)) {
                    block(label).predecessors().add(block);
                }
            }
        });
    }

    private static void detail(Node node, String text) {
        switch (node.op()) {
            case COMPARE -> node.withDetail(Comparison.valueOf(text));
            case GET, SET ->
                node.withDetail(new Register(
                        text, node.is(Op.GET) ? node.type() : node.input(0).type()));
            case LANE, RESULT -> node.withNumber(Long.parseLong(text));
            case LOAD, STORE -> node.withDetail(new Access(text != null, false, 0));
            case CALL, FUNCTION ->
                node.withDetail(Callee.Routine.builtin(
                        text, node.inputs().stream().map(Node::type).toList(), node.type()));
            case SWITCH ->
                node.withDetail(new Block.Cases(
                        Stream.of(text.split(",", -1)).map(Long::valueOf).toList()));
            default -> {}
        }
    }

    private Node operand(Builder build, String word) {
        String[] sides = word.split(":", -1);
        if (word.startsWith("p")) {
            return values.computeIfAbsent(
                    sides[0], name -> graph.addParameter(type(sides[1])).withNumber(Long.parseLong(name.substring(1))));
        } else if (word.startsWith("slot")) {
            return values.computeIfAbsent(word, name -> build.draft(Op.SLOT, CType.unsigned(64), List.of()));
        } else if (sides.length == 1) {
            return word.startsWith("@")
                    ? build.address(Long.parseLong(word.substring(1), 16))
                    : requireNonNull(values.get(word), word);
        }
        return sides[0].equals("junk")
                ? build.junk(type(sides[1]))
                : build.constant(type(sides[1]), Long.parseLong(sides[0]));
    }

    private static CType type(String spelling) {
        if (spelling == null || spelling.equals("bool")) {
            return spelling == null ? Basic.NONE : Basic.BOOL;
        }
        int bits = Integer.parseInt(spelling.substring(1));
        return spelling.startsWith("f") ? new CType.Real(bits) : CType.unsigned(bits);
    }

    private Block block(String label) {
        return blocks.computeIfAbsent(label, unused -> new Block());
    }

    private static List<String> words(String text) {
        return Stream.of(text.split(" ", -1)).filter(word -> !word.isEmpty()).toList();
    }
}
