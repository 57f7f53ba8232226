package dev.pipeline.pipes.layout;

import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.types.Located.Home;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.Architectures;
import dev.pipeline.pipes.machine.Access;
import dev.pipeline.pipes.machine.CpuState;
import dev.pipeline.pipes.machine.Csv;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.Semantics;
import dev.pipeline.pipes.machine.Value;
import dev.pipeline.pipes.track.DecodedBlock;
import dev.pipeline.pipes.track.Fact;
import dev.pipeline.pipes.track.State;
import dev.pipeline.pipes.track.Tracker;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Finds the instructions that compute the values of the source's variables. Debug information says where a variable is kept, but
 * the C has no copies left. So each register and each place on the stack is followed back, through copies, to its last writer.
 */
final class Assignments {
    /** A variable, by its index, in one of its homes. */
    private record Stay(int variable, Home home) {}

    /** A register's name, or else an offset from the stack pointer on entry. */
    private record Place(String register, long offset) {}

    private final Architecture architecture;
    private final CpuState cpu;
    private final SortedMap<Long, List<Stay>> byStart = new TreeMap<>();

    /** The variables that have one place on the stack throughout, by its base and its offset. */
    private final Map<String, Map<Long, Integer>> lasting = new TreeMap<>();

    /** For each register, the writer of its value by the end of each instruction that changes it. */
    private final Map<String, NavigableMap<Long, Long>> changes = new HashMap<>();

    private final SortedMap<Long, Integer> assigned = new TreeMap<>();

    private Assignments(Architecture architecture, List<List<Home>> homes) {
        this.architecture = architecture;
        cpu = architecture.cpuState();
        for (int variable = 0; variable < homes.size(); variable++) {
            for (Home home : homes.get(variable)) {
                if (home.from() == Home.ALWAYS) {
                    lasting.computeIfAbsent(home.register(), unused -> new HashMap<>())
                            .putIfAbsent(home.offset().orElseThrow(), variable);
                } else {
                    byStart.computeIfAbsent(home.from(), unused -> new ArrayList<>())
                            .add(new Stay(variable, home));
                }
            }
        }
    }

    /** By an instruction's address, the index of its variable among those that the function's notes locate. */
    static SortedMap<Long, Integer> in(Key function, Inputs inputs) {
        List<List<Home>> homes = inputs.read(Kinds.MODEL, Key.WHOLE, Model.HOMES, function.text());
        if (homes.isEmpty()) {
            return Collections.emptySortedMap();
        }
        Cfg cfg = inputs.read(Kinds.CFG, function);
        Architecture architecture = Architectures.of(inputs.read(Kinds.MODEL, Key.WHOLE, Model.LAYOUT, ""));
        Map<Long, DecodedBlock> blocks = DecodedBlock.of(cfg, architecture.instructionSet(), inputs);
        new Tracker(blocks, (instruction, state, block) -> {}).run(cfg.entry(), architecture);
        Assignments found = new Assignments(architecture, homes);
        found.follow(blocks);
        found.byStart.values().forEach(stays -> stays.forEach(found::noteChanges));
        return found.assigned;
    }

    /** Writers are carried only into a block that has no other way in. */
    private void follow(Map<Long, DecodedBlock> blocks) {
        Map<Long, Integer> waysIn = new HashMap<>();
        blocks.values().forEach(block -> block.exit.successors().forEach(next -> waysIn.merge(next, 1, Integer::sum)));
        Map<Long, Map<Place, Long>> carried = new HashMap<>();
        for (DecodedBlock block : blocks.values()) {
            if (block.state == null) {
                continue;
            }
            State state = block.state.copy();
            Map<Place, Long> writers = new HashMap<>(Objects.requireNonNullElse(carried.remove(block.start), Map.of()));
            for (Instruction instruction : block.instructions) {
                noteStays(instruction.address(), state, writers);
                run(instruction, state, writers);
            }
            if (!block.last().isCall() && block.exit.successors().contains(block.end())) {
                noteStays(block.end(), state, writers);
            }
            writers.keySet().removeIf(place -> place.register.isEmpty());
            block.exit.successors().stream()
                    .filter(next -> waysIn.getOrDefault(next, 0) == 1)
                    .forEach(next -> carried.put(next, writers));
        }
    }

    private void noteStays(long from, State state, Map<Place, Long> writers) {
        for (Stay stay : byStart.getOrDefault(from, List.of())) {
            placeOf(stay.home, state)
                    .map(writers::get)
                    .ifPresent(writer -> assigned.putIfAbsent(writer, stay.variable));
        }
    }

    /** A variable may also be changed where it is. */
    private void noteChanges(Stay stay) {
        NavigableMap<Long, Long> all = changes.get(stay.home.register());
        if (all != null && stay.home.offset().isEmpty()) {
            Map<Long, Long> inside = all.subMap(stay.home.from(), stay.home.to());
            inside.values().forEach(writer -> assigned.putIfAbsent(writer, stay.variable));
            inside.clear();
        }
    }

    private void run(Instruction instruction, State state, Map<Place, Long> writers) {
        long address = instruction.address();
        for (Access access : instruction.semantics().accesses()) {
            if (access.writes() && state.evaluate(access.place().address(), instruction) instanceof Fact.Stack slot) {
                long writer = writerOf(access.stored().flatMap(Value::register), writers, address);
                writers.put(new Place("", slot.offset()), writer);
                lasting.forEach((base, variables) -> offsetOf(base, state)
                        .map(start -> variables.get(slot.offset() - start))
                        .ifPresent(variable -> assigned.putIfAbsent(writer, variable)));
            }
        }
        long writer = writerOf(copiedBy(instruction.semantics()), writers, address);
        List<String> written = instruction.isCall()
                ? architecture.convention().maximal().returns()
                : cpu.namesOf(instruction.semantics().effect().writes());
        for (String register : written) {
            writers.put(new Place(register, 0), writer);
            changes.computeIfAbsent(register, unused -> new TreeMap<>()).put(instruction.end(), writer);
        }
        state.run(instruction);
    }

    private static long writerOf(Optional<Csv> copied, Map<Place, Long> writers, long otherwise) {
        return copied.map(source -> writers.get(new Place(source.name(), 0))).orElse(otherwise);
    }

    private Optional<Csv> copiedBy(Semantics semantics) {
        List<String> read = cpu.namesOf(semantics.effect().reads());
        if (read.size() != 1 || !semantics.accesses().isEmpty()) {
            return Optional.empty();
        }
        boolean copies = semantics.assignments().size() == 1
                ? isRegister(semantics.assignments().get(0).value())
                : semantics.onlyCopiesLanes();
        return copies ? Optional.of(cpu.csv(read.get(0))) : Optional.empty();
    }

    private static boolean isRegister(Value value) {
        return value.isView() ? isRegister(value.operand(0)) : value.op() == Value.Op.REGISTER;
    }

    private Optional<Place> placeOf(Home home, State state) {
        return home.offset().isEmpty()
                ? Optional.of(new Place(home.register(), 0))
                : offsetOf(home.register(), state)
                        .map(base -> new Place("", base + home.offset().orElseThrow()));
    }

    /** Where a home's base points, from the stack pointer on entry. */
    private Optional<Long> offsetOf(String base, State state) {
        if (base.isEmpty()) {
            return Optional.of((long) architecture.returnAddressBytes());
        }
        return cpu.general().stream()
                .filter(register -> register.name().equals(base))
                .findFirst()
                .map(register -> state.get(register) instanceof Fact.Stack stack ? stack.offset() : null);
    }
}
