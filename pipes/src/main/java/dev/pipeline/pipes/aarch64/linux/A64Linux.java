package dev.pipeline.pipes.aarch64.linux;

import dev.pipeline.containers.image.Frame;
import dev.pipeline.containers.image.Relocation;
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

/** Linux on AArch64. */
public final class A64Linux extends Linux {
    private static final int DWARF_SP = 31;
    private static final int SYS_EXIT = 93;
    private static final int SYS_EXIT_GROUP = 94;
    private static final int SYS_SIGALTSTACK = 132;
    private static final int SYS_RT_SIGRETURN = 139;
    private static final int SYS_CLONE = 220;
    private static final int SYS_CLONE3 = 435;
    private static final int CLONE_VFORK = 0x4000;
    private static final int R_AARCH64_GLOB_DAT = 1025;
    private static final int R_AARCH64_JUMP_SLOT = 1026;
    private static final int R_AARCH64_RELATIVE = 1027;
    private static final int NEAR_JUMP = 4;
    private static final int FAR_JUMP = 12;

    public A64Linux(CpuState cpu) {
        super(cpu);
    }

    @Override
    public String triple() {
        return "aarch64-unknown-linux-gnu";
    }

    @Override
    public String debianName() {
        return "arm64";
    }

    @Override
    public LibraryTypes libraryTypes() {
        return LibraryTypes.of("types.txt", "types-aarch64.txt");
    }

    /** A {@code va_list} is passed by reference, which is what the array of other CPUs amounts to. */
    @Override
    public List<String> headerFlags() {
        return List.of(
                "--target=" + triple(),
                "-isystem/usr/" + toolPrefix() + "/include",
                "-fsigned-char",
                "-D__builtin_va_list=__typeof__(__builtin_va_list[1])");
    }

    @Override
    public String systemCallRegister() {
        return "x8";
    }

    @Override
    public boolean isFatalSystemCall(long number) {
        return number == SYS_EXIT || number == SYS_EXIT_GROUP;
    }

    @Override
    public boolean isEntryRule(Frame.Cfa rule) {
        return rule instanceof Frame.RegisterOffset at && at.register() == DWARF_SP && at.offset() == 0;
    }

    /** There is no call of its own for {@code vfork}. */
    @Override
    public StackUse stackUseOf(Function<String, OptionalLong> registers) {
        long number = registers.apply(systemCallRegister()).orElse(-1);
        if (number == SYS_CLONE && (registers.apply("x0").orElse(0) & CLONE_VFORK) != 0) {
            return StackUse.SHARES;
        }
        boolean hasNewStack = number == SYS_CLONE3
                || (number == SYS_CLONE && registers.apply("x1").orElse(-1) != 0);
        return number == SYS_SIGALTSTACK
                ? StackUse.SETS_SIGNAL_STACK
                : hasNewStack || number == SYS_RT_SIGRETURN ? StackUse.SWITCHES : StackUse.ORDINARY;
    }

    @Override
    public Optional<IrValue> landingCode(IrContext context) {
        return Optional.empty();
    }

    @Override
    public List<String> compilerFlags() {
        return List.of("-mno-outline-atomics", "-mbranch-protection=none");
    }

    @Override
    public int pageSize() {
        return 1 << 16;
    }

    @Override
    public boolean threadLocalsFollowPointer() {
        return true;
    }

    @Override
    public String interpreter() {
        return "/lib/ld-linux-aarch64.so.1";
    }

    @Override
    public int relativeRelocation() {
        return R_AARCH64_RELATIVE;
    }

    @Override
    public List<Integer> slotRelocations() {
        return List.of(R_AARCH64_JUMP_SLOT, R_AARCH64_GLOB_DAT);
    }

    @Override
    public int threadLocalShifts(Relocation relocation) {
        return 0;
    }

    @Override
    public boolean callsDescriptorsPlainly() {
        return false;
    }

    @Override
    public int vectorWidthOf(Collection<String> csvs) {
        return 0;
    }

    /** Four of them are {@code udf #0}. */
    @Override
    public byte trap() {
        return 0;
    }

    @Override
    public List<Integer> jumpLengths() {
        return List.of(FAR_JUMP, NEAR_JUMP);
    }

    @Override
    public Optional<byte[]> jump(int length, long from, long to) {
        long distance = to - from;
        if (((from | to) & 3) != 0 || (length == NEAR_JUMP && distance != distance << 36 >> 36)) {
            return Optional.empty();
        }
        return Optional.of(
                length == NEAR_JUMP
                        ? code(NEAR_JUMP)
                                .putInt(0x1400_0000 | ((int) (distance >> 2) & 0x03ff_ffff))
                                .array()
                        : throughX17(from, to, 0x9100_0231 | ((int) to & 0xfff) << 10));
    }

    /** The dispatcher knows this form. */
    @Override
    public byte[] jumpThrough(long from, long slot) {
        return throughX17(from, slot, 0xf940_0231 | ((int) slot & 0xfff) << 7);
    }

    /** {@code adrp x17, PAGE}, then an {@code add} or an {@code ldr}, then {@code br x17}. */
    private static byte[] throughX17(long from, long to, int second) {
        int pages = (int) ((to >> 12) - (from >> 12));
        return code(FAR_JUMP)
                .putInt(0x9000_0011 | (pages & 3) << 29 | (pages >> 2 & 0x7ffff) << 5)
                .putInt(second)
                .putInt(0xd61f_0220)
                .array();
    }
}
