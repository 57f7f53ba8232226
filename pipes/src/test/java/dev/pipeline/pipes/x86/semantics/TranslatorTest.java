package dev.pipeline.pipes.x86.semantics;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.RflagsBits;
import com.github.icedland.iced.x86.enc.Encoder;
import dev.pipeline.containers.llvm.IrContext;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.llvm.TargetMachine;
import dev.pipeline.engine.Diagnostic;
import dev.pipeline.pipes.Findings;
import dev.pipeline.pipes.x86.semantics.cpu.Flag;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The shape of the IR, which running it cannot show. */
class TranslatorTest {
    private static final long START = 0x1000;

    private final IrContext context = new IrContext();
    private final IrModule module = context.newModule(Snippet.TRIPLE);
    private final Findings findings = new Findings();

    @AfterEach
    void close() {
        context.close();
    }

    @Test
    void aComparisonWithItsUserIsOneComparisonOfTheOperands() {
        // cmp rax,rcx; jl +0
        assertThat(lift("4839c8 7c00", RflagsBits.NONE))
                .containsExactly(
                        "%1 = load i64, ptr @csv.rax",
                        "%2 = load i64, ptr @csv.rcx",
                        "%3 = icmp slt i64 %1, %2",
                        "br i1 %3, label %4, label %5",
                        "ret void",
                        "ret void");
    }

    @Test
    void aForkStillComparesTheOperands() {
        // ucomisd xmm0,xmm1; jp +2; ja +0
        assertThat(lift("660f2ec1 7a02 7700", RflagsBits.NONE))
                .filteredOn(line -> line.contains("cmp"))
                .extracting(line -> line.substring(line.indexOf("fcmp")))
                .containsExactly("fcmp uno double %4, %6", "fcmp ogt double %4, %6");
    }

    @Test
    void onlyLiveFlagsAreStored() {
        // test eax,eax
        assertThat(lift("85c0", RflagsBits.ZF))
                .filteredOn(line -> line.startsWith("store"))
                .containsExactly("store i1 %3, ptr @csv.zf");
    }

    @Test
    void whatCancelsOutCostsNothing() {
        // sub rsp,24; xor eax,eax; inc eax; add rsp,24; fld st(0); fstp st(0)
        assertThat(lift("4883ec18 31c0 ffc0 4883c418 d9c0 ddd8", RflagsBits.NONE))
                .filteredOn(line -> !line.contains("load"))
                .containsExactly("store i64 1, ptr @csv.rax", "ret void");
    }

    @Test
    void onlyTheStackAndReadOnlyDataAreNotVolatile() {
        // push rax; mov al,[rip-0x1000]; mov al,[rip]; mov al,fs:[0x28]
        assertThat(lift("50 8a0500f0ffff 8a0500000000 648a042528000000", RflagsBits.NONE))
                .filteredOn(line -> line.contains("volatile"))
                .satisfiesExactly(
                        line -> assertThat(line).contains("@pipeline.image, i64 4109"),
                        line -> assertThat(line).contains("addrspace(257)"));
    }

    @Test
    void aTransactionAlwaysAborts() {
        assertThat(lift("c7f800000000", RflagsBits.NONE))
                .startsWith("store i64 0, ptr @csv.rax", "br i1 true, label %1, label %2");
    }

    @Test
    void anOpaqueInstructionIsReportedAndCounted() {
        // aesenc xmm0,xmm1; xsave [rax]
        assertThat(lift("660f38dcc1 0fae20", RflagsBits.NONE))
                .anyMatch(line -> line.contains("@helper.opaque.660f38dcc1("))
                .contains("call void @raise_exception_helper(i32 5, i64 4101, i64 0)");
        assertThat(findings.statistics).containsEntry("opaqueInstructions", 2L);
        assertThat(findings.diagnostics)
                .containsExactly(
                        Diagnostic.warning("opaque-instruction", START, "aesenc xmm0,xmm1 runs as inline assembly"),
                        Diagnostic.warning(
                                "opaque-instruction",
                                START + 5,
                                "xsave [rax] cannot be lifted, and traps if it is reached"));
    }

    /** A constraint without its CPU feature, or a wrong one, would end the process. */
    @Test
    void everyOpaqueFormCompiles() {
        List<Instruction> opaque =
                Forms.EXAMPLES.values().stream().filter(Rules::isOpaque).toList();
        assertThat(opaque).hasSizeGreaterThan(2000);
        for (Instruction instruction : opaque) {
            ByteArrayOutputStream code = new ByteArrayOutputStream();
            new Encoder(64, code::write).encode(instruction, START);
            new Snippet(START, code.toByteArray())
                    .lift(module, "form" + Forms.of(instruction), RflagsBits.NONE, findings);
        }
        module.verify();
        try (TargetMachine machine = new TargetMachine(Snippet.TRIPLE, 0)) {
            assertThat(machine.emitObject(module)).isNotEmpty();
        }
        assertThat(findings.diagnostics).hasSameSizeAs(opaque);
    }

    @Test
    void aVeryLongBlockDoesNotOverflowTheStack() {
        // lea rax,[rax+1]; movsxd rax,eax; mov al,cl; addss xmm0,xmm1; movsd xmm0,xmm2; shl rdx,cl
        byte[] code = HexFormat.of().parseHex("488d40014863c088c8f30f58c1f20f10c248d3e2".repeat(5000));
        assertThat(new Snippet(START, code)
                        .lift(module, "long", Flag.ALL, findings)
                        .instructions())
                .hasSizeGreaterThan(5000);
    }

    private List<String> lift(String hex, int liveFlags) {
        Snippet snippet = new Snippet(START, HexFormat.of().parseHex(hex.replace(" ", "")));
        IrFunction function = snippet.lift(module, "snippet", liveFlags, findings);
        module.verify();
        return function.instructions().stream()
                .map(instruction -> instruction.toString().replaceAll(", align \\d+", ""))
                .toList();
    }
}
