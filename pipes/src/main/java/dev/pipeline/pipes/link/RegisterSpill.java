package dev.pipeline.pipes.link;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.CallingConvention;
import dev.pipeline.pipes.machine.Access;
import dev.pipeline.pipes.machine.CpuState;
import dev.pipeline.pipes.machine.Csv;
import dev.pipeline.pipes.machine.Effect;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.Semantics;
import dev.pipeline.pipes.track.DecodedBlock;
import dev.pipeline.pipes.track.Fact;
import dev.pipeline.pipes.track.State;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Collectors;

/**
 * How a function shows its callers' registers to a conservative garbage collector, which then scans the stack for pointers. Lifted
 * code keeps values on the host's stack, where that scan would miss them.
 */
enum RegisterSpill {
    NONE,
    /** It fills a local {@code jmp_buf} to which nothing could usefully jump: it ignores the result, and keeps the address nowhere. */
    SETJMP,
    /** It saves all preserved registers and leaves most of them unused, as {@code __builtin_unwind_init} does. */
    SAVES_ALL,
    /** It changes such a register without saving it, which is why a caller in assembly saves registers that it does not use. */
    NEEDS_SAVING;

    /** Takes blocks whose states are known. */
    static RegisterSpill of(Map<Long, DecodedBlock> blocks, Architecture architecture) {
        CpuState cpu = architecture.cpuState();
        CallingConvention convention = architecture.convention();
        List<RegisterSet> preserved = cpu.namesOf(convention.preserved()).stream()
                .filter(name -> cpu.csv(name).role() == Csv.Role.GENERAL)
                .map(cpu::setOf)
                .toList();
        RegisterSet saved = RegisterSet.NONE;
        RegisterSet used = RegisterSet.NONE;
        RegisterSet written = RegisterSet.NONE;
        Map<Csv, Fact> slots = new HashMap<>();
        Set<Fact> buffers = new HashSet<>();
        Set<Fact> kept = new HashSet<>();
        boolean calls = false;
        boolean jumpsBack = false;
        for (DecodedBlock block : blocks.values()) {
            if (block.state == null) {
                continue;
            }
            State state = block.state.copy();
            for (Instruction instruction : block.instructions) {
                // What it moves to or from the place where the function first stored it.
                RegisterSet spilled = RegisterSet.NONE;
                for (Access access : instruction.semantics().accesses()) {
                    Csv register =
                            access.storedRegister().filter(Csv::isGeneral).orElse(null);
                    if (register != null) {
                        Fact address = state.evaluate(access.place().address(), instruction);
                        kept.add(state.get(register));
                        spilled = address instanceof Fact.Stack && slots.putIfAbsent(register, address) == null
                                ? spilled.or(cpu.setOf(register.name()))
                                : spilled;
                    }
                }
                saved = saved.or(spilled);
                for (Semantics.Load load : instruction.semantics().loads()) {
                    if (state.evaluate(load.access().place().address(), instruction)
                            .equals(slots.get(load.register()))) {
                        spilled = spilled.or(cpu.setOf(load.register().name()));
                    }
                }
                Effect effect = instruction.semantics().effect();
                used = used.or(effect.reads().or(effect.writes()).minus(spilled));
                written = written.or(effect.writes());
                state.run(instruction);
            }
            if (block.exit.edges().get(0) instanceof Edge.FunctionCall call) {
                String name = call.callee() instanceof Callee.Imported imported ? imported.name() : "";
                calls = true;
                jumpsBack |= name.contains("longjmp");
                if (name.contains("setjmp")
                        && call.returnsTo()
                                .filter(next -> !requireNonNull(blocks.get(next))
                                        .needs(
                                                0,
                                                cpu.setOf(convention
                                                        .integerResults()
                                                        .get(0)),
                                                blocks))
                                .isPresent()) {
                    buffers.add(block.stateAtLast()
                            .get(cpu.csv(convention.integers().get(0))));
                }
            }
        }
        RegisterSet unused = saved.minus(used);
        if (!jumpsBack && buffers.stream().anyMatch(buffer -> buffer instanceof Fact.Stack && !kept.contains(buffer))) {
            return SETJMP;
        } else if (preserved.stream().anyMatch(written.minus(saved)::intersects)) {
            return NEEDS_SAVING;
        }
        return calls
                        && preserved.stream().allMatch(saved::intersects)
                        && 2 * preserved.stream().filter(unused::containsAll).count() > preserved.size()
                ? SAVES_ALL
                : NONE;
    }

    /** The first function that is part of a collector. */
    static Optional<Long> findCollector(List<Cfg> functions, LongFunction<RegisterSpill> spills, Model model) {
        Set<Long> natives = model.nativeFunctions().stream()
                .map(function -> function.entry())
                .collect(Collectors.toSet());
        return functions.stream()
                .filter(function -> !natives.contains(function.entry())
                        && switch (spills.apply(function.entry())) {
                            case SETJMP -> true;
                            case SAVES_ALL ->
                                function.edges()
                                        .flatMap(edge -> edge.called().stream())
                                        .noneMatch(callee -> callee instanceof Callee.Local local
                                                && spills.apply(local.entry()) == NEEDS_SAVING);
                            default -> false;
                        })
                .map(Cfg::entry)
                .findFirst();
    }
}
