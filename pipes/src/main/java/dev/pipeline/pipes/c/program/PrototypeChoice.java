package dev.pipeline.pipes.c.program;

import dev.pipeline.containers.c.Flavor;
import dev.pipeline.containers.model.Demangled;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.ModelFunction;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CText;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Declarations.Declared;
import dev.pipeline.containers.types.Origin;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.containers.types.Types;
import dev.pipeline.containers.types.Types.Targets;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.Architectures;
import dev.pipeline.pipes.arch.CallingConvention;
import dev.pipeline.pipes.arch.Placement;
import dev.pipeline.pipes.arch.Placement.Piece;
import dev.pipeline.pipes.c.program.SourceSignature.Tail;
import dev.pipeline.pipes.machine.CpuState;
import dev.pipeline.pipes.machine.Csv;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Chooses a function's prototype in C: the declared one if the code keeps to it, or else what its registers suggest. It depends on nothing of a caller, so that both sides agree. */
public final class PrototypeChoice {
    private static final int MOST_STACK_WORDS = 32;

    private final CallingConvention convention;
    private final CpuState cpu;
    private final ProgramTypes types;

    /**
     * @param dropsResults whether a register that may hold a result has no place in it
     * @param guessed the places of the parameters whose types nothing declares
     */
    record Chosen(
            CType.Function type,
            List<String> names,
            Placement placement,
            Tail tail,
            boolean dropsResults,
            Set<Integer> guessed) {
        /** With what the model says of single parameters. A type that would travel in another register is passed over. */
        Chosen with(SortedMap<Long, Declared> parameters) {
            List<CType> types = new ArrayList<>(type.parameters());
            List<String> words = new ArrayList<>(names);
            Set<Integer> left = new HashSet<>(guessed);
            parameters.headMap(types.size() + 1L).forEach((number, declared) -> {
                int place = (int) (number - 1);
                words.addAll(Collections.nCopies(types.size() - Math.min(types.size(), words.size()), ""));
                words.set(place, declared.name());
                if (Stream.of(declared.type(), types.get(place))
                                .allMatch(each -> each.isScalar() && each.bits() <= Long.SIZE)
                        && declared.type().isReal() == types.get(place).isReal()) {
                    types.set(place, declared.type());
                    left.remove(place);
                }
            });
            return new Chosen(
                    new CType.Function(type.result(), types, type.isVariadic()),
                    words,
                    placement,
                    tail,
                    dropsResults,
                    left);
        }
    }

    PrototypeChoice(Architecture architecture, ProgramTypes types) {
        convention = architecture.convention();
        cpu = architecture.cpuState();
        this.types = types;
    }

    /** As C text, from what is known without lifting. So a pointer that nothing declares is a {@code long}. */
    public static String textOf(ModelFunction function, Prototype prototype, Model model) {
        Architecture architecture = Architectures.of(model.layout());
        Chosen chosen = new PrototypeChoice(
                        architecture, new ProgramTypes(model.declarations(), Types.NONE, architecture))
                .of(
                        prototype,
                        Optional.ofNullable(model.declarations().functions().get(function.entry())),
                        function.name(),
                        function.addressTaken(),
                        Targets.NONE)
                .with(model.declarations().notesOn(function.entry()).parameters());
        String name = Optional.ofNullable(model.demangled().get(function.name()))
                .map(Demangled::identifier)
                .orElse(function.name());
        return (prototype.noreturn() ? "_Noreturn " : "")
                + CText.head(
                        chosen.type, Identifiers.ofFunction(name, function.entry(), Flavor.READABLE), chosen.names);
    }

    Chosen of(
            Prototype prototype, Optional<Declared> declared, String symbol, boolean isAddressTaken, Targets targets) {
        return declared.flatMap(each -> each.function()
                        .filter(type -> each.isStated()
                                || (suits(type, prototype, symbol)
                                        && !(passesObjects(type) && symbol.matches("_[ZR].*"))))
                        .map(type -> new Chosen(
                                type,
                                each.parameters(),
                                Placement.of(type, types, convention),
                                type.isVariadic() ? Tail.UNKNOWN : Tail.NOTHING,
                                false,
                                Set.of())))
                .orElseGet(() -> inferred(prototype, isAddressTaken, targets));
    }

