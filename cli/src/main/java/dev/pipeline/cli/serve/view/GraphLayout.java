package dev.pipeline.cli.serve.view;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.pipeline.cli.serve.state.Refusal;
import dev.pipeline.containers.graph.DepthFirst;
import dev.pipeline.containers.graph.Digraph;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.elk.alg.layered.LayeredLayoutProvider;
import org.eclipse.elk.alg.layered.options.FixedAlignment;
import org.eclipse.elk.alg.layered.options.GreedySwitchType;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.core.data.LayoutMetaDataService;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.util.NullElkProgressMonitor;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkEdgeSection;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.util.ElkGraphUtil;

/** Lays graphs out in layers, with ELK, and remembers the recent ones. */
public final class GraphLayout {
    private static final int MOST_EDGES = 4000;

    /** Above this, fewer crossings are not worth the wait. */
    private static final int MOST_EDGES_WITH_CARE = 300;

    private static final int EDGES_REMEMBERED = 50_000;

    /** ELK recurses along paths. */
    private static final long STACK_BYTES = 256L << 20;

    private final Cache<Sketch, Drawing> recent = Caffeine.newBuilder()
            .maximumWeight(EDGES_REMEMBERED)
            .weigher((Sketch sketch, Drawing drawing) ->
                    sketch.lines().size() + sketch.shapes().size())
            .executor(Runnable::run)
            .build();

    public Drawing draw(Sketch sketch) {
        if (sketch.lines().size() > MOST_EDGES) {
            throw new Refusal(
                    Refusal.UNPROCESSABLE,
                    "the graph has " + sketch.lines().size() + " edges, and at most " + MOST_EDGES
                            + " are drawn\n  choose a stage that is text");
        }
        return recent.get(
                sketch,
                missing -> CompletableFuture.supplyAsync(() -> layOut(missing), work -> {
                            Thread thread = new Thread(null, work, "pipeline-layout", STACK_BYTES);
                            thread.setDaemon(true);
                            thread.start();
                        })
                        .join());
    }

    private static Drawing layOut(Sketch sketch) {
        ElkNode graph = emptyGraph(sketch.lines().size());
        List<ElkNode> nodes = new ArrayList<>();
        for (Sketch.Shape shape : sketch.shapes()) {
            ElkNode node = ElkGraphUtil.createNode(graph);
            node.setDimensions(shape.width(), shape.height());
            nodes.add(node);
        }
        Set<Integer> backward = backEdges(sketch);
        List<ElkEdge> edges = new ArrayList<>();
        for (Sketch.Line line : sketch.lines()) {
            ElkNode from = nodes.get(line.from());
            ElkNode to = nodes.get(line.to());
            edges.add(
                    backward.contains(edges.size())
                            ? ElkGraphUtil.createSimpleEdge(to, from)
                            : ElkGraphUtil.createSimpleEdge(from, to));
        }
        new LayeredLayoutProvider().layout(graph, new NullElkProgressMonitor());

        List<Drawing.Box> boxes = new ArrayList<>();
        for (Sketch.Shape shape : sketch.shapes()) {
            ElkNode node = nodes.get(boxes.size());
            boxes.add(new Drawing.Box(
                    pixels(node.getX()),
                    pixels(node.getY()),
                    shape.width(),
                    shape.height(),
                    shape.first(),
                    shape.count()));
        }
        List<Drawing.Arrow> arrows = new ArrayList<>();
        for (Sketch.Line line : sketch.lines()) {
            List<List<Integer>> points =
                    points(edges.get(arrows.size()).getSections().get(0));
            if (backward.contains(arrows.size())) {
                Collections.reverse(points);
            }
            arrows.add(new Drawing.Arrow(
                    line.from(),
                    line.to(),
                    line.sort(),
                    points.stream().flatMap(List::stream).toList()));
        }
        return new Drawing(pixels(graph.getWidth()), pixels(graph.getHeight()), boxes, arrows);
    }

