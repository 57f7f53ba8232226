package dev.pipeline.pipes.patch;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.c.CFiles;
import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.c.Flavor;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.ModelFunction;
import dev.pipeline.containers.model.PatchSource;
import dev.pipeline.containers.model.Signature;
import dev.pipeline.containers.modelfile.CSnippets;
import dev.pipeline.containers.types.Declarations.Declared;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.engine.TargetFailure;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The list that ends a patch. It has what the code was written against, since C would let a global or a field
 * change its type without a word, and would not know what a name has become.
 */
final class ListedDeclarations {
    /** A global's line of the header, with its declaration and the digits of its address. */
    static final Pattern GLOBAL = Pattern.compile("^extern (.*?); /\\* 0x(\\p{XDigit}+)\\b.*\\*/$");

    private static final Pattern FUNCTION = Pattern.compile("^(.*) LIFTED\\((\\p{XDigit}+)\\);$");
    private static final Pattern LISTED = Pattern.compile("// (function|global|field) (\\w+(?: \\w+)?): (.*?)\\s*");
    private static final Pattern TAG = Pattern.compile("struct \\w+");

    /** The types of the fields that an analysis finds, by their width. */
    private static final List<String> SCALARS = List.of(
            "(unsigned )?char ",
            "(unsigned )?short ",
            "(int|unsigned|float) ",
            "((unsigned )?long |double |[\\w ]+\\*+)");

    private static final String LEGEND = """
            // The code above was written for these declarations. If the model changes one, the build says so.
            // Then bring the code up to date, and correct or delete that line.
            """;

    /** @param place an address, or the key of a field's struct */
    private record Use(String sort, String place, String declaration) {
        String name() {
            return nameIn(declaration);
        }

        /** Whether both are one scalar of the same width, or as many of those. */
        boolean isAsLargeAs(Use other) {
            return SCALARS.stream()
                            .anyMatch(types -> Stream.of(this, other)
                                    .allMatch(use -> use.declaration.matches(types + "\\w+(\\[\\d+])?")))
                    && declaration.replaceFirst("[^\\[]*", "").equals(other.declaration.replaceFirst("[^\\[]*", ""));
        }

        boolean isAt(Use other) {
            return sort.equals(other.sort)
                    && place.equals(other.place)
                    && (!sort.equals("field") || name().equals(other.name()));
        }
    }

    private ListedDeclarations() {}

    static String of(CFunction code) {
        Set<String> words = CSnippets.words(CFunction.text(code.definition()));
        return LEGEND
                + usesIn(CFiles.header(Flavor.READABLE, List.of(code))).stream()
                        .filter(use -> words.contains(use.name()) && !use.place.startsWith("struct local_"))
                        .map(use -> "// " + use.sort + " " + use.place + ": " + use.declaration + "\n")
                        .collect(Collectors.joining());
    }

    /**
     * The header with the patch's own types for what only an analysis has typed, since that may come to other ones at any edit. The
     * machine code that the patch meets is the same.
     */
    static String asWrittenFor(PatchSource patch, String header, Model model) {
        String text = withOldTags(patch, header);
        List<Use> present = usesIn(text);
        for (Use old : outdated(patch, present).values()) {
            Optional<Use> now = present.stream()
                    .filter(use -> old.isAt(use) && use.name().equals(old.name()))
                    .findFirst();
            if (old.sort.equals("global")
                    && old.name().endsWith(old.place.replace("0x", "_"))
                    && nameAt(old, model).isEmpty()) {
                text = now.isPresent()
                        ? replaced(text, "", "extern %s;", now.get(), old)
                        : text + "extern " + old.declaration + "; /* " + old.place + " */\n";
            } else if (old.sort.equals("function") && now.isPresent() && !hasPrototype(old, model)) {
                text = replaced(text, "", "%s LIFTED(", now.get(), old);
            } else if (old.sort.equals("field")
                    && now.filter(old::isAsLargeAs).isPresent()
                    && Struct.isNamedByPlace(old.place)
                    && !model.declarations().types().containsKey(old.place)) {
                text = replaced(text, old.place + " {", "    %s;", now.get(), old);
            } else {
                continue;
            }
            // A struct that the header no longer has would otherwise be a new one in each prototype.
            text = TAG.matcher(old.declaration)
                            .results()
                            .map(tag -> tag.group() + ";\n")
                            .collect(Collectors.joining())
                    + text;
        }
        return text;
    }

    /** A struct of the function's own that has another tag now is known by its fields. */
    private static String withOldTags(PatchSource patch, String header) {
        Map<String, Set<String>> present = localStructsIn(usesIn(header));
        String text = header;
        for (Map.Entry<String, Set<String>> old :
                localStructsIn(outdated(patch, List.of()).values()).entrySet()) {
            List<String> like = present.keySet().stream()
                    .filter(tag -> !patch.words().contains(tag)
                            && requireNonNull(present.get(tag)).containsAll(old.getValue()))
                    .toList();
            if (!present.containsKey(old.getKey()) && like.size() == 1) {
                text = text.replaceAll("\\b" + like.get(0) + "\\b", old.getKey());
            }
        }
        return text;
    }

