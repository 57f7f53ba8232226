package dev.pipeline.containers.llvm;

import dev.pipeline.engine.Container;
import java.util.function.Consumer;

/**
 * One target's IR. A pass returns its live module; a reader gets bitcode and opens it in its own context, so that no LLVM
 * object is shared between threads or cached.
 */
public sealed interface Ir {
    Container<Ir> CONTAINER = new Container<>() {
        @Override
        public byte[] encode(Ir value) {
            return value.bitcode();
        }

        @Override
        public Ir decode(byte[] bytes) {
            return new Stored(bytes);
        }

        @Override
        public void prepare() {
            LlvmLibrary.require();
        }
    };

    /** The module's context must stay open until the value is encoded. */
    static Ir of(IrModule module) {
        return new Live(module);
    }

    byte[] bitcode();

    /** A copy that the caller may change. */
    default IrModule open(IrContext context) {
        return context.parse(bitcode());
    }

    /** Shows the module to a reader that changes and keeps nothing. */
    void inspect(Consumer<IrModule> reader);

    /** A result on its way to the store. */
    record Live(IrModule module) implements Ir {
        @Override
        public byte[] bitcode() {
            return module.toBitcode();
        }

        @Override
        public void inspect(Consumer<IrModule> reader) {
            reader.accept(module);
        }
    }

    /** A result from the store. */
    final class Stored implements Ir {
        private final byte[] bitcode;

        private Stored(byte[] bitcode) {
            this.bitcode = bitcode;
        }

        @Override
        public byte[] bitcode() {
            return bitcode;
        }

        @Override
        public void inspect(Consumer<IrModule> reader) {
            try (IrContext context = new IrContext()) {
                reader.accept(open(context));
            }
        }
    }
}
