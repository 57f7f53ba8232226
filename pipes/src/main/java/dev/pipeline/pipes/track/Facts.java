package dev.pipeline.pipes.track;

import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.pipes.track.Fact.Bounded;
import dev.pipeline.pipes.track.Fact.Constant;
import dev.pipeline.pipes.track.Fact.Entry;
import dev.pipeline.pipes.track.Fact.Opaque;
import dev.pipeline.pipes.track.Fact.Scaled;
import dev.pipeline.pipes.track.Fact.Stack;
import java.util.Optional;

/** Arithmetic on {@link Fact}s. No result is more exact than its operands, so loops settle in a few rounds. */
final class Facts {
    /** A larger bound says nothing about a table. */
    private static final long MAX_BOUND = 1 << 20;

    private Facts() {}

    static Fact atMost(long max, int bits) {
        return max >= 0 && max < MAX_BOUND ? new Bounded(max, bits) : Fact.UNKNOWN;
    }

    static Fact add(Fact left, Fact right) {
        if (right instanceof Constant constant) {
            return add(left, constant.number());
        }
        if (left instanceof Constant constant) {
            return add(right, constant.number());
        }
        if (isOnStack(left) || isOnStack(right)) {
            return left == Opaque.IN_FRAME || right == Opaque.IN_FRAME ? Opaque.IN_FRAME : Opaque.SOME_STACK;
        }
        return isOffset(left) || isOffset(right) ? Opaque.SOME_CASE : Fact.UNKNOWN;
    }

    static Fact subtract(Fact left, Fact right) {
        if (right instanceof Constant constant) {
            return add(left, -constant.number());
        }
        return isOnStack(left) && !isOnStack(right) ? add(left, Fact.UNKNOWN) : Fact.UNKNOWN;
    }

    static Fact and(Fact value, long mask) {
        if (mask < 0 && isOnStack(value)) {
            return value == Opaque.IN_FRAME || (value instanceof Stack stack && stack.offset() <= 0)
                    ? Opaque.IN_FRAME
                    : Opaque.SOME_STACK;
        }
        return mask < 0 && value instanceof Constant constant
                ? new Constant(constant.number() & mask)
                : atMost(mask, Long.SIZE);
    }

    /** As {@link #add}, for two registers. */
    static Fact sum(Fact left, Fact right) {
        Fact sum = add(left, right);
        return sum == Fact.UNKNOWN ? Opaque.SOME_SUM : sum;
    }

    static Fact add(Fact value, long number) {
        if (number == 0) {
            return value;
        } else if (value instanceof Constant constant) {
            return new Constant(constant.number() + number);
        } else if (value instanceof Stack stack) {
            return new Stack(stack.offset() + number);
        } else if (value instanceof Scaled scaled) {
            return new Scaled(scaled.base() + number, scaled.stride(), scaled.count(), scaled.index(), scaled.source());
        } else if (value instanceof Entry entry) {
            return new Entry(entry.table(), entry.width(), entry.signed(), entry.addend() + number);
        } else if (value == Opaque.SOME_OFFSET) {
            return Opaque.SOME_CASE;
        }
        return value == Opaque.LOADED_STACK || isOnStack(value) ? value : Fact.UNKNOWN;
    }

    /** A constant is taken for an index too: which table a jump uses must not depend on the path seen first. */
    static Scaled scale(Fact index, long factor, Optional<Exit.Index> origin) {
        if (index instanceof Scaled scaled) {
            return new Scaled(scaled.base() * factor, scaled.stride() * factor, scaled.count(), scaled.index());
        }
        Fact bound = index instanceof Constant constant ? atMost(constant.number(), Long.SIZE) : asNumber(index);
        // Code that checks half a register and indexes with all of it knows that the other half is zero.
        return new Scaled(
                0,
                factor,
                bound instanceof Bounded bounded && bounded.bits() >= Integer.SIZE
                        ? bounded.max() + 1
                        : Scaled.UNBOUNDED,
                origin,
                index instanceof Entry entry && isNarrowerEntry(entry, Long.SIZE)
                        ? Optional.of(entry)
                        : Optional.empty());
    }

    /** Most bytes that are read from a table are mere numbers. */
    private static Fact asNumber(Fact value) {
        return value instanceof Entry entry && entry.width() == 1
                ? entry.signed() || entry.addend() != 0 ? Fact.UNKNOWN : atMost(0xff, Long.SIZE)
                : value;
    }

    static Fact zeroExtend(Fact value, int bits) {
        if (bits == Long.SIZE) {
            return value;
        }
        long mask = (1L << bits) - 1;
        if (value instanceof Constant constant) {
            return new Constant(constant.number() & mask);
        } else if (value instanceof Bounded bounded && bounded.bits() >= bits && bounded.max() <= mask) {
            return bounded.bits() == Long.SIZE ? value : new Bounded(bounded.max(), Long.SIZE);
        } else if (bits == Integer.SIZE && value instanceof Scaled scaled) {
            // The index's upper half is lost here, so its register no longer tells the entry.
            return scaled.at(Optional.empty());
        } else if ((bits == Integer.SIZE && value == Opaque.SOME_OFFSET) || isNarrowerEntry(value, bits)) {
            return value;
        } else if (value instanceof Entry entry && entry.width() * Byte.SIZE == bits && entry.addend() == 0) {
            return new Entry(entry.table(), entry.width(), false, 0);
        }
        return atMost(mask, Long.SIZE);
    }

