package dev.pipeline.pipes.c.write;

import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Origin;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.containers.types.Types;
import dev.pipeline.pipes.c.graph.Access;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.graph.Slot;
import dev.pipeline.pipes.c.program.CTypes;
import dev.pipeline.pipes.c.program.Globals;
import dev.pipeline.pipes.c.program.Program;
import dev.pipeline.pipes.c.syntax.Exprs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Which of a function's words are pointers, and to what, and which of its numbers have a sign. A wrong answer costs a cast, and changes no behaviour. */
final class Typing {
    private final Program program;
    private final Types types;
    private final Inlining uses;
    private final Signs signs;
    private final CType result;
    /** What a value is by where it comes from. */
    private final Map<Node, CType> known = new HashMap<>();

    /** @param types none for a helper */
    Typing(Graph graph, Callee.Routine own, Types types, Inlining uses, Program program) {
        this.types = types;
        this.program = program;
        this.uses = uses;
        signs = new Signs(uses);
        result = own.result();
        graph.parameters().forEach(parameter -> note(parameter, own.parameters().get((int) parameter.number())));
        List<Node> words = graph.nodes().stream()
                .filter(node -> node.type() instanceof CType.Int)
                .toList();
        // The second round is for what comes in by a back edge.
        for (int round = 0; round < 2; round++) {
            words.forEach(node -> note(node, infer(node)));
        }
    }

    CType of(Node value) {
        if (program.isReadable() && value.op().floats() && !value.is(Op.PARAMETER)) {
            return ofFloating(value);
        }
        return known.getOrDefault(value, value.type());
    }

    /** For a variable that holds these values.
     *
     * @param written the type of the expression that gives one of them */
    CType ofVariable(List<Node> web, CType written) {
        CType type = web.get(0).type();
        List<CType> given = Stream.concat(web.stream().map(this::of), Stream.of(Exprs.decayed(written)))
                .toList();
        if (!program.isReadable() || !(type instanceof CType.Int) || type.bits() == 1 || type.bits() > Long.SIZE) {
            return given.stream()
                    .filter(CType.Pointer.class::isInstance)
                    .findFirst()
                    .orElse(type);
        }
        List<CType> wanted = web.stream()
                .flatMap(value -> uses.usersOf(value).stream().map(user -> wantedBy(user, value)))
                .toList();
        List<CType> pointers = Stream.concat(
                        Stream.of(Exprs.decayed(written)), Stream.concat(given.stream(), wanted.stream()))
                .filter(each -> each instanceof CType.Pointer && type.bits() == Long.SIZE)
                .toList();
        if (!pointers.isEmpty() && !isMostlyNumber(web, wanted, written)) {
            return new Pointees(program, uses, this::inMemory)
                    .improve(
                            (CType.Pointer) pointers.stream()
                                    .filter(each -> !each.equals(Basic.ADDRESS))
                                    .findFirst()
                                    .orElse(Basic.ADDRESS),
                            web);
        }
        Optional<CType> named = given.stream()
                .filter(each -> each instanceof CType.Int
                        && each.bits() == type.bits()
                        && !each.alias().isEmpty())
                .findFirst();
        int votes = signs.of(web);
        if (named.filter(each -> votes == 0 || each.signed() == votes > 0).isPresent()) {
            return named.get();
        }
        if (type.bits() == Byte.SIZE && written.equals(Basic.BOOL) && web.size() == 1) {
            return written;
        }
        return withSign(
                type,
                votes != 0
                        ? votes > 0
                        : type.bits() == Long.SIZE || written.signed() || (written.equals(type) && web.size() > 1));
    }

    /** The type of the place that a value is loaded from or stored to, where nothing else tells. */
    private CType inMemory(Node value) {
        CType own = of(value);
        return own instanceof CType.Int && own.alias().isEmpty()
                ? new CType.Int(value.bits(), value.bits() == Long.SIZE || signs.of(List.of(value)) >= 0)
                : own;
    }

