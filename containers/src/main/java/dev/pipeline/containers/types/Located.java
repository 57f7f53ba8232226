package dev.pipeline.containers.types;

import dev.pipeline.containers.types.Declarations.Declared;
import java.util.List;
import java.util.Optional;

/** A local variable of the source, with the places in which its debug information says that it is kept. */
public record Located(Declared variable, List<Home> homes) {
    /**
     * A register, or a place on the stack.
     *
     * @param from with {@code to}, the code that runs while the variable is there. It is {@link #ALWAYS} for the whole function
     * @param register with an offset, the one that this counts from. None stands for the stack pointer before the call
     */
    public record Home(long from, long to, String register, Optional<Long> offset) {
        public static final long ALWAYS = 0;
    }

    Located with(CType type) {
        return new Located(variable.with(type), homes);
    }
}
