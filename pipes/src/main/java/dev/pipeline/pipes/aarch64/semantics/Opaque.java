package dev.pipeline.pipes.aarch64.semantics;

import dev.pipeline.pipes.aarch64.semantics.Operand.Register;
import dev.pipeline.pipes.machine.Helper;
import dev.pipeline.pipes.machine.Place;
import dev.pipeline.pipes.machine.Shape;
import dev.pipeline.pipes.machine.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Has the CPU run an instruction, as inline assembly in a helper. Each operand gets a register of its own there, so one helper serves
 * a form whichever registers the program names. The text does not say what is read and written, but the mnemonic does.
 */
final class Opaque {
    /** The assembler then takes the instruction, without the compiler using such ones itself. */
    static final String EXTENSIONS = ".arch armv8.6-a+crypto+sha3+sm4+fp16+fp16fml+rng+memtag\n";

    /** The registers of SVE and SME, and their instructions that name none. */
    private static final Pattern SCALABLE = Pattern.compile(
            "\\b(z\\d|za|zt0|pn?\\d|SVCR|TPIDR2|ZCR|SM\\w+_EL)|^(cnt|(sq|uq)?(inc|dec))[bhwd] |^(add|rd)s?[vp]l |^(sm(start|stop)|setffr|cterm|zero|(cpy|set)\\w* \\[)");

    private static final Pattern WITH_MEMORY = Pattern.compile("ld[2-4]r?|st[2-4]|casp\\w*|(ld|st)[su]m(ax|in)\\w*");
    private static final Pattern GIVES_NOTHING =
            Pattern.compile("st\\w+|msr|sys|at|dc|ic|tlbi|fc?cmpe?|rmif|setf\\d+|cmpp|wf[ei]t|c[fp]p|dvp");

    /** Those whose first operand is an input too. */
    private static final Pattern UPDATES =
            Pattern.compile("\\w*ml[as]\\w*|[su]abal?2?|[su]adalp|[su]r?sra|s[lr]i|tbx|(su|us)qadd|\\w*dot|aes[de]"
                    + "|sha(1([cmp]|su.)|(256|512).*)|sm3(part|tt).*|sm4e|\\w+n2|(aut|x?pac)[di]\\w*|casp\\w*");

    private static final Pattern USES_FLAGS =
            Pattern.compile("^(fc?cmpe?|fcsel|fjcvtzs|cfinv|rmif|setf\\d+|axflag|xaflag|subps|cmpp)\\b|NZCV|RNDR");
    private static final Pattern REGISTER = Pattern.compile("\\b([wxbhsdqv])\\d+\\b|\\bsp\\b");
    private static final int FLAGS_REGISTER = 9;
    private static final int FIRST_GENERAL = 10;

    private final Step step;
    private final List<Register> written = new ArrayList<>();
    private final List<Shape> shapes = new ArrayList<>();
    private final List<String> outputs = new ArrayList<>();
    private final List<String> inputs = new ArrayList<>();
    private final List<Value> arguments = new ArrayList<>();
    private final Deque<Integer> numbers = new ArrayDeque<>();
    private int general = FIRST_GENERAL;
    private int vector;

    private Opaque(Step step) {
        this.step = step;
    }

    static boolean hasKnownState(Decoded instruction) {
        return !SCALABLE.matcher(instruction.text).find();
    }

    static boolean canRun(Decoded instruction) {
        return WITH_MEMORY.matcher(instruction.mnemonic).matches()
                || (Distance.maskIn(instruction.word) == 0
                        && !instruction.mnemonic.contains("sp")
                        && instruction.operands.stream().noneMatch(Operand.Memory.class::isInstance));
    }

    /** Calls a helper that is one piece of assembly. */
    static List<Value> call(
            Step step, String name, String text, String constraints, List<Shape> results, List<Value> arguments) {
        return Helper.call(
                step.out,
                name,
                results,
                arguments,
                (inner, given) -> inner.assembly(text, constraints, results, given));
    }

    static void run(Step step) {
        new Opaque(step).run();
    }

