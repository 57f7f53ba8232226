package dev.pipeline.engine.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pipeline.engine.Annex;
import dev.pipeline.engine.Contract;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Pass;
import dev.pipeline.engine.Step;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An annex goes with its kind in a contract, and apart from it in the cache. */
class AnnexTest {
    private static final Annex<String> SOURCE = new Annex<>("Source", TextKind.TEXT);

    @TempDir
    Path folder;

    @Test
    void anEditOfTheKindLeavesTheAnnexAndItsReadersAlone() {
        Bench bench = bench();
        bench.pipe("quote", Contract.from(Calls.REACH).to(Calls.EXPANDED), AnnexTest::quote);
        assertThat(bench.rerun()).containsExactly("annex", "quote a", "quote b");

        bench.names = "a=renamed";
        assertThat(bench.rerun()).isEmpty();

        bench.program = "a=one\nb=three";
        assertThat(bench.rerun()).containsExactly("annex", "quote b");
        assertThat(bench.files()).containsEntry("b.txt", "b.txt: three\n");
    }

    @Test
    void aPassThatMayNotReadTheKindMayNotReadItsAnnex() {
        Bench bench = bench();
        bench.pipe("quote", Contract.from(Bench.BODY).to(Calls.EXPANDED), AnnexTest::quote);
        assertThat(Bench.messages(bench.run())).hasSize(2).allMatch(message -> message.contains("the annex 'Source'"));
    }

    private static String quote(Key key, Inputs inputs) {
        return inputs.read(SOURCE, Key.WHOLE, TextKind.LINE, key.text());
    }

    private Bench bench() {
        Bench bench = new Bench(folder);
        bench.program = "a=one\nb=two";
        Pass<String> annex = bench.logged("annex", (key, inputs) -> inputs.read(TextKind.PROGRAM, key));
        bench.add(
                "name",
                Contract.from(Bench.BODY)
                        .reading(TextKind.PROGRAM, TextKind.NAMES)
                        .to(Calls.REACH),
                new Pass<>() {
                    @Override
                    public String run(Key key, Inputs inputs) {
                        return inputs.read(TextKind.NAMES, Key.WHOLE);
                    }

                    @Override
                    public List<Step<?>> annexes() {
                        return List.of(SOURCE.givenBy(inputs -> annex.run(Key.WHOLE, inputs)));
                    }
                });
        return bench;
    }
}
