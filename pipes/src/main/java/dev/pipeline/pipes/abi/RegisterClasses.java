package dev.pipeline.pipes.abi;

import dev.pipeline.containers.model.Import;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Declarations;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.CallingConvention;
import dev.pipeline.pipes.arch.Placement;
import dev.pipeline.pipes.library.LibraryFunction;
import dev.pipeline.pipes.library.LibraryTable;
import dev.pipeline.pipes.library.LibraryTypes;
import dev.pipeline.pipes.machine.Access;
import dev.pipeline.pipes.machine.CpuState;
import dev.pipeline.pipes.machine.Csv;
import dev.pipeline.pipes.machine.Effect;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.Semantics;
import dev.pipeline.pipes.machine.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The sets of registers that finding prototypes needs, as an architecture's calling conventions give them. */
final class RegisterClasses {
    private static final Map<Architecture, RegisterClasses> KNOWN = new ConcurrentHashMap<>();

    private final LibraryTypes library;
    final CpuState cpu;
    final CallingConvention convention;
    final List<CallingConvention> alternatives;
    final Csv framePointer;
    final RegisterSet calleeSaved;
    final RegisterSet scratch;

    /** What only an alternative convention preserves. */
    final RegisterSet rarelySaved;

    final RegisterSet integers;
    final RegisterSet vectors;
    final RegisterSet wide;

    /** Where compiled code can be given a value. */
    final RegisterSet inputs;

    /** Where compiled code can return one. */
    final RegisterSet outputs;

    /** Where a variadic function is told how many registers it was given. */
    final RegisterSet vectorCount;

    /** What only a variadic function reads all of. */
    final RegisterSet variadicMark;

    /** Of each sort, the last register that passes an argument. */
    final RegisterSet lastArguments;

    /** Where a long double is a vector: the upper halves of the result registers, which any narrower number clears. */
    final RegisterSet longDoubleHalves;

    /** The general and vector registers in which the convention passes nothing. */
    final RegisterSet unconventional;

    /** The general registers in which the convention returns nothing, and that it does not preserve. */
    final RegisterSet unusualResults;

    /** The upper half of each general register. */
    final RegisterSet tops;

    /** The upper half of each vector register. */
    final RegisterSet upperLanes;

    /** The low bytes of the integer results together. */
    final RegisterSet integerResults;

    /** Of each sort, the result registers after the first. */
    final RegisterSet secondResults;

    /** The general ones among those. */
    final RegisterSet secondWords;

    /** The lowest part of each register of a prototype. An instruction that writes that may leave the others unread by chance. */
    final RegisterSet lowest;

    private RegisterClasses(Architecture architecture) {
        library = architecture.platform().libraryTypes();
        cpu = architecture.cpuState();
        convention = architecture.convention();
        alternatives = architecture.conventions().stream().skip(1).toList();
        framePointer = cpu.csv(convention.framePointer());
        calleeSaved = convention.preserved();
        scratch = RegisterSet.ALL.minus(calleeSaved);
        rarelySaved = alternatives.stream()
                .map(CallingConvention::preserved)
                .reduce(RegisterSet.NONE, RegisterSet::or)
                .minus(calleeSaved);
        integers = cpu.setOf(convention.integers());
        vectors = cpu.setOf(convention.vectors());
        wide = cpu.setOf(convention.wideArguments());
        RegisterSet ambient = cpu.setOf(convention.ambient());
        inputs = integers.or(vectors)
                .or(wide)
                .or(ambient)
                .or(cpu.setOf(List.of(convention.staticChain(), convention.resultAddress())));
        outputs = cpu.setOf(convention.maximal().returns())
                .or(cpu.setOf(convention.wideResults()))
                .or(ambient);
        vectorCount = cpu.partsAt(List.of(convention.vectorCount()), 0);
        variadicMark = vectorCount.or(cpu.partsAt(
                List.of(convention.vectors().get(convention.vectors().size() - 1)),
                vectorCount.isEmpty() ? Long.BYTES : 0));
        lastArguments = cpu.setOf(Stream.of(convention.integers(), convention.vectors())
                .map(sort -> sort.get(sort.size() - 1))
                .toList());
        unconventional =
                cpu.setOf(Csv.Role.GENERAL).or(cpu.setOf(Csv.Role.VECTOR)).minus(inputs);
        unusualResults = cpu.setOf(Csv.Role.GENERAL).and(scratch).minus(outputs);
        List<String> results = convention.maximal().returns();
        integerResults = cpu.partsAt(
                results.stream().filter(name -> cpu.csv(name).isGeneral()).toList(), 0);
        secondResults = cpu.setOf(results.stream()
                .filter(name -> convention.resultsUpTo(name).size() > 1)
                .toList());
        secondWords = secondResults.and(integers);
        lowest = cpu.partsAt(convention.maximal().arguments(), 0).or(cpu.partsAt(results, 0));
        upperLanes = cpu.partsAt(cpu.namesOf(cpu.setOf(Csv.Role.VECTOR)), Long.BYTES);
        longDoubleHalves = convention.isVector(LibraryFunction.Sort.LONG_DOUBLE)
                ? cpu.partsAt(convention.vectorResults(), Long.BYTES)
                : RegisterSet.NONE;
        tops = cpu.partsAt(cpu.general().stream().map(Csv::name).toList(), Integer.BYTES);
    }

