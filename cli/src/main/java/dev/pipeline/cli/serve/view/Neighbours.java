package dev.pipeline.cli.serve.view;

import dev.pipeline.cli.serve.state.Notes;
import dev.pipeline.cli.serve.state.Revision;
import dev.pipeline.cli.serve.state.Routes;
import dev.pipeline.cli.serve.view.GraphLayout.Drawing;
import dev.pipeline.cli.serve.view.GraphLayout.Sketch;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.references.CrossReferences;
import dev.pipeline.containers.references.Reference;
import dev.pipeline.kinds.Kinds;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A function between those that call it and those that it calls, with a box for each sort of neighbour. */
final class Neighbours {
    private static final int MOST_IN_A_BOX = 200;

    private final Revision revision;
    private final long entry;
    private final List<View.Line> lines = new ArrayList<>();
    private final List<Sketch.Shape> shapes = new ArrayList<>();
    private final List<Sketch.Line> arrows = new ArrayList<>();

    Neighbours(Revision revision, long entry) {
        this.revision = revision;
        this.entry = entry;
    }

    View view(Function<Sketch, Drawing> layout) {
        CrossReferences references = revision.whole(Kinds.REFERENCES);
        List<Reference> calls = references.callsOf(entry);
        List<Reference> taken =
                references.to(entry, 1).stream().filter(each -> !isCall(each)).toList();
        Map<Boolean, List<Reference>> own = references.all().stream()
                .filter(each -> each.function().equals(Optional.of(entry))
                        && !(each.target() == entry && each.kind() == Reference.Kind.JUMP))
                .filter(each -> !each.symbol().isEmpty()
                        || revision.notes().functionAt(each.target()).isPresent())
                .sorted(Comparator.comparingLong(Reference::at))
                .collect(Collectors.partitioningBy(Neighbours::isCall));
        List<Reference> called = own.getOrDefault(true, List.of());
        int start =
                box("", List.of(named(new Notes.Note(Notes.visible(nameOf(entry)), Routes.function(entry)), entry, 1)));
        above("called by", calls, "plain");
        above("address taken by", taken, "read");
        below(
                "calls",
                called.stream()
                        .filter(each ->
                                revision.notes().functionAt(each.target()).isPresent()),
                "plain");
        below(
                "calls the imports",
                called.stream()
                        .filter(each ->
                                revision.notes().functionAt(each.target()).isEmpty()),
                "plain");
        below("takes the address of", own.getOrDefault(false, List.of()).stream(), "read");
        return new View("text", lines, start, layout.apply(new Sketch(shapes, arrows)));
    }

    private void above(String title, List<Reference> references, String sort) {
        Map<Long, List<Reference>> byUser = references.stream()
                .collect(Collectors.groupingBy(
                        each -> each.function().orElse(each.at()), LinkedHashMap::new, Collectors.toList()));
        if (!byUser.isEmpty()) {
            arrows.add(new Sketch.Line(shapes.size(), 0, sort));
            box(title, byUser.values().stream().map(this::user).toList());
        }
    }

    private View.Line user(List<Reference> own) {
        Reference first = own.get(0);
        if (first.function().isEmpty()) {
            return named(new Notes.Note("data at " + Addresses.hex(first.at()), Routes.data(first.at())), 0, 1);
        }
        String name = Notes.visible(nameOf(first.function().get()));
        return new View.Line(
                name,
                null,
                List.of(View.Link.toAddress(0, name.length(), first.function().get(), first.at())),
                times(own.size()));
    }

    private void below(String title, Stream<Reference> references, String sort) {
        Map<Notes.Note, List<Reference>> byTarget = references.collect(Collectors.groupingBy(
                each -> revision.notes()
                        .functionAt(each.target())
                        .map(name -> new Notes.Note(Notes.visible(name), Routes.function(each.target())))
                        .orElseGet(() -> new Notes.Note(Notes.visible(each.symbol()), Routes.imported(each.symbol()))),
                LinkedHashMap::new,
                Collectors.toList()));
        if (!byTarget.isEmpty()) {
            arrows.add(new Sketch.Line(0, shapes.size(), sort));
            box(
                    title,
                    byTarget.entrySet().stream()
                            .map(each -> named(
                                    each.getKey(),
                                    each.getValue().get(0).at(),
                                    each.getValue().size()))
                            .toList());
        }
    }

    private int box(String title, List<View.Line> rows) {
        int first = lines.size();
        if (!title.isEmpty()) {
            lines.add(View.Line.plain(title + ":"));
        }
        rows.stream().limit(MOST_IN_A_BOX).forEach(lines::add);
        if (rows.size() > MOST_IN_A_BOX) {
            lines.add(View.Line.plain("and " + (rows.size() - MOST_IN_A_BOX) + " more"));
        }
        shapes.add(Sketch.Shape.around(lines, first));
        return first;
    }

    private static View.Line named(Notes.Note name, long at, int count) {
        return new View.Line(
                name.text(),
                at == 0 ? null : Addresses.hex(at),
                List.of(),
                times(count),
                List.of(new View.Name(0, name.text().length(), name.subject())),
                List.of());
    }

    private static @Nullable String times(int count) {
        return count > 1 ? "×" + count : null;
    }

    private static boolean isCall(Reference reference) {
        return reference.kind() == Reference.Kind.CALL || reference.kind() == Reference.Kind.JUMP;
    }

    private String nameOf(long function) {
        return revision.notes().functionAt(function).orElseThrow();
    }
}
