package dev.pipeline.pipes.arch;

import dev.pipeline.containers.llvm.CSource;
import dev.pipeline.containers.types.Declarations;
import dev.pipeline.containers.types.TypeRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Run by {@code scripts/libc-types}: prints the rows of a platform's table of types. */
public final class TypeTableWriter {
    private TypeTableWriter() {}

    /** Takes a file of C, the platform's triple, and any more flags for Clang. */
    public static void main(String[] arguments) throws IOException {
        List<String> flags =
                new ArrayList<>(Architectures.of(arguments[1]).platform().headerFlags());
        flags.addAll(List.of(arguments).subList(2, arguments.length));
        Path file = Path.of(arguments[0]);
        CSource source = CSource.parse(Files.readString(file), file.resolveSibling("."), flags);
        if (!source.errors().isEmpty()) {
            throw new IOException(source.errors().toString());
        }
        Declarations all = source.declarations();
        // Where the file declares something itself, the rest of its headers is not wanted.
        if (!source.inText().isEmpty()) {
            all.named()
                    .keySet()
                    .retainAll(source.inText().stream()
                            .map(placed -> placed.declared().name())
                            .toList());
            all = all.trimmed(List.of());
        }
        System.out.print(TypeRows.write(all));
    }
}
