package dev.pipeline.pipes.enforce;

import dev.pipeline.containers.llvm.IrBlock;
import dev.pipeline.containers.llvm.IrBuilder;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrGlobal;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.kinds.ir.RegisterSignature;
import dev.pipeline.kinds.ir.RegisterSignature.Register;
import dev.pipeline.pipes.arch.Architecture;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Moves one function's registers between CSVs on one side, and parameters and results on the other. */
final class RegisterTraffic {
    private final IrModule module;
    private final IrBuilder builder;
    private final Architecture architecture;
    private final StackedResults stacked;
    private final RegisterSignature own;
    /** The blocks that return a tail call's result as it is. */
    private final Set<IrBlock> forwarding = new HashSet<>();

    /** The arguments that it never touches, and has only for some unknown callee. One is zero after a call that may destroy it, or it would be saved around each. */
    private final List<Register> idle;

    /** @param unmeant the arguments that it does not read, and that no caller seems to set */
    RegisterTraffic(IrModule module, Architecture architecture, Prototype prototype, RegisterSet unmeant) {
        this.module = module;
        this.builder = module.context().newBuilder();
        this.architecture = architecture;
        this.stacked = new StackedResults(module, architecture);
        this.own = signatureOf(prototype);
        this.idle = own.arguments().stream()
                .filter(register ->
                        architecture.convention().maximal().arguments().contains(register.name())
                                && !own.returns().contains(register)
                                && unmeant.containsAll(architecture.cpuState().setOf(register.name()))
                                && !csv(register).isUsed())
                .toList();
    }

    /**
     * Replaces a function with one of the prototype's type. Its calls load the arguments and store the results.
     *
     * @param clobbered what no caller can expect to outlive a call of it
     */
    void enforce(IrFunction old, Prototype prototype, Supplier<RegisterSet> clobbered) {
        RegisterSignature signature = signatureOf(prototype);
        IrFunction function = old.retyped(signature.functionType(module.context()));
        signature.describe(function);
        for (IrInstruction call : old.calls()) {
            builder.before(call);
            List<IrValue> arguments = new ArrayList<>(call.arguments());
            for (Register register : signature
                    .arguments()
                    .subList(arguments.size(), signature.arguments().size())) {
                arguments.add(builder.load(csv(register)));
            }
            IrInstruction enforced = builder.call(function, arguments);
            enforced.setTail(call.tail());
            if (call.tail() != IrInstruction.Tail.NONE && signature.returns().equals(own.returns())) {
                forwarding.add(call.block());
                call.block().terminator().delete();
                builder.atEnd(call.block()).retResultOf(enforced);
            } else {
                receive(signature, enforced).forEach((register, value) -> builder.store(value, csv(register)));
                idle.stream()
                        .filter(register -> !signature.returns().contains(register)
                                && clobbered
                                        .get()
                                        .containsAll(architecture.cpuState().setOf(register.name())))
                        .forEach(register -> builder.store(register.type().zero(), csv(register)));
            }
            call.delete();
        }
        old.delete();
    }

    /** Stores the parameters on entry, and loads the results before each return. */
    void enterAndReturn(IrFunction function) {
        builder.before(function.entryBlock().first());
        List<IrValue> parameters = function.parameters();
        for (int i = 0; i < parameters.size(); i++) {
            builder.store(parameters.get(i), csv(own.arguments().get(i)));
        }
        for (IrBlock block : function.blocks()) {
            IrInstruction back = block.terminator();
            if (back.is(Opcode.RET) && !forwarding.contains(block)) {
                builder.before(back);
                List<IrValue> results = new ArrayList<>();
                for (Register register : own.returns()) {
                    results.add(stacked.contains(register) ? stacked.take(builder) : builder.load(csv(register)));
                }
                own.ret(builder, results);
                back.delete();
            }
        }
        stacked.cancelPairsIn(function);
    }

    /** Gives the function the prototype of an indirect call. A register that it does not return keeps the caller's value. */
    void defineAdapter(IrFunction function, String name, Prototype indirect) {
        RegisterSignature maximal = signatureOf(indirect);
        IrFunction adapter = module.declare(name, maximal.functionType(module.context()));
        builder.atEnd(adapter.newBlock("entry")).from(0);
        maximal.describe(adapter);
        adapter.shareTargetFeaturesOf(function);
        Map<Register, IrValue> registers = new HashMap<>();
        List<IrValue> parameters = adapter.parameters();
        for (int i = 0; i < parameters.size(); i++) {
            registers.put(maximal.arguments().get(i), parameters.get(i));
        }
        IrInstruction call = builder.call(function, valuesOf(own.arguments(), registers));
        call.setTail(IrInstruction.Tail.MAY);
        if (own.returns().equals(maximal.returns())) {
            builder.retResultOf(call);
        } else {
            registers.putAll(receive(own, call));
            maximal.ret(builder, valuesOf(maximal.returns(), registers));
        }
    }

    /** Puts a call's stacked results on the register stack, and gives the others in order. */
    private Map<Register, IrValue> receive(RegisterSignature signature, IrInstruction call) {
        List<IrValue> values = signature.unpack(builder, call);
        Map<Register, IrValue> results = new LinkedHashMap<>();
        Deque<IrValue> bottomFirst = new ArrayDeque<>();
        for (int i = 0; i < values.size(); i++) {
            Register register = signature.returns().get(i);
            if (stacked.contains(register)) {
                bottomFirst.push(values.get(i));
            } else {
                results.put(register, values.get(i));
            }
        }
        bottomFirst.forEach(value -> stacked.give(builder, value));
        return results;
    }

    private static List<IrValue> valuesOf(List<Register> wanted, Map<Register, IrValue> known) {
        return wanted.stream()
                .map(register -> known.getOrDefault(register, register.type().zero()))
                .toList();
    }

    private RegisterSignature signatureOf(Prototype prototype) {
        return new RegisterSignature(registers(prototype.arguments()), registers(prototype.returns()));
    }

    private List<Register> registers(List<String> names) {
        return names.stream()
                .map(name -> new Register(
                        name, architecture.cpuState().csv(name).shape().in(module.context())))
                .toList();
    }

    private IrGlobal csv(Register register) {
        return architecture.cpuState().csv(register.name()).in(module);
    }
}
