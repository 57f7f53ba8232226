package dev.pipeline.engine.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pipeline.engine.BadInput;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The folder of a store, checked to be in a format that we know. It holds the records of whole runs as plain files,
 * because opening the database would be the largest cost of a run with nothing to do.
 */
public final class StoreFolder {
    private static final int FORMAT = 1;

    /** The line stands twice in its file, so that damage cannot pass for a newer format. */
    static final String FORMAT_LINE = "pipeline store format ";

    private static final String FORMAT_TEXT = FORMAT_LINE + FORMAT + "\n" + FORMAT_LINE + FORMAT + "\n";

    private final Path path;

    private StoreFolder(Path path) {
        this.path = path;
    }

    /** Writes nothing, and refuses a folder in which a store would destroy something. */
    public static StoreFolder open(Path path) {
        StoreFolder folder = new StoreFolder(path);
        try {
            folder.hasFormat();
            Optional<Path> foreign = StoreSigns.foreignFile(folder);
            if (foreign.isPresent()) {
                throw new BadInput(
                        foreign.get().toString(),
                        "the cache would replace this file, which pipeline is not known to have written",
                        "name another folder with --cache, or move the file");
            }
        } catch (IOException e) {
            throw folder.unusable(e);
        }
        return folder;
    }

    /** For a run that leaves a record without opening the database. */
    public void prepare() throws IOException {
        create();
        stampFormat();
    }

    void create() {
        try {
            if (!Files.isDirectory(path)) {
                Files.createDirectories(path);
            }
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    void stampFormat() throws IOException {
        if (!hasFormat()) {
            StagedFile.write(formatFile(), FORMAT_TEXT.getBytes(ISO_8859_1)).commit();
        }
    }

    public Optional<byte[]> run(Recipe recipe) {
        return run(recipe.digest());
    }

    /** For a large record. One is only ever replaced whole, so the mapping stays as it is. */
    public Optional<ByteBuffer> mappedRun(Recipe recipe) {
        try (FileChannel file = FileChannel.open(runFile(recipe.digest()))) {
            return Seal.open(
                    recipe.digest(),
                    "",
                    file.map(FileChannel.MapMode.READ_ONLY, 0, Math.min(file.size(), Integer.MAX_VALUE)));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private Optional<byte[]> run(Digest recipe) {
        try {
            return Seal.open(recipe, "", Files.readAllBytes(runFile(recipe)));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    public void putRun(Recipe recipe, byte[] record) throws IOException {
        StagedFile.removeAbandoned(Files.createDirectories(path.resolve("runs")));
        StagedFile.write(runFile(recipe.digest()), Seal.close(recipe.digest(), "", record))
                .commit();
    }

    public void removeRun(Recipe recipe) throws IOException {
        Files.deleteIfExists(runFile(recipe.digest()));
    }

    /** Whether any record of a run passes the test. */
    public boolean hasRun(Predicate<byte[]> test) {
        return records().stream()
                .anyMatch(file -> run(Digest.parse(file.getName())).filter(test).isPresent());
    }

    /** The records of runs, newest first. */
    List<File> records() {
        Map<File, Long> times = new HashMap<>();
        for (File file : Files.exists(formatFile()) ? recordFiles() : List.<File>of()) {
            times.put(file, file.lastModified());
        }
        return times.entrySet().stream()
                .sorted(Map.Entry.<File, Long>comparingByValue().reversed())
                .map(Map.Entry::getKey)
                .toList();
    }

    /** The files that are named as records are. */
    List<File> recordFiles() {
        File[] files = path.resolve("runs").toFile().listFiles((folder, name) -> name.matches("[0-9a-f]{64}"));
        return files == null ? List.of() : List.of(files);
    }

    boolean isIntact(File record) {
        return run(Digest.parse(record.getName())).isPresent();
    }

    Path formatFile() {
        return path.resolve("format");
    }

    Path database() {
        return path.resolve("store.db");
    }

    BadInput unusable(Exception cause) {
        return new BadInput(
                path.toString(),
                "the cache cannot be used: " + FileFaults.describe(cause),
                "name a folder that you may write to with --cache");
    }

    private Path runFile(Digest recipe) {
        return path.resolve("runs").resolve(recipe.toString());
    }

    /** Refuses a newer format. */
    private boolean hasFormat() throws IOException {
        String found = StoreSigns.head(formatFile());
        if (found.equals(FORMAT_TEXT)) {
            return true;
        }
        Matcher stated = Pattern.compile("(" + FORMAT_LINE + "(\\d{1,9})\n)\\1").matcher(found);
        if (stated.matches() && Integer.parseInt(stated.group(2)) > FORMAT) {
            throw new BadInput(
                    path.toString(),
                    "the cache is in format " + stated.group(2) + ", and this version knows only format " + FORMAT,
                    "use the newer pipeline that wrote it, or name another folder with --cache");
        }
        return false;
    }
}
