package dev.pipeline.containers.model;

import dev.pipeline.engine.Container;
import dev.pipeline.engine.Selector;
import dev.pipeline.engine.bytes.Codec;
import java.util.List;
import java.util.Map;

/**
 * The registers that carry values into and out of a function, by their CSV names and in the convention's order.
 *
 * @param extras the same for all functions of a program
 */
public record Prototype(
        List<String> arguments,
        List<String> returns,
        StackArguments stackArguments,
        boolean noreturn,
        RegisterRoles roles,
        Extras extras) {
    /** The registers that a program's indirect calls carry although the calling convention has no place for them. */
    public record Extras(List<String> arguments, List<String> returns) {
        public static final Extras NONE = new Extras(List.of(), List.of());
    }

    public static final Selector<Prototype, Extras> EXTRAS =
            Codec.selector("extras", (prototype, unused) -> prototype.extras);

    /** The part that decides a function's signature in registers. */
    public static final Selector<Prototype, Prototype> REGISTERS = Codec.selector(
            "registers",
            (prototype, unused) -> new Prototype(prototype.arguments, prototype.returns, StackArguments.NONE, false));

    /** Its registers, and which of them the source seems to have had. */
    public static final Selector<Prototype, Prototype> SOURCE = Codec.selector(
            "source",
            (prototype, unused) -> new Prototype(
                    prototype.arguments,
                    prototype.returns,
                    prototype.stackArguments,
                    false,
                    new RegisterRoles(
                            RegisterSet.ALL,
                            RegisterSet.ALL,
                            RegisterSet.ALL,
                            RegisterSet.NONE,
                            RegisterSet.ALL,
                            false,
                            prototype.roles.source),
                    Extras.NONE));

    /** The arguments that it only hands on, and that no caller seems to set. */
    public static final Selector<Prototype, RegisterSet> UNMEANT =
            Codec.selector("unmeant", (prototype, unused) -> RegisterSet.ALL.minus(prototype.roles.meant));

    public static final Selector<Prototype, RegisterSet> CLOBBERED =
            Codec.selector("clobbered", (prototype, unused) -> prototype.roles.clobbered);

    public static final Selector<Prototype, StackArguments> STACK =
            Codec.selector("stack", (prototype, unused) -> prototype.stackArguments);

    public static final Container<Prototype> CONTAINER =
            Codec.of(Prototype.class, List.of(REGISTERS, SOURCE, UNMEANT, CLOBBERED, STACK, EXTRAS));

    public Prototype(List<String> arguments, List<String> returns, StackArguments stackArguments, boolean noreturn) {
        this(arguments, returns, stackArguments, noreturn, RegisterRoles.UNKNOWN, Extras.NONE);
    }

    /**
     * What the analysis knows of a function's registers beyond its prototype.
     *
     * @param live the parts of its arguments that may matter
     * @param meant the arguments that it reads, or that a caller seems to set for it; it only hands the others on
     * @param results the parts of its results that may matter, less the top part of an integer that is always zero
     * @param clobbered what no caller can expect to outlive a call
     * @param written what it may change, if only to restore it
     */
    public record RegisterRoles(
            RegisterSet live,
            RegisterSet meant,
            RegisterSet results,
            RegisterSet clobbered,
            RegisterSet written,
            boolean isVariadic,
            Source source) {
        public static final RegisterRoles UNKNOWN = new RegisterRoles(
                RegisterSet.ALL,
                RegisterSet.ALL,
                RegisterSet.ALL,
                RegisterSet.NONE,
                RegisterSet.ALL,
                false,
                new Source(RegisterSet.NONE, RegisterSet.ALL, RegisterSet.ALL, false, true, Map.of()));
    }

    /**
     * A guess at the registers of the prototype that the source had. It may lack one that the code needs.
     *
     * @param needed the parts of its arguments that it is known to read
     * @param usesArgumentArea whether it takes the address of its stack arguments
     * @param isDoubtful whether a register is left out that unknown code may give or take
     * @param importWords for an import of unknown prototype that it calls, the most integer registers that this can take, as the calls in the whole program show
     */
    public record Source(
            RegisterSet needed,
            RegisterSet arguments,
            RegisterSet results,
            boolean usesArgumentArea,
            boolean isDoubtful,
            Map<String, Integer> importWords) {}
}
