package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.program.Program;
import dev.pipeline.pipes.c.program.SourceImports;
import dev.pipeline.pipes.c.syntax.Exprs;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes calls again of what the headers of glibc write out: the tests and conversions of {@code ctype.h}, the tests of a file's type, {@code gettext} and {@code putc_unlocked}. */
final class LibraryMacros {
    /** By their bit in an entry of the table. */
    private static final List<String> CLASSES = List.of(
            "isblank",
            "iscntrl",
            "ispunct",
            "isalnum",
            "",
            "",
            "",
            "",
            "isupper",
            "islower",
            "isalpha",
            "isdigit",
            "isxdigit",
            "isspace",
            "isprint",
            "isgraph");

    /** The offsets in a {@code FILE} of the next free byte of its buffer, and of the buffer's end. */
    private static final int WRITE_POINTER = 40;

    private static final int WRITE_END = 48;

    private static final int LC_MESSAGES = 5;

    /** The bits of a file's mode that hold its type, and the tests by the value of those. */
    private static final long FILE_TYPE = 0xf000;

    private static final Map<Long, String> FILE_TYPES = Map.of(
            0x1000L, "FIFO", 0x2000L, "CHR", 0x4000L, "DIR", 0x6000L, "BLK", 0x8000L, "REG", 0xa000L, "LNK", 0xc000L,
            "SOCK");

    /** In a program that imports none of these, the same numbers mean something else. */
    private static final String STATUS_CALLS =
            "stat fstat lstat fstatat stat64 fstat64 lstat64 fstatat64 statx __xstat __fxstat __lxstat __xstat64 __fxstat64 __lxstat64";

    private final Graph graph;
    private final SourceImports imports;

    private LibraryMacros(Graph graph, Program program) {
        this.graph = graph;
        imports = new SourceImports(program);
    }

    static void find(Graph graph, Program program) {
        Set<String> called = graph.nodes().stream().map(LibraryMacros::nameOf).collect(Collectors.toSet());
        LibraryMacros macros = new LibraryMacros(graph, program);
        if (called.stream().anyMatch(name -> name.startsWith("__ctype_"))) {
            graph.rewrite(macros::ofCharacter);
            graph.removeDead();
        }
        if (called.contains("dcgettext") || called.contains("dcngettext")) {
            graph.rewrite(macros::ofMessage);
        }
        if (program.ask(Model.IMPORTS_ANY, STATUS_CALLS)) {
            graph.rewrite(LibraryMacros::ofFileType);
            graph.removeDead();
        }
        if (called.contains("__overflow")) {
            graph.blocks().forEach(macros::findPut);
            Simplification.apply(graph);
        }
    }

    private static String nameOf(Node node) {
        return node.findDetail(Callee.Routine.class)
                .map(Callee.Routine::libraryName)
                .orElse("");
    }

    private Node ofMessage(Builder build, Node node) {
        int last = node.inputs().size() - 1;
        return nameOf(node).matches("dcn?gettext")
                        && node.input(0).isConstant(0)
                        && node.input(last).isConstant(LC_MESSAGES)
                        && !node.calls(Callee.Trait.GUARDED)
                        && !node.calls(Callee.Trait.COVERED)
                ? build.call(
                        imports.standard(nameOf(node).substring("dc".length())),
                        node.inputs().subList(1, last))
                : node;
    }

    private static Node ofFileType(Builder build, Node node) {
        if (!isEquality(node)
                || !node.input(1).is(Op.CONSTANT)
                || !node.input(0).is(Op.AND)
                || !node.input(0).input(1).is(Op.CONSTANT)) {
            return node;
        }
        Node masked = node.input(0);
        long wanted = Exprs.zeroExtended(node.input(1).number(), masked.bits());
        if (Exprs.zeroExtended(masked.input(1).number(), masked.bits()) != FILE_TYPE
                || !FILE_TYPES.containsKey(wanted)) {
            return node;
        }
        String name = "S_IS" + FILE_TYPES.get(wanted);
        Callee.Routine macro = new Callee.Routine(
                name,
                List.of(Basic.U32),
                Basic.BOOL,
                Set.of(),
                List.of(new CFunction.Declaration(
                        CFunction.Section.REGISTERS,
                        "#define %s(mode) (((mode) & %#x) == %#x)".formatted(name, FILE_TYPE, wanted))));
        Node test = build.add(build.draft(Op.FUNCTION, Basic.BOOL, List.of(build.fitted(masked.input(0), Basic.U32)))
                .withDetail(macro));
        return build.compare(node.detail(Comparison.class).negated(), Basic.BOOL, test, build.constant(Basic.BOOL, 0));
    }

    private static boolean isEquality(Node node) {
        return node.is(Op.COMPARE)
                && node.type().equals(Basic.BOOL)
                && Set.of(Comparison.EQ, Comparison.NE).contains(node.detail(Comparison.class));
    }

