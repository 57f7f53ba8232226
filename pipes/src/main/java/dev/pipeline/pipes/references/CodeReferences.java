package dev.pipeline.pipes.references;

import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.model.Import;
import dev.pipeline.containers.model.Layout;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.references.Reference;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.Architectures;
import dev.pipeline.pipes.machine.Access;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.Semantics;
import dev.pipeline.pipes.track.DecodedBlock;
import dev.pipeline.pipes.track.Fact;
import dev.pipeline.pipes.track.State;
import dev.pipeline.pipes.track.Tracker;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The references in one function. It does not know which numbers are addresses of the program, so it may give too many,
 * for {@link DataReferences} to sort out.
 */
final class CodeReferences implements Tracker.Observer {
    /** @param slot the word whose content the reference's target is an offset from */
    record Found(Reference reference, Optional<Long> slot) {}

    private final long entry;
    private final boolean isFixed;
    private final Inputs inputs;

    /** The addresses that it computes. Where the program can move, no other constant is one. */
    private final Set<Long> taken = new HashSet<>();

    private final SortedMap<Long, List<Found>> byInstruction = new TreeMap<>();

    private CodeReferences(long entry, boolean isFixed, Inputs inputs) {
        this.entry = entry;
        this.isFixed = isFixed;
        this.inputs = inputs;
    }

    static List<Found> of(Key key, Inputs inputs) {
        Layout layout = inputs.read(Kinds.MODEL, Key.WHOLE, Model.LAYOUT, "");
        Architecture architecture = Architectures.of(layout);
        Cfg cfg = inputs.read(Kinds.CFG, key);
        Map<Long, DecodedBlock> blocks = DecodedBlock.of(cfg, architecture.instructionSet(), inputs);
        CodeReferences found = new CodeReferences(cfg.entry(), !layout.positionIndependent(), inputs);
        blocks.values()
                .forEach(block -> block.instructions.forEach(each -> found.taken.add(
                        each.has(Semantics.Trait.NAMES_PAGE) ? each.relative() : each.relativeAddress())));
        new Tracker(blocks, found).run(cfg.entry(), architecture);
        return Stream.concat(
                        found.byInstruction.values().stream().flatMap(List::stream),
                        blocks.values().stream()
                                .flatMap(block -> block.exit.edges().stream()
                                        .flatMap(edge -> found.along(edge, block.last()).stream())))
                .toList();
    }

    @Override
    public void before(Instruction instruction, State state, DecodedBlock block) {
        List<Found> own = new ArrayList<>();
        boolean readsItsCallee = instruction.equals(block.last())
                && block.exit.edges().stream()
                        .anyMatch(edge -> edge.called()
                                .filter(callee -> !(callee instanceof Callee.Indirect))
                                .isPresent());
        for (Access access :
                readsItsCallee ? List.<Access>of() : instruction.semantics().accesses()) {
            Reference.Kind kind = access.writes() ? Reference.Kind.WRITE : Reference.Kind.READ;
            access.sum().filter(unused -> access.isOrdinary()).ifPresent(sum -> {
                addressOf(sum, instruction, state).ifPresent(address -> own.add(from(instruction, kind, address, "")));
                if (sum.base() >= 0 && state.register(sum.base()) instanceof Fact.Loaded pointer) {
                    own.add(new Found(
                            from(instruction, kind, sum.displacement(), "").reference, Optional.of(pointer.address())));
                }
            });
        }
        long computed = state.addressTakenBy(instruction);
        taken.add(computed);
        long named = computed != Instruction.NONE || !isFixed ? computed : instruction.absoluteAddress();
        if (named != Instruction.NONE
                && instruction.flow() == Semantics.Flow.NEXT
                && own.stream().noneMatch(each -> each.reference.target() == named)) {
            own.add(from(instruction, Reference.Kind.ADDRESS, named, ""));
        }
        byInstruction.put(instruction.address(), own);
    }

    /** With an index, it is the start of the table. */
    private Optional<Long> addressOf(Access.Sum sum, Instruction instruction, State state) {
        if (sum.base() == Access.Sum.RELATIVE) {
            return Optional.of(instruction.relative() + sum.displacement());
        }
        return Stream.of(sum.base(), sum.scale() == 1 ? sum.index() : Access.Sum.ABSENT)
                .filter(register -> register >= 0)
                .map(state::register)
                .flatMap(fact -> fact instanceof Fact.Constant known && (isFixed || taken.contains(known.number()))
                        ? Stream.of(known.number() + sum.displacement())
                        : Stream.empty())
                .findFirst()
                .or(() -> Optional.of(sum.displacement()).filter(unused -> isFixed));
    }

    private Optional<Found> along(Edge edge, Instruction last) {
        if (edge instanceof Edge.DirectBranch branch) {
            boolean jumps = last.flow() == Semantics.Flow.INDIRECT_JUMP
                    || (last.flow() != Semantics.Flow.NEXT && last.relative() == branch.target());
            return jumps ? Optional.of(from(last, Reference.Kind.JUMP, branch.target(), "")) : Optional.empty();
        }
        Reference.Kind kind = edge instanceof Edge.FunctionCall ? Reference.Kind.CALL : Reference.Kind.JUMP;
        return edge.called()
                .flatMap(callee -> callee instanceof Callee.Local local
                        ? Optional.of(from(last, kind, local.entry(), ""))
                        : callee instanceof Callee.Imported imported
                                ? Optional.of(from(
                                        last, kind, definitionOf(imported).orElse(last.relative()), imported.name()))
                                : Optional.empty());
    }

    private Optional<Long> definitionOf(Callee.Imported callee) {
        return inputs.read(Kinds.MODEL, Key.WHOLE, Model.IMPORT, callee.name())
                .flatMap(Import::definition)
                .map(Import.Definition::entry);
    }

    private Found from(Instruction instruction, Reference.Kind kind, long target, String symbol) {
        return new Found(
                new Reference(instruction.address(), Optional.of(entry), kind, target, symbol), Optional.empty());
    }
}
