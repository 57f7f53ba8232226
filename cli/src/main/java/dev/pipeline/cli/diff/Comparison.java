package dev.pipeline.cli.diff;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.pipeline.cli.project.Program;
import dev.pipeline.cli.terminal.Json;
import dev.pipeline.cli.terminal.Terminal;
import dev.pipeline.containers.matching.Alignment;
import dev.pipeline.containers.matching.Fingerprint;
import dev.pipeline.containers.matching.Fingerprints;
import dev.pipeline.containers.matching.Matches;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Two builds, and how their functions correspond. */
record Comparison(Analysed older, Analysed newer, Matches matches) {
    /** One build. */
    record Analysed(Program program, Model model, Fingerprints fingerprints) {
        String nameOf(long entry) {
            return requireNonNull(model.functions().get(entry)).name();
        }

        String describe(long entry) {
            return nameOf(entry) + " (" + Addresses.hex(entry) + ")";
        }

        Fingerprint at(long entry) {
            return requireNonNull(fingerprints.byEntry().get(entry));
        }
    }

    List<Matches.Pair> changed() {
        return pairs(pair -> !pair.isSame() && !pair.isDoubtful());
    }

    private List<Matches.Pair> same() {
        return pairs(pair -> pair.isSame() && !pair.isDoubtful());
    }

    private List<Matches.Pair> pairs(Predicate<Matches.Pair> wanted) {
        return matches.pairs().values().stream().filter(wanted).toList();
    }

    /** A doubtful match counts as none. */
    private List<Long> unmatched(List<Long> alone, Function<Matches.Pair, Long> side) {
        return Stream.concat(
                        alone.stream(), pairs(Matches.Pair::isDoubtful).stream().map(side))
                .sorted()
                .toList();
    }

    Alignment alignmentOf(Matches.Pair pair) {
        return Alignment.of(older.at(pair.older()), newer.at(pair.newer()));
    }

    String summary() {
        List<Matches.Pair> doubtful = pairs(Matches.Pair::isDoubtful);
        Stream<String> rows = Stream.of(
                        Stream.of(same().size() + " same, " + changed().size() + " changed, "
                                + matches.added().size() + " added, "
                                + matches.removed().size() + " removed"
                                + (doubtful.isEmpty() ? "" : ", " + doubtful.size() + " doubtful")),
                        matches.removed().stream().map(entry -> "removed: " + older.describe(entry)),
                        matches.added().stream().map(entry -> "added: " + newer.describe(entry)),
                        doubtful.stream()
                                .map(pair -> "doubtful: " + older.describe(pair.older()) + " may be "
                                        + newer.describe(pair.newer())))
                .flatMap(each -> each);
        return rows.map(row -> Terminal.printable(row).replace('\n', '?') + "\n")
                .collect(Collectors.joining());
    }

    String asJson() {
        return Json.of(out -> {
            out.writeStartObject();
            write(out, "same", same());
            write(out, "changed", changed());
            for (Map.Entry<String, List<Long>> list : List.of(
                    Map.entry("added", unmatched(matches.added(), Matches.Pair::newer)),
                    Map.entry("removed", unmatched(matches.removed(), Matches.Pair::older)))) {
                out.writeFieldName(list.getKey());
                out.writeArray(
                        list.getValue().stream().map(Addresses::hex).toArray(String[]::new),
                        0,
                        list.getValue().size());
            }
            write(out, "doubtful", pairs(Matches.Pair::isDoubtful));
            out.writeEndObject();
        });
    }

    private static void write(JsonGenerator out, String field, List<Matches.Pair> pairs) throws IOException {
        out.writeArrayFieldStart(field);
        for (Matches.Pair pair : pairs) {
            out.writeStartObject();
            out.writeStringField("old", Addresses.hex(pair.older()));
            out.writeStringField("new", Addresses.hex(pair.newer()));
            out.writeEndObject();
        }
        out.writeEndArray();
    }
}
