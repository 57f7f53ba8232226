package dev.pipeline.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.Jazzer;
import com.code_intelligence.jazzer.sanitizers.Constants;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Runs Jazzer on the {@link FuzzTarget}s. Its log and its findings stay in out/fuzz. */
class FuzzTest {
    private static final Path FOLDER = Shell.REPOSITORY.resolve("out/fuzz");
    private static final String SECONDS = "fuzz.seconds";
    private static final int QUICK_INPUTS = 1000;
    private static final int HANG_SECONDS = 60;
    private static final int SHOWN_CHARACTERS = 8000;

    @Test
    void everyInputGetsAResultOrARefusal() throws IOException, InterruptedException {
        if (System.getProperty(SECONDS) == null) {
            quickRun();
        } else {
            longRun();
        }
    }

    /** A fixed seed and count, and no corpus from earlier runs: the same code meets the same inputs. */
    private static void quickRun() throws IOException, InterruptedException {
        assertThat(fuzz(
                        EnumSet.complementOf(EnumSet.of(FuzzTarget.LIFT, FuzzTarget.DWARF)),
                        "-seed=1",
                        "-runs=" + QUICK_INPUTS))
                .contains("Done " + QUICK_INPUTS + " runs");
    }

    /** For scripts/fuzz. Each run goes on from the corpus of those before it. */
    private static void longRun() throws IOException, InterruptedException {
        Files.createDirectories(FOLDER.resolve("corpus"));
        String log =
                fuzz(chosenTargets(), "-max_total_time=" + Integer.getInteger(SECONDS), "--keep_going=20", "corpus");
        log.lines().filter(line -> line.contains("DONE")).forEach(System.out::println);
    }

    private static Set<FuzzTarget> chosenTargets() {
        String names = System.getProperty("fuzz.targets", "").toUpperCase(Locale.ROOT);
        return names.isBlank()
                ? EnumSet.allOf(FuzzTarget.class)
                : EnumSet.copyOf(
                        Stream.of(names.split(" ")).map(FuzzTarget::valueOf).toList());
    }

    private static String fuzz(Set<FuzzTarget> targets, String... options) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(jazzer(targets, writeSeeds(targets)));
        command.addAll(List.of(options));
        Path logFile = FOLDER.resolve("log");
        int status = new ProcessBuilder(command)
                .directory(FOLDER.toFile())
                .redirectErrorStream(true)
                .redirectOutput(logFile.toFile())
                .start()
                .waitFor();
        String log = Files.readString(logFile, ISO_8859_1);
        int finding = log.indexOf("== Java Exception");
        int from = finding >= 0 ? finding : Math.max(0, log.length() - SHOWN_CHARACTERS);
        String shown = log.substring(from, Math.min(log.length(), from + SHOWN_CHARACTERS));
        assertThat(status == 0 && finding < 0)
                .withFailMessage("%s has more:%n%s", logFile, shown)
                .isTrue();
        return log;
    }

    private static List<String> writeSeeds(Set<FuzzTarget> targets) throws IOException, InterruptedException {
        FuzzSeeds seeds = FuzzSeeds.build(FOLDER);
        List<String> names = new ArrayList<>();
        for (FuzzTarget target : targets) {
            for (byte[] seed : target.seeds(seeds)) {
                String name = "seed" + names.size();
                Files.write(
                        FOLDER.resolve(name),
                        ByteBuffer.allocate(1 + seed.length)
                                .put(target.tag)
                                .put(seed)
                                .array());
                names.add(name);
            }
        }
        return names;
    }

    private static List<String> jazzer(Set<FuzzTarget> targets, List<String> seedFiles) {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Jazzer.class.getName(),
                "--target_class=" + FuzzDriver.class.getName(),
                "--target_args=" + targets.stream().map(FuzzTarget::name).collect(joining(" ")),
                "--instrumentation_includes=dev.pipeline.**:org.yaml.**",
                // Tracing every comparison in the analyses costs most of the speed, and the seeds hold the magic
                // numbers.
                "--trace=cov",
                "--custom_hook_includes=dev.pipeline.engine.yaml.**:dev.pipeline.containers.modelfile.**",
                // These look for injection into servers and interpreters, which the readers do not use.
                "--disabled_hooks=" + String.join(":", Constants.SANITIZER_HOOK_NAMES),
                "--mutator_framework=false",
                "-timeout=" + HANG_SECONDS,
                "-seed_inputs=" + String.join(",", seedFiles));
    }
}
