package dev.pipeline.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Batches with real worker processes. The programs are the sample with one function renamed. */
@EnabledOnOs(OS.LINUX)
@Timeout(600)
class BatchTest {
    private static final String BATCH = "batch --target CFG --inputs in -o out --jobs 1";
    private static final String FAULTY_PIPELINE = """
            pipes:
              - {pipe: import-binary, from: Binary, to: Model}
              - {pipe: collect-cfg, from: Model, to: CFG}
              - {pipe: sabotage, from: CFG, to: CFG}
              - {pipe: glutton, from: CFG, to: CFG}
            """;

    /** Workers that live for a second have no use for the optimising compiler. */
    private static final Map<String, String> QUICK = Map.of("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1");

    @TempDir
    Path root;

    private Path folder;
    private Shell shell;

    @BeforeEach
    void layOut() throws IOException {
        folder = Files.createDirectory(root.resolve("wörk space"));
        shell = new Shell(folder, QUICK);
    }

    @Test
    void aTreeGivesWhatRunGivesForEachProgramAndARowForEveryFile() throws Exception {
        program("in/bin/tool", "variant_a");
        program("in/sbin/tool", "variant_b");
        program("in/summary.json", "variant_c");
        program("in/-ö \"%20\n", "variant_d");
        shell.write("in/notes", "text");
        shell.write("in/cut", Files.readString(Shell.SAMPLE, ISO_8859_1).substring(0, 20));
        Files.createSymbolicLink(folder.resolve("in/alias"), Path.of("bin/tool"));
        Files.createSymbolicLink(folder.resolve("in/bin/up"), Path.of(".."));
        Files.createSymbolicLink(folder.resolve("in/self"), Path.of("self"));
        Launched.start(folder, List.of("mkfifo", "in/pipe")).ends(0);

        String printed = shell.run("batch --target CSVsPromoted --inputs in -o out --jobs 2")
                .succeeded()
                .err();
        assertThat(printed).contains("[5/5]", "4 ok, 6 skipped").containsPattern("1 +not an ELF or PE file +in/notes");
        Map<String, JsonNode> rows = rows();
        assertThat(rows.get("in/alias").get("cause").asText()).contains("in/bin/tool");
        assertThat(rows.get("in/cut").get("cause").asText()).startsWith("truncated");
        assertThat(rows.get("in/bin/tool").get("output").asText()).matches("tool-\\p{XDigit}{8}");
        for (String input : List.of("in/bin/tool", "in/sbin/tool", "in/summary.json", "in/-ö \"%20\n")) {
            shell.run(List.of(
                            "run", "--target", "CSVsPromoted", "--input", input, "-o", "alone/", "--report", "report"))
                    .succeeded();
            JsonNode row = rows.get(input);
            JsonNode report = new ObjectMapper().readTree(shell.read("report"));
            assertThat(Trees.of(folder.resolve("out").resolve(row.get("output").asText())))
                    .isEqualTo(Trees.of(folder.resolve("alone")));
            assertThat(row.get("functions")).isEqualTo(report.get("functions"));
            assertThat(row.get("statistics")).isEqualTo(report.get("statistics"));
        }
    }

    @Test
    void aListFromWindowsWorksAndAMissingFileOrBadModelFailsOnlyItself() throws Exception {
        program("in/one", "variant_a");
        program("in/two", "variant_b");
        shell.write("two.model.yml", "functoins: []\n");
        shell.write("list", "\uFEFFin/one \r\n\r\n./in/one\r\nin/two\r\nin/none\r\n");
        assertThat(shell.run("batch --target CFG --inputs list -o out --jobs 1").status())
                .isEqualTo(1);
        assertThat(statuses()).isEqualTo(Map.of("in/one", "ok", "in/two", "failed", "in/none", "failed"));
        assertThat(rows().get("in/two").get("cause").asText()).startsWith("two.model.yml:1");
        assertThat(folder.resolve("out/one/variant_a.txt")).exists();
    }

    @Test
    void aPipelineThatStartsFromIrTakesIrFilesAndSharesTheirResults() throws Exception {
        program("in/program", "variant_a");
        shell.write("in/good.ll", "define i32 @one() {\n  ret i32 1\n}\n");
        shell.write("in/bad.ll", "define");
        shell.write("pipeline.yml", "pipes: [{pipe: split-module, from: Module, to: Functions}]");
        try (CacheServer server = CacheServer.start(root.resolve("server"), "")) {
            String batch = "batch --target Functions --inputs in -o out --jobs 1 --remote-cache " + server.url();
            shell.run(batch + " --push");
            assertThat(statuses())
                    .isEqualTo(Map.of("in/program", "skipped", "in/good.ll", "ok", "in/bad.ll", "failed"));
            assertThat(shell.read("out/good.ll/one.ll")).contains("ret i32 1");
            shell.run(batch + " --cache empty");
            assertThat(rows().get("in/good.ll").get("ran").asInt()).isZero();
        }
    }

    @Test
    void itsOwnFoldersAreNoInputs() throws Exception {
        shell.write("notes", "text");
        shell.write(".pipeline/stray", "text");
        for (int time = 0; time < 2; time++) {
            shell.run("batch --target CFG --inputs . -o out").succeeded();
            assertThat(statuses()).isEqualTo(Map.of("./notes", "skipped"));
        }
    }

