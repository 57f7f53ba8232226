package dev.pipeline.pipes.flow;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.cfg.Block;
import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.containers.model.Range;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.Platform;
import dev.pipeline.pipes.flow.program.AddressSet;
import dev.pipeline.pipes.flow.program.Program;
import dev.pipeline.pipes.machine.Access;
import dev.pipeline.pipes.machine.Csv;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.Semantics;
import dev.pipeline.pipes.machine.Value;
import dev.pipeline.pipes.track.DecodedBlock;
import dev.pipeline.pipes.track.Fact;
import dev.pipeline.pipes.track.State;
import dev.pipeline.pipes.track.Tracker;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Finds the functions that cannot run in lifted form, because they leave or come back on another stack: a static C library's
 * {@code setjmp}, {@code longjmp}, {@code swapcontext} and {@code clone}, an unwinder's entries, and both ends of a
 * {@code goto} between functions. They are found by what they do, so a stripped program needs no signatures. So are those that need {@link UnkeptState}. A recompiled program keeps their machine code, and calls it as it would the same functions in a shared library.
 */
final class NativeFunctions {
    private static final String TWICE = "returns-twice";

    private final Program program;
    private final NavigableMap<Long, Body> bodies;
    private final AddressSet pointedTo;

    /** Each that is found, with its traits. */
    private final SortedMap<Long, String> found = new TreeMap<>();

    NativeFunctions(Program program, NavigableMap<Long, Body> bodies, AddressSet pointedTo) {
        this.program = program;
        this.bodies = bodies;
        this.pointedTo = pointedTo;
        bodies.values().stream().filter(body -> body.needsMachineCode).forEach(body -> add(body, ""));
        bodies.values().stream().filter(body -> body.maySwitchStacks).forEach(this::examine);
        if (!found.isEmpty()) {
            bodies.values().stream().filter(this::isJumpedInto).forEach(body -> add(body, ""));
        }
        // A call of an import cannot carry a nested function's static chain, so those that pass one stay machine code
        // too.
        Deque<Long> pending = new ArrayDeque<>(found.keySet());
        while (!pending.isEmpty()) {
            Body body = requireNonNull(bodies.get(pending.pop()));
            if (evidenceIn(body).readsStaticChain) {
                callersOf(body).stream()
                        .filter(caller -> found.putIfAbsent(caller.entry, "") == null)
                        .forEach(caller -> pending.add(caller.entry));
            }
        }
    }

    /** A quick test without values: it makes a system call, loads the stack pointer, or stores a register of its caller's. */
    static boolean mayBeOne(Architecture architecture, Collection<DecodedBlock> blocks) {

        Optional<Csv> framePointer = Optional.of(
                architecture.cpuState().csv(architecture.convention().framePointer()));
        RegisterSet stored = RegisterSet.NONE;
        RegisterSet written = RegisterSet.NONE;
        for (DecodedBlock block : blocks) {
            for (Instruction instruction : block.instructions) {
                Semantics semantics = instruction.semantics();
                written = written.or(semantics.effect().writes());

                for (Semantics.Assignment assignment : semantics.assignments()) {
                    Value value = assignment.value();
                    if (assignment.register().role() == Csv.Role.STACK_POINTER
                            && (value.op() == Value.Op.RESULT || value.op() == Value.Op.REGISTER || value.isSum())
                            && !value.register().equals(framePointer)) {
                        return true;
                    }
                }
                for (Access access : semantics.accesses()) {
                    Csv register = access.isOrdinary() ? access.storedRegister().orElse(null) : null;

                    stored = register == null
                            ? stored
                            : stored.or(architecture.cpuState().setOf(register.name()));
                }
            }
            if (block.last().flow() == Semantics.Flow.SYSTEM_CALL) {
                return true;
            }
        }
        return stored.minus(written).intersects(architecture.convention().preserved());
    }

    SortedMap<Long, String> all() {
        return found;
    }

    private Evidence evidenceIn(Body body) {
        Cfg outline = body.outline.decode(Cfg.CONTAINER);
        Map<Long, DecodedBlock> blocks = DecodedBlock.of(outline, region -> program.memory.decoderAt(region.start()));
        new Tracker(blocks, (instruction, state, block) -> {}).run(body.entry, program.architecture);
        Evidence evidence = new Evidence();
        for (DecodedBlock block : blocks.values()) {
            if (block.state != null) {
                State state = block.state.copy();
                for (Instruction instruction : block.instructions) {
                    evidence.note(instruction, state, block);
                    state.run(instruction);
                }
            }
        }
        return evidence;
    }

