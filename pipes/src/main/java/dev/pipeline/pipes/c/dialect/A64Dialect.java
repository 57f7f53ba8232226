package dev.pipeline.pipes.c.dialect;

import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.graph.Op;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** C for AArch64, as GCC and Clang take it. */
final class A64Dialect implements CDialect {
    private static final Pattern IN_HEADER = Pattern.compile("top|sp|[xv][0-7]");
    private static final Pattern TO_INTEGER = Pattern.compile("llvm\\.fpto([su])i\\.sat\\..*");
    private static final Pattern DIVISION = Pattern.compile("llvm\\.aarch64\\.([su]div)\\..*");

    @Override
    public boolean isInHeader(String register) {
        return IN_HEADER.matcher(register).matches();
    }

    @Override
    public Optional<Intrinsic> intrinsic(String name, List<CType> parameters, CType result) {
        Matcher conversion = TO_INTEGER.matcher(name);
        Matcher division = DIVISION.matcher(name);
        if (conversion.matches()) {
            return Optional.of(new Intrinsic(
                    parameters.get(0).spelling() + "_to_" + conversion.group(1).replace('s', 'i') + result.bits(),
                    Optional.empty(),
                    false));
        } else if (division.matches()) {
            String function = "helper_" + division.group(1) + result.bits();
            String text = division.group(1) + " %R0, %R0, %R1".replace('R', result.bits() == Long.SIZE ? 'x' : 'w');
            return Optional.of(new Intrinsic(
                    function,
                    Optional.of("BINARY_INSTRUCTION(%s, %s, \"%s\")".formatted(function, result.spelling(), text)),
                    false));
        }
        return Optional.of(new Intrinsic("sqrt_" + result.spelling(), Optional.empty(), false))
                .filter(unused -> name.startsWith("llvm.sqrt."));
    }

    @Override
    public Optional<Op> operatorFor(String intrinsic) {
        return DIVISION.matcher(intrinsic)
                .results()
                .findFirst()
                .map(found -> found.group(1).equals("sdiv") ? Op.DIV : Op.UDIV);
    }

    @Override
    public Constraint constraint(String register) {
        return register.startsWith("x")
                ? new Constraint("r", Optional.of(register))
                : new Constraint("w", Optional.of("v" + register.substring(1)));
    }

    @Override
    public Optional<String> clobber(String register) {
        return Optional.of(register.replace("lr", "x30"));
    }

    @Override
    public String qualifier(int addressSpace) {
        return "";
    }

    @Override
    public Optional<String> wordAt(int addressSpace, long address) {
        return Optional.empty();
    }

    @Override
    public String target(List<String> features) {
        return String.join("", features);
    }
}
