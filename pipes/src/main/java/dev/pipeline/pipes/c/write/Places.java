package dev.pipeline.pipes.c.write;

import dev.pipeline.containers.c.Marks;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.graph.Access;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.program.Globals;
import dev.pipeline.pipes.c.program.Program;
import dev.pipeline.pipes.c.syntax.Expr;
import dev.pipeline.pipes.c.syntax.Exprs;
import dev.pipeline.pipes.c.syntax.Printer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Writes an address as the field, the element or the variable that lies exactly there, or else as a cast. */
record Places(
        Expressions values,
        Program program,
        Inlining inlining,
        Variables variables,
        Typing typing,
        Needs needs,
        Arithmetic integers) {
    /** A constant offset of more structs than this is no neighbour in an array. */
    private static final int MOST_SKIPPED = 4;

    /** What is added to a base: {@code index * scale + offset}. */
    private record Step(Optional<Node> index, long scale, long offset) {
        Step at(long other) {
            return new Step(index, scale, other);
        }

        boolean isNone() {
            return index.isEmpty() && offset == 0;
        }
    }

    Expr at(Node address, CType type, Access access) {
        Optional<String> named = address.is(Op.CONSTANT) && type.equals(Basic.U64) && !program.isReadable()
                ? program.dialect().wordAt(access.space(), address.number())
                : Optional.empty();
        if (named.isPresent()) {
            return new Expr.Symbol(named.get(), type);
        }
        CType plain = integers.plain(type);
        CType target = access.space() != 0
                ? new CType.Spaced(program.dialect().qualifier(access.space()), plain)
                : access.isAligned() || (program.isReadable() && access.isVolatile() && !address.is(Op.SLOT))
                        ? new CType.Aligned(plain)
                        : plain;
        Optional<Expr> typed = target.equals(plain)
                ? find(inlining.isInlined(address) ? terms(address) : List.of(address), type)
                : Optional.empty();
        return typed.or(() -> target.equals(plain) && program.isReadable() && inlining.isInlined(address)
                        ? inArrayOf(plain, terms(address))
                        : Optional.empty())
                .orElseGet(() -> {
                    needs.whole(type);
                    return Exprs.read(Exprs.cast(values.of(address), new CType.Pointer(target)));
                });
    }

    /** An index that steps by the size of what is accessed makes an array of the rest, whatever type that has. */
    private Optional<Expr> inArrayOf(CType element, List<Node> terms) {
        long size = program.types().sizeOf(element);
        List<Node> variable =
                terms.stream().filter(term -> !term.is(Op.CONSTANT)).toList();
        long offset = offsetOf(terms);
        if (variable.size() != 2 || !element.isScalar() || offset % size != 0 || offset != (int) offset) {
            return Optional.empty();
        }
        Step first = stepOf(Optional.of(variable.get(0)), offset);
        Step second = stepOf(Optional.of(variable.get(1)), offset);
        boolean isFirstBase = size == 1 ? values.typeOf(variable.get(1)) instanceof CType.Int : second.scale == size;
        Step step = isFirstBase ? second : first;
        return step.scale == size
                ? Optional.of(indexed(
                        Exprs.cast(values.of(variable.get(isFirstBase ? 0 : 1)), new CType.Pointer(element)),
                        step.index,
                        1,
                        offset / size,
                        element))
                : Optional.empty();
    }

    /** Compilers read the low end of a field where the source converted all of it. */
    Expr read(Node address, CType type, Access access) {
        Expr place = at(address, type, access);
        boolean isCast = place instanceof Expr.Unary read && read.operand() instanceof Expr.Cast;
        for (int bits = 2 * type.bits();
                program.isReadable()
                        && isCast
                        && access.equals(Access.PLAIN)
                        && type instanceof CType.Int
                        && bits <= Long.SIZE;
                bits *= 2) {
            Optional<Expr> whole = find(
                            inlining.isInlined(address) ? terms(address) : List.of(address), CType.unsigned(bits))
                    .filter(Expr.Member.class::isInstance);
            if (whole.isPresent()) {
                return integers.resize(Op.TRUNC, whole.get(), CType.unsigned(bits), type);
            }
        }
        return place;
    }

    /** The value of a slot's address or of a sum, where it is that of something with a type. */
    Optional<Expr> addressOf(Node address) {
        return find(terms(address), Basic.NONE).map(Places::pointerTo);
    }

    /** A pointer to a struct as one to the field that it starts with, if that is what is wanted. */
    Expr firstPartOf(Expr pointer, CType wanted) {
        if (!(pointer.type() instanceof CType.Pointer own)
                || own.target().equals(wanted)
                || wanted.equals(Basic.NONE)
                || !(own.target() instanceof CType.Tagged)) {
            return pointer;
        }
        Expr owner =
                pointer instanceof Expr.Unary address && address.operator().equals("&") ? address.operand() : pointer;
        return typing.structOf(own.target()).stream()
                .flatMap(struct -> struct.fieldsAt(0).stream())
                .filter(field -> field.offset() == 0)
                .map(field -> firstPartOf(pointerTo(new Expr.Member(owner, field.name(), field.type())), wanted))
                .filter(part -> Exprs.decayed(part.type()).equals(new CType.Pointer(wanted)))
                .findFirst()
                .map(part -> {
                    needs.whole(own.target());
                    return part;
                })
                .orElse(pointer);
    }

    /** An address of the program in readable C: a function, a string, or a place in a global. */
    Expr original(Node node) {
        long address = node.number();
        Optional<Callee.Routine> function = program.mention(address)
                .map(unused -> program.signatureOf(address).routine());
        if (function.isPresent()) {
            needs.add(function.get().declarations());
            return new Expr.Symbol(
                    Marks.original(function.get().name(), address),
                    new CType.Pointer(function.get().source().orElseThrow().type()));
        }
        Optional<byte[]> text = typing.stringAt(address, inlining.usersOf(node));
        if (text.isPresent()) {
            return new Expr.Symbol(Marks.original(Printer.quoted(text.get()), address), Basic.STRING);
        }
        Optional<String> wide = program.wideStringAt(address);
        if (wide.isPresent()) {
            return new Expr.Symbol(
                    Marks.original(Printer.quotedWide(wide.get()), address), new CType.Pointer(Basic.U16));
        }
        Globals.Global global = new Globals(program).at(address);
        Expr whole = needs.global(global);
        return within(() -> whole, global.type(), new Step(Optional.empty(), 1, address - global.address()), Basic.NONE)
                .map(Places::pointerTo)
                .orElseGet(() ->
                        integers.binary(Op.ADD, pointerTo(whole), Exprs.number(address - global.address()), Basic.U64));
    }

    private static Expr pointerTo(Expr place) {
        if (place.type() instanceof CType.Array) {
            return place;
        }
        if (place instanceof Expr.Unary read) {
            return read.operand();
        }
        if (place instanceof Expr.Index element
                && (element.owner().type() instanceof CType.Pointer
                        || (element.owner().type() instanceof CType.Array array
                                && array.element().equals(Basic.CHAR)))) {
            CType type = Exprs.decayed(element.owner().type());
            return element.index() instanceof Expr.Literal literal && literal.value() < 0
                    ? new Expr.Binary("-", element.owner(), Exprs.number(-literal.value()), type)
                    : new Expr.Binary("+", element.owner(), element.index(), type);
        }
        return new Expr.Unary("&", place, new CType.Pointer(place.type()));
    }

    private List<Node> terms(Node sum) {
        if (!sum.is(Op.ADD)) {
            return List.of(sum);
        }
        return sum.inputs().stream()
                .flatMap(input -> inlining.isInlined(input) ? terms(input).stream() : Stream.of(input))
                .toList();
    }

    /** @param wanted the type of the access, or none for any */
    private Optional<Expr> find(List<Node> terms, CType wanted) {
        Optional<Node> base = terms.stream()
                .filter(term -> isBase(term, wanted))
                .min(Comparator.comparing(term -> !term.op().floats() || term.is(Op.PARAMETER)
                        ? values.typeOf(term).equals(Basic.ADDRESS) ? 2 : 1
                        : term.is(Op.CONSTANT) ? 1 : 0));
        if (base.isEmpty()) {
            return Optional.empty();
        }
        List<Node> rest = new ArrayList<>(terms);
        rest.remove(base.get());
        long offset = offsetOf(rest);
        rest.removeIf(term -> term.is(Op.CONSTANT));
        if (rest.size() > 1) {
            return program.isReadable() ? withManyIndexes(base.get(), rest, offset, wanted) : Optional.empty();
        }
        return find(base.get(), stepOf(rest.stream().findFirst(), offset), wanted);
    }

    private static long offsetOf(List<Node> terms) {
        return terms.stream()
                .filter(term -> term.is(Op.CONSTANT))
                .mapToLong(Node::number)
                .sum();
    }

    private Step stepOf(Optional<Node> index, long offset) {
        Optional<Node> product = index.filter(term -> inlining.isInlined(term)
                && (term.is(Op.MUL) || term.is(Op.SHL))
                && term.input(1).is(Op.CONSTANT));
        long scale = product.map(term -> term.is(Op.MUL)
                        ? term.input(1).number()
                        : 1L << term.input(1).number())
                .orElse(1L);
        return new Step(product.map(term -> term.input(0)).or(() -> index), scale, offset);
    }

    /** Only bytes need no division of the indexes. */
    private Optional<Expr> withManyIndexes(Node base, List<Node> indexes, long offset, CType wanted) {
        if (wanted.bits() != Byte.SIZE
                || (base.op().floats() && !base.is(Op.PARAMETER))
                || !(values.typeOf(base) instanceof CType.Pointer pointer)
                || pointer.target().bits() != Byte.SIZE) {
            return Optional.empty();
        }
        Expr sum = indexes.stream()
                .map(values::of)
                .map(Exprs::arithmetic)
                .reduce((some, more) -> integers.binary(Op.ADD, some, more, Basic.U64))
                .orElseThrow();
        return Optional.of(new Expr.Index(
                Exprs.cast(values.of(base), pointer),
                offset == 0 ? sum : integers.binary(Op.ADD, sum, Exprs.number(offset), Basic.U64),
                pointer.target()));
    }

    private boolean isBase(Node term, CType wanted) {
        boolean isGlobal = program.addressIn(term).isPresent()
                && (!wanted.equals(Basic.NONE) || (program.isReadable() && term.is(Op.ADDRESS)));
        return isGlobal || term.is(Op.SLOT) || values.typeOf(term) instanceof CType.Pointer;
    }

    private Optional<Expr> find(Node base, Step step, CType wanted) {
        if (base.is(Op.SLOT)) {
            Expr slot = variables.ofSlot(base);
            needs.whole(slot.type());
            return within(() -> slot, slot.type(), step, wanted);
        }
        if (program.addressIn(base).isPresent()) {
            return program.isReadable()
                    ? global(base.number() + step.offset, step, wanted)
                    : exactGlobal(base.number() + step.offset, step, wanted);
        }
        CType.Pointer type = (CType.Pointer) values.typeOf(base);
        Supplier<Expr> pointer = () -> Exprs.decayed(values.of(base).type()).equals(type) && program.isReadable()
                ? values.of(base)
                : Exprs.cast(values.of(base), type);
        return member(pointer, type.target(), step, wanted).or(() -> element(pointer, type.target(), step, wanted));
    }

    private Optional<Expr> global(long address, Step step, CType wanted) {
        Globals globals = new Globals(program);
        Globals.Global global = globals.at(address);
        if (step.index.isPresent()
                && step.scale == 1
                && wanted.bits() <= Byte.SIZE
                && typing.stringAt(address, List.of())
                        .filter(text -> text.length > MOST_SKIPPED)
                        .isPresent()) {
            return element(
                    () -> new Expr.Symbol(
                            Marks.original(
                                    Printer.quoted(program.stringAt(address).orElseThrow()), address),
                            Basic.STRING),
                    Basic.CHAR,
                    step.at(0),
                    wanted);
        }
        Optional<Expr> own =
                within(() -> needs.global(global), global.type(), step.at(address - global.address()), wanted);
        if (own.isPresent()
                || wanted.bits() == 0
                || global.slot().isPresent()
                || (global.type() instanceof CType.Tagged && step.index.isEmpty())) {
            return own;
        }
        long stride = step.index.isEmpty() ? 0 : step.scale;
        if (stride < 0 || stride > Short.MAX_VALUE || (stride != 0 && stride < wanted.bits() / Byte.SIZE)) {
            return Optional.empty();
        }
        Globals.Global view = globals.viewAt(address, integers.plain(wanted), stride);
        return within(() -> needs.global(view), view.type(), step.at(0), wanted);
    }

    private Optional<Expr> exactGlobal(long address, Step step, CType wanted) {
        String digits = Addresses.digits(address);
        Optional<String> symbol = program.variableAt(address).map(name -> name + "__");
        String prefix = symbol.orElse("") + wanted.spelling();
        Optional<CType> known = typing.ofGlobal(address).filter(type -> step.index.isEmpty() && fits(type, wanted));
        if (known.isPresent()) {
            return Optional.of(needs.global(symbol.orElse("data_") + digits, known.get(), address));
        }
        if (step.index.isEmpty()) {
            return Optional.of(needs.global(prefix + "_" + digits, wanted, address));
        }
        return element(
                () -> needs.global(prefix + "s_" + digits, new CType.Array(wanted, 0), address),
                wanted,
                step.at(0),
                wanted);
    }

    private Optional<Expr> within(Supplier<Expr> object, CType type, Step step, CType wanted) {
        if (step.isNone() && fits(type, wanted)) {
            return Optional.of(object.get());
        }
        return type instanceof CType.Array array
                ? element(object, array.element(), step, wanted)
                : member(object, type, step, wanted);
    }

    /** @param owner a struct, or a pointer to one */
    private Optional<Expr> member(Supplier<Expr> owner, CType type, Step step, CType wanted) {
        if (step.index.isPresent()
                && step.scale == program.types().sizeOf(type)
                && wanted.equals(Basic.NONE)
                && step.offset == 0) {
            return Optional.empty();
        }
        return typing.structOf(type).stream()
                .flatMap(struct -> struct.fieldsAt(step.offset).stream())
                .flatMap(field -> within(
                        () -> {
                            needs.whole(type);
                            Expr whole = owner.get();
                            return new Expr.Member(
                                    whole instanceof Expr.Unary read
                                                    && read.operator().equals("*")
                                                    && whole.type() instanceof CType.Tagged
                                            ? read.operand()
                                            : whole instanceof Expr.Unary address
                                                            && address.operator()
                                                                    .equals("&")
                                                    ? address.operand()
                                                    : whole,
                                    field.name(),
                                    field.type());
                        },
                        field.type(),
                        step.at(step.offset - field.offset()),
                        wanted)
                        .stream())
                .findFirst();
    }

    /** @param first an array, or a pointer to its first element */
    private Optional<Expr> element(Supplier<Expr> first, CType type, Step step, CType wanted) {
        long size = program.types().sizeOf(type);
        if (size == 0 || (type.bits() > 0 && Long.bitCount(type.bits()) != 1) || step.offset != (int) step.offset) {
            return Optional.empty();
        }
        long skipped = Math.floorDiv(step.offset, size);
        boolean takesIndex = step.index.isPresent()
                && step.scale != 0
                && step.scale % size == 0
                && (step.scale == size || program.isReadable());
        if (type instanceof CType.Tagged
                && !takesIndex
                && Math.abs(skipped) > MOST_SKIPPED
                && !(first.get().type() instanceof CType.Array)) {
            return Optional.empty();
        }
        Step inside =
                new Step(takesIndex ? Optional.empty() : step.index, step.scale, Math.floorMod(step.offset, size));
        return within(
                () -> {
                    needs.whole(type);
                    return indexed(
                            first.get(), takesIndex ? step.index : Optional.empty(), step.scale / size, skipped, type);
                },
                type,
                inside,
                wanted);
    }

    private Expr indexed(Expr first, Optional<Node> variable, long factor, long constant, CType type) {
        if (variable.isEmpty()) {
            boolean isPlain = constant == 0 && first.type() instanceof CType.Pointer;
            return isPlain ? Exprs.read(first) : new Expr.Index(first, Exprs.number(constant), type);
        }
        Expr plain = Exprs.arithmetic(values.of(variable.get()));
        Expr index = factor == 1 ? plain : integers.binary(Op.MUL, plain, Exprs.number(factor), Basic.U64);
        // A compiler widens an index before it adds, since the sum of the source could not overflow.
        if (program.isReadable()
                && factor == 1
                && constant != 0
                && Math.abs(constant) <= MOST_SKIPPED
                && Exprs.widenedImplicitly(plain).type().equals(Basic.I32)
                && variable.get().is(Op.SEXT)) {
            return new Expr.Index(
                    first,
                    integers.binary(Op.ADD, Exprs.widenedImplicitly(plain), Exprs.number(constant), Basic.U32),
                    type);
        }
        return new Expr.Index(
                first,
                constant == 0
                        ? Exprs.widenedImplicitly(index)
                        : integers.binary(Op.ADD, index, Exprs.number(constant), Basic.U64),
                type);
    }

    private static boolean fits(CType own, CType wanted) {
        return wanted.equals(Basic.NONE) || Builder.carrierOf(own).equals(wanted);
    }
}
