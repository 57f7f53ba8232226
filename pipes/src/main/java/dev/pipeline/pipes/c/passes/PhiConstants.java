package dev.pipeline.pipes.c.passes;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;

import java.util.ArrayList;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.containers.types.CType;
import java.util.stream.Collectors;
import java.util.Comparator;
import dev.pipeline.pipes.c.graph.DominatorTree;
import dev.pipeline.pipes.c.graph.Evaluation;
import java.util.List;
import dev.pipeline.pipes.c.graph.Op;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import java.util.TreeMap;


/** Lessens the constants that are assigned on edges, most of which the source did not assign there. */
final class PhiConstants {
private static final int MOST_TESTS_ABOVE = 16;
private static final int MOST_RELATED_PHIS = 8;

private PhiConstants() {}

/**
 * After a test has shown what a variable holds, a compiler writes that constant for the variable. This puts the variable back where the phi gets it on
 * another edge too, so that nothing needs to be assigned. What is only returned reads better as the constant.
 */
static void restoreVariables(Graph graph) {
DominatorTree tree = new DominatorTree(graph);
List<List<Node>> users = graph.users();
for (Block block : graph.blocks()) {
boolean onlyReturns = block.exit().is(Op.RETURN) && block.effects().isEmpty();
for (int place = 0; place < block.predecessors().size() && !block.phis().isEmpty(); place++) {
Block from = block.predecessors().get(place);
List<Evaluation> facts = factsOn(from, block, tree);
for (Node phi : facts.isEmpty() ? List.<Node>of() : block.phis()) {
Node input = phi.input(place);
if (input.is(Op.CONSTANT) && !onlyReturns) {
phi.inputs().set(place, relativesOf(phi, users)
.filter(each -> each.is(Op.PARAMETER) || (!each.op().floats() && tree.dominates(each.block(), from)))
.filter(each -> valueOf(each, facts).equals(OptionalLong.of(input.number())))
.findFirst().orElse(input));
} else if (onlyReturns && !input.op().floats()) {
OptionalLong known = valueOf(input, facts);
phi.inputs().set(place, known.isEmpty() ? input : new Builder(graph, from).constant(phi.type(), known.getAsLong()));
}
}
}
}
Simplification.apply(graph);
}

private static OptionalLong valueOf(Node value, List<Evaluation> facts) {
return facts.stream().flatMapToLong(fact -> fact.of(value).stream()).findFirst();
}

/** Where several edges give a phi one constant and nothing else is assigned on the way, it is assigned once before them all. */
static void assignEarly(Graph graph) {
graph.sortBlocks();
DominatorTree tree = new DominatorTree(graph);
for (Block block : graph.blocks()) {
for (Node phi : block.phis().isEmpty() || tree.isLoopHead(block) ? List.<Node>of() : block.phis()) {
Block above = tree.parentOf(block);
boolean isSetLast = block.predecessors().stream().allMatch(from -> {
Node input = block.incoming(phi, from);
return input.op().floats() ? !input.is(Op.PARAMETER) : input.isIn(from) && from.exit().is(Op.JUMP) && !input.is(Op.PHI);
});
List<Node> commonest = phi.inputs().stream().filter(input -> input.is(Op.CONSTANT))
.collect(Collectors.groupingBy(Node::number, TreeMap::new, Collectors.toList()))
.values().stream().max(Comparator.comparingInt(List::size)).orElse(List.of());
if (isSetLast && commonest.size() > 1 && phi.type() instanceof CType.Int) {
Node held = new Builder(graph, above).from(above.exit().address()).draft(Op.BITCAST, phi.type(), commonest.subList(0, 1));
above.nodes().add(held);
phi.inputs().replaceAll(input -> commonest.contains(input) ? held : input);
}
}
}
}

/** The values that are likely to share a phi's variable. */
private static Stream<Node> relativesOf(Node phi, List<List<Node>> users) {
return Stream.of(List.of(phi), phi.inputs(), users.get(phi.id())).flatMap(List::stream).filter(each -> each.is(Op.PHI)).distinct().limit(MOST_RELATED_PHIS)
.flatMap(each -> each.inputs().stream()).distinct();
}

/** What the tests on every way to an edge have shown, the latest first. */
private static List<Evaluation> factsOn(Block from, Block to, DominatorTree tree) {
List<Evaluation> facts = new ArrayList<>();
addFacts(from, to, facts);
Block block = from;
for (int step = 0; step < MOST_TESTS_ABOVE && !block.predecessors().isEmpty(); step++) {
if (block.predecessors().size() == 1) {
addFacts(block.predecessors().get(0), block, facts);
}
block = tree.parentOf(block);
}
return facts;
}

private static void addFacts(Block from, Block to, List<Evaluation> facts) {
int place = from.successors().indexOf(to);
if (from.exit().is(Op.JUMP) || place != from.successors().lastIndexOf(to)) {
return;
}
Node test = from.exit().input(0);
if (from.exit().is(Op.BRANCH)) {
facts.add(new Evaluation(test, 1 - place));
if (test.is(Op.COMPARE) && test.input(1).is(Op.CONSTANT) && test.detail(Comparison.class) == (place == 0 ? Comparison.EQ : Comparison.NE)) {
facts.add(new Evaluation(test.input(0), test.input(1).number()));
}
} else if (place > 0) {
facts.add(new Evaluation(test, from.exit().detail(Block.Cases.class).values().get(place - 1)));
}
}
}