    private static Map<String, Set<String>> localStructsIn(Collection<Use> uses) {
        return uses.stream()
                .filter(use -> use.place.matches("struct local_\\p{XDigit}+_(p\\p{XDigit}+|\\w+_\\w+)"))
                .collect(Collectors.groupingBy(
                        use -> use.place.substring("struct ".length()),
                        TreeMap::new,
                        Collectors.mapping(Use::name, Collectors.toSet())));
    }

    private static String replaced(String header, String after, String form, Use now, Use old) {
        String line = "\n" + form.formatted(now.declaration);
        int start = header.indexOf(line, header.indexOf(after));
        return header.substring(0, start + 1)
                + form.formatted(old.declaration)
                + header.substring(start + line.length());
    }

    private static boolean hasPrototype(Use function, Model model) {
        long entry = Addresses.parseDigits(function.place.substring(2));
        return Optional.ofNullable(model.declarations().functions().get(entry))
                        .flatMap(Declared::function)
                        .isPresent()
                || Optional.ofNullable(model.functions().get(entry))
                        .filter(known -> !known.signature().equals(Signature.UNKNOWN))
                        .isPresent();
    }

    /** What the patch lists and still names, and the header does not have in that form, by the line that lists it. */
    private static SortedMap<Integer, Use> outdated(PatchSource patch, List<Use> present) {
        SortedMap<Integer, Use> uses = new TreeMap<>();
        List<String> lines = patch.text().lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            Matcher line = LISTED.matcher(lines.get(i));
            if (line.matches()) {
                uses.put(i + 1, new Use(line.group(1), line.group(2), line.group(3)));
            }
        }
        uses.values().removeIf(old -> !patch.words().contains(old.name()) || present.contains(old));
        return uses;
    }

    /** Fails if the patch would now mean something else. Otherwise gives the changes that it may or may not survive. */
    static List<String> changesUnder(PatchSource patch, String header, Model model) {
        List<Use> present = usesIn(header);
        List<String> harmless = new ArrayList<>();
        List<String> fatal = new ArrayList<>();
        outdated(patch, present).forEach((line, old) -> {
            Optional<String> now = present.stream()
                    .filter(old::isAt)
                    .min(Comparator.comparing(use -> !use.name().equals(old.name())))
                    .map(Use::declaration)
                    .or(() -> nameAt(old, model).filter(name -> !name.equals(old.name())));
            boolean isRenamed = !now.map(ListedDeclarations::nameIn).equals(Optional.of(old.name()));
            String words = patch.name() + ":"
                    + line
                    + ": the " + old.sort + " `" + old.declaration + "`"
                    + (old.sort.equals("field") ? " of " + old.place : "")
                    + " has been " + (isRenamed ? "renamed" : "retyped")
                    + now.map(text -> ", and is now `" + text + "`").orElse(" or removed");
            boolean meansTheSame = old.sort.equals("function") ? !isRenamed : now.isEmpty();
            (meansTheSame ? harmless : fatal).add(words);
        });
        if (!fatal.isEmpty()) {
            throw new TargetFailure(String.join("\n", fatal)
                    + "\nbring the patch up to date, and then correct or delete that line of it");
        }
        return harmless;
    }

    private static Optional<String> nameAt(Use use, Model model) {
        return Optional.of(use.place)
                .filter(place -> place.matches("0x\\p{XDigit}{1,16}"))
                .map(place -> Addresses.parseDigits(place.substring(2)))
                .flatMap(address -> Optional.ofNullable(model.functions().get(address))
                        .map(ModelFunction::name)
                        .filter(name -> !model.demangled().containsKey(name))
                        .or(() -> Optional.ofNullable(
                                        model.declarations().globals().get(address))
                                .filter(Declared::isStated)
                                .map(Declared::name)));
    }

    private static List<Use> usesIn(String header) {
        List<Use> uses = new ArrayList<>();
        String struct = "";
        for (String line : header.lines().toList()) {
            Matcher function = FUNCTION.matcher(line);
            Matcher global = GLOBAL.matcher(line);
            if (function.matches()) {
                uses.add(new Use("function", "0x" + function.group(2), function.group(1)));
            } else if (global.matches()) {
                uses.add(new Use("global", "0x" + global.group(2), global.group(1)));
            } else if (line.startsWith("    ") && !struct.isEmpty()) {
                uses.add(new Use("field", struct, line.strip().replaceFirst(";$", "")));
            } else {
                struct = line.matches("(struct|union) \\w+ \\{") ? line.substring(0, line.length() - 2) : "";
            }
        }
        return uses;
    }

    /** What a declaration declares. */
    static String nameIn(String declaration) {
        return CSnippets.firstDeclarator(declaration).orElse("");
    }
}
