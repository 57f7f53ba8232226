package dev.pipeline.spark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The packaged command against a real cluster. */
@EnabledOnOs(OS.LINUX)
@Timeout(600)
class ClusterTest {
    private static final Path REPOSITORY = Path.of("..").toAbsolutePath().normalize();
    private static final int PROGRAMS = 4;

    /**
     * Changes nothing, but keeps each worker at its eighth function for as long as there is a file "hold", and crashes
     * the one that finds a file "crash".
     */
    private static final String GATE = """
            #!/bin/sh
            cd "$(dirname "$0")"
            if rm crash 2>/dev/null; then kill -SEGV $PPID; exec sleep 5; fi
            echo >>"calls$PPID"
            while [ -e hold ] && [ "$(wc -l <"calls$PPID")" -ge 8 ]; do touch "held$PPID"; sleep 0.1; done
            exec cat
            """;

    private static final String GATE_ENTRY =
            "$0\n  - {pipe: command, from: CSVsPromoted, to: CSVsPromoted, options: {run: [./gate], timeout: 600}}";

    @TempDir
    Path root;

    @BeforeEach
    void writeInputs() throws IOException {
        String sample = Files.readString(REPOSITORY.resolve("examples/sample"), ISO_8859_1);
        Path inputs = Files.createDirectory(root.resolve("in"));
        for (int i = 0; i < PROGRAMS; i++) {
            String variant = sample.replace("\0deviation\0", "\0variant_" + i + "\0");
            Files.writeString(inputs.resolve("program" + i), variant, ISO_8859_1);
        }
        Files.writeString(inputs.resolve("cut"), sample.substring(0, 20), ISO_8859_1);
        assertThat(Files.writeString(root.resolve("gate"), GATE).toFile().setExecutable(true))
                .isTrue();
        String pipeline = Files.readString(REPOSITORY.resolve("pipeline.yml"));
        Files.writeString(
                root.resolve("pipeline.yml"), pipeline.replaceFirst("(?m)^.*pipe: promote-csvs.*", GATE_ENTRY));
    }

    @Test
    void losingAWorkerInMidRunLeavesTheOutputsOfALocalBatch() throws Exception {
        try (Cluster cluster = new Cluster(root)) {
            String cache = startCache(cluster);
            String master = cluster.startMaster();
            Process doomed = cluster.startWorker("doomed", master);
            cluster.startWorker("survivor", master);
            Path hold = Files.createFile(root.resolve("hold"));
            Process spread = batch(cluster, "spread", onSpark(master) + " --push --remote-cache " + cache);
            cluster.await("spread", () -> root.toFile().list((folder, name) -> name.startsWith("held")).length == 2);
            Cluster.kill(doomed);
            Files.delete(hold);
            assertThat(spread.waitFor()).as(cluster.log("spread")).isZero();
            assertThat(cluster.log("spread")).contains(PROGRAMS + " ok, 1 skipped");
            assertThat(Files.readString(root.resolve("spread/spark.log")))
                    .contains("Lost executor")
                    .containsPattern("Finished task \\d+\\.1 ");

            assertThat(batch(cluster, "local", "--jobs 1").waitFor()).isZero();
            assertThat(outputs("spread")).hasSizeGreaterThan(PROGRAMS).isEqualTo(outputs("local"));
            assertThat(rows("spread")).isEqualTo(rows("local"));

            assertThat(batch(cluster, "fetched", "--jobs 1 --cache empty --remote-cache " + cache)
                            .waitFor())
                    .isZero();
            assertThat(summary("fetched").findValuesAsText("ran")).containsOnly("0");
        }
    }

    /** With this master the one executor lies in the driver, so the batch would end with it. */
    @Test
    void aNativeCrashEndsNoExecutor() throws Exception {
        Files.createFile(root.resolve("crash"));
        try (Cluster cluster = new Cluster(root)) {
            assertThat(batch(cluster, "out", onSpark("local[1]")).waitFor()).isEqualTo(1);
            assertThat(cluster.log("out")).contains(PROGRAMS - 1 + " ok, 1 skipped, 1 crashed");
        }
    }

    @Test
    void aMasterThatSparkRefusesEndsWithItsReason() throws Exception {
        try (Cluster cluster = new Cluster(root)) {
            assertThat(batch(cluster, "out", onSpark("nonsense")).waitFor()).isEqualTo(2);
            assertThat(cluster.log("out")).contains("after 0 of 5 programs", "Master must", "out/spark.log");
        }
    }

    private static String onSpark(String master) {
        return "--spark " + master + " --spark-conf spark.ui.enabled=false --spark-conf spark.driver.host="
                + Cluster.LOOPBACK;
    }

    private String startCache(Cluster cluster) throws Exception {
        assumeTrue("true".equals(System.getenv("CI")) || Files.isExecutable(Path.of("/usr/sbin/nginx")), "needs nginx");
        String port = Cluster.freePort();
        cluster.start(
                "nginx", List.of(REPOSITORY.resolve("scripts/cache-server").toString(), "server", port));
        cluster.await("nginx", () -> Files.exists(root.resolve("server/nginx.pid")));
        return "http://" + Cluster.LOOPBACK + ":" + port;
    }

    private static Process batch(Cluster cluster, String name, String options) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "sh", REPOSITORY.resolve("cli/target/pipeline/bin/pipeline").toString()));
        command.addAll(List.of(("batch --target CSVsPromoted --inputs in -o " + name + " " + options).split(" ")));
        return cluster.start(name, command);
    }

    private Map<Path, String> outputs(String name) throws IOException {
        Path folder = root.resolve(name);
        Map<Path, String> files = new TreeMap<>();
        try (Stream<Path> tree = Files.walk(folder)) {
            for (Path file : tree.filter(Files::isRegularFile).toList()) {
                if (!file.getParent().equals(folder)) {
                    files.put(folder.relativize(file), Files.readString(file, ISO_8859_1));
                }
            }
        }
        return files;
    }

    private JsonNode summary(String name) throws IOException {
        return new ObjectMapper().readTree(root.resolve(name + "/summary.json").toFile());
    }

    /** Without what depends on the machine and its cache. */
    private JsonNode rows(String name) throws IOException {
        JsonNode rows = summary(name).get("inputs");
        rows.forEach(row -> ((ObjectNode) row).remove(List.of("seconds", "ran")));
        return rows;
    }
}
