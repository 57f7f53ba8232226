package dev.pipeline.pipes.abi;

import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.StackArguments;
import dev.pipeline.engine.Container;
import dev.pipeline.engine.Selector;
import dev.pipeline.engine.bytes.Codec;
import dev.pipeline.pipes.arch.Architectures;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The stack arguments of the functions that take any, by entry. */
record Stacks(Map<Long, StackArguments> taken) {
    /** Those of the function whose key is the argument. */
    static final Selector<Stacks, StackArguments> FUNCTION = Codec.selector(
            "function", (stacks, key) -> stacks.taken.getOrDefault(Addresses.parseDigits(key), StackArguments.NONE));

    static final Container<Stacks> CONTAINER = Codec.of(Stacks.class, List.of(FUNCTION));

    /** @param stated the user's figures, in bytes */
    static Stacks of(Model model, Detected detected, Map<Long, Long> stated) {
        Map<Long, StackSummary> own = new HashMap<>();
        for (long entry : model.functions().keySet()) {
            detected.function(entry)
                    .ifPresent(function -> own.put(
                            entry,
                            function.exposed()
                                    ? function.summary().stack().exposed()
                                    : function.summary().stack()));
        }
        Map<Long, StackArguments> taken = new TreeMap<>(StackSummary.solve(
                model, own, stated, Architectures.of(model.layout()).convention()));
        taken.values().removeIf(StackArguments.NONE::equals);
        return new Stacks(taken);
    }
}
