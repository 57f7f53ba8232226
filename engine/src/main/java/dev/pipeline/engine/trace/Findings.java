package dev.pipeline.engine.trace;

import dev.pipeline.engine.Diagnostic;
import dev.pipeline.engine.bytes.ByteReader;
import dev.pipeline.engine.bytes.ByteWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;

/** What a target reported beside its value, and the stored form of that. */
public record Findings(List<Diagnostic> diagnostics, Map<String, Long> statistics) {
    public static final Findings NONE = new Findings(List.of(), Map.of());

    static Findings read(ByteReader in) {
        return new Findings(in.list(Findings::readDiagnostic), readStatistics(in));
    }

    static void write(ByteWriter out, Findings findings) {
        writeStatistics(out.list(findings.diagnostics, Findings::writeDiagnostic), findings.statistics);
    }

    public static void writeDiagnostic(ByteWriter out, Diagnostic diagnostic) {
        out.choice(diagnostic.severity())
                .text(diagnostic.code())
                .flag(diagnostic.address().isPresent());
        diagnostic.address().ifPresent(out::number);
        out.text(diagnostic.message());
    }

    public static Diagnostic readDiagnostic(ByteReader in) {
        return new Diagnostic(
                in.choice(Diagnostic.Severity.class),
                in.text(),
                in.flag() ? OptionalLong.of(in.number()) : OptionalLong.empty(),
                in.text());
    }

    public static void writeStatistics(ByteWriter out, Map<String, Long> statistics) {
        out.number(statistics.size());
        new TreeMap<>(statistics).forEach((name, amount) -> out.text(name).number(amount));
    }

    public static Map<String, Long> readStatistics(ByteReader in) {
        Map<String, Long> statistics = new HashMap<>();
        for (int left = in.integer(); left > 0; left--) {
            statistics.put(in.text(), in.number());
        }
        return Map.copyOf(statistics);
    }
}
