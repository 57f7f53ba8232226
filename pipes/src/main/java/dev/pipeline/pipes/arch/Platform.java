package dev.pipeline.pipes.arch;

import dev.pipeline.containers.image.Frame;
import dev.pipeline.pipes.library.LibraryTypes;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;

/** The system that a program runs on, as the analyses and the decompiler need to know it. */
public interface Platform {
    /** LLVM's name for the target. */
    String triple();

    /** The prototypes, structs and constants of its C library. */
    LibraryTypes libraryTypes();

    /** What Clang needs to read a header as this platform's compiler does. */
    default List<String> headerFlags() {
        return List.of();
    }

    /** Whether its programs commonly keep text in UTF-16. */
    default boolean hasWideStrings() {
        return false;
    }

    /** The register that holds a system call's number. */
    String systemCallRegister();

    /** Whether a system call ends the thread or the process. */
    boolean isFatalSystemCall(long number);

    /** Whether this is the unwind rule that a call leaves behind. */
    boolean isEntryRule(Frame.Cfa rule);

    /** What a system call does with the stack, given those registers whose values are known. */
    StackUse stackUseOf(Function<String, OptionalLong> registers);

    /** Where a variable of the state lies from there. It is a CSV, a word of the runtime's, or a value that a helper hands over in C. */
    int stateOffset(String name);

    /** How a system call's caller goes on. */
    enum StackUse {
        ORDINARY,
        /** On another stack, or not in the caller at all. */
        SWITCHES,
        /** Twice on one stack. */
        SHARES,
        /** As ever, but it has named the stack for signal handlers. */
        SETS_SIGNAL_STACK
    }
}
