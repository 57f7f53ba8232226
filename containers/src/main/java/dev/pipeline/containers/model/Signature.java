package dev.pipeline.containers.model;

import java.util.List;
import java.util.Optional;

/** What is known of a prototype before any analysis. Each field that is present overrides the detected one.
 * The likely registers, which headers and debug information give, are only added to those that are detected, since an optimiser may have changed the function.
 */
public record Signature(
        Optional<List<String>> arguments,
        Optional<List<String>> returns,
        Optional<Long> stackArguments,
        List<String> likelyArguments,
        List<String> likelyReturns) {
    public Signature(Optional<List<String>> arguments, Optional<List<String>> returns, Optional<Long> stackArguments) {
        this(arguments, returns, stackArguments, List.of(), List.of());
    }

    /** Its registers, as likely ones alone. */
    public Signature asLikely() {
        return new Signature(
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                arguments.orElse(List.of()),
                returns.orElse(List.of()));
    }

    /** This one, with the other's likely registers. */
    public Signature expecting(Signature other) {
        return new Signature(arguments, returns, stackArguments, other.likelyArguments, other.likelyReturns);
    }

    public static final Signature UNKNOWN = new Signature(Optional.empty(), Optional.empty(), Optional.empty());
}
