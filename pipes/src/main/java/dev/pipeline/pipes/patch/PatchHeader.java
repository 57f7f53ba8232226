package dev.pipeline.pipes.patch;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.c.CFiles;
import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.c.Flavor;
import dev.pipeline.containers.c.Marks;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.PatchSource;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.containers.modelfile.CSnippets;
import dev.pipeline.containers.object.ObjectSymbols;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Declarations.Declared;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.containers.types.TypeDefinition;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.TargetFailure;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.c.program.Globals;
import dev.pipeline.pipes.c.program.Program;
import dev.pipeline.pipes.c.program.SourceImports;
import dev.pipeline.pipes.c.syntax.Printer;
import dev.pipeline.pipes.library.LibraryTypes;
import dev.pipeline.pipes.link.Toolchain;
import java.util.HashMap;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The {@code program.h} of one patch. The whole one would take all functions, so this has only what the function's own C needs, and
 * what the patch's words name.
 */
final class PatchHeader {
    private static final Pattern OF_DATA = Pattern.compile("\\w+_(\\p{XDigit}{1,15})");
    private static final Pattern FOUND_STRUCT = Pattern.compile("(?:s|local)_(\\p{XDigit}{1,15})_\\w+");
    private static final Pattern IMPORTED = Pattern.compile("^extern (.*); /\\* through 0x(\\p{XDigit}+) \\*/$");

    private static final int MOST_USERS_TRIED = 8;

    /**
     * A header.
     *
     * @param function the declaration of the one that is replaced
     * @param strings the address of each literal of the function's own C
     * @param changes what has changed under the patch, and may be why it does not compile
     */
    record Text(String text, String function, List<String> changes, Map<String, Long> strings) {}

    private final long entry;
    private final PatchSource source;
    private final Inputs inputs;
    private final Model model;
    private final Program program;
    private final Set<CFunction.Declaration> declarations = new TreeSet<>();
    private final SortedMap<Long, String> names = new TreeMap<>();

    PatchHeader(long entry, PatchSource source, Inputs inputs) {
        this.entry = entry;
        this.source = source;
        this.inputs = inputs;
        model = inputs.read(Kinds.MODEL, Key.WHOLE);
        program = new Program(inputs, Flavor.READABLE, entry);
    }

    Text text() {
        CFunction own = codeOf(entry);
        PatchFile.objectionTo(entry, source.words(), model).ifPresent(cause -> {
            throw new TargetFailure(source.name() + " cannot be used: " + cause);
        });
        declarations.addAll(own.declarations());
        names.putAll(own.names());
        model.patches().getOrDefault(entry, List.of()).stream()
                .filter(function -> !own.names().containsKey(function))
                .forEach(this::addFunction);
        Set<String> known = CSnippets.words(header(List.of()));
        List<String> missing =
                source.words().stream().filter(word -> !known.contains(word)).toList();
        addGlobals(missing);
        missing.forEach(this::addImport);
        addConstants(missing);
        // A patch may name a struct of results that no function is found to return any more.
        missing.forEach(word -> program.types()
                .tupleNamed(word)
                .ifPresent(tuple -> program.types().declare(tuple, true, declarations)));
        addTypes(Set.copyOf(source.words()));
        declarations.removeIf(each -> PatchFile.ownStructIn(each)
                .filter(head -> Pattern.compile(head.replace(" {", "\\s*\\{"))
                        .matcher(source.text())
                        .find())
                .isPresent());
        String header = ListedDeclarations.asWrittenFor(
                source,
                header(List.of(
                        new CFunction.Line("ORIGINAL " + source.text().replaceAll("[\\p{Cntrl}&&[^\n]]", " "), 0))),
                model);
        String function = header.lines()
                .filter(line -> line.endsWith(" LIFTED(" + Addresses.digits(entry) + ");"))
                .findFirst()
                .orElseThrow();
        return new Text(
                SystemHeaders.before(bound(header), source.systemIncludes(), Toolchain.of(inputs)),
                function.replaceFirst(" LIFTED.*", ""),
                ListedDeclarations.changesUnder(source, header, model),
                stringsIn(own));
    }

