package dev.pipeline.containers.c;

import dev.pipeline.containers.types.Anchor;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.engine.Container;
import dev.pipeline.engine.Selector;
import dev.pipeline.engine.bytes.Codec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One function as C. Its text holds {@link Marks}.
 *
 * @param declarations all that the code needs beyond the shared header, in order
 * @param body the definition
 * @param adapter the way in for indirect calls; empty unless the function's address is taken
 * @param names the identifier of each function that is mentioned
 * @param legend what its other tokens stand for
 */
public record CFunction(
        Flavor flavor,
        List<Declaration> declarations,
        List<Line> body,
        List<Line> adapter,
        SortedMap<Long, String> names,
        Legend legend) {

    /** The function as it is compiled: without comments and the names of functions, and bound to the original's data. */
    public static final Selector<CFunction, CFunction> UNNAMED = Codec.selector(
            "unnamed",
            (code, unused) -> new CFunction(
                    code.flavor,
                    code.declarations,
                    code.body.stream()
                            .filter(line -> !line.text().strip().startsWith("/*"))
                            .map(line -> new Line(Marks.bound(line.text()), 0))
                            .toList(),
                    code.adapter,
                    Collections.emptySortedMap(),
                    Legend.NONE));

    public static final Container<CFunction> CONTAINER = Codec.of(CFunction.class, List.of(UNNAMED));

    private static final Line BLANK = new Line("", 0);

    /**
     * A line of text.
     *
     * @param address that of the machine instruction that it comes from, or 0
     * @param others those of the instructions that its parts come from
     */
    public record Line(String text, long address, List<Long> others) {
        public Line(String text, long address) {
            this(text, address, List.of());
        }
    }

    /**
     * What a reader needs to follow a token, or to say something of it in the model.
     *
     * @param variables by their names
     * @param imports the symbol that each identifier stands for
     * @param structs those that were made for its variables and results
     */
    public record Legend(Map<String, Variable> variables, Map<String, String> imports, List<Struct> structs) {
        public static final Legend NONE = new Legend(Map.of(), Map.of(), List.of());
    }

    /** A parameter or a local, and the place by which the model knows it. */
    public record Variable(Anchor anchor, CType type) {}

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

    public static String text(List<Line> lines) {
        return lines.stream().map(line -> line.text() + "\n").collect(Collectors.joining());
    }

    /** The function alone, with names in it. */
    public List<Line> definition() {
        return named(body);
    }

    /** The function's own file, with names in it. */
    public List<Line> file() {
        return Stream.concat(preamble().stream(), definition().stream()).toList();
    }

    /** What comes before the definition in that file. */
    public List<Line> preamble() {
        List<Line> lines = new ArrayList<>(List.of(new Line("#include \"" + flavor.headerName() + "\"", 0)));
        lines.addAll(linesOf(namedDeclarations().stream()
                .filter(each -> flavor == Flavor.EXACT && each.section() != Section.ADAPTER)
                .toList()));
        lines.add(BLANK);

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
        return Marks.show(text, names).text();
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
