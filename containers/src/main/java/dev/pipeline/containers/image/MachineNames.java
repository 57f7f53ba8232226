package dev.pipeline.containers.image;

import java.util.Map;

/** What people call the machines that ELF and PE have numbers for. The two ranges do not meet. */
public final class MachineNames {
    private static final Map<Integer, String> NAMES = Map.ofEntries(
            Map.entry(2, "SPARC"),
            Map.entry(3, "32-bit x86"),
            Map.entry(8, "MIPS"),
            Map.entry(20, "32-bit PowerPC"),
            Map.entry(21, "PowerPC64"),
            Map.entry(22, "S/390"),
            Map.entry(40, "32-bit ARM"),
            Map.entry(43, "SPARC"),
            Map.entry(62, "x86-64"),
            Map.entry(94, "Xtensa"),
            Map.entry(183, "AArch64"),
            Map.entry(243, "RISC-V"),
            Map.entry(247, "BPF"),
            Map.entry(258, "LoongArch"),
            Map.entry(0x14c, "32-bit x86 Windows"),
            Map.entry(0x1c4, "32-bit ARM Windows"),
            Map.entry(0x8664, "x86-64 Windows"),
            Map.entry(0xaa64, "ARM64 Windows"));

    private MachineNames() {}

    public static String of(int machine) {
        return NAMES.getOrDefault(machine, "machine " + machine);
    }
}
