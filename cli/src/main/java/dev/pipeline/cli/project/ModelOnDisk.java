package dev.pipeline.cli.project;

import static java.util.Objects.requireNonNull;

import dev.pipeline.cli.terminal.UserFile;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.modelfile.ModelEdit;
import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.store.FileFaults;
import dev.pipeline.engine.store.StagedFile;
import dev.pipeline.engine.yaml.Yaml;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Changes the model file as it is on disk now. It is the one thing that cannot be rebuilt, so it is replaced whole or not at all. */
public record ModelOnDisk(UserFile model, Image program) {
    private static final int ATTEMPTS = 5;

    /**
     * Tells whether the file has the new bytes now, and has not kept changing.
     *
     * @param edit may be run again if the file changes meanwhile
     */
    public boolean update(UnaryOperator<byte[]> edit) {
        try {
            for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
                Optional<byte[]> read = read(model.path());
                byte[] bytes = read.filter(text -> text.length > 0).orElseGet(() -> ModelEdit.blank(program));
                byte[] edited = edit.apply(bytes);
                if (Arrays.equals(edited, bytes) || replace(model.path(), read, edited)) {
                    return true;
                }
            }
            return false;
        } catch (IOException e) {
            throw new BadInput(
                    model.name(),
                    "cannot be written: " + FileFaults.describe(e),
                    "check its folder, its permissions and the free space");
        }
    }

    private static Optional<byte[]> read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return Optional.of(in.readNBytes(Yaml.MAX_BYTES + 1));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    /** False if the file is no longer as it was read. All that takes time comes before that check. */
    private static boolean replace(Path named, Optional<byte[]> read, byte[] content) throws IOException {
        Path file = read.isPresent() ? named.toRealPath() : named;
        if (read.isPresent() && !Files.getPosixFilePermissions(file).contains(PosixFilePermission.OWNER_WRITE)) {
            throw new IOException("it is read-only");
        }
        Files.createDirectories(requireNonNull(file.getParent()));
        StagedFile staged = StagedFile.write(file, content);
        try {
            try (FileChannel written = FileChannel.open(staged.temporary(), StandardOpenOption.WRITE)) {
                written.force(true);
            }
            if (read.isEmpty()) {
                Files.move(staged.temporary(), file);
                return true;
            }
            Files.setPosixFilePermissions(staged.temporary(), Files.getPosixFilePermissions(file));
            if (!Arrays.equals(read(file).orElse(null), read.get())) {
                return false;
            }
            staged.commit();
            return true;
        } catch (FileAlreadyExistsException | NoSuchFileException raced) {
            if (Files.isSymbolicLink(named) && !Files.exists(named)) {
                throw new IOException("it is a link to nothing", raced);
            }
            return false;
        } finally {
            staged.discard();
        }
    }
}
