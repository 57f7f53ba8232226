package dev.pipeline.pipes.c.passes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pipeline.containers.c.Flavor;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.GraphParser;
import dev.pipeline.pipes.c.graph.GraphText;
import dev.pipeline.pipes.c.graph.GraphVerifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each file of {@code cases/decompiler} is named after a pass. It has a graph, a line {@code ==>}, and what the pass makes of that. */
class DecompilerCasesTest {
    /** All memory is read-only, and each place holds the low byte of its address. */
    private static final Passes.Context ALONE =
            new Passes.Context(address -> true, (address, size) -> OptionalLong.of(address & 0xff), () -> {
                throw new AssertionError("a case has no program");
            });

    private static final Path CASES = Path.of("src/test/cases/decompiler");
    private static final String ARROW = "==>\n";

    static List<String> cases() throws IOException {
        try (Stream<Path> files = Files.list(CASES)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aPassGivesTheExpectedGraph(String name) throws IOException {
        String[] sides = Files.readString(CASES.resolve(name)).split(ARROW, -1);
        Graph graph = GraphParser.parse(sides[0]);
        GraphVerifier.verify(graph);
        List<String> before = GraphText.of(graph);
        Passes.ALL.stream()
                .filter(pass -> name.startsWith(pass.name() + "."))
                .findFirst()
                .orElseThrow()
                .run()
                .accept(graph, ALONE);
        GraphVerifier.verify(graph);
        String after = String.join("\n", GraphText.of(graph)) + "\n";
        if (Boolean.getBoolean("updateCases")) {
            Files.writeString(CASES.resolve(name), sides[0] + ARROW + after);
        }
        assertThat(GraphText.of(graph)).as("%s: the pass changed nothing", name).isNotEqualTo(before);
        assertThat(Files.readString(CASES.resolve(name))).as(name).endsWith(ARROW + after);
    }

    @Test
    void everyPassOfExactCHasACase() throws IOException {
        List<String> names = cases().stream()
                .map(name -> name.substring(0, name.indexOf('.')))
                .toList();
        assertThat(Passes.ALL)
                .filteredOn(pass -> pass.flavors().contains(Flavor.EXACT))
                .allSatisfy(pass -> assertThat(names).contains(pass.name().replace("-again", "")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            b0:;  v0 = add u32 v1 1:u32;  v1 = add u32 p0:u32 1:u32;  return v0 | does not come before
            b0:;  v0 = add u32 p0:u64 1:u32;  return v0                         | another type
            b0:;  jump -> b1;b1:;  v0 = phi u32 1:u32 2:u32;  return v0         | lacks an input
            b0:;  branch p0:bool -> b1;b1:;  end                                | number of successors
            """)
    void aFaultNamesTheStepThatMadeIt(String text, String fault) {
        Graph graph = GraphParser.parse(text.replace(';', '\n'));
        assertThatThrownBy(() -> Passes.run(graph, Flavor.EXACT, ALONE, step -> GraphVerifier.verify(graph)))
                .hasMessageContainingAll("step read", fault);
    }
}
