package dev.pipeline.containers.llvm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bytedeco.llvm.global.LLVM.LLVMDisposeMemoryBuffer;
import static org.bytedeco.llvm.global.LLVM.LLVMDisposeMessage;
import static org.bytedeco.llvm.global.LLVM.LLVMGetBufferSize;
import static org.bytedeco.llvm.global.LLVM.LLVMGetBufferStart;
import static org.bytedeco.llvm.global.LLVM.LLVMInitializeAllAsmParsers;
import static org.bytedeco.llvm.global.LLVM.LLVMInitializeAllAsmPrinters;
import static org.bytedeco.llvm.global.LLVM.LLVMInitializeAllTargetInfos;
import static org.bytedeco.llvm.global.LLVM.LLVMInitializeAllTargetMCs;
import static org.bytedeco.llvm.global.LLVM.LLVMInitializeAllTargets;
import static org.bytedeco.llvm.global.LLVM.LLVMParseCommandLineOptions;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMMemoryBufferRef;
import org.jspecify.annotations.Nullable;

/** Loads LLVM on first use, and moves text across the native boundary. */
final class Llvm {
    static {
        String[] options = {
            "pipeline",
            // Without this, reading a module with debug locations verifies it a second time.
            "-disable-auto-upgrade-debug-info",
            // The loops of lifted code have been through strength reduction already.
            "-disable-lsr",
            // Past this limit, the address of a slot that is used often gets a register, which is then spilled.
            "-cgp-max-address-users-to-scan=2000"
        };
        LLVMInitializeAllTargetInfos();
        LLVMInitializeAllTargets();
        LLVMInitializeAllTargetMCs();
        LLVMInitializeAllAsmPrinters();
        LLVMInitializeAllAsmParsers();
        LLVMParseCommandLineOptions(options.length, new PointerPointer<>(options), new BytePointer(""));
    }

    /** The name of a value that has none. Passing a Java string would convert it on every call. */
    static final BytePointer UNNAMED = new BytePointer("");

    private Llvm() {}

    /** Returns once the library is ready. */
    static void load() {}

    /** Text as LLVM takes it, with {@link BytePointer#limit} as its length. The caller closes it. */
    static BytePointer text(String text) {
        return new BytePointer(text, UTF_8);
    }

    static byte[] bytes(@Nullable BytePointer start, long length) {
        byte[] bytes = new byte[Math.toIntExact(length)];
        if (start != null && length > 0) {
            start.get(bytes);
        }
        return bytes;
    }

    static String string(@Nullable BytePointer start, long length) {
        return new String(bytes(start, length), UTF_8);
    }

    /** Reads and frees a message that LLVM allocated. */
    static byte[] takeBytes(BytePointer message) {
        if (message.isNull()) {
            return new byte[0];
        }
        byte[] bytes = bytes(message, BytePointer.strlen(message));
        LLVMDisposeMessage(message);
        return bytes;
    }

    static String take(BytePointer message) {
        return new String(takeBytes(message), UTF_8);
    }

    static byte[] take(LLVMMemoryBufferRef buffer) {
        byte[] bytes = bytes(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
        LLVMDisposeMemoryBuffer(buffer);
        return bytes;
    }

    static boolean isPresent(@Nullable Pointer pointer) {
        return pointer != null && !pointer.isNull();
    }

    /** The members of one of LLVM's linked lists, as they are now. */
    static <R extends Pointer, T> List<T> walk(@Nullable R first, UnaryOperator<R> next, Function<R, T> wrap) {
        List<T> items = new ArrayList<>();
        for (R at = first; at != null && !at.isNull(); at = next.apply(at)) {
            items.add(wrap.apply(at));
        }
        return items;
    }
}
