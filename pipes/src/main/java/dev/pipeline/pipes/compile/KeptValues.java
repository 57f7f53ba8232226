package dev.pipeline.pipes.compile;

import dev.pipeline.containers.llvm.Attributes;
import dev.pipeline.containers.llvm.IrBuilder;
import dev.pipeline.containers.llvm.IrContext;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.llvm.IrType;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.engine.Inputs;
import dev.pipeline.pipes.ir.ReturningTwice;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Keeps what is alive across a call that returns twice in volatile variables, as it was when the call was made. */
public final class KeptValues {
    private static final String KEEP = "pipeline.keep.";

    private final IrModule module;
    private final IrContext context;
    private final IrBuilder builder;

    private KeptValues(IrModule module) {
        this.module = module;
        this.context = module.context();
        this.builder = context.newBuilder();
    }

    /** The runtime brings back the stacks and the CSVs, but by then the spill slots of SSA values may hold others. */
    public static void keepAcrossSecondReturns(IrModule module, Inputs inputs) {
        List<IrFunction> callees = new ArrayList<>(ReturningTwice.importsIn(module, inputs));
        module.function(Symbols.DISPATCHER)
                .filter(unused -> ReturningTwice.mayBeDispatchedIn(module, inputs))
                .ifPresent(callees::add);
        if (!callees.isEmpty()) {
            callees.forEach(callee -> callee.attributes().add("returns_twice"));
            new KeptValues(module).keepLiveValues(callees);
        }
    }

    /**
     * Demotes every value to memory, passes each through a marker after each call, and promotes them again. The markers
     * that are still used are then those of the live values.
     */
    private void keepLiveValues(List<IrFunction> callees) {
        module.optimize("sroa");
        List<IrInstruction> calls =
                callees.stream().flatMap(callee -> callee.calls().stream()).toList();
        if (calls.isEmpty()) {
            return;
        }
        IrFunction function = calls.get(0).function();
        forgetFrameAtReturns(function);
        copyParameters(function);
        calls.forEach(call -> call.block().splitAfter(call));
        Set<IrInstruction> ownVariables = new HashSet<>(variablesOf(function));
        module.optimize("reg2mem");

        List<IrInstruction> demoted = variablesOf(function);
        demoted.removeAll(ownVariables);
        Map<IrType, IrFunction> markers = new LinkedHashMap<>();
        for (IrInstruction call : calls) {
            for (IrInstruction variable : demoted) {
                IrType type = variable.allocatedType();
                IrFunction marker = markers.computeIfAbsent(type, unused -> marker(type, markers.size()));
                builder.after(call).store(builder.call(marker, builder.load(type, variable)), variable);
            }
        }
        module.optimize("mem2reg,adce");
        markers.values().forEach(marker -> marker.calls().forEach(mark -> keepInMemory(mark, callees)));
    }

    private void forgetFrameAtReturns(IrFunction function) {
        IrFunction forget =
                module.declare(Symbols.FORGET_FRAME, context.voidType().function(List.of()));
        function.instructions().stream()
                .filter(instruction -> instruction.is(Opcode.RET))
                .forEach(leaving -> builder.before(leaving).call(forget));
    }

    /** Only instructions are demoted. */
    private void copyParameters(IrFunction function) {
        builder.before(function.entryBlock().first());
        for (IrValue parameter : function.parameters()) {
            List<IrInstruction> users = parameter.usingInstructions();
            IrValue copy = builder.select(context.integer(1).zero(), parameter, parameter);
            users.forEach(user -> user.replaceOperand(parameter, copy));
        }
    }

    private IrFunction marker(IrType type, int number) {
        return module.declare(
                KEEP + number,
                type.function(List.of(type)),
                added -> added.attributes().add("nounwind", "willreturn").add(Attributes.Memory.NONE));
    }

    private void keepInMemory(IrInstruction mark, List<IrFunction> callees) {
        IrInstruction call = mark;
        while (call.calledFunction().filter(callees::contains).isEmpty()) {
            call = call.previous().orElseThrow();
        }
        IrValue place = builder.before(mark.function().entryBlock().first()).alloca(mark.type());
        builder.before(call).store(mark.operand(0), place).setVolatile(true);
        mark.replaceWith(builder.before(mark).load(mark.type(), place).setVolatile(true));
    }

    private static List<IrInstruction> variablesOf(IrFunction function) {
        return function.entryBlock().instructions().stream()
                .filter(instruction -> instruction.is(Opcode.ALLOCA))
                .collect(Collectors.toCollection(ArrayList::new));
    }
}