    /** C++ and Rust have rules of their own for that. */
    private static boolean passesObjects(CType.Function type) {
        return type.parts().stream().anyMatch(CType.Tagged.class::isInstance);
    }

    /** An optimiser may have changed a function that nothing else can call. That shows where it needs more of a register than the declaration passes. */
    private boolean suits(CType.Function type, Prototype prototype, String symbol) {
        if (Stream.concat(type.parameters().stream(), Stream.of(type.result()))
                .anyMatch(each ->
                        each instanceof CType.Array || (each instanceof CType.Tagged && types.sizeOf(each) == 0))) {
            return false;
        }
        Placement placement = Placement.of(type, types, convention);
        // A copy that it has made, such as f.isra.0, may do without a large result, and then takes no address for it.
        if (placement
                .resultAddress()
                .filter(register ->
                        symbol.contains(".") || !isIn(prototype.roles().source().arguments(), register))
                .isPresent()) {
            return false;
        }
        RegisterSet passed = cpu.setOf(placement.resultAddress().stream().toList());
        for (int i = 0; i < type.parameters().size(); i++) {
            boolean isHalf = types.sizeOf(type.parameters().get(i)) <= Integer.BYTES;
            for (Piece piece : placement.parameters().get(i)) {
                passed = passed.or(
                        isHalf && convention.integers().contains(piece.register())
                                ? cpu.setOf(piece.register())
                                        .minus(cpu.partsAt(List.of(piece.register()), Integer.BYTES))
                                : cpu.setOf(piece.register()));
            }
        }
        return type.isVariadic()
                || (!prototype.roles().isVariadic()
                        && passed.containsAll(prototype
                                .roles()
                                .source()
                                .needed()
                                .and(prototype.roles().source().arguments()))
                        && prototype.stackArguments().bytes()
                                <= Math.max(convention.homeArea(), placement.stackBytes()));
    }

