package dev.pipeline.cli.serve.state;

import static java.util.Objects.requireNonNull;

import dev.pipeline.cli.project.Referents;
import dev.pipeline.containers.image.Segment;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.references.CrossReferences;
import dev.pipeline.containers.references.Reference;
import dev.pipeline.containers.references.Strings;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CText;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Declarations;
import dev.pipeline.containers.types.Declarations.Declared;
import dev.pipeline.containers.types.TypeDefinition;
import dev.pipeline.containers.types.TypeTable;
import dev.pipeline.engine.yaml.Suggestions;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.arch.Architectures;
import dev.pipeline.pipes.c.program.Globals;
import dev.pipeline.pipes.layout.AnalyzeDataLayout;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A program's data, imports and types, by all that is declared and all that was found. */
public final class Catalog {
    /** What nothing gives a size reaches to the next thing that is referred to, but no further than this. */
    private static final int MOST_GUESSED = 1024;

    private static final Pattern OF_A_FRAME = Pattern.compile("struct local_(\\p{XDigit}{1,16})_.*");

    /** A variable, a string, or bytes of which nothing is known. */
    public record Datum(long address, long size, String name, CType type, Optional<Strings.Text> text) {
        public String declaration() {
            return CText.declare(type.equals(Basic.NONE) ? new CType.Array(Basic.CHAR, size) : type, name);
        }
    }

    public final CrossReferences references;
    final Strings strings;
    final Referents referents;
    private final Revision revision;
    private final Model model;
    private final AnalyzeDataLayout.Overview found;

    Catalog(Revision revision) {
        this.revision = revision;
        model = revision.model();
        references = revision.whole(Kinds.REFERENCES);
        strings = revision.whole(Kinds.STRINGS);
        found = revision.overview();
        referents = new Referents(revision.files.program(), model, references);
    }

    /** All that is declared or referred to, but for strings. */
    public List<Datum> globals() {
        return Stream.concat(
                        model.declarations().globals().keySet().stream(),
                        references.all().stream()
                                .filter(each -> each.symbol().isEmpty())
                                .map(Reference::target))
                .distinct()
                .filter(address -> revision.files.program().segmentAt(address).isPresent()
                        && revision.ownerOf(address).isEmpty())
                .flatMap(address -> Stream.of(at(address)).filter(datum -> datum.address == address))
                .filter(datum ->
                        datum.text.isEmpty() || model.declarations().globals().containsKey(datum.address))
                .sorted(Comparator.comparingLong(Datum::address))
                .toList();
    }

    /** The one that holds an address, or else starts there. */
    public Datum at(long address) {
        Segment segment = revision.files
                .program()
                .segmentAt(address)
                .orElseThrow(() ->
                        new Refusal(Refusal.NOT_FOUND, Addresses.hex(address) + " is in no segment of the program"));
        long start = Optional.ofNullable(model.declarations().globals().floorKey(address))
                .filter(below -> address - below
                        < model.declarations()
                                .sizeOf(requireNonNull(
                                                model.declarations().globals().get(below))
                                        .type()))
                .or(() -> Optional.ofNullable(strings.byAddress().floorEntry(address))
                        .filter(below ->
                                address - below.getKey() < below.getValue().size()
                                        && !model.declarations().globals().containsKey(address))
                        .map(Map.Entry::getKey))
                .orElse(address);
        Optional<Declared> declared =
                Optional.ofNullable(model.declarations().globals().get(start));
        CType guessed = found.globals().getOrDefault(start, Basic.NONE);
        Optional<Strings.Text> text = Optional.ofNullable(strings.byAddress().get(start))
                .filter(unused ->
                        (guessed instanceof CType.Array array ? array.element() : guessed).bits() <= Byte.SIZE);
        CType type = declared.map(Declared::type)
                .filter(each -> !each.equals(Basic.NONE))
                .or(() -> text.map(each -> new CType.Array(Basic.CHAR, each.size())))
                .orElse(guessed);
        long size = LongStream.of(
                        types().sizeOf(type),
                        referents.sizeAt(start),
                        Math.min(MOST_GUESSED, references.targetAfter(start).orElse(segment.end()) - start))
                .filter(each -> each > 0)
                .findFirst()
                .orElse(1);
        return new Datum(
                start,
                Math.min(size, segment.end() - start),
                declared.map(Declared::name).orElseGet(() -> Globals.nameFor(guessed, start)),
                type,
                text);
    }

