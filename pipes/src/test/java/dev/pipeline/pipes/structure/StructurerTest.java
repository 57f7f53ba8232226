package dev.pipeline.pipes.structure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class StructurerTest {
    private static final int HUGE = 10_000;

    @Test
    void theTreeHasExactlyThePathsOfAnyGraph() {
        for (int seed = 0; seed < Integer.getInteger("graphs", 5000); seed++) {
            Sketch sketch = Sketch.random(new Random(seed));
            try {
                Flattened.check(sketch, Structurer.structure(0, sketch));
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("seed " + seed + ": " + sketch, e);
            }
        }
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = ':', textBlock = """
            if and else      : 2 1; 3; 3;                          : 0 if (!t0) {1} else {2} 3
            and              : 1 3; - 2 3; 4; 4;                   : 0 if ((!t0 || !t1)) {3} else {2} 4
            and within or    : 1 2; - 3 2; - 3 4; 4;               : 0 if (((t0 && t1) || t2)) {3} 4
            no needless comma: 1 3; s 2 3; 3;                      : 0 if (t0) {1 if (t1) {2}} 3
            a comma for goto : 1 3; s 2 3; 4; 4;                   : 0 if ((!t0 || 1, !t1)) {3} else {2} 4
            early exits      : 3 1; 4 2; ; ;                       : 0 if (t0) {3} 1 if (!t1) {2} 4
            while            : 1; - 2 3; 1;                        : 0 for (; t1; ) {2} 3
            guarded do       : 1 2; 1 2; s                         : 0 if (t0) {do {1} while (t1)} 2
            return in a loop : 1; 4 2; 1 3; s; s                   : 0 do {1 if (t1) {4} 2} while (t2) 3
            break with work  : 1; 3 2; 1 4; 4;                     : 0 do {1 if (t1) {3 Break} 2} while (t2) 4
            continue to step : 1; - 2 7; 3 5; 6 4; 5; 6; s 1;      : 0 for (; t1; 6) {2 if (t2) {3 if (t3) {Continue} 4} 5} 7
            fall through     : 4 1 2 3 1; 2; 4; 4;                 : 0 switch {[1, 4] 1 [2] 2 Break [3] 3 Break} 4
            repeated return  : 1 3; 4 2; 3; 4; s                   : 0 if (t0) {1 if (t1) {4} 2} 3 4
            merged tails     : 1 2; 3; 3 4; s 5; 5;                : 0 if (t0) {1 3} else {2 if (!t2) {4} else {3}} 5
            a long tail      : 1 2; 3; 3 4; 5; 5;                  : 0 if (t0) {1} else {2 if (!t2) {4 Goto}} 3 Label 5
            irreducible      : 1 2; 2; 1 3;                        : 0 if (t0) {Label 1} 2 if (t2) {Goto} 3
            a skipped join   : 1 2; 3 4; 5 6; 8; 9; 8; 7 10; 9; 9; ; 9 : 0 if (t0) {1 if (!t1) {4} else {3 Label 8}} else {2 if (t2) {5 Goto} 6 if (!t6) {10} else {7}} 9
            """)
    void commonShapesReadAsTheirSource(String name, String graph, String expected) {
        Sketch sketch = Sketch.parse(graph);
        List<Statement<Integer>> tree = Structurer.structure(0, sketch);
        Flattened.check(sketch, tree);
        assertThat(new TreeText(sketch).of(tree)).isEqualTo(expected);
    }

    static Stream<Named<IntFunction<List<Integer>>>> hugeShapes() {
        return Stream.of(
                Named.of("nested ifs", block -> List.of(block + 1, Math.max(block + 1, HUGE - block))),
                Named.of("nested loops", block -> List.of(block + 1, Math.min(block + 1, HUGE - block))),
                Named.of("a ladder", block -> List.of(block + 1, Math.min(HUGE, block + 2))),
                Named.of(
                        "a switch that falls through",
                        block -> block == 0 ? IntStream.range(1, HUGE).boxed().toList() : List.of(block + 1)));
    }

    @ParameterizedTest
    @MethodSource("hugeShapes")
    void aHugeFunctionNestsNoDeeperThanCompilersAccept(IntFunction<List<Integer>> edges) {
        Sketch sketch = Sketch.of(HUGE + 1, block -> block == HUGE ? List.of() : edges.apply(block));
        assertThat(Flattened.check(sketch, Structurer.structure(0, sketch))).isLessThan(100);
    }
}
