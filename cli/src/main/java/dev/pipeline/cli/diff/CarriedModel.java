package dev.pipeline.cli.diff;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pipeline.cli.terminal.UserFile;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.matching.Alignment;
import dev.pipeline.containers.matching.Matches;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.modelfile.AddressText;
import dev.pipeline.containers.modelfile.ModelEdit;
import dev.pipeline.containers.modelfile.ModelItem;
import dev.pipeline.containers.types.Declarations;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.engine.yaml.YamlEditor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The old build's model at the new build's addresses. What it cannot place for sure, it leaves out and lists. */
final class CarriedModel {
    private static final Set<String> OF_THE_REGISTERS = Set.of("prototype", "arguments", "returns", "stackArguments");

    /** A frame is taken to be as it was if this much of the code is. */
    private static final double SAME_FRAME = 0.9;

    private final Comparison comparison;
    private final PrototypeCheck prototypes;
    private final Node document;
    private final NavigableMap<Long, Long> owners = new TreeMap<>();
    private final Map<Long, Alignment> alignments = new HashMap<>();
    private final StringBuilder text = new StringBuilder();
    private final List<String> leftOut = new ArrayList<>();

    /** The files are where the old model is, and where the new one will be. */
    CarriedModel(Comparison comparison, UserFile source, UserFile place, PrototypeCheck prototypes) {
        this.comparison = comparison;
        this.prototypes = prototypes;
        document = comparison.older().program().facts().document();
        if (!document.pairs("the model").isEmpty()) {
            comparison
                    .older()
                    .fingerprints()
                    .byEntry()
                    .forEach((entry, function) -> IntStream.range(0, function.offsets().length)
                            .forEach(i -> owners.put(function.addressOf(i), entry)));
        }
        text.append(new String(ModelEdit.blank(comparison.newer().program().binary()), UTF_8));
        document.find("debugInfo").filter(Node.Scalar.class::isInstance).ifPresent(file -> {
            if (file.text("debugInfo").equals("none")) {
                text.append("debugInfo: none\n");
            } else {
                leaveOut(file, "debugInfo", "it belongs to the old build");
            }
        });
        document.find("entryPoint")
                .filter(Node.Scalar.class::isInstance)
                .flatMap(entry -> instruction(entry, "entryPoint"))
                .ifPresent(entry -> text.append("entryPoint: " + entry + "\n"));
        list("extraCodeAddresses", address -> instruction(address, "a code address"));
        list("headers", header -> Optional.of(YamlEditor.quoted(moved(header.text("a header"), source, place))));
        ModelItem.TOP.text(document, "types").ifPresent(types -> {
            ModelEdit draft = new ModelEdit(place.name(), bytes());
            draft.setText(ModelItem.TOP, "types", Optional.of(withNewPlaces(types)));
            text.replace(0, text.length(), new String(draft.bytes(), UTF_8));
        });
        list("functions", this::function);
        list("imports", this::imported);
        list("globals", this::global);
        list(
                "comments",
                item -> item.find("at")
                        .flatMap(at -> instruction(at, "a comment"))
                        .map(at -> flow(item, Map.of("at", at))));
        list("jumps", this::jump);
    }

    byte[] bytes() {
        return text.toString().getBytes(UTF_8);
    }

    List<String> leftOut() {
        return leftOut;
    }

    private void list(String key, Function<Node, Optional<String>> carry) {
        List<String> items = document.find(key).stream()
                .flatMap(all -> all.list(key).stream())
                .flatMap(item -> carry.apply(item).stream())
                .toList();
        text.append(items.isEmpty() ? "" : key + ":\n");
        items.forEach(item -> text.append("  - " + item + "\n"));
    }

    private Optional<String> function(Node item) {
        long entry = addressIn(item.find("entry").orElseThrow());
        String what = "the facts on " + comparison.older().describe(entry);
        return sureMatchOf(entry, item, what).map(pair -> {
            boolean holds = prototypes.stillHolds(pair);
            List<String> lines = new ArrayList<>(List.of("entry: " + Addresses.hex(pair.newer())));
            for (Node.Pair fact : item.pairs("a function")) {
                String key = fact.key().value();
                if (key.equals("source") || (!holds && OF_THE_REGISTERS.contains(key))) {
                    leaveOut(
                            fact.key(),
                            "`" + key + "` of " + comparison.older().nameOf(entry),
                            key.equals("source")
                                    ? "a patch is written for one build"
                                    : "the new code uses other registers");
                    if (key.equals("prototype") && item.find("name").isEmpty()) {
                        lines.add(
                                "name: " + YamlEditor.quoted(comparison.older().nameOf(entry)));
                    }
                } else if (key.equals("variables")) {
                    List<String> variables = fact.value().list(key).stream()
                            .flatMap(variable -> variable(variable, pair).stream())
                            .toList();
                    lines.addAll(variables.isEmpty() ? List.of() : List.of("variables:"));
                    variables.forEach(variable -> lines.add("  - " + variable));
                } else if (!key.equals("entry")) {
                    lines.add(key + ": " + value(key, fact.value()));
                }
            }
            return String.join("\n    ", lines);
        });
    }

    private Optional<String> variable(Node item, Matches.Pair pair) {
        Optional<Node> at = item.find("at");
        if (at.isPresent()) {
            return instruction(at.get(), "a variable").map(address -> flow(item, Map.of("at", address)));
        } else if (item.find("stack").isPresent() && alignmentOf(pair).share() < SAME_FRAME) {
            return leaveOut(item, "a variable on the stack", "its function has changed too much");
        }
        return Optional.of(flow(item, Map.of()));
    }

