package dev.pipeline.cli.build;

import static dev.pipeline.cli.build.Bytecode.OBJECT;
import static dev.pipeline.cli.build.Bytecode.isPrimitive;
import static dev.pipeline.cli.build.Bytecode.method;
import static org.objectweb.asm.Opcodes.F_NEW;

import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Objects;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.RecordComponentNode;

/** Writes out a record's {@code equals} and {@code hashCode}, with the results that Java gives them. */
final class RecordMethods {

    private RecordMethods() {}

    static boolean isFor(InvokeDynamicInsnNode site) {
        return site.bsm.getOwner().equals("java/lang/runtime/ObjectMethods") && !site.name.equals("toString");
    }

    static void replace(ClassNode host, MethodNode method) {
        Type self = Type.getObjectType(host.name);
        List<RecordComponentNode> components = Objects.requireNonNullElse(host.recordComponents, List.of());
        host.methods.remove(method);
        method(
                host,
                method.access,
                new Method(method.name, method.desc),
                method.name.equals("equals")
                        ? code -> compare(code, self, components)
                        : code -> hash(code, self, components));
    }

    private static void compare(GeneratorAdapter code, Type self, List<RecordComponentNode> components) {
        Label differs = code.newLabel();
        code.loadArg(0);
        code.instanceOf(self);
        code.ifZCmp(GeneratorAdapter.EQ, differs);
        for (RecordComponentNode component : components) {
            Type type = Type.getType(component.descriptor);
            code.loadThis();
            code.getField(self, component.name, type);
            code.loadArg(0);
            code.checkCast(self);
            code.getField(self, component.name, type);
            if (isPrimitive(type)) {
                code.invokeStatic(helperOf(type), new Method("compare", Type.INT_TYPE, new Type[] {type, type}));
                code.ifZCmp(GeneratorAdapter.NE, differs);
            } else {
                code.invokeStatic(helperOf(type), Method.getMethod("boolean equals(Object, Object)"));
                code.ifZCmp(GeneratorAdapter.EQ, differs);
            }
        }
        code.push(true);
        code.returnValue();
        code.mark(differs);
        code.visitFrame(F_NEW, 2, new Object[] {self.getInternalName(), OBJECT.getInternalName()}, 0, new Object[0]);
        code.push(false);
    }

    private static void hash(GeneratorAdapter code, Type self, List<RecordComponentNode> components) {
        code.push(0);
        for (RecordComponentNode component : components) {
            Type type = Type.getType(component.descriptor);
            code.push(31);
            code.math(GeneratorAdapter.MUL, Type.INT_TYPE);
            code.loadThis();
            code.getField(self, component.name, type);
            code.invokeStatic(
                    helperOf(type),
                    new Method("hashCode", Type.INT_TYPE, new Type[] {isPrimitive(type) ? type : OBJECT}));
            code.math(GeneratorAdapter.ADD, Type.INT_TYPE);
        }
    }

    /** The class whose static methods compare and hash a component. */
    private static Type helperOf(Type component) {
        return Type.getType(
                isPrimitive(component)
                        ? MethodType.fromMethodDescriptorString("()" + component.getDescriptor(), null)
                                .wrap()
                                .returnType()
                        : Objects.class);
    }
}
