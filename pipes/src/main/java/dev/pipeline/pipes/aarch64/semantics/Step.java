package dev.pipeline.pipes.aarch64.semantics;

import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.pipes.aarch64.semantics.Operand.Register;
import dev.pipeline.pipes.machine.Csv;
import dev.pipeline.pipes.machine.Emitter;
import dev.pipeline.pipes.machine.Shape;
import dev.pipeline.pipes.machine.Value;
import java.util.List;
import java.util.Optional;

/** One instruction as it is carried out: its operands on a CPU's state, and what it computes for a branch. */
final class Step {
    final Cpu cpu;
    final Emitter out;
    final Decoded instruction;
    final long address;

    /** The address that it names by its distance. */
    final long relative;

    Optional<Value> condition = Optional.empty();
    Optional<Value> destination = Optional.empty();

    /** The last register that it scaled, which for a jump table is the index. */
    Optional<Value> scaled = Optional.empty();

    Step(Cpu cpu, Decoded instruction, long address, long relative) {
        this.cpu = cpu;
        this.out = cpu.out;
        this.instruction = instruction;
        this.address = address;
        this.relative = relative;
    }

    int count() {
        return instruction.operands.size();
    }

    Operand operand(int index) {
        return instruction.operands.get(index);
    }

    Register register(int index) {
        return (Register) operand(index);
    }

    int immediate(int index) {
        return (int) ((Operand.Immediate) operand(index)).number();
    }

    /** The integer that is as wide as the first operand. */
    Shape shape() {
        return Shape.integer(register(0).bits());
    }

    /** Whether the condition holds that is its last operand. */
    Value holds() {
        return cpu.flags().holds(((Operand.Name) operand(count() - 1)).text());
    }

    /** An integer operand, after any shift or extension, as wide as the first operand. */
    Value read(int index) {
        return read(instruction.operands, index, shape(), Opcode.SHL);
    }

    /** @param scaling how a shift to the left is written, which for an index is as a product */
    Value read(List<Operand> operands, int index, Shape shape, Opcode scaling) {
        Value value = operands.get(index) instanceof Register register
                ? get(register, Shape.integer(register.bits()))
                : Value.constant(shape, ((Operand.Immediate) operands.get(index)).number());
        if (index + 1 == operands.size() || !(operands.get(index + 1) instanceof Operand.Modifier modifier)) {
            scaled = Optional.of(value.as(shape));
            return value.as(shape);
        }
        String name = modifier.name();
        if (name.startsWith("xt", 1)) {
            Value low = value.as(Shape.integer(Math.min(shape.bits(), Byte.SIZE << "bhwx".indexOf(name.charAt(3)))));
            value = name.startsWith("s") ? low.signExtend(shape) : low.as(shape);
        }
        scaled = Optional.of(value);
        Value amount = Value.constant(shape, modifier.amount());
        return switch (name) {
            case "lsr" -> value.binary(Opcode.LSHR, amount);
            case "asr" -> value.binary(Opcode.ASHR, amount);
            case "ror" -> value.apply("llvm.fshr", value, amount);
            case "msl" -> value.add(1).shiftLeft(modifier.amount()).add(-1);
            default ->
                value.binary(scaling, scaling == Opcode.MUL ? Value.constant(shape, 1L << modifier.amount()) : amount);
        };
    }

    /** A register's low bits, or the lane that is named. A vector of 64 bits has zeros above. */
    Value get(Register register, Shape shape) {
        if (register.number() == Register.ZERO) {
            return Value.zero(shape);
        } else if (register.lane() != Register.WHOLE) {
            return cpu.registers.read(register.csv(), shape.vector()).lane(register.lane());
        }
        return shape.isVector() && register.bits() < shape.bits()
                ? Value.zero(shape)
                        .withLow(cpu.registers.read(register.csv(), Shape.I64))
                        .as(shape)
                : cpu.registers.read(register.csv(), shape);
    }

    void write(Value value) {
        set(register(0), value);
    }

    /** All but a write of one lane clears the rest of the register. */
    void set(Register register, Value value) {
        if (register.number() == Register.ZERO) {
            return;
        }
        Csv csv = register.csv();
        Value low = value.shape().isVector() && register.bits() < value.bits() ? value.as(Shape.I64) : value;
        cpu.registers.write(
                csv,
                register.isGeneral()
                        ? value.as(Shape.integer(value.bits())).as(Shape.I64)
                        : register.lane() != Register.WHOLE
                                ? cpu.registers
                                        .read(csv, value.shape().vector())
                                        .withLane(register.lane(), value)
                                : low.is(0)
                                        ? Value.zero(Shape.QWORDS)
                                        : Value.zero(Shape.QWORDS).withLow(low));
    }
}
