package dev.pipeline.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Builds test programs. */
final class Gcc {
    private Gcc() {}

    static Path build(Path source, Path program, String... flags) throws IOException, InterruptedException {
        return buildWith("gcc", source, program, flags);
    }

    static Path buildWith(String compiler, Path source, Path program, String... flags)
            throws IOException, InterruptedException {
        Stream.of(flags)
                .filter(flag -> flag.startsWith("-fuse-ld="))
                .map(flag -> flag.replace("-fuse-ld=", "ld."))
                .forEach(Tools::require);
        List<String> command = new ArrayList<>(List.of(compiler, "-o", program.toString(), source.toString()));
        command.addAll(List.of(flags));
        Tools.outputOf(Path.of("."), command.toArray(String[]::new));
        return program;
    }
}
