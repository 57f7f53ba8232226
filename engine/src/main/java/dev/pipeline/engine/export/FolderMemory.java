package dev.pipeline.engine.export;

import dev.pipeline.engine.bytes.ByteReader;
import dev.pipeline.engine.bytes.ByteWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * What has been seen of an output folder, so that later runs need not read every file again. A file that was found intact is known by a stamp of its name, its digest and its time of change. Unlike the time of modification, no program can set that one back.
 */
public final class FolderMemory {
    /** A file that is younger may change again within the same tick of its clock. */
    private static final long SETTLED_MILLIS = 50;

    /** The same on a disk whose times are whole seconds. */
    private static final long COARSE_SETTLED_MILLIS = 2000;

    private final Set<Long> storedStamps;
    private final Map<String, Long> stamps = new ConcurrentHashMap<>();
    private Runnable lookAtWritten = () -> {};
    private byte[] manifest = new byte[0];
    private List<OutputFile> listed = List.of();

    public FolderMemory() {
        storedStamps = Set.of();
    }

    /** Takes what {@link #news} gave in an earlier process. */
    public FolderMemory(byte[] stored) {
        storedStamps = new HashSet<>(new ByteReader(stored).list(ByteReader::word));
    }

    /** What to store for the next process, if this one had to read a file that the next need not. */
    public Optional<byte[]> news() {
        lookAtWritten.run();
        return storedStamps.containsAll(stamps.values())
                ? Optional.empty()
                : Optional.of(
                        new ByteWriter().list(stamps.values(), ByteWriter::word).toBytes());
    }

    /** The files that a manifest lists. */
    synchronized List<OutputFile> decode(byte[] bytes) {
        if (!Arrays.equals(bytes, manifest)) {
            committed(bytes, Manifest.decode(bytes));
        }
        return listed;
    }

    synchronized void committed(byte[] bytes, List<OutputFile> files) {
        manifest = bytes;
        listed = files;
    }

    /** Files that were just written are too young for a stamp, so the look at them waits for {@link #news}. */
    void wrote(Runnable look) {
        lookAtWritten = look;
    }

    void forget(OutputFile file) {
        stamps.remove(file.name());
    }

    /** @param compare reads the file, and tells whether it has the content */
    boolean holds(Path place, OutputFile file, BooleanSupplier compare) {
        FileTime changed;
        try {
            changed = (FileTime) Files.getAttribute(place, "unix:ctime");
        } catch (IOException e) {
            return false;
        }
        Long stamp = file.digest().first()
                + file.name().hashCode() * (long) Integer.MAX_VALUE
                + changed.to(TimeUnit.NANOSECONDS);
        boolean isCoarse = changed.to(TimeUnit.NANOSECONDS) % TimeUnit.SECONDS.toNanos(1) == 0;
        boolean isSettled =
                changed.toMillis() < System.currentTimeMillis() - (isCoarse ? COARSE_SETTLED_MILLIS : SETTLED_MILLIS);
        boolean holds = storedStamps.contains(stamp) || stamp.equals(stamps.get(file.name())) || compare.getAsBoolean();
        if (holds && isSettled) {
            stamps.put(file.name(), stamp);
        }
        return holds;
    }
}
