package dev.pipeline.pipes.library;

import dev.pipeline.containers.types.Declarations.Declared;
import dev.pipeline.containers.types.TypeDefinition;
import dev.pipeline.containers.types.TypeRows;
import dev.pipeline.engine.bytes.Resources;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The C library's prototypes, structs and named constants, which {@code scripts/libc-types} has taken from its headers. */
public final class LibraryTypes {
    private static final Map<List<String>, LibraryTypes> LOADED = new ConcurrentHashMap<>();

    private static final String VALUE = "value_";

    private static final Map<String, String> FAMILIES = families();

    public final TypeRows rows;

    private LibraryTypes(List<String> files) {
        rows = new TypeRows(files.stream()
                .map(file -> Resources.text(LibraryTypes.class, file))
                .collect(Collectors.joining()));
    }

    /** A later file holds the rows that differ from an earlier one's. */
    public static LibraryTypes of(String... files) {
        return LOADED.computeIfAbsent(List.of(files), LibraryTypes::new);
    }

    /** A header may send a call to another symbol than the one that it declares. */
    public Optional<Declared> declarationOf(String symbol) {
        return rows.declarationOf(symbol.replaceFirst("@.*", "").replaceFirst("^__(isoc\\d+|xpg)_", ""));
    }

    /** The family of constants that is expected at a place, as {@code constants.txt} writes that. */
    public static Optional<String> familyAt(String place) {
        return Optional.ofNullable(FAMILIES.get(place));
    }

    private static Map<String, String> families() {
        Map<String, String> families = new HashMap<>();
        Resources.text(LibraryTypes.class, "constants.txt")
                .lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split(" ", -1))
                .forEach(row -> Stream.of(row).skip(2).forEach(place -> families.put(place, row[0])));
        return families;
    }

    /** The macros of all families by name. */
    public Map<String, Long> constants() {
        Map<String, Long> constants = new HashMap<>();
        FAMILIES.values().stream().distinct().forEach(family -> constants.putAll(constantsOf(family)));
        return constants;
    }

    public static String definitionOf(String constant, long value) {
        return "#define " + constant + " " + (value < 0 ? "(" + value + ")" : value);
    }

    /** The macros of one family by name. */
    public Map<String, Long> constantsOf(String family) {
        Map<String, Long> constants = new LinkedHashMap<>();
        if (rows.definitionOf("enum family_" + family).orElse(null) instanceof TypeDefinition.Enumeration values) {
            values.constants().forEach((name, value) -> constants.put(name.substring(VALUE.length()), value));
        }
        return constants;
    }
}