    @Test
    void aCrashOrTooMuchMemoryCostsThatProgramAlone() throws Exception {
        program("in/a", "crashes_a");
        program("in/b", "eats_heap");
        program("in/c", "eats_more");
        program("in/d", "eats_none");
        program("in/e", "variant_a");
        shell.write("crash-crashes_a", "");
        assertThat(startFaulty("--memory-limit 400M").ends(1))
                .containsPattern("2 +it needs more than --memory-limit")
                .containsPattern("1 +glutton failed: it has no appetite +in/d");
        assertThat(statuses().values()).containsExactly("crashed", "out-of-memory", "out-of-memory", "failed", "ok");
        assertThat(rows().get("in/d").get("cause").asText()).contains("glutton failed on eats_none");
        assertThat(folder.resolve("out/d/main.txt")).exists();
        assertThat(folder.resolve("out").toFile().list()).containsOnly("d", "e", "summary.json");
        assertThat(folder.toFile().list()).containsOnly("in", "out", "pipeline.yml", "crash-crashes_a", ".pipeline");
    }

    @Test
    void aHangEndsAtTheTimeLimitAndTheBatchGoesOn() throws Exception {
        program("in/a", "hangs_now");
        program("in/b", "hangs_now");
        shell.write("hold-hangs_now", "");
        startFaulty("--time-limit 0.5s").ends(1);
        assertThat(statuses().values()).containsExactly("timeout", "timeout");
    }

    @Test
    void anInterruptedBatchLeavesNoWorkerAndResumes() throws Exception {
        program("in/a", "variant_a");
        program("in/b", "hangs_now");
        shell.write("hold-hangs_now", "");
        Launched batch = startFaulty("");
        while (!Files.exists(folder.resolve("held")) && batch.process().isAlive()) {
            Thread.sleep(20);
        }
        List<ProcessHandle> workers = batch.process().children().toList();
        batch.signal("TERM");
        batch.ends(143);
        assertThat(workers).hasSize(1).noneMatch(ProcessHandle::isAlive);

        Files.delete(folder.resolve("hold-hangs_now"));
        startFaulty("").ends(0);
        assertThat(rows().get("in/a").get("ran").asInt()).isZero();
        assertThat(rows().get("in/b").get("ran").asInt()).isPositive();
        assertThat(Trees.of(folder.resolve("out/b")).keySet())
                .contains("hangs_now.txt")
                .noneMatch(name -> name.endsWith(".tmp"));
    }

    @Test
    void workersShareResultsAndAServerThatIsDownGivesOneWarningInAll() throws Exception {
        program("in/a", "variant_a");
        program("in/b", "variant_b");
        CacheServer server = CacheServer.start(root.resolve("server"), "");
        String shared = BATCH + " --push --remote-cache " + server.url();
        try (server) {
            shell.run(shared).succeeded();
            assertThat(shell.run("run --target CFG --input in/b --cache empty --remote-cache " + server.url())
                            .err())
                    .containsPattern("import-binary +0 ran");
        }
        assertThat(shell.run(shared).succeeded().err()).containsOnlyOnce("warning [remote-cache]");
    }

    @Test
    void whatNoWorkerCouldDoIsRefusedAtOnce() throws IOException {
        program("in/a", "variant_a");
        shell.run("batch --target CFG --inputs in").refused("pipeline batch", "-o is missing", "-o");
        shell.run("batch --target CFG --inputs none -o out").refused("none", "no such file", "list");
        shell.run("batch --target CFG --inputs in/a -o out").refused("in/a", "neither a folder nor a list", "run");
        shell.run("batch --target CFG --inputs in -o in").refused("in", "both an input", "-o");
        shell.run(BATCH + " --time-limit 0s").refused("--time-limit 0s", "no time", "10m");
        shell.run(BATCH + " --memory-limit 4").refused("--memory-limit 4", "too little", "128M");
        shell.run(BATCH + " --model m.yml").refused("pipeline batch", "unknown option", "");
        shell.run(BATCH + " --spark-conf a=b").refused("--spark-conf", "no use", "--spark");
        new Shell(folder, Map.of("PIPELINE_SPARK_JAR", "none.jar"))
                .run(BATCH + " --spark local")
                .refused("--spark", "needs the Spark module", "-Pspark");
        assertThat(folder.resolve("out")).doesNotExist();
        new Shell(folder, Map.of("JAVA_TOOL_OPTIONS", "-XX:+NoSuchOption"))
                .run(BATCH)
                .refused("pipeline batch", "a worker process does not start", "--memory-limit");
    }

    /** @param function nine characters, in place of the name "deviation" */
    private void program(String file, String function) throws IOException {
        String sample = Files.readString(Shell.SAMPLE, ISO_8859_1);
        shell.write(
                file, sample.replace("\0deviation\0", "\0" + function + "\0").getBytes(ISO_8859_1));
    }

    /** Workers get their class path from the command, so that needs a process with the faulty pipes registered. */
    private Launched startFaulty(String options) throws IOException {
        shell.write("pipeline.yml", FAULTY_PIPELINE);
        shell.write(
                "../faulty/META-INF/services/dev.pipeline.engine.Pipe",
                Sabotage.class.getName() + "\n" + Glutton.class.getName());
        List<String> command = new ArrayList<>(List.of(
                "env",
                "JAVA_TOOL_OPTIONS=" + QUICK.get("JAVA_TOOL_OPTIONS"),
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-cp",
                System.getProperty("java.class.path") + File.pathSeparator + root.resolve("faulty"),
                Main.class.getName()));
        command.addAll(List.of((BATCH + " " + options).split(" ")));
        return Launched.start(folder, command);
    }

    private Map<String, JsonNode> rows() throws IOException {
        Map<String, JsonNode> rows = new TreeMap<>();
        new ObjectMapper()
                .readTree(shell.read("out/summary.json"))
                .get("inputs")
                .forEach(row -> rows.put(row.get("input").asText(), row));
        return rows;
    }

    private Map<String, String> statuses() throws IOException {
        Map<String, String> statuses = new TreeMap<>();
        rows().forEach((input, row) -> statuses.put(input, row.get("status").asText()));
        return statuses;
    }
}
