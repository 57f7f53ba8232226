package dev.pipeline.pipes.abi;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.containers.model.StackArguments;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.CallingConvention;
import dev.pipeline.pipes.machine.Access;
import dev.pipeline.pipes.machine.Csv;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.Place;
import dev.pipeline.pipes.machine.Semantics;
import dev.pipeline.pipes.machine.Value;
import dev.pipeline.pipes.track.DecodedBlock;
import dev.pipeline.pipes.track.Fact;
import dev.pipeline.pipes.track.State;
import dev.pipeline.pipes.track.Tracker;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a function's own instructions do with the stack, as the {@link Tracker} shows it.
 *
 * <p>Its stack arguments have a bound only where every stack address in it has a known offset. A compiler is free to fold a
 * constant into a base, so that {@code s.a[c - 'a']} indexes an argument from an address in the frame.
 */
final class FrameUse implements Tracker.Observer {
    /** What the registers held at a call, as far as a variadic callee cares. */
    record Call(Fact vectorCount, List<Fact> integers) {}

    /** Compilers leave absurd offsets in code that cannot run, and no caller could make room for those. */
    private static final long MOST_ARGUMENT_BYTES = 1 << 20;

    private final RegisterClasses classes;
    private final long entry;
    private final Architecture architecture;
    private final long word;

    /** Where the caller's frame pointer was first stored. */
    private long savedFramePointer;

    private final List<Csv> integers;
    private final Optional<Csv> vectorCount;
    private final Map<Long, Call> calls = new HashMap<>();

    /** By offset, the rarely saved registers that the first block stores. */
    private final Map<Long, Csv> saves = new HashMap<>();

    /** The instructions that access a known place of the stack. */
    final Set<Long> inFrame = new HashSet<>();

    /** By offset, where the first block saves a preserved register, as long as nothing else is stored there. */
    private final Map<Long, Csv> preservedAt = new HashMap<>();

    /** The places that it reads as a number, and not to restore what they hold. */
    private final Set<Long> readSlots = new HashSet<>();

    /** By offset, the stack addresses that it stores in its frame. */
    private final Map<Long, Long> storedAddresses = new HashMap<>();

    /** Where the first block first stores the last integer argument, or 0. */
    private long lastIntegerAt;

    private RegisterSet disturbed = RegisterSet.NONE;
    private long bytes;
    private boolean unbounded;
    private boolean takesArgumentAddress;
    private boolean readsReturnAddress;
    private boolean walksFrames;
    private boolean spillsLastInteger;
    private boolean takesAddressInHome;

    private FrameUse(long entry, Architecture architecture) {
        this.entry = entry;
        classes = RegisterClasses.of(architecture);
        this.architecture = architecture;
        word = architecture.wordBytes();
        integers = classes.convention.integers().stream().map(classes.cpu::csv).toList();
        vectorCount =
                classes.cpu.namesOf(classes.vectorCount).stream().findFirst().map(classes.cpu::csv);
    }

    static FrameUse of(long entry, Map<Long, DecodedBlock> blocks, Architecture architecture) {
        FrameUse use = new FrameUse(entry, architecture);
        new Tracker(blocks, use).run(entry, architecture);
        return use;
    }

    /**
     * An address in the home area may be a variable's, and without a return address the first argument's is also the frame's end.
     *
     * @param fillsRegisters whether it reads the last argument register of a sort, and so may have arguments beyond
     */
    boolean takesArgumentAddress(boolean fillsRegisters) {
        return takesArgumentAddress
                || (takesAddressInHome && (classes.convention.homeArea() > 0 ? spillsLastInteger : fillsRegisters));
    }

    /**
     * Whether it readies a {@code va_list}: it stores the argument registers right below the stack arguments and takes an address there, or puts the
     * addresses of both side by side.
     */
    boolean fillsArgumentList() {
        return (spillsLastInteger && takesAddressInHome) || (lastIntegerAt != 0 && storesBothAreas());
    }

    private boolean storesBothAreas() {
        return classes.convention
                .listIntegers()
                .filter(saved -> {
                    long firstIntegerAt = lastIntegerAt - word * (integers.size() - 1);
                    Long registerArea = firstIntegerAt - saved.distance();
                    int fieldsApart = saved.field() - classes.convention.listStack();
                    return storedAddresses.entrySet().stream()
                            .anyMatch(stackArea -> architecture.isAboveFrame(stackArea.getValue())
                                    && registerArea.equals(storedAddresses.get(stackArea.getKey() + fieldsApart)));
                })
                .isPresent();
    }

    /** It counts as exposed if it follows the chain of frame pointers, or lets the start of that out of sight. */
    StackArguments stackArguments() {
        return new StackArguments((bytes + word - 1) & -word, unbounded, readsReturnAddress, walksFrames);
    }

    Optional<Call> callAt(long address) {
        return Optional.ofNullable(calls.get(address));
    }

    /** The rarely saved registers that it stores on entry, in places that nothing but a restore can read. */
    RegisterSet privatelySaved() {
        return classes.cpu
                .setOf(saves.values().stream().map(Csv::name).toList())
                .minus(disturbed);
    }

    /** The preserved registers whose saved values it also computes with. */
    RegisterSet reread() {
        return classes.cpu.setOf(readSlots.stream()
                .filter(preservedAt::containsKey)
                .map(offset -> requireNonNull(preservedAt.get(offset)).name())
                .toList());
    }

