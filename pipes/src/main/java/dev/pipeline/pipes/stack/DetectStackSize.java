package dev.pipeline.pipes.stack;

import dev.pipeline.containers.llvm.Ir;
import dev.pipeline.containers.llvm.IrContext;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.model.StackArguments;
import dev.pipeline.containers.model.StackLayout;
import dev.pipeline.engine.Contract;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Pass;
import dev.pipeline.engine.Pipe;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.kinds.ir.LiftedIr;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.Architectures;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Measures each function's frame and the stack arguments of its calls. */
public final class DetectStackSize extends Pipe<Pipe.NoOptions> implements Pass<StackLayout> {
    public DetectStackSize() {
        super(
                "detect-stack-size",
                "finds each function's frame size, and the stack arguments that it takes and passes",
                NoOptions.class,
                Contract.from(Kinds.STACK_POINTER_PROMOTED)
                        .reading(Kinds.PROTOTYPE, Kinds.MODEL)
                        .to(Kinds.STACK_LAYOUT));
    }

    @Override
    public Pass<StackLayout> configure(Contract contract, NoOptions options) {
        return this;
    }

    @Override
    public StackLayout run(Key key, Inputs inputs) {
        Ir input = inputs.read(Kinds.STACK_POINTER_PROMOTED, key);
        IrModule module = input.open(inputs.closeAfterwards(new IrContext()));
        Architecture architecture = Architectures.of(module);
        IrFunction function = LiftedIr.liftedFunctionOf(module);
        FunctionStack frame = new FunctionStack(function, architecture);
        StackArguments incoming = GuestCalls.stackArgumentsOf(function, architecture, inputs);
        Optional<String> obstacle = frame.obstacle(incoming);
        long size = frame.size();
        return new StackLayout(
                size < StackLayout.MAX_FRAME_SIZE ? size : 0,
                incoming,
                outgoing(function, frame, architecture, inputs),
                obstacle);
    }

    private static SortedMap<Long, Long> outgoing(
            IrFunction function, FunctionStack frame, Architecture architecture, Inputs inputs) {

        SortedMap<Long, Long> outgoing = new TreeMap<>();
        OutgoingArguments estimates = null;
        for (IrFunction callee : GuestCalls.functionsIn(function.module())) {
            StackArguments taken = GuestCalls.stackArgumentsOf(callee, architecture, inputs);
            for (IrInstruction call : function.usersOf(callee)) {
                long bytes = taken.bytes();
                Optional<Long> top = frame.offsets.of(GuestCalls.stackPointerAt(call));
                if (taken.unbounded() && top.isPresent()) {
                    estimates = estimates == null
                            ? new OutgoingArguments(function, frame.uses, frame.calls, architecture)
                            : estimates;
                    bytes = Math.max(bytes, estimates.bytesAt(call, top.get() + architecture.returnAddressBytes()));
                }
                if (bytes > 0) {
                    outgoing.merge(call.address(), bytes, Math::max);
                }
            }
        }
        return outgoing;
    }
}
