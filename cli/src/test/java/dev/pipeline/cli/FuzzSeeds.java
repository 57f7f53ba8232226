package dev.pipeline.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pipeline.cli.build.Build;
import dev.pipeline.containers.elf.ElfFile;
import dev.pipeline.containers.image.Symbol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The sound inputs that fuzzing starts from, and the folder that holds them. */
record FuzzSeeds(Path folder) {
    private static final Path SOURCE = Shell.REPOSITORY.resolve("cli/src/test/resources/fuzz/seed.c");

    /** Without the padding between pages, a program is a quarter of the size. */
    private static final String COMPACT = "-O2 -Wl,-z,noseparate-code,-z,norelro ";

    private static final int SECTION_TABLE_OFFSET = 40;

    private static final String BLOCK_MODEL = """
            ---
            version: 1
            buildId:  # of any build
            entryPoint: MAIN
            extraCodeAddresses: [HALF]
            functions:
              - entry: CHOOSE
                name: "gr\\u00f6\\xdfe \\U0001F600"
                arguments: [rdi, "%RSI"]
                returns:
                  - rax
                stackArguments: 16
                noreturn: false
            imports:
              - {name: puts, arguments: [rdi], noreturn: true}
            jumps:
              - {at: CHOOSE, targets: [HALF, 'MAIN:Code_x86_64']}
            """;
    private static final String ALIASED_MODEL = """
            %YAML 1.1
            ---
            functions:
              - &first {entry: MAIN, name: !!str größe, returns: &pair [rax, rdx]}
              - {<<: *first, entry: HALF, returns: *pair}
              - ? entry
                : CHOOSE
                name: >-
                  two
                  lines
            """;
    private static final String SHORT_PIPELINE = """
            input: "a b"
            pipes:
            - &first {pipe: import-binary, from: Binary, to: Model}
            - {<<: *first, id: again, when: twice}
            - pipe: compile
              when: never
              from: Root
              to: Object
              options:
                level: 0x1
            - {pipe: promote-csvs, when: never, from: ABIEnforced, to: CSVsPromoted, options: {combine: yes}}
            """;

    static FuzzSeeds build(Path folder) throws IOException, InterruptedException {
        FuzzSeeds seeds = new FuzzSeeds(Files.createDirectories(folder));
        compile(seeds.plain(), "-fexceptions");
        compile(seeds.bare(), "-s -fno-pie -no-pie -fno-asynchronous-unwind-tables");
        compile(seeds.library(), "-s -fPIC -shared -Wl,--hash-style=sysv,-z,pack-relative-relocs,--default-symver");
        compile(seeds.withDebugInfo(), "-gdwarf-5");
        compile(folder.resolve("x86.o"), "-c -fPIC -g");
        Gcc.buildWith("aarch64-linux-gnu-gcc", SOURCE, folder.resolve("arm.o"), "-O2", "-c", "-fPIC");
        Gcc.buildWith("aarch64-linux-gnu-gcc", SOURCE, folder.resolve("arm"), (COMPACT + "-s").split(" "));
        TargetsTest.buildDll(folder);
        return seeds;
    }

    private static void compile(Path program, String flags) throws IOException, InterruptedException {
        Gcc.build(SOURCE, program, (COMPACT + flags).split(" "));
    }

    Path plain() {
        return folder.resolve("plain");
    }

    Path withDebugInfo() {
        return folder.resolve("debug");
    }

    Path bare() {
        return folder.resolve("bare");
    }

    private Path library() {
        return folder.resolve("library");
    }

    List<byte[]> programs() throws IOException {
        byte[] sectionless = Files.readAllBytes(bare());
        Arrays.fill(sectionless, SECTION_TABLE_OFFSET, SECTION_TABLE_OFFSET + Long.BYTES, (byte) 0);
        return List.of(
                Files.readAllBytes(plain()), Files.readAllBytes(bare()), Files.readAllBytes(library()), sectionless);
    }

    List<byte[]> otherTargets() throws IOException {
        List<byte[]> files = new ArrayList<>();
        for (String name : List.of("windows.dll", "x86.o", "arm.o", "arm")) {
            files.add(Files.readAllBytes(folder.resolve(name)));
        }
        return files;
    }

    List<byte[]> models() throws IOException {
        String block = withAddresses(BLOCK_MODEL);
        String aliased = withAddresses(ALIASED_MODEL);
        return List.of(
                block.getBytes(UTF_8),
                aliased.getBytes(UTF_8),
                aliased.replace("\n", "\r\n").getBytes(UTF_16));
    }

    List<byte[]> pipelines() {
        return List.of(Build.defaultPipeline(), SHORT_PIPELINE.getBytes(UTF_8));
    }

    /** The file that the pipeline reads. After a hang or a native crash, it is the culprit. */
    Path writeInput(byte[] bytes) throws IOException {
        // Cutting a file short makes some file systems flush it.
        Files.deleteIfExists(input());
        return Files.write(input(), bytes);
    }

    void keepInput(String name) throws IOException {
        Files.copy(input(), folder.resolve(name), StandardCopyOption.REPLACE_EXISTING);
    }

    private Path input() {
        return folder.resolve("input");
    }

    private String withAddresses(String model) throws IOException {
        String text = model;
        for (Symbol symbol : ElfFile.parse(Files.readAllBytes(plain())).symbols()) {
            if (List.of("main", "half", "choose").contains(symbol.name())) {
                text = text.replace(symbol.name().toUpperCase(Locale.ROOT), "0x%x".formatted(symbol.value()));
            }
        }
        return text;
    }
}
