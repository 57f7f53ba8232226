package dev.pipeline.pipes.flow.program;

import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.image.Symbol;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The symbols that name code, the best one for each address. */
public final class FunctionSymbols {
    private static final Pattern COLD = Pattern.compile(".+\\.cold(\\.\\d+)?");

    private final NavigableMap<Long, Symbol> byAddress = new TreeMap<>();

    public FunctionSymbols(Image image) {
        for (List<Symbol> table : List.of(image.dynamicSymbols(), image.symbols())) {
            for (Symbol symbol : table) {
                if (namesCode(symbol) && image.isCode(symbol.value())) {
                    Symbol other = byAddress.get(symbol.value());
                    if (other == null || rank(symbol) < rank(other)) {
                        byAddress.put(symbol.value(), symbol);
                    }
                }
            }
        }
    }

    /** Assembly often leaves the type out, so a symbol without one still gives a function its name. Arm's {@code $x} and {@code $d} only mark code and data. */
    private static boolean namesCode(Symbol symbol) {
        return symbol.isDefined()
                && !symbol.name().isEmpty()
                && !(symbol.name().startsWith("$") && symbol.type() == Symbol.Type.NONE)
                && (symbol.isFunction() || symbol.type() == Symbol.Type.NONE);
    }

    /** Of aliases, the one that a programmer would write comes first: {@code malloc} before {@code __libc_malloc}. */
    private static int rank(Symbol symbol) {
        int binding = switch (symbol.binding()) {
            case GLOBAL -> 0;
            case WEAK -> 1;
            case LOCAL, OTHER -> 2;
        };
        return (symbol.isFunction() ? 0 : 8) + (symbol.name().startsWith("_") ? 4 : 0) + binding;
    }

    /** Those that are typed as functions, cold parts included. */
    public List<Symbol> all() {
        return byAddress.values().stream().filter(Symbol::isFunction).toList();
    }

    public Optional<String> nameAt(long address) {
        Symbol symbol = byAddress.get(address);
        return symbol == null ? Optional.empty() : Optional.of(symbol.name());
    }

    public boolean isColdPart(long address) {
        Symbol symbol = byAddress.get(address);
        return symbol != null
                && symbol.name().contains(".cold")
                && COLD.matcher(symbol.name()).matches();
    }
}
