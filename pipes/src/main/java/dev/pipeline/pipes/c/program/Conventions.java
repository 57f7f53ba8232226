package dev.pipeline.pipes.c.program;

import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrType;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Origin;
import dev.pipeline.containers.types.Types;
import dev.pipeline.containers.types.Types.Targets;
import dev.pipeline.kinds.ir.RegisterSignature;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Callee.Trait;
import dev.pipeline.pipes.c.graph.Register;
import dev.pipeline.pipes.c.program.Convention.Passage;
import dev.pipeline.pipes.c.program.Convention.Way;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses each function's convention. It depends on the prototype alone, so that callers and callee agree. */
public final class Conventions {
    private final Program program;
    private final long entry;
    private final Types types;
    private final Prototype maximal;
    private final Map<IrFunction, Convention> known = new HashMap<>();
    private final Function<IrFunction, List<CFunction.Declaration>> helpers;

    /** @param helpers gives the definition of a helper, after all that it needs */
    public Conventions(
            Program program, long entry, Types types, Function<IrFunction, List<CFunction.Declaration>> helpers) {
        this.program = program;
        this.types = types;
        this.entry = entry;
        this.helpers = helpers;
        maximal = program.architecture().convention().maximal();
    }

    public Convention of(IrFunction function) {
        return known.computeIfAbsent(function, unused -> choose(function));
    }

    /** What a caller must have before it, beside the routine's own declarations. */
    public List<CFunction.Declaration> definitionOf(IrFunction function) {
        return RegisterSignature.isOn(function) ? List.of() : helpers.apply(function);
    }

    private Convention choose(IrFunction function) {
        if (!RegisterSignature.isOn(function)) {
            return helper(function);
        }
        String symbol = function.name();
        List<Passage> arguments = argumentsOf(function);
        List<Passage> results = new ArrayList<>();
        for (RegisterSignature.Register each : RegisterSignature.of(function).returns()) {
            results.add(passage(each.name(), CTypes.of(each.type()), results.isEmpty() ? Way.DIRECT : Way.VARIABLE));
        }
        return Symbols.entryOf(symbol)
                .map(callee -> lifted(callee, arguments, results))
                .or(() -> Symbols.importOf(symbol)
                        .map(name ->
                                new Imports(program, name).convention(withExtras(conventional(arguments)), results)))
                .or(() -> Symbols.adaptedEntryOf(symbol)
                        .map(adapted -> adapter(
                                adapted,
                                indirect(
                                        arguments,
                                        program.prototypeOf(adapted).roles().isVariadic()),
                                results)))
                .orElseGet(() -> dispatcher(indirect(arguments, false), results));
    }

    private List<Passage> argumentsOf(IrFunction function) {
        List<Passage> arguments = new ArrayList<>();
        RegisterSignature.of(function)
                .arguments()
                .forEach(each -> arguments.add(passage(each.name(), CTypes.of(each.type()), Way.DIRECT)));
        for (String name : RegisterSignature.stackParametersOf(function)) {
            arguments.add(passage(
                    name,
                    Basic.U64,
                    switch (name) {
                        case "stack_arguments" -> Way.STACK_ADDRESS;
                        case "stack_arguments_size" -> Way.STACK_SIZE;
                        default -> Way.DIRECT;
                    }));
        }
        return arguments;
    }

    private Convention lifted(long entry, List<Passage> given, List<Passage> returned) {
        Targets targets = types.signatureOf(entry);
        Prototype prototype = program.prototypeOf(entry);
        List<Passage> arguments = new ArrayList<>();
        Roles roles = new Roles(program.architecture(), prototype.roles());
        for (Passage each : vectorsInVariables(prototype.roles().isVariadic() ? conventional(given) : given)) {
            arguments.add(roles.argument(typed(each, targets.targetOf(Origin.parameter(arguments.size())))));
        }
        List<Passage> results = returned.stream()
                .map(each -> roles.result(typed(each, targets.targetOf(Origin.RETURNED))))
                .toList();
        String name = program.mention(entry).orElseThrow();
        int integers = program.architecture().convention().integers().size();
        if (prototype.roles().isVariadic()
                && Convention.parametersOf(arguments).stream()
                                .filter(type -> type.isScalar() && !type.isReal())
                                .count()
                        == integers
                && Convention.parametersOf(arguments).size() == integers) {
            return variadic(entry, name, arguments, results);
        }
        return declared(entry, name, arguments, results);
    }

    /** A macro of the function's name completes each call's arguments, so the name is in parentheses where it is declared. */
    private Convention variadic(long entry, String name, List<Passage> given, List<Passage> results) {
        List<Passage> arguments = given.stream()
                .map(each -> each.is(Way.DIRECT) ? each.as(Basic.U64) : each)
                .toList();
        Callee.Routine plain =
                declared(entry, "(" + name + ")", arguments, results).routine();
        Set<Trait> traits = EnumSet.of(
                Trait.TAKES_WORDS, Trait.USES_REGISTERS, Trait.COMPLETES_ARGUMENTS, Trait.HIDES_ITS_FUNCTION);
        traits.addAll(plain.traits());
        List<CFunction.Declaration> declarations = new ArrayList<>(plain.declarations());
        declarations.add(new CFunction.Declaration(
                CFunction.Section.FUNCTIONS, "#define " + name + "(...) " + name + "(COMPLETED(__VA_ARGS__))"));
        return new Convention(
                new Callee.Routine(name, plain.parameters(), plain.result(), traits, declarations), arguments, results);
    }

