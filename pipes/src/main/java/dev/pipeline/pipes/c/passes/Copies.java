package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.types.Basic;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.program.Program;
import dev.pipeline.pipes.c.program.SourceImports;
import dev.pipeline.pipes.c.syntax.Printer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Finds the calls of {@code memcpy}, {@code memset} and {@code strcpy} that a compiler has written out: a run of stores that cover one range, with nothing between them that could see a part of it. */
final class Copies {
    private static final int VECTOR_BYTES = 16;
    private static final int SHORTEST_TEXT = 5;

    private final Program program;
    private final List<List<Node>> users;
    private final Map<Node, Function<Builder, Node>> calls = new HashMap<>();
    private final Set<Node> spent = new HashSet<>();

    private Copies(Graph graph, Program program) {
        this.program = program;
        users = graph.users();
    }

    /** Two words that were put in a vector only to be stored at once were two assignments. */
    static void splitPairs(Graph graph) {
        graph.rewrite((build, node) -> {
            Node value = node.is(Op.STORE) ? node.input(1) : node;
            Node lanes = value.is(Op.BITCAST) ? value.input(0) : value;
            if (!node.is(Op.STORE)
                    || !node.isPlainAccess()
                    || !lanes.is(Op.VECTOR)
                    || lanes.input(0).bits() < Integer.SIZE
                    || lanes.inputs().size() > 4) {
                return node;
            }
            Node last = node;
            for (int i = 0; i < lanes.inputs().size(); i++) {
                last = build.store(
                        build.plus(node.input(0), (long) i * lanes.input(i).bits() / Byte.SIZE), lanes.input(i));
            }
            return last;
        });
        Simplification.apply(graph);
    }

    static void find(Graph graph, Program program) {
        Copies copies = new Copies(graph, program);
        graph.blocks().forEach(copies::scan);
        graph.rewrite(
                (build, node) -> copies.calls.getOrDefault(node, unused -> node).apply(build));
        graph.blocks().forEach(block -> block.nodes().removeIf(copies.spent::contains));
        graph.removeDead();
    }

    private void scan(Block block) {
        List<Node> effects = block.effects();
        Map<Node, Integer> places = new HashMap<>();
        effects.forEach(node -> places.put(node, places.size()));
        List<Node> run = new ArrayList<>();
        for (Node node : effects) {
            boolean isPart = node.is(Op.STORE)
                    && node.isPlainAccess()
                    && node.input(1).bits() > 0
                    && (bytesOf(node.input(1)).isPresent() || isCopied(node.input(1), block));
            boolean joins = isPart && (run.isEmpty() || continues(run.get(0), node));
            // A compiler may put another assignment among those of a copy. Whether that is harmless shows once the
            // range is known.
            boolean isAmong = (node.is(Op.LOAD) && isCopied(node, block))
                    || (!run.isEmpty()
                            && run.get(0).input(1).is(Op.LOAD)
                            && bytesOf(run.get(0).input(1)).isEmpty()
                            && isVector(run.get(0))
                            && isAccess(node)
                            && !(isPart && isVector(node))
                            && isObject(node.input(0)));
            if (!joins && !isAmong) {
                cut(run, effects, places);
            }
            if (joins || (isPart && !isAmong)) {
                run.add(node);
            }
        }
        cut(run, effects, places);
    }

    private static boolean isAccess(Node node) {
        return (node.is(Op.LOAD) || node.is(Op.STORE)) && node.isPlainAccess();
    }

    private static boolean isVector(Node store) {
        return store.input(1).bits() >= Byte.SIZE * VECTOR_BYTES;
    }

    /** Whether an access of a variable leaves a range of another, or of the same, alone. */
    private static boolean misses(Node access, Node start, long size) {
        return isAccess(access)
                && areApart(
                        access.input(0),
                        (access.is(Op.LOAD) ? access : access.input(1)).bits() / Byte.SIZE,
                        start,
                        size);
    }

