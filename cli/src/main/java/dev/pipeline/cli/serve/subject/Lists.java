package dev.pipeline.cli.serve.subject;

import dev.pipeline.cli.serve.state.Catalog;
import dev.pipeline.cli.serve.state.Revision;
import dev.pipeline.cli.serve.state.Routes;
import dev.pipeline.cli.serve.view.CListing;
import dev.pipeline.cli.serve.view.View;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.references.Reference;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CText;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.containers.types.TypeDefinition;
import dev.pipeline.containers.types.TypeTable;
import dev.pipeline.kinds.Kinds;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the routes list of a program's strings, globals, imports and types, and of the references to one of them. */
public final class Lists {
    public record Text(String address, String text, List<String> users) {}

    public record Global(String address, String name, String type, long size, int references) {}

    public record Imported(String name, long references) {}

    public record Type(String key, long size) {}

    /**
     * One reference.
     *
     * @param subject the route of the function or the data that it is in
     * @param name that one's
     */
    public record Use(String at, @Nullable String function, String kind, String subject, String name) {}

    private Lists() {}

    public static List<Text> strings(Revision revision) {
        return revision.whole(Kinds.STRINGS).byAddress().entrySet().stream()
                .map(each -> new Text(
                        Addresses.hex(each.getKey()),
                        each.getValue().text(),
                        each.getValue().users().stream().map(Addresses::hex).toList()))
                .toList();
    }

    public static List<Global> globals(Revision revision) {
        Catalog catalog = revision.catalog();
        return catalog.globals().stream()
                .map(each -> new Global(
                        Addresses.hex(each.address()),
                        each.name(),
                        each.type().equals(Basic.NONE) ? "" : CText.of(each.type()),
                        each.size(),
                        catalog.references.to(each.address(), each.size()).size()))
                .toList();
    }

    public static List<Imported> imports(Revision revision) {
        Map<String, Long> counts = revision.whole(Kinds.REFERENCES).all().stream()
                .filter(each -> !each.symbol().isEmpty())
                .collect(Collectors.groupingBy(Reference::symbol, TreeMap::new, Collectors.counting()));
        revision.model().imports().forEach((name, each) -> {
            counts.putIfAbsent(name, 0L);
            each.definition().ifPresent(own -> counts.remove(name));
        });
        return counts.entrySet().stream()
                .map(each -> new Imported(each.getKey(), each.getValue()))
                .toList();
    }

    public static List<Type> types(Revision revision) {
        TypeTable table = revision.catalog().types();
        return revision.catalog().definitions().stream()
                .map(each -> new Type(
                        each.key(),
                        each instanceof Struct struct
                                ? struct.size()
                                : table.sizeOf(
                                        each instanceof TypeDefinition.Enumeration values
                                                ? values.type()
                                                : each.types().get(0))))
                .toList();
    }

    public static List<Use> uses(Revision revision, List<Reference> references) {
        return references.stream()
                .map(each -> each.function()
                        .map(entry -> inFunction(
                                revision, entry, each.at(), each.kind().word()))
                        .orElseGet(() -> new Use(
                                Addresses.hex(each.at()),
                                null,
                                each.kind().word(),
                                Routes.data(each.at()),
                                revision.catalog().at(each.at()).name())))
                .toList();
    }

    /** The lines of readable C that mention a variable, a field or a type. */
    static List<Use> mentions(Revision revision, List<Long> functions, String subject) {
        List<Use> uses = new ArrayList<>();
        revision.readableC(functions).forEach((key, code) -> {
            long entry = Addresses.entryOf(key);
            long at = entry;
            for (View.Line line :
                    new CListing(entry, code, revision.notes()).view().lines()) {
                at = line.address() == null
                        ? at
                        : Addresses.parseDigits(line.address().substring(2));
                if (line.names().stream().anyMatch(name -> name.subject().equals(subject))) {
                    uses.add(inFunction(revision, entry, at, "use"));
                }
            }
        });
        return uses.stream().distinct().toList();
    }

    private static Use inFunction(Revision revision, long entry, long at, String kind) {
        return new Use(
                Addresses.hex(at),
                Addresses.hex(entry),
                kind,
                Routes.function(entry),
                revision.notes().functionAt(entry).orElseThrow());
    }
}