    private Convention declared(long entry, String name, List<Passage> arguments, List<Passage> results) {
        Prototype prototype = program.prototypeOf(entry);
        Set<Trait> traits = EnumSet.noneOf(Trait.class);
        if (prototype.noreturn()) {
            traits.add(Trait.NORETURN);
        }
        List<CType> parameters = Convention.parametersOf(arguments);
        CType result = Convention.resultOf(results);
        List<CFunction.Declaration> declarations = new ArrayList<>();
        Stream.concat(parameters.stream(), Stream.of(result))
                .flatMap(CTypes::declarationsOf)
                .forEach(declarations::add);
        declarations.add(new CFunction.Declaration(
                CFunction.Section.FUNCTIONS,
                (prototype.noreturn() ? "NORETURN " : "") + head(result, name, parameters) + " LIFTED("
                        + Addresses.digits(entry) + ");"));
        return new Convention(new Callee.Routine(name, parameters, result, traits, declarations), arguments, results);
    }

    private static Passage typed(Passage passage, Optional<CType> target) {
        return passage.is(Way.DIRECT) && passage.declared().equals(Basic.U64)
                ? passage.as(target.map(CType.Pointer::new).map(CTypes::erased).orElse(Basic.U64))
                : passage;
    }

    private static Convention adapter(long entry, List<Passage> arguments, List<Passage> results) {
        String name = "adapter_" + Addresses.digits(entry);
        List<CType> parameters = Convention.parametersOf(arguments);
        CType result = Convention.resultOf(results);
        CFunction.Declaration declaration = new CFunction.Declaration(
                CFunction.Section.ADAPTER,
                head(result, name, parameters) + " ADAPTER(" + Addresses.digits(entry) + ");");
        return new Convention(
                new Callee.Routine(name, parameters, result, Set.of(), List.of(declaration)), arguments, results);
    }

    /** Its first argument is the call's own address, and its second the destination. */
    private Convention dispatcher(List<Passage> given, List<Passage> results) {
        List<Passage> arguments = new ArrayList<>(vectorsInVariables(given));
        arguments.set(0, given.get(0).going(Way.DROPPED));
        Set<Trait> traits = Set.of(Trait.TAKES_WORDS, Trait.USES_REGISTERS, Trait.COMPLETES_ARGUMENTS);
        return new Convention(
                new Callee.Routine("CALL", List.of(Basic.U64), Basic.U64, traits, List.of()), arguments, results);
    }

    private static Convention helper(IrFunction function) {
        List<Passage> arguments = new ArrayList<>();
        for (IrType parameter : function.valueType().parameters()) {
            CType type = CTypes.of(parameter);
            arguments.add(passage("in" + arguments.size() + "_" + type.spelling(), type, Way.DIRECT));
        }
        List<Passage> results = new ArrayList<>();
        for (CType type : CTypes.partsOf(function.valueType().result())) {
            results.add(passage(
                    "out" + results.size() + "_" + type.spelling(),
                    type,
                    results.isEmpty() ? Way.DIRECT : Way.VARIABLE));
        }

        return new Convention(
                new Callee.Routine(
                        Identifiers.plain(function.name()),
                        Convention.parametersOf(arguments),
                        Convention.resultOf(results),
                        Set.of(),
                        List.of()),
                arguments,
                results);
    }

    /** The count of vectors is a value like any other where a function behind a pointer reads it, and is not variadic. */
    private List<Passage> indirect(List<Passage> arguments, boolean isVariadic) {
        String count = program.architecture().convention().vectorCount();
        Way way = !isVariadic && program.prototypeOf(entry).extras().arguments().contains(count)
                ? Way.VARIABLE
                : Way.VECTOR_COUNT;
        return withExtras(arguments).stream()
                .map(each -> each.register().name().equals(count) ? each.going(way) : each)
                .toList();
    }

    /** The runtime leaves the registers that are not the convention's in their variables. */
    private List<Passage> withExtras(List<Passage> arguments) {
        return arguments.stream()
                .map(each -> !program.architecture()
                                        .cpuState()
                                        .setOf(each.register().name())
                                        .isEmpty()
                                && (!maximal.arguments()
                                                .contains(each.register().name())
                                        || each.register()
                                                .name()
                                                .equals(program.architecture()
                                                        .convention()
                                                        .resultAddress()))
                        ? each.going(Way.VARIABLE)
                        : each)
                .toList();
    }

    private List<Passage> conventional(List<Passage> arguments) {
        String count = program.architecture().convention().vectorCount();
        return arguments.stream()
                .map(each -> each.register().name().equals(count) ? each.going(Way.VECTOR_COUNT) : each)
                .toList();
    }

    /** A function that takes every vector register seldom does more than hand them on to a callee that is unknown. */
    private List<Passage> vectorsInVariables(List<Passage> arguments) {
        long vectors = arguments.stream()
                .filter(each -> each.register().isVector()
                        && maximal.arguments().contains(each.register().name()))
                .count();
        return vectors < program.architecture().convention().vectors().size()
                ? arguments
                : arguments.stream()
                        .map(each -> each.register().isVector() ? each.going(Way.VARIABLE) : each)
                        .toList();
    }

    /** Compilers pass a wide vector by the instruction set of each side, which may differ. */
    private static Passage passage(String name, CType type, Way way) {
        return new Passage(new Register(name, type), type.bits() > CTypes.VECTOR_BITS ? Way.VARIABLE : way, type);
    }

    static String head(CType result, String name, List<CType> parameters) {
        return result.declare(name) + "("
                + (parameters.isEmpty()
                        ? "void"
                        : parameters.stream().map(CType::spelling).collect(Collectors.joining(", ")))
                + ")";
    }
}