    private static boolean areApart(Node one, long oneSize, Node other, long otherSize) {
        return isObject(one)
                && isObject(other)
                && oneSize > 0
                && (!sharesBase(one, other)
                        || offsetOf(one) + oneSize <= offsetOf(other)
                        || offsetOf(other) + otherSize <= offsetOf(one));
    }

    private boolean isCopied(Node value, Block block) {
        return value.is(Op.LOAD)
                && value.isIn(block)
                && value.isPlainAccess()
                && users.get(value.id()).size() == 1
                && users.get(value.id()).get(0).is(Op.STORE)
                && users.get(value.id()).get(0).input(1).equals(value);
    }

    private boolean continues(Node first, Node next) {
        boolean isConstant = bytesOf(first.input(1)).isPresent();
        return sharesBase(first.input(0), next.input(0))
                && isConstant == bytesOf(next.input(1)).isPresent()
                && (isConstant
                        ? isZero(first) == isZero(next)
                                || next.input(1).bits() == Byte.SIZE
                                || first.input(1).bits() == Byte.SIZE
                        : sharesBase(first.input(1).input(0), next.input(1).input(0))
                                && distanceOf(first) == distanceOf(next));
    }

    /** Parts the run where it has a hole. */
    private void cut(List<Node> run, List<Node> effects, Map<Node, Integer> places) {
        List<Node> range = new ArrayList<>();
        long end = Long.MIN_VALUE;
        for (Node store : run.stream()
                .sorted(Comparator.comparingLong(each -> offsetOf(each.input(0))))
                .toList()) {
            if (offsetOf(store.input(0)) > end) {
                replace(range, end, effects, places);
                range.clear();
            }
            range.add(store);
            end = Math.max(end, offsetOf(store.input(0)) + store.input(1).bits() / Byte.SIZE);
        }
        replace(range, end, effects, places);
        run.clear();
    }

    private void replace(List<Node> range, long end, List<Node> effects, Map<Node, Integer> places) {
        if (range.isEmpty()) {
            return;
        }
        Node first = range.get(0);
        List<Node> inOrder =
                range.stream().sorted(Comparator.comparing(places::get)).toList();
        Node last = inOrder.get(inOrder.size() - 1);
        int size = (int) (end - offsetOf(first.input(0)));
        boolean hasVector = range.stream().anyMatch(Copies::isVector);
        Optional<Function<Builder, Node>> call;
        if (bytesOf(first.input(1)).isPresent()) {
            ByteBuffer bytes = ByteBuffer.allocate(size);
            inOrder.forEach(store -> bytes.put(
                    (int) (offsetOf(store.input(0)) - offsetOf(first.input(0))),
                    bytesOf(store.input(1)).orElseThrow()));
            call = filling(
                    first.input(0),
                    bytes.array(),
                    hasVector,
                    range.stream().anyMatch(store -> store.input(1).bits() >= Integer.SIZE));
            // A struct that is cleared and then partly filled.
            if (call.isEmpty() && range.size() > 1) {
                replaceEach(range.stream().filter(Copies::isVector).toList(), effects, places);
            }
        } else {
            Node from = first.input(1).input(0);
            int start = range.stream()
                    .mapToInt(store -> places.getOrDefault(store.input(1), 0))
                    .min()
                    .orElseThrow();
            List<Node> between = effects.subList(start, places.getOrDefault(last, 0));
            boolean areApart = areApart(from, size, first.input(0), size);
            boolean readsFirst = range.stream()
                    .allMatch(store -> places.getOrDefault(store.input(1), 0) < places.getOrDefault(inOrder.get(0), 0));
            boolean isAlone = between.stream()
                    .allMatch(each -> range.contains(each)
                            || (misses(each, first.input(0), size) && (each.is(Op.LOAD) || misses(each, from, size)))
                            || (range.size() == 1 && (each.is(Op.LOAD) || misses(each, from, size)))
                            || (each.is(Op.LOAD)
                                    && (users.get(each.id()).stream().limit(1).anyMatch(range::contains)
                                            || places.getOrDefault(each, 0) < places.getOrDefault(inOrder.get(0), 0))));

            if (!isAlone || !(readsFirst || areApart || isPrivate(from) || isPrivate(first.input(0)))) {
                if (range.size() > 1) {
                    replaceEach(range, effects, places);
                }
                return;
            }
            call = Optional.of(calling(
                            range.size() == 1 || !readsFirst || isObject(from) || isObject(first.input(0))
                                    ? "memcpy"
                                    : "memmove",
                            first.input(0),
                            build -> from,
                            size))
                    .filter(unused -> hasVector);
        }
        call.ifPresent(found -> {
            spent.addAll(range);
            calls.put(last, found);
        });
    }

