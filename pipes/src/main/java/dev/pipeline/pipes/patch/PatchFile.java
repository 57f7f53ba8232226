package dev.pipeline.pipes.patch;

import dev.pipeline.containers.c.CFiles;
import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.c.Flavor;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.ModelFunction;
import dev.pipeline.containers.model.PatchSource;
import dev.pipeline.containers.modelfile.CSnippets;
import dev.pipeline.containers.types.Declarations.Declared;
import dev.pipeline.engine.TargetFailure;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The file that a patch starts as. It ends in a list of what the code was written against, since C would let a global or a field
 * change its type without a word, and would not know what a name has become.
 */
public final class PatchFile {
    /** A global's line of the header, with its declaration and the digits of its address. */
    static final Pattern GLOBAL = Pattern.compile("^extern (.*?); /\\* 0x(\\p{XDigit}+)\\b.*\\*/$");

    private static final Pattern FUNCTION = Pattern.compile("^(.*) LIFTED\\((\\p{XDigit}+)\\);$");
    private static final Pattern LISTED =
            Pattern.compile("(?m)^// (function|global|field) (\\w+(?: \\w+)?): (.*?)\\s*$");
    private static final String LEGEND = """
            // The code above was written for these declarations. If the model changes one, the build says so.
            // Then bring the code up to date, and correct or delete that line.
            """;

    /** @param place an address, or the key of a field's struct */
    private record Use(String sort, String place, String declaration) {
        String name() {
            return nameIn(declaration);
        }

        boolean isAt(Use other) {
            return sort.equals(other.sort)
                    && place.equals(other.place)
                    && (!sort.equals("field") || name().equals(other.name()));
        }
    }

    private PatchFile() {}

    public static String of(CFunction code) {
        String definition = CFunction.text(code.definition());
        Set<String> words = CSnippets.words(definition);
        return "#include <program.h>\n\n" + definition + "\n" + LEGEND
                + usesIn(CFiles.header(Flavor.READABLE, List.of(code))).stream()
                        .filter(use -> words.contains(use.name()))
                        .map(use -> "// " + use.sort + " " + use.place + ": " + use.declaration + "\n")
                        .collect(Collectors.joining());
    }

    /** Why C of these words cannot stand for a function. */
    public static Optional<String> objectionTo(long entry, Collection<String> words, Model model) {
        if (entry == model.entryPoint()) {
            return Optional.of(
                    "the entry point takes the stack that the kernel made, which C cannot say; patch main instead");
        } else if (model.nativeFunctions().stream().anyMatch(function -> function.entry() == entry)) {
            return Optional.of("the function switches stacks, which C cannot say");
        }
        return Optional.of("a patch cannot catch exceptions or run clean-ups, so it must do without TRY and AT")
                .filter(unused -> words.contains("caught_exception") && words.contains("TRY"));
    }

    /** Fails if the patch would now mean something else. Otherwise gives the changes that it may or may not survive. */
    static List<String> changesUnder(PatchSource patch, String header, Model model) {
        List<Use> present = usesIn(header);
        List<String> harmless = new ArrayList<>();
        List<String> fatal = new ArrayList<>();
        for (MatchResult line : LISTED.matcher(patch.text()).results().toList()) {
            Use old = new Use(line.group(1), line.group(2), line.group(3));
            if (!patch.words().contains(old.name()) || present.contains(old)) {
                continue;
            }
            Optional<String> now = present.stream()
                    .filter(old::isAt)
                    .min(Comparator.comparing(use -> !use.name().equals(old.name())))
                    .map(Use::declaration)
                    .or(() -> nameAt(old, model).filter(name -> !name.equals(old.name())));
            boolean isRenamed = !now.map(PatchFile::nameIn).equals(Optional.of(old.name()));
            String words = patch.name() + ":"
                    + (1
                            + patch.text()
                                    .substring(0, line.start())
                                    .chars()
                                    .filter(each -> each == '\n')
                                    .count())
                    + ": the " + old.sort + " `" + old.declaration + "`"
                    + (old.sort.equals("field") ? " of " + old.place : "")
                    + " has been " + (isRenamed ? "renamed" : "retyped")
                    + now.map(text -> ", and is now `" + text + "`").orElse(" or removed");
            boolean meansTheSame = old.sort.equals("function") ? !isRenamed : now.isEmpty();
            (meansTheSame ? harmless : fatal).add(words);
        }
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
