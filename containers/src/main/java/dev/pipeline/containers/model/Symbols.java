package dev.pipeline.containers.model;

import dev.pipeline.engine.Key;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The names in cached IR and objects. A function's holds its address alone, so a rename changes none of them. */
public final class Symbols {
    public static final String ROOT = "root";
    public static final String DISPATCHER = "function_dispatcher";
    public static final String RAISE = "raise_exception_helper";
    /** Address 0 of a position-independent program. */
    public static final String IMAGE = "pipeline.image";

    public static final String CSV_PREFIX = "csv.";
    public static final String HELPER_PREFIX = "helper.";

    /** Whether the call before it ended in an exception, and the two values that the landing pad then gets. */
    public static final String UNWINDING = HELPER_PREFIX + "unwinding";

    public static final String EXCEPTION = HELPER_PREFIX + "exception";
    public static final String SELECTOR = HELPER_PREFIX + "selector";

    /** Tells the runtime that no {@code longjmp} can lead into the calling frame any more. */
    public static final String FORGET_FRAME = HELPER_PREFIX + "forget_frame";

    public static final String INITIAL_PREFIX = "_init_";

    private static final String FUNCTION_PREFIX = "pipeline.fn.";
    private static final String REGION_PREFIX = "pipeline.region.";
    private static final String ADAPTER_PREFIX = "pipeline.adapter.";
    private static final String IMPORT_PREFIX = "dynamic_";

    private static final Set<String> RESERVED = Set.of(
            ROOT,
            DISPATCHER,
            RAISE,
            "LocalVariable",
            "StackFrameAllocator",
            "CallStackArguments",
            "AddressOf",
            "Copy",
            "Assign");
    private static final List<String> RESERVED_PREFIXES =
            List.of("pipeline.", ROOT + ".", "llvm.", CSV_PREFIX, HELPER_PREFIX, INITIAL_PREFIX, "Copy.", "Assign.");

    private Symbols() {}

    public static String function(long entry) {
        return FUNCTION_PREFIX + Addresses.digits(entry);
    }

    public static String region(long entry, long start) {
        return REGION_PREFIX + Addresses.digits(entry) + "." + Addresses.digits(start);
    }

    /** The function that has the maximal prototype, and calls the one at this entry. */
    public static String adapter(long entry) {
        return ADAPTER_PREFIX + Addresses.digits(entry);
    }

    public static String imported(String name) {
        return IMPORT_PREFIX + name;
    }

    /** The entry of the lifted function that a symbol names. */
    public static Optional<Long> entryOf(String symbol) {
        return after(FUNCTION_PREFIX, symbol).map(Addresses::parseDigits);
    }

    /** The entry of the function that an adapter's symbol leads to. */
    public static Optional<Long> adaptedEntryOf(String symbol) {
        return after(ADAPTER_PREFIX, symbol).map(Addresses::parseDigits);
    }

    /** The key of the region that a symbol names. */
    public static Optional<Key> regionOf(String symbol) {
        return after(REGION_PREFIX, symbol)
                .map(addresses -> addresses.split("\\.", -1))
                .map(both -> Addresses.regionKey(Addresses.parseDigits(both[0]), Addresses.parseDigits(both[1])));
    }

    public static Optional<String> importOf(String symbol) {
        return after(IMPORT_PREFIX, symbol);
    }

    public static boolean isRegion(String symbol) {
        return symbol.startsWith(REGION_PREFIX);
    }

    /** Whether a name may be one of ours, so that no exported function can have it as it is. */
    public static boolean isReserved(String name) {
        return RESERVED.contains(name) || RESERVED_PREFIXES.stream().anyMatch(name::startsWith);
    }

    private static Optional<String> after(String prefix, String symbol) {
        return symbol.startsWith(prefix) ? Optional.of(symbol.substring(prefix.length())) : Optional.empty();
    }
}
