package dev.pipeline.cli.serve;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.UserModel;
import dev.pipeline.containers.modelfile.ModelEdit;
import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.store.FileFaults;
import dev.pipeline.engine.store.StagedFile;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.engine.yaml.Place;
import dev.pipeline.engine.yaml.Suggestions;
import dev.pipeline.engine.yaml.Yaml;
import dev.pipeline.pipes.flow.FunctionNames;
import dev.pipeline.pipes.flow.FunctionNames.Clash;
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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Puts an edit into the model file as it is on disk now, whatever the page last saw. The file is the one thing that
 * cannot be rebuilt, so it is replaced whole or not at all.
 */
final class ModelWriter {
    private static final String EXPECTED = "expected";
    private static final Place REQUEST = Place.of("the edit");
    private static final int ATTEMPTS = 5;

    private final ObjectMapper json;

    ModelWriter(ObjectMapper json) {
        this.json = json;
    }

    /** @param change the keys to set, or to remove if null, and under "expected" what some keys must say beforehand */
    synchronized void write(Snapshot files, Model analysed, long entry, JsonNode change) {
        ModelEdit model = new ModelEdit(files.modelName(), files.program(), files.machine(), files.surroundings());
        try {
            for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
                Optional<byte[]> read = read(files.modelFile());
                byte[] bytes = read.filter(text -> text.length > 0).orElseGet(model::blank);
                UserModel before = model.read(bytes);
                ObjectNode stated = json.valueToTree(Facts.Stated.of(ModelEdit.factsIn(before, entry)));
                requireExpected(change.path(EXPECTED), stated, files.modelName());
                byte[] edited = model.with(bytes, before, model.check(item(entry, stated, change)));
                refuseNewClash(files, analysed, before, model.read(edited));
                if (Arrays.equals(edited, bytes) || replace(files.modelFile(), read, edited)) {
                    return;
                }
            }
        } catch (IOException e) {
            throw new BadInput(
                    files.modelName(),
                    "cannot be written: " + FileFaults.describe(e),
                    "check its folder, its permissions and the free space");
        }
        throw new Refusal(
                Refusal.CONFLICT, files.modelName() + " keeps changing\n  try again when the other program is done");
    }

    /** Taking a name out can cause one too, if the symbol's name has been given to another function since. */
    private static void refuseNewClash(Snapshot files, Model analysed, UserModel before, UserModel after) {
        Map<Long, String> standing = FunctionNames.clashes(files.program(), analysed, before).stream()
                .collect(Collectors.toMap(Clash::entry, Clash::given));
        for (Clash clash : FunctionNames.clashes(files.program(), analysed, after)) {
            if (!clash.given().equals(standing.get(clash.entry()))) {
                throw REQUEST.error(clash.cause(), Clash.WAY_OUT);
            }
        }
    }

    private static void requireExpected(JsonNode expected, ObjectNode stated, String file) {
        if (!expected.isMissingNode() && !expected.isObject()) {
            throw new Refusal(Refusal.BAD_REQUEST, "'expected' must be an object");
        }
        for (Map.Entry<String, JsonNode> field : expected.properties()) {
            JsonNode now = knownField(stated, field.getKey());
            if (!now.toString().equals(field.getValue().toString())) {
                throw new Refusal(
                        Refusal.CONFLICT,
                        file + " has changed meanwhile: '" + field.getKey() + "' is now "
                                + (now.isNull() ? "left out" : now));
            }
        }
    }

    /** As if it stood in the file, so that it is checked by the same rules. */
    private static Node item(long entry, ObjectNode stated, JsonNode change) {
        ObjectNode wanted = stated.deepCopy();
        for (Map.Entry<String, JsonNode> field : change.properties()) {
            if (!field.getKey().equals(EXPECTED)) {
                knownField(stated, field.getKey());
                wanted.set(field.getKey(), field.getValue());
            }
        }
        return node(wanted.put("entry", Addresses.hex(entry)));
    }

    private static JsonNode knownField(ObjectNode stated, String key) {
        if (!stated.has(key)) {
            List<String> keys =
                    stated.properties().stream().map(Map.Entry::getKey).toList();
            throw REQUEST.error("unknown key " + Suggestions.quote(key), Suggestions.fix(key, keys, "keys"));
        }
        return stated.get(key);
    }

    private static Node node(JsonNode value) {
        if (value.isArray()) {
            return new Node.Sequence(
                    REQUEST, value.valueStream().map(ModelWriter::node).toList());
        }
        if (value.isObject()) {
            return new Node.Mapping(
                    REQUEST,
                    value.propertyStream()
                            .filter(field -> !field.getValue().isNull())
                            .map(field ->
                                    new Node.Pair(new Node.Scalar(REQUEST, field.getKey()), node(field.getValue())))
                            .toList());
        }
        return new Node.Scalar(REQUEST, value.asText());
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
