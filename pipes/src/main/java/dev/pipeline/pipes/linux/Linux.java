package dev.pipeline.pipes.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pipeline.containers.llvm.IrContext;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.engine.bytes.Resources;
import dev.pipeline.pipes.arch.Linkable;
import dev.pipeline.pipes.machine.CpuState;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** What Linux is like on every CPU. A subclass has the rest of the runtime beside it, as resources. */
public abstract class Linux implements Linkable {
    /** See unwinding.c. operations.h has the same for C. */
    private static final String CALL_SITE_MARK = """
            .cfi_personality 0x1b, pipeline_personality
            .cfi_lsda 0x1b, pipeline_call_sites
            1: .pushsection .pipeline.call_sites, "a"
            .long 1b - ., %d
            .popsection""";

    private static final List<String> SHARED_FILES = List.of(
            "addition.ld",
            "crossings.S",
            "layout.h",
            "runtime.h",
            "signals.c",
            "stacks.c",
            "start.c",
            "stops.c",
            "unwinding.c");
    private static final List<String> OWN_FILES = List.of(
            "builtins.inc",
            "calls.inc",
            "directives.inc",
            "dispatcher.inc",
            "gate.inc",
            "machine.h",
            "numbers.h",
            "start.inc");

    private final StateLayout state;

    protected Linux(CpuState cpu) {
        state = new StateLayout(cpu);
    }

    protected static ByteBuffer code(int length) {
        return ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public String toolPrefix() {
        return triple().replace("-unknown", "");
    }

    @Override
    public long stateMask() {
        return StateLayout.MASK;
    }

    @Override
    public int stateOffset(String name) {
        return state.offsetOf(name);
    }

    @Override
    public IrValue callSiteMark(IrContext context, long call) {
        return context.inlineAssembly(context.voidType().function(List.of()), CALL_SITE_MARK.formatted(call), "");
    }

    @Override
    public SortedMap<String, byte[]> runtime() {
        SortedMap<String, byte[]> files = new TreeMap<>();
        SHARED_FILES.forEach(name -> files.put(name, Resources.bytes(Linux.class, name)));
        OWN_FILES.forEach(name -> files.put(name, Resources.bytes(getClass(), name)));
        return files;
    }

    @Override
    public SortedMap<String, byte[]> runtimeFor(Glue glue) {
        SortedMap<String, byte[]> files = runtime();
        files.put("constants.s", ProgramAssembly.constantsOf(glue, state).getBytes(UTF_8));
        files.put("program.s", ProgramAssembly.of(glue).getBytes(UTF_8));
        files.put(
                "program.ld",
                ("HIDDEN(pipeline_page = " + pageSize() + ");\n. = " + Addresses.hex(glue.base()) + ";\n")
                        .getBytes(UTF_8));
        return files;
    }

    @Override
    public byte[] harnessDriver() {
        return Resources.bytes(Linux.class, "harness.c");
    }
}
