package dev.pipeline.pipes.layout;

import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.containers.types.Origin;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.library.LibraryFunction;
import dev.pipeline.pipes.library.LibraryTable;
import dev.pipeline.pipes.machine.Access;
import dev.pipeline.pipes.machine.CpuState;
import dev.pipeline.pipes.machine.Csv;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.Place;
import dev.pipeline.pipes.machine.Semantics;
import dev.pipeline.pipes.machine.Value;
import dev.pipeline.pipes.track.DecodedBlock;
import dev.pipeline.pipes.track.Interpreter;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;

/** Runs one function's blocks on {@link Affine}s. A state has the registers, and then the words that are kept on the stack. */
final class PointerInterpreter extends Interpreter<Affine> {
    /** Words beyond these count as fields of the frame, whose value does not depend on the path. */
    private static final int SLOTS = 64;

    private static final int ABSENT = -1;

    private final CpuState cpu;
    private final RegisterSet vectors;
    private final int word;
    private final int returnSlot;
    private final Prototype own;
    private final Function<Callee, Prototype> prototypes;
    /** Gives the function of this file that an import stands for. */
    private final UnaryOperator<Callee> definitions;

    private final LongFunction<Optional<Long>> sealedPointers;
    private final int[] scratch;
    private final Map<Long, Integer> slots = new HashMap<>();
    private final Ranks ranks = new Ranks();
    private Affine[] state = {};
    private Evidence evidence = Evidence.IGNORED;
    private final Orderings orderings = new Orderings();

    PointerInterpreter(
            Architecture architecture,
            Prototype own,
            Function<Callee, Prototype> prototypes,
            UnaryOperator<Callee> definitions,
            LongFunction<Optional<Long>> sealedPointers) {
        this.sealedPointers = sealedPointers;
        this.definitions = definitions;
        cpu = architecture.cpuState();
        vectors = cpu.setOf(Csv.Role.VECTOR);
        this.word = architecture.wordBytes();
        this.returnSlot = architecture.returnAddressBytes();
        this.own = own;
        this.prototypes = prototypes;
        scratch = architecture.convention().maximal().arguments().stream()
                .mapToInt(this::numberOf)
                .filter(register -> register != ABSENT)
                .toArray();
    }

    Affine[] entryState() {
        Affine[] entry = new Affine[cpu.general().size() + SLOTS];
        Arrays.fill(entry, Affine.UNKNOWN);
        for (int i = 0; i < own.arguments().size(); i++) {
            int register = numberOf(own.arguments().get(i));
            if (register != ABSENT) {
                entry[register] = Affine.of(Root.at(Root.Sort.PARAMETER, i));
            }
        }
        entry[cpu.stackPointer().number()] = Affine.of(Root.STACK);
        return entry;
    }

    /** Changes the state, and gives it back. */
    Affine[] run(Affine[] start, DecodedBlock block, Evidence told) {
        state = start;
        evidence = told;
        for (Instruction instruction : block.instructions) {
            if (instruction.equals(block.last())
                    && block.exit.edges().stream()
                            .anyMatch(edge -> edge.called().orElse(null) instanceof Callee.Indirect)) {
                instruction
                        .semantics()
                        .destination()
                        .ifPresent(target -> evidence.called(evaluate(target, instruction)));
            }
            apply(instruction);
        }
        for (Edge edge : block.exit.edges()) {
            if (edge instanceof Edge.FunctionCall call) {
                passStackArguments(definitions.apply(call.callee()));
                Affine result = call(block.last().address(), definitions.apply(call.callee()));
                Arrays.stream(scratch).forEach(register -> state[register] = Affine.UNKNOWN);
                int register = resultOf(prototypes.apply(definitions.apply(call.callee())));
                if (register != ABSENT) {
                    state[register] = result;
                }
            } else if (edge instanceof Edge.TailCall call) {
                Affine result = call(block.last().address(), definitions.apply(call.callee()));
                evidence.returned(resultOf(own) == ABSENT ? Affine.UNKNOWN : result);
            } else if (edge instanceof Edge.Return) {
                // Where a program has a fixed place, half a register holds any address of its own.
                int register = own.returns().isEmpty()
                        ? ABSENT
                        : numberOf(own.returns().get(0));
                boolean mayPoint = register != ABSENT && (resultOf(own) != ABSENT || state[register].isConstant());
                evidence.returned(mayPoint ? state[register] : Affine.UNKNOWN);
            }
        }
        return state;
    }

    Affine join(List<Affine> values, Root fresh, Evidence told) {
        Affine joined = Affine.join(values, fresh);
        if (joined.root().equals(fresh)) {
            values.forEach(value -> told.joined(value, fresh));
        }
        ranks.joined(values, joined, told);
        return joined;
    }

    @Override
    protected Affine unknown(Instruction at) {
        return Affine.of(Root.at(Root.Sort.NUMBER, at.address()));
    }

    @Override
    protected Affine constant(long number) {
        return Affine.constant(number);
    }

    @Override
    protected Affine address(long address) {
        return Affine.of(Root.IMAGE).plus(address);
    }

    @Override
    protected Affine register(int number) {
        return state[number];
    }