    private void examine(Body body) {
        Evidence evidence = evidenceIn(body);
        boolean returnsTwice = evidence.returnsTwice || (evidence.readsReturnAddress && evidence.storesCallersRegister);

        if (returnsTwice || evidence.leavesOnOtherStack) {
            add(body, returnsTwice ? TWICE : "");
        } else if (evidence.wrapsSignalStackCall) {
            add(body, "runtime=sigaltstack");
        }
        if (evidence.leavesOnOtherStack) {

            body.pointers.stream()
                    .filter(this::isInsideFunction)
                    .forEach(label -> ownersOf(label).forEach(owner -> add(owner, "")));
        }
    }

    /** Whether it takes the address of a label to which none of its own jumps leads, as {@code __builtin_setjmp} does. */
    private boolean isJumpedInto(Body body) {
        return body.pointers.stream()
                .anyMatch(label -> isInsideFunction(label)
                        && body.home.contains(label)
                        && !isCase(body.outline.decode(Cfg.CONTAINER), label));
    }

    private static boolean isCase(Cfg outline, long address) {
        return outline.blocks().values().stream()
                .map(Block::exit)
                .anyMatch(
                        exit -> exit instanceof Exit.Table && exit.successors().contains(address));
    }

    private boolean isInsideFunction(long address) {
        return !program.entries.contains(address)
                && (program.extents.at(address) != null || !bodies.containsKey(address))
                && !program.linkage.isStub(address);
    }

    /** The function that a label belongs to, though none of its own jumps may lead there. */
    private List<Body> ownersOf(long label) {
        Range home = program.around(label);
        Body owner = bodies.get(home.start());
        return owner != null
                ? List.of(owner)
                : bodies.values().stream()
                        .filter(body -> body.ranges.stream().anyMatch(range -> home.contains(range.start())))
                        .toList();
    }

    /** What wraps a function that returns twice may do so too. */
    private void add(Body body, String traits) {
        String before = found.get(body.entry);
        found.put(body.entry, before == null || before.isEmpty() ? traits : before);
        if (traits.equals(TWICE) && (before == null || before.isEmpty())) {
            callersOf(body).forEach(this::examine);
        }
    }

    private List<Body> callersOf(Body body) {
        return bodies.values().stream()
                .filter(caller -> caller.called.contains(body.entry) || caller.tailCalled.contains(body.entry))
                .toList();
    }

    /** The code that must stay for one of them. Those of its callees that are lifted are added to the set. */
    List<Range> codeOf(long entry, Set<Long> liftedCallees) {
        Body body = requireNonNull(bodies.get(entry));
        Set<Range> code = new LinkedHashSet<>(body.ranges);
        body.ranges.stream()
                .map(range -> program.extents.at(range.start()))
                .filter(Objects::nonNull)
                .forEach(extent -> code.add(extent.range()));
        if (!program.extents.isFramed(entry)) {
            code.add(new Range(entry, Math.min(body.home.end(), program.memory.endOfPart(entry))));
        }
        for (Range range : List.copyOf(code)) {
            for (long at = range.start(); at < range.end(); ) {
                Instruction instruction = program.memory.decode(at);
                long target = instruction.relative();
                if (instruction.flow() != Semantics.Flow.NEXT && program.memory.isCode(target) && target != entry) {
                    keepCallee(target, code, liftedCallees);
                }
                at = instruction.end();
            }
        }
        return List.copyOf(code);
    }

    /** A compiler that sees all that a callee does may keep values in registers that the convention lets it destroy. */
    private void keepCallee(long target, Set<Range> code, Set<Long> liftedCallees) {
        if (program.linkage.throughStub(target).isPresent()) {
            Instruction jump = program.memory.decode(target);
            while (jump.flow() == Semantics.Flow.NEXT) {
                jump = program.memory.decode(jump.end());
            }
            code.add(new Range(target, jump.end()));
        } else if (bodies.containsKey(target)) {
            Set<Body> reached = new LinkedHashSet<>();
            if (isClosed(target, reached)) {
                reached.forEach(each -> code.addAll(each.ranges));
            } else {
                liftedCallees.add(target);
            }
        }
    }

    /** Whether all that it can reach is known. */
    private boolean isClosed(long entry, Set<Body> reached) {
        Deque<Long> pending = new ArrayDeque<>(List.of(entry));
        while (!pending.isEmpty()) {
            Body body = bodies.get(pending.pop());
            if (body == null || body.callsIndirectly || body.hasUnresolvedJump() || !body.imports.isEmpty()) {
                return false;
            }
            if (reached.add(body)) {
                pending.addAll(body.called);
                pending.addAll(body.tailCalled);
            }
        }
        return true;
    }

