package dev.pipeline.pipes.layout;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.pipes.machine.Csv;
import dev.pipeline.pipes.machine.Semantics;
import dev.pipeline.pipes.machine.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Tells whether what was loaded has a sign, from the flags that are read after it is compared. */
final class Orderings {
    private record Loaded(Affine place, int bytes) {}

    private final Map<Root, Loaded> loads = new HashMap<>();
    private List<Loaded> compared = List.of();
    private Map<Csv, Comparison> predicates = Map.of();

    void loaded(Root value, Affine place, int bytes) {
        loads.put(value, new Loaded(place, bytes));
    }

    /** Hears of each instruction before it runs. */
    void note(Semantics semantics, Function<Value, Affine> values, Evidence evidence) {
        int read = semantics.flags().read();
        for (Map.Entry<Csv, Comparison> flag : predicates.entrySet()) {
            read &= flag.getValue() == Comparison.EQ ? ~(1 << flag.getKey().number()) : -1;
        }
        if (read != 0 && !compared.isEmpty()) {
            boolean isUnsigned = predicates.entrySet().stream()
                    .anyMatch(flag ->
                            (semantics.flags().read() & 1 << flag.getKey().number()) != 0
                                    && (flag.getValue() == Comparison.ULT || flag.getValue() == Comparison.UGE));
            compared.forEach(each -> evidence.accessed(
                    each.place, each.bytes, isUnsigned ? Summary.Reading.UNSIGNED : Summary.Reading.SIGNED));
        }
        if (semantics.flags().written() != 0) {
            compared = semantics.compared().stream()
                    .flatMap(both -> Stream.of(both.left(), both.right()))
                    .flatMap(operand -> Stream.of(values.apply(operand))
                            .filter(value -> value.equals(Affine.of(value.root())))
                            .flatMap(value -> Stream.ofNullable(loads.get(value.root())))
                            .filter(load -> load.bytes * Byte.SIZE == operand.bits() && load.bytes >= Integer.BYTES))
                    .toList();
            predicates =
                    semantics.compared().map(Semantics.Compared::predicates).orElse(Map.of());
        }
    }
}
