package dev.pipeline.pipes.x86.semantics;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.icedland.iced.x86.Instruction;
import dev.pipeline.containers.llvm.IrContext;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.llvm.TargetMachine;
import dev.pipeline.containers.model.Layout;
import dev.pipeline.pipes.Findings;
import dev.pipeline.pipes.x86.semantics.cpu.Flag;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Assembles cases, and links them and their lifted code with the harness. */
final class Workshop {
    /** Read-only data, then the memory that cases work on, on a page of its own. */
    private static final int FIRST_CASE = 4096;
    /** A case's length, its code, and a jump back. */
    private static final int SLOT = 128;

    private static final int DIRECTION = 1 << 10;

    private final Path folder;
    private final List<Case> cases;
    private final List<Snippet> snippets = new ArrayList<>();

    Workshop(Path folder, List<Case> cases) throws IOException, InterruptedException {
        this.folder = folder;
        this.cases = cases;
        StringBuilder text = new StringBuilder("""
                .intel_syntax noprefix
                .section cases, "awx"
                .balign 4096
                .globl pipeline.image, data
                pipeline.image: constants: .fill 8, 8, 0x12345678
                .Ldata: data:
                """);
        for (int i = 0; i < cases.size(); i++) {
            text.append(".org %d; .byte 9f - 8f; .globl real%d; real%2$d: 8: %s; 9: jmp finish\n"
                    .formatted(FIRST_CASE + i * SLOT, i, cases.get(i).assembly()));
        }
        Files.writeString(folder.resolve("cases.s"), text);
        run("gcc", "-c", "-Wa,--noexecstack", "cases.s");
        run("objcopy", "-O", "binary", "-j", "cases", "cases.o", "cases.bin");
        byte[] image = Files.readAllBytes(folder.resolve("cases.bin"));
        for (int i = 0; i < cases.size(); i++) {
            int start = FIRST_CASE + i * SLOT + 1;
            snippets.add(new Snippet(start, Arrays.copyOfRange(image, start, start + image[start - 1])));
        }
    }

    List<Snippet> snippets() {
        return snippets;
    }

    /** The harness's verdict on each case, when compiled at an optimisation level. */
    List<String> verdicts(int level, Layout.FloatEnvironment environment) throws IOException, InterruptedException {
        try (IrContext context = new IrContext();
                TargetMachine machine = new TargetMachine(Snippet.TRIPLE, level)) {
            IrModule module = context.newModule(Snippet.TRIPLE);
            for (int i = 0; i < cases.size(); i++) {
                try {
                    snippets.get(i).lift(module, "lifted" + i, Flag.ALL, new Findings(), environment);
                } catch (RuntimeException failure) {
                    throw new AssertionError(cases.get(i).assembly(), failure);
                }
            }
            module.verify();
            machine.optimize(module, "default<O" + level + ">");
            Files.write(folder.resolve("lifted.o"), machine.emitObject(module));
        }
        StringBuilder table =
                new StringBuilder(".data; .globl tests, test_count; test_count: .quad " + cases.size() + "; tests:\n");
        for (int i = 0; i < cases.size(); i++) {
            table.append(".quad real%d, lifted%1$d, %d, %d\n"
                    .formatted(i, definedFlags(i), cases.get(i).notes().contains("faults") ? 1 : 0));
        }
        Files.writeString(folder.resolve("table.s"), table);
        for (String name : List.of("harness.c", "harness.s")) {
            Files.writeString(folder.resolve(name), Case.resource(name));
        }
        run(
                "gcc",
                "-O1",
                "-Wa,--noexecstack",
                "-o",
                "harness",
                "harness.c",
                "harness.s",
                "table.s",
                "cases.o",
                "lifted.o");
        return run(folder.resolve("harness").toString()).lines().toList();
    }

    /** As bits of RFLAGS. */
    private int definedFlags(int index) {
        int undefined = 0;
        for (Instruction instruction : snippets.get(index).instructions()) {
            undefined = (undefined & ~instruction.getRflagsModified()) | instruction.getRflagsUndefined();
        }
        int defined = DIRECTION;
        for (Flag flag : Flag.values()) {
            if ((undefined & flag.mask()) == 0 && !cases.get(index).notes().contains(flag.name())) {
                defined |= 1 << flag.position();
            }
        }
        return defined;
    }

    private String run(String... command) throws IOException, InterruptedException {
        Path output = folder.resolve("output");
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        if (!process.waitFor(5, TimeUnit.MINUTES)) {
            process.destroyForcibly().waitFor();
        }
        String text = Files.readString(output);
        assertThat(process.exitValue()).as("%s: %s", command[0], text).isZero();
        return text;
    }
}