    /** What one function's instructions show. */
    private final class Evidence {
        boolean returnsTwice;
        boolean leavesOnOtherStack;
        boolean readsReturnAddress;
        boolean storesCallersRegister;
        boolean readsStaticChain;

        boolean wrapsSignalStackCall;
        private final Optional<Csv> link = program.architecture.instructionSet().linkRegister();
        private RegisterSet written = RegisterSet.NONE;

        void note(Instruction instruction, State state, DecodedBlock block) {
            long height = state.stackPointer() instanceof Fact.Stack stack ? stack.offset() : Long.MIN_VALUE;
            switch (instruction.flow()) {
                case SYSTEM_CALL -> noteSystemCall(instruction, state);
                case RETURN, INDIRECT_JUMP ->
                    leavesOnOtherStack |= (state.stackPointer() == Fact.Opaque.LOADED_STACK
                                    && !(block.exit instanceof Exit.Table))
                            // With a link register, an unwinder adds the distance to the handler's frame and returns.
                            || (instruction.flow() == Semantics.Flow.RETURN
                                    && link.isPresent()
                                    && state.stackPointer() == Fact.Opaque.SOME_STACK);
                default -> instruction.semantics().accesses().forEach(access -> note(access, state, height));
            }

            readsReturnAddress |= height == 0
                    && link.filter(csv -> instruction
                                    .semantics()
                                    .effect()
                                    .reads()
                                    .minus(written)
                                    .intersects(program.architecture.cpuState().setOf(csv.name())))
                            .isPresent()
                    && instruction.semantics().assignments().stream()
                            .noneMatch(each -> each.register().role() == Csv.Role.STACK_POINTER);
            // A context's function returns to code that takes its stack from a register that it was left.
            leavesOnOtherStack |= written.isEmpty()
                    && height == 0
                    && instruction.semantics().assignments().stream()
                            .anyMatch(each -> each.register().role() == Csv.Role.STACK_POINTER
                                    && each.value().op() == Value.Op.REGISTER);
            readsStaticChain |= instruction
                    .semantics()
                    .effect()
                    .reads()
                    .minus(written)
                    .intersects(program.architecture
                            .cpuState()
                            .setOf(program.architecture.convention().staticChain()));
            written = written.or(instruction.semantics().effect().writes());
            if (instruction.equals(block.last())) {
                for (Edge edge : block.exit.edges()) {
                    returnsTwice |= edge.called().orElse(null) instanceof Callee.Local callee
                            && TWICE.equals(found.get(callee.entry()))
                            && (edge instanceof Edge.TailCall || height > 0);
                }
            }
        }

        private void note(Access access, State state, long height) {
            Fact base = access.sum()
                    .filter(sum -> sum.base() >= 0)
                    .map(sum -> state.register(sum.base()))
                    .orElse(Fact.UNKNOWN);
            readsReturnAddress |= link.isEmpty()
                    && !access.writes()
                    && base instanceof Fact.Stack stack
                    && stack.offset() + access.sum().orElseThrow().displacement() == 0;
            access.storedRegister().filter(unused -> access.isOrdinary()).ifPresent(register -> {
                storesCallersRegister |= height >= 0
                        && !(base instanceof Fact.Stack)
                        && program.architecture
                                .cpuState()
                                .setOf(register.name())
                                .intersects(program.architecture.convention().preserved());
            });
        }

        /** A signal handler that cancels a thread knows the system call by the address after it. */
        private void noteSystemCall(Instruction call, State state) {
            Platform.StackUse use = program.architecture.platform().stackUseOf(register -> {
                Fact value = state.get(program.architecture.cpuState().csv(register));
                return value instanceof Fact.Constant constant
                        ? OptionalLong.of(constant.number())
                        : value instanceof Fact.Bounded low && low.bits() < Integer.SIZE
                                ? OptionalLong.of(low.max())
                                : OptionalLong.empty();
            });
            // The runtime must see what a program asks about the signal stack, as it does where the C library is
            // shared.
            wrapsSignalStackCall |= use == Platform.StackUse.SETS_SIGNAL_STACK
                    && !written.intersects(program.architecture
                            .cpuState()
                            .setOf(program.architecture.convention().integers().subList(0, 2)));
            returnsTwice |= use == Platform.StackUse.SHARES;
            leavesOnOtherStack |= use == Platform.StackUse.SWITCHES || pointedTo.contains(call.end());
        }
    }
}
