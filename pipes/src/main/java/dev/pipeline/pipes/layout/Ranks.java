package dev.pipeline.pipes.layout;

import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.pipes.machine.Semantics;
import dev.pipeline.pipes.machine.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** How surely each root of a function is a pointer, which decides what the base of a sum of two is. */
final class Ranks {
    private final Set<Root> dereferenced = new HashSet<>();

    /** Those that are scaled, shifted, cut short, or mixed with a small number. */
    private final Set<Root> numbers = new HashSet<>();

    int of(Root root) {
        return root.isFixed() ? 2 : dereferenced.contains(root) ? 1 : numbers.contains(root) ? -1 : 0;
    }

    void accessed(Affine place) {
        if (place.mayPoint() && place.stride() != 1) {
            dereferenced.add(place.root());
        }
    }

    void scaled(Affine index) {
        numbers.add(index.root());
    }

    void counted(Affine value, Evidence evidence) {
        if (value.mayPoint() && of(value.root()) <= 0) {
            numbers.add(value.root());
            evidence.counted(value);
        }
    }

    void joined(List<Affine> values, Affine result, Evidence evidence) {
        if (values.stream()
                .anyMatch(value -> value.isSmall()
                        || (value.mayPoint() && !value.root().equals(result.root()) && of(value.root()) < 0))) {
            counted(result, evidence);
        }
    }

    /** No pointer is shifted to the right, or compared with a small number. Hears of each instruction before it runs. */
    void note(Semantics semantics, Function<Value, Affine> values, Evidence evidence) {
        semantics
                .compared()
                .filter(both -> both.left().bits() == Long.SIZE
                        && both.right().isConstant()
                        && Affine.constant(both.right().number()).isSmall())
                .ifPresent(both -> counted(values.apply(both.left()), evidence));
        for (Semantics.Assignment assignment : semantics.assignments()) {
            Value value = assignment.value();
            if (value.is(Opcode.LSHR) || value.is(Opcode.ASHR)) {
                counted(values.apply(value.operand(0)), evidence);
            }
        }
    }
}