    @Override
    protected void set(Semantics.Assignment assignment, Affine value) {
        state[assignment.register().number()] = value;
        evidence.computed(value);
    }

    @Override
    protected Affine load(Access access, Instruction at) {
        if (!access.isOrdinary()) {
            return unknown(at);
        }
        Affine place = evaluate(access.place().address(), at);
        Affine value = access.bytes() == word
                ? load(at.address() + at.semantics().accesses().indexOf(access), place)
                : unknown(at);
        if (!place.isSlot()) {
            orderings.loaded(value.root(), place, access.bytes());
        }
        return value;
    }

    @Override
    protected Affine offset(Affine value, long distance) {
        return value.plus(distance);
    }

    @Override
    protected Affine add(Affine left, Affine right, boolean isScaled) {
        return left.plus(right, ranks::of);
    }

    @Override
    protected Affine subtract(Affine left, Affine right) {
        return left.plus(right.times(-1), ranks::of);
    }

    @Override
    protected Affine scale(Value index, long factor, Instruction at) {
        Affine value = evaluate(index, at);
        ranks.scaled(value);
        return value.times(factor);
    }

    /** On the stack, rounding gives the place that segregation gives it. Elsewhere the low bits were a tag or padding. */
    @Override
    protected Affine and(Affine value, long mask, Instruction at) {
        if (mask >= 0 || Long.bitCount(-mask) != 1) {
            return unknown(at);
        }
        evidence.used(value, "", "");
        return value.isSlot()
                ? Affine.of(Root.STACK).plus(((value.offset() - returnSlot) & mask) + returnSlot)
                : Affine.UNKNOWN.times(-mask);
    }

    /** Half a register holds no pointer, but may hold an index. */
    @Override
    protected Affine extend(Value extension, Affine narrow, Instruction at) {
        ranks.counted(narrow, evidence);
        return narrow.mayPoint() || extension.operand(0).bits() < Integer.SIZE ? unknown(at) : narrow;
    }

    @Override
    protected Affine choose(Affine first, Affine second, Instruction at) {
        return join(List.of(second, first), Root.at(Root.Sort.CHOICE, at.address()), evidence);
    }

    /** It leaves out what a callee does, and the return address. */
    private void apply(Instruction instruction) {
        Semantics semantics = instruction.semantics();
        if (!evidence.equals(Evidence.IGNORED)) {
            orderings.note(semantics, value -> evaluate(value, instruction), evidence);
        }
        ranks.note(semantics, value -> evaluate(value, instruction), evidence);
        boolean usesVectors = semantics.effect().reads().intersects(vectors)
                || semantics.effect().writes().intersects(vectors);
        for (Access access : semantics.accesses()) {
            if (access.isOrdinary()) {
                note(access, instruction, usesVectors);
            } else if (access.place().use() == Place.Use.STACK && !instruction.isCall()) {
                access.stored()
                        .ifPresent(value ->
                                push(evaluate(access.place().address(), instruction), evaluate(value, instruction)));
            } else if (access.place().space() == 0 && access.place().use() != Place.Use.STACK) {
                evidence.used(evaluate(access.place().address(), instruction), "", "");
            }
        }
        // A pointer that is moved into a vector is out of sight.
        for (Csv register : usesVectors && semantics.accesses().isEmpty() ? cpu.general() : List.<Csv>of()) {
            if (semantics.effect().reads().or(semantics.effect().passes()).intersects(cpu.setOf(register.name()))) {
                evidence.used(state[register.number()], "", "");
            }
        }
        if (semantics.changesMemory()
                && semantics.accesses().stream().noneMatch(Access::writes)
                && !instruction.isCall()) {
            Arrays.stream(scratch).forEach(register -> evidence.used(state[register], "", ""));
        }
        if (!instruction.isCall() && instruction.flow() != Semantics.Flow.RETURN) {
            assign(instruction);
        }
    }

    private void note(Access access, Instruction instruction, boolean usesVectors) {
        Affine place = evaluate(access.place().address(), instruction);
        ranks.accessed(place);
        Optional<Affine> stored = access.stored()
                .filter(value -> access.bytes() == word && !usesVectors)
                .map(value -> evaluate(value, instruction));
        boolean fills = access.bytes() > 1
                && (access.stored().filter(Value::isConstant).isPresent()
                        || stored.filter(Affine::isConstant).isPresent());
        boolean isLoose = fills || access.bytes() > word || (access.bytes() == word && usesVectors);
        evidence.accessed(
                place,
                access.bytes(),
                access.isReal()
                        ? Summary.Reading.REAL
                        : isLoose
                                ? Summary.Reading.LOOSE
                                : instruction.semantics().assignments().stream()
                                                .anyMatch(each -> extendsSign(each.value()))
                                        ? Summary.Reading.SIGNED
                                        : Summary.Reading.INTEGER);
        stored.ifPresent(value -> {
            keep(place, value);
            evidence.stored(place, value);
        });
        if (access.bytes() != word) {
            forgetSlot(place);
        }
    }

    private static boolean extendsSign(Value value) {
        return value.op() == Value.Op.SIGN_EXTEND || (value.isView() && extendsSign(value.operand(0)));
    }