    /** A word from a union, or one that a wrong merge has reached, may come as a pointer and be used as a number. */
    private boolean isMostlyNumber(List<Node> web, List<CType> wanted, CType written) {
        long asNumber = web.stream()
                .flatMap(value -> uses.usersOf(value).stream().filter(user -> switch (user.op()) {
                    case MUL, DIV, REM, UDIV, UREM, SHL, LSHR, ASHR, XOR, NEGATE, CONVERT, TRUNC, BITCAST -> true;
                    case AND, OR -> user.input(1).number() >= 0;
                    case ADD -> isIndexIn(user, value);
                    case COMPARE ->
                        signs.voteOf(user) > 0
                                || (user.input(1).is(Op.CONSTANT)
                                        && !user.input(1).isConstant(0));
                    default -> wantedBy(user, value) instanceof CType.Int;
                }))
                .count();
        long madeAsNumber = web.stream()
                .filter(value -> value.op().isCast() || value.is(Op.MUL) || value.is(Op.SHL) || value.is(Op.OR))
                .count();
        return asNumber + madeAsNumber
                > wanted.stream().filter(CType.Pointer.class::isInstance).count()
                        + (Exprs.decayed(written) instanceof CType.Pointer ? 1 : 0)
                        + addressesIn(web);
    }

    /** Whether the other operand of a sum points to something, and this one does not. */
    private boolean isIndexIn(Node sum, Node value) {
        Node other = sum.input(sum.input(0).equals(value) ? 1 : 0);
        return worth(of(other)) > worth(of(value)) && of(other) instanceof CType.Pointer;
    }

    private long addressesIn(List<Node> web) {
        return web.stream()
                .filter(value -> value.is(Op.PHI))
                .flatMap(phi -> phi.inputs().stream())
                .filter(input -> input.is(Op.ADDRESS))
                .count();
    }

    /** For one whose width is all that the prototype knows. */
    CType ofParameter(List<Node> web, CType inferred) {
        return inferred instanceof CType.Int && inferred.bits() <= Long.SIZE
                ? withSign(inferred, signs.of(web) >= 0)
                : inferred;
    }

    CType ofSlot(Slot slot) {
        if (!slot.type().equals(Basic.NONE)) {
            return slot.type();
        }
        CType element = slot.role() == Slot.Role.ARGUMENTS ? Basic.U64 : program.isReadable() ? Basic.CHAR : Basic.U8;
        int size = element.bits() / Byte.SIZE;
        return types.frame()
                .filter(frame -> slot.role() == Slot.Role.FRAME
                        && frame.size() == slot.size()
                        && !frame.fields().isEmpty())
                .<CType>map(frame -> new CType.Tagged(frame.name()))
                .orElse(new CType.Array(element, Math.max(1, (slot.size() + size - 1) / size)));
    }

    Optional<Struct> structOf(CType type) {
        return program.isReadable()
                ? program.types().structOf(type)
                : program.types().flatStructOf(type);
    }

    Optional<CType> ofGlobal(long address) {
        return types.targetOf(Origin.global(address)).map(CTypes::erased).filter(CType::isScalar);
    }

    /** Unless something says that the bytes at the address are no text. */
    Optional<byte[]> stringAt(long address, List<Node> users) {
        CType type = new Globals(program).at(address).type();
        boolean mayBeText = type.equals(Basic.NONE)
                || ((type instanceof CType.Array array ? array.element() : type).bits() == Byte.SIZE
                        && program.ask(Model.GLOBAL, address).isEmpty());
        // What a multiple is added to is a table, of which the string is only the first row.
        boolean isTable = users.stream()
                .anyMatch(user ->
                        user.is(Op.ADD) && user.inputs().stream().anyMatch(step -> step.is(Op.MUL) || step.is(Op.SHL)));
        return program.stringAt(address)
                .filter(text -> mayBeText
                        && !isTable
                        && (text.length > 0
                                || (isAmongText(address)
                                        && users.stream()
                                                .noneMatch(user -> user.is(Op.ADD)
                                                        || user.inputs().stream()
                                                                .anyMatch(input -> input.number() == address
                                                                        && wantedBy(user, input)
                                                                                instanceof CType.Pointer pointer
                                                                        && !pointer.equals(Basic.STRING))))));
    }

