package dev.pipeline.pipes.flow;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.containers.model.Range;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.pipes.flow.program.AddressSet;
import dev.pipeline.pipes.flow.program.Program;
import dev.pipeline.pipes.machine.Access;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.Semantics;
import dev.pipeline.pipes.track.DecodedBlock;
import dev.pipeline.pipes.track.Fact;
import dev.pipeline.pipes.track.State;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** Decides where the indirect jumps of one function lead. */
final class IndirectJumps {
    /** With more labels than this, trying each as the base of each table is not worth the time. */
    private static final int MAX_BASES = 8;

    private static final int LONGEST_EPILOGUE = 16;

    private final Program program;
    private final long entry;
    private final Graph graph;
    private final TableReader tables;

    private final SortedSet<Long> labels = new TreeSet<>();
    private final SortedSet<Long> offsetTargets = new TreeSet<>();

    /** The code addresses that are computed only so that a scaled distance can be added to them. */
    private final Set<Long> caseBases = new HashSet<>();

    private boolean labelsAreCurrent;
    private boolean offsetsAreCurrent;

    IndirectJumps(Program program, long entry, Graph graph) {
        this.program = program;
        this.entry = entry;
        this.graph = graph;
        tables = new TableReader(program, entry);
    }

    /** The exit where the user states it, or the code shows one table that the program cannot change. */
    Optional<Exit> exact(DecodedBlock node, State state) {
        tables.include(node.start);
        Optional<List<Long>> stated = program.statedTargets(node.last().address());
        if (stated.isPresent()) {
            List<Long> inside = stated.get().stream().filter(this::isBlock).toList();
            return Optional.of(byAddress(inside, inside.size() < stated.get().size() ? tailCall() : Optional.empty()));
        }
        Fact destination = state.destinationOf(node.last());
        if (destination instanceof Fact.Entry load && load.factor() > 1) {
            caseBases.add(load.addend());
        } else if (destination instanceof Fact.Scaled code && narrowEntryIn(node) > 0) {
            caseBases.add(code.base());
        }
        if (destination instanceof Fact.Scaled code
                && narrowEntryIn(node) == 0
                && !tables.strides(code).isEmpty()) {
            return Optional.of(byAddress(tables.strides(code), Optional.empty()));
        }
        if (!(destination instanceof Fact.Entry load)
                || !program.memory.layout().isReadOnly(load.table().base())) {
            return Optional.empty();
        }
        List<Exit.Case> cases = tables.cases(load);
        if (cases.isEmpty() || tables.mayStartEarlier(load)) {
            return Optional.empty();
        }
        // A table of pointers may mix labels with functions.
        if (load.addend() == 0
                && state.isBalanced()
                && cases.size() != load.table().count()) {
            return Optional.of(byAddress(targets(cases), tailCall()));
        }
        return Optional.of(
                load.table()
                                .index()
                                .filter(index -> index.at() >= node.start && index.at() < node.end())
                                .isPresent()
                        ? new Exit.Table(load.table().index(), cases, Optional.empty())
                        : byAddress(targets(cases), Optional.empty()));
    }

    /** To be called when the function has grown, and so may name more labels and tables. */
    void refresh() {
        labelsAreCurrent = false;
        offsetsAreCurrent = false;
    }