    static Fact signExtend(Fact value, int bits) {
        if (value instanceof Constant constant) {
            return new Constant(constant.number() << -bits >> -bits);
        } else if (value instanceof Bounded bounded && bounded.bits() >= bits && bounded.max() < 1L << (bits - 1)) {
            return new Bounded(bounded.max(), Long.SIZE);
        } else if (value instanceof Entry entry && entry.width() * Byte.SIZE == bits && entry.addend() == 0) {
            return new Entry(entry.table(), entry.width(), true, 0);
        }
        return value == Opaque.SOME_OFFSET || isNarrowerEntry(value, bits) ? value : Fact.UNKNOWN;
    }

    /** The value once its low bits are known to be at most {@code max}. */
    static Fact limit(Fact value, long max, int bits) {
        if (value instanceof Constant || value instanceof Stack) {
            return value;
        }
        if (asNumber(value) instanceof Bounded old
                && old.bits() >= bits
                && (bits == Long.SIZE || old.max() < 1L << bits)) {
            return max >= 0 && max < old.max() ? new Bounded(max, old.bits()) : old;
        }
        return atMost(max, bits);
    }

    /** What holds where two paths meet. */
    static Fact join(Fact old, Fact other) {
        if (old.equals(other)) {
            return old;
        }
        if (old instanceof Entry a && other instanceof Entry b && readAlike(a, b)) {

            return new Entry(longer(a.table(), b.table()), a.width(), a.signed(), a.addend());
        } else if (old instanceof Scaled a && other instanceof Scaled b && startAlike(a, b)) {
            return longer(a, b);
        } else if (!asNumber(old).equals(old) || !asNumber(other).equals(other)) {
            return join(asNumber(old), asNumber(other));
        } else if (isCase(old) || isCase(other)) {
            return Opaque.SOME_CASE;
        } else if (isOffset(old) || isOffset(other)) {
            return Opaque.SOME_OFFSET;
        } else if ((old == Opaque.SOME_SUM || other == Opaque.SOME_SUM) && !isOnStack(old) && !isOnStack(other)) {
            return Opaque.SOME_SUM;
        } else if (isOnStack(old) || isOnStack(other)) {
            boolean isBelow =
                    (old == Opaque.IN_FRAME && !isOnStack(other)) || (other == Opaque.IN_FRAME && !isOnStack(old));
            return isBelow ? Opaque.IN_FRAME : Opaque.SOME_STACK;
        } else if (old instanceof Bounded bounded) {
            return widen(bounded, other);
        }
        return other instanceof Bounded bounded ? widen(bounded, old) : Fact.UNKNOWN;
    }

    private static Fact widen(Bounded bounded, Fact other) {
        if (other instanceof Bounded second) {
            return new Bounded(Math.max(bounded.max(), second.max()), Math.min(bounded.bits(), second.bits()));
        }
        return other instanceof Constant constant && constant.number() >= 0 && constant.number() <= bounded.max()
                ? bounded
                : Fact.UNKNOWN;
    }

    private static boolean isOffset(Fact value) {
        return value == Opaque.SOME_OFFSET || (value instanceof Entry entry && entry.signed() && entry.addend() == 0);
    }

    private static boolean isCase(Fact value) {
        return value == Opaque.SOME_CASE
                || (value instanceof Entry entry && entry.width() < Long.BYTES && entry.addend() != 0);
    }

    private static boolean readAlike(Entry a, Entry b) {
        return startAlike(a.table(), b.table())
                && a.width() == b.width()
                && a.signed() == b.signed()
                && a.addend() == b.addend();
    }

    private static boolean startAlike(Scaled a, Scaled b) {
        return a.base() == b.base() && a.stride() == b.stride();
    }

    private static Scaled longer(Scaled a, Scaled b) {
        Optional<Entry> source = a.source()
                .flatMap(first -> b.source().map(second -> join(first, second)))
                .filter(Entry.class::isInstance)
                .map(Entry.class::cast);
        return new Scaled(
                a.base(),
                a.stride(),
                Math.max(a.count(), b.count()),
                a.index().equals(b.index()) ? a.index() : Optional.empty(),
                source);
    }

    private static boolean isOnStack(Fact value) {
        return value instanceof Stack || value == Opaque.IN_FRAME || value == Opaque.SOME_STACK;
    }

    /** Code widens an entry in steps, as with {@code cwde} and {@code cdqe}. */
    private static boolean isNarrowerEntry(Fact value, int bits) {
        return value instanceof Entry entry && entry.width() * Byte.SIZE < bits && entry.addend() == 0;
    }
}
