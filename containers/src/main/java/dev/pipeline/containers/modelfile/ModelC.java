package dev.pipeline.containers.modelfile;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.llvm.CSource;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CText;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Declarations;
import dev.pipeline.containers.types.Declarations.Declared;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.containers.types.TypeDefinition;
import dev.pipeline.containers.types.TypeTable;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.engine.yaml.Place;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the C in a model file. Headers come first and alone. The model's own texts then make one file, in which each keeps
 * its line, after the definitions of those types that they name from the headers, the debug information and the C library.
 */
final class ModelC {
    private static final Pattern WORD = Pattern.compile("(?:(struct|union|enum)\\s+)?([A-Za-z_]\\w*)(\\s*\\{)?");
    private static final Pattern REDEFINED = Pattern.compile("(?:typedef )?redefinition (?:of|with different types).*");
    private static final String OWN = "the model";

    /** @param taker gets the declaration, or nothing for a text that only defines types */
    private record Text(Node node, String what, @Nullable Consumer<Declared> taker) {}

    private final Surroundings surroundings;
    private final List<Text> texts = new ArrayList<>();

    ModelC(Surroundings surroundings) {
        this.surroundings = surroundings;
    }

    void define(Node types) {
        texts.add(new Text(types, "types", null));
    }

    void declare(Node declaration, String what, Consumer<Declared> taker) {
        texts.add(new Text(declaration, what, taker));
    }

    /** Gives the types and the headers' declarations, and hands each declaration of the model's to its taker. */
    Declarations read(List<Node> headers, Supplier<Declarations> debugInfo, TypeTable library) {
        Declarations included = headers.isEmpty() ? Declarations.NONE : include(headers);
        if (texts.isEmpty()) {
            return included;
        }
        Declarations weaker = included.over(debugInfo.get());
        TypeTable known = key -> weaker.definitionOf(key).or(() -> library.definitionOf(key));
        Set<String> own = new HashSet<>();
        Set<String> named = new LinkedHashSet<>();
        texts.forEach(text -> WORD.matcher(text.node.text(text.what))
                .results()
                .forEach(word -> (word.group(3) != null ? own : named)
                        .add((word.group(1) == null ? "" : word.group(1) + " ") + word.group(2))));
        while (true) {
            Map<Integer, Text> byLine = new TreeMap<>();
            CSource source =
                    CSource.parse(file(known, named, own, byLine), surroundings.folder(), surroundings.compilerFlags());
            if (source.errors().isEmpty()) {
                hand(source, byLine);
                SortedMap<String, TypeDefinition> types = source.declarations().types();
                return new Declarations(
                                types,
                                new TreeMap<>(),
                                new TreeMap<>(),
                                new TreeMap<>(),
                                new TreeMap<>(),
                                new TreeMap<>())
                        .over(included);
            }
            // Which typedefs the model makes itself shows only when C is parsed.
            CSource.Problem first = source.errors().get(0);
            List<String> again =
                    REDEFINED.matcher(first.message()).matches() ? namedOnLine(first.line(), named) : List.of();
            if (!own.addAll(again)) {
                throw new Place(texts.get(0).node.place().source(), first.line())
                        .error(
                                first.message(),
                                "correct the C; it may use the types of `types`, of the headers, of the debug information and of the C library");
            }
        }
    }

    private List<String> namedOnLine(int line, Set<String> named) {
        return texts.stream()
                .filter(text -> text.taker == null)
                .flatMap(text -> text.node
                        .text(text.what)
                        .lines()
                        .skip(Math.max(0, line - firstLineOf(text)))
                        .limit(1))
                .flatMap(words -> WORD
                        .matcher(words)
                        .results()
                        .map(word -> word.group(2))
                        .filter(named::contains)
                        .reduce((one, last) -> last)
                        .stream())
                .toList();
    }

    /** A block of text starts on the line after its key. */
    private static int firstLineOf(Text text) {
        return text.node.place().line() + (text.node.text(text.what).endsWith("\n") ? 1 : 0);
    }

