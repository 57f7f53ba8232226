package dev.pipeline.pipes.stack;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.llvm.IrBlock;
import dev.pipeline.containers.llvm.IrBuilder;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrGlobal;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.containers.model.StackArguments;
import dev.pipeline.containers.model.StackLayout;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.pipes.ir.FunctionPipe.Target;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Segregates one function in two steps. First the stack leaves every signature: parameters are stored to the stack on entry,
 * and arguments are fetched from it at each call. Then the stack is the function's alone, and becomes variables or, where it
 * cannot, a stretch of the guest stack.
 */
final class Segregation {
    private final Target target;
    private final IrModule module;
    private final IrBuilder builder;
    private final StackLayout layout;
    private final Variables variables;
    private final IrGlobal guestTop;
    private final long word;
    private final long returnSlot;

    Segregation(Target target, StackLayout layout, Variables variables) {
        this.target = target;
        this.module = target.module();
        this.builder = module.context().newBuilder();
        this.layout = layout;
        this.variables = variables;
        this.guestTop = target.architecture().cpuState().stackPointer().in(module);
        this.word = target.architecture().wordBytes();
        this.returnSlot = target.architecture().returnAddressBytes();
    }

    void run() {
        IrFunction old = target.function();
        FunctionStack frame = new FunctionStack(old, target.architecture());
        Map<IrFunction, Callable> callables = new LinkedHashMap<>();
        for (IrFunction callee : GuestCalls.functionsIn(module)) {
            StackArguments taken = GuestCalls.stackArgumentsOf(callee, target.architecture(), target.inputs());
            callables.put(callee, Callable.replacing(callee, StackPassing.of(callee, taken, word)));
        }
        Callable own = requireNonNull(callables.get(old));
        Optional<IrFunction> oldAdapter = module.function(Symbols.adapter(target.entry()));
        Optional<Callable> adapter = oldAdapter.map(each -> Callable.replacing(each, StackPassing.UNKNOWN));
        IrValue base = frame.offsets.base();
        List<IrInstruction> returns = own.function().blocks().stream()
                .map(IrBlock::terminator)
                .filter(last -> last.is(Opcode.RET))
                .toList();
        IrInstruction top = builder.before(own.function().entryBlock().first()).load(guestTop);
        IrValue start = layout.obstacle().isPresent() ? placeOnGuestStack(own, top) : top;
        storeParameters(own, start);
        CallSites sites = new CallSites(frame, layout, own, variables, builder, target.architecture());
        callables.forEach((callee, callable) -> callee.calls().forEach(call -> {
            if (!frame.calls.contains(call)) {
                sites.rewriteInAdapter(call, callable, adapter.orElseThrow());
            } else if (layout.obstacle().isPresent()) {
                sites.rewriteOnGuestStack(call, callable, guestTop);
            } else {
                sites.rewrite(call, callable);
            }
        }));
        if (layout.obstacle().isPresent()) {
            returns.forEach(back -> builder.before(back).store(top, guestTop));
        } else {
            sites.deleteSpentStores();
        }
        base.replaceUsesWith(start);
        callables.keySet().forEach(IrFunction::delete);
        oldAdapter.ifPresent(IrFunction::delete);
        if (layout.obstacle().isEmpty()) {
            new FrameVariables(own, top, target.architecture(), variables).declare(layout.frameSize(), target.inputs());
        }
        module.optimize("adce");
        own.function().completeAddresses();
    }

    /** Gives the function's stack pointer on entry, with room above it for the stack arguments. */
    private IrValue placeOnGuestStack(Callable own, IrValue top) {
        if (own.passing().pointer()) {
            return GuestStack.place(builder, module, top, own.argumentsAddress(), own.argumentsSize(), returnSlot);
        }
        long bytes = own.passing().words() * word;
        return bytes == 0 ? top : GuestStack.below(builder, top, top.type().constant(bytes), returnSlot);
    }

    private void storeParameters(Callable own, IrValue start) {
        own.returnAddress().ifPresent(address -> builder.store(address, builder.toPointer(start)));
        long offset = returnSlot;
        for (IrValue parameter : own.words()) {
            builder.store(
                    parameter, builder.toPointer(builder.add(start, start.type().constant(offset))));
            offset += word;
        }
    }
}
