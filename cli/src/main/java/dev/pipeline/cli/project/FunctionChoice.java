package dev.pipeline.cli.project;

import static dev.pipeline.containers.model.Addresses.hex;

import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.ModelFunction;
import dev.pipeline.containers.modelfile.AddressText;
import dev.pipeline.containers.modelfile.Machine;
import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.Rank;
import dev.pipeline.engine.run.Selection;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.engine.yaml.Place;
import dev.pipeline.engine.yaml.Suggestions;
import dev.pipeline.kinds.Kinds;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Finds the functions that {@code --function} names. */
public final class FunctionChoice {
    private static final String SEE_FUNCTIONS = "'pipeline functions' lists them";

    private FunctionChoice() {}

    public static Selection of(List<String> words, Kind<?> target, Input input) {
        if (words.isEmpty()) {
            return Selection.ALL;
        }
        if (target.rank() == Rank.WHOLE) {
            throw new BadInput(
                    "--function " + words.get(0),
                    target.name() + " covers the whole program",
                    "drop --function, or choose a target that is made per function");
        }
        if (!(input instanceof Program program)) {
            return new Selection(List.copyOf(words), session -> IrInput.keys(words, session));
        }
        return new Selection(
                List.copyOf(words),
                session -> session.read(Kinds.MODEL, Key.WHOLE)
                        .map(model -> keys(words, model, program.machine()))
                        .orElse(Set.of()));
    }

    private static Set<Key> keys(List<String> words, Model model, Machine machine) {
        Set<Key> keys = new TreeSet<>();
        words.forEach(word -> keys.add(
                Addresses.key(entryOf(new Node.Scalar(Place.of("--function " + word), word), model, machine))));
        return keys;
    }

    /** By a name or an address. */
    public static long entryOf(Node.Scalar word, Model model, Machine machine) {
        Optional<Long> named = model.functions().values().stream()
                .filter(each -> each.name().equals(word.value()))
                .map(ModelFunction::entry)
                .findFirst();
        if (named.isEmpty() && !AddressText.resembles(word.value())) {
            String nearest = Suggestions.nearest(
                            word.value(),
                            model.functions().values().stream()
                                    .map(ModelFunction::name)
                                    .toList())
                    .map(name -> "did you mean " + name + "? ")
                    .orElse("");
            throw word.error("no function has that name", nearest + SEE_FUNCTIONS);
        }
        return named.orElseGet(() -> entryAt(word, model, machine));
    }

    private static long entryAt(Node word, Model model, Machine machine) {
        long address = AddressText.parse(word, "the address", machine);
        Map.Entry<Long, ModelFunction> below = model.functions().floorEntry(address);
        if (below != null && below.getKey() == address) {
            return address;
        }
        String nearest = below == null
                ? ""
                : "the nearest below is " + below.getValue().name() + " at " + hex(below.getKey()) + "; ";
        throw word.error("no function starts at " + hex(address), nearest + SEE_FUNCTIONS);
    }
}