    /** A zero alone is a string only beside others. Elsewhere it is an entry of a table. */
    private boolean isAmongText(long address) {
        byte[] around = program.bytesAt(address - 1, 3);
        return around.length < 3
                || around[0] >= ' '
                || around[0] == '\n'
                || around[2] >= ' '
                || (around[0] == 0 && program.constantAt(address - 2, 1).orElse(0) >= ' ');
    }

    /** Whether a number that lies among the program's addresses is used as one. */
    boolean isAddress(Node number) {
        return uses.usersOf(number).stream()
                .noneMatch(user -> user.op().isBitwise()
                        || user.is(Op.MUL)
                        || (wantedBy(user, number) instanceof CType.Int type
                                && !type.alias().isEmpty()));
    }

    private CType withSign(CType type, boolean isSigned) {
        return !isSigned && type.bits() == Long.SIZE ? Basic.U64.named("size_t") : new CType.Int(type.bits(), isSigned);
    }

    /** What a use takes a value for. */
    private CType wantedBy(Node user, Node value) {
        int place = user.inputs().indexOf(value);
        return switch (user.op()) {
            case CALL ->
                user.findDetail(Callee.Routine.class)
                        .filter(routine -> routine.source()
                                .filter(source -> !routine.has(Callee.Trait.GUESSES_WORDS)
                                        || place < source.type().parameters().size())
                                .isPresent())
                        .map(routine -> routine.parameters().get(place))
                        .orElse(Basic.NONE);
            case RETURN -> result;
            case LOAD ->
                new CType.Pointer(
                        user.type().isScalar() && user.detail(Access.class).space() == 0
                                ? user.bits() == Short.SIZE
                                        ? inMemory(user)
                                        : user.type().toSigned()
                                : Basic.NONE);
            case STORE ->
                place == 0
                        ? new CType.Pointer(
                                user.input(1).type().isScalar()
                                                && user.detail(Access.class).space() == 0
                                        ? user.input(1).type().toSigned()
                                        : Basic.NONE)
                        : typeAt(user.input(0), value.bits());
            case ADD ->
                user.base().equals(value)
                                && uses.usersOf(user).stream()
                                        .anyMatch(next -> (next.is(Op.LOAD) || next.is(Op.STORE))
                                                && next.input(0).equals(user))
                                && Math.abs(user.offset()) < Short.MAX_VALUE
                        ? Basic.ADDRESS
                        : Basic.NONE;
            default -> Basic.NONE;
        };
    }

    private CType ofFloating(Node value) {
        if (value.is(Op.SLOT)) {
            return pointerInto(ofSlot(value.detail(Slot.class)));
        }
        if (value.is(Op.TEXT)) {
            return value.findDetail(Callee.Routine.class)
                    .<CType>map(variable -> new CType.Pointer(variable.result()))
                    .orElse(value.type().equals(Basic.U64) ? Basic.STRING : value.type());
        }
        if (program.addressIn(value).isEmpty()
                || (value.is(Op.CONSTANT) && !program.layout().isReadOnly(value.number()))) {
            return value.type();
        }
        if (program.mention(value.number()).isPresent()) {
            return new CType.Pointer(Basic.CODE);
        }
        if (program.wideStringAt(value.number()).isPresent()) {
            return new CType.Pointer(Basic.U16);
        }
        Globals.Global global = new Globals(program).at(value.number());
        return stringAt(value.number(), List.of()).isPresent()
                ? Basic.STRING
                : global.address() == value.number() ? pointerInto(global.type()) : Basic.ADDRESS;
    }

    private static CType pointerInto(CType object) {
        return object instanceof CType.Array ? Exprs.decayed(object) : new CType.Pointer(object);
    }

