package dev.pipeline.pipes.patch;

import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.model.Model;
import java.util.Collection;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The file that a patch starts as. */
public final class PatchFile {
    private PatchFile() {}

    public static String of(CFunction code) {
        String structs = new TreeSet<>(code.declarations())
                .stream()
                        .filter(each -> ownStructIn(each).isPresent())
                        .map(each -> each.text().strip() + "\n\n")
                        .collect(Collectors.joining());
        return "#include <program.h>\n\n" + structs + CFunction.text(code.definition()) + "\n"
                + ListedDeclarations.of(code);
    }

    /** The head of a struct that only its function uses. A patch holds those itself, since the next analysis may find others. */
    static Optional<String> ownStructIn(CFunction.Declaration declaration) {
        return declaration.text().strip().lines().findFirst().filter(head -> head.matches("struct local_\\w+ \\{"));
    }

    /** Why C of these words cannot stand for a function. */
    public static Optional<String> objectionTo(long entry, Collection<String> words, Model model) {
        if (entry == model.entryPoint()) {
            return Optional.of(
                    "the entry point takes the stack that the kernel made, which C cannot say; patch main instead");
        } else if (model.nativeFunctions().stream().anyMatch(function -> function.entry() == entry)) {
            return Optional.of("the function switches stacks, which C cannot say");
        }
        return Optional.of("a patch cannot catch exceptions or run clean-ups, so it must do without TRY and AT")
                .filter(unused -> words.contains("caught_exception") && words.contains("TRY"));
    }
}
