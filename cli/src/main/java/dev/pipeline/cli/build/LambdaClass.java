package dev.pipeline.cli.build;

import static dev.pipeline.cli.build.Bytecode.OBJECT;
import static dev.pipeline.cli.build.Bytecode.isPrimitive;
import static dev.pipeline.cli.build.Bytecode.method;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.H_INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.H_NEWINVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/**
 * The class that Java would make for one lambda or method reference. It holds what is captured, and calls a bridge in the class
 * that has the lambda, since the target may be private to that.
 */
final class LambdaClass {
    static final String FACTORY = "of";

    private static final String SHARED = "shared";

    private final ClassNode host;
    private final InvokeDynamicInsnNode site;
    private final ClassNode lambda = new ClassNode();
    private final Type self;
    private final Type[] captured;
    private final Type erased;
    private final Method bridge;

    LambdaClass(ClassNode host, InvokeDynamicInsnNode site, int number) {
        this.host = host;
        this.site = site;
        self = Type.getObjectType(host.name + "$$Lambda" + number);
        captured = Type.getArgumentTypes(site.desc);
        erased = (Type) site.bsmArgs[0];
        bridge = new Method(
                "bridge$" + number,
                erased.getReturnType(),
                Stream.of(captured, erased.getArgumentTypes())
                        .flatMap(Arrays::stream)
                        .toArray(Type[]::new));
    }

    /** One that is serializable or has several interfaces is made by another method, and stays as it is. */
    static boolean isFor(InvokeDynamicInsnNode site) {
        return site.bsm.getName().equals("metafactory");
    }

    ClassNode define() {
        String[] implemented = {Type.getReturnType(site.desc).getInternalName()};
        lambda.visit(
                host.version,
                ACC_FINAL | ACC_SYNTHETIC,
                self.getInternalName(),
                null,
                OBJECT.getInternalName(),
                implemented);
        Method constructor = new Method("<init>", Type.VOID_TYPE, captured);
        method(lambda, ACC_PRIVATE, constructor, code -> {
            code.loadThis();
            code.invokeConstructor(OBJECT, Method.getMethod("void <init>()"));
            for (int i = 0; i < captured.length; i++) {
                lambda.visitField(ACC_PRIVATE | ACC_FINAL, "captured" + i, captured[i].getDescriptor(), null, null);
                code.loadThis();
                code.loadArg(i);
                code.putField(self, "captured" + i, captured[i]);
            }
        });
        Consumer<GeneratorAdapter> construct = code -> {
            code.newInstance(self);
            code.dup();
            code.loadArgs();
            code.invokeConstructor(self, constructor);
        };
        if (captured.length == 0) {
            lambda.visitField(ACC_PRIVATE | ACC_STATIC | ACC_FINAL, SHARED, self.getDescriptor(), null, null);
            method(
                    lambda,
                    ACC_STATIC,
                    Method.getMethod("void <clinit>()"),
                    construct.andThen(code -> code.putStatic(self, SHARED, self)));
        }
        method(
                lambda,
                ACC_STATIC,
                new Method(FACTORY, site.desc),
                captured.length == 0 ? code -> code.getStatic(self, SHARED, self) : construct);
        boolean isInInterface = (host.access & ACC_INTERFACE) != 0;
        method(lambda, ACC_PUBLIC, new Method(site.name, erased.getDescriptor()), code -> {
            for (int i = 0; i < captured.length; i++) {
                code.loadThis();
                code.getField(self, "captured" + i, captured[i]);
            }
            code.loadArgs();
            code.visitMethodInsn(INVOKESTATIC, host.name, bridge.getName(), bridge.getDescriptor(), isInInterface);
        });
        method(host, ACC_STATIC | ACC_SYNTHETIC | (isInInterface ? ACC_PUBLIC : 0), bridge, this::callTarget);
        return lambda;
    }

    private void callTarget(GeneratorAdapter code) {
        Handle target = (Handle) site.bsmArgs[1];
        Type[] instantiated = ((Type) site.bsmArgs[2]).getArgumentTypes();
        Type owner = Type.getObjectType(target.getOwner());
        List<Type> wanted = new ArrayList<>(List.of(Type.getArgumentTypes(target.getDesc())));
        boolean constructs = target.getTag() == H_NEWINVOKESPECIAL;
        if (constructs) {
            code.newInstance(owner);
            code.dup();
        } else if (target.getTag() != H_INVOKESTATIC) {
            wanted.add(0, owner);
        }
        code.loadArgs(0, captured.length);
        for (int i = 0; i < instantiated.length; i++) {
            code.loadArg(captured.length + i);
            convert(code, erased.getArgumentTypes()[i], instantiated[i]);
            convert(code, instantiated[i], wanted.get(captured.length + i));
        }
        int opcode = switch (target.getTag()) {
            case H_INVOKESTATIC -> INVOKESTATIC;
            case H_INVOKEVIRTUAL -> INVOKEVIRTUAL;
            case H_INVOKEINTERFACE -> INVOKEINTERFACE;
            default -> INVOKESPECIAL;
        };
        code.visitMethodInsn(opcode, target.getOwner(), target.getName(), target.getDesc(), target.isInterface());
        if (!erased.getReturnType().equals(Type.VOID_TYPE)) {
            convert(code, constructs ? owner : Type.getReturnType(target.getDesc()), erased.getReturnType());
        }
    }

    private static void convert(GeneratorAdapter code, Type from, Type to) {
        if (isPrimitive(from) && isPrimitive(to)) {
            code.cast(from, to);
        } else if (isPrimitive(from)) {
            code.valueOf(from);
        } else if (isPrimitive(to) && from.equals(Type.getType(Character.class))) {
            code.unbox(Type.CHAR_TYPE);
            code.cast(Type.CHAR_TYPE, to);
        } else if (isPrimitive(to)) {
            code.unbox(to);
        } else if (!from.equals(to)) {
            code.checkCast(to);
        }
    }
}
