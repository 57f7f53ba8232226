package dev.pipeline.pipes.c.read;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.cfg.Block;
import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.model.Import;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.Prototype.RegisterRoles;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.c.graph.Register;
import dev.pipeline.pipes.c.program.Convention;
import dev.pipeline.pipes.c.program.Convention.Passage;
import dev.pipeline.pipes.c.program.Convention.Way;
import dev.pipeline.pipes.c.program.Conventions;
import dev.pipeline.pipes.c.program.Program;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where each register's value is at the function's calls and returns. The IR cannot tell: it hands a callee whatever a
 * register last held, even if a call has destroyed that since. So this is reaching definitions on the CFG, whose blocks say what they write.
 */
public final class RegisterLocations {
    /** Every register matters, and none is in its variable. */
    public static final RegisterLocations UNKNOWN = new RegisterLocations(Optional.empty(), Map.of(), State.ANY);

    private final Optional<Architecture> architecture;
    private final Map<Long, State> atCalls;
    private final State atReturns;

    /** Where a register's value is. */
    enum Place {
        NOWHERE,
        /** On every path it came in its variable and was left alone, or is junk. */
        IN_VARIABLE,
        IN_VALUE
    }

    /** The registers that may hold something, and those of them whose variable may not hold it. */
    private record State(RegisterSet defined, RegisterSet elsewhere) {
        static final State ANY = new State(RegisterSet.ALL, RegisterSet.ALL);
        static final State NOTHING = new State(RegisterSet.NONE, RegisterSet.NONE);

        State join(State other) {
            return new State(defined.or(other.defined), elsewhere.or(other.elsewhere));
        }

        State without(RegisterSet registers) {
            return new State(defined.minus(registers), elsewhere.minus(registers));
        }
    }

    /** What a call does to a state. */
    private record Crossing(RegisterSet clobbered, RegisterSet displaced, State results) {
        State apply(State before) {
            return new State(before.defined, before.elsewhere.or(before.defined.and(displaced)))
                    .without(clobbered.or(results.defined))
                    .join(results);
        }
    }

    private RegisterLocations(Optional<Architecture> architecture, Map<Long, State> atCalls, State atReturns) {
        this.architecture = architecture;
        this.atCalls = atCalls;
        this.atReturns = atReturns;
    }

    public static RegisterLocations in(IrFunction function, long entry, Program program, Conventions conventions) {
        return new Analysis(function.module(), program, conventions)
                .solve(program.cfgOf(entry), conventions.of(function));
    }

    Place atCall(long address, Register register) {
        return find(atCalls.getOrDefault(address, State.ANY), register);
    }

    Place atReturn(Register register) {
        return find(atReturns, register);
    }

    private Place find(State state, Register register) {
        RegisterSet parts = architecture
                .map(known -> known.cpuState()
                        .setOf(register.name())
                        .minus(known.convention().preserved()))
                .orElse(RegisterSet.NONE);
        return parts.isEmpty() || state.elsewhere.intersects(parts)
                ? Place.IN_VALUE
                : state.defined.intersects(parts) ? Place.IN_VARIABLE : Place.NOWHERE;
    }

    private static final class Analysis {
        private final IrModule module;
        private final Program program;
        private final Conventions conventions;
        private final Architecture architecture;
        private final Map<Callee, Crossing> crossings = new HashMap<>();
        private final Map<Long, State> before = new HashMap<>();
        private final Map<Long, State> atCalls = new HashMap<>();
        private final Deque<Long> pending = new ArrayDeque<>();
        private State atReturns = State.NOTHING;

        Analysis(IrModule module, Program program, Conventions conventions) {
            this.module = module;
            this.program = program;
            this.conventions = conventions;
            architecture = program.architecture();
        }

        RegisterLocations solve(Cfg cfg, Convention own) {
            reach(cfg.entry(), arriving(own.arguments()));
            while (!pending.isEmpty()) {
                Block block = cfg.block(pending.pop());

                State state = requireNonNull(before.get(block.start())).join(new State(block.writes(), block.writes()));
                block.exit().edges().forEach(edge -> follow(edge, block, state));
            }
            return new RegisterLocations(Optional.of(architecture), atCalls, atReturns);
        }

        private void follow(Edge edge, Block block, State state) {
            if (edge instanceof Edge.DirectBranch branch) {
                reach(branch.target(), state);
            } else if (edge instanceof Edge.FunctionCall call) {
                State after = cross(call.callee(), block, state);
                call.returnsTo().ifPresent(next -> reach(next, after));
                RegisterSet caught =
                        architecture.cpuState().setOf(architecture.convention().exception());
                call.landingPad().ifPresent(pad -> reach(pad, after.join(new State(caught, caught))));
            } else if (edge instanceof Edge.TailCall call) {
                atReturns = atReturns.join(cross(call.callee(), block, state));
            } else if (edge instanceof Edge.Return) {
                atReturns = atReturns.join(state);
            }
        }

        private void reach(long start, State state) {
            State old = before.get(start);
            if (!before.merge(start, state, State::join).equals(old)) {
                pending.add(start);
            }
        }

        private State cross(Callee callee, Block block, State state) {
            atCalls.merge(block.last(), state, State::join);
            return crossings.computeIfAbsent(callee, this::crossingOf).apply(state);
        }

        private Crossing crossingOf(Callee called) {
            Callee callee = called instanceof Callee.Local own && program.ask(Model.IS_PATCHED, own.entry())
                    ? new Callee.Imported(Import.nameOfPatch(own.entry()))
                    : called;
            String symbol = callee instanceof Callee.Local local
                    ? Symbols.function(local.entry())
                    : callee instanceof Callee.Imported imported
                            ? Symbols.imported(imported.name())
                            : Symbols.DISPATCHER;
            Optional<Convention> convention = module.function(symbol).map(conventions::of);
            if (convention.isEmpty()) {
                return new Crossing(RegisterSet.NONE, RegisterSet.NONE, State.ANY);
            }
            State results = arriving(convention.get().results());
            // A patch leaves alone what the function that it replaces did.
            if (!(called instanceof Callee.Local local)) {
                return new Crossing(
                        RegisterSet.ALL.minus(architecture.convention().preserved()), RegisterSet.NONE, results);
            }
            RegisterRoles roles = program.prototypeOf(local.entry()).roles();
            return new Crossing(
                    roles.clobbered(),
                    roles.written().or(arriving(convention.get().arguments()).elsewhere),
                    results);
        }

        private State arriving(List<Passage> passages) {
            State state = State.NOTHING;
            for (Passage passage : passages) {
                RegisterSet parts = passage.is(Way.DROPPED)
                        ? RegisterSet.NONE
                        : architecture.cpuState().setOf(passage.register().name());
                state = state.join(new State(parts, passage.is(Way.VARIABLE) ? RegisterSet.NONE : parts));
            }
            return state;
        }
    }
}
