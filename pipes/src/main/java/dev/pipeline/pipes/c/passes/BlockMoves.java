package dev.pipeline.pipes.c.passes;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.pipes.c.dialect.CDialect;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Evaluation;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.graph.Register;
import dev.pipeline.pipes.c.program.Program;
import dev.pipeline.pipes.c.program.SourceImports;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.LongStream;

/**
 * Makes an instruction that copies, fills or compares memory the call of {@code memcpy}, {@code memset} or {@code strcmp} that the source had.
 * Its helper's call comes right after the writes of its registers, and right before the reads.
 */
final class BlockMoves {
    private final Program program;
    private final Map<Node, Function<Builder, Node>> replacements = new HashMap<>();
    private final Set<Node> spent = new HashSet<>();

    /** The calls that compare, by the helpers' calls that they replace. */
    private final Map<Node, Node> orders = new HashMap<>();

    private BlockMoves(Program program) {
        this.program = program;
    }

    static void find(Graph graph, Program program) {
        BlockMoves moves = new BlockMoves(program);
        for (Block block : graph.blocks()) {
            List<Node> effects = block.effects();
            for (int i = 0; i < effects.size(); i++) {
                int place = i;
                String helper = effects.get(i)
                        .findDetail(Callee.Routine.class)
                        .map(Callee.Routine::name)
                        .orElse("");
                program.dialect().blockMove(helper).ifPresent(move -> moves.replace(move, effects, place));
                program.dialect()
                        .blockComparison(helper)
                        .ifPresent(comparison -> moves.replace(comparison, effects, place));
            }
        }
        if (!moves.spent.isEmpty()) {
            graph.rewrite((build, node) ->
                    moves.replacements.getOrDefault(node, unused -> node).apply(build));
            graph.blocks().forEach(block -> block.nodes().removeIf(moves.spent::contains));
            graph.rewrite(moves::testOrder);
            Simplification.apply(graph);
        }
    }

    private static Map<String, Node> writesBefore(List<Node> effects, int place) {
        Map<String, Node> writes = new HashMap<>();
        for (int i = place - 1; i >= 0 && effects.get(i).is(Op.SET); i--) {
            writes.putIfAbsent(effects.get(i).detail(Register.class).name(), effects.get(i));
        }
        return writes;
    }

    private void replace(CDialect.BlockComparison comparison, List<Node> effects, int place) {
        Map<String, Node> writes = writesBefore(effects, place);
        Function<String, Node> valueOf =
                register -> requireNonNull(writes.get(register)).input(0);
        List<Node> reads = effects.stream()
                .skip(place + 1L)
                .takeWhile(node -> node.is(Op.GET))
                .toList();
        if (!writes.keySet()
                        .containsAll(List.of(
                                comparison.count(), comparison.first(), comparison.second(), comparison.backwards()))
                || !valueOf.apply(comparison.backwards()).isConstant(0)
                || !valueOf.apply(comparison.count()).is(Op.CONSTANT)
                || valueOf.apply(comparison.count()).number() <= 0
                || !reads.stream()
                        .allMatch(read -> List.of(comparison.equal(), comparison.below())
                                .contains(read.detail(Register.class).name()))) {
            return;
        }
        Node count = valueOf.apply(comparison.count());
        List<Node> operands = List.of(valueOf.apply(comparison.first()), valueOf.apply(comparison.second()));
        long longest = operands.stream()
                .flatMapToLong(operand -> program.addressIn(operand).stream())
                .flatMap(address -> program.stringAt(address).stream().mapToLong(text -> text.length))
                .max()
                .orElse(-1);
        String name = longest + 1 == count.number() ? "strcmp" : longest >= count.number() ? "strncmp" : "memcmp";
        Node helper = effects.get(place);
        spent.addAll(writes.values());
        replacements.put(
                helper,
                build -> orders.computeIfAbsent(
                        helper,
                        unused -> build.call(
                                new SourceImports(program).standard(name),
                                name.equals("strcmp") ? operands : List.of(operands.get(0), operands.get(1), count))));
        reads.forEach(read -> replacements.put(
                read,
                build -> build.compare(
                        read.detail(Register.class).name().equals(comparison.equal()) ? Comparison.EQ : Comparison.SLT,
                        Basic.BOOL,
                        requireNonNull(orders.get(helper)),
                        build.constant(Basic.U32, 0))));
    }

    /** The code makes a number of the two flags and tests that. The flags tell only the order's sign, so three trials show what the test asks. */
    private Node testOrder(Builder build, Node node) {
        for (Node order : node.is(Op.COMPARE) ? orders.values() : List.<Node>of()) {
            for (Comparison predicate : List.of(
                    Comparison.EQ, Comparison.NE, Comparison.SLT, Comparison.SLE, Comparison.SGT, Comparison.SGE)) {
                if (!node.input(0).equals(order)
                        && LongStream.of(-1, 0, 1)
                                .allMatch(sign -> new Evaluation(order, sign)
                                        .of(node)
                                        .equals(OptionalLong.of(Evaluation.holds(predicate, sign, 0) ? -1 : 0)))) {
                    return build.compare(predicate, Basic.BOOL, order, build.constant(Basic.U32, 0));
                }
            }
        }
        return node;
    }

    private void replace(CDialect.BlockMove move, List<Node> effects, int place) {
        List<String> registers = List.of(move.count(), move.to(), move.from(), move.backwards());
        Map<String, Node> writes = writesBefore(effects, place);
        writes.keySet().retainAll(registers);
        Function<String, Node> valueOf =
                register -> requireNonNull(writes.get(register)).input(0);
        if (!writes.keySet().containsAll(registers)
                || !valueOf.apply(move.backwards()).isConstant(0)
                || !(move.copies()
                        || move.bytes() == 1
                        || valueOf.apply(move.from()).isConstant(0))) {
            return;
        }
        if (move.copies()) {
            program.guess("what it copies with one instruction does not overlap");
        }
        spent.addAll(writes.values());
        Function<Builder, Node> size = build ->
                build.make(Op.MUL, Basic.U64, valueOf.apply(move.count()), build.constant(Basic.U64, move.bytes()));
        replacements.put(
                effects.get(place),
                build -> build.call(
                        new SourceImports(program).standard(move.copies() ? "memcpy" : "memset"),
                        List.of(
                                valueOf.apply(move.to()),
                                build.low(valueOf.apply(move.from()), move.copies() ? Basic.U64 : Basic.U32),
                                size.apply(build))));
        for (int i = place + 1; i < effects.size() && effects.get(i).is(Op.GET); i++) {
            String register = effects.get(i).detail(Register.class).name();
            if (register.equals(move.count())) {
                replacements.put(effects.get(i), build -> build.constant(Basic.U64, 0));
            } else if (register.equals(move.to()) || (move.copies() && register.equals(move.from()))) {
                replacements.put(
                        effects.get(i),
                        build -> build.make(Op.ADD, Basic.U64, valueOf.apply(register), size.apply(build)));
            }
        }
    }
}
