package dev.pipeline.pipes.library;

import dev.pipeline.containers.llvm.CSource;
import dev.pipeline.containers.types.Declarations.Declared;
import dev.pipeline.containers.types.TypeDefinition;
import dev.pipeline.containers.types.TypeRows;
import dev.pipeline.engine.bytes.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The C library's prototypes, structs and named constants, which {@code scripts/libc-types} has taken from its headers. */
public final class LibraryTypes {
    public static final TypeRows ROWS = new TypeRows(Resources.text(LibraryTypes.class, "types.txt"));

    private static final String VALUE = "value_";

    private static final Map<String, String> FAMILIES = families();

    private LibraryTypes() {}

    /** A header may send a call to another symbol than the one that it declares. */
    public static Optional<Declared> declarationOf(String symbol) {
        return ROWS.declarationOf(symbol.replaceFirst("@.*", "").replaceFirst("^__(isoc\\d+|xpg)_", ""));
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

    /** The macros of one family by name. */
    public static Map<String, Long> constantsOf(String family) {
        Map<String, Long> constants = new LinkedHashMap<>();
        if (ROWS.definitionOf("enum family_" + family).orElse(null) instanceof TypeDefinition.Enumeration values) {
            values.constants().forEach((name, value) -> constants.put(name.substring(VALUE.length()), value));
        }
        return constants;
    }

    /** Prints the rows for a file of C. */
    public static void main(String[] arguments) throws IOException {
        CSource source = CSource.parse(Files.readString(Path.of(arguments[0])), Path.of("/usr/include"));
        if (!source.errors().isEmpty()) {
            throw new IOException(source.errors().toString());
        }
        System.out.print(TypeRows.write(source.declarations()));
    }
}