    private Node ofCharacter(Builder build, Node node) {
        if (node.is(Op.LOAD) && node.type().equals(Basic.U32)) {
            return Stream.of("toupper", "tolower")
                    .flatMap(name -> indexInto("__ctype_" + name + "_loc", node.input(0), Integer.BYTES)
                            .map(index -> call(name, index, build))
                            .stream())
                    .findFirst()
                    .orElse(node);
        }
        Node masked = isEquality(node) && node.input(1).isConstant(0) ? node.input(0) : node;
        if (masked.equals(node) || !masked.is(Op.AND) || !masked.input(1).is(Op.CONSTANT)) {
            return node;
        }
        Node entry = masked.input(0).is(Op.ZEXT) ? masked.input(0).input(0) : masked.input(0);
        long offset = entry.is(Op.LOAD) ? entry.input(0).offset() : -1;
        long bit = Exprs.zeroExtended(masked.input(1).number(), entry.bits()) << (Byte.SIZE * offset);
        int place = Long.numberOfTrailingZeros(bit);
        return offset >>> 1 != 0
                        || Long.bitCount(bit) != 1
                        || place >= CLASSES.size()
                        || CLASSES.get(place).isEmpty()
                ? node
                : indexInto("__ctype_b_loc", entry.input(0).base(), Short.BYTES)
                        .map(index -> build.compare(
                                node.detail(Comparison.class),
                                Basic.BOOL,
                                call(CLASSES.get(place), index, build),
                                build.constant(Basic.U32, 0)))
                        .orElse(node);
    }

    private Node call(String name, Node character, Builder build) {
        return build.call(imports.standard(name), List.of(build.low(character, Basic.U32)));
    }

    /** If an address is that of an entry in the table that a function leads to, the entry's number. */
    private static Optional<Node> indexInto(String function, Node address, int size) {
        for (int side = 0; side < 2 && address.is(Op.ADD); side++) {
            Node table = address.input(side);
            Node step = address.input(1 - side);
            if (table.is(Op.LOAD)
                    && nameOf(table.input(0)).equals(function)
                    && ((step.is(Op.MUL) && step.input(1).isConstant(size))
                            || (step.is(Op.SHL) && step.input(1).isConstant(Integer.numberOfTrailingZeros(size))))) {
                return Optional.of(step.input(0));
            }
        }
        return Optional.empty();
    }

    /** The macro stores the byte if the buffer has room, and otherwise calls {@code __overflow}. */
    private void findPut(Block block) {
        for (int side = 0; side < 2 && block.exit().is(Op.BRANCH); side++) {
            Block slow = block.successors().get(side);
            Block fast = block.successors().get(1 - side);
            List<Node> calls = slow.effects();
            if (calls.size() == 1
                    && nameOf(calls.get(0)).equals("__overflow")
                    && fast.predecessors().size() == 1
                    && goOnAlike(slow, fast)
                    && puts(block, fast, calls.get(0))) {
                List<Node> stores = fast.effects();
                Node stored = stores.get(1).input(1);
                Builder build = new Builder(graph, fast).from(calls.get(0).address());
                Node character = stored.is(Op.TRUNC) && stored.input(0).bits() == Integer.SIZE
                        ? stored.input(0)
                        : build.widened(stored, Basic.U32);
                build.call(
                        imports.standard("putc_unlocked"),
                        List.of(character, stores.get(0).input(0).base()));
                fast.nodes().removeAll(stores);
                block.exit().inputs().set(0, build.constant(Basic.BOOL, side));
            }
        }
    }

    private static boolean goOnAlike(Block one, Block other) {
        return one.exit().op() == other.exit().op()
                && one.successors().equals(other.successors())
                && one.exit().inputs().isEmpty()
                && other.exit().inputs().isEmpty()
                && one.successors().stream().allMatch(next -> next.takesAlike(one, other));
    }

    /** Whether a block tests for room in the call's stream, and then goes to one that only stores the call's byte there. */
    private static boolean puts(Block test, Block fast, Node overflow) {
        List<Node> stores = fast.effects();
        Node room = test.exit().input(0);
        if (stores.size() != 2 || !stores.stream().allMatch(store -> store.is(Op.STORE)) || !room.is(Op.COMPARE)) {
            return false;
        }
        Comparison taken = test.successors().get(0).equals(fast)
                ? room.detail(Comparison.class)
                : room.detail(Comparison.class).negated();
        Node next = room.input(taken == Comparison.ULT ? 0 : 1);
        Node end = room.input(taken == Comparison.ULT ? 1 : 0);
        Node stream = overflow.input(0);
        Node character = overflow.input(1);
        Node stored = stores.get(1).input(1);
        return (taken == Comparison.ULT || taken == Comparison.UGT)
                && next.is(Op.LOAD)
                && isField(next, stream, WRITE_POINTER)
                && end.is(Op.LOAD)
                && isField(end, stream, WRITE_END)
                && isField(stores.get(0), stream, WRITE_POINTER)
                && stores.get(0).input(1).base().equals(next)
                && stores.get(0).input(1).offset() == 1
                && stores.get(1).input(0).equals(next)
                && stored.bits() == Byte.SIZE
                && (stored.is(Op.CONSTANT)
                        ? character.isConstant(stored.number() & 0xff)
                        : character.is(Op.ZEXT) && character.input(0).isSameAs(stored));
    }

    private static boolean isField(Node access, Node stream, int offset) {
        return access.input(0).base().equals(stream) && access.input(0).offset() == offset;
    }
}
