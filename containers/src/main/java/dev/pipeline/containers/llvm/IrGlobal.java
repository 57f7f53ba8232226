package dev.pipeline.containers.llvm;

import static org.bytedeco.llvm.global.LLVM.LLVMDeleteGlobal;
import static org.bytedeco.llvm.global.LLVM.LLVMGetInitializer;
import static org.bytedeco.llvm.global.LLVM.LLVMSetInitializer;
import static org.bytedeco.llvm.global.LLVM.LLVMSetThreadLocal;

import java.util.Optional;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** A global variable. */
public final class IrGlobal extends IrSymbol {
    IrGlobal(IrContext context, LLVMValueRef ref) {
        super(context, ref);
    }

    public Optional<IrValue> initializer() {
        return Optional.ofNullable(LLVMGetInitializer(ref())).map(context::value);
    }

    public void setInitializer(IrValue constant) {
        constant.requireConstant();
        LLVMSetInitializer(ref(), constant.ref());
    }

    public void makeThreadLocal() {
        LLVMSetThreadLocal(ref(), 1);
    }

    public void delete() {
        requireUnused();
        LLVMDeleteGlobal(ref());
    }
}