    @Override
    public void before(Instruction instruction, State state, DecodedBlock block) {
        unbounded |= !(state.stackPointer() instanceof Fact.Stack) && state.stackPointer() != Fact.Opaque.IN_FRAME;
        if (instruction.flow() == Semantics.Flow.RETURN) {
            return;
        }
        inFrame.remove(instruction.address());
        for (Access access : instruction.semantics().accesses()) {
            if (access.isOrdinary() || (access.place().use() == Place.Use.STACK && !instruction.isCall())) {
                note(access, instruction, state, block);
            }
        }
        if (instruction.flow() != Semantics.Flow.NEXT
                && block.exit.edges().stream().anyMatch(edge -> edge.called().isPresent())) {
            noteCall(instruction, state);
            return;
        }
        for (Semantics.Assignment assignment : instruction.semantics().assignments()) {
            Fact value = state.evaluate(assignment.value(), instruction);
            if (value instanceof Fact.Stack stack) {
                boolean isArgument = architecture.isAboveFrame(stack.offset())
                        && assignment.register().role() == Csv.Role.GENERAL;
                unbounded |= isArgument || stack.offset() > 0;
                takesAddressInHome |= isArgument && stack.offset() <= classes.convention.homeArea();
                takesArgumentAddress |= isArgument && stack.offset() > classes.convention.homeArea();
                if (assignment.register().role() == Csv.Role.GENERAL) {
                    disturb(stack.offset(), RegisterSet.NONE);
                }
            }
            unbounded |= value == Fact.Opaque.SOME_STACK
                    && assignment.value().op() != Value.Op.REGISTER
                    && assignment.value().op() != Value.Op.SELECT;
        }
    }

    private void note(Access access, Instruction instruction, State state, DecodedBlock block) {
        Fact address = state.evaluate(access.place().address(), instruction);
        unbounded |= address == Fact.Opaque.SOME_STACK;
        if (!(address instanceof Fact.Stack slot)) {
            return;
        }
        inFrame.add(instruction.address());
        long end = slot.offset() + Math.max(1, access.bytes()) - architecture.returnAddressBytes();
        unbounded |= end > MOST_ARGUMENT_BYTES;
        bytes = end > classes.convention.homeArea() && end <= MOST_ARGUMENT_BYTES ? Math.max(bytes, end) : bytes;
        if (block.start == entry && access.storedRegister().equals(Optional.of(integers.get(integers.size() - 1)))) {
            spillsLastInteger |= end == classes.convention.homeArea();
            lastIntegerAt = lastIntegerAt == 0 ? slot.offset() : lastIntegerAt;
        }
        if (access.writes()) {
            // A stack address that is spilled goes out of sight, and may be indexed when it comes back.
            Fact stored = access.stored()
                    .map(value -> state.evaluate(value, instruction))
                    .orElse(Fact.UNKNOWN);
            if (access.isOrdinary() && stored instanceof Fact.Stack target) {
                unbounded = true;
                storedAddresses.put(slot.offset(), target.offset());
            }
            walksFrames |= isFrameRecord(stored, state);
            Csv saved = classes.savedBy(access)
                    .filter(csv -> block.start == entry
                            && !csv.equals(classes.framePointer)
                            && classes.calleeSaved.intersects(classes.cpu.setOf(csv.name())))
                    .orElse(null);
            if (saved == null) {
                preservedAt.remove(slot.offset());
            } else if (!preservedAt.containsValue(saved)) {
                preservedAt.put(slot.offset(), saved);
            }
            if (savedFramePointer == 0 && access.storedRegister().equals(Optional.of(classes.framePointer))) {
                savedFramePointer = slot.offset();
            }
            access.storedRegister()
                    .filter(csv ->
                            block.start == entry && classes.rarelySaved.intersects(classes.cpu.setOf(csv.name())))
                    .ifPresent(csv -> saves.put(slot.offset(), csv));
            return;
        }
        // A function that realigns its stack pushes a copy of its return address, for debuggers alone.
        readsReturnAddress |= slot.offset() == 0
                && architecture.returnAddressBytes() > 0
                && instruction.semantics().accesses().size() == 1;
        RegisterSet loaded = classes.restoredBy(access, instruction);
        walksFrames |=
                isFrameRecord(address, state) && !loaded.intersects(classes.cpu.setOf(classes.framePointer.name()));
        disturb(slot.offset(), loaded);
        if (access.isOrdinary() && !loaded.intersects(classes.calleeSaved)) {
            readSlots.add(slot.offset());
        }
    }

    private void noteCall(Instruction instruction, State state) {
        Call call = new Call(
                vectorCount.map(state::get).orElse(Fact.UNKNOWN),
                integers.stream().map(state::get).toList());
        calls.put(instruction.address(), call);
        walksFrames |= call.integers.stream().anyMatch(argument -> isFrameRecord(argument, state));
        // What was pushed right before a call may be an argument, unless a callee's home area lies between.
        long home = classes.alternatives.stream()
                .mapToLong(CallingConvention::homeArea)
                .max()
                .orElse(0);
        saves.forEach((offset, csv) -> {
            if (csv.isGeneral() && !(state.stackPointer() instanceof Fact.Stack top && top.offset() + home <= offset)) {
                disturb(offset, RegisterSet.NONE);
            }
        });
    }

    /** Whether this is the place where the function keeps its caller's frame pointer, and its own points there. */
    private boolean isFrameRecord(Fact address, State state) {
        return address instanceof Fact.Stack slot
                && slot.offset() == (architecture.returnAddressBytes() > 0 ? -word : savedFramePointer)
                && address.equals(state.get(classes.framePointer));
    }

    private void disturb(long offset, RegisterSet restored) {
        Csv saved = saves.get(offset);
        disturbed = saved == null
                ? disturbed
                : disturbed.or(classes.cpu.setOf(saved.name()).minus(restored));
    }
}
