package dev.pipeline.pipes.track;

import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.machine.Access;
import dev.pipeline.pipes.machine.Access.Sum;
import dev.pipeline.pipes.machine.CpuState;
import dev.pipeline.pipes.machine.Csv;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.Semantics;
import dev.pipeline.pipes.machine.Value;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is known of the general registers at one place in a function. */
public final class State extends Interpreter<Fact> {
    /** The ways in which two integers can compare without sign, as bits of a set. */
    private static final int BELOW = 1;

    private static final int EQUAL = 2;
    private static final int ABOVE = 4;
    private static final int ANY = BELOW | EQUAL | ABOVE;

    /**
     * What the flags tell: how the low bits of a register or of a word in memory compare with a value.
     *
     * @param word if the register is absent
     */
    private record Test(int register, @Nullable Sum word, int bits, Fact with, Map<Csv, Comparison> predicates) {}

    private record BoundedWord(Sum place, Fact value) {}

    private final Fact[] registers;
    private final int stackPointer;
    private final int[] results;
    private @Nullable Test test;
    private @Nullable BoundedWord word;

    private State(Fact[] registers, int stackPointer, int[] results) {
        this.registers = registers;
        this.stackPointer = stackPointer;
        this.results = results;
    }

    /** At a function's entry, where the stack's height is 0 and nothing else is known. */
    public static State onEntry(Architecture architecture) {
        CpuState cpu = architecture.cpuState();
        Fact[] registers = new Fact[cpu.general().size()];
        Arrays.fill(registers, Fact.UNKNOWN);
        registers[cpu.stackPointer().number()] = new Fact.Stack(0);
        int[] results = architecture.convention().maximal().returns().stream()
                .map(cpu::csv)
                .filter(Csv::isGeneral)
                .mapToInt(Csv::number)
                .toArray();
        return new State(registers, cpu.stackPointer().number(), results);
    }

    public State copy() {
        State copy = new State(Arrays.copyOf(registers, registers.length), stackPointer, results);
        copy.test = test;
        copy.word = word;
        return copy;
    }

    @Override
    public Fact register(int number) {
        return registers[number];
    }

    public Fact get(Csv register) {
        return registers[register.number()];
    }

    public Fact stackPointer() {
        return registers[stackPointer];
    }

    /** Whether the stack pointer provably has its entry value. */
    public boolean isBalanced() {
        return stackPointer() instanceof Fact.Stack stack && stack.offset() == 0;
    }

    /** Where an indirect jump or call goes from this state. */
    public Fact destinationOf(Instruction jump) {
        Fact destination = jump.semantics()
                .destination()
                .map(value -> evaluate(value, jump))
                .orElse(Fact.UNKNOWN);
        return destination instanceof Fact.Scaled code
                ? code.source()
                        .<Fact>map(entry -> new Fact.Entry(
                                entry.table(), entry.width(), entry.signed(), code.stride(), code.base()))
                        .orElse(code)
                : destination;
    }

    /** The address that an instruction computes from the program counter or from a page, without going there. */
    public long addressTakenBy(Instruction instruction) {
        Semantics semantics = instruction.semantics();
        long completed = semantics.assignments().size() == 1
                ? completed(semantics.assignments().get(0).value())
                : Instruction.NONE;
        return completed != Instruction.NONE ? completed : instruction.relativeAddress();
    }

    /** The address that a value is, if it adds a number to a page. */
    public long completed(Value value) {
        Value base = value.op() == Value.Op.OFFSET ? value.operand(0) : value;
        return base.op() == Value.Op.REGISTER
                        && base.detail(Csv.class).isGeneral()
                        && get(base.detail(Csv.class)) instanceof Fact.Constant page
                        && page.isPage()
                ? page.number() + (value.op() == Value.Op.OFFSET ? value.number() : 0)
                : Instruction.NONE;
    }

