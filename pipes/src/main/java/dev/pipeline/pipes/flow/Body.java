package dev.pipeline.pipes.flow;

import dev.pipeline.containers.cfg.Block;
import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.containers.model.Outline;
import dev.pipeline.containers.model.Range;
import dev.pipeline.pipes.flow.program.Extents;
import dev.pipeline.pipes.flow.program.Program;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.Semantics;
import dev.pipeline.pipes.machine.Value;
import dev.pipeline.pipes.track.DecodedBlock;
import dev.pipeline.pipes.track.Fact;
import dev.pipeline.pipes.track.State;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** What the search keeps of a function between walks. It holds no instructions, so a large program fits in memory. */
final class Body {
    private static final int PAGE = 4096;

    final long entry;
    final Range home;
    Outline outline;
    final List<Range> ranges;
    final ReturnPaths returnPaths;

    final SortedSet<Long> called = new TreeSet<>();
    final SortedSet<Long> tailCalled = new TreeSet<>();
    final SortedSet<Long> conditionallyTailCalled = new TreeSet<>();
    final Set<Long> tookAsNoreturn = new HashSet<>();
    final SortedSet<String> imports = new TreeSet<>();

    /** Callees after which the code ends, and which are therefore likely to be noreturn. */
    final List<Long> lastCalled = new ArrayList<>();

    /** Where it jumps with its frame gone, into code of no known function. */
    final List<Long> departures = new ArrayList<>();

    /** The code addresses that it computes. */
    final List<Long> pointers = new ArrayList<>();

    /** Those that it would compute if a register of unknown content held one of its pages, as after a spill. */
    final List<Long> loosePointers = new ArrayList<>();

    /** The places in its code where another function could start, if it has no extent. */
    final SortedSet<Long> seams = new TreeSet<>();

    /** Where its tables lead, if it has no extent. One that was read past its end may lead to other functions. */
    final SortedSet<Long> cases = new TreeSet<>();

    /** Whether it reads flags that it got from a caller or a callee. */
    final boolean takesFlags;

    boolean usesFloatEnvironment;

    /** Whether {@link NativeFunctions} must take a closer look. */
    final boolean maySwitchStacks;

    final boolean needsMachineCode;

    boolean callsIndirectly;

    private final Program program;
    private boolean hasIndirectJump;
    private boolean looksLikeData;
    private boolean popsTooMuch;
    private boolean hasBalancedReturn;
    private boolean hasUnresolvedJump;
    private boolean hasUnprovenReturn;

    Body(Program program, long entry, Graph graph) {
        this.program = program;
        this.entry = entry;
        home = program.homeOf(entry);
        ranges = graph.ranges();
        NavigableMap<Long, Block> blocks = new TreeMap<>();
        for (DecodedBlock node : graph.nodes.values()) {
            blocks.put(node.start, node.toOutline(withIndexInBlock(node), 0));
            for (Edge edge : node.exit.edges()) {
                note(node, edge);
            }
            for (Instruction instruction : node.instructions) {
                usesFloatEnvironment |= instruction.semantics().usesFloatEnvironment();
            }
            hasIndirectJump |= node.last().flow() == Semantics.Flow.INDIRECT_JUMP;
        }
        outline = Outline.of(Cfg.CONTAINER, new Cfg(entry, blocks));
        maySwitchStacks = NativeFunctions.mayBeOne(program.architecture, graph.nodes.values());
        needsMachineCode = UnkeptState.isNeededBy(entry, graph.nodes, program.architecture);
        takesFlags = CrossingFlags.areTakenBy(entry, graph.nodes);
        returnPaths = new ReturnPaths(entry, graph.nodes);
        for (long address : graph.references) {
            if (program.memory.isCode(address)) {
                pointers.add(address);
            }
        }
        if (!graph.pages.isEmpty()) {
            graph.nodes.values().forEach(node -> noteLoosePointers(node, graph.pages));
        }
        Extents.Extent extent = program.extents.at(entry);
        if (extent == null || !extent.isFramed() || extent.range().start() != entry) {
            graph.nodes.values().forEach(this::examine);
            findSeams(graph);
        }
    }

    long size() {
        return ranges.stream().mapToLong(Range::size).sum();
    }

    /** Whether its tables and labels were read within bounds that have moved since. */
    boolean hasStaleHome() {
        return hasIndirectJump && !home.equals(program.homeOf(entry));
    }

    boolean hasUnresolvedJump() {
        return hasUnresolvedJump;
    }

    /** Whether it is a whole function: its jumps are known, it ends as it began, and none of it lies just before its entry. */
    boolean standsAlone() {
        long from = program.around(entry).start();
        return !hasUnresolvedJump
                && !hasUnprovenReturn
                && ranges.stream().noneMatch(range -> range.start() < entry && range.end() > from);
    }

    boolean looksLikeData() {
        return looksLikeData;
    }

