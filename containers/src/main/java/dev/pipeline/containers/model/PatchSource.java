package dev.pipeline.containers.model;

import java.util.List;

/**
 * The user's C that replaces a function.
 *
 * @param name the file's, as the model has it
 * @param folder where the headers that it names in quotes are looked for
 * @param text with a character for each byte
 * @param included a digest of all the headers that it reads
 * @param words the identifiers in it and in the user's own headers
 */
public record PatchSource(String name, String folder, String text, String included, List<String> words) {
    /** Its lines that include a header of the system. */
    public List<String> systemIncludes() {
        return text.lines()
                .filter(line -> line.matches("\\s*#\\s*include\\s*<(?!program\\.h>)[^>]+>\\s*(//.*|/\\*.*\\*/\\s*)?"))
                .toList();
    }
}
