package dev.pipeline.cli.diff;

import dev.pipeline.cli.project.Program;
import dev.pipeline.containers.matching.Matches;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.Signature;
import dev.pipeline.containers.model.UserModel;
import dev.pipeline.engine.Key;
import dev.pipeline.pipes.arch.Architectures;
import dev.pipeline.pipes.machine.CpuState;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** A stated prototype holds whatever the code shows, so one that is out of date would make a wrong program. */
final class PrototypeCheck {
    private final Comparison comparison;
    private final Map<Key, Prototype> stated;
    private final Map<Key, Prototype> detected;

    /** @param prototypes finds those of some functions of a program */
    PrototypeCheck(Comparison comparison, BiFunction<Program, List<Long>, Map<Key, Prototype>> prototypes) {
        this.comparison = comparison;
        UserModel facts = comparison.older().program().facts().model();
        List<Matches.Pair> pairs = comparison.changed().stream()
                .filter(pair -> !facts.factsOn(pair.older()).signature().equals(Signature.UNKNOWN))
                .toList();
        stated = pairs.isEmpty()
                ? Map.of()
                : prototypes.apply(
                        comparison.older().program(),
                        pairs.stream().map(Matches.Pair::older).toList());
        detected = pairs.isEmpty()
                ? Map.of()
                : prototypes.apply(
                        comparison.newer().program(),
                        pairs.stream().map(Matches.Pair::newer).toList());
    }

    /** Whether the new code seems to use no register, and no stack argument, that the old prototype leaves out. */
    boolean stillHolds(Matches.Pair pair) {
        Prototype before = stated.get(Addresses.key(pair.older()));
        Prototype after = detected.get(Addresses.key(pair.newer()));
        if (before == null || after == null) {
            return pair.isSame()
                    || comparison
                            .older()
                            .program()
                            .facts()
                            .model()
                            .factsOn(pair.older())
                            .signature()
                            .equals(Signature.UNKNOWN);
        }
        CpuState cpu = Architectures.of(comparison.newer().model().layout()).cpuState();
        Prototype.Source source = after.roles().source();
        return (after.roles().isVariadic()
                        || cpu.setOf(before.arguments())
                                .containsAll(source.needed().and(source.arguments())))
                && cpu.setOf(before.returns()).containsAll(source.results())
                && after.stackArguments().bytes() <= before.stackArguments().bytes();
    }
}