    private String file(TypeTable known, Set<String> named, Set<String> own, Map<Integer, Text> byLine) {
        TypeTable others = key -> known.definitionOf(key).filter(unused -> !own.contains(key));
        List<CType> wanted = named.stream()
                .flatMap(key -> others.definitionOf(key).stream())
                .map(each -> each instanceof Struct struct
                        ? struct.type()
                        : each instanceof TypeDefinition.Typedef typedef
                                ? typedef.type().named(each.key())
                                : Basic.I32.named(each.key()))
                .toList();
        Set<TypeDefinition> needed = new LinkedHashSet<>(others.closureOf(wanted));
        named.stream().flatMap(key -> others.definitionOf(key).stream()).forEach(each -> {
            needed.addAll(others.closureOf(each.types()));
            needed.add(each);
        });
        StringBuilder file = new StringBuilder("#include <stdbool.h>\n#include <stdarg.h>\ntypedef long code();\n");
        Stream.concat(
                        needed.stream().filter(Struct.class::isInstance).map(TypeDefinition::key),
                        own.stream().filter(key -> key.matches("(struct|union) .*")))
                .forEach(key -> file.append(key).append(";\n"));
        needed.forEach(each -> file.append(CText.define(each, known)).append('\n'));
        int lines = (int) file.chars().filter(each -> each == '\n').count();
        int number = 0;
        for (Text text : texts) {
            String c = text.node.text(text.what);
            // Each declaration has a scope of its own, since two variables may share a name. A macro gives it another.
            String part = "#line " + firstLineOf(text) + " \"" + OWN + "\"\n"
                    + (text.taker == null ? c : renamed(c, number++)) + "\n#line " + firstLineOf(text) + "\n;\n";
            byLine.put(lines + 1, text);
            lines += (int) part.chars().filter(each -> each == '\n').count();
            file.append(part);
        }
        return file.toString();
    }

    /** The declared name is the last word before the first bracket that is not a pointer's. It gets a number in front. */
    private static String renamed(String declaration, int number) {
        return "extern "
                + declaration
                        .replaceFirst("^\\s*(?:(?:static|extern|inline)\\s+)*", "")
                        .replaceFirst(
                                "(?<![\\w])(?!__attribute__)([A-Za-z_]\\w*)\\s*(?=\\[|\\((?!\\s*[*(])|\\)|;|$)",
                                "_" + number + "_$1");
    }

    private static void hand(CSource source, Map<Integer, Text> byLine) {
        NavigableMap<Integer, Text> starts = new TreeMap<>(byLine);
        IdentityHashMap<Text, List<Declared>> found = new IdentityHashMap<>();
        source.inText()
                .forEach(each -> found.computeIfAbsent(
                                requireNonNull(starts.floorEntry(each.line())).getValue(), unused -> new ArrayList<>())
                        .add(each.declared()));
        for (Text text : starts.values()) {
            List<Declared> own = found.getOrDefault(text, List.of());
            if (text.taker != null) {
                if (own.size() != 1 || own.get(0).function().isPresent() != text.what.equals("prototype")) {
                    throw text.node.error(
                            text.what + " must declare one "
                                    + (text.what.equals("prototype") ? "function" : "variable"),
                            "write it as C does, as in "
                                    + (text.what.equals("prototype")
                                            ? "\"int parse(const char *text)\""
                                            : "\"char line[64]\""));
                }
                Declared declared = own.get(0);
                text.taker.accept(new Declared(
                        declared.name().replaceFirst("^_\\d+_", ""),
                        declared.type(),
                        declared.parameters(),
                        declared.isNoreturn(),
                        true));
            }
        }
    }

    private Declarations include(List<Node> headers) {
        StringBuilder file = new StringBuilder();
        for (Node header : headers) {
            String name = header.text("a header");
            if (name.matches("(?s).*[\"\\p{Cntrl}].*")) {
                throw header.error("a header's name cannot hold a quote or a control character", "rename it");
            }
            surroundings.reads().accept(surroundings.folder().resolve(name));
            file.append("#line " + header.place().line() + " \"" + OWN + "\"\n#include \"" + name + "\"\n");
        }
        CSource source =
                CSource.parse(file.toString(), surroundings.folder().toAbsolutePath(), surroundings.compilerFlags());
        source.included().forEach(surroundings.reads());
        source.errors().stream().findFirst().ifPresent(first -> {
            throw new Place(first.file().equals(OWN) ? headers.get(0).place().source() : first.file(), first.line())
                    .error(
                            first.message(),
                            "a header is looked for beside the model file and then among the system's, and must be C");
        });
        return source.declarations();
    }
}