    /**
     * Changes the state as running an instruction does. For a call, that includes the return, and only results are
     * forgotten: code reads another register after a call only if it knows that the callee leaves it alone.
     */
    public void run(Instruction instruction) {
        Semantics semantics = instruction.semantics();
        if (instruction.isCall()) {
            for (int result : results) {
                registers[result] = Fact.UNKNOWN;
            }
            test = null;
            word = null;
            return;
        }
        if (semantics.flags().written() != 0) {
            test = semantics.compared().isPresent()
                    ? testOf(semantics.compared().get(), instruction)
                    : null;
        }
        assign(instruction);
        if (instruction.has(Semantics.Trait.NAMES_PAGE)) {
            semantics
                    .assignments()
                    .forEach(each ->
                            registers[each.register().number()] = new Fact.Constant(instruction.relative(), true));
        }
        if (semantics.changesMemory()) {
            word = null;
            test = test != null && test.word != null ? null : test;
        }
    }

    /** Adds what a conditional jump shows by going one way. An equality is how the height is known again after a loop that probes the stack. */
    void assume(Instruction jump, boolean isTaken) {
        if (test == null || jump.semantics().condition().isEmpty()) {
            return;
        }
        int orders = ordersWhere(jump.semantics().condition().get(), isTaken, test.predicates);
        if (test.with instanceof Fact.Constant limit && (orders & ABOVE) == 0 && (orders & BELOW) != 0) {
            long max = limit.number() - ((orders & EQUAL) == 0 ? 1 : 0);
            if (test.word == null) {
                registers[test.register] = Facts.limit(registers[test.register], max, test.bits);
            } else {
                word = new BoundedWord(test.word, Facts.atMost(max, test.bits));
            }
        } else if (test.with instanceof Fact.Stack && orders == EQUAL && test.word == null) {
            registers[test.register] = test.with;
        }
    }

    void pop(long bytes) {
        registers[stackPointer] = Facts.add(stackPointer(), bytes);
    }

    /** Keeps what also holds in the other state, and tells whether anything was lost. */
    boolean join(State other) {
        boolean changed = false;
        for (int i = 0; i < registers.length; i++) {
            Fact joined = Facts.join(registers[i], other.registers[i]);
            if (!joined.equals(registers[i])) {
                registers[i] = joined;
                changed = true;
            }
        }
        if (test != null && !test.equals(other.test)) {
            test = null;
            changed = true;
        }
        if (word != null && !word.equals(other.word)) {
            word = null;
            changed = true;
        }
        return changed;
    }

    @Override
    protected Fact unknown(Instruction at) {
        return Fact.UNKNOWN;
    }

    @Override
    protected Fact constant(long number) {
        return new Fact.Constant(number);
    }

    @Override
    protected Fact address(long address) {
        return constant(address);
    }

    @Override
    protected void set(Semantics.Assignment assignment, Fact value) {
        int register = assignment.register().number();
        boolean isCopied = assignment.value().op() == Value.Op.REGISTER
                || assignment.value().op() == Value.Op.RESULT;
        registers[register] =
                register == stackPointer && isCopied && !(value instanceof Fact.Stack) && value != Fact.Opaque.IN_FRAME
                        ? Fact.Opaque.LOADED_STACK
                        : value;
        if (test != null && (test.word == null ? test.register == register : test.word.uses(register))) {
            test = null;
        }
        if (word != null && word.place.uses(register)) {
            word = null;
        }
    }

    @Override
    protected Fact load(Access access, Instruction at) {
        if (!access.isOrdinary()) {
            return Fact.UNKNOWN;
        }
        if (word != null && word.place.equals(placeOf(access, at)) && word.value instanceof Fact.Bounded) {
            return word.value;
        }
        Value place = access.place().address();
        // An index of bytes is not multiplied.
        Fact address = access.bytes() == 1
                        && place.is(Opcode.ADD)
                        && evaluate(place.operand(0), at) instanceof Fact.Constant start
                ? Facts.add(scale(place.operand(1), 1, at), start.number())
                : evaluate(place, at);
        if (address instanceof Fact.Scaled table && table.base() != 0) {
            return new Fact.Entry(
                    new Fact.Scaled(table.base(), table.stride(), table.count(), table.index()),
                    access.bytes(),
                    false,
                    0);
        }
        return access.bytes() == Long.BYTES && address instanceof Fact.Constant fixed
                ? new Fact.Loaded(fixed.number())
                : Fact.UNKNOWN;
    }