    private CType infer(Node node) {
        return switch (node.op()) {
            case LOAD ->
                better(
                        program.isReadable() ? typeAt(node.input(0), node.bits()) : Basic.NONE,
                        from(Origin.Sort.LOAD, node));
            case CALL ->
                better(
                        node.findDetail(Callee.Routine.class)
                                .filter(routine -> !routine.has(Callee.Trait.UNKNOWN_RESULTS))
                                .map(Callee.Routine::result)
                                .orElse(Basic.NONE),
                        from(Origin.Sort.CALL, node));
            case PHI, SELECT ->
                node.inputs().stream()
                        .skip(node.is(Op.SELECT) ? 1 : 0)
                        .map(this::of)
                        .reduce(Basic.NONE, Typing::better);
            case ADD ->
                node.inputs().stream()
                        .map(this::of)
                        .filter(CType.Pointer.class::isInstance)
                        .map(type -> keepsType(node, ((CType.Pointer) type).target())
                                ? type
                                : program.isReadable() ? fieldOf(node, type) : Basic.NONE)
                        .reduce(Basic.NONE, Typing::better);
            case SUB ->
                program.isReadable()
                                && of(node.input(0)) instanceof CType.Pointer pointer
                                && !(of(node.input(1)) instanceof CType.Pointer)
                        ? (pointer.target().bits() == Byte.SIZE ? pointer : Basic.ADDRESS)
                        : Basic.NONE;
            default -> Basic.NONE;
        };
    }

    /** A pointer to something says more than one to nothing, that more than a named number, and that more than a plain one. */
    private static CType better(CType first, CType second) {
        return worth(second) > worth(first) ? second : first;
    }

    private static int worth(CType type) {
        return type instanceof CType.Pointer
                ? (type.equals(Basic.ADDRESS) ? 2 : 4)
                : type.alias().isEmpty() ? 0 : 3;
    }

    private CType fieldOf(Node sum, CType base) {
        return structOf(((CType.Pointer) base).target())
                .filter(unused -> !sum.base().equals(sum))
                .flatMap(struct -> struct.fieldsAt(sum.offset()).stream()
                        .filter(field -> field.offset() == sum.offset())
                        .findFirst())
                .map(field -> pointerInto(field.type()))
                .orElse(Basic.ADDRESS);
    }

    private CType typeAt(Node address, int bits) {
        Node base = address.base();
        Node object = base.is(Op.ADD) ? base.input(of(base.input(0)) instanceof CType.Pointer ? 0 : 1) : base;
        Optional<Globals.Global> global = Optional.of(object)
                .filter(each -> program.addressIn(each).isPresent())
                .map(each -> new Globals(program).at(each.number() + address.offset()));
        CType type = global.map(Globals.Global::type)
                .orElse(of(object) instanceof CType.Pointer pointer ? pointer.target() : Basic.NONE);
        return program.types()
                .scalarAt(
                        type,
                        address.offset()
                                + global.map(each -> object.number() - each.address())
                                        .orElse(0L),
                        bits / Byte.SIZE)
                .orElse(Basic.NONE);
    }

    private boolean keepsType(Node sum, CType element) {
        long size = program.types().sizeOf(element);
        return element.bits() > 0
                || (size > 0 && sum.inputs().stream().anyMatch(step -> Math.abs(unitOf(step)) == size));
    }

    /** What a value is a multiple of by the way it is computed. */
    private static long unitOf(Node step) {
        if ((step.is(Op.MUL) || step.is(Op.SHL)) && step.input(1).is(Op.CONSTANT)) {
            return step.is(Op.MUL)
                    ? step.input(1).number()
                    : 1L << step.input(1).number();
        }
        return step.is(Op.CONSTANT) ? step.number() : 0;
    }

    private CType from(Origin.Sort sort, Node node) {
        return types.targetOf(new Origin(sort, node.address()))
                .<CType>map(CType.Pointer::new)
                .map(type -> program.isReadable() ? type : CTypes.erased(type))
                .orElse(Basic.NONE);
    }

    private void note(Node node, CType type) {
        if (type.bits() == node.bits() && worth(type) > 0) {
            known.merge(node, type, Typing::better);
        }
    }
}
