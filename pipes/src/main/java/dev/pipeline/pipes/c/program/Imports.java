package dev.pipeline.pipes.c.program;

import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.model.Import;
import dev.pipeline.containers.object.ObjectSymbols;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.engine.TargetFailure;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Callee.Trait;
import dev.pipeline.pipes.c.program.Convention.Passage;
import dev.pipeline.pipes.c.program.Convention.Way;
import dev.pipeline.pipes.library.LibraryFunction;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Declares an import, as a macro around the runtime's function for it. So no compiler takes it for its own builtin. */
final class Imports {
    private final Program program;
    private final String name;
    private final String identifier;
    private final String runtime;
    private final Optional<LibraryFunction.Type> known;
    private final Set<Trait> traits = EnumSet.noneOf(Trait.class);

    Imports(Program program, String name) {
        this.program = program;
        this.name = name;
        identifier = Identifiers.ofImport(name);
        runtime = "dynamic_" + identifier;
        program.mentionImport(identifier, name);
        known = program.libraryFunction(name).type();
    }

    Convention convention(List<Passage> given, List<Passage> returned) {

        given.stream()
                .filter(each -> each.is(Way.VARIABLE)
                        && !program.architecture()
                                .convention()
                                .reachesLibraryThroughCsv(each.register().name()))
                .findFirst()
                .ifPresent(each -> {
                    throw new TargetFailure("the prototype of the import " + name + " has "
                            + each.register().name() + ", which a call of a library cannot pass");
                });
        List<Passage> results = results(returned);
        CType result = Convention.resultOf(results);
        List<Passage> arguments = given.stream().map(this::narrowed).toList();
        List<CType> parameters = Convention.parametersOf(arguments);
        long vectors = arguments.stream()
                .filter(each -> each.is(Way.DIRECT) && each.register().isVector())
                .count();
        boolean returnsTwice = program.libraryFunction(name).has(LibraryFunction.Trait.RETURNS_TWICE);
        String symbol = " SYMBOL(\"" + ObjectSymbols.imported(name) + "\")" + (returnsTwice ? " RETURNS_TWICE;" : ";");
        String text;
        if (known.isEmpty()
                && vectors == program.architecture().convention().vectors().size()) {
            traits.addAll(Set.of(Trait.TAKES_WORDS, Trait.USES_REGISTERS, Trait.COMPLETES_ARGUMENTS));
            arguments = arguments.stream()
                    .map(each -> each.register().isVector() ? each.going(Way.VARIABLE) : each)
                    .toList();
            parameters = List.of();
            text = result.declare(runtime) + "(UNKNOWN_PARAMETERS)" + symbol
                    + macro(runtime + "(UNKNOWN_ARGUMENTS(__VA_ARGS__))");
        } else if (vectors < parameters.size() && (vectors == 0 || isVariadic())) {
            traits.add(Trait.TAKES_WORDS);
            if (isVariadic()) {
                traits.add(Trait.VARIADIC);
                parameters = parameters.subList(
                        0, Math.min(parameters.size(), known.orElseThrow().integers()));
            }
            text = result.declare(runtime) + "(u64, ...)" + symbol + macro(runtime + "(WORDS(__VA_ARGS__))");
        } else {
            text = Conventions.head(result, runtime, parameters) + symbol + macro(runtime + "(__VA_ARGS__)");
        }
        return new Convention(
                new Callee.Routine(
                        identifier,
                        parameters,
                        traits.contains(Trait.NORETURN) ? Basic.NONE : result,
                        traits,
                        List.of(new CFunction.Declaration(CFunction.Section.IMPORTS, text))),
                arguments,
                results);
    }

    private String macro(String call) {
        if (program.importOf(name).filter(Import::noreturn).isPresent()) {
            traits.add(Trait.NORETURN);
        }
        return "\n#define " + identifier + "(...) "
                + (traits.contains(Trait.NORETURN) ? "NO_WAY_BACK(" + call + ")" : call);
    }

    /** C takes one result off the CPU's stack by itself, but not two. */
    private List<Passage> results(List<Passage> returned) {
        List<String> stacked = program.architecture().convention().stackedResults();
        boolean isPlain = returned.size() == 1;

        return returned.stream()
                .map(each -> {
                    String register = each.register().name();
                    if (stacked.contains(register)) {
                        return isPlain ? each : each.going(Way.STACKED);
                    }
                    boolean isFirstOfItsSort = program.architecture()
                                    .convention()
                                    .resultsUpTo(register)
                                    .size()
                            == 1;
                    return each.is(Way.DIRECT) && isFirstOfItsSort ? narrowed(each) : each.going(Way.VARIABLE);
                })
                .toList();
    }

    private Passage narrowed(Passage passage) {
        boolean mayFillVectors = program.architecture().convention().isVector(LibraryFunction.Sort.LONG_DOUBLE)
                && known.filter(type -> type.isVariadic()
                                || Stream.concat(type.parameters().stream(), type.results().stream())
                                        .anyMatch(LibraryFunction.Sort.LONG_DOUBLE::equals))
                        .isPresent();
        return known.isPresent() && passage.register().isVector() && !mayFillVectors
                ? passage.as(isOfFloats(known.get()) ? Basic.F32 : Basic.F64)
                : passage;
    }

    private static boolean isOfFloats(LibraryFunction.Type type) {
        return !type.isVariadic()
                && !type.parameters().contains(LibraryFunction.Sort.DOUBLE)
                && !type.results().contains(LibraryFunction.Sort.DOUBLE);
    }

    private boolean isVariadic() {
        return known.filter(LibraryFunction.Type::isVariadic).isPresent();
    }
}