    @Override
    protected Fact offset(Fact value, long distance) {
        return Facts.add(value, distance);
    }

    @Override
    protected Fact add(Fact left, Fact right, boolean isScaled) {
        return isScaled ? Facts.add(left, right) : Facts.sum(left, right);
    }

    @Override
    protected Fact subtract(Fact left, Fact right) {
        return Facts.subtract(left, right);
    }

    @Override
    protected Fact scale(Value index, long factor, Instruction at) {
        Value register = index.op() == Value.Op.ZERO_EXTEND && index.operand(0).bits() == Integer.SIZE
                ? index.operand(0)
                : index;
        return Facts.scale(
                evaluate(index, at),
                factor,
                register.register()
                        .filter(unused -> index.bits() == Long.SIZE)
                        .map(csv -> new Exit.Index(at.address(), csv.name())));
    }

    @Override
    protected Fact and(Fact value, long mask, Instruction at) {
        return Facts.and(value, mask);
    }

    @Override
    protected Fact extend(Value extension, Fact narrow, Instruction at) {
        Value source = extension.operand(0);
        if (source.bits() >= Long.SIZE) {
            return narrow;
        }
        if (extension.op() == Value.Op.ZERO_EXTEND) {
            return Facts.zeroExtend(narrow, source.bits());
        }
        boolean mayBeOffset = narrow == Fact.UNKNOWN
                && source.op() == Value.Op.RESULT
                && source.detail(Object.class) instanceof Access access
                && access.bytes() == Integer.BYTES
                && access.sum().filter(sum -> sum.scale() == Integer.BYTES).isPresent();
        return mayBeOffset ? Fact.Opaque.SOME_OFFSET : Facts.signExtend(narrow, source.bits());
    }

    @Override
    protected Fact choose(Fact first, Fact second, Instruction at) {
        return Facts.join(first, second);
    }

    @Override
    protected Fact withLow(Value low, Instruction at) {
        return low.isConstant() ? Facts.atMost(low.number(), low.bits()) : Fact.UNKNOWN;
    }

    private @Nullable Test testOf(Semantics.Compared compared, Instruction at) {
        Fact with = evaluate(compared.right(), at);
        Value left = compared.left();
        if (!(with instanceof Fact.Constant || with instanceof Fact.Stack)) {
            return null;
        }
        int register = left.register().filter(Csv::isGeneral).map(Csv::number).orElse(Sum.ABSENT);
        Sum place = left.op() == Value.Op.RESULT && left.detail(Object.class) instanceof Access access
                ? placeOf(access, at)
                : null;
        return register == Sum.ABSENT && place == null
                ? null
                : new Test(register, place, left.bits(), Facts.zeroExtend(with, left.bits()), compared.predicates());
    }

    private static @Nullable Sum placeOf(Access access, Instruction at) {
        return access.sum()
                .map(sum -> sum.base() == Sum.RELATIVE
                        ? new Sum(Sum.ABSENT, Sum.ABSENT, 0, at.relative() + sum.displacement())
                        : sum)
                .orElse(null);
    }

    /** The orders of the compared integers under which a condition on the flags may come out as given. */
    private static int ordersWhere(Value condition, boolean holds, Map<Csv, Comparison> predicates) {
        if (condition.op() == Value.Op.REGISTER) {
            Comparison predicate = predicates.getOrDefault(condition.detail(Csv.class), Comparison.ALWAYS);
            return switch (holds ? predicate : predicate.negated()) {
                case EQ -> EQUAL;
                case NE -> BELOW | ABOVE;
                case ULT -> BELOW;
                case UGE -> EQUAL | ABOVE;
                default -> ANY;
            };
        } else if (condition.is(Opcode.XOR) && condition.operand(1).is(-1)) {
            return ordersWhere(condition.operand(0), !holds, predicates);
        } else if (condition.is(Opcode.OR) || condition.is(Opcode.AND)) {
            int left = ordersWhere(condition.operand(0), holds, predicates);
            int right = ordersWhere(condition.operand(1), holds, predicates);
            return condition.is(Opcode.OR) == holds ? left | right : left & right;
        }
        return ANY;
    }
}
