package dev.pipeline.pipes.aarch64.semantics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pipeline.containers.cfg.Block;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.containers.llvm.IrBuilder;
import dev.pipeline.containers.llvm.IrContext;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.llvm.TargetMachine;
import dev.pipeline.containers.model.Layout;
import dev.pipeline.engine.bytes.Resources;
import dev.pipeline.pipes.Findings;
import dev.pipeline.pipes.Outside;
import dev.pipeline.pipes.aarch64.AArch64;
import dev.pipeline.pipes.ir.LlvmEmitter;
import dev.pipeline.pipes.machine.Csv;
import dev.pipeline.pipes.machine.InstructionSet;
import dev.pipeline.pipes.machine.Semantics;
import dev.pipeline.pipes.machine.Shape;
import dev.pipeline.pipes.machine.Value;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each form of instruction, lifted, must do what QEMU's CPU does. */
class EmulatedCpuTest {
    private static final AArch64 TARGET = new AArch64();
    private static final int NONE = 99;

    /** {@code add x27, x27, #1}, which a branch skips. */
    private static final int COUNT = 0x9100077b;

    @TempDir
    static Path folder;

    private static List<Decoded> forms;

    @BeforeAll
    static void findForms() {
        Outside.require("qemu-aarch64");
        forms = Forms.examples();
    }

    @Test
    void theExamplesCoverTheFamilies() {
        assertThat(forms).hasSizeGreaterThan(4000);
        assertThat(forms.stream().map(form -> form.mnemonic))
                .contains(
                        "cset", "ubfx", "ccmp", "ldaxr", "stlxp", "casp", "ldaddal", "fmadd", "fcvtzs", "tbl", "ld4",
                        "tbnz", "b.cond", "aese");
    }

    @ParameterizedTest
    @CsvSource({"2, UNTOUCHED, .*", "0, USED, (f|[su]cvtf).*"})
    void liftedCodeAgreesWithTheCpu(int level, Layout.FloatEnvironment environment, String mnemonics)
            throws IOException, InterruptedException {
        List<Decoded> cases =
                forms.stream().filter(form -> form.mnemonic.matches(mnemonics)).toList();
        StringBuilder real = new StringBuilder(".globl tests, test_count, rounds\n.text\n");
        StringBuilder table = new StringBuilder(
                ".data\ntest_count: .quad %d\nrounds: .quad %d\ntests:\n".formatted(cases.size(), level == 0 ? 1 : 0));
        try (IrContext context = new IrContext();
                TargetMachine machine = new TargetMachine(TARGET.platform().triple(), level)) {
            IrModule module = context.newModule(TARGET.platform().triple());
            for (int i = 0; i < cases.size(); i++) {
                Decoded form = cases.get(i);
                List<Integer> words = wordsOf(form);
                lift(module, "lifted" + i, words, environment);
                real.append("real" + i + ":\n");
                words.forEach(word -> real.append(".inst " + Integer.toUnsignedString(word) + "\n"));
                real.append(
                        form.flow == Semantics.Flow.NEXT
                                ? "ret\n"
                                : ".inst " + Integer.toUnsignedString(COUNT) + "\nret\n");
                table.append(".quad real%d, lifted%1$d, %d, %d, %d\n"
                        .formatted(
                                i,
                                partOf(form, 0),
                                partOf(form, 1),
                                form.mnemonic.matches("f(add|n?mul|n?madd|n?msub)") ? 1 : 0));
            }
            module.verify();
            machine.optimize(
                    module, "function(sroa,early-cse" + (level > 0 ? ",instcombine<no-verify-fixpoint>)" : ")"));
            Files.write(folder.resolve("lifted.o"), machine.emitObject(module));
        }
        Files.writeString(folder.resolve("cases.s"), real.append(table));
        Files.write(folder.resolve("harness.c"), Resources.bytes(EmulatedCpuTest.class, "harness.c"));
        run(
                "aarch64-linux-gnu-gcc",
                "-O2",
                "-static",
                "-fno-strict-aliasing",
                "-Wa,--noexecstack",
                "-o",
                "harness",
                "harness.c",
                "cases.s",
                "lifted.o");
        List<String> verdicts = run("qemu-aarch64", "-cpu", "max,sve=off,sme=off", "harness")
                .lines()
                .toList();

        assertThat(verdicts).hasSameSizeAs(cases);
        assertThat(IntStream.range(0, cases.size())
                        .filter(i -> !Set.of("equal", "unsupported").contains(verdicts.get(i)))
                        .mapToObj(i -> cases.get(i).text + ": " + verdicts.get(i))
                        .collect(Collectors.joining("\n")))
                .isEmpty();
        assertThat(Collections.frequency(verdicts, "unsupported")).isLessThan(cases.size() / 20);
    }

    /** A branch skips one instruction, and an exclusive store follows a load of its width into x26 and x27. */
    private static List<Integer> wordsOf(Decoded form) {
        if (form.mnemonic.matches("stl?x.*")) {
            int second = form.mnemonic.endsWith("p") ? 27 : 31;
            return List.of((form.word & ~0x1f_7c1f) | 0x5f_0000 | second << 10 | 26, form.word);
        }
        return List.of(form.flow == Semantics.Flow.NEXT ? form.word : form.word | 2 << 5);
    }

    private static int partOf(Decoded form, int index) {
        return Forms.memoryOf(form)
                .filter(memory -> memory.parts().size() > index)
                .map(memory -> memory.parts().get(index) instanceof Operand.Register register
                                && register.number() != Operand.Register.ZERO
                        ? register.number()
                        : NONE)
                .orElse(NONE);
    }

    private static void lift(IrModule module, String name, List<Integer> words, Layout.FloatEnvironment environment) {
        IrFunction function = module.declare(name, module.context().voidType().function(List.of()));
        IrBuilder builder = module.context().newBuilder().atEnd(function.newBlock(""));
        LlvmEmitter out =
                new LlvmEmitter(module, builder, new Layout(TARGET.machine(), true, List.of(), List.of(), environment));
        ByteBuffer code = ByteBuffer.allocate(4 * words.size()).order(ByteOrder.LITTLE_ENDIAN);
        words.forEach(code::putInt);
        InstructionSet.Translator translator = TARGET.instructionSet().translator(out, new Findings());
        Optional<Value> isTaken = translator
                .translate(
                        new Block(
                                0,
                                code.limit() - 4,
                                code.limit(),
                                new Exit.Always(new Edge.DirectBranch(code.limit()))),
                        code.array())
                .condition();
        translator.flush(-1);
        Csv counter = Registers.GENERAL.get(27);
        isTaken.ifPresent(skips ->
                out.write(counter, out.read(counter).add(skips.not().as(Shape.I64))));
        builder.ret();
    }

    private static String run(String... command) throws IOException, InterruptedException {
        return Outside.run(new ProcessBuilder(command).directory(folder.toFile()));
    }
}
