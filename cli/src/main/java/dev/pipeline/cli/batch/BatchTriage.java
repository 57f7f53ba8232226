package dev.pipeline.cli.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.pipeline.cli.batch.BatchInputs.Found;
import dev.pipeline.cli.batch.BatchResult.Status;
import dev.pipeline.cli.terminal.UserFile;
import dev.pipeline.engine.store.Digest;
import dev.pipeline.engine.store.FileFaults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** Picks the inputs that are worth a worker, and names their outputs. Most files of a system are not. */
final class BatchTriage {
    /** Leaves room for a suffix within 255 bytes. */
    private static final int MOST_STEM_CHARACTERS = 60;

    private BatchTriage() {}

    /**
     * The jobs, largest first so that no long one starts when the other workers are nearly done.
     *
     * @param reserved the names that the batch itself uses in the output folder
     * @param hasModel whether there is a model for a file's name, which may say how to load a file of no known format
     * @param others hears of each input that gets no job
     */
    static List<BatchJob> jobs(
            List<Found> inputs,
            BatchFormat format,
            Set<String> reserved,
            Predicate<String> hasModel,
            BiConsumer<UserFile, BatchResult> others) {
        Map<Path, String> originals = originals(inputs);
        List<Found> programs = new ArrayList<>();
        for (Found input : inputs) {
            refusal(
                            input.file(),
                            Optional.of(format)
                                    .filter(unused -> format == BatchFormat.IR || !hasModel.test(fileName(input))),
                            originals)
                    .ifPresentOrElse(result -> others.accept(input.file(), result), () -> programs.add(input));
        }
        List<BatchJob> jobs = named(programs, reserved);
        Map<BatchJob, Long> sizes = new HashMap<>();
        jobs.forEach(job -> sizes.put(job, job.input().path().toFile().length()));
        jobs.sort(Comparator.comparing(job -> -sizes.getOrDefault(job, 0L)));
        return jobs;
    }

    /** The inputs that are no links, by their real paths. */
    private static Map<Path, String> originals(List<Found> inputs) {
        Map<Path, String> originals = new HashMap<>();
        for (Found input : inputs) {
            try {
                if (!Files.isSymbolicLink(input.file().path())) {
                    originals.put(input.file().path().toRealPath(), input.file().name());
                }
            } catch (IOException e) {
                // Its own row tells why.
            }
        }
        return originals;
    }

    private static Optional<BatchResult> refusal(
            UserFile file, Optional<BatchFormat> format, Map<Path, String> originals) {
        try {
            return reasonToSkip(file, format, originals).map(cause -> BatchResult.without(Status.SKIPPED, cause));
        } catch (IOException e) {
            return Optional.of(BatchResult.without(Status.FAILED, "cannot be read: " + FileFaults.describe(e)));
        }
    }

    private static Optional<String> reasonToSkip(
            UserFile input, Optional<BatchFormat> format, Map<Path, String> originals) throws IOException {
        Path file = input.path();
        if (Files.isSymbolicLink(file)) {
            if (!Files.exists(file)) {
                return Optional.of("a link that is broken or loops");
            }
            if (Files.isDirectory(file)) {
                return Optional.of("a link to a folder");
            }
            String original = originals.get(file.toRealPath());
            if (original != null) {
                return Optional.of("a link to another input, '" + original + "'");
            }
        }
        // Opening a named pipe or a device could wait for ever.
        if (Files.exists(file) && !Files.isRegularFile(file) && !Files.isDirectory(file)) {
            return Optional.of("not a regular file");
        }
        return format.isPresent() ? format.get().mismatch(input) : Optional.empty();
    }

    private static List<BatchJob> named(List<Found> programs, Set<String> reserved) {
        Map<String, Long> bearers = programs.stream().collect(groupingBy(BatchTriage::fileName, counting()));
        Set<String> taken = new HashSet<>(bearers.keySet());
        List<BatchJob> jobs = new ArrayList<>();
        for (Found program : programs) {
            String name = fileName(program);
            if (bearers.getOrDefault(name, 0L) > 1 || reserved.contains(name)) {
                name = stem(name) + "-"
                        + Digest.of(program.place().getBytes(UTF_8)).toString().substring(0, 8);
                while (!taken.add(name)) {
                    name += "_";
                }
            }
            jobs.add(new BatchJob(program.file(), name));
        }
        return jobs;
    }

    private static String fileName(Found program) {
        return String.valueOf(program.file().path().getFileName());
    }

    private static String stem(String name) {
        return name.substring(
                0, name.offsetByCodePoints(0, Math.min(MOST_STEM_CHARACTERS, name.codePointCount(0, name.length()))));
    }
}
