package dev.pipeline.pipes.c.graph;

import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a call calls. */
public sealed interface Callee {

    /** The macro that ends the program where lifted code cannot go on. */
    String STOP = "STOP";

    /** Inline assembly, as LLVM spells it. */
    record Assembly(String text, String constraints) implements Callee {}

    /**
     * A function or a macro as C calls it.
     *
     * @param result its first result; the others are in registers' variables
     */
    record Routine(
            String name,
            List<CType> parameters,
            CType result,
            Set<Trait> traits,
            List<CFunction.Declaration> declarations,
            Optional<Source> source)
            implements Callee {
        public Routine(
                String name,
                List<CType> parameters,
                CType result,
                Set<Trait> traits,
                List<CFunction.Declaration> declarations) {
            this(name, parameters, result, traits, declarations, Optional.empty());
        }

        public Routine returning(CType type) {
            return new Routine(name, parameters, type, traits, declarations, source);
        }

        /** Empty unless it is the C library's. */
        public String libraryName() {
            return source.map(Source::libraryName).orElse("");
        }

        /** One that the compiler or the header declares. */
        public static Routine builtin(String name, List<CType> parameters, CType result) {
            return new Routine(name, parameters, result, Set.of(), List.of());
        }

        /** A macro of {@code stdarg.h}, which takes a {@code va_list} of this size. */
        public static Routine onArguments(String name, CType result, long size) {
            CType.Function type =
                    new CType.Function(result, List.of(new CType.Pointer(Basic.VARIABLE_ARGUMENTS.element())), false);
            return new Routine(
                    name,
                    type.parameters(),
                    result,
                    Set.of(),
                    List.of(),
                    Optional.of(new Source(type, List.of("arguments"), name, Map.of(0, size))));
        }

        public Routine with(Set<Trait> other, List<CFunction.Declaration> needed) {
            return new Routine(name, parameters, result, other, needed, source);
        }

        public boolean has(Trait trait) {
            return traits.contains(trait);
        }
    }

    /** What readable C knows of a function beyond one call's types.
     *
     * @param names of its parameters, as far as they have any
     * @param libraryName empty unless it is the C library's
     * @param reaches by parameter, how many bytes it accesses through a pointer that it does not keep
     */
    record Source(CType.Function type, List<String> names, String libraryName, Map<Integer, Long> reaches) {}

    /** What a caller must know of a routine. */
    enum Trait {
        NORETURN,
        RETURNS_TWICE,
        /** It changes no memory. */
        WRITES_NOTHING,
        /** Its first argument is the function to call. */
        INDIRECT,
        /** Which results it has is yet to be told from their uses. */
        UNKNOWN_RESULTS,
        /** Nothing says what follows its parameters, so this call passes whole words. */
        GUESSES_WORDS,
        /** It takes its width from what its first argument points to. */
        ATOMIC,
        /** A macro with the name of the function that it calls. */
        HIDES_ITS_FUNCTION,
        /** More may follow its parameters. */
        VARIADIC,
        /** A macro that converts any integer or pointer to a word. */
        TAKES_WORDS,
        /** A macro that sets or reads registers around its arguments, which must then hold no call. */
        USES_REGISTERS,

        /** A macro that takes the arguments that a call leaves out from their registers' variables. */
        COMPLETES_ARGUMENTS,
        /** It gives the exception at the start of a handler. */
        CATCHES,
        /** This call of it has a landing pad. */
        GUARDED,
        /** A table of handlers covers this call of it, and names no landing pad. */
        COVERED,
        /** This call of it stands for a jump out of a function that has handlers. */
        LEAVES_HANDLERS
    }
}