    private Chosen inferred(Prototype prototype, boolean isAddressTaken, Targets targets) {
        Prototype.Source source = prototype.roles().source();

        long words =
                Math.max(0, prototype.stackArguments().bytes() - convention.homeArea() + Long.BYTES - 1) / Long.BYTES;
        boolean isOpen = prototype.roles().isVariadic() || source.usesArgumentArea() || words > MOST_STACK_WORDS;
        // Only an integer after those in registers is sure to go where a caller that is not ours has put it.
        List<String> least = convention
                .integers()
                .subList(0, words > 0 && !isOpen ? convention.integers().size() : isOpen ? 1 : 0);
        List<String> registers = convention.withoutGaps(Stream.concat(
                        least.stream(),
                        prototype.arguments().stream()
                                .filter(name -> isIn(source.arguments(), name)
                                        && !name.equals(convention.resultAddress())
                                        && !(isOpen && name.equals(convention.vectorCount()))))
                .toList());
        List<CType> parameters = new ArrayList<>();
        List<List<Piece>> places = new ArrayList<>();
        for (String register : registers) {
            parameters.add(typeOf(
                    register,
                    source.arguments(),
                    targets.targetOf(Origin.parameter(prototype.arguments().indexOf(register)))));
            places.add(List.of(new Piece(register, 0, 0)));
        }
        // A register that the convention does not have comes last, or it would take a word's place on the stack.
        int usual = (int) registers.stream()
                .takeWhile(name -> convention.integers().contains(name)
                        || convention.vectors().contains(name))
                .count();
        for (int word = 0; word < words && !isOpen; word++) {
            parameters.add(
                    usual + word,
                    targets.targetOf(Origin.parameter(
                                    prototype.arguments().size() + convention.homeArea() / Long.BYTES + word))
                            .<CType>map(CType.Pointer::new)
                            .orElse(Basic.I64));
            places.add(usual + word, List.of(new Piece("", convention.homeArea() + (long) word * Long.BYTES, 0)));
        }
        List<String> results = prototype.noreturn()
                ? List.of()
                : prototype.returns().stream()
                        .filter(name -> convention.stackedResults().contains(name) || isIn(source.results(), name))
                        .toList();
        List<String> all = results.stream()
                .flatMap(name -> convention.resultsUpTo(name).stream())
                .distinct()
                .toList();
        // Not all results come back in the registers in which a caller that is not ours expects them.
        boolean isBound = all.size() > 1 && isAddressTaken;
        List<String> given = isBound ? asConventionHas(all) : all;
        RegisterSet parts = given.size() == 1
                ? source.results()
                : source.results()
                        .or(cpu.partsAt(given, Integer.BYTES))
                        .minus(isBound ? cpu.partsAt(convention.vectors(), Long.BYTES) : RegisterSet.NONE);
        CType result = given.size() == 1
                // Where a program has a fixed place, the address of a string needs only half a register.
                ? typeOf(
                        given.get(0),
                        targets.targetOf(Origin.RETURNED).equals(Optional.of(Basic.CHAR))
                                        && source.results().intersects(cpu.partsAt(given, Short.BYTES))
                                        && cpu.csv(given.get(0)).isGeneral()
                                ? RegisterSet.ALL
                                : source.results(),
                        targets.targetOf(Origin.RETURNED))
                : given.isEmpty()
                        ? Basic.NONE
                        : types.tupleOf(given.stream()
                                .map(name -> typeOf(name, parts, Optional.empty()))
                                .toList());
        List<Struct.Field> leaves = types.leavesOf(result);
        List<Piece> pieces = IntStream.range(0, given.size())
                .mapToObj(i -> new Piece(given.get(i), 0, leaves.get(i).offset()))
                .toList();

        return new Chosen(
                new CType.Function(result, parameters, isOpen),
                List.of(),
                new Placement(
                        places,
                        pieces,
                        Optional.empty(),
                        isOpen || words == 0 ? 0 : convention.homeArea() + words * Long.BYTES),
                !isOpen ? Tail.NOTHING : prototype.roles().isVariadic() ? Tail.UNKNOWN : Tail.STACK,
                !given.equals(all),
                IntStream.range(0, parameters.size()).boxed().collect(Collectors.toSet()));
    }

    /** As many as one C type brings back in registers. With more, it would go through memory, and move every argument by one. */
    private List<String> asConventionHas(List<String> results) {
        if (results.stream().anyMatch(convention.stackedResults()::contains)) {
            return convention.stackedResults().subList(0, 1);
        }
        List<String> usual = results.stream()
                .filter(convention.maximal().returns()::contains)
                .toList();
        return convention.aggregates() == Placement.Aggregates.BY_WORD
                ? usual.stream().limit(2).toList()
                : usual.stream()
                        .filter(name -> convention.resultsUpTo(name).contains(usual.get(0)))
                        .toList();
    }

    private boolean isIn(RegisterSet set, String register) {
        return cpu.setOf(register).intersects(set);
    }

    /** It is as wide as its highest part that matters. */
    private CType typeOf(String register, RegisterSet used, Optional<CType> target) {
        if (convention.stackedResults().contains(register)) {
            return new CType.Real(80);
        }
        long bytes = cpu.partsOf(register).stream()
                .filter(part -> part.set().intersects(used))
                .mapToLong(CpuState.Part::bytes)
                .sum();
        int bits = Byte.SIZE * (bytes == 0 ? Long.BYTES : Long.SIZE - Long.numberOfLeadingZeros(bytes));
        Csv csv = cpu.csv(register);
        if (!csv.isGeneral()) {
            int whole = csv.shape().bits();
            return csv.role() == Csv.Role.VECTOR && bits <= Long.SIZE
                    ? new CType.Real(bits)
                    : whole > Long.SIZE
                            ? new CType.Vector(Basic.U64, whole / Long.SIZE)
                            : new CType.Int(Math.max(Byte.SIZE, whole), true);
        }
        return target.filter(unused -> bits == Long.SIZE)
                .<CType>map(CType.Pointer::new)
                .orElse(new CType.Int(bits, true));
    }
}
