package dev.pipeline.pipes.compile;

import dev.pipeline.containers.llvm.IrBlock;
import dev.pipeline.containers.llvm.IrBuilder;
import dev.pipeline.containers.llvm.IrContext;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrGlobal;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.llvm.IrType;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.engine.TargetFailure;
import dev.pipeline.kinds.ir.RegisterSignature;
import dev.pipeline.kinds.ir.RegisterSignature.Register;
import dev.pipeline.pipes.arch.Architecture;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Lowers the functions and calls of a stage that has prototypes, to their {@link NativeSignature}s. */
final class RegisterPassing {
    /** A function before and after. The old one is a declaration, until its calls are gone. */
    private record Change(IrFunction old, IrFunction function, RegisterSignature before, NativeSignature after) {}

    private final IrModule module;
    private final IrContext context;
    private final IrBuilder builder;
    private final Architecture architecture;

    private final RegisterSignature maximal;
    private final int nested;
    private final Map<IrFunction, Change> changes = new LinkedHashMap<>();

    private RegisterPassing(IrModule module, Architecture architecture) {
        this.module = module;
        this.context = module.context();
        this.builder = context.newBuilder();
        this.architecture = architecture;

        Prototype prototype = architecture.convention().maximal();
        List<String> arguments = prototype.arguments().stream()
                .filter(name -> !name.equals(architecture.convention().resultAddress()))
                .toList();
        this.maximal = new RegisterSignature(registers(arguments), registers(prototype.returns()));
        this.nested = arguments.indexOf(architecture.convention().vectorCount());
    }

    static void lower(IrModule module, Architecture architecture) {
        RegisterPassing passing = new RegisterPassing(module, architecture);
        module.functions().stream().filter(RegisterSignature::isOn).forEach(passing::retype);
        Collection<Change> changes = passing.changes.values();
        List<IrInstruction> jumps = new ArrayList<>();
        Set<IrInstruction> tailCalls = passing.tailCalls();
        for (Change callee : changes) {
            for (IrInstruction call : callee.old().calls()) {
                boolean jumpsThere = tailCalls.contains(call);
                IrInstruction lowered = passing.lowerCall(call, callee);
                if (jumpsThere) {
                    jumps.add(lowered);
                }
            }
        }
        changes.stream().filter(change -> !change.function().isDeclaration()).forEach(passing::lowerBody);
        jumps.forEach(TailCalls::force);
        changes.forEach(change -> change.old().delete());
    }

    private void retype(IrFunction old) {
        RegisterSignature before = RegisterSignature.of(old);
        List<IrType> parameters = old.valueType().parameters();
        List<IrType> opaque = parameters.subList(before.arguments().size(), parameters.size());
        NativeSignature after = NativeSignature.of(before, opaque, maximal, architecture.convention());
        Symbols.importOf(old.name()).ifPresent(name -> requireConventional(name, before, after));
        IrFunction function = old.retyped(after.functionType(nested, context));
        if (nested >= 0) {
            function.parameterAttributes(nested).add("nest");
        }
        // An adapter would otherwise get a second copy of its function.
        function.attributes().add("noinline");
        changes.put(function, new Change(old, function, before, after));
    }

    private void requireConventional(String name, RegisterSignature own, NativeSignature signature) {
        Stream.concat(
                        own.arguments().stream()
                                .filter(register -> !signature.arguments().contains(register)),
                        own.returns().stream()
                                .filter(register -> !signature.returns().contains(register)))
                .filter(register -> !architecture.convention().reachesLibraryThroughCsv(register.name()))
                .findFirst()
                .ifPresent(register -> {
                    throw new TargetFailure("the prototype of the import " + name + " has " + register.name()
                            + ", which a call of a library cannot pass");
                });
    }

    private Set<IrInstruction> tailCalls() {
        Set<IrInstruction> found = new HashSet<>();
        for (Change callee : changes.values()) {
            for (IrInstruction call : callee.old().calls()) {
                Change caller = changes.get(call.function());
                if (caller != null
                        && canJump(caller.after(), callee.after())
                        && TailCalls.returnsResultsOf(call, resultNames(callee), resultNames(caller))) {
                    found.add(call);
                }
            }
        }
        return found;
    }