    /** Whether it only ever takes more off the stack than it put there, as the rest of a function does from a label on. */
    boolean needsOuterFrame() {
        return popsTooMuch && !hasBalancedReturn;
    }

    /** A later split can leave a table's index in another block. */
    private static Exit withIndexInBlock(DecodedBlock node) {
        return node.exit instanceof Exit.Table table
                        && table.index().map(Exit.Index::at).orElse(node.start) < node.start
                ? IndirectJumps.byAddress(node.exit.successors(), table.otherwise())
                : node.exit;
    }

    private void note(DecodedBlock node, Edge edge) {
        hasUnresolvedJump |= edge == Edge.Abnormal.UNRESOLVED_JUMP;
        if (edge instanceof Edge.FunctionCall call) {
            note(call.callee(), called);
            if (call.returnsTo().isEmpty() && call.callee() instanceof Callee.Local local) {
                lastCalled.add(local.entry());
            }
        } else if (edge instanceof Edge.TailCall call) {
            note(call.callee(), tailCalled);
            if (node.exit instanceof Exit.Conditional both && both.taken().equals(edge)) {
                note(call.callee(), conditionallyTailCalled);
            }
        }
    }

    private void note(Callee callee, Set<Long> locals) {
        if (callee instanceof Callee.Local local) {
            locals.add(local.entry());
            if (program.isNoreturn(local)) {
                tookAsNoreturn.add(local.entry());
            }
        } else if (callee instanceof Callee.Imported imported) {
            imports.add(imported.name());
        } else {
            callsIndirectly = true;
        }
    }

    private void noteLoosePointers(DecodedBlock node, Set<Long> pages) {
        if (node.state == null) {
            return;
        }
        State state = node.state.copy();
        for (Instruction instruction : node.instructions) {
            List<Semantics.Assignment> assignments = instruction.semantics().assignments();
            Value value = assignments.size() == 1 ? assignments.get(0).value() : null;
            if (value != null
                    && value.op() == Value.Op.OFFSET
                    && value.number() > 0
                    && value.number() < PAGE
                    && state.evaluate(value, instruction) == Fact.UNKNOWN) {
                pages.stream()
                        .map(page -> page + value.number())
                        .filter(program.memory::isCode)
                        .forEach(loosePointers::add);
            }
            state.run(instruction);
        }
    }

    private void examine(DecodedBlock node) {
        for (Instruction instruction : node.instructions) {
            looksLikeData |= instruction.isUnlikely();
        }
        Instruction last = node.last();
        boolean isJump = last.flow() == Semantics.Flow.JUMP;
        if (isJump || last.flow() == Semantics.Flow.CONDITIONAL_JUMP) {
            looksLikeData |= !program.memory.isCode(last.relative());
        }
        if (node.state != null && (isJump || last.flow() == Semantics.Flow.RETURN)) {
            State state = node.stateAtLast();
            hasUnprovenReturn |= !isJump && !(state.stackPointer() instanceof Fact.Stack);
            hasBalancedReturn |= !isJump && state.isBalanced();
            popsTooMuch |= state.stackPointer() instanceof Fact.Stack stack && stack.offset() > 0;
            if (isJump
                    && state.isBalanced()
                    && home.contains(node.start)
                    && !home.contains(last.relative())
                    && node.exit.edges().get(0) instanceof Edge.DirectBranch
                    && program.extents.at(last.relative()) == null) {
                departures.add(last.relative());
            }
        }
    }

    private static boolean isCompleteTable(DecodedBlock node) {
        return node.state != null
                && node.exit instanceof Exit.Table table
                && table.otherwise().isEmpty()
                && node.stateAtLast().destinationOf(node.last()) instanceof Fact.Entry load
                && (load.addend() != 0 || load.table().count() == table.cases().size());
    }

    /** A function starts neither where code runs on, nor where a condition leads forward, nor at a certain case. */
    private void findSeams(Graph graph) {
        Set<Long> joined = new HashSet<>();
        for (DecodedBlock node : graph.nodes.values()) {
            long code = program.memory.skipPadding(node.start, node.end());
            seams.add(code < node.end() ? code : node.start);
            Semantics.Flow flow = node.last().flow();
            boolean mayLeave = flow == Semantics.Flow.JUMP
                    || flow == Semantics.Flow.CALL
                    || flow == Semantics.Flow.INDIRECT_CALL
                    || code == node.end()
                    || (flow == Semantics.Flow.INDIRECT_JUMP && !isCompleteTable(node));
            if (flow == Semantics.Flow.INDIRECT_JUMP) {
                cases.addAll(node.exit.successors());
            }
            for (long target : node.exit.successors()) {
                if (!mayLeave && (target > node.start || flow == Semantics.Flow.INDIRECT_JUMP)) {
                    joined.add(target);
                }
            }
        }
        seams.removeAll(joined);
        seams.add(entry);
    }
}
