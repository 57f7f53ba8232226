package dev.pipeline.pipes.x86.linux;

import dev.pipeline.containers.image.Frame;
import dev.pipeline.containers.image.Relocation;
import dev.pipeline.containers.image.Symbol;
import dev.pipeline.containers.llvm.IrContext;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.pipes.library.LibraryTypes;
import dev.pipeline.pipes.linux.Linux;
import dev.pipeline.pipes.machine.CpuState;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Linux on x86-64. */
public final class X86Linux extends Linux {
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

    private static final Pattern WIDE_ARGUMENT = Pattern.compile("([yz])mm[0-7]h");

    public X86Linux(CpuState cpu) {
        super(cpu);
    }

    @Override
    public LibraryTypes libraryTypes() {
        return LibraryTypes.of("types.txt");
    }

    @Override
    public String debianName() {
        return "amd64";
    }

    @Override
    public List<String> compilerFlags() {
        return List.of("-fcf-protection=none");
    }

    @Override
    public int pageSize() {
        return 4096;
    }

    @Override
    public boolean threadLocalsFollowPointer() {
        return false;
    }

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
    public boolean callsDescriptorsPlainly() {
        return true;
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

    /** The runtime has left two long doubles, in case the call had such results. */
    @Override
    public Optional<IrValue> landingCode(IrContext context) {
        return Optional.of(context.inlineAssembly(
                context.voidType().function(List.of()),
                "emms",
                "~{st},~{st(1)},~{st(2)},~{st(3)},~{st(4)},~{st(5)},~{st(6)},~{st(7)}"));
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
                ? Optional.of(
                        code(NEAR_JUMP).put((byte) 0xe9).putInt((int) distance).array())
                : Optional.empty();
    }

    @Override
    public byte[] jumpThrough(long from, long slot) {
        return code(SLOT_JUMP)
                .putShort((short) 0x25ff)
                .putInt(Math.toIntExact(slot - from - SLOT_JUMP))
                .array();
    }
}