    /** Stack words travel on the host stack, so a jump needs the same room there. */
    private boolean canJump(NativeSignature caller, NativeSignature callee) {
        return caller.equals(callee) && callee.returns().equals(maximal.returns());
    }

    private IrInstruction lowerCall(IrInstruction call, Change callee) {
        builder.before(call);
        List<IrType> types = callee.function().valueType().parameters();
        List<IrValue> given = call.arguments();
        List<IrValue> arguments = new ArrayList<>();
        types.forEach(type -> arguments.add(type.poison()));
        List<Register> registers = callee.before().arguments();
        for (int i = 0; i < registers.size(); i++) {
            Register register = registers.get(i);
            int place = callee.after().arguments().indexOf(register);
            // A library leaves the CSV alone, so a register that it preserves comes back as it went.
            if (place < 0
                    || (callee.before().returns().contains(register)
                            && !callee.after().returns().contains(register))) {
                builder.store(given.get(i), csv(register.name()));
            }
            if (place >= 0) {
                arguments.set(place, NativeSignature.convert(builder, given.get(i), types.get(place)));
            }
        }
        int firstOpaque = callee.after().arguments().size();
        for (int i = registers.size(); i < given.size(); i++) {
            arguments.set(firstOpaque + i - registers.size(), given.get(i));
        }
        IrInstruction lowered = builder.call(callee.function(), arguments);
        if (nested >= 0) {
            lowered.argumentAttributes(nested).add("nest");
        }
        if (call.isUsed()) {
            call.replaceUsesWith(callee.before().pack(builder, results(lowered, callee)));
        }
        call.delete();
        return lowered;
    }

    private List<IrValue> results(IrInstruction call, Change callee) {
        return callee.before().returns().stream()
                .map(register -> callee.after().returns().contains(register)
                        ? builder.extractField(call, callee.after().returns().indexOf(register))
                        : builder.load(csv(register.name())))
                .toList();
    }

    private void lowerBody(Change change) {
        IrFunction function = change.function();
        builder.before(function.entryBlock().first());
        List<IrValue> old = change.old().parameters();
        List<IrValue> parameters = function.parameters();
        List<Register> registers = change.before().arguments();
        for (int i = 0; i < old.size(); i++) {
            int place = i < registers.size()
                    ? change.after().arguments().indexOf(registers.get(i))
                    : change.after().arguments().size() + i - registers.size();
            old.get(i)
                    .replaceUsesWith(
                            place < 0
                                    ? builder.load(csv(registers.get(i).name()))
                                    : NativeSignature.convert(
                                            builder,
                                            parameters.get(place),
                                            old.get(i).type()));
        }
        function.blocks().stream()
                .map(IrBlock::terminator)
                .filter(terminator -> terminator.is(Opcode.RET))
                .forEach(back -> lowerReturn(back, change));
    }

    private void lowerReturn(IrInstruction back, Change change) {
        builder.before(back);
        IrType type = change.function().valueType().result();
        List<IrValue> values =
                back.operandCount() == 0 ? List.of() : change.before().unpack(builder, back.operand(0));
        IrValue struct = type.poison();
        for (int i = 0; i < values.size(); i++) {
            Register register = change.before().returns().get(i);
            int place = change.after().returns().indexOf(register);
            if (place < 0) {
                builder.store(values.get(i), csv(register.name()));
            } else {
                struct = builder.insertField(struct, place, values.get(i));
            }
        }
        builder.ret(struct);
        back.delete();
    }

    private static List<String> resultNames(Change change) {
        return change.before().returns().stream().map(Register::name).toList();
    }

    private List<Register> registers(List<String> names) {
        return names.stream()
                .map(name -> new Register(
                        name, architecture.cpuState().csv(name).shape().in(context)))
                .toList();
    }

    private IrGlobal csv(String name) {
        return architecture.cpuState().csv(name).in(module);
    }
}
