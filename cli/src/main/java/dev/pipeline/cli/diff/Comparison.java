package dev.pipeline.cli.diff;

import java.util.List;
import java.io.IOException;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.pipeline.cli.terminal.Terminal;
import dev.pipeline.containers.model.Addresses;
import java.util.stream.Collectors;
import dev.pipeline.containers.matching.Alignment;
import java.util.stream.Stream;
import dev.pipeline.containers.matching.Matches;
import dev.pipeline.containers.model.Model;
import java.util.Map;
import dev.pipeline.containers.matching.Fingerprint;
import dev.pipeline.containers.matching.Fingerprints;
import dev.pipeline.cli.terminal.Json;

import static java.util.Objects.requireNonNull;
import dev.pipeline.cli.project.Program;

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
        return matches.pairs().values().stream().filter(pair -> !pair.isSame()).toList();
    }

    Alignment alignmentOf(Matches.Pair pair) {
        return Alignment.of(older.at(pair.older()), newer.at(pair.newer()));
    }

    String summary() {
        Stream<String> rows = Stream.of(
                        Stream.of((matches.pairs().size() - changed().size()) + " same, " + changed().size() + " changed, " + matches.added().size() + " added, " + matches.removed().size() + " removed"),
                        matches.removed().stream().map(entry -> "removed: " + older.describe(entry)),
                        matches.added().stream().map(entry -> "added: " + newer.describe(entry)),
                        matches.pairs().values().stream()
                                .filter(Matches.Pair::isDoubtful)
                                .map(pair -> "doubtful: " + older.describe(pair.older()) + " may be " + newer.describe(pair.newer())))
                .flatMap(each -> each);
        return rows.map(row -> Terminal.printable(row).replace('\n', '?') + "\n").collect(Collectors.joining());
    }

    String asJson() {
        return Json.of(out -> {
            out.writeStartObject();
            write(out, "same", matches.pairs().values().stream().filter(Matches.Pair::isSame).toList());
            write(out, "changed", changed());
            for (Map.Entry<String, List<Long>> list : List.of(Map.entry("added", matches.added()), Map.entry("removed", matches.removed()))) {
                out.writeFieldName(list.getKey());
                out.writeArray(list.getValue().stream().map(Addresses::hex).toArray(String[]::new), 0, list.getValue().size());
            }
            write(out, "doubtful", matches.pairs().values().stream().filter(Matches.Pair::isDoubtful).toList());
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
