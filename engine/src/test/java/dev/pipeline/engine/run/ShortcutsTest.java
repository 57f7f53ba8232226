package dev.pipeline.engine.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pipeline.engine.Contract;
import dev.pipeline.engine.Diagnostic;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.graph.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An edit that is checked against the last run's graph gives what the traces would, and visits less. */
class ShortcutsTest {
    private static final int FUNCTIONS = 40;

    @TempDir
    Path folder;

    private final Set<String> visited = ConcurrentHashMap.newKeySet();

    @Test
    void anEditVisitsOnlyWhatItChangesAndReportsAll() {
        Bench bench = bench("edited");
        bench.run();
        bench.names = "f3=new";
        visited.clear();
        Report report = bench.run();

        assertThat(bench.ran()).containsExactly("copy f3", "name f3");
        assertThat(visited)
                .filteredOn(work -> work.startsWith("name") || work.startsWith("parse"))
                .containsExactlyInAnyOrder("name f3", "parse f3");
        assertThat(report.rows())
                .containsExactly(
                        new Report.Row("parse", 0, FUNCTIONS, 0),
                        new Report.Row("name", 1, FUNCTIONS - 1, 0),
                        new Report.Row("copy", 1, FUNCTIONS - 1, 0));
        assertThat(report.statistics()).containsEntry("named", (long) FUNCTIONS);
        assertThat(Bench.messages(report)).hasSize(FUNCTIONS).contains("f3 is new");
    }

    @Test
    void aGraphThatMostlyMissesIsMadeAnew() {
        Bench bench = bench("edited");
        bench.run();
        String all = lines("other");
        for (String names : List.of(all, all + "\nunused=1", all + "\nunused=2")) {
            bench.names = names;
            visited.clear();
            bench.run();
        }
        assertThat(visited).noneMatch(work -> work.startsWith("name"));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void anyHistoryOfEditsGivesWhatAFirstRunDoes(long seed) {
        Random random = new Random(seed);
        Bench edited = bench("edited");
        Map<String, String> names = new TreeMap<>();
        for (int edit = 0; edit < 12; edit++) {
            Bench fresh = bench("fresh" + edit);
            edited.names = fresh.names =
                    names.entrySet().stream().map(Object::toString).collect(Collectors.joining("\n"));
            edited.jobs = 1 + random.nextInt(4);
            Report report = edited.run();
            Report expected = fresh.run();

            assertThat(edited.files()).isEqualTo(fresh.files());
            assertThat(report.findings()).isEqualTo(expected.findings());
            assertThat(report.statistics()).isEqualTo(expected.statistics());
            assertThat(report.rows().stream()
                            .map(row -> new Report.Row(row.entry(), row.ran() + row.reused(), 0, row.failed())))
                    .isEqualTo(expected.rows());
            String function = "f" + random.nextInt(4);
            names.put(function, List.of("INVALID", "bodiless", "one", "two").get(random.nextInt(4)) + function);
        }
    }

    @Test
    void anAlteredFileIsSeenThoughItKeepsItsSizeAndTime() throws IOException, InterruptedException {
        Bench bench = bench("edited");
        bench.run();
        Map<String, String> sound = bench.files();
        // Only a file that has settled gets a stamp. Beside the stamps, there are the run's record and its graph.
        Thread.sleep(2100);
        bench.run();
        assertThat(Bench.children(bench.cache.resolve("runs"))).hasSize(3);

        Path file = bench.out.resolve("f1.txt");
        FileTime modified = Files.getLastModifiedTime(file);
        Files.setLastModifiedTime(Files.writeString(file, "x".repeat((int) Files.size(file))), modified);
        bench.run();
        assertThat(bench.files()).containsAllEntriesOf(sound);
    }

    private Bench bench(String name) {
        Bench bench = new Bench(folder.resolve(name));
        bench.program = lines("body");
        bench.pipe("name", Contract.from(Bench.BODY).reading(TextKind.NAMES).to(Calls.REACH), (key, inputs) -> {
            String given = inputs.read(TextKind.NAMES, Key.WHOLE, TextKind.LINE, key.text());
            inputs.count("named", 1);
            inputs.report(Diagnostic.note("named", 1, key + " is " + given));
            return given.startsWith("bodiless") ? given : given + inputs.read(Bench.BODY, key);
        });
        bench.pipe(
                "copy", Contract.from(Calls.REACH).to(Calls.EXPANDED), (key, inputs) -> inputs.read(Calls.REACH, key));
        bench.progress = new Progress() {
            @Override
            public void began(Work work) {
                if (work.part().isEmpty()) {
                    visited.add(work.entry() + " " + work.key());
                }
            }
        };
        return bench;
    }

    private static String lines(String text) {
        return IntStream.range(0, FUNCTIONS)
                .mapToObj(i -> "f" + i + "=" + text + i)
                .collect(Collectors.joining("\n"));
    }
}