    private Affine load(long instruction, Affine address) {
        Integer slot = address.isSlot() ? slots.get(address.offset()) : null;
        if (slot != null && !state[slot].equals(Affine.UNKNOWN)) {
            evidence.reloaded(instruction, state[slot]);
            return state[slot];
        }
        long above = address.offset() - returnSlot;
        if (address.isSlot() && above >= 0 && above < own.stackArguments().bytes() && above % word == 0) {
            return Affine.of(Root.at(Root.Sort.PARAMETER, own.arguments().size() + above / word));
        }
        Optional<Long> fixed = address.root().equals(Root.IMAGE) && address.stride() == 0
                ? sealedPointers.apply(address.offset())
                : Optional.empty();
        if (fixed.isPresent()) {
            return address(fixed.get());
        }
        Root result = Root.at(Root.Sort.LOAD, instruction);
        evidence.loaded(address, result);
        return Affine.of(result);
    }

    /** A saved register would only use up a slot. */
    private void push(Affine address, Affine value) {
        if (value.equals(Affine.UNKNOWN)) {
            forgetSlot(address);
        } else {
            keep(address, value);
        }
    }

    private void keep(Affine address, Affine value) {
        if (address.isSlot() && (slots.size() < SLOTS || slots.containsKey(address.offset()))) {
            slots.putIfAbsent(address.offset(), cpu.general().size() + slots.size());
            state[slots.getOrDefault(address.offset(), 0)] = value;
        }
    }

    private void forgetSlot(Affine address) {
        Integer slot = address.isSlot() ? slots.get(address.offset()) : null;
        if (slot != null) {
            state[slot] = Affine.UNKNOWN;
        }
    }

    private void passStackArguments(Callee callee) {
        Affine top = state[cpu.stackPointer().number()];
        if (top.isSlot() && callee instanceof Callee.Local local) {
            Prototype prototype = prototypes.apply(callee);
            for (int i = 0; i < Math.min(SLOTS, prototype.stackArguments().bytes() / word); i++) {
                Integer slot = slots.get(top.offset() + (long) i * word);
                if (slot != null) {
                    evidence.passed(
                            state[slot],
                            local.entry(),
                            Origin.parameter(prototype.arguments().size() + i));
                }
            }
        }
    }

    private Affine call(long instruction, Callee callee) {
        Prototype prototype = prototypes.apply(callee);
        Root result = Root.at(Root.Sort.CALL, instruction);
        for (int i = 0; i < prototype.arguments().size(); i++) {
            int register = numberOf(prototype.arguments().get(i));
            Affine argument = register == ABSENT ? Affine.UNKNOWN : state[register];
            forgetSlot(argument);
            evidence.escaped(argument);
            boolean isMeant = callee instanceof Callee.Local
                    && holdsWord(
                            prototype.roles().source().arguments(),
                            prototype.arguments().get(i));
            if (!isMeant) {
                evidence.used(
                        argument,
                        callee instanceof Callee.Imported imported ? imported.name() : "",
                        prototype.arguments().get(i));
            }
            if (isMeant && callee instanceof Callee.Local local) {
                evidence.passed(argument, local.entry(), Origin.parameter(i));
            } else if (callee instanceof Callee.Imported imported
                    && isString(imported, LibraryFunction.Type::parameters, i)) {
                evidence.accessed(argument.plus(Affine.UNKNOWN, ranks::of), 1, Summary.Reading.SIGNED);
            }
        }
        if (resultOf(prototype) == ABSENT) {
            return Affine.UNKNOWN;
        } else if (callee instanceof Callee.Local local) {
            evidence.received(local.entry(), result);
        } else if (callee instanceof Callee.Imported imported && isString(imported, LibraryFunction.Type::results, 0)) {
            evidence.accessed(new Affine(result, 1, 0, 1), 1, Summary.Reading.SIGNED);
        }
        if (callee instanceof Callee.Imported imported) {
            evidence.used(Affine.of(result), imported.name(), "");
        }
        return Affine.of(result);
    }

    /** Whether the integer at an index among an import's parameters or results points to a string. */
    private static boolean isString(
            Callee.Imported imported, Function<LibraryFunction.Type, List<LibraryFunction.Sort>> values, int index) {
        return LibraryTable.named(imported.name())
                .type()
                .flatMap(type -> values.apply(type).stream()
                        .filter(LibraryFunction.Sort::isInteger)
                        .skip(index)
                        .findFirst())
                .equals(Optional.of(LibraryFunction.Sort.STRING));
    }

    private boolean holdsWord(RegisterSet used, String register) {
        return used.intersects(cpu.partsAt(List.of(register), Integer.BYTES));
    }

    private int numberOf(String register) {
        return cpu.csv(register).isGeneral() ? cpu.csv(register).number() : ABSENT;
    }

    private int resultOf(Prototype prototype) {
        return prototype.returns().isEmpty()
                        || !holdsWord(
                                prototype.roles().source().results(),
                                prototype.returns().get(0))
                ? ABSENT
                : numberOf(prototype.returns().get(0));
    }
}
