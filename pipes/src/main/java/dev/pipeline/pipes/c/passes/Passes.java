package dev.pipeline.pipes.c.passes;

import dev.pipeline.containers.c.Flavor;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.program.Program;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The decompiler: named passes over one {@link Graph}, in the order in which they run.
 *
 * <p>To add a rule that looks at one node, put it in {@code graph.Folding}, which every pass applies as it builds. To add a
 * pass, write a class with a static method, give it a row here, and a case in {@code pipes/src/test/cases/decompiler}.
 */
public final class Passes {
    /** One row of the table, with the kinds of C that have it. */
    public record Pass(String name, Set<Flavor> flavors, BiConsumer<Graph, Context> run) {}

    /** What a pass may know of the program around the function.
     *
     * @param program only the passes of readable C ask for it */
    public record Context(LongPredicate isReadOnly, ReadOnlyData data, Supplier<Program> program) {}

    /** Gives nothing for memory that may change. */
    public interface ReadOnlyData {
        OptionalLong constantAt(long address, int size);
    }

    private static final Set<Flavor> BOTH = Set.of(Flavor.values());

    /** The name of the graph as it was read from the IR, before any pass. */
    public static final String READ = "read";

    public static final List<Pass> ALL = List.of(
            pass("simplify", Simplification::apply),
            readable("recover-frame", ExplicitStack::recover),
            readable("drop-checks", Checks::drop),
            readable("settle-results", UnknownResults::settle),
            readable("find-va-arg", ArgumentFetches::find),
            readable("find-va-start", VariableArguments::find),
            readable("find-block-moves", BlockMoves::find),
            readable("split-stores", Copies::splitPairs),
            readable("split-frame", Locals::split),
            readable("find-copies", Copies::find),
            readable("tidy-floats", Floats::tidy),
            pass("drop-unread-slots", Tidying::dropUnreadSlots),
            new Pass("find-table-indexes", BOTH, (graph, context) -> TableIndexes.find(graph, context.data())),
            new Pass("recover-switches", BOTH, (graph, context) -> Switches.apply(graph, context.isReadOnly())),
            pass("narrow", Narrowing::apply),
            readable("find-unsigned-conversions", UnsignedConversions::find),
            readable("drop-count-masks", Tidying::dropCountMasks),
            readable("restore-variables", PhiConstants::restoreVariables),
            readable("drop-derived-phis", DerivedPhis::drop),
            readable("undo-threading", ThreadedJumps::undo),
            readable("gather-cases", Decisions::gather),
            readable("restore-variables-again", PhiConstants::restoreVariables),
            pass("split-small-switches", SmallSwitches::toBranches),
            readable("undo-cross-jumps", CrossJumps::undo),
            readable("find-macros", LibraryMacros::find),
            readable("find-truths", Truths::find),
            readable("reread-globals", KeptGlobals::readAgain),
            readable("restore-skipped-tests", SkippedTests::restore),
            readable("undo-threading-again", ThreadedJumps::undo),
            new Pass("fold-checks", Set.of(Flavor.EXACT), (graph, context) -> Checks.fold(graph)),
            pass("join-chains", Tidying::joinChains),
            readable("sink-twins", Sinking::apply),
            pass("test-new-values", InductionSteps::testNewValues),
            pass("unrotate-loops", LoopTests::apply),
            pass("remove-dead", Graph::removeDead),
            readable("sink-twins-again", Sinking::apply),
            pass("split-returns", Tidying::splitReturns),
            pass("join-chains-again", Tidying::joinChains),
            pass("drop-idle-writes", Tidying::dropIdleWrites),
            pass("simplify-again", Simplification::apply),
            pass("delay-steps", InductionSteps::delay),
            readable("repeat-scaling", Repetition::apply),
            readable("sink-loads", EarlyLoads::sink),
            readable("assign-early", PhiConstants::assignEarly));

    private Passes() {}

    /** The steps at which a graph can be looked at. */
    public static List<String> names() {
        return Stream.concat(Stream.of(READ), ALL.stream().map(Pass::name)).toList();
    }

    /** Runs them all, and tells a watcher each step's name when that is done. A fault in either names the step. */
    public static void run(Graph graph, Flavor flavor, Context context, Consumer<String> watcher) {
        for (Pass pass : Stream.concat(Stream.of(pass(READ, unchanged -> {})), ALL.stream())
                .filter(each -> each.flavors.contains(flavor))
                .toList()) {
            try {
                pass.run.accept(graph, context);
                watcher.accept(pass.name);
            } catch (IllegalStateException | IndexOutOfBoundsException | NoSuchElementException fault) {
                throw new IllegalStateException("in the decompiler's step " + pass.name + ": " + fault, fault);
            }
        }
    }

    private static Pass pass(String name, Consumer<Graph> run) {
        return new Pass(name, BOTH, (graph, context) -> run.accept(graph));
    }

    private static Pass readable(String name, Consumer<Graph> run) {
        return new Pass(name, Set.of(Flavor.READABLE), (graph, context) -> run.accept(graph));
    }

    private static Pass readable(String name, BiConsumer<Graph, Program> run) {
        return new Pass(
                name,
                Set.of(Flavor.READABLE),
                (graph, context) -> run.accept(graph, context.program().get()));
    }
}