    /** The exit of any other jump: to all that the function's labels and tables name, or else out of it. */
    Exit guess(DecodedBlock node, State state) {
        Fact destination = state.destinationOf(node.last());
        boolean isOffset = destination == Fact.Opaque.SOME_CASE
                || (destination instanceof Fact.Entry load && load.width() < Long.BYTES && load.addend() != 0);
        // After an alloca, only the frame pointer shows that the frame still stands.
        boolean hasFrame = state.stackPointer() instanceof Fact.Stack stack
                ? stack.offset() != 0
                : state.stackPointer() != Fact.Opaque.LOADED_STACK
                        && state.get(program.architecture
                                        .cpuState()
                                        .csv(program.architecture.convention().framePointer()))
                                instanceof Fact.Stack;
        SortedSet<Long> targets = new TreeSet<>();
        if (destination instanceof Fact.Entry load) {
            targets.addAll(targets(tables.cases(load)));
        }
        if (destination instanceof Fact.Scaled code) {
            targets.addAll(scaledTargets(code, narrowEntryIn(node)));
        }
        if (isOffset || destination == Fact.Opaque.SOME_SUM) {
            targets.addAll(offsetTargets());
        }
        if (isOffset && targets.isEmpty()) {
            graph.references.forEach(table -> targets.addAll(tables.selfRelative(table)));
        }
        // Without an extent, the pointers after the entry are more likely to name the functions that follow.
        if (program.extents.at(entry) != null
                || isOffset
                || !state.isBalanced()
                || !targets.isEmpty()
                || loopsBack(node)) {
            targets.addAll(labels());
        }
        targets.removeIf(target -> hasOtherHeight(target, state));
        if (!targets.isEmpty()) {
            return byAddress(targets, hasFrame ? Optional.empty() : tailCall());
        }
        if (state.stackPointer() == Fact.Opaque.LOADED_STACK
                || (state.stackPointer() instanceof Fact.Stack stack && stack.offset() > 0)) {
            return new Exit.Always(Edge.Abnormal.LONG_JUMP);
        }
        return new Exit.Always(
                isOffset || hasFrame
                        ? Edge.Abnormal.UNRESOLVED_JUMP
                        : tailCall().orElseThrow());
    }

    /** Whether a label is in code that the function is known to have, or the function itself names one. */
    private boolean loopsBack(DecodedBlock node) {
        long end = Math.max(
                node.end(),
                requireNonNull(graph.nodes.lowerEntry(program.homeOf(entry).end()))
                        .getValue()
                        .end());
        return program.dataPointers.next(entry + 1) < end
                || !graph.references
                        .subSet(entry + 1, program.homeOf(entry).end())
                        .isEmpty();
    }

    private boolean hasOtherHeight(long target, State state) {
        DecodedBlock node = graph.nodes.get(target);
        return node != null
                && node.state != null
                && node.state.stackPointer() instanceof Fact.Stack there
                && state.stackPointer() instanceof Fact.Stack here
                && there.offset() != here.offset();
    }

    /** The places in the function whose address is taken. */
    private SortedSet<Long> labels() {
        if (!labelsAreCurrent) {
            labelsAreCurrent = true;
            addPointersInto(program.homeOf(entry));
            graph.extents().forEach(extent -> addPointersInto(extent.range()));
            List<Long> computed = graph.references.stream()
                    .filter(address -> tables.isLabel(address) && !caseBases.contains(address))
                    .toList();
            labels.addAll(computed);
            if (!labels.isEmpty()) {
                addListedLabels(computed.size() <= MAX_BASES ? computed : List.of());
            }
        }
        return labels;
    }

    /** Only a table names a label in a cold part that nothing else reaches, or one given as a distance from another. */
    private void addListedLabels(List<Long> bases) {
        for (long table : graph.references) {
            labels.addAll(targets(tables.cases(unbounded(table, Long.BYTES, true, 0))));
        }
        // Almost any bytes would pass for a table of short distances, so those count only where no wider table names a
        // label.
        for (int width = Integer.BYTES;
                width == Integer.BYTES || (width > 0 && bases.containsAll(labels));
                width /= 2) {
            for (long table : graph.references) {
                for (long base : bases) {
                    for (boolean signed : List.of(true, false)) {
                        labels.addAll(targets(tables.cases(unbounded(table, width, signed, base))));
                    }
                }
            }
        }
    }

    private void addPointersInto(Range range) {
        AddressSet pointers = program.dataPointers;
        for (long at = pointers.next(range.start()); at < range.end(); at = pointers.next(at + 1)) {
            if (tables.isLabel(at)) {
                labels.add(at);
            }
        }
    }

