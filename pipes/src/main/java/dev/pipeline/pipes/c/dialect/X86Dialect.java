package dev.pipeline.pipes.c.dialect;

import dev.pipeline.containers.types.CType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** C for x86-64, as GCC and Clang take it. */
final class X86Dialect implements CDialect {
    private static final int FS_ADDRESS_SPACE = 257;
    private static final long STACK_GUARD = 40;

    private static final Pattern IN_HEADER = Pattern.compile("top|rsp|rdi|rsi|rdx|rcx|r8|r9|xmm[0-7]");
    private static final Pattern TO_INTEGER = Pattern.compile("llvm\\.x86\\.sse2?\\.cvtts[sd]2si(64)?");
    private static final Pattern OWN = Pattern.compile("llvm\\.x86\\.s+e\\d?\\.([a-z0-9.]+?)(\\.128)?");

    private static final Pattern REPEATED = Pattern.compile("helper_rep_(movs|stos)_f3(48)?a([45ab])");

    /** The start of the mnemonic for each of LLVM's intrinsics that work on lanes of integers. */
    private static final Map<String, String> BY_LANE = Map.of(
            "llvm.sadd.sat", "padds",
            "llvm.uadd.sat", "paddus",
            "llvm.ssub.sat", "psubs",
            "llvm.usub.sat", "psubus",
            "llvm.umin", "pminu",
            "llvm.umax", "pmaxu",
            "llvm.smin", "pmins",
            "llvm.smax", "pmaxs",
            "llvm.abs", "pabs");

    @Override
    public boolean isInHeader(String register) {
        return IN_HEADER.matcher(register).matches();
    }

    @Override
    public Optional<BlockMove> blockMove(String helper) {
        Matcher name = REPEATED.matcher(helper);
        if (!name.matches()) {
            return Optional.empty();
        }
        boolean copies = name.group(1).equals("movs");
        int bytes = name.group(3).matches("[4a]") ? 1 : name.group(2) == null ? Integer.BYTES : Long.BYTES;
        return Optional.of(new BlockMove(copies, bytes, "rcx", "rdi", copies ? "rsi" : "rax", "df"));
    }

    @Override
    public Optional<BlockComparison> blockComparison(String helper) {
        return Optional.of(new BlockComparison("rcx", "rsi", "rdi", "df", "zf", "cf"))
                .filter(unused -> helper.equals("helper_rep_cmps_f3a6"));
    }

    @Override
    public Optional<Intrinsic> intrinsic(String name, List<CType> parameters, CType result) {
        if (TO_INTEGER.matcher(name).matches()) {
            String from = ((CType.Vector) parameters.get(0)).lane().spelling();
            return Optional.of(new Intrinsic(from + "_to_i" + result.bits(), Optional.empty(), true));
        }
        if (name.startsWith("llvm.sqrt.") && result instanceof CType.Real && result.bits() <= Long.SIZE) {
            return Optional.of(new Intrinsic("sqrt_" + result.spelling(), Optional.empty(), false));
        }
        return mnemonic(name, result).map(found -> instruction(found, parameters, result));
    }

    @Override
    public Constraint constraint(String register) {
        if (register.startsWith("st")) {
            return new Constraint(register.equals("st") ? "t" : "u", Optional.empty());
        }
        String letters = register.contains("mm") ? "v" : register.startsWith("k") ? "k" : "r";
        return new Constraint(letters, Optional.of(register));
    }

    @Override
    public Optional<String> clobber(String register) {
        return switch (register) {
            case "flags" -> Optional.of("cc");
            case "dirflag", "fpsr" -> Optional.empty();
            default -> Optional.of(register);
        };
    }

    @Override
    public String qualifier(int addressSpace) {
        return addressSpace == FS_ADDRESS_SPACE ? "__seg_fs" : "__seg_gs";
    }

    @Override
    public Optional<String> wordAt(int addressSpace, long address) {
        return addressSpace == FS_ADDRESS_SPACE && address == STACK_GUARD
                ? Optional.of("STACK_GUARD")
                : Optional.empty();
    }

    /** Compilers have let AVX-512 use wide registers both before and after they had a word for it. */
    @Override
    public String target(List<String> features) {
        return features.stream()
                .map(feature -> feature.substring(1))
                .filter(feature -> !feature.equals("evex512"))
                .collect(Collectors.joining(","));
    }

    private static Optional<String> mnemonic(String name, CType result) {
        Matcher own = OWN.matcher(name);
        if (own.matches()) {
            return Optional.of(own.group(1).replace(".", ""));
        }
        if (!(result instanceof CType.Vector vector) || vector.bits() != 2 * Long.SIZE) {
            return Optional.empty();
        }
        String family = name.substring(0, name.lastIndexOf('.'));
        if (family.equals("llvm.sqrt")) {
            return Optional.of(vector.lanes() == 2 ? "sqrtpd" : "sqrtps");
        }
        char width = "bwdq".charAt(Integer.numberOfTrailingZeros(vector.lane().bits() / Byte.SIZE));
        return Optional.ofNullable(BY_LANE.get(family))
                .filter(unused -> width != 'q')
                .map(start -> start + width);
    }

    /** The compilers' own builtins differ in their types, and need a target that the function may not have. */
    private static Intrinsic instruction(String mnemonic, List<CType> parameters, CType result) {
        String name = "helper_" + mnemonic;
        String to = result.spelling();
        String from = parameters.get(0).spelling();
        String definition = parameters.size() == 1
                ? "INSTRUCTION(%s, %s, %s, \"%s\", \"%s\")"
                        .formatted(name, to, from, mnemonic, result.isScalar() ? "=r" : "=x")
                : "BINARY_INSTRUCTION(%s, %s, %s, \"%s\")".formatted(name, to, from, mnemonic);
        return new Intrinsic(name, Optional.of(definition), false);
    }
}
