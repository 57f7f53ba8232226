package dev.pipeline.pipes.arch;

import dev.pipeline.containers.image.Frame;
import dev.pipeline.containers.image.Relocation;
import dev.pipeline.containers.llvm.IrContext;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.containers.model.Import;
import dev.pipeline.containers.model.Range;
import dev.pipeline.containers.object.ObjectCode;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;

/** A platform for which programs can be recompiled: how they are linked, and the runtime that they need. */
public interface Linkable extends Platform {
    /** The bits of the host's stack pointer that are set to find the state: the CSVs, and the runtime's words. */
    long stateMask();

    /** The inline assembly that follows a call in a function with handlers. It ties the call to the original's, which is 0 for a tail call. */
    IrValue callSiteMark(IrContext context, long call);

    /** Any inline assembly that a landing pad starts with. */
    Optional<IrValue> landingCode(IrContext context);

    /** What the names of the cross compiler and its tools start with, such as {@code aarch64-linux-gnu}. */
    String toolPrefix();

    /** Debian's name for the architecture. */
    String debianName();

    /** What keeps compiled C from needing more than the runtime has. */
    List<String> compilerFlags();

    /** The largest that a kernel may use. */
    int pageSize();

    /** Whether a program's thread-local data follows the thread pointer, and does not end at it. */
    boolean threadLocalsFollowPointer();

    /** The path of glibc's dynamic linker. */
    String interpreter();

    int relativeRelocation();

    /** The relocation types of slots that only the dynamic linker writes, the most direct one first. */
    List<Integer> slotRelocations();

    /** How many times the relocation's addend must move along, when our thread-local data goes before the program's. */
    int threadLocalShifts(Relocation relocation);

    /** Whether lifted code calls the resolver of a descriptor as if that kept to the convention, which C then relies on. */
    boolean callsDescriptorsPlainly();

    /** How many parts above the first the vectors have that code with these CSVs may exchange with a library. */
    int vectorWidthOf(Collection<String> csvs);

    /** The byte that erased code is filled with. */
    byte trap();

    /** The lengths of the jumps that {@link #jump} makes, the longest first. */
    List<Integer> jumpLengths();

    /** A jump of this length, if one reaches. */
    Optional<byte[]> jump(int length, long from, long to);

    /** A jump to the address that a slot holds. */
    byte[] jumpThrough(long from, long slot);

    /** The runtime's files by name: C, assembly, what they include, and the linker script {@code addition.ld}. */
    SortedMap<String, byte[]> runtime();

    /** The C of the main function that runs a fuzzer's harness. */
    byte[] harnessDriver();

    /** Those, and the files that the assembly and the linker script include for one program. The C needs none of these. */
    SortedMap<String, byte[]> runtimeFor(Glue glue);

    /** What is being linked, which decides how it starts. */
    enum Form {
        PROGRAM,
        STATIC_PROGRAM,
        LIBRARY,
        /** A program or library whose main function is a harness's driver. */
        HARNESS
    }

    /**
     * What the runtime must know of a program. Addresses are the original's.
     *
     * @param base where the added code and data start
     * @param entryPoint for a library its init function, or 0
     * @param destinations the symbol for each address that can be dispatched to
     * @param thunks the entries that native code may call
     * @param lazySlots the slots that are bound on their first call, by their row in the PLT's relocations
     * @param handlers the frames that have a table of handlers
     * @param bindings the symbols by which a harness reaches the original
     */
    record Glue(
            ObjectCode.Passing passing,
            Form form,
            long base,
            long entryPoint,
            Range code,
            Collection<Slot> slots,
            SortedMap<Integer, Long> lazySlots,
            long pltGot,
            int vectorWidth,
            SortedMap<Long, String> destinations,
            List<Long> thunks,
            List<Frame> handlers,
            List<Binding> bindings,
            List<Long> patched,
            ThreadLocalRoom threadLocals) {}

    /**
     * The original's thread-local data.
     *
     * @param size a multiple of the alignment
     * @param distance from its start to the thread pointer
     * @param leads whether it comes before ours
     */
    record ThreadLocalRoom(long size, long alignment, long distance, boolean leads) {}

    /** The word that holds an import's address, or for one with no slot the address itself. */
    record Slot(Import imported, long address) {}

    /** A symbol for an address of the original. */
    record Binding(String symbol, long address) {}
}