    /** Takes every address that the function computes for a table of offsets from itself. */
    private SortedSet<Long> offsetTargets() {
        if (!offsetsAreCurrent) {
            offsetsAreCurrent = true;

            for (long table : graph.references) {
                offsetTargets.addAll(targets(tables.cases(unbounded(table, Integer.BYTES, true, table))));
            }
        }
        return offsetTargets;
    }

    /** The width of the byte or halfword that a block last reads from a table, or else 0. */
    private static int narrowEntryIn(DecodedBlock node) {
        return node.instructions.stream()
                .flatMap(instruction -> instruction.semantics().accesses().stream())
                .filter(access -> !access.writes()
                        && access.bytes() <= Short.BYTES
                        && access.place().address().isSum())
                .mapToInt(Access::bytes)
                .reduce(0, (earlier, later) -> later);
    }

    /** The address of the table has been lost, as on the stack, so every address that the function computes is tried. */
    private List<Long> scaledTargets(Fact.Scaled code, int width) {
        boolean signed = code.count() == Fact.Scaled.UNBOUNDED;
        List<Set<Long>> readings = graph.references.stream()
                .filter(table -> width > 0 && program.memory.layout().isReadOnly(table) && !tables.isLabel(table))
                .map(table -> new Fact.Entry(
                        unbounded(table, width, signed, 0).table(), width, signed, code.stride(), code.base()))
                .map(load -> Set.copyOf(targets(tables.cases(load))))
                .toList();
        List<Set<Long>> likely = readings.stream()
                .filter(targets ->
                        2 * targets.stream().filter(this::mayStartCase).count() > targets.size())
                .toList();
        return (likely.isEmpty() ? readings : likely)
                .stream()
                        .flatMap(Set::stream)
                        .filter(target -> !skipsRestore(target))
                        .toList();
    }

    /** Whether a place is in an epilogue, past the load of a register that the rest does not restore. */
    private boolean skipsRestore(long target) {
        int step = program.architecture.instructionSet().alignment();
        RegisterSet skipped = RegisterSet.NONE;
        for (int i = 1;
                i <= LONGEST_EPILOGUE
                        && program.memory.decode(target - (long) i * step).flow() == Semantics.Flow.NEXT;
                i++) {
            Semantics before = program.memory.decode(target - (long) i * step).semantics();
            skipped = before.loads().isEmpty()
                    ? skipped
                    : skipped.or(before.effect().writes());
        }
        Instruction next = program.memory.decode(target);
        for (int i = 0; i < LONGEST_EPILOGUE && next.flow() == Semantics.Flow.NEXT; i++) {
            skipped = skipped.minus(next.semantics().effect().writes());
            next = program.memory.decode(next.end());
        }
        boolean leaves = next.flow() == Semantics.Flow.RETURN
                || (next.flow() == Semantics.Flow.JUMP && program.entries.contains(next.relative()));
        return leaves && skipped.intersects(program.architecture.convention().preserved());
    }

    private boolean mayStartCase(long target) {
        return graph.nodes.containsKey(target)
                || program.memory
                                .decode(target
                                        - program.architecture.instructionSet().alignment())
                                .flow()
                        != Semantics.Flow.NEXT;
    }

    private boolean isBlock(long target) {
        return program.memory.isCode(target)
                && program.linkage.throughStub(target).isEmpty();
    }

    private static Fact.Entry unbounded(long table, int width, boolean signed, long addend) {
        return new Fact.Entry(
                new Fact.Scaled(table, width, Fact.Scaled.UNBOUNDED, Optional.empty()), width, signed, addend);
    }

    private static List<Long> targets(List<Exit.Case> cases) {
        return cases.stream().map(Exit.Case::target).toList();
    }

    private static Optional<Edge> tailCall() {
        return Optional.of(new Edge.TailCall(new Callee.Indirect(), false, false));
    }

    static Exit byAddress(Collection<Long> targets, Optional<Edge> otherwise) {
        List<Exit.Case> cases = new ArrayList<>();
        for (long target : new TreeSet<>(targets)) {
            cases.add(new Exit.Case(target, target));
        }
        return new Exit.Table(Optional.empty(), cases, otherwise);
    }
}
