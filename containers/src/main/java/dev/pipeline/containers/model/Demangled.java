package dev.pipeline.containers.model;

/** What a symbol of C++ or Rust stands for.
 *
 * @param identifier a name for it in C, which nothing else in the program has
 */
public record Demangled(String text, String identifier) {}
