package dev.pipeline.cli.serve.view;

import dev.pipeline.cli.serve.state.Notes;
import dev.pipeline.cli.serve.state.Routes;
import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.c.Marks;
import dev.pipeline.containers.model.Addresses;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A function's C file, with what each of its tokens names. */
public record CListing(long entry, CFunction code, Notes notes) {
    public View view() {
        List<View.Line> lines = new ArrayList<>(code.preamble().stream()
                .map(line -> View.Line.plain(line.text()))
                .toList());
        int start = lines.size();
        List<Marks.Shown> shown = code.body().stream()
                .map(line -> Marks.show(line.text(), code.names()))
                .toList();
        Map<String, Integer> labels = new HashMap<>();
        for (int i = 0; i < shown.size(); i++) {
            if (shown.get(i).tokens().stream().anyMatch(token -> token.sort() == Marks.Sort.LABEL)) {
                labels.put(textOf(shown.get(i).tokens().get(0), shown.get(i)), i);
            }
        }
        for (int i = 0; i < shown.size(); i++) {
            lines.add(line(code.body().get(i), shown.get(i), labels, start));
        }
        return View.text("c", lines, start);
    }

    /** @param labels the place of each in the definition, which starts at a line of the view */
    private View.Line line(CFunction.Line line, Marks.Shown shown, Map<String, Integer> labels, int start) {
        List<View.Link> links = new ArrayList<>();
        List<View.Name> names = new ArrayList<>();
        for (Marks.Token token : shown.tokens()) {
            String text = textOf(token, shown);
            switch (token.sort()) {
                case FUNCTION ->
                    links.add(View.Link.toFunction(token.start(), token.end(), Addresses.parseDigits(token.id())));
                case CASE ->
                    links.add(
                            View.Link.toAddress(token.start(), token.end(), entry, Addresses.parseDigits(token.id())));
                case GOTO, LABEL -> {
                    int place = labels.getOrDefault(text, 0);
                    long address = code.body().stream()
                            .skip(place)
                            .mapToLong(CFunction.Line::address)
                            .filter(each -> each != 0)
                            .findFirst()
                            .orElse(entry);
                    links.add(new View.Link(
                            token.start(), token.end(), Addresses.hex(entry), Addresses.hex(address), start + place));
                }
                default ->
                    subjectOf(token, text)
                            .ifPresent(subject -> names.add(new View.Name(token.start(), token.end(), subject)));
            }
        }
        return new View.Line(
                shown.text(),
                line.address() == 0 ? null : Addresses.hex(line.address()),
                links,
                null,
                names,
                line.others().stream().map(Addresses::hex).toList());
    }

    private Optional<String> subjectOf(Marks.Token token, String text) {
        return switch (token.sort()) {
            case DATA -> Optional.of(Routes.data(Addresses.parseDigits(token.id())));
            case IMPORT ->
                Optional.ofNullable(code.legend().imports().get(text)).map(notes::routeOfImport);
            case FIELD -> Optional.of(Routes.field(token.id(), text));
            case TYPE -> Optional.of(Routes.type(text));
            default ->
                Optional.of(Optional.ofNullable(code.legend().variables().get(text))
                        .map(variable -> Routes.variable(entry, variable.anchor()))
                        .orElse(Routes.function(entry) + "/variables/" + text));
        };
    }

    private static String textOf(Marks.Token token, Marks.Shown line) {
        return line.text().substring(token.start(), token.end());
    }
}
