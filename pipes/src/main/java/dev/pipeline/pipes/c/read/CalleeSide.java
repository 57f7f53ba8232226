package dev.pipeline.pipes.c.read;

import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.kinds.ir.Reason;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.graph.Register;
import dev.pipeline.pipes.c.program.Convention;
import dev.pipeline.pipes.c.program.Convention.Passage;
import dev.pipeline.pipes.c.program.Convention.Way;
import dev.pipeline.pipes.c.program.Program;
import dev.pipeline.pipes.stack.GuestFrame;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The callee's side of a convention: where a function finds its arguments, and leaves its results. */
final class CalleeSide implements Ends {
    /** Declaring a frame moves the stack pointer, so the header has this name for the value before. */
    private static final Register TOP = new Register("top", Basic.U64);

    private final Convention convention;
    private final Program program;
    private final RegisterLocations locations;
    private final boolean isAdapter;
    private final boolean hasFrame;

    /** The results that an adapter has put in their variables on entry, so that it can end in a jump. */
    private final Map<Register, Node> handedBack = new HashMap<>();

    CalleeSide(IrFunction function, Convention convention, Program program, RegisterLocations locations) {
        this.locations = locations;
        this.convention = convention;
        this.program = program;
        hasFrame = GuestFrame.in(function).isPresent();
        isAdapter = Symbols.adaptedEntryOf(function.name()).isPresent();
    }

    @Override
    public List<Node> enter(Graph graph) {
        Builder build = new Builder(graph, graph.entry());
        List<Node> arguments = new ArrayList<>();
        for (Passage passage : convention.arguments()) {
            Register register = passage.register();
            Node value = switch (passage.way()) {
                case DIRECT -> build.widened(graph.addParameter(passage.carrier()), register.type());
                case VARIABLE -> build.get(register);
                case VECTOR_COUNT ->
                    build.constant(
                            Basic.U64,
                            program.architecture().convention().vectors().size());
                case STACK_ADDRESS ->
                    build.make(
                            Op.ADD,
                            Basic.U64,
                            build.get(hasFrame ? TOP : CallerSide.stackPointerOf(program)),
                            build.constant(Basic.U64, program.architecture().returnAddressBytes()));
                case STACK_SIZE -> build.constant(Basic.U64, 0);
                case STACKED, DROPPED -> build.junk(register.type());
            };
            if (isAdapter
                    && program.architecture().convention().maximal().returns().contains(register.name())
                    && convention.results().stream()
                            .anyMatch(result ->
                                    result.is(Way.VARIABLE) && result.register().equals(register))) {
                build.set(register, value);
                handedBack.put(register, value);
            }
            arguments.add(value);
        }
        return arguments;
    }

    @Override
    public void leave(Builder build, List<Node> values) {
        if (convention.routine().has(Callee.Trait.NORETURN)) {
            Node unknown = build.constant(Basic.U64, 0);
            CallerSide.stop(build, Reason.NORETURN_RETURNED, unknown, unknown);
            build.exit(Op.END, List.of());
            return;
        }
        List<Node> direct = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            Passage passage = convention.results().get(i);
            if (passage.is(Way.DIRECT)) {
                direct.add(build.low(values.get(i), passage.carrier()));
            } else if (locations.atReturn(passage.register()) == RegisterLocations.Place.IN_VALUE
                    && !values.get(i).equals(handedBack.get(passage.register()))) {
                build.set(passage.register(), values.get(i));
            }
        }
        build.exit(Op.RETURN, direct);
    }
}
