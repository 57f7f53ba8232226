package dev.pipeline.pipes.aarch64.semantics;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.llvm.IrBuilder;
import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.pipes.aarch64.semantics.Operand.Register;
import dev.pipeline.pipes.machine.Place;
import dev.pipeline.pipes.machine.Shape;
import dev.pipeline.pipes.machine.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Loads, stores and atomic operations. An exclusive pair becomes a load and a compare-and-exchange with what that found, since
 * a compiler may put a store of its own between two pieces of assembly, and the pair would then never succeed.
 */
final class Transfers {
    /** The groups are the direction, the ordering, whether it is exclusive, a pair and signed, and the width. */
    private static final Pattern PLAIN = Pattern.compile("(ld|st)(ap(?=u?r)|a|l)?(x)?(?:[ut]?r|n?(p))(s)?([bhw])?");

    /** The groups are the direction, the operation, the ordering and the width. */
    private static final Pattern ATOMIC = Pattern.compile("(ld|st)?(add|clr|eor|set|swp|cas)(a?l?)([bh])?");

    private Transfers() {}

    static @Nullable Consumer<Step> rule(Decoded instruction) {
        String mnemonic = instruction.mnemonic;
        if (!mnemonic.startsWith("ld") && instruction.operands.stream().noneMatch(Operand.Memory.class::isInstance)) {
            return null;
        }
        Matcher plain = PLAIN.matcher(mnemonic);
        if (plain.matches() && instruction.operands.get(0) instanceof Register) {
            MatchResult parts = plain.toMatchResult();
            return step -> transfer(step, parts);
        }
        Matcher atomic = ATOMIC.matcher(mnemonic);
        if (atomic.matches()) {
            MatchResult parts = atomic.toMatchResult();
            return step -> update(step, parts);
        }
        return mnemonic.matches("ld1r?|st1") ? Transfers::transferGroup : null;
    }

    /** Gives the place of the memory operand, and moves its base if the instruction does. */
    static Place place(Step step) {
        List<Operand> operands = step.instruction.operands;
        int index = IntStream.range(0, operands.size())
                .filter(i -> operands.get(i) instanceof Operand.Memory)
                .findFirst()
                .orElse(-1);
        if (index < 0) {
            return at(step.out.addressOf(step.relative), 0);
        }
        Operand.Memory memory = (Operand.Memory) operands.get(index);
        Value base = step.get(memory.base(), Shape.I64);
        Value address =
                memory.parts().size() == 1 ? base : base.add(step.read(memory.parts(), 1, Shape.I64, Opcode.MUL));
        if (memory.writesBack()) {
            step.set(memory.base(), address);
        } else if (index + 1 < operands.size()) {
            step.set(memory.base(), base.add(step.read(operands, index + 1, Shape.I64, Opcode.MUL)));
        }
        return at(address, 0);
    }

    private static Place at(Value address, long offset) {
        return new Place(address.add(offset), 0, Place.Use.OPERAND);
    }

    private static void transfer(Step step, MatchResult parts) {
        boolean loads = parts.group(1).equals("ld");
        boolean isExclusive = parts.group(3) != null;
        int first = isExclusive && !loads ? 1 : 0;
        List<Register> registers = IntStream.range(first, first + (parts.group(4) == null ? 1 : 2))
                .mapToObj(step::register)
                .toList();
        Shape shape = shapeOf(registers.get(0), parts.group(6));
        List<Value> stored = loads
                ? List.of()
                : registers.stream().map(each -> step.get(each, shape)).toList();
        Value address = place(step).address();
        if (parts.group(2) != null && !loads) {
            step.out.fence();
        }
        if (isExclusive && !loads) {
            storeExclusive(step, at(address, 0), stored);
        }
        List<Value> loaded = new ArrayList<>();
        for (int i = 0; i < registers.size(); i++) {
            Place place = at(address, (long) i * shape.bytes());
            if (loads) {
                loaded.add(step.out.load(place, shape, 1));
                step.set(
                        registers.get(i),
                        parts.group(5) == null ? loaded.get(i) : loaded.get(i).signExtend(step.shape()));
            } else if (!isExclusive) {
                step.out.store(place, stored.get(i), 1);
            }
        }
        if (isExclusive && loads) {
            step.cpu.registers.write(Registers.EXCLUSIVE, joined(loaded).as(Shape.I128));
        }
        if (parts.group(2) != null) {
            step.out.fence();
        }
    }

    private static void storeExclusive(Step step, Place place, List<Value> parts) {
        Value replacement = joined(parts);
        Value expected = step.cpu.registers.read(Registers.EXCLUSIVE, replacement.shape());
        step.write(step.out.compareExchange(place, expected, replacement).compare(Comparison.NE, expected));
    }

    private static Value joined(List<Value> parts) {
        Value low = parts.get(0);
        Shape shape = Shape.integer(low.bits() * parts.size());
        return parts.size() == 1
                ? low
                : parts.get(1).as(shape).shiftLeft(low.bits()).or(low.as(shape));
    }

    private static Shape shapeOf(Register register, @Nullable String width) {
        return width != null ? Shape.integer(Byte.SIZE << "bhw".indexOf(width)) : Floats.shapeOf(register);
    }

    private static void update(Step step, MatchResult parts) {
        Shape shape = shapeOf(step.register(0), parts.group(4));
        Value operand = step.get(step.register(0), shape);
        Place place = place(step);
        String operation = parts.group(2);
        if (operation.equals("cas")) {
            step.write(step.out.compareExchange(place, operand, step.get(step.register(1), shape)));
            return;
        }
        if (operation.equals("swp") && parts.group(3).endsWith("l")) {
            // C's exchange only acquires.
            step.out.fence();
        }
        Value old = step.out.update(
                place,
                switch (operation) {
                    case "add" -> IrBuilder.Atomic.ADD;
                    case "clr" -> IrBuilder.Atomic.AND;
                    case "eor" -> IrBuilder.Atomic.XOR;
                    case "set" -> IrBuilder.Atomic.OR;
                    default -> IrBuilder.Atomic.XCHG;
                },
                operation.equals("clr") ? operand.not() : operand);
        if (step.operand(1) instanceof Register result) {
            step.set(result, old);
        }
    }

    private static void transferGroup(Step step) {
        Value address = place(step).address();
        boolean spreads = step.instruction.mnemonic.endsWith("r");
        for (Register register : ((Operand.Group) step.operand(0)).registers()) {
            Shape shape = spreads || register.lane() != Register.WHOLE
                    ? Shape.integer(register.laneBits())
                    : register.bits() == Long.SIZE ? Shape.I64 : Shape.QWORDS;
            if (step.instruction.mnemonic.startsWith("st")) {
                step.out.store(at(address, 0), step.get(register, shape), 1);
            } else {
                Value value = step.out.load(at(address, 0), shape, 1);
                step.set(register, spreads ? Vectors.spread(value) : value);
            }
            address = address.add(shape.bytes());
        }
    }
}