    /** Also what the function's C now shows as other data, since it may have been a string when the patch was made. */
    private Map<String, Long> stringsIn(CFunction code) {
        Map<String, Long> strings = new TreeMap<>();
        Map<String, Long> others = new TreeMap<>();
        for (CFunction.Line marked : code.body()) {
            var line = Marks.show(marked.text(), code.names());
            line.tokens().stream()
                    .filter(token -> token.sort() == Marks.Sort.DATA)
                    .forEach(token -> {
                        long address = Addresses.parseDigits(token.id());
                        if (line.text().charAt(token.start()) == '"') {
                            strings.putIfAbsent(line.text().substring(token.start(), token.end()), address);
                        } else {
                            program.stringAt(address)
                                    .ifPresent(text -> others.putIfAbsent(Printer.quoted(text), address));
                        }
                    });
        }
        others.putAll(strings);
        return others;
    }

    private String header(List<CFunction.Line> code) {
        return CFiles.header(
                Flavor.READABLE,
                List.of(new CFunction(
                        Flavor.READABLE, List.copyOf(declarations), code, List.of(), names, CFunction.Legend.NONE)));
    }

    /** A patch runs as machine code does. It finds functions and globals at their old addresses, and imports by their slots. */
    private String bound(String header) {
        return header.replace(
                        " LIFTED(" + Addresses.digits(entry) + ");", " SYMBOL(\"" + ObjectSymbols.patch(entry) + "\");")
                .replaceAll(" LIFTED\\((\\p{XDigit}+)\\);", " SYMBOL(\"" + ObjectSymbols.AT + "$1\");")
                .replace(" SYMBOL(\"" + Symbols.imported(""), " SYMBOL(\"" + ObjectSymbols.DIRECT)
                .lines()
                .map(line -> ListedDeclarations.GLOBAL
                        .matcher(line)
                        .replaceFirst(found ->
                                Matcher.quoteReplacement("extern " + found.group(1) + " SYMBOL(\"" + ObjectSymbols.AT
                                        + found.group(2) + "." + ListedDeclarations.nameIn(found.group(1)) + "\");")))
                .map(line -> IMPORTED.matcher(line)
                        .replaceFirst(found -> Matcher.quoteReplacement(
                                "%s\nextern __typeof__(%s) *slot_%s SYMBOL(\"%s%3$s.%2$s\");\n#define %2$s (*slot_%3$s)"
                                        .formatted(
                                                line,
                                                ListedDeclarations.nameIn(found.group(1)),
                                                found.group(2),
                                                ObjectSymbols.AT))))
                .collect(Collectors.joining("\n", "", "\n"));
    }

    private void addFunction(long function) {
        CFunction code = codeOf(function);
        names.put(function, requireNonNull(code.names().get(function)));
        take(code, each -> each.section() == CFunction.Section.DEFINED);
    }

    /** Its type shows in the C of a function that uses it. */
    private void addGlobals(List<String> words) {
        Map<String, Long> declared = new HashMap<>();
        model.declarations().globals().forEach((address, global) -> {
            declared.put(global.name(), address);
            declared.put(global.name() + "_start", address);
            declared.putIfAbsent(Declared.variableOfSlot(global.name()), address);
        });
        for (String word : words) {
            Optional<Long> address = Optional.ofNullable(declared.get(word))
                    .or(() -> Optional.of(OF_DATA.matcher(word))
                            .filter(Matcher::matches)
                            .filter(unused -> !word.matches("(field|array|gap|fn|s|local)_.*"))
                            .map(found -> Addresses.parseDigits(found.group(1))));
            Predicate<CFunction.Declaration> isIt = each -> each.section() == CFunction.Section.DATA
                    && CSnippets.words(each.text()).contains(word);
            address.ifPresent(at -> inputs.read(Kinds.REFERENCES, Key.WHOLE).to(at, 1).stream()
                    .flatMap(each -> each.function().stream())
                    .distinct()
                    .limit(MOST_USERS_TRIED)
                    .map(this::codeOf)
                    .filter(code -> code.declarations().stream().anyMatch(isIt))
                    .findFirst()
                    .ifPresentOrElse(code -> take(code, isIt), () -> addUnused(word, at)));
        }
    }

