package dev.pipeline.containers.llvm;

import static org.bytedeco.llvm.global.LLVM.LLVMCreateDisasmCPUFeatures;
import static org.bytedeco.llvm.global.LLVM.LLVMDisasmInstruction;
import static org.bytedeco.llvm.global.LLVM.LLVMInitializeAllDisassemblers;

import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.llvm.LLVM.LLVMDisasmContextRef;

/** LLVM's decoding tables for one target. The C API offers them only as text. */
public final class McDisassembler {
    private static final int ROOM = 256;

    private final LLVMDisasmContextRef context;
    private final BytePointer code;
    private final BytePointer text;

    /** It lives as long as the process. */
    public McDisassembler(String triple, String features) {
        LlvmLibrary.require();
        LLVMInitializeAllDisassemblers();
        context = LLVMCreateDisasmCPUFeatures(triple, "", features, null, 0, null, null);
        code = new BytePointer(ROOM);
        text = new BytePointer(ROOM);
    }

    /** The first instruction of the bytes, as at address 0, with a tab after its mnemonic. It is empty if there is none. */
    public synchronized String read(byte[] bytes) {
        code.put(bytes, 0, Math.min(bytes.length, ROOM));
        return LLVMDisasmInstruction(context, code, Math.min(bytes.length, ROOM), 0, text, ROOM) == 0
                ? ""
                : Llvm.string(text, BytePointer.strlen(text)).strip();
    }
}
