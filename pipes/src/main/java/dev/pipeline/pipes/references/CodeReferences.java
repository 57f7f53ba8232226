package dev.pipeline.pipes.references;

import dev.pipeline.pipes.track.DecodedBlock;
import java.util.stream.Stream;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.model.Layout;
import dev.pipeline.pipes.track.Tracker;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.engine.Key;
import dev.pipeline.pipes.machine.Semantics;
import dev.pipeline.pipes.track.Fact;
import dev.pipeline.pipes.track.State;
import java.util.Map;
import dev.pipeline.pipes.machine.Access;
import dev.pipeline.pipes.arch.Architectures;
import dev.pipeline.containers.model.Import;
import dev.pipeline.engine.Inputs;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.List;
import dev.pipeline.containers.references.Reference;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.cfg.Cfg;
import java.util.TreeMap;
import dev.pipeline.pipes.machine.Instruction;
import java.util.ArrayList;
import java.util.HashSet;

/**
 * The references in one function. It does not know which numbers are addresses of the program, so it may give too many,
 * for {@link DataReferences} to sort out.
 */
final class CodeReferences implements Tracker.Observer {
    private final long entry;
    private final boolean isFixed;
    private final Inputs inputs;

    /** The addresses that it computes. Where the program can move, no other constant is one. */
    private final Set<Long> taken = new HashSet<>();

    private final SortedMap<Long, List<Reference>> byInstruction = new TreeMap<>();

    private CodeReferences(long entry, boolean isFixed, Inputs inputs) {
        this.entry = entry;
        this.isFixed = isFixed;
        this.inputs = inputs;
    }

    static List<Reference> of(Key key, Inputs inputs) {
        Layout layout = inputs.read(Kinds.MODEL, Key.WHOLE, Model.LAYOUT, "");
        Architecture architecture = Architectures.of(layout);
        Cfg cfg = inputs.read(Kinds.CFG, key);
        Map<Long, DecodedBlock> blocks = DecodedBlock.of(cfg, architecture.instructionSet(), inputs);
        CodeReferences found = new CodeReferences(cfg.entry(), !layout.positionIndependent(), inputs);
        blocks.values().forEach(block -> block.instructions.forEach(each -> found.taken.add(each.relativeAddress())));
        new Tracker(blocks, found).run(cfg.entry(), architecture);
        return Stream.concat(
                        found.byInstruction.values().stream().flatMap(List::stream),
                        blocks.values().stream().flatMap(block -> block.exit.edges().stream()
                                .flatMap(edge -> found.along(edge, block.last()).stream())))
                .toList();
    }

    @Override
    public void before(Instruction instruction, State state, DecodedBlock block) {
        List<Reference> own = new ArrayList<>();
        boolean readsItsCallee = instruction.equals(block.last())
                && block.exit.edges().stream()
                        .anyMatch(edge -> edge.called().filter(callee -> !(callee instanceof Callee.Indirect)).isPresent());
        for (Access access : readsItsCallee ? List.<Access>of() : instruction.semantics().accesses()) {
            access.sum()
                    .filter(unused -> access.isOrdinary())
                    .flatMap(sum -> addressOf(sum, instruction, state))
                    .ifPresent(address -> own.add(
                            from(instruction, access.writes() ? Reference.Kind.WRITE : Reference.Kind.READ, address, "")));
        }
        long named = instruction.relativeAddress() != Instruction.NONE || !isFixed
                ? instruction.relativeAddress()
                : instruction.absoluteAddress();
        if (named != Instruction.NONE
                && instruction.flow() == Semantics.Flow.NEXT
                && own.stream().noneMatch(each -> each.target() == named)) {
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

    private Optional<Reference> along(Edge edge, Instruction last) {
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
                                ? Optional.of(from(last, kind, definitionOf(imported).orElse(last.relative()), imported.name()))
                                : Optional.empty());
    }

    private Optional<Long> definitionOf(Callee.Imported callee) {
        return inputs.read(Kinds.MODEL, Key.WHOLE, Model.IMPORT, callee.name())
                .flatMap(Import::definition)
                .map(Import.Definition::entry);
    }

    private Reference from(Instruction instruction, Reference.Kind kind, long target, String symbol) {
        return new Reference(instruction.address(), Optional.of(entry), kind, target, symbol);
    }
}
