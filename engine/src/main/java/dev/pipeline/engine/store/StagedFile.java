package dev.pipeline.engine.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file's new content, written beside it under a hidden name, so that nobody ever sees it half-written. */
public record StagedFile(Path temporary, Path destination) {
    /** Begins the name of every file that the engine keeps for itself in a folder of the user's. */
    public static final String PREFIX = ".pipeline-";

    private static final String SUFFIX = ".tmp";

    public static StagedFile write(Path destination, byte[] content) throws IOException {
        String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
        Path temporary =
                destination.resolveSibling(PREFIX + ProcessHandle.current().pid() + "-" + unique + SUFFIX);
        StagedFile staged = new StagedFile(temporary, destination);
        try {
            Files.write(temporary, content, StandardOpenOption.CREATE_NEW);
        } catch (IOException e) {
            staged.discard();
            throw e;
        }
        return staged;
    }

    /** Removes what processes that were killed had staged in a folder. */
    public static void removeAbandoned(Path folder) throws IOException {
        Pattern staged = Pattern.compile(Pattern.quote(PREFIX) + "(\\d{1,18})-\\p{XDigit}+" + Pattern.quote(SUFFIX));
        // An output folder has a file for each function, and this is the quickest way through so many.
        String[] names = folder.toFile().list((unused, name) -> name.startsWith(PREFIX));
        for (String each : names == null ? new String[0] : names) {
            Matcher name = staged.matcher(each);
            if (name.matches() && hasEnded(Long.parseLong(name.group(1)))) {
                Files.deleteIfExists(folder.resolve(each));
            }
        }
    }

    /** A process whose status nobody has collected yet still has its number, but no command. */
    private static boolean hasEnded(long pid) {
        return pid != ProcessHandle.current().pid()
                && ProcessHandle.of(pid)
                        .flatMap(process -> process.info().command())
                        .isEmpty();
    }

    public void commit() throws IOException {
        try {
            Files.move(temporary, destination, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            discard();
            throw e;
        }
    }

    public void discard() throws IOException {
        Files.deleteIfExists(temporary);
    }
}
