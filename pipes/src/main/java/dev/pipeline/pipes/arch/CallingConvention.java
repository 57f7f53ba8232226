package dev.pipeline.pipes.arch;

import dev.pipeline.containers.model.Import;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.containers.model.Signature;
import dev.pipeline.containers.model.StackArguments;
import dev.pipeline.engine.bytes.Resources;
import dev.pipeline.pipes.library.LibraryFunction;
import dev.pipeline.pipes.library.LibraryFunction.Sort;
import dev.pipeline.pipes.library.LibraryTable;
import dev.pipeline.pipes.machine.Csv;
import dev.pipeline.pipes.machine.InstructionSet;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How functions take arguments and give results. Each convention is a {@code .properties} file, with a key for each
 * accessor here. Registers go by their CSV names, and a key that is left out means none.
 */
public final class CallingConvention {
    private static final int LONG_DOUBLE_BYTES = 16;

    private final Map<String, List<String>> facts = new HashMap<>();
    private final InstructionSet instructions;
    private final Prototype maximal;
    private final RegisterSet preserved;

    private CallingConvention(Class<?> beside, String name, InstructionSet instructions) {
        this.instructions = instructions;
        Properties file = new Properties();
        try {
            file.load(new StringReader(Resources.text(beside, name + ".properties")));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        file.stringPropertyNames()
                .forEach(key -> facts.put(key, List.of(file.getProperty(key).split(" ", -1))));
        maximal = new Prototype(
                joined(integers(), vectors(), joined(list("vectorCount"), list("resultAddress"), List.of())),
                joined(integerResults(), vectorResults(), List.of()),
                StackArguments.UNKNOWN,
                false);
        preserved = instructions.cpuState().setOf(list("preserved"));
    }

    /** A convention, followed by those that its {@code alternatives} name. */
    public static List<CallingConvention> load(Class<?> beside, String name, InstructionSet instructions) {
        CallingConvention usual = new CallingConvention(beside, name, instructions);
        return Stream.concat(
                        Stream.of(usual),
                        usual.list("alternatives").stream()
                                .map(other -> new CallingConvention(beside, other, instructions)))
                .toList();
    }

    /** The registers for integers and pointers, in the order in which they are handed out. */
    public List<String> integers() {
        return list("integers");
    }

    /** Likewise for floating-point numbers and vectors. */
    public List<String> vectors() {
        return list("vectors");
    }

    /** Whether the nth argument has the nth register of its sort, and leaves that of the other sort unused. */
    public boolean positional() {
        return facts.containsKey("positional");
    }

    /** The register whose first byte tells a variadic function how many vector registers it was given, or an empty name. */
    public String vectorCount() {
        return String.join("", list("vectorCount"));
    }

    /** The register that says where a large result goes, or an empty name if that is the first argument. */
    public String resultAddress() {
        return String.join("", list("resultAddress"));
    }

    public List<String> integerResults() {
        return list("integerResults");
    }

    public List<String> vectorResults() {
        return list("vectorResults");
    }

    /** The result registers of a register's sort, up to that one. Of any other register, it alone. */
    public List<String> resultsUpTo(String register) {
        List<String> sort = integerResults().contains(register) ? integerResults() : vectorResults();
        return sort.contains(register) ? sort.subList(0, sort.indexOf(register) + 1) : List.of(register);
    }

    /** How a struct travels. */
    public Placement.Aggregates aggregates() {
        return Placement.Aggregates.valueOf(
                list("aggregates").get(0).replace('-', '_').toUpperCase(Locale.ROOT));
    }

    /** How many bytes of a preserved register matter. */
    public int preservedBytes(Csv register) {
        return facts.containsKey("preservedBytes")
                ? number("preservedBytes")
                : register.shape().bytes();
    }

    /**
     * Where a {@code va_list} leads to the registers of one sort.
     *
     * @param field the offset of a pointer in the list
     * @param distance from where that points to the place of the first register
     */
    public record SaveArea(int field, int distance) {}

    /** The offset in a {@code va_list} of the pointer to the stack arguments. */
    public int listStack() {
        return number("listStack");
    }

    /** The offset there of the two counts of used registers. */
    public int listCounts() {
        return number("listCounts");
    }

    /** It is empty where the callee stores them in its home area. */
    public Optional<SaveArea> listIntegers() {
        return saveArea("listIntegers");
    }

    public Optional<SaveArea> listVectors() {
        return saveArea("listVectors");
    }

    private Optional<SaveArea> saveArea(String key) {
        return Optional.ofNullable(facts.get(key))
                .map(pair -> new SaveArea(Integer.parseInt(pair.get(0)), Integer.parseInt(pair.get(1))));
    }

    /** The register through which a nested function reaches its parent's frame, or an empty name. */
    public String staticChain() {
        return String.join("", list("staticChain"));
    }

    /** The upper parts of vector arguments that are wider than their first CSV. */
    public List<String> wideArguments() {
        return list("wideArguments");
    }

    /** Whether the runtime takes an argument of a library's function from its CSV, since C has no parameter that goes there. */
    public boolean reachesLibraryThroughCsv(String register) {
        return wideArguments().contains(register) || register.equals(resultAddress());
    }

    public List<String> wideResults() {
        return list("wideResults");
    }

    /** The results that travel on a register stack and not through CSVs, the top one first. */
    public List<String> stackedResults() {
        return list("stackedResults");
    }

    /** What a function must leave as it found it. */
    public RegisterSet preserved() {
        return preserved;
    }

    /** State that is no argument, but that code may leave in place for a callee or a caller. */
    public List<String> ambient() {
        return list("ambient");
    }

    public String framePointer() {
        return list("framePointer").get(0);
    }

    /** Where a landing pad finds the exception, and the number of the handler that matched. */
    public List<String> exception() {
        return list("exception");
    }

    /** The bytes below the stack pointer that a function that calls nothing may use. */
    public int redZone() {
        return number("redZone");
    }

    /** The bytes above the return address that belong to the callee, before any stack argument. */
    public int homeArea() {
        return number("homeArea");
    }

    /** Every register that a prototype may take. */
    public List<String> argumentRegisters() {
        return instructions.cpuState().namesOf(RegisterSet.ALL);
    }

    /** Every register that a prototype may return. */
    public List<String> resultRegisters() {
        return joined(argumentRegisters(), stackedResults(), List.of());
    }

    /** Whatever a function that keeps to the convention may take or give in CSVs. */
    public Prototype maximal() {
        return maximal;
    }

    /** The prototype of an indirect call. */
    public Prototype maximal(Prototype.Extras extras) {
        return new Prototype(
                joined(maximal.arguments(), extras.arguments(), List.of()),
                joined(maximal.returns(), extras.returns(), List.of()),
                StackArguments.UNKNOWN,
                false);
    }

    /** The user's facts, over what is known of the library function, over the maximal prototype. */
    public Prototype prototypeOf(Import imported) {
        return prototypeOf(imported, () -> Prototype.Extras.NONE);
    }

    /** Of a program's extras, a library can be given only wide vectors. They are asked for only where the function is unknown. */
    public Prototype prototypeOf(Import imported, Supplier<Prototype.Extras> extras) {
        Prototype known = LibraryTable.of(imported)
                .type()
                .map(this::prototypeOf)
                .orElseGet(() -> maximal(new Prototype.Extras(
                        extras.get().arguments().stream()
                                .filter(wideArguments()::contains)
                                .toList(),
                        extras.get().returns().stream()
                                .filter(wideResults()::contains)
                                .toList())));
        Signature stated = imported.signature();
        return new Prototype(
                stated.arguments().orElse(known.arguments()),
                stated.returns().orElse(known.returns()),
                stated.stackArguments().map(StackArguments::exactly).orElse(known.stackArguments()),
                imported.noreturn());
    }

    /** Whether a value takes a vector register. A long double does where there is no register stack. */
    public boolean isVector(Sort sort) {
        return sort.isVector() || (sort == Sort.LONG_DOUBLE && stackedResults().isEmpty());
    }

    /** The registers of a library function's named parameters. */
    public List<String> namedArguments(LibraryFunction.Type type) {
        return positional()
                ? IntStream.range(
                                0, Math.min(type.parameters().size(), integers().size()))
                        .mapToObj(i -> (isVector(type.parameters().get(i)) ? vectors() : integers()).get(i))
                        .toList()
                : joined(
                        first(integers(), type.parameters(), Sort::isInteger),
                        first(vectors(), type.parameters(), this::isVector),
                        List.of());
    }

    /** The registers of a sequence that are still free when some are taken. */
    public List<String> left(List<String> sequence, List<String> taken) {
        return sequence.stream()
                .skip(positional() ? taken.size() : reach(sequence, taken))
                .toList();
    }

    /** These registers in the order of a prototype, with those that must have been handed out before them. */
    public List<String> withoutGaps(List<String> used) {
        int integers = reach(integers(), used);
        int vectors = reach(vectors(), used);
        List<String> ordered = positional()
                ? IntStream.range(0, Math.max(integers, vectors))
                        .mapToObj(i -> (used.contains(vectors().get(i)) ? vectors() : integers()).get(i))
                        .toList()
                : joined(integers().subList(0, integers), vectors().subList(0, vectors), List.of());
        return joined(ordered, used, List.of());
    }

    private Prototype prototypeOf(LibraryFunction.Type type) {
        LibraryFunction.Tail tail = type.tail();
        int named = positional() ? type.parameters().size() : type.integers();
        List<String> unnamed = integers().stream()
                .skip(named)
                .limit(
                        tail == LibraryFunction.Tail.NONE
                                ? 0
                                : tail == LibraryFunction.Tail.WORD
                                        ? 1
                                        : integers().size())
                .toList();
        // A positional convention passes an unnamed number in both of its registers.
        boolean anyVectors = (tail == LibraryFunction.Tail.ANY || tail == LibraryFunction.Tail.PRINTF) && !positional();
        List<String> taken = joined(namedArguments(type), unnamed, anyVectors ? vectors() : List.of());
        long words = Math.max(0, named - integers().size());
        long stackBytes = (words > 0 ? homeArea() : 0)
                + words * instructions.cpuState().stackPointer().shape().bytes()
                + LONG_DOUBLE_BYTES
                        * type.parameters().stream()
                                .filter(sort -> !sort.isInteger() && !isVector(sort))
                                .count();
        return new Prototype(
                joined(withoutGaps(taken), type.isVariadic() ? list("vectorCount") : List.of(), List.of()),
                joined(
                        first(integerResults(), type.results(), Sort::isInteger),
                        first(vectorResults(), type.results(), this::isVector),
                        first(stackedResults(), type.results(), Sort.LONG_DOUBLE::equals)),
                new StackArguments(stackBytes, type.isVariadic(), false, false),
                false);
    }

    private static List<String> first(List<String> registers, List<Sort> values, Predicate<Sort> test) {
        return registers.stream().limit(values.stream().filter(test).count()).toList();
    }

    private static int reach(List<String> sequence, List<String> used) {
        return used.stream().mapToInt(sequence::indexOf).max().orElse(-1) + 1;
    }

    private static List<String> joined(List<String> first, List<String> second, List<String> third) {
        return Stream.of(first, second, third).flatMap(List::stream).distinct().toList();
    }

    private List<String> list(String key) {
        return facts.getOrDefault(key, List.of());
    }

    private int number(String key) {
        return list(key).stream().mapToInt(Integer::parseInt).sum();
    }
}