    private void addUnused(String word, long address) {
        Globals globals = new Globals(program);
        Stream.concat(Stream.of(address), globals.standInAt(address).stream())
                .map(globals::at)
                .filter(global -> global.name().equals(word))
                .forEach(global -> {
                    program.types().declare(global.type(), true, declarations);
                    declarations.add(globals.declarationOf(global));
                });
    }

    /** The function's C may no longer name one that it did when the patch was made. */
    private void addConstants(List<String> words) {
        Map<String, Long> constants = program.libraryTypes().constants();
        words.stream()
                .filter(constants::containsKey)
                .map(name -> LibraryTypes.definitionOf(name, requireNonNull(constants.get(name))))
                .forEach(text -> declarations.add(new CFunction.Declaration(CFunction.Section.REGISTERS, text)));
    }

    /** Any other function of a library is declared by the header that the patch includes for it. */
    private void addImport(String word) {
        Stream.of(word, "__" + word + "_chk")
                .filter(name -> model.imports().containsKey(name)
                        && source.systemIncludes().isEmpty())
                .findFirst()
                .ifPresent(name -> declarations.addAll(
                        new SourceImports(program).of(name).routine().declarations()));
    }

    /** Those that the patch names, and the found structs that the rest only points to. */
    private void addTypes(Set<String> words) {
        for (TypeDefinition definition : model.declarations().types().values()) {
            String name = definition.key().replaceFirst(".* ", "");
            if (words.contains(name)
                    || (definition instanceof TypeDefinition.Enumeration values
                            && values.constants().keySet().stream().anyMatch(words::contains))) {
                program.types()
                        .declare(
                                definition instanceof Struct struct
                                        ? struct.type()
                                        : definition instanceof TypeDefinition.Typedef typedef
                                                ? typedef.type().named(name)
                                                : Basic.I32.named(definition.key()),
                                true,
                                declarations);
            }
        }
        Set<String> present = CSnippets.words(header(List.of()));
        if (words.stream()
                .anyMatch(word -> !present.contains(word) && word.matches("(field|array|s)_\\p{XDigit}+(_\\w+)?"))) {
            Stream.concat(present.stream(), words.stream()).distinct().forEach(this::addFound);
        }
        present.forEach(word -> model.declarations()
                .structOf(new CType.Tagged(word))
                .filter(struct -> struct.fields().stream().anyMatch(field -> words.contains(field.name())))
                .ifPresent(struct -> program.types().declare(struct.type(), true, declarations)));
    }

    private void addFound(String word) {
        Optional.of(FOUND_STRUCT.matcher(word))
                .filter(Matcher::matches)
                .map(name -> Addresses.parseDigits(name.group(1)))
                .filter(model.functions()::containsKey)
                .map(function -> inputs.read(Kinds.TYPES, Addresses.key(function))
                        .structs()
                        .get(word))
                .ifPresent(struct -> program.types().declare(program.types().define(struct), true, declarations));
    }

    /** With all the types that another function's C has, since the wanted declarations may need any. */
    private void take(CFunction code, Predicate<CFunction.Declaration> wanted) {
        code.declarations().stream()
                .filter(wanted.or(each -> each.section().compareTo(CFunction.Section.STRUCTS) <= 0))
                .forEach(declarations::add);
    }

    private CFunction codeOf(long function) {
        return inputs.read(Kinds.READABLE_C, Addresses.key(function));
    }
}
