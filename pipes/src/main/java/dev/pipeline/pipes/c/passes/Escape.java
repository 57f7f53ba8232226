package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.TypeTable;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A use of an address in a frame other than a load or a store, and how much of the frame it may lead to.
 *
 * @param bytes the fewest that it does
 * @param type what the use takes for being there, or none
 */
record Escape(long offset, Node user, Reach reach, long bytes, CType type) {
    /** The names that the C library gives to parameters that point to several objects, or to one of a size that varies. */
    private static final Pattern SEVERAL = Pattern.compile(
            ".*[^us]s|list|loadavg|tvp|iov.*|argv|envp|pmatch|array|buffer|addr|sa|.*vec|.*subi|seed.*|param|cpuset");

    private static final int MOST_STEPS = 3;

    /** How far it goes. */
    enum Reach {
        /** No further than the type or the count says. */
        SIZED,
        /** To the end of a string. */
        TEXT,
        /** Anywhere above it. */
        UPWARDS,
        /** Anywhere above it, and it may itself lie a little below the array that is meant. */
        INDEXED,
        /** Anywhere around it: it is compared, or a pointer moves down from it. */
        AROUND
    }

    static Escape of(long offset, Node user, int place, List<List<Node>> users, TypeTable types) {
        Optional<Callee.Routine> routine = user.findDetail(Callee.Routine.class)
                .filter(each -> each.source().isPresent());
        if (user.is(Op.STORE) && user.input(1).bits() == 0 && place == 0) {
            return new Escape(
                    offset,
                    user,
                    Reach.SIZED,
                    types.sizeOf(user.input(1).type()),
                    user.input(1).type());
        }
        if (routine.isEmpty()) {
            return new Escape(
                    offset,
                    user,
                    user.is(Op.STORE)
                            ? (user.input(0).base().is(Op.SLOT) ? Reach.AROUND : Reach.UPWARDS)
                            : looksDown(user, users, MOST_STEPS) ? Reach.AROUND : Reach.INDEXED,
                    1,
                    Basic.NONE);
        }
        Callee.Source source = routine.get().source().orElseThrow();
        CType target =
                routine.get().parameters().get(place) instanceof CType.Pointer pointer ? pointer.target() : Basic.NONE;
        long size = types.sizeOf(target);
        Long reach = source.reaches().get(place);
        if (reach != null) {
            return new Escape(offset, user, Reach.SIZED, reach, target);
        }
        boolean isLibrary = !source.libraryName().isEmpty();
        if (target.equals(Basic.CHAR) || (isLibrary && target.equals(Basic.NONE))) {
            long count = isLibrary ? countAfter(user, place, source.type()) : 0;
            return new Escape(
                    offset,
                    user,
                    target.equals(Basic.CHAR) || count > 0 ? Reach.TEXT : Reach.UPWARDS,
                    Math.max(1, count),
                    target);
        }
        boolean isOne = isLibrary
                && size > 0
                && !target.alias().equals("wchar_t")
                && !(place < source.names().size()
                        && SEVERAL.matcher(source.names().get(place)).matches());
        return new Escape(offset, user, isOne ? Reach.SIZED : Reach.UPWARDS, isOne ? size : 1, target);
    }

    private static boolean looksDown(Node user, List<List<Node>> users, int steps) {
        boolean passesOn = user.is(Op.PHI) || user.is(Op.SELECT) || user.is(Op.ADD);
        if (user.is(Op.ADD)
                && (user.offset() < 0
                        || user.inputs().stream()
                                .anyMatch(step -> step.is(Op.NEGATE)
                                        || step.is(Op.XOR)
                                        || (step.is(Op.MUL) && step.input(1).number() < 0)))) {
            return true;
        }
        return !passesOn
                || (steps > 0
                        && users.get(user.id()).stream()
                                .anyMatch(next ->
                                        (next.is(Op.PHI) || next.is(Op.SELECT) || next.is(Op.ADD) || next.is(Op.SUB))
                                                && looksDown(next, users, steps - 1)));
    }

    /** The product of the sizes that follow a buffer, if they are all constants. */
    private static long countAfter(Node call, int place, CType.Function type) {
        List<Node> sizes = IntStream.range(place + 1, type.parameters().size())
                .filter(i -> type.parameters().get(i).alias().equals("size_t"))
                .mapToObj(call::input)
                .toList();
        return sizes.isEmpty()
                        || !sizes.stream()
                                .allMatch(size -> size.is(Op.CONSTANT) && size.number() >= 0 && size.number() < 1 << 30)
                ? 0
                : sizes.stream().mapToLong(Node::number).reduce(1, (a, b) -> a * b);
    }
}
