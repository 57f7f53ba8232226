package dev.pipeline.pipes.flow;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.elf.ElfFile;
import dev.pipeline.containers.elf.Section;
import dev.pipeline.engine.Diagnostic;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs of other sorts than a plain C one. */
final class DiscoveryTest {
    @TempDir
    Path folder;

    @Test
    void aStaticProgramHasItsFunctionsWithoutSymbols() throws Exception {
        byte[] bytes = build("shapes.c", Programs.resource("shapes.c"), "gcc -O2 -static -Wl,--eh-frame-hdr");
        Analysis full = new Analysis(bytes);
        Analysis stripped = new Analysis(Programs.withoutSections(bytes));
        assertThat(full.cfgs).hasSizeGreaterThan(500);
        assertThat(stripped.cfgs.keySet())
                .contains(full.address("main"), full.address("order"), full.address("memcpy"));
        assertThat(stripped.statistics).containsEntry("unresolvedJumps", 0L);
        assertThat(full.function("abort").noreturn()).isTrue();
        assertThat(full.function("error").noreturn()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"gcc -Wl,-z,noseparate-code", "gcc -fno-pie -no-pie -Wl,-z,noseparate-code"})
    void constantsInTheExecutableSegmentAreNoFunctions(String compiler) throws Exception {
        byte[] bytes = build("mixed.c", """
                const unsigned char decodes[] = {0x31, 0xc0, 0xc3};
                const void *pointer = decodes;
                int main(void) { return *(const char *)pointer; }
                """, compiler);
        Analysis full = new Analysis(bytes);
        assertThat(full.elf.isCode(full.address("decodes"))).isTrue();
        for (Analysis each :
                List.of(full, new Analysis(Programs.withoutSections(bytes)), new Analysis(Programs.bare(bytes)))) {
            assertThat(each.cfgs).containsKey(full.address("main")).doesNotContainKey(full.address("decodes"));
        }
    }

    @Test
    void aResolverIsAFunctionAndItsSlotIsCalledIndirectly() throws Exception {
        byte[] bytes = build("chosen.c", """
                static int real(void) { return 1; }
                static void *resolver(void) { return real; }
                int chosen(void) __attribute__((ifunc("resolver")));
                int main(void) { return chosen(); }
                """, "gcc");
        Analysis program = new Analysis(bytes);
        assertThat(program.function("resolver").addressTaken()).isTrue();
        assertThat(program.function("real").addressTaken()).isTrue();
        Edge.FunctionCall call = (Edge.FunctionCall) edges(program.cfg("main")).get(0);
        Cfg stub = requireNonNull(program.cfgs.get(((Callee.Local) call.callee()).entry()));
        assertThat(edges(stub)).containsExactly(new Edge.TailCall(new Callee.Indirect(), false, true));
    }

    @Test
    void aLibraryCallsItsOwnExportsAsImportsThatAnotherMayReplace() throws Exception {
        Analysis library = new Analysis(build(
                "library.c",
                "int inner(void) { return 1; } int outer(void) { return inner(); }",
                "gcc -O2 -shared -fPIC"));
        assertThat(edges(library.cfg("outer")))
                .containsExactly(new Edge.TailCall(new Callee.Imported("inner@plt"), false, true));
        assertThat(library.function("inner").name()).isEqualTo("inner");
        assertThat(library.function("inner").addressTaken()).isTrue();
        assertThat(library.diagnostics).isEmpty();
    }

    @Test
    void anExceptionHandlerBelongsToItsFunction() throws Exception {
        Analysis program = new Analysis(build("cleanup.c", """
                void release(int *), work(void);
                void guarded(void) { int held __attribute__((cleanup(release))) = 1; work(); }
                """, "gcc -O2 -fexceptions -shared -fPIC"));
        assertThat(edges(program.cfg("guarded")))
                .contains(
                        new Edge.FunctionCall(
                                new Callee.Imported("_Unwind_Resume"),
                                Optional.empty(),
                                Optional.of(new Edge.Handling(Optional.empty(), 0)),
                                0),
                        new Edge.Return(true, 0));
        assertThat(edges(program.cfg("guarded")))
                .anyMatch(edge -> edge instanceof Edge.FunctionCall call
                        && call.callee().equals(new Callee.Imported("work"))
                        && call.landingPad().isPresent());
    }

    @Test
    void anEntryPointOutsideTheCodeIsSkipped() throws Exception {
        Analysis program =
                new Analysis(build("data.c", "int data = 1; int main(void) { return data; }", "gcc -Wl,-e,data"));
        assertThat(program.diagnostics).extracting(Diagnostic::code).containsExactly("not-code");
        assertThat(program.cfgs).containsKey(program.address("main")).doesNotContainKey(program.address("data"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gcc -O2", "gcc -O2 -fno-pie -no-pie"})
    void damagedCodeStillGivesVerifiedCfgs(String compiler) throws Exception {
        byte[] bytes = build("shapes.c", Programs.resource("shapes.c"), compiler);
        Section text = ElfFile.parse(bytes).section(".text").orElseThrow();
        Random random = new Random(1);
        for (int round = 0; round < 40; round++) {
            byte[] damaged = bytes.clone();
            for (int i = 0; i < round * 8; i++) {
                damaged[(int) text.fileOffset() + random.nextInt((int) text.size())] = (byte) random.nextInt();
            }
            Analysis analysis = new Analysis(round % 2 == 0 ? damaged : Programs.bare(damaged));
            assertThat(analysis.cfgs).containsKey(analysis.elf.entry());
            assertThat(analysis.cfgs.values().stream()
                            .flatMap(cfg -> edges(cfg).stream())
                            .map(DiscoveryTest::callee))
                    .allMatch(callee ->
                            !(callee instanceof Callee.Local local) || analysis.cfgs.containsKey(local.entry()));
        }
    }

    private static Callee callee(Edge edge) {
        if (edge instanceof Edge.FunctionCall call) {
            return call.callee();
        }
        return edge instanceof Edge.TailCall call ? call.callee() : new Callee.Indirect();
    }

    private byte[] build(String name, String source, String command) throws Exception {
        return Files.readAllBytes(Programs.build(folder, name, source, command));
    }

    private static List<Edge> edges(Cfg cfg) {
        return cfg.blocks().values().stream()
                .flatMap(block -> block.exit().edges().stream())
                .toList();
    }
}
