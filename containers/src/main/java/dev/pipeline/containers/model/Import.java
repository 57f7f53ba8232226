package dev.pipeline.containers.model;

import java.util.List;
import java.util.Optional;

/**
 * A function that lifted code calls as it would a library's. Most are those that the dynamic linker binds.
 *
 * @param name the symbol's; where one symbol is imported in two versions, the later one is {@code NAME@VERSION}
 * @param slots the words that the dynamic linker fills with its address
 * @param standard whether it comes from the system's C or C++ library, as far as symbol versions show. What is known of a
 *     function by its name holds only then: any other library may have an {@code index} or an {@code err} of its own
 * @param signature what the user says of its prototype
 */
public record Import(
        String name,
        List<Long> slots,
        boolean standard,
        boolean noreturn,
        Signature signature,
        Optional<Definition> definition) {
    /** Ends the name of a library's own function where it is called through a slot, since another file may replace it there. */
    public static final String REPLACEABLE = "@plt";

    /** Ends the name of a function that switches stacks, and so runs as the original's machine code. It has no slot. */
    public static final String NATIVE = "@native";

    /** Ends the name of the user's patch of a function, which lifted code calls as it would a library. It has no slot. */
    public static final String PATCHED = "@patch";

    /**
     * The function of this file that an import stands for.
     *
     * @param traits what its code shows of it, in the words of the table of library functions
     * @param code the machine code that a recompiled program must keep for it
     */
    public record Definition(long entry, String traits, List<Range> code) {}

    public static String nameOfPatch(long entry) {
        return "fn_" + Addresses.digits(entry) + PATCHED;
    }

    /** The function of this file that the source called, where only the way there is another. */
    public Optional<Long> ownFunction() {
        return definition.filter(unused -> !name.endsWith(NATIVE)).map(Definition::entry);
    }

    public Import with(Signature stated) {
        return new Import(name, slots, standard, noreturn, stated, definition);
    }
}