    /** The places of the edges that close a cycle. Turned round, they leave the entry on top and loop heads above bodies. */
    private static Set<Integer> backEdges(Sketch sketch) {
        List<List<Integer>> successors = Stream.<List<Integer>>generate(ArrayList::new)
                .limit(sketch.shapes().size())
                .toList();
        sketch.lines().forEach(line -> successors.get(line.from()).add(line.to()));
        DepthFirst walk = new DepthFirst(
                new Digraph(successors),
                IntStream.range(0, successors.size()).boxed().toList());
        return IntStream.range(0, sketch.lines().size())
                .filter(i -> walk.isAncestor(
                        sketch.lines().get(i).to(), sketch.lines().get(i).from()))
                .boxed()
                .collect(Collectors.toSet());
    }

    private static ElkNode emptyGraph(int edges) {
        // It registers how to copy the options' default values.
        LayoutMetaDataService.getInstance();
        ElkNode graph = ElkGraphUtil.createGraph();
        graph.setProperty(LayeredOptions.DIRECTION, Direction.DOWN);
        graph.setProperty(LayeredOptions.NODE_PLACEMENT_BK_FIXED_ALIGNMENT, FixedAlignment.BALANCED);
        graph.setProperty(LayeredOptions.SPACING_NODE_NODE, 28.0);
        graph.setProperty(LayeredOptions.SPACING_NODE_NODE_BETWEEN_LAYERS, 26.0);
        graph.setProperty(LayeredOptions.SPACING_EDGE_NODE_BETWEEN_LAYERS, 14.0);
        graph.setProperty(LayeredOptions.SPACING_EDGE_EDGE_BETWEEN_LAYERS, 6.0);
        graph.setProperty(LayeredOptions.SPACING_EDGE_EDGE, 7.0);
        if (edges > MOST_EDGES_WITH_CARE) {
            graph.setProperty(LayeredOptions.THOROUGHNESS, 1);
            graph.setProperty(LayeredOptions.CROSSING_MINIMIZATION_GREEDY_SWITCH_TYPE, GreedySwitchType.OFF);
        }
        return graph;
    }

    private static List<List<Integer>> points(ElkEdgeSection route) {
        List<List<Integer>> points = new ArrayList<>();
        points.add(List.of(pixels(route.getStartX()), pixels(route.getStartY())));
        route.getBendPoints().forEach(bend -> points.add(List.of(pixels(bend.getX()), pixels(bend.getY()))));
        points.add(List.of(pixels(route.getEndX()), pixels(route.getEndY())));
        return points;
    }

    private static int pixels(double exact) {
        return (int) Math.round(exact);
    }

    /** A graph that has been laid out, in pixels. The boxes are in the order of its nodes. */
    public record Drawing(int width, int height, List<Box> boxes, List<Arrow> arrows) {
        /** In a view it holds the lines from {@code first} on, {@code count} of them. */
        record Box(int x, int y, int width, int height, int first, int count) {}

        /** The points are x and y in turn. */
        record Arrow(int from, int to, String sort, List<Integer> points) {}
    }

    /** A graph that is yet to be laid out. Node 0 comes out on top. */
    public record Sketch(List<Sketch.Shape> shapes, List<Sketch.Line> lines) {
        /** As in the page's style sheet. */
        private static final double CHARACTER_WIDTH = 7.25;

        private static final int LINE_HEIGHT = 18;
        private static final int PADDING = 10;
        private static final int MOST_CHARACTERS = 72;

        /** A node, which in a view holds some of its lines. */
        public record Shape(int width, int height, int first, int count) {
            /** For the lines from {@code first} to the last. Widths go in steps, so that most renames change no layout. */
            static Shape around(List<View.Line> text, int first) {
                int longest = text.subList(first, text.size()).stream()
                        .mapToInt(View.Line::width)
                        .max()
                        .orElse(0);
                int characters = Math.min(MOST_CHARACTERS, (longest + 3) / 4 * 4);
                int count = text.size() - first;
                return new Shape(
                        (int) (characters * CHARACTER_WIDTH) + 2 * PADDING,
                        count * LINE_HEIGHT + PADDING,
                        first,
                        count);
            }
        }

        /** An edge, whose sort decides how the page draws it. */
        public record Line(int from, int to, String sort) {}
    }
}
