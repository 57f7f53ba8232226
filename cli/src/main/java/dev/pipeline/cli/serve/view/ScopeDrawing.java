package dev.pipeline.cli.serve.view;

import dev.pipeline.cli.serve.state.Notes;
import dev.pipeline.cli.serve.view.GraphLayout.Drawing;
import dev.pipeline.cli.serve.view.GraphLayout.Sketch;
import dev.pipeline.containers.graph.DepthFirst;
import dev.pipeline.containers.graph.ScopeGraph;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** A ScopeGraph, with each block's dominator and post-dominator in its box. */
final class ScopeDrawing {
    private final long entry;
    private final ScopeGraph graph;
    private final List<View.Line> lines = new ArrayList<>();

    ScopeDrawing(long entry, ScopeGraph graph) {
        this.entry = entry;
        this.graph = graph;
    }

    View view(Function<Sketch, Drawing> layout) {
        int[] dominators = graph.dominators();
        int[] postDominators = graph.postDominators();
        List<Sketch.Shape> shapes = new ArrayList<>();
        List<Sketch.Line> edges = new ArrayList<>();
        for (int place = 0; place < dominators.length; place++) {
            ScopeGraph.Block block = graph.blocks().get(place);
            int first = lines.size();
            String label = Notes.visible(block.name()) + ":";
            lines.add(IrListing.addressOfBlock(block.name())
                    .map(address -> View.Line.at(address, label))
                    .orElseGet(() -> View.Line.plain(label)));
            addRelative("dom  ", dominators[place]);
            addRelative("pdom ", postDominators[place]);
            shapes.add(Sketch.Shape.around(lines, first));
            for (ScopeGraph.Edge edge : new LinkedHashSet<>(block.edges())) {
                edges.add(new Sketch.Line(
                        place,
                        edge.to(),
                        edge.sort().name().toLowerCase(Locale.ROOT).replace('_', '-')));
            }
        }
        return new View("asm", lines, 0, layout.apply(new Sketch(shapes, edges)));
    }

    private void addRelative(String relation, int place) {
        if (place != DepthFirst.NONE) {
            String name = graph.blocks().get(place).name();
            String text = relation + Notes.visible(name);
            List<View.Link> links = IrListing.addressOfBlock(name).stream()
                    .map(address -> View.Link.toAddress(relation.length(), text.length(), entry, address))
                    .toList();
            lines.add(new View.Line(text, null, links, null));
        }
    }
}
