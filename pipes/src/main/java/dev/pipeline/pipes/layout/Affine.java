package dev.pipeline.pipes.layout;

import java.util.List;
import java.util.function.ToIntFunction;

/** {@code root * factor + offset}, plus some multiple of the stride. */
record Affine(Root root, long factor, long offset, long stride) {
    static final Affine UNKNOWN = new Affine(Root.NONE, 0, 0, 1);

    private static final long LEAST_ADDRESS = 4096;

    static Affine of(Root root) {
        return new Affine(root, 1, 0, 0);
    }

    static Affine constant(long number) {
        return new Affine(Root.NONE, 0, number, 0);
    }

    boolean mayPoint() {
        return factor == 1 && root.sort() != Root.Sort.NUMBER;
    }

    boolean isConstant() {
        return factor == 0 && stride == 0;
    }

    /** Whether it is a constant that stands for no pointer, as 0 and -1 may. */
    boolean isSmall() {
        return isConstant() && offset > 0 && offset < LEAST_ADDRESS;
    }

    /** Whether it is one known place on the stack. */
    boolean isSlot() {
        return root.sort() == Root.Sort.STACK && factor == 1 && stride == 0;
    }

    Affine plus(long number) {
        return number == 0 ? this : new Affine(root, factor, offset + number, stride);
    }

    Affine times(long number) {
        return number == 1 ? this : new Affine(root, factor * number, offset * number, Math.abs(stride * number));
    }

    /** If both may point, the one whose root ranks lower is taken for an index. */
    Affine plus(Affine other, ToIntFunction<Root> rank) {
        if (root.equals(other.root) && factor != 0) {
            long sum = factor + other.factor;
            return new Affine(sum == 0 ? Root.NONE : root, sum, offset + other.offset, gcd(stride, other.stride));
        } else if (other.isConstant()) {
            return plus(other.offset);
        } else if (isConstant()) {
            return other.plus(offset);
        } else if (other.mayPoint() && (!mayPoint() || rank.applyAsInt(other.root) > rank.applyAsInt(root))) {
            return other.indexedBy(this);
        }
        boolean isDistance = other.factor == -1 && other.root.sort() != Root.Sort.NUMBER && !root.isFixed();
        return (mayPoint() && !isDistance ? this : withoutRoot()).indexedBy(other);
    }

    private Affine indexedBy(Affine index) {
        return new Affine(root, factor, offset + index.offset, gcd(stride, index.withoutRoot().stride));
    }

    private Affine withoutRoot() {
        return new Affine(Root.NONE, 0, offset, gcd(stride, factor));
    }

    /**
     * What holds where these values meet, the first of which does not come round a loop. Places in one object stay in it,
     * with their distance for a stride: that is how a pointer that walks an array keeps its root.
     */
    static Affine join(List<Affine> values, Root fresh) {
        Affine first = values.get(0);
        Affine pointer = null;
        boolean mixed = false;
        boolean numbers = false;
        long walked = 0;
        long spread = 0;
        for (Affine value : values) {
            if (value.root.equals(fresh) && value.factor == 1) {
                walked = gcd(walked, gcd(value.offset, value.stride));
            } else if (value.mayPoint()) {
                pointer = pointer == null ? value : pointer;
                mixed |= !value.root.equals(pointer.root);
                spread = gcd(spread, gcd(value.offset - pointer.offset, value.stride));
            } else {
                numbers = true;
            }
        }
        if (pointer == null) {
            Affine number = first.withoutRoot();
            for (Affine value : values) {
                walked = gcd(walked, gcd(value.offset - number.offset, value.withoutRoot().stride));
            }
            return new Affine(Root.NONE, 0, number.offset, walked);
        }
        return mixed || (numbers && pointer.root.isFixed())
                ? new Affine(fresh, 1, 0, walked)
                : new Affine(pointer.root, 1, pointer.offset, gcd(walked, spread));
    }

    static long gcd(long a, long b) {
        return b == 0 ? Math.abs(a) : gcd(b, a % b);
    }
}
