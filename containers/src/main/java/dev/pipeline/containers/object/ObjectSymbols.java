package dev.pipeline.containers.object;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Symbols;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** The names by which objects and the runtime refer to each other, beside those that the IR has. */
public final class ObjectSymbols {

    private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9_]+");

    /** Starts the name by which a patch refers to an address of the original, whose digits follow. */
    public static final String AT = "pipeline.at.";

    public static final String DIRECT = "pipeline.direct.";

    /** The hash table of what an indirect call may reach. A row's number is the low half of an address times the factor, shifted right. */
    public static final String DESTINATIONS = "pipeline_destinations";

    public static final String HASH_SHIFT = "pipeline_hash_shift";

    /** Knuth's multiplier, which spreads aligned addresses evenly over the top bits. */
    public static final int HASH_FACTOR = 0x9e3779b1;

    private ObjectSymbols() {}

    /** The runtime's function that calls an import. */
    public static String imported(String name) {
        return Symbols.imported(plain(name));
    }

    /** What a harness's reference to a function or variable of the original becomes. */
    public static String binding(String name) {
        return "pipeline.bound." + plain(name);
    }

    /** What a patch defines. */
    public static String patch(long entry) {
        return "pipeline.patch." + Addresses.digits(entry);
    }

    /** A jump through an import's slot, for code that runs on the real stack. */
    public static String direct(String name) {
        return DIRECT + plain(name);
    }

    /** Where the stub at a function's original address jumps to. */
    public static String thunk(long entry) {
        return "pipeline.thunk." + Addresses.digits(entry);
    }

    /** The code that has the dynamic linker bind a row of the PLT's relocations. */
    public static String binder(int row) {
        return "pipeline.bind." + row;
    }

    /** An import's name comes from the user's program, and ends up in assembly. */
    private static String plain(String name) {
        return PLAIN.matcher(name).matches() ? name : "." + HexFormat.of().formatHex(name.getBytes(UTF_8));
    }
}
