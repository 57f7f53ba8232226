package dev.pipeline.pipes.c.graph;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.types.CType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An operation, and the value that it gives. A pointer is a 64-bit integer. */
public final class Node {
    private final Op op;
    private final CType type;
    private final List<Node> inputs;
    private final int id;
    private long number;
    private @Nullable Object detail;
    private @Nullable Node replacement;
    private @Nullable Block block;
    private long address;

    Node(int id, Op op, CType type, List<Node> inputs) {
        this.id = id;
        this.op = op;
        this.type = type;
        this.inputs = new ArrayList<>(inputs);
    }

    /** Below the size of its graph. */
    public int id() {
        return id;
    }

    public Op op() {
        return op;
    }

    public boolean is(Op other) {
        return op == other;
    }

    public CType type() {
        return type;
    }

    public int bits() {
        return type.bits();
    }

    /** A constant's bits, an address, or the place of a parameter, a lane or a result. */
    public long number() {
        return number;
    }

    public boolean isConstant(long value) {
        return op == Op.CONSTANT && number == value;
    }

    public <T> T detail(Class<T> sort) {
        return sort.cast(requireNonNull(detail));
    }

    public <T> Optional<T> findDetail(Class<T> sort) {
        return sort.isInstance(detail) ? Optional.of(sort.cast(detail)) : Optional.empty();
    }

    public Node withNumber(long value) {
        number = value;
        return this;
    }

    public Node withDetail(Object value) {
        detail = value;
        return this;
    }

    /** Takes the other's number and detail. */
    Node like(Node other) {
        number = other.number;
        detail = other.detail;
        return this;
    }

    /** The machine address that it comes from, or 0. */
    public long address() {
        return address;
    }

    public Block block() {
        return requireNonNull(block);
    }

    public boolean isIn(Block other) {
        return other.equals(block);
    }

    public Node input(int index) {
        Node input = inputs.get(index);
        if (input.replacement != null) {
            input = input.current();
            inputs.set(index, input);
        }
        return input;
    }

    /** The live list. A phi's follows the order of its block's predecessors. */
    public List<Node> inputs() {
        for (int i = 0; i < inputs.size(); i++) {
            input(i);
        }
        return inputs;
    }

    /** Whether it must run even if nothing uses its value. */
    public boolean hasEffect() {
        return switch (op) {
            case LOAD -> detail(Access.class).isVolatile();
            case GET -> false;
            case CALL -> !calls(Callee.Trait.WRITES_NOTHING);

            default -> !op.isPure();
        };
    }

    /** Whether it is a load or a store of ordinary memory, which C may write as any other. */
    public boolean isPlainAccess() {
        return Access.PLAIN.equals(detail);
    }

    /** Whether the two are one value, or are computed alike from the same values. */
    public boolean isSameAs(Node other) {
        if (equals(other)) {
            return true;
        }
        boolean alike = op == other.op && type.equals(other.type) && number == other.number;
        return alike && (op == Op.CONSTANT || op == Op.ADDRESS || (op.isCast() && input(0).isSameAs(other.input(0))));
    }

    /** Whether either can stand for the other where paths meet. A value that only looks the same may not be there on every path. */
    public boolean isAvailableAs(Node other) {
        return op.floats() ? isSameAs(other) : equals(other);
    }

    /** Whether the two are the same operation, whatever their inputs. */
    public boolean isLike(Node other) {
        return op == other.op
                && type.equals(other.type)
                && number == other.number
                && inputs.size() == other.inputs.size()
                && Objects.equals(detail, other.detail);
    }

    /** For an address, what is left without a constant that is added. */
    public Node base() {
        return op == Op.ADD && input(1).is(Op.CONSTANT) ? input(0) : this;
    }

    /** That constant. */
    public long offset() {
        return base().equals(this) ? 0 : input(1).number();
    }

    public boolean calls(Callee.Trait trait) {
        return detail instanceof Callee.Routine routine && routine.has(trait);
    }

    /** Every use of this node becomes one of the other. */
    public void replaceWith(Node other) {
        replacement = other;
    }

    public void place(Block where, long machineAddress) {
        block = where;
        address = machineAddress;
    }

    /** What has taken this node's place, if anything has. */
    public Node current() {
        Node at = this;
        while (at.replacement != null) {
            at = at.replacement;
        }
        return at;
    }
}