    private Optional<String> imported(Node item) {
        String name = item.find("name").orElseThrow().text("name");
        return comparison.newer().program().binary().dynamicSymbols().stream()
                        .anyMatch(symbol -> symbol.name().equals(name))
                ? Optional.of(flow(item, Map.of()))
                : leaveOut(item, "the import " + name, "the new build lacks it");
    }

    /** Code may refer only to a part of it, or to none, and then a symbol may tell. */
    private Optional<String> global(Node item) {
        long address = addressIn(item.find("address").orElseThrow());
        Declarations declared = comparison.older().model().declarations();
        long size = Math.max(
                1,
                declared.sizeOf(requireNonNull(declared.globals().get(address)).type()));
        Set<Long> places = comparison.matches().data().subMap(address, address + size).entrySet().stream()
                .map(part -> address + part.getValue() - part.getKey())
                .collect(Collectors.toCollection(HashSet::new));
        comparison
                .older()
                .program()
                .binary()
                .variableAt(address)
                .filter(unused -> places.isEmpty())
                .ifPresent(name -> {
                    Image image = comparison.newer().program().binary();
                    Stream.concat(image.symbols().stream(), image.dynamicSymbols().stream())
                            .filter(symbol ->
                                    symbol.isDefined() && symbol.name().equals(name))
                            .forEach(symbol -> places.add(symbol.value()));
                });
        return places.size() == 1
                ? Optional.of(flow(
                        item, Map.of("address", Addresses.hex(places.iterator().next()))))
                : leaveOut(
                        item,
                        "the global at " + Addresses.hex(address),
                        places.isEmpty() ? "no matched code refers to it" : "its parts have moved apart");
    }

    private Optional<String> jump(Node item) {
        List<Optional<String>> all = Stream.concat(
                        item.find("at").stream(),
                        item.find("targets").stream().flatMap(targets -> targets.list("targets").stream()))
                .map(address -> instruction(address, "a jump"))
                .toList();
        return Optional.of(all.stream().flatMap(Optional::stream).toList())
                .filter(found -> found.size() == all.size())
                .map(found -> "{at: " + found.get(0) + ", targets: " + found.subList(1, found.size()) + "}");
    }

    private Optional<String> instruction(Node place, String what) {
        long address = addressIn(place);
        String fact = what + " at " + Addresses.hex(address);
        Long owner = owners.get(address);
        return owner == null
                ? leaveOut(place, fact, "no instruction of a function starts there")
                : sureMatchOf(owner, place, fact)
                        .flatMap(pair -> (address == owner
                                        ? Optional.of(pair.newer())
                                        : alignmentOf(pair).addressOf(address))
                                .map(Addresses::hex)
                                .or(() -> leaveOut(place, fact, "that instruction has changed")));
    }

    private Optional<Matches.Pair> sureMatchOf(long entry, Node place, String what) {
        Matches.Pair pair = comparison.matches().pairs().get(entry);
        if (pair == null) {
            return leaveOut(place, what, "its function has no match");
        }
        return pair.isDoubtful()
                ? leaveOut(place, what, "its match, " + Addresses.hex(pair.newer()) + ", is doubtful")
                : Optional.of(pair);
    }

    private Alignment alignmentOf(Matches.Pair pair) {
        return alignments.computeIfAbsent(pair.older(), unused -> comparison.alignmentOf(pair));
    }

    private String flow(Node item, Map<String, String> changed) {
        return item.pairs("an item").stream()
                .map(pair -> pair.key().value() + ": "
                        + changed.getOrDefault(
                                pair.key().value(), value(pair.key().value(), pair.value())))
                .collect(Collectors.joining(", ", "{", "}"));
    }

    private String value(String key, Node value) {
        if (!(value instanceof Node.Scalar scalar)) {
            return value instanceof Node.Empty
                    ? ""
                    : value.list(key).stream()
                            .map(word -> value(key, word))
                            .toList()
                            .toString();
        }
        return key.matches("stack|parameter|stackArguments|noreturn")
                ? scalar.value()
                : YamlEditor.quoted(
                        key.matches("prototype|declaration") ? withNewPlaces(scalar.value()) : scalar.value());
    }

    /** A found struct's name holds addresses. One that cannot be placed gets a name that ties it to nothing. */
    private String withNewPlaces(String c) {
        return Pattern.compile("\\b(s|local)_(\\p{XDigit}{1,15})_(\\w+)")
                .matcher(c)
                .replaceAll(name -> Optional.ofNullable(
                                comparison.matches().pairs().get(Addresses.parseDigits(name.group(2))))
                        .filter(pair -> !pair.isDoubtful())
                        .flatMap(pair -> (name.group(1).equals("s")
                                                && name.group(3).matches("\\p{XDigit}{1,15}")
                                        ? alignmentOf(pair)
                                                .addressOf(Addresses.parseDigits(name.group(3)))
                                                .map(Addresses::digits)
                                        : Optional.of(name.group(3)))
                                .map(part -> name.group(1) + "_" + Addresses.digits(pair.newer()) + "_" + part))
                        .orElse("old_" + name.group()));
    }

    private static String moved(String header, UserFile source, UserFile place) {
        Path file = source.sibling(header).path().toAbsolutePath().normalize();
        return Files.exists(file) && !Path.of(header).isAbsolute()
                ? requireNonNull(place.path().toAbsolutePath().normalize().getParent())
                        .relativize(file)
                        .toString()
                : header;
    }

    private long addressIn(Node address) {
        return AddressText.parse(
                address, "an address", comparison.older().program().machine());
    }

    private <T> Optional<T> leaveOut(Node place, String what, String why) {
        leftOut.add(place.place() + ": " + what + ", since " + why);
        return Optional.empty();
    }
}
