package dev.pipeline.engine.share;

import dev.pipeline.engine.Exporter;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.bytes.ByteReader;
import dev.pipeline.engine.bytes.ByteWriter;
import dev.pipeline.engine.export.FileMode;
import dev.pipeline.engine.export.OutputFile;
import dev.pipeline.engine.export.OutputFolder;
import dev.pipeline.engine.export.Safeguard;
import dev.pipeline.engine.export.SingleOutput;
import dev.pipeline.engine.graph.Recipes;
import dev.pipeline.engine.remote.Pack;
import dev.pipeline.engine.run.Delivery;
import dev.pipeline.engine.run.Destination;
import dev.pipeline.engine.run.RunRecord;
import dev.pipeline.engine.run.Selection;
import dev.pipeline.engine.run.Session;
import dev.pipeline.engine.store.Digest;
import dev.pipeline.engine.store.Recipe;
import dev.pipeline.engine.store.StoreFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The files and the record of one whole run. Restoring them needs neither the database nor any exporter, which together
 * would be most of the time of a run that computes nothing.
 */
final class OutputPack {
    private final StoreFolder store;
    private final Destination destination;
    private final Exporter exporter;
    private final Safeguard safeguard;
    private final FileMode mode;
    private final Recipe run;
    private final boolean isShareable;

    OutputPack(Session session, Recipes recipes, StoreFolder store, Selection selection, Destination destination) {
        safeguard = session.safeguard();
        this.store = store;
        this.destination = destination;
        exporter = session.request().plan().target().contract().to().exporter().orElseThrow();
        mode = FileMode.of(exporter);
        run = recipes.ofRun(selection.words(), Delivery.formOf(destination, exporter));
        isShareable = selection.words().isEmpty() && canBeReadBack(destination);
    }

    Digest name() {
        return run.digest();
    }

    boolean isShareable() {
        return isShareable;
    }

    /** Whether the local cache answers the run from its record. */
    boolean isRecorded() {
        return store.run(run)
                .filter(record -> Delivery.to(destination, exporter, safeguard)
                        .holds(RunRecord.decode(record).output()))
                .isPresent();
    }

    /** Empty unless the run has left a record and its files. The record is the one item that is not a file. */
    Optional<Pack> pack() throws IOException {
        Optional<byte[]> record = store.run(run);
        if (!isShareable || record.isEmpty() || !isRecorded()) {
            return Optional.empty();
        }
        return Optional.of(Pack.of(name(), items -> {
            if (destination instanceof Destination.Folder folder) {
                for (OutputFile file : new OutputFolder(folder.path(), mode, safeguard).listed()) {
                    items.accept(item(file.key(), folder.path().resolve(file.name()), file.digest()));
                }
            } else if (destination instanceof Destination.JoinedFile file) {
                items.accept(item(
                        Key.WHOLE, file.path(), RunRecord.decode(record.get()).output()));
            }
            items.accept(new ByteWriter().flag(false).bytes(record.get()).toBytes());
        }));
    }

    /** Writes the files, and then the record by which the session finds that there is nothing to do. */
    void restore(Pack pack) throws IOException {
        if (destination instanceof Destination.JoinedFile file) {
            unpack(pack, (key, name, content) -> new SingleOutput(file.path(), mode, safeguard).write(content));
        } else if (destination instanceof Destination.Folder path) {
            OutputFolder folder = new OutputFolder(path.path(), mode, safeguard);
            try {
                List<OutputFile> files = new ArrayList<>();
                unpack(pack, (key, name, content) -> files.add(folder.stage(key, name, content)));
                folder.commit(files, key -> true);
            } finally {
                folder.discardStaged();
            }
        }
    }

    private interface FileSink {
        void accept(Key key, String name, byte[] content);
    }

    /** A record counts only beside the files that it stands for, so it does no harm if they never arrive. */
    private void unpack(Pack pack, FileSink files) throws IOException {
        pack.forEach(item -> {
            ByteReader in = new ByteReader(item);
            if (in.flag()) {
                files.accept(new Key(in.text()), in.text(), in.bytes());
            } else {
                store.prepare();
                store.putRun(run, in.bytes());
            }
        });
    }

    private byte[] item(Key key, Path file, Digest expected) throws IOException {
        byte[] content = Files.readAllBytes(file);
        if (!Digest.of(content).equals(expected)) {
            throw new IOException(file + " has changed since it was written");
        }
        String name = destination instanceof Destination.Folder ? String.valueOf(file.getFileName()) : "";
        return new ByteWriter()
                .flag(true)
                .text(key.text())
                .text(name)
                .bytes(content)
                .toBytes();
    }

    /** Output that is printed, or goes to a device or a named pipe, is not there afterwards to match a record. */
    private static boolean canBeReadBack(Destination destination) {
        return destination instanceof Destination.Folder
                || (destination instanceof Destination.JoinedFile file
                        && (Files.isRegularFile(file.path()) || !Files.exists(file.path())));
    }
}
