package dev.pipeline.pipes.c.write;

import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.program.Program;
import java.util.List;
import java.util.NavigableMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Finds what a local pointer points to from its own accesses, where the type that came with its value does not fit
 * them. The analysis of the whole program has no type for a pointer into the middle of an object.
 */
record Pointees(Program program, Inlining uses, Function<Node, CType> typeOf) {
    private static final int MOST_OFFSET = 4096;

    /** How many elements of an array code reaches from a pointer to one of them, without an index. */
    private static final int NEIGHBOURS = 2;

    /** The given type, unless another spares more casts than it costs. */
    CType improve(CType.Pointer given, List<Node> web) {
        boolean isDeclared = !given.target().alias().isEmpty()
                || (given.target() instanceof CType.Tagged tagged && !Struct.isNamedByPlace(tagged.tag()));
        List<Struct.Field> accessed =
                web.stream().flatMap(this::accessesThrough).toList();
        long misses =
                accessed.stream().filter(field -> !fits(given.target(), field)).count();
        long handedOn = given.equals(Basic.ADDRESS)
                ? 0
                : 1
                        + web.stream()
                                .flatMap(value -> uses.usersOf(value).stream())
                                .filter(user -> user.is(Op.CALL))
                                .count();
        if (isDeclared || misses <= handedOn || accessed.size() < 2) {
            return given;
        }
        NavigableMap<Long, Struct.Field> fields = Struct.apart(
                accessed.stream().filter(field -> field.offset() >= 0).toList());
        CType first = accessed.get(0).type();
        if (accessed.stream()
                .allMatch(field -> field.type().equals(first)
                        && fits(first, field)
                        && Math.abs(field.offset()) <= 2 * field.size())) {
            return new CType.Pointer(first);
        }
        if (fields.size() < 2) {
            return given;
        }
        long end = fields.lastEntry().getValue().end();
        long step = web.stream()
                .filter(value -> web.contains(value.base()))
                .mapToLong(value -> Math.abs(value.offset()))
                .filter(size -> size >= end && size <= MOST_OFFSET)
                .min()
                .orElse(end);
        // Patches and models name the struct, so its tag comes from the machine code, which no edit changes.
        long place = web.stream()
                .flatMap(value -> uses.usersOf(value).stream())
                .mapToLong(Node::address)
                .filter(address -> address != 0)
                .min()
                .orElse(0);
        Struct struct = new Struct(
                "local_" + Addresses.digits(program.entry()) + "_p" + Addresses.digits(place),
                step,
                List.copyOf(fields.values()));
        return program.types().made().stream()
                        .anyMatch(other -> other.name().equals(struct.name()) && !other.equals(struct))
                ? given
                : new CType.Pointer(program.types().defineLocal(struct));
    }

    private boolean fits(CType target, Struct.Field field) {
        long size = program.types().sizeOf(target);
        return target.isScalar()
                ? size == field.size() && field.offset() % field.size() == 0
                : size > 0
                        && Math.abs(Math.floorDiv(field.offset(), size)) <= NEIGHBOURS
                        && program.types()
                                .scalarAt(target, Math.floorMod(field.offset(), size), field.size())
                                .isPresent();
    }

    private Stream<Struct.Field> accessesThrough(Node pointer) {
        return Stream.concat(
                        Stream.of(pointer),
                        uses.usersOf(pointer).stream().filter(sum -> sum.base().equals(pointer) && uses.isInlined(sum)))
                .filter(address -> address.equals(pointer) || Math.abs(address.offset()) < MOST_OFFSET)
                .flatMap(address -> uses.usersOf(address).stream()
                        .filter(user -> (user.is(Op.LOAD) || user.is(Op.STORE))
                                && user.input(0).equals(address)
                                && user.isPlainAccess())
                        .map(access -> access.is(Op.LOAD) ? access : access.input(1))
                        .filter(value ->
                                value.type().isScalar() && value.bits() >= Byte.SIZE && value.bits() <= Long.SIZE)
                        .map(value -> new Struct.Field(
                                address.equals(pointer) ? 0 : address.offset(),
                                value.bits() / Byte.SIZE,
                                typeOf.apply(value))));
    }
}
