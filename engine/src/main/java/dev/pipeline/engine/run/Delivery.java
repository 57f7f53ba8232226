package dev.pipeline.engine.run;

import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.Container;
import dev.pipeline.engine.Exporter;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.bytes.Codec;
import dev.pipeline.engine.export.FileMode;
import dev.pipeline.engine.export.FolderMemory;
import dev.pipeline.engine.export.OutputFile;
import dev.pipeline.engine.export.OutputFolder;
import dev.pipeline.engine.export.Safeguard;
import dev.pipeline.engine.export.SingleOutput;
import dev.pipeline.engine.graph.Demands;
import dev.pipeline.engine.graph.Producer;
import dev.pipeline.engine.graph.Scope;
import dev.pipeline.engine.graph.TargetNode;
import dev.pipeline.engine.graph.TargetValue;
import dev.pipeline.engine.store.Digest;
import dev.pipeline.engine.store.Recipe;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Takes a plan's targets to one destination. Exports are traced like targets, but only their digests are stored. */
public interface Delivery {
    static Delivery to(Destination destination, Exporter exporter, Safeguard safeguard) {
        return to(destination, exporter, safeguard, new FolderMemory());
    }

    static Delivery to(Destination destination, Exporter exporter, Safeguard safeguard, FolderMemory memory) {
        FileMode mode = FileMode.of(exporter);
        if (destination instanceof Destination.Folder folder) {
            return new FolderDelivery(new OutputFolder(folder.path(), mode, safeguard, memory), exporter);
        }
        if (destination instanceof Destination.JoinedFile file) {
            SingleOutput output = new SingleOutput(file.path(), mode, safeguard);
            return new JoinedDelivery(exporter, formatOf(destination, exporter), output::write, output::holds);
        }
        OutputStream stream = ((Destination.Printed) destination).stream();
        return new JoinedDelivery(
                exporter, formatOf(destination, exporter), bytes -> print(stream, bytes), digest -> false);
    }

    /** Names the shape of the output, but not its place, for static keys. */
    static String formOf(Destination destination, Exporter exporter) {
        return destination instanceof Destination.Folder ? "folder" : "joined " + formatOf(destination, exporter);
    }

    private static String formatOf(Destination destination, Exporter exporter) {
        return destination instanceof Destination.JoinedFile file && !exporter.isProgram()
                ? file.format()
                : exporter.formats().get(0);
    }

    /**
     * What to deliver.
     *
     * @param covered whether a key, listed or not, falls under the selection
     * @param scope what the exporter may read
     * @param exports is told of the producer that does the exporting, whose findings belong in the report
     */
    record Order(
            Producer<?> targets,
            List<Key> keys,
            Predicate<Key> covered,
            Scope scope,
            Recipe recipe,
            Consumer<Producer<?>> exports) {}

    /** Whether the destination still has what {@link #deliver} gave this digest for. */
    boolean holds(Digest output);

    /** Produces the targets and writes those that succeed. The digest stands for the output, if there is any. */
    Optional<Digest> deliver(Order order, Demands demands);

    private static Digest print(OutputStream stream, byte[] bytes) {
        try {
            stream.write(bytes);
            stream.flush();
        } catch (IOException e) {
            throw new BadInput("-o -", "the output cannot be printed: " + e.getMessage(), "name a file with -o");
        }
        return Digest.of(bytes);
    }

    /** A file per target. Each function goes through all its passes and its export while its values are still in memory. */
    record FolderDelivery(OutputFolder folder, Exporter exporter) implements Delivery {

        @Override
        public boolean holds(Digest output) {
            return folder.isAsCommitted(output);
        }

        @Override
        public Optional<Digest> deliver(Order order, Demands demands) {
            Producer.Work<OutputFile> work =
                    new Producer.Work<>(order.scope(), order.recipe(), this::export, Optional.of(folder::holds));
            Producer<OutputFile> exports = new Producer<>("export", Producer.Role.HIDDEN, OutputFile.container(), work);
            order.exports().accept(exports);
            try {
                List<OutputFile> files = new ArrayList<>();
                for (TargetNode node : demands.settleAll(exports.nodes(order.keys()))) {
                    TargetValue file = demands.load(node);
                    if (file != null) {
                        files.add(file.decoded());
                    }
                }
                exporter.sharedFile()
                        .flatMap(shared -> exportShared(
                                shared, files.stream().map(OutputFile::key).toList(), order, demands))
                        .ifPresent(files::add);
                // An export that failed early may not have asked for its target.
                demands.settleAll(order.targets().nodes(order.keys()));
                return Optional.of(folder.commit(files, order.covered()));
            } finally {
                folder.discardStaged();
            }
        }

        private Optional<OutputFile> exportShared(
                Exporter.SharedFile shared, List<Key> written, Order order, Demands demands) {
            // It must also serve the files that earlier runs left here.
            List<Key> keys = Stream.concat(
                            written.stream(),
                            folder.listed().stream()
                                    .map(OutputFile::key)
                                    .filter(key -> !key.equals(Key.WHOLE)
                                            && !order.covered().test(key)))
                    .distinct()
                    .sorted()
                    .toList();
            Producer.Work<OutputFile> work = new Producer.Work<>(
                    order.scope(),
                    order.recipe().withAll("keys", keys.stream().map(Key::text).toList()),
                    (whole, inputs) ->
                            folder.stage(whole, shared.name(), shared.content().apply(keys, inputs)),
                    Optional.of(folder::holds));
            Producer<OutputFile> producer =
                    new Producer<>("export-shared", Producer.Role.HIDDEN, OutputFile.container(), work);
            return Optional.ofNullable(demands.load(producer.node(Key.WHOLE))).map(TargetValue::decoded);
        }

        private OutputFile export(Key key, Inputs inputs) {
            byte[] content = exporter.export(key, inputs);
            return folder.stage(key, exporter.fileName(key, inputs), content);
        }
    }

    /**
     * All targets as one file or stream.
     *
     * @param write puts the bytes in their place, and gives their digest
     */
    record JoinedDelivery(Exporter exporter, String format, Function<byte[], Digest> write, Predicate<Digest> isThere)
            implements Delivery {

        @Override
        public boolean holds(Digest output) {
            return isThere.test(output);
        }

        @Override
        public Optional<Digest> deliver(Order order, Demands demands) {
            List<Key> keys = demands.settleAll(order.targets().nodes(order.keys())).stream()
                    .filter(node -> !node.hasFailed())
                    .map(node -> node.key)
                    .toList();
            if (keys.isEmpty() && !order.keys().isEmpty()) {
                return Optional.empty();
            }
            Producer.Work<Digest> work = new Producer.Work<>(
                    order.scope(),
                    order.recipe().withAll("keys", keys.stream().map(Key::text).toList()),
                    (whole, inputs) -> write.apply(exporter.join(keys, format, inputs)),
                    Optional.of(isThere));
            Container<Digest> digests = Codec.of(Digest.class);
            Producer<Digest> join = new Producer<>("export", Producer.Role.HIDDEN, digests, work);
            order.exports().accept(join);
            return Optional.ofNullable(demands.load(join.node(Key.WHOLE))).map(TargetValue::decoded);
        }
    }
}
