package dev.pipeline.containers.modelfile;

import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Signature;
import dev.pipeline.containers.model.UserModel;
import dev.pipeline.containers.model.UserModel.FunctionFacts;
import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.yaml.ListEditor;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.engine.yaml.Place;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Changes what a model file says of one function, and leaves all its other bytes as they are.
 *
 * @param file its name, for messages
 */
public record ModelEdit(String file, Image program, Machine machine, Surroundings surroundings) {
    /** What a new file starts with. */
    public byte[] blank() {
        String build = program.buildId()
                .filter(id -> !id.isEmpty())
                .map(id -> "buildId: " + id + "\n")
                .orElse("");
        return ("version: 1\n" + build).getBytes(StandardCharsets.UTF_8);
    }

    public static FunctionFacts factsIn(UserModel model, long entry) {
        return model.functions().stream()
                .filter(facts -> facts.entry() == entry)
                .findFirst()
                .orElse(new FunctionFacts(entry, Optional.empty(), Signature.UNKNOWN, Optional.empty()));
    }

    public UserModel read(byte[] bytes) {
        return ModelFile.read(file, bytes, program, machine, surroundings).model();
    }

    /** Checks the keys and values of one item of {@code functions}. */
    public FunctionFacts check(Node item) {
        return ModelFile.function(item, new CodeAddresses(program, machine));
    }

    /** The file with other facts for one function. {@code before} is what its bytes say now. */
    public byte[] with(byte[] bytes, UserModel before, FunctionFacts wanted) {
        FunctionFacts old = factsIn(before, wanted.entry());
        if (old.equals(wanted)) {
            return bytes;
        }
        try {
            byte[] edited = splice(bytes, old, wanted);
            if (read(edited).equals(modelWith(before, wanted))) {
                return edited;
            }
        } catch (RuntimeException unusual) {
            BadInput refusal = refusal(wanted);
            refusal.initCause(unusual);
            throw refusal;
        }
        throw refusal(wanted);
    }

    private BadInput refusal(FunctionFacts wanted) {
        return new BadInput(
                file,
                "the function at " + Addresses.hex(wanted.entry())
                        + " cannot be changed alone, as happens where an alias or a merge shares its values",
                "make this change in an editor");
    }

    private byte[] splice(byte[] bytes, FunctionFacts old, FunctionFacts wanted) {
        ListEditor functions = new ListEditor(bytes, "functions");
        List<Long> entries = functions.column("entry").stream()
                .map(text -> text.isEmpty()
                        ? -1
                        : AddressText.parse(new Node.Scalar(Place.of(file), text), "entry", machine))
                .toList();
        int found = entries.indexOf(wanted.entry());
        if (found < 0) {
            functions.add("entry", Addresses.hex(wanted.entry()));
        }
        Item item = new Item(functions, found < 0 ? entries.size() : found, old, wanted);
        item.scalar("name", facts -> facts.name().map(ListEditor::quoted));
        item.words("arguments", facts -> facts.signature().arguments());
        item.words("returns", facts -> facts.signature().returns());
        item.scalar(
                "stackArguments", facts -> facts.signature().stackArguments().map(String::valueOf));
        item.scalar("noreturn", facts -> facts.noreturn().map(String::valueOf));
        return functions.bytes();
    }

    private static UserModel modelWith(UserModel model, FunctionFacts facts) {
        List<FunctionFacts> functions = Stream.concat(
                        model.functions().stream().filter(other -> other.entry() != facts.entry()), Stream.of(facts))
                .sorted(Comparator.comparingLong(FunctionFacts::entry))
                .toList();
        return new UserModel(
                model.entryPoint(),
                model.extraCodeAddresses(),
                functions,
                model.imports(),
                model.jumps(),
                model.declarations());
    }

    /** Writes only the keys that differ. */
    private record Item(ListEditor functions, int index, FunctionFacts old, FunctionFacts wanted) {
        void scalar(String key, Function<FunctionFacts, Optional<String>> field) {
            if (!field.apply(old).equals(field.apply(wanted))) {
                field.apply(wanted)
                        .ifPresentOrElse(text -> functions.set(index, key, text), () -> functions.remove(index, key));
            }
        }

        void words(String key, Function<FunctionFacts, Optional<List<String>>> field) {
            if (!field.apply(old).equals(field.apply(wanted))) {
                field.apply(wanted)
                        .ifPresentOrElse(
                                words -> functions.setWords(index, key, words), () -> functions.remove(index, key));
            }
        }
    }
}
