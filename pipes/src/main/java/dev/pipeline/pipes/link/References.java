package dev.pipeline.pipes.link;

import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.model.Layout;
import dev.pipeline.containers.model.Model;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Step;
import dev.pipeline.engine.bytes.Codec;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.Architectures;
import dev.pipeline.pipes.machine.Access;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.track.DecodedBlock;
import dev.pipeline.pipes.track.Fact;
import dev.pipeline.pipes.track.Tracker;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.LongConsumer;

/**
 * The addresses that one function's instructions name. They show which bytes among the code are data, and whether the
 * program reads its own code.
 *
 * @param named the addresses in executable segments that it computes or accesses, other than as the target of a branch
 * @param read those from which it loads
 * @param readThrough the addresses of the pointers from whose targets it loads
 */
record References(List<Long> named, List<Long> read, List<Long> readThrough, RegisterSpill spill) {
    static final Step<References> STEP = new Step<>("references", Codec.of(References.class), References::of);

    private static References of(Key key, Inputs inputs) {
        Layout layout = inputs.read(Kinds.MODEL, Key.WHOLE, Model.LAYOUT, "");
        Architecture architecture = Architectures.of(layout);
        Cfg cfg = inputs.read(Kinds.CFG, key);
        SortedSet<Long> named = new TreeSet<>();
        SortedSet<Long> read = new TreeSet<>();
        SortedSet<Long> readThrough = new TreeSet<>();
        Tracker.Observer observer = (instruction, state, block) -> {
            LongConsumer name = address -> {
                if (layout.isCode(address)) {
                    named.add(address);
                }
            };
            name.accept(state.addressTakenBy(instruction));
            name.accept(layout.positionIndependent() ? Instruction.NONE : instruction.absoluteAddress());
            for (Access access : instruction.semantics().accesses()) {
                access.sum().filter(unused -> access.isOrdinary()).ifPresent(sum -> {
                    long fixed = sum.base() == Access.Sum.RELATIVE
                            ? instruction.relative()
                            : layout.positionIndependent() ? Instruction.NONE : sum.displacement();
                    long completed = state.completed(access.place().address());
                    name.accept(completed == Instruction.NONE ? fixed : completed);
                    Fact base = sum.base() >= 0 && completed == Instruction.NONE
                            ? state.register(sum.base())
                            : new Fact.Constant(completed == Instruction.NONE ? fixed : completed);
                    if (base instanceof Fact.Constant address && layout.isCode(address.number())) {
                        read.add(address.number());
                    } else if (base instanceof Fact.Loaded pointer) {
                        readThrough.add(pointer.address());
                    }
                });
            }
        };
        Map<Long, DecodedBlock> blocks = DecodedBlock.of(cfg, architecture.instructionSet(), inputs);
        new Tracker(blocks, observer).run(cfg.entry(), architecture);
        return new References(
                List.copyOf(named),
                List.copyOf(read),
                List.copyOf(readThrough),
                RegisterSpill.of(blocks, architecture));
    }
}
