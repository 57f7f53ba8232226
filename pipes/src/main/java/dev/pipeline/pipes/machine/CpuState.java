package dev.pipeline.pipes.machine;

import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.engine.TargetFailure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An instruction set's CSVs, and their numbers in a {@link RegisterSet}. Code often uses only the low end of a register,
 * so a general one has three parts there: its first byte, the rest of its lower half, and its upper half. A vector has
 * its two halves.
 */
public final class CpuState {
    /** One bit of a register set, with a bit for each of its register's bytes that it stands for. */
    public record Part(RegisterSet set, long bytes) {}

    private record Entry(Csv csv, List<Part> parts, RegisterSet whole) {}

    /** The first few vectors may hold parameters, so their lower half has a part for a {@code float}. */
    private static final int ARGUMENT_VECTORS = 8;

    private final Map<String, Entry> byName = new LinkedHashMap<>();
    private final List<Entry> byPart = new ArrayList<>();
    private final List<Csv> general;
    private final Csv stackPointer;

    /** Prototypes list registers in this order, where a calling convention gives none. */
    public CpuState(List<Csv> csvs) {
        Stream.concat(csvs.stream(), Stream.of(Csv.PC, Csv.SOURCE)).forEach(this::add);
        general = csvs.stream()
                .filter(Csv::isGeneral)
                .sorted(Comparator.comparingInt(Csv::number))
                .toList();
        stackPointer = general.stream()
                .filter(csv -> csv.role() == Csv.Role.STACK_POINTER)
                .findFirst()
                .orElseThrow();
    }

    public Csv csv(String name) {
        Entry entry = byName.get(name);
        if (entry == null) {
            throw new TargetFailure("there is no register " + name);
        }
        return entry.csv;
    }

    public Csv stackPointer() {
        return stackPointer;
    }

    /** By their numbers, with the stack pointer. */
    public List<Csv> general() {
        return general;
    }

    /** From the lowest up. A register that no prototype can take has none. */
    public List<Part> partsOf(String name) {
        Entry entry = byName.get(name);
        return entry == null ? List.of() : entry.parts;
    }

    /** Every part of a register. */
    public RegisterSet setOf(String name) {
        Entry entry = byName.get(name);
        return entry == null ? RegisterSet.NONE : entry.whole;
    }

    public RegisterSet setOf(List<String> names) {
        RegisterSet set = RegisterSet.NONE;
        for (String name : names) {
            set = set.or(setOf(name));
        }
        return set;
    }

    public RegisterSet setOf(Csv.Role role) {
        return byPart.stream()
                .filter(entry -> entry.csv.role() == role)
                .map(Entry::whole)
                .reduce(RegisterSet.NONE, RegisterSet::or);
    }

    /** The part of each of these registers that holds one of its bytes. */
    public RegisterSet partsAt(List<String> names, int index) {
        RegisterSet set = RegisterSet.NONE;
        for (String name : names) {
            for (Part part : partsOf(name)) {
                set = (part.bytes >> index & 1) != 0 ? set.or(part.set) : set;
            }
        }
        return set;
    }

    /** The registers that have a part in the set. */
    public List<String> namesOf(RegisterSet set) {
        List<String> names = new ArrayList<>();
        for (RegisterSet rest = set; rest.first() < byPart.size(); ) {
            Entry entry = byPart.get(rest.first());
            names.add(entry.csv.name());
            rest = rest.minus(entry.whole);
        }
        return names;
    }

    /** The set with the other parts of its registers. */
    public RegisterSet whole(RegisterSet set) {
        RegisterSet whole = RegisterSet.NONE;
        for (RegisterSet rest = set; rest.first() < byPart.size(); rest = rest.minus(whole)) {
            whole = whole.or(byPart.get(rest.first()).whole);
        }
        return whole;
    }

    private void add(Csv csv) {
        List<Long> masks = switch (csv.role()) {
            case GENERAL -> List.of(0x01L, 0x0eL, 0xf0L);
            case VECTOR ->
                byName.values().stream()
                                        .filter(each -> each.csv.role() == Csv.Role.VECTOR)
                                        .count()
                                < ARGUMENT_VECTORS
                        ? List.of(0x000fL, 0x00f0L, 0xff00L)
                        : List.of(0x00ffL, 0xff00L);
            case FLAG, EXTRA -> List.of(-1L >>> -csv.shape().bytes());
            case STACK_POINTER, INTERNAL -> List.of();
        };
        List<Part> parts = IntStream.range(0, masks.size())
                .mapToObj(i -> new Part(RegisterSet.of(byPart.size() + i), masks.get(i)))
                .toList();
        Entry entry = new Entry(csv, parts, parts.stream().map(Part::set).reduce(RegisterSet.NONE, RegisterSet::or));
        byName.put(csv.name(), entry);
        byPart.addAll(Collections.nCopies(parts.size(), entry));
    }

    public List<Csv> all() {
        return byName.values().stream().map(Entry::csv).toList();
    }
}
