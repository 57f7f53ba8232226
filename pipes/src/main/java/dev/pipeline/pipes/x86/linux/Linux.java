package dev.pipeline.pipes.x86.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pipeline.containers.image.Frame;
import dev.pipeline.containers.image.Relocation;
import dev.pipeline.containers.image.Symbol;
import dev.pipeline.containers.llvm.IrContext;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.engine.bytes.Resources;
import dev.pipeline.pipes.arch.Platform;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Linux with glibc, on x86-64. */
public final class Linux implements Platform {
    private static final int DWARF_RSP = 7;
    private static final int SYS_RT_SIGRETURN = 15;
    private static final int SYS_CLONE = 56;
    private static final int SYS_VFORK = 58;
    private static final int SYS_EXIT = 60;
    private static final int SYS_SIGALTSTACK = 131;
    private static final int SYS_EXIT_GROUP = 231;
    private static final int SYS_CLONE3 = 435;
    private static final int R_X86_64_GLOB_DAT = 6;
    private static final int R_X86_64_JUMP_SLOT = 7;
    private static final int R_X86_64_RELATIVE = 8;
    private static final int R_X86_64_DTPOFF64 = 17;
    private static final int R_X86_64_TPOFF64 = 18;
    private static final int R_X86_64_TLSDESC = 36;
    private static final int NEAR_JUMP = 5;
    private static final int SHORT_JUMP = 2;
    private static final int SLOT_JUMP = 6;
    /** See unwinding.c. pipeline.h has the same for C. */
    private static final String CALL_SITE_MARK = """
.cfi_personality 0x1b, pipeline_personality
.cfi_lsda 0x1b, pipeline_call_sites
1: .pushsection .pipeline.call_sites, "a"
.long 1b - ., %d
.popsection""";

    private static final Pattern WIDE_ARGUMENT = Pattern.compile("([yz])mm[0-7]h");
    private static final List<String> RUNTIME_FILES = List.of(
            "addition.ld",
            "builtins.inc",
            "calls.inc",
            "crossings.S",
            "dispatcher.inc",
            "gate.inc",
            "layout.h",
            "runtime.h",
            "signals.c",
            "stacks.c",
            "start.c",
            "start.inc",
            "stops.c",
            "unwinding.c");

    @Override
    public String triple() {
        return "x86_64-unknown-linux-gnu";
    }

    @Override
    public String systemCallRegister() {
        return "rax";
    }

    @Override
    public boolean isFatalSystemCall(long number) {
        return number == SYS_EXIT || number == SYS_EXIT_GROUP;
    }

    @Override
    public boolean isEntryRule(Frame.Cfa rule) {
        return rule instanceof Frame.RegisterOffset at && at.register() == DWARF_RSP && at.offset() == Long.BYTES;
    }

    @Override
    public boolean isThreadLocalDescriptor(Relocation relocation) {
        return relocation.rawType() == R_X86_64_TLSDESC;
    }

    @Override
    public StackUse stackUseOf(Function<String, OptionalLong> registers) {
        long number = registers.apply(systemCallRegister()).orElse(-1);
        boolean hasNewStack = number == SYS_CLONE3
                || (number == SYS_CLONE && registers.apply("rsi").orElse(-1) != 0);
        if (number == SYS_SIGALTSTACK) {
            return StackUse.SETS_SIGNAL_STACK;
        }
        return number == SYS_VFORK
                ? StackUse.SHARES
                : hasNewStack || number == SYS_RT_SIGRETURN ? StackUse.SWITCHES : StackUse.ORDINARY;
    }

    @Override
    public long stateMask() {
        return StateLayout.MASK;
    }

    @Override
    public int stateOffset(String name) {
        return StateLayout.offsetOf(name);
    }

    @Override
    public IrValue callSiteMark(IrContext context, long call) {
        return context.inlineAssembly(context.voidType().function(List.of()), CALL_SITE_MARK.formatted(call), "");
    }

    /** The runtime has left two long doubles, in case the call had such results. */
    @Override
    public IrValue landingCode(IrContext context) {
        return context.inlineAssembly(
                context.voidType().function(List.of()),
                "emms",
                "~{st},~{st(1)},~{st(2)},~{st(3)},~{st(4)},~{st(5)},~{st(6)},~{st(7)}");
    }

    @Override
    public int vectorWidthOf(Collection<String> csvs) {
        return csvs.stream()
                .map(WIDE_ARGUMENT::matcher)
                .filter(Matcher::matches)
                .mapToInt(found -> found.group(1).equals("z") ? 2 : 1)
                .max()
                .orElse(0);
    }

    @Override
    public String interpreter() {
        return "/lib64/ld-linux-x86-64.so.2";
    }

    @Override
    public int relativeRelocation() {
        return R_X86_64_RELATIVE;
    }

    @Override
    public List<Integer> slotRelocations() {
        return List.of(R_X86_64_JUMP_SLOT, R_X86_64_GLOB_DAT);
    }

    @Override
    public int threadLocalShifts(Relocation relocation) {
        return switch (relocation.rawType()) {
            case R_X86_64_TPOFF64, R_X86_64_TLSDESC -> relocation.symbol().isEmpty() ? 1 : 0;
            case R_X86_64_DTPOFF64 ->
                relocation.symbol().filter(Symbol::isDefined).isPresent() ? -1 : 0;
            default -> 0;
        };
    }

    @Override
    public byte trap() {
        return (byte) 0xcc;
    }

    @Override
    public List<Integer> jumpLengths() {
        return List.of(NEAR_JUMP, SHORT_JUMP);
    }

    @Override
    public Optional<byte[]> jump(int length, long from, long to) {
        long distance = to - from - length;
        if (length == SHORT_JUMP) {
            return distance == (byte) distance
                    ? Optional.of(new byte[] {(byte) 0xeb, (byte) distance})
                    : Optional.empty();
        }
        return distance == (int) distance
                ? Optional.of(instruction(NEAR_JUMP)
                        .put((byte) 0xe9)
                        .putInt((int) distance)
                        .array())
                : Optional.empty();
    }

    @Override
    public byte[] jumpThrough(long from, long slot) {
        return instruction(SLOT_JUMP)
                .putShort((short) 0x25ff)
                .putInt(Math.toIntExact(slot - from - SLOT_JUMP))
                .array();
    }

    @Override
    public SortedMap<String, byte[]> runtime() {
        SortedMap<String, byte[]> files = new TreeMap<>();
        RUNTIME_FILES.forEach(name -> files.put(name, Resources.bytes(Linux.class, name)));
        return files;
    }

    @Override
    public SortedMap<String, byte[]> runtimeFor(Glue glue) {
        SortedMap<String, byte[]> files = runtime();
        files.put("constants.s", ProgramAssembly.constantsOf(glue).getBytes(UTF_8));
        files.put("program.s", ProgramAssembly.of(glue).getBytes(UTF_8));
        files.put("program.ld", (". = " + Addresses.hex(glue.base()) + ";\n").getBytes(UTF_8));
        return files;
    }

    @Override
    public byte[] harnessDriver() {
        return Resources.bytes(Linux.class, "harness.c");
    }

    private static ByteBuffer instruction(int length) {
        return ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    }
}
