package dev.pipeline.pipes.x86;

import dev.pipeline.containers.image.Frame;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.CallingConvention;
import dev.pipeline.pipes.arch.Platform;
import dev.pipeline.pipes.library.LibraryTypes;
import dev.pipeline.pipes.machine.InstructionSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;

/** x86-64 programs and DLLs for Windows. They are lifted and decompiled, and not recompiled. */
public final class X86Windows implements Architecture, Platform {
    private static final int IMAGE_FILE_MACHINE_AMD64 = 0x8664;
    private static final Architecture LINUX = new X86();
    private static final List<CallingConvention> CONVENTIONS =
            CallingConvention.load(X86.class, "microsoft", LINUX.instructionSet());

    @Override
    public int machine() {
        return IMAGE_FILE_MACHINE_AMD64;
    }

    @Override
    public InstructionSet instructionSet() {
        return LINUX.instructionSet();
    }

    @Override
    public List<CallingConvention> conventions() {
        return CONVENTIONS;
    }

    @Override
    public Platform platform() {
        return this;
    }

    @Override
    public String triple() {
        return "x86_64-w64-windows-gnu";
    }

    @Override
    public LibraryTypes libraryTypes() {
        return LibraryTypes.of("types-windows.txt");
    }

    @Override
    public boolean hasWideStrings() {
        return true;
    }

    @Override
    public String systemCallRegister() {
        return "rax";
    }

    /** The numbers change with each release. */
    @Override
    public boolean isFatalSystemCall(long number) {
        return false;
    }

    @Override
    public StackUse stackUseOf(Function<String, OptionalLong> registers) {
        return StackUse.ORDINARY;
    }

    @Override
    public boolean isEntryRule(Frame.Cfa rule) {
        return LINUX.platform().isEntryRule(rule);
    }

    /** Its C has the same header as any other for this CPU. */
    @Override
    public int stateOffset(String name) {
        return LINUX.platform().stateOffset(name);
    }
}
