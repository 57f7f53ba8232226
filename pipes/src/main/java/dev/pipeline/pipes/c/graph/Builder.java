package dev.pipeline.pipes.c.graph;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.pipes.c.syntax.Exprs;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Adds nodes at the end of a block. It folds as it goes, so a result may be a node that was there before. */
public final class Builder {
    private final Graph graph;
    private final Block block;
    private long address;

    public Builder(Graph graph, Block block) {
        this.graph = graph;
        this.block = block;
    }

    /** Says which machine instruction the next nodes come from. */
    public Builder from(long machineAddress) {
        address = machineAddress;
        return this;
    }

    public Node make(Op op, CType type, Node... inputs) {
        return add(draft(op, type, List.of(inputs)));
    }

    /** A node that is in no block yet. */
    public Node draft(Op op, CType type, List<Node> inputs) {
        Node node = graph.create(op, type, inputs);
        if (!op.floats()) {
            node.place(block, address);
        }
        return node;
    }

    public Node add(Node draft) {
        Node folded = Folding.fold(this, draft);
        if (folded.equals(draft) && !draft.op().floats()) {
            block.nodes().add(draft);
        }
        return folded;
    }

    /** The same operation on other inputs. */
    public Node copy(Node node, List<Node> inputs) {
        return add(draft(node.op(), node.type(), inputs).like(node));
    }

    /** A phi that has no inputs yet. */
    public Node phi(CType type) {
        Node phi = draft(Op.PHI, type, List.of());
        block.phis().add(phi);
        return phi;
    }

    /** Gives the block its exit, in place of any that it had. */
    public Node exit(Op op, List<Node> inputs) {
        Node exit = draft(op, Basic.NONE, inputs);
        block.setExit(exit);
        return exit;
    }

    public Node constant(CType type, long bits) {
        if (type.bits() > Long.SIZE && bits != 0) {
            return make(bits < 0 ? Op.SEXT : Op.ZEXT, type, constant(Basic.U64, bits));
        }
        return draft(Op.CONSTANT, type, List.of()).withNumber(Exprs.signExtended(bits, type.bits()));
    }

    public Node junk(CType type) {
        return draft(Op.JUNK, type, List.of());
    }

    public Node address(long offset) {
        return draft(Op.ADDRESS, Basic.U64, List.of()).withNumber(offset);
    }

    public Node text(String text, CType type) {
        return draft(Op.TEXT, type, List.of()).withDetail(text);
    }

    public Node compare(Comparison predicate, CType type, Node left, Node right) {
        return add(draft(Op.COMPARE, type, List.of(left, right)).withDetail(predicate));
    }

    public Node lane(Node vector, int index) {
        CType type = ((CType.Vector) vector.type()).lane();
        return add(draft(Op.LANE, type, List.of(vector)).withNumber(index));
    }

    public Node field(Node value, Struct struct, int index) {
        Struct.Field field = struct.fields().get(index);
        return add(draft(Op.FIELD, carrierOf(field.type()), List.of(value))
                .withNumber(index)
                .withDetail(field));
    }

    public Node vector(CType.Vector type, IntFunction<Node> lane) {
        return add(draft(
                Op.VECTOR, type, IntStream.range(0, type.lanes()).mapToObj(lane).toList()));
    }

    /** The lowest bits of a value, as another type that is no wider. */
    public Node low(Node value, CType type) {
        if (value.bits() == type.bits()) {
            return make(Op.BITCAST, type, value);
        }
        if (value.type() instanceof CType.Vector && isLongDouble(type)) {
            return function("as_" + type.spelling(), type, make(Op.BITCAST, CType.unsigned(value.bits()), value));
        }
        if (value.type() instanceof CType.Vector) {
            return lane(make(Op.BITCAST, new CType.Vector(type, value.bits() / type.bits()), value), 0);
        }
        return make(Op.BITCAST, type, make(Op.TRUNC, CType.unsigned(type.bits()), bitsOf(value)));
    }

    /** A value as the lowest bits of another type, with zeros above. */
    public Node widened(Node value, CType type) {
        if (value.bits() == type.bits()) {
            return make(Op.BITCAST, type, value);
        }
        if (type instanceof CType.Vector && isLongDouble(value.type())) {
            CType bits = CType.unsigned(type.bits());
            return make(Op.BITCAST, type, function("as_" + bits.spelling(), bits, value));
        }
        if (type instanceof CType.Vector) {
            CType.Vector lanes = new CType.Vector(value.type(), type.bits() / value.bits());
            return make(Op.BITCAST, type, vector(lanes, lane -> lane == 0 ? value : constant(value.type(), 0)));
        }
        return make(Op.BITCAST, type, make(Op.ZEXT, CType.unsigned(type.bits()), bitsOf(value)));
    }

    /** A value in the low bits of another type, which may be wider or narrower. */
    public Node fitted(Node value, CType type) {
        return value.bits() >= type.bits() ? low(value, type) : widened(value, type);
    }

    public Node plus(Node address, long offset) {
        return make(Op.ADD, Basic.U64, address, constant(Basic.U64, offset));
    }

    public Node slot(Slot slot) {
        return draft(Op.SLOT, Basic.U64, List.of()).withDetail(slot);
    }

    public Node load(CType type, Node address) {
        return add(draft(Op.LOAD, type, List.of(address)).withDetail(Access.PLAIN));
    }

    public Node store(Node address, Node value) {
        return add(draft(Op.STORE, Basic.NONE, List.of(address, value)).withDetail(Access.PLAIN));
    }

    /** The type that a value of C's has in the graph. */
    public static CType carrierOf(CType type) {
        return type instanceof CType.Pointer || type instanceof CType.Int
                ? CType.unsigned(Math.max(Byte.SIZE, type.bits()))
                : type;
    }

    public Node get(Register register) {
        return add(draft(Op.GET, register.type(), List.of()).withDetail(register));
    }

    public Node set(Register register, Node value) {
        return add(draft(Op.SET, Basic.NONE, List.of(value)).withDetail(register));
    }

    public Node call(Callee callee, List<Node> arguments) {
        CType type = callee instanceof Callee.Routine routine ? routine.result() : Basic.NONE;
        // In the graph a pointer is a word, and an integer has no sign.
        CType value = type instanceof CType.Pointer
                        || (callee instanceof Callee.Routine routine
                                && routine.source().isPresent())
                ? carrierOf(type)
                : type;
        return add(draft(Op.CALL, value, arguments).withDetail(callee));
    }

    /** Calls a function of the header or the compiler's that has no effect. */
    public Node function(String name, CType type, Node... arguments) {
        List<CType> parameters = Stream.of(arguments).map(Node::type).toList();
        return add(draft(Op.FUNCTION, type, List.of(arguments))
                .withDetail(Callee.Routine.builtin(name, parameters, type)));
    }

    public List<Node> results(Node call, List<CType> types) {
        return IntStream.range(0, types.size())
                .mapToObj(i -> add(draft(Op.RESULT, types.get(i), List.of(call)).withNumber(i)))
                .toList();
    }

    private Node bitsOf(Node value) {
        return make(Op.BITCAST, CType.unsigned(value.bits()), value);
    }

    /** Where one travels in a vector register, it fills that. */
    private static boolean isLongDouble(CType type) {
        return type.isReal() && type.bits() > Long.SIZE;
    }
}
