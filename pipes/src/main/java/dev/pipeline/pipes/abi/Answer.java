package dev.pipeline.pipes.abi;

import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.Prototype.RegisterRoles;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.containers.model.Signature;
import dev.pipeline.containers.model.StackArguments;
import dev.pipeline.pipes.arch.CallingConvention;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** One function's prototype, from what the solve has found with the user's signature laid over it. */
record Answer(Optional<Detected.Function> found, Signature stated, RegisterClasses classes) {
    Prototype prototype(StackArguments stack, boolean noreturn, Prototype.Extras extras) {
        Prototype maximal = classes.convention.maximal();
        return new Prototype(
                stated.arguments()
                        .or(() -> found.map(function -> argumentsOf(function, classes)))
                        .orElse(maximal.arguments()),
                stated.returns().or(() -> found.map(this::returnsOf)).orElse(maximal.returns()),
                stack,
                noreturn,
                found.map(this::rolesOf).orElse(RegisterRoles.UNKNOWN),
                extras);
    }

    /** The registers that the code needs, and that the user's list of arguments leaves out. */
    List<String> droppedArguments() {
        return dropped(stated.arguments(), Detected.Function::needs);
    }

    List<String> droppedResults() {
        return dropped(stated.returns(), Detected.Function::neededResults);
    }

    private List<String> dropped(Optional<List<String>> listed, Function<Detected.Function, RegisterSet> needed) {
        return listed.flatMap(names -> found.map(
                        function -> classes.cpu.namesOf(needed.apply(function).minus(classes.cpu.setOf(names)))))
                .orElse(List.of());
    }

    private RegisterRoles rolesOf(Detected.Function function) {
        RegisterSet certain = stated.arguments().isPresent() ? RegisterSet.ALL : function.needs();
        RegisterSet results = stated.returns().isPresent() ? RegisterSet.ALL : function.results();
        Prototype.Source source = function.source();
        return new RegisterRoles(
                certain.or(function.passes()),
                certain.or(function.passes().and(function.intended())),
                results.minus(classes.tops.minus(function.fills())),
                function.clobbers(),
                function.writes(),
                function.summary().variadic(),
                new Prototype.Source(
                        source.needed(),
                        stated.arguments().map(classes.cpu::setOf).orElse(source.arguments()),
                        stated.returns().map(classes.cpu::setOf).orElse(source.results()),
                        source.usesArgumentArea(),
                        source.isDoubtful(),
                        source.importWords()));
    }

    static List<String> argumentsOf(Detected.Function function, RegisterClasses classes) {
        return conventionOf(function, classes)
                .withoutGaps(classes.cpu.namesOf(function.needs().or(function.passes())));
    }

    /**
     * A function keeps to an alternative convention if it neither takes nor changes what only that one preserves, and either
     * saves such a register, or takes that convention's first argument from callers that set none of those.
     */
    private static CallingConvention conventionOf(Detected.Function function, RegisterClasses classes) {
        for (CallingConvention other : classes.alternatives) {
            RegisterSet own = other.preserved().minus(classes.calleeSaved);
            boolean isCalledSo = !function.callers().isEmpty()
                    && !function.intended().intersects(own)
                    && function.needs()
                            .intersects(classes.cpu.setOf(other.integers().get(0)));
            if (!function.needs().or(function.passes()).or(function.writes()).intersects(own)
                    && (isCalledSo || function.summary().preserved().intersects(own))) {
                return other;
            }
        }
        return classes.convention;
    }

    private List<String> returnsOf(Detected.Function function) {
        List<String> others = classes.cpu.namesOf(function.results());
        List<String> returns = new ArrayList<>(classes.convention.maximal().returns());
        returns.retainAll(others);
        others.removeAll(returns);
        returns.addAll(others);
        List<String> stacked = classes.convention.stackedResults();
        if (function.summary().stackedResults() <= stacked.size()) {
            returns.addAll(stacked.subList(0, function.summary().stackedResults()));
        }
        return returns;
    }
}
