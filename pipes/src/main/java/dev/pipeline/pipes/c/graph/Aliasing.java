package dev.pipeline.pipes.c.graph;

import dev.pipeline.containers.types.CType;

/** What an effect may do to memory, as far as the two addresses show by themselves. */
public final class Aliasing {
    private Aliasing() {}

    /** Whether a load may give another value after the effect than before it. */
    public static boolean mayChange(Node effect, Node load) {
        return switch (effect.op()) {
            case LOAD -> effect.hasEffect();
            case CALL -> !effect.calls(Callee.Trait.WRITES_NOTHING);
            case STORE -> !effect.isPlainAccess() || mayOverlap(effect, load);
            default -> false;
        };
    }

    /** Whether an address is that of a global. */
    public static boolean isAbsolute(Node address) {
        return address.is(Op.ADDRESS) || address.is(Op.CONSTANT);
    }

    /** The type of what a load or a store moves. */
    public static CType typeOf(Node access) {
        return access.is(Op.STORE) ? access.input(1).type() : access.type();
    }

    private static boolean mayOverlap(Node first, Node second) {
        Node one = first.input(0);
        Node other = second.input(0);
        if (isAbsolute(one) && isAbsolute(other)) {
            return one.op() != other.op() || meet(first, second, other.number() - one.number());
        }
        if (one.base().isSameAs(other.base())) {
            return meet(first, second, other.offset() - one.offset());
        }
        if (isGivenAndOwn(one, other) || isGivenAndOwn(other, one)) {
            return false;
        }
        return !isObject(one.base())
                || !isObject(other.base())
                || (one.base().is(Op.TEXT) && other.base().is(Op.TEXT));
    }

    /** A pointer that the function was given is older than its variables. */
    private static boolean isGivenAndOwn(Node given, Node own) {
        return given.base().is(Op.PARAMETER)
                && own.base()
                        .findDetail(Slot.class)
                        .filter(slot -> slot.role() == Slot.Role.VARIABLE)
                        .isPresent();
    }

    /** A struct has no width here, and may reach anywhere above its start. */
    private static boolean meet(Node first, Node second, long distance) {
        int bits = typeOf(distance >= 0 ? first : second).bits();
        return bits < Byte.SIZE || Math.abs(distance) < bits / Byte.SIZE;
    }

    /** The text that is an address is that of {@code errno}. */
    private static boolean isObject(Node base) {
        return isAbsolute(base) || base.is(Op.SLOT) || base.is(Op.TEXT);
    }
}
