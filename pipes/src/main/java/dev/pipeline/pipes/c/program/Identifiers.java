package dev.pipeline.pipes.c.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pipeline.containers.c.CFiles;
import dev.pipeline.containers.c.Flavor;
import dev.pipeline.containers.model.Addresses;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Makes C identifiers of the program's names. Distinct names stay distinct, and none means anything else in C. */
public final class Identifiers {
    private static final Pattern WORD = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

    private static final Pattern NOT_PLAIN = Pattern.compile("^(?=[0-9])|[^A-Za-z0-9_]");

    /** What we name ourselves, or make by pasting in the header. */
    private static final Pattern OURS = Pattern.compile(
            "[av]\\d+|(in|out|label|local|arguments)\\d*|frame|CHECK_(STACK|DIVISION)"
                    + "|(csv|helper|dynamic|plt|native|patch_fn|adapter|data)_.*|(as|rot[lr]|sh[lr]d|ct[lt]z|ctpop|bswap|opaque)_[uf]\\d+"
                    + "|(.*__)?(v\\d+)?[uf]\\d+s?_[0-9a-f]+|[vV]\\d+[uifUIF]\\d+|.*__[0-9a-f]+|__.*__|__(builtin|sync)_.*");

    private static final Pattern OWN_IMPORT = Pattern.compile("(\\w+)@(plt|native|patch)");
    private static final Pattern OF_THE_COMPILER = Pattern.compile("_[_A-Z].*");

    private static final String KEYWORDS =
            "alignas alignof asm auto break case char const constexpr continue default defined do"
                    + " double else enum extern false float for goto if inline int linux long nullptr register restrict return short"
                    + " signed sizeof static static_assert struct switch thread_local true typedef typeof typeof_unqual union unix"
                    + " unsigned void volatile while _Bool";

    private static final Set<String> TAKEN = wordsOf(CFiles.wholePrelude(Flavor.EXACT));

    /** Its prelude's own parameters and locals are out of the way. */
    private static final Set<String> TAKEN_IN_READABLE = wordsOf(
            CFiles.wholePrelude(Flavor.READABLE).replaceAll("\\b[a-z]+\\b", "") + " code bool errno result_address");

    private static final Pattern OURS_IN_READABLE = Pattern.compile(
            "(csv|helper|plt|native)_.*|(data|table|object)\\d*_[0-9a-f]+|(as|rot[lr]|sh[lr]d|ct[lt]z|ctpop|bswap)_[uf]\\d+|.*__[0-9a-f]+|__.*__|__(builtin|sync)_.*|v\\d+[uif]\\d+|_[A-Z][a-z_]+\\d*x?");

    private Identifiers() {}

    public static String ofFunction(String name, long entry, Flavor flavor) {
        if (flavor == Flavor.READABLE) {
            return isFree(name, flavor) ? name : plain(name) + "__" + Addresses.digits(entry);
        }
        return isFree(name) && !OF_THE_COMPILER.matcher(name).matches()
                ? name
                : plain(name) + "__" + Addresses.digits(entry);
    }

    /** It names a macro, which may hide what the compiler knows of the library. No address starts with a zero. */
    static String ofImport(String name) {
        Matcher own = OWN_IMPORT.matcher(name);
        if (own.matches()) {
            return own.group(2) + "_" + own.group(1);
        }
        return isFree(name) && !name.equals("main")
                ? name
                : plain(name) + "__0" + HexFormat.of().formatHex(name.getBytes(UTF_8));
    }

    public static boolean isKeyword(String word) {
        return List.of(KEYWORDS.split(" ")).contains(word);
    }

    /** The name with an underscore for each character that no identifier has. */
    public static String plain(String name) {
        return NOT_PLAIN.matcher(name).replaceAll("_");
    }

    /** Whether a variable or a function may have it. */
    public static boolean isFree(String name, Flavor flavor) {
        return flavor == Flavor.EXACT
                ? isFree(name) && !name.equals("main")
                : WORD.matcher(name).matches()
                        && !TAKEN_IN_READABLE.contains(name)
                        && !OURS_IN_READABLE.matcher(name).matches();
    }

    private static Set<String> wordsOf(String header) {
        return WORD.matcher(KEYWORDS + " " + header.replaceAll("(?s)/\\*.*?\\*/|\"[^\"]*\"", " "))
                .results()
                .map(found -> found.group())
                .filter(word -> !word.equals("main"))
                .collect(Collectors.toUnmodifiableSet());
    }

    static boolean isFree(String name) {
        return WORD.matcher(name).matches()
                && !TAKEN.contains(name)
                && !OURS.matcher(name).matches();
    }
}