    /** Those that are declared, and those that were found. */
    public List<TypeDefinition> definitions() {
        SortedMap<String, TypeDefinition> all = new TreeMap<>();
        found.structs().values().forEach(struct -> all.put(struct.key(), struct));
        all.putAll(model.declarations().types());
        return List.copyOf(all.values());
    }

    public TypeTable types() {
        return key -> model.declarations()
                .definitionOf(key)
                .or(() -> Optional.ofNullable(found.structs().get(key.replaceFirst("^struct ", "")))
                        .filter(struct -> struct.key().equals(key)))
                .or(() -> {
                    frameOf(key).ifPresent(revision::readableC);
                    return revision.madeStruct(key);
                })
                .or(() -> libraryTypes().definitionOf(key));
    }

    private TypeTable libraryTypes() {
        return Architectures.of(model.layout()).platform().libraryTypes().rows;
    }

    public TypeDefinition definition(String key) {
        return types().definitionOf(key)
                .orElseThrow(() -> new Refusal(Refusal.NOT_FOUND, "nothing defines " + Suggestions.quote(key)));
    }

    /** Whether an analysis made it, so that the model cannot mention it without defining it. */
    public boolean isFound(String key) {
        return model.declarations().definitionOf(key).isEmpty()
                && libraryTypes().definitionOf(key).isEmpty()
                && types().definitionOf(key).isPresent();
    }

    /** The functions whose C may mention a type. */
    public List<Long> usersOf(String key) {
        TypeDefinition definition = definition(key);
        Predicate<CType> isIt = type -> type.alias().equals(key)
                || (type instanceof CType.Tagged tagged
                        && (tagged.key().equals(key)
                                || (definition instanceof TypeDefinition.Typedef own
                                        && own.type().equals(type))));
        Set<Long> users = new TreeSet<>(frameOf(key).stream().toList());
        found.pointedTo().forEach((entry, types) -> {
            Declarations.Notes notes = model.declarations().notesOn(entry);
            Stream<Declared> declared = Stream.concat(
                    Stream.ofNullable(model.declarations().functions().get(entry)),
                    Stream.of(notes.parameters(), notes.written(), notes.stack(), notes.frame())
                            .flatMap(some -> some.values().stream()));
            if (Stream.concat(types.stream(), declared.map(Declared::type)).anyMatch(type -> mentions(type, isIt, 0))) {
                users.add(entry);
            }
        });
        model.declarations().globals().forEach((address, global) -> {
            if (mentions(global.type(), isIt, 0)) {
                referents.referencesTo(address).forEach(each -> each.function().ifPresent(users::add));
            }
        });
        return List.copyOf(users);
    }

    /** A struct's fields count only where they lie in it. */
    private boolean mentions(CType type, Predicate<CType> isIt, int depth) {
        Stream<CType> inner = model.declarations().structOf(type).stream()
                .flatMap(struct -> struct.types().stream())
                .filter(field -> !(field instanceof CType.Pointer));
        return isIt.test(type)
                || (depth < TypeTable.MAX_DEPTH
                        && Stream.concat(type.parts().stream(), inner)
                                .anyMatch(part -> mentions(part, isIt, depth + 1)));
    }

    private Optional<Long> frameOf(String key) {
        return Optional.of(OF_A_FRAME.matcher(key))
                .filter(Matcher::matches)
                .map(name -> Addresses.parseDigits(name.group(1)))
                .filter(model.functions()::containsKey);
    }
}
