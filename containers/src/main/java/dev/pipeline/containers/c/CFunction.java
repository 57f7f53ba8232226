package dev.pipeline.containers.c;

import dev.pipeline.containers.model.Addresses;
import dev.pipeline.engine.Container;
import dev.pipeline.engine.Selector;
import dev.pipeline.engine.bytes.Codec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One function as C. Its text holds a mark wherever a function is named, so what is compiled does not depend on names.
 *
 * @param declarations all that the code needs beyond the shared header, in order
 * @param body the definition
 * @param adapter the way in for indirect calls; empty unless the function's address is taken
 * @param names the identifier of each function that is mentioned
 */
public record CFunction(
        Flavor flavor,
        List<Declaration> declarations,
        List<Line> body,
        List<Line> adapter,
        SortedMap<Long, String> names) {

    /** The function as it is compiled: without comments and the names of functions, and bound to the original's data. */
    public static final Selector<CFunction, CFunction> UNNAMED = Codec.selector(
            "unnamed",
            (code, unused) -> new CFunction(
                    code.flavor,
                    code.declarations,
                    code.body.stream()
                            .filter(line -> !line.text().strip().startsWith("/*"))
                            .map(CFunction::bound)
                            .toList(),
                    code.adapter,
                    Collections.emptySortedMap()));

    public static final Container<CFunction> CONTAINER = Codec.of(CFunction.class, List.of(UNNAMED));

    /** No text from the program gets into C with a control character in it. */
    private static final char MARK = '\1';

    private static final Pattern ORIGINAL = Pattern.compile("\2(\\p{XDigit}+)\3([^\2]*)\2");

    private static final Line BLANK = new Line("", 0);

    /** A line, and the machine address that it comes from, or 0. */
    public record Line(String text, long address) {}

    /** A declaration may use those of earlier sections. */
    public enum Section {
        TYPES,
        STRUCTS,
        REGISTERS,
        DATA,
        IMPORTS,
        HELPERS,
        FUNCTIONS,
        /** The function itself. */
        DEFINED,
        /** What only the adapter needs. */
        ADAPTER
    }

    /** Two that declare one name have the same text, whichever functions they come with.
     *
     * @param rank its place in its section, which is above those of all that it needs */
    public record Declaration(Section section, long rank, String text) implements Comparable<Declaration> {
        public Declaration(Section section, String text) {
            this(section, 0, text);
        }

        private static final Comparator<Declaration> ORDER = Comparator.comparing(Declaration::section)
                .thenComparingLong(Declaration::rank)
                .thenComparing(Declaration::text);

        @Override
        public int compareTo(Declaration other) {
            return ORDER.compare(this, other);
        }
    }

    /** Stands in the text for the name of the function at an entry. */
    public static String mark(long entry) {
        return MARK + Addresses.digits(entry) + MARK;
    }

    /** A string, a global or a function, which is to have the address that it has in the original. */
    public static String original(String text, long address) {
        return "\2" + Addresses.digits(address) + "\3" + text + "\2";
    }

    private static Line bound(Line line) {
        return new Line(ORIGINAL.matcher(line.text()).replaceAll("ORIGINAL($2, 0x$1)"), line.address());
    }

    public static String text(List<Line> lines) {
        return lines.stream().map(line -> line.text() + "\n").collect(Collectors.joining());
    }

    /** The function alone, with names in it. */
    public List<Line> definition() {
        return named(body);
    }

    /** The function's own file, with names in it. */
    public List<Line> file() {
        List<Line> lines = new ArrayList<>(List.of(new Line("#include \"" + flavor.headerName() + "\"", 0)));
        lines.addAll(linesOf(namedDeclarations().stream()
                .filter(each -> flavor == Flavor.EXACT && each.section() != Section.ADAPTER)
                .toList()));
        lines.add(BLANK);
        lines.addAll(definition());
        return lines;
    }

    List<Declaration> namedDeclarations() {
        return declarations.stream()
                .map(each -> new Declaration(each.section(), each.rank(), named(each.text())))
                .toList();
    }

    List<Line> named(List<Line> lines) {
        return lines.stream()
                .map(line -> new Line(named(line.text()), line.address()))
                .toList();
    }

    private String named(String text) {
        String[] parts = (text.indexOf('\2') < 0 ? text : ORIGINAL.matcher(text).replaceAll("$2"))
                .split(String.valueOf(MARK), -1);
        for (int i = 1; i < parts.length; i += 2) {
            parts[i] = names.getOrDefault(Addresses.parseDigits(parts[i]), "fn_" + parts[i]);
        }
        return String.join("", parts);
    }

    static List<Line> linesOf(Collection<Declaration> declarations) {
        List<Line> lines = new ArrayList<>();
        Section section = null;
        for (Declaration each : declarations) {
            if (each.section() != section) {
                lines.add(BLANK);
                section = each.section();
            }
            each.text().lines().forEach(text -> lines.add(new Line(text, 0)));
        }
        return lines;
    }
}
