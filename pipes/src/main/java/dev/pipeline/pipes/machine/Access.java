package dev.pipeline.pipes.machine;

import dev.pipeline.containers.llvm.Opcode;
import java.util.Optional;

/**
 * An instruction's read or write of memory. A value that it loads is a {@link Value.Op#RESULT} with this for its detail.
 *
 * @param sum the address, if it has that simple form
 * @param isReal whether the bytes are one floating-point number
 * @param stored what it writes, where that is known
 */
public record Access(
        Place place, Optional<Sum> sum, int bytes, boolean isReal, boolean writes, Optional<Value> stored) {
    /** {@code base + index * scale + displacement}, with general registers by their numbers. */
    public record Sum(int base, int index, long scale, long displacement) {
        /** In the place of a register: none. */
        public static final int ABSENT = -1;

        /** In the place of the base: the address that the instruction names relative to itself. */
        public static final int RELATIVE = -2;

        static Optional<Sum> of(Value address) {
            long displacement = address.op() == Value.Op.OFFSET ? address.number() : 0;
            Value rest = address.op() == Value.Op.OFFSET ? address.operand(0) : address;
            if (rest.op() == Value.Op.ZERO_EXTEND) {
                return Optional.empty();
            } else if (rest.isConstant()) {
                return Optional.of(new Sum(ABSENT, ABSENT, 0, rest.number()));
            } else if (rest.op() == Value.Op.ADDRESS) {
                return Optional.of(new Sum(RELATIVE, ABSENT, 0, displacement));
            } else if (rest.op() == Value.Op.REGISTER) {
                return Optional.of(new Sum(numberOf(rest), ABSENT, 0, displacement));
            }
            boolean hasBase = rest.is(Opcode.ADD) && rest.operand(0).op() == Value.Op.REGISTER;
            Value scaled = hasBase ? rest.operand(1) : rest;
            boolean hasScale = scaled.is(Opcode.MUL) && scaled.operand(1).isConstant();
            Value index = hasScale ? scaled.operand(0) : scaled;
            index = index.op() == Value.Op.ZERO_EXTEND || index.op() == Value.Op.SIGN_EXTEND ? index.operand(0) : index;
            return index.register().isPresent()
                    ? Optional.of(new Sum(
                            hasBase ? numberOf(rest.operand(0)) : ABSENT,
                            numberOf(index),
                            hasScale ? scaled.operand(1).number() : 1,
                            displacement))
                    : Optional.empty();
        }

        public boolean uses(int register) {
            return base == register || index == register;
        }

        private static int numberOf(Value register) {
            return register.register().orElseThrow().number();
        }
    }

    /** Whether it is one that the program names, in its ordinary memory. */
    public boolean isOrdinary() {
        return place.space() == 0 && place.use() == Place.Use.OPERAND;
    }

    /** The register whose whole content it stores. */
    public Optional<Csv> storedRegister() {
        return stored.flatMap(Value::register).filter(csv -> csv.shape().bytes() == bytes);
    }
}