    private void replaceEach(List<Node> stores, List<Node> effects, Map<Node, Integer> places) {
        stores.forEach(store -> replace(
                List.of(store), offsetOf(store.input(0)) + store.input(1).bits() / Byte.SIZE, effects, places));
    }

    private Optional<Function<Builder, Node>> filling(Node to, byte[] bytes, boolean hasVector, boolean isWide) {
        if (hasVector && IntStream.range(0, bytes.length).allMatch(i -> bytes[i] == bytes[0])) {
            return Optional.of(
                    calling("memset", to, build -> build.constant(Basic.U32, bytes[0] & 0xff), bytes.length));
        }
        boolean ends = bytes[bytes.length - 1] == 0;
        byte[] text = Arrays.copyOf(bytes, bytes.length - (ends ? 1 : 0));
        boolean isText = isWide
                && bytes.length >= SHORTEST_TEXT
                && IntStream.range(0, text.length)
                        .allMatch(i -> (text[i] >= ' ' && text[i] <= '~') || text[i] == '\n' || text[i] == '\t');
        return Optional.of(calling(
                        ends ? "strcpy" : "memcpy",
                        to,
                        build -> build.text(Printer.quoted(text), Basic.U64),
                        ends ? 0 : text.length))
                .filter(unused -> isText);
    }

    private Function<Builder, Node> calling(String name, Node to, Function<Builder, Node> source, long size) {
        return build -> build.call(
                new SourceImports(program).standard(name),
                size == 0
                        ? List.of(to, source.apply(build))
                        : List.of(to, source.apply(build), build.constant(Basic.U64, size)));
    }

    private Optional<byte[]> bytesOf(Node value) {
        int size = value.bits() / Byte.SIZE;
        if (value.is(Op.CONSTANT)) {
            return Optional.of(Arrays.copyOf(
                    ByteBuffer.allocate(Long.BYTES)
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .putLong(value.number())
                            .array(),
                    size));
        }
        OptionalLong address = value.is(Op.LOAD) ? program.addressIn(value.input(0)) : OptionalLong.empty();
        return address.stream()
                .filter(program.layout()::isReadOnly)
                .mapToObj(at -> program.bytesAt(at, size))
                .filter(bytes ->
                        bytes.length == size && IntStream.range(0, size - 1).allMatch(i -> bytes[i] >= '\t'))
                .findFirst();
    }

    private static boolean isZero(Node store) {
        return store.input(1).isConstant(0);
    }

    private static boolean isObject(Node address) {
        return address.base().is(Op.SLOT) || address.is(Op.ADDRESS);
    }

    /** Whether nothing else can point to it. */
    private boolean isPrivate(Node address) {
        return address.is(Op.ADDRESS) && program.layout().isReadOnly(address.number());
    }

    private static long distanceOf(Node store) {
        return offsetOf(store.input(0)) - offsetOf(store.input(1).input(0));
    }

    private static long offsetOf(Node address) {
        return address.is(Op.ADDRESS) ? address.number() : address.offset();
    }

    private static boolean sharesBase(Node one, Node other) {
        return one.base().equals(other.base()) || (one.is(Op.ADDRESS) && other.is(Op.ADDRESS));
    }
}
