package dev.pipeline.cli.build;

import java.util.function.Consumer;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.ClassNode;

/** What the two halves of {@link Desugaring} share. */
final class Bytecode {
    static final Type OBJECT = Type.getType(Object.class);

    private Bytecode() {}

    /** Adds a method that returns what its body leaves on the stack. */
    static void method(ClassNode owner, int access, Method method, Consumer<GeneratorAdapter> body) {
        GeneratorAdapter code = new GeneratorAdapter(access, method, null, null, owner);
        body.accept(code);
        code.returnValue();
        code.endMethod();
    }

    static boolean isPrimitive(Type type) {
        return type.getSort() < Type.ARRAY;
    }
}
