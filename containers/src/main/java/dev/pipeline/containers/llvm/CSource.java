package dev.pipeline.containers.llvm;

import static org.bytedeco.llvm.global.clang.*;

import dev.pipeline.containers.types.Declarations;
import dev.pipeline.containers.types.Declarations.Declared;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMFatalErrorHandler;
import org.bytedeco.llvm.clang.*;

/**
 * The declarations in a text of C, as Clang reads and lays them out.
 *
 * @param declarations its types, and by name its functions and variables
 * @param inText those functions and variables that the text itself declares, each with its place, in their order
 * @param included every header that it reads
 */
public record CSource(Declarations declarations, List<Placed> inText, List<Problem> errors, List<Path> included) {
    /** A file and a line, as {@code #line} has them. */
    public record Problem(String file, int line, String message) {}

    /** A declaration and its line in the text. */
    public record Placed(int line, Declared declared) {}

    private static final String FILE = "model.c";

    private static boolean keepsHandlers;

    /** Headers are looked for in the folder, and then among the system's. */
    public static synchronized CSource parse(String text, Path folder, List<String> flags) {
        LlvmLibrary.require();
        String[] arguments = Stream.concat(
                        Stream.of(
                                "-std=gnu17",
                                "-w",
                                "-fno-builtin",
                                "-D_GNU_SOURCE",
                                "-I" + folder,
                                "-isystem" + OwnHeaders.FOLDER),
                        flags.stream())
                .toArray(String[]::new);
        keepSignalHandlers();
        CXIndex index = clang_createIndex(0, 0);
        try (BytePointer name = Llvm.text(FILE);
                BytePointer content = Llvm.text(text);
                CXUnsavedFile file = new CXUnsavedFile()) {
            file.Filename(name).Contents(content).Length(content.limit());
            CXTranslationUnit unit = clang_parseTranslationUnit(
                    index,
                    name,
                    new PointerPointer<>(arguments),
                    arguments.length,
                    file,
                    1,
                    CXTranslationUnit_SkipFunctionBodies
                            | CXTranslationUnit_KeepGoing
                            | CXTranslationUnit_DetailedPreprocessingRecord);
            try {
                return new CReader().read(unit);
            } finally {
                clang_disposeTranslationUnit(unit);
            }
        } finally {
            clang_disposeIndex(index);
        }
    }

    /**
     * Unless a variable of the environment forbids it, Clang puts handlers for crashes in the place of those by which Java
     * runs. Java cannot set one, so this calls {@code putenv} through a binding that has the same parameters.
     */
    private static void keepSignalHandlers() {
        if (!keepsHandlers) {
            BytePointer setting = new BytePointer("LIBCLANG_DISABLE_CRASH_RECOVERY=1");
            // The environment keeps its address.
            setting.deallocate(false);
            try (PointerPointer<Pointer> place = new PointerPointer<>(1)) {
                new LLVMFatalErrorHandler(place.put(0, Loader.addressof("putenv"))).call(setting);
            }
            keepsHandlers = true;
        }
    }

    /** Such as {@code stddef.h}, which belong to the compiler and not to the C library. They are unpacked at first use. */
    private static final class OwnHeaders {
        static final Path FOLDER = unpack();

        private static Path unpack() {
            try {
                return Loader.cacheResource(
                                CXIndex.class, "/org/bytedeco/llvm/" + Loader.getPlatform() + "/lib/clang/20/include/")
                        .toPath();
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }
}
