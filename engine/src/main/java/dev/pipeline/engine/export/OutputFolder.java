package dev.pipeline.engine.export;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.TargetFailure;
import dev.pipeline.engine.store.Digest;
import dev.pipeline.engine.store.StagedFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A flat folder with a file per target. New content is staged while the run goes on, so that it need not stay in
 * memory, and takes its place at the end, so that a run which ends early leaves the folder as it was.
 *
 * <p>The user did not choose the files' names, so a file of theirs that has one ends the run. An output that they have
 * edited is kept under another name.
 */
public final class OutputFolder {
    private final Path path;
    private final FileMode mode;
    private final Safeguard safeguard;
    private final FolderMemory memory;
    private final byte[] manifestAtStart;
    private final List<OutputFile> listedAtStart;
    private final Map<String, Digest> digestsAtStart = new HashMap<>();
    private final Map<Key, StagedFile> staged = new ConcurrentHashMap<>();

    public OutputFolder(Path path, FileMode mode, Safeguard safeguard) {
        this(path, mode, safeguard, new FolderMemory());
    }

    public OutputFolder(Path path, FileMode mode, Safeguard safeguard, FolderMemory memory) {
        this.safeguard = safeguard;
        this.memory = memory;
        this.path = path;
        this.mode = mode;
        this.manifestAtStart = readManifest();
        this.listedAtStart = memory.decode(manifestAtStart);
        listedAtStart.forEach(file -> digestsAtStart.put(file.name(), file.digest()));
    }

    /** The files that earlier runs wrote here. */
    public List<OutputFile> listed() {
        return listedAtStart;
    }

    /** Whether the folder is as it was when {@link #commit} gave this digest. */
    public boolean isAsCommitted(Digest digest) {
        return Digest.of(manifestAtStart).equals(digest)
                && Files.isDirectory(path)
                && listedAtStart.stream().allMatch(this::holds);
    }

    public boolean holds(OutputFile file) {
        return file.digest().equals(digestsAtStart.get(file.name()))
                ? isUntouched(file)
                : mode.holds(path.resolve(file.name()), file.digest());
    }

    /** For a file that we have written. */
    private boolean isUntouched(OutputFile file) {
        Path place = path.resolve(file.name());
        return memory.holds(
                place,
                file,
                () -> mode.read(place)
                        .filter(content -> OutputFile.checksumOf(content) == file.checksum())
                        .isPresent());
    }

    /** Gets a target's file ready, unless the folder has it already. Many threads may call this at once. */
    public OutputFile stage(Key key, String name, byte[] content) {
        if (!OutputFile.isPlainName(name)) {
            throw new TargetFailure("'" + name + "' is not a plain file name");
        }
        OutputFile file = OutputFile.of(key, name, content);
        if (!holds(file)) {
            try {
                create();
                staged.put(key, mode.stage(path.resolve(name), content, file.digest()));
            } catch (IOException e) {
                throw Unwritable.at(path, e);
            }
        }
        return file;
    }

    /**
     * Puts the staged files in place, and removes the files that we wrote earlier and that these replace.
     *
     * @param files the outcome for every target that was exported, staged or not
     * @param covered the keys that the run speaks for; the files of others stay
     * @return a digest that stands for all our files in the folder
     */
    public Digest commit(List<OutputFile> files, Predicate<Key> covered) {
        Set<String> names = distinctNames(files);
        Set<OutputFile> others = new LinkedHashSet<>();
        List<OutputFile> stale = new ArrayList<>();
        byte[] manifest = readManifest();
        List<OutputFile> earlier = Arrays.equals(manifest, manifestAtStart) ? listedAtStart : Manifest.decode(manifest);
        for (OutputFile file : earlier) {
            if (!names.contains(file.name())) {
                (covered.test(file.key()) ? stale : others).add(file);
            }
        }
        List<OutputFile> coming =
                files.stream().filter(file -> staged.containsKey(file.key())).toList();
        List<Path> edited = editedAmong(coming, earlier);
        try {
            create();
            StagedFile.removeAbandoned(path);
            for (Path file : edited) {
                safeguard.keepEdited(file);
            }
            announce(manifest, coming);
            // Stale files go first: where names ignore case, one of them may be the place of a new file.
            for (OutputFile file : stale) {
                removeIfUnchanged(file);
                memory.forget(file);
            }
            for (OutputFile file : coming) {
                requireNonNull(staged.remove(file.key())).commit();
            }
            memory.wrote(() -> coming.forEach(this::isUntouched));
            return writeManifest(Stream.concat(files.stream(), others.stream()).toList());
        } catch (IOException e) {
            throw Unwritable.at(path, e);
        }
    }

