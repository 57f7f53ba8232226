package dev.pipeline.cli;

import dev.pipeline.cli.build.Build;
import dev.pipeline.cli.project.Program;
import dev.pipeline.cli.terminal.UserFile;
import dev.pipeline.containers.elf.ElfFile;
import dev.pipeline.containers.elf.Section;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.definition.Definition;
import dev.pipeline.engine.definition.Registry;
import dev.pipeline.engine.plan.Plan;
import dev.pipeline.engine.plan.Wiring;
import dev.pipeline.kinds.Kinds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** What a fuzzer's bytes stand for, the seeds that it starts from, and how far they go through the pipeline. */
enum FuzzTarget {
    /** A whole program, through the analyses. */
    ELF('e') {
        @Override
        List<byte[]> seeds(FuzzSeeds seeds) throws IOException {
            return seeds.programs();
        }

        @Override
        Reader reader(FuzzSeeds seeds) {
            Plan plan = plan(Kinds.PROTOTYPE);
            return bytes -> DirectRun.complete(plan, load(seeds.writeInput(bytes), Optional.empty()));
        }
    },

    /** A Windows DLL, an object file or a program for AArch64, through the analyses. */
    TARGETS('t') {
        @Override
        List<byte[]> seeds(FuzzSeeds seeds) throws IOException {
            return seeds.otherTargets();
        }

        @Override
        Reader reader(FuzzSeeds seeds) throws IOException {
            return ELF.reader(seeds);
        }
    },

    /** The unwind tables of a sound program, through the analyses. */
    FRAMES('f') {
        @Override
        List<byte[]> seeds(FuzzSeeds seeds) throws IOException {
            return List.of(Window.frames(seeds).contents());
        }

        @Override
        Reader reader(FuzzSeeds seeds) throws IOException {
            return Window.frames(seeds).reader(seeds, plan(Kinds.CFG));
        }
    },

    /** The debug information of a sound program, up to its C. */
    DWARF('d') {
        @Override
        List<byte[]> seeds(FuzzSeeds seeds) throws IOException {
            return List.of(Window.dwarf(seeds).contents());
        }

        @Override
        Reader reader(FuzzSeeds seeds) throws IOException {
            return Window.dwarf(seeds).reader(seeds, plan(Kinds.READABLE_C));
        }
    },
    /** The code and constants of a program with neither symbols nor unwind tables, through the analyses. */
    CODE('c') {
        @Override
        List<byte[]> seeds(FuzzSeeds seeds) throws IOException {
            return List.of(Window.code(seeds).contents());
        }

        @Override
        Reader reader(FuzzSeeds seeds) throws IOException {
            return Window.code(seeds).reader(seeds, plan(Kinds.PROTOTYPE));
        }
    },

    /** The same, through the IR passes. */
    LIFT('l') {
        @Override
        List<byte[]> seeds(FuzzSeeds seeds) throws IOException {
            return CODE.seeds(seeds);
        }

        @Override
        Reader reader(FuzzSeeds seeds) throws IOException {
            return Window.code(seeds).reader(seeds, plan(Kinds.STACK_ACCESSES_SEGREGATED));
        }
    },

    /** The model file of a sound program, through the analyses. */
    MODEL('m') {
        @Override
        List<byte[]> seeds(FuzzSeeds seeds) throws IOException {
            return seeds.models();
        }

        @Override
        Reader reader(FuzzSeeds seeds) {
            Plan plan = plan(Kinds.PROTOTYPE);
            return bytes -> DirectRun.complete(plan, load(seeds.plain(), Optional.of(seeds.writeInput(bytes))));
        }
    },

    /** A pipeline file, checked and planned. No pipe runs. */
    PIPELINE('p') {
        @Override
        List<byte[]> seeds(FuzzSeeds seeds) {
            return seeds.pipelines();
        }

        @Override
        Reader reader(FuzzSeeds seeds) {
            Registry registry = Registry.load();
            return bytes -> {
                seeds.writeInput(bytes);
                Wiring wiring = Wiring.check(Definition.read("input", bytes), registry, List.of());
                wiring.stages().forEach(stage -> wiring.plan(stage.contract().to(), List.of()));
            };
        }
    };

    /** The first byte of its inputs in the corpus. */
    final byte tag;

    FuzzTarget(char tag) {
        this.tag = (byte) tag;
    }

    interface Reader {
        void read(byte[] bytes) throws IOException;
    }

    abstract List<byte[]> seeds(FuzzSeeds seeds) throws IOException;

    abstract Reader reader(FuzzSeeds seeds) throws IOException;

    private static Plan plan(Kind<?> target) {
        return Wiring.check(Definition.read("pipeline.yml", Build.defaultPipeline()), Registry.load(), List.of())
                .plan(target, List.of());
    }

    private static Program load(Path program, Optional<Path> model) {
        return Program.load(new UserFile("program", program), model.map(file -> new UserFile("model", file)));
    }

    /** The part of a program that the fuzzer's bytes replace. */
    private record Window(ElfFile program, int start, int end) {
        static Window frames(FuzzSeeds seeds) throws IOException {
            return of(seeds.plain(), ".eh_frame_hdr", ".eh_frame");
        }

        static Window dwarf(FuzzSeeds seeds) throws IOException {
            return of(seeds.withDebugInfo(), ".debug_info", ".debug_loclists");
        }

        static Window code(FuzzSeeds seeds) throws IOException {
            return of(seeds.bare(), ".text", ".rodata");
        }

        private static Window of(Path file, String firstSection, String lastSection) throws IOException {
            ElfFile elf = ElfFile.parse(Files.readAllBytes(file));
            Section first = elf.section(firstSection).orElseThrow();
            Section last = elf.section(lastSection).orElseThrow();
            return new Window(elf, (int) first.fileOffset(), (int) (last.fileOffset() + last.size()));
        }

        byte[] contents() {
            return Arrays.copyOfRange(program.bytes(), start, end);
        }

        Reader reader(FuzzSeeds seeds, Plan plan) {
            return bytes -> {
                byte[] changed = program.bytes().clone();
                System.arraycopy(Arrays.copyOf(bytes, end - start), 0, changed, start, end - start);
                DirectRun.complete(plan, load(seeds.writeInput(changed), Optional.empty()));
            };
        }
    }
}
