package dev.pipeline.pipes.abi;

import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.machine.Access;
import dev.pipeline.pipes.machine.CpuState;
import dev.pipeline.pipes.machine.Csv;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.Semantics;
import dev.pipeline.pipes.machine.Value;
import dev.pipeline.pipes.track.DecodedBlock;
import dev.pipeline.pipes.track.Fact;
import dev.pipeline.pipes.track.State;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Recognises code built without optimisation. It sets up a frame pointer, stores an argument in the frame, and loads it
 * again although no call came between and most callee-saved registers are free. An optimiser keeps it in a register.
 */
final class Prologue {
    private static final int MOST_INSTRUCTIONS = 64;

    /** A landing mark, a push and a move. */
    private static final int FRAME_SETUP = 3;

    /** The frame pointer, and two for variables that were declared {@code register}. */
    private static final int MOST_SAVED = 3;

    /** A variadic function stores its vector registers under a test. */
    private static final int SAVING_BLOCKS = 3;

    private final RegisterClasses classes;
    private final State state;
    private final Set<Fact> homes = new HashSet<>();
    private RegisterSet untouchedArguments;
    private int saved;

    private Prologue(Architecture architecture) {
        classes = RegisterClasses.of(architecture);
        state = State.onEntry(architecture);
        untouchedArguments = classes.integers.or(classes.vectors);
    }

    /** Follows one path, on which no conditional jump is taken. */
    static boolean isUnoptimized(long entry, Map<Long, DecodedBlock> blocks, Architecture architecture) {
        Prologue prologue = new Prologue(architecture);
        int count = 0;
        for (DecodedBlock block = blocks.get(entry); block != null; ) {
            for (Instruction instruction : block.instructions) {
                boolean hasFrame = prologue.state.get(prologue.classes.framePointer) instanceof Fact.Stack frame
                        && frame.offset() == -architecture.returnAddressBytes();
                if (++count > (hasFrame ? MOST_INSTRUCTIONS : FRAME_SETUP)
                        || prologue.saved > MOST_SAVED
                        || instruction.isCall()) {
                    return false;
                }
                if (prologue.readsHome(instruction)) {
                    return true;
                }
            }
            List<Edge> edges = block.exit.edges();
            block = !(block.exit instanceof Exit.Table) && edges.get(edges.size() - 1) instanceof Edge.DirectBranch next
                    ? blocks.get(next.target())
                    : null;
        }
        return false;
    }

    /** Of each sort, the last argument registers, as far as they are first stored at even steps. */
    static RegisterSet savedSideBySide(long entry, Map<Long, DecodedBlock> blocks, Architecture architecture) {
        Map<String, Long> places = new HashMap<>();
        State state = State.onEntry(architecture);
        DecodedBlock block = blocks.get(entry);
        for (int i = 0; i < SAVING_BLOCKS && block != null; i++, block = blocks.get(block.end())) {
            for (Instruction instruction : block.instructions) {
                for (Access access : instruction.semantics().accesses()) {
                    Fact place = state.evaluate(access.place().address(), instruction);
                    access.storedRegister()
                            .filter(unused -> access.isOrdinary())
                            .ifPresent(register -> access.sum()
                                    .ifPresent(sum -> places.putIfAbsent(
                                            register.name(),
                                            place instanceof Fact.Stack slot ? slot.offset() : sum.displacement())));
                }
                state.run(instruction);
            }
        }
        CpuState cpu = architecture.cpuState();
        RegisterSet saved = RegisterSet.NONE;
        for (List<String> sort : List.of(
                architecture.convention().integers(), architecture.convention().vectors())) {
            Long next = places.get(sort.get(sort.size() - 1));
            for (int i = sort.size() - 1; i >= 0 && next != null && next.equals(places.get(sort.get(i))); i--) {
                saved = saved.or(cpu.setOf(sort.get(i)));
                next -= cpu.csv(sort.get(i)).shape().bytes();
            }
        }
        return saved;
    }

    private boolean readsHome(Instruction instruction) {
        Semantics semantics = instruction.semantics();
        untouchedArguments = untouchedArguments.minus(semantics.effect().writes());
        boolean reads = false;
        for (Access access : semantics.accesses()) {
            Fact place = state.evaluate(access.place().address(), instruction);
            RegisterSet stored = access.stored()
                    .flatMap(Value::register)
                    .map(csv -> classes.cpu.setOf(csv.name()))
                    .orElse(RegisterSet.NONE);
            if (!access.isOrdinary() || !(place instanceof Fact.Stack)) {
                saved += stored.intersects(classes.calleeSaved) ? 1 : 0;
            } else if (stored.intersects(untouchedArguments)) {
                homes.add(place);
            } else if (access.writes()) {
                homes.remove(place);
            } else {
                // Optimised code also goes through memory to reach a register stack.
                reads |= homes.contains(place) && semantics.form().stackedChange() == 0;
            }
        }
        state.run(instruction);
        semantics.assignments().stream()
                .filter(each -> each.register().role() == Csv.Role.GENERAL)
                .forEach(each -> homes.remove(state.get(each.register())));
        return reads;
    }
}