    /** Removes what was staged and not committed. */
    public void discardStaged() {
        try {
            for (StagedFile file : staged.values()) {
                file.discard();
            }
        } catch (IOException e) {
            throw Unwritable.at(path, e);
        }
    }

    private Set<String> distinctNames(List<OutputFile> files) {
        Map<String, Key> owners = new HashMap<>();
        for (OutputFile file : files) {
            Key other = owners.put(file.name(), file.key());
            if (other != null) {
                throw new BadInput(
                        path.resolve(file.name()).toString(),
                        "both " + other + " and " + file.key() + " would be written to this file",
                        "give them different names, or write one joined file with -o");
            }
        }
        return owners.keySet();
    }

    /** The places of coming files that hold an edited output. Refuses if any holds a file that was never ours. */
    private List<Path> editedAmong(List<OutputFile> coming, List<OutputFile> earlier) {
        // After a run that was killed, the manifest has both the old and the new digest of a name.
        Set<String> names = coming.stream().map(OutputFile::name).collect(toSet());
        Map<String, List<Digest>> listed = earlier.stream()
                .filter(file -> names.contains(file.name()))
                .collect(groupingBy(OutputFile::name, mapping(OutputFile::digest, toList())));
        List<Path> edited = new ArrayList<>();
        List<Path> foreign = new ArrayList<>();
        for (OutputFile file : coming) {
            Path place = path.resolve(file.name());
            if (!Files.exists(place, LinkOption.NOFOLLOW_LINKS)) {
                continue;
            }
            safeguard.refuseInput(place);
            List<Digest> written = new ArrayList<>(listed.getOrDefault(file.name(), List.of()));
            Optional<Digest> found = digestAt(place);
            if (found.filter(digest -> written.contains(digest) || digest.equals(file.digest()))
                    .isPresent()) {
                continue;
            }
            DigestAttribute.read(place).ifPresent(written::add);
            if (written.isEmpty() || Files.isDirectory(place, LinkOption.NOFOLLOW_LINKS)) {
                foreign.add(place);
            } else if (found.filter(written::contains).isEmpty()) {
                edited.add(place);
            }
        }
        if (!foreign.isEmpty()) {
            String more = foreign.size() == 1 ? "" : ", and the same goes for " + (foreign.size() - 1) + " more";
            throw new BadInput(
                    foreign.get(0).toString(),
                    "an output would replace this file, which pipeline is not known to have written" + more,
                    "name another folder with -o, or move what is in the way; nothing was written");
        }
        return edited;
    }

    /** We write no links, so a link is the user's whatever it leads to. */
    private static Optional<Digest> digestAt(Path place) {
        return Files.isSymbolicLink(place)
                ? Optional.empty()
                : FileMode.DATA.read(place).map(Digest::of);
    }

    private void create() throws IOException {
        if (!Files.isDirectory(path)) {
            Files.createDirectories(path);
        }
    }

    /** A file that was edited since we wrote it, or that is now an input, has become the user's. */
    private void removeIfUnchanged(OutputFile file) throws IOException {
        Path place = path.resolve(file.name());
        if (digestAt(place).equals(Optional.of(file.digest())) && !safeguard.isInput(place)) {
            Files.deleteIfExists(place);
        }
    }

    private byte[] readManifest() {
        try {
            return Files.readAllBytes(path.resolve(Manifest.NAME));
        } catch (IOException e) {
            return new byte[0];
        }
    }

    /** Lists files before they appear, so that a later run can remove them even if this one is killed. */
    private void announce(byte[] manifest, List<OutputFile> coming) throws IOException {
        if (!coming.isEmpty()) {
            ByteArrayOutputStream both = new ByteArrayOutputStream();
            both.writeBytes(Manifest.encode(coming));
            both.writeBytes(manifest);
            StagedFile.write(path.resolve(Manifest.NAME), both.toByteArray()).commit();
        }
    }

    private Digest writeManifest(List<OutputFile> files) throws IOException {
        byte[] manifest = Manifest.encode(files);
        if (!Arrays.equals(manifest, readManifest())) {
            StagedFile.write(path.resolve(Manifest.NAME), manifest).commit();
        }
        memory.committed(manifest, files);
        return Digest.of(manifest);
    }
}