    static RegisterClasses of(Architecture architecture) {
        return KNOWN.computeIfAbsent(architecture, RegisterClasses::new);
    }

    /** The register that an access stores, if that is as much of it as a function must preserve. */
    Optional<Csv> savedBy(Access access) {
        return access.stored().flatMap(Value::register).filter(csv -> isWhole(csv, access));
    }

    /** Likewise for a load. */
    RegisterSet restoredBy(Access access, Instruction instruction) {
        for (Semantics.Load load : instruction.semantics().loads()) {
            if (load.access().equals(access) && isWhole(load.register(), access)) {
                return cpu.setOf(load.register().name());
            }
        }
        return RegisterSet.NONE;
    }

    private boolean isWhole(Csv csv, Access access) {
        return access.bytes()
                >= (calleeSaved.intersects(cpu.setOf(csv.name()))
                        ? convention.preservedBytes(csv)
                        : csv.shape().bytes());
    }

    /** What an import may leave other than zero. */
    RegisterSet filledBy(Import imported) {
        return RegisterSet.ALL
                .minus(
                        declarationOf(imported)
                                        .filter(type -> isHalf(type.result()))
                                        .isPresent()
                                ? tops
                                : RegisterSet.NONE)
                .minus(
                        LibraryTable.of(imported)
                                        .type()
                                        .filter(type -> type.results().contains(LibraryFunction.Sort.LONG_DOUBLE))
                                        .isPresent()
                                ? RegisterSet.NONE
                                : longDoubleHalves);
    }

    private Optional<CType.Function> declarationOf(Import imported) {
        return library.declarationOf(imported.name())
                .filter(unused -> imported.standard() && imported.definition().isEmpty())
                .flatMap(Declarations.Declared::function);
    }

    private static boolean isHalf(CType type) {
        return type instanceof CType.Int && type.bits() <= Integer.SIZE;
    }

    /** The upper halves of the registers in which an import takes an {@code int}. */
    private RegisterSet ignoredBy(Import imported) {
        return declarationOf(imported)
                .map(type -> {
                    List<List<Placement.Piece>> places =
                            Placement.of(type, library.rows, convention).parameters();
                    return tops.and(cpu.setOf(IntStream.range(0, places.size())
                            .filter(i -> isHalf(type.parameters().get(i)))
                            .mapToObj(i -> places.get(i).get(0).register())
                            .filter(register -> !register.isEmpty())
                            .toList()));
                })
                .orElse(RegisterSet.NONE);
    }

    /** Every register but those of a sequence that come after its first few. */
    RegisterSet upTo(List<String> sequence, long count) {
        return RegisterSet.ALL.minus(
                cpu.setOf(sequence.stream().skip(Math.max(0, count)).toList()));
    }

    /** What a call of an import does. It writes only its results. */
    Effect effectOf(Import imported, Prototype.Extras extras) {
        Prototype prototype = convention.prototypeOf(imported, () -> extras);
        RegisterSet arguments = cpu.setOf(prototype.arguments());
        RegisterSet results = cpu.setOf(prototype.returns());
        if (imported.signature().arguments().isPresent()) {
            return Effect.of(arguments, RegisterSet.NONE, results);
        }
        RegisterSet optional = arguments.and(inputs.or(vectorCount));
        // The table's functions take no vector that is wider than their widest number.
        boolean isWide = convention.isVector(LibraryFunction.Sort.LONG_DOUBLE)
                && LibraryTable.of(imported)
                        .type()
                        .filter(type ->
                                type.isVariadic() || type.parameters().contains(LibraryFunction.Sort.LONG_DOUBLE))
                        .isPresent();
        RegisterSet scalars =
                RegisterSet.ALL.minus(isWide ? RegisterSet.NONE : cpu.partsAt(convention.vectors(), Long.BYTES));
        RegisterSet passed = scalars.minus(ignoredBy(imported));
        return LibraryTable.of(imported)
                .type()
                .map(type -> Effect.of(
                        cpu.setOf(convention.namedArguments(type)).and(passed),
                        type.isVariadic() ? optional.and(passed) : RegisterSet.NONE,
                        results))
                .orElseGet(() -> Effect.of(RegisterSet.NONE, optional, results));
    }
}