    private void run() {
        String mnemonic = step.instruction.mnemonic;
        String text = step.instruction.text;
        if (text.contains(" FPCR") || text.contains(" FPSR")) {
            step.out.useFloatEnvironment();
        }
        int results = GIVES_NOTHING.matcher(mnemonic).matches() ? 0 : mnemonic.startsWith("casp") ? 2 : 1;
        int first = mnemonic.matches("ld[su]m.*") ? 1 : 0;
        boolean isSystem = step.instruction.operands.stream()
                        .allMatch(each -> each instanceof Operand.Name || each instanceof Operand.Immediate)
                || mnemonic.matches("[di]c|msr|sys");
        for (int i = 0; i < step.count() && !(step.operand(i) instanceof Operand.Memory); i++) {
            for (Register register : registersOf(step.operand(i))) {
                boolean isResult = i >= first && i < first + results;
                bind(
                        register,
                        !isResult
                                || register.lane() != Register.WHOLE
                                || UPDATES.matcher(mnemonic).matches(),
                        isResult);
            }
        }
        boolean usesMemory = text.contains(", [");
        if (usesMemory) {
            text = text.substring(0, text.indexOf(", [")) + ", [x0]";
            bindMemory(results == 0 || !mnemonic.matches("ld\\d.*"));
        }
        text = REGISTER.matcher(text)
                .replaceAll(found -> (found.group(1) == null ? "x" : found.group(1)) + numbers.pop());
        String name = text.replaceAll("\\b([wxbhsdq])\\d+\\b|\\bv\\d+", "$1")
                .toLowerCase(Locale.ROOT)
                .replace('-', 'm')
                .replaceAll("\\W+", ".")
                .replaceFirst("\\.$", "");
        boolean usesFlags = USES_FLAGS.matcher(text).find();
        if (usesFlags) {
            // Only the conditional ones need what the flags were.
            boolean readsFlags = !mnemonic.matches("fcmpe?|fjcvtzs|msr|subps|cmpp") && !text.contains("RNDR");
            text = "msr nzcv, x9\n" + text + "\nmrs x9, nzcv";
            inputs.add(Integer.toString(outputs.size()));
            arguments.add(readsFlags ? step.cpu.flags().packed() : Value.zero(Shape.I64));
            outputs.add("={x" + FLAGS_REGISTER + "}");
            shapes.add(Shape.I64);
        }
        List<String> constraints = new ArrayList<>(outputs);
        constraints.addAll(inputs);
        constraints.addAll(usesMemory || isSystem ? List.of("~{cc}", "~{memory}") : List.of("~{cc}"));
        List<Value> values = call(step, name, EXTENSIONS + text, String.join(",", constraints), shapes, arguments);
        IntStream.range(0, written.size()).forEach(i -> step.set(written.get(i), values.get(i)));
        if (usesFlags) {
            step.cpu.setFlags(Flags.of(bit -> values.get(written.size()).bit(Flags.POSITION + bit)));
        }
    }

    private static List<Register> registersOf(Operand operand) {
        return operand instanceof Operand.Group group
                ? group.registers()
                : operand instanceof Register register ? List.of(register) : List.of();
    }

    private void bind(Register named, boolean reads, boolean writes) {
        int number = named.isGeneral() ? general++ : vector++;
        if (named.number() == Register.ZERO) {
            return;
        }
        numbers.add(number);
        Shape shape = named.isGeneral()
                ? Shape.I64
                : named.bank() == 's' || named.bank() == 'd' ? Floats.shapeOf(named) : Shape.QWORDS;
        String place = "{" + (named.isGeneral() ? 'x' : shape.isVector() ? 'q' : named.bank()) + number + "}";
        // These two name 64 bits, and mean the upper ones.
        Register whole = named.lane() != Register.WHOLE
                        || step.instruction.mnemonic.matches("fml[as]l2")
                        || (writes && shape.isVector())
                ? new Register('q', named.number(), shape.bits(), 1, Register.WHOLE)
                : named;
        if (reads) {
            inputs.add(writes ? Integer.toString(outputs.size()) : place);
            arguments.add(
                    named.isGeneral()
                            ? step.get(named, Shape.integer(named.bits())).as(shape)
                            : step.get(whole, shape));
        }
        if (writes) {
            outputs.add("=" + place);
            shapes.add(shape);
            written.add(whole);
        }
    }

    private void bindMemory(boolean writes) {
        Place place = Transfers.place(step);
        boolean byLane = step.instruction.mnemonic.endsWith("r");
        int bits = registersOf(step.operand(0)).stream()
                .mapToInt(each -> byLane ? each.laneBits() : each.bits())
                .sum();
        step.out.touch(
                place, (step.instruction.mnemonic.startsWith("casp") ? 2 * bits : bits) / Byte.SIZE, false, writes);
        numbers.add(general);
        inputs.add("{x" + general + "}");
        arguments.add(place.address());
    }
}
