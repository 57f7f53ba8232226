package dev.pipeline.pipes.c;

import dev.pipeline.containers.c.CFunction.Line;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Demangled;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.Range;
import dev.pipeline.pipes.c.program.Program;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Puts the model's comments among a function's lines. */
final class Comments {
    private Comments() {}

    /** One on an instruction goes above the line that comes from it, or from the nearest one after it. */
    static List<Line> addTo(List<Line> lines, Program program) {
        NavigableMap<Long, Integer> places = new TreeMap<>();
        IntStream.range(1, lines.size())
                .forEach(i -> Stream.concat(Stream.of(lines.get(i).address()), lines.get(i).others().stream())
                        .filter(address -> address != 0)
                        .forEach(address -> places.putIfAbsent(address, i)));
        Map<Integer, List<Line>> comments = new HashMap<>();
        comments.put(
                0,
                new ArrayList<>(Stream.concat(
                                program.notes().comment().stream(),
                                program
                                        .ask(Model.NAME, program.entry())
                                        .flatMap(program::demangled)
                                        .map(Demangled::text)
                                        .stream())
                        .map(text -> new Line(text, program.entry()))
                        .toList()));
        for (Range region : program.cfgOf(program.entry()).regions()) {
            program.ask(Model.COMMENTS, Addresses.digits(region.start()) + "+" + Addresses.digits(region.end()))
                    .forEach((address, text) -> comments.computeIfAbsent(
                                    Optional.ofNullable(places.ceilingEntry(address))
                                            .map(Map.Entry::getValue)
                                            .orElse(lines.size() - 1),
                                    unused -> new ArrayList<>())
                            .add(new Line(text, address)));
        }
        List<Line> all = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            Line line = lines.get(i);
            String indent =
                    " ".repeat(line.text().length() - line.text().stripLeading().length());
            comments.getOrDefault(i, List.of())
                    .forEach(comment -> comment.text()
                            .lines()
                            .forEach(text ->
                                    all.add(new Line(indent + "/* " + harmless(text) + " */", comment.address()))));
            all.add(line);
        }
        return all;
    }

    /** Nothing in it can end the comment, start another, or be taken for a mark. */
    private static String harmless(String text) {
        return text.replaceAll("\\p{Cntrl}", " ")
                .replaceAll("(?<=\\*)(?=/)|(?<=/)(?=\\*)|(?<=\\?)(?=\\?)", " ")
                .strip();
    }
}
