package dev.pipeline.pipes.flow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pipeline.containers.cfg.Block;
import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.containers.image.Segment;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Signature;
import dev.pipeline.containers.model.UserModel;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Kind;
import dev.pipeline.kinds.Kinds;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each sort of edge and table, in {@code edges.s}. */
final class EdgesTest {

    private static final int CF = 16;

    private static byte[] bytes;
    private static Analysis program;

    @BeforeAll
    static void analyse(@TempDir Path folder) throws Exception {
        bytes = Files.readAllBytes(Programs.build(folder, "edges.s", Programs.resource("edges.s"), "gcc"));
        program = new Analysis(bytes);
    }

    @Test
    void aComparisonBoundsATable() {
        assertThat(program.exit("compared", "compared_jump"))
                .isEqualTo(new Exit.Table(
                        Optional.of(new Exit.Index(at("compared_load"), "rdi")),
                        List.of(new Exit.Case(0, at("compared_1")), new Exit.Case(1, at("compared_0"))),
                        Optional.empty()));
    }

    @ParameterizedTest
    @CsvSource({"adjacent, 2", "spilled, 2", "folded, 1", "strided, 2"})
    void aTableHasItsCasesAndNoOthers(String function, int count) {
        assertThat(program.exit(function, function + "_jump").successors())
                .isEqualTo(IntStream.range(0, count)
                        .mapToObj(index -> at(function + "_" + index))
                        .toList());
    }

    @Test
    void aTableWithNoBoundEndsWhereAnotherFunctionsBegins(@TempDir Path folder) throws Exception {
        Path built = Programs.build(folder, "neighbours.s", Programs.resource("neighbours.s"), "gcc -no-pie");
        Analysis fixed = new Analysis(Files.readAllBytes(built));

        assertThat(fixed.exit("main", "main_jump").successors())
                .containsExactly(fixed.address("main_0"), fixed.address("main_1"));
    }

    @ParameterizedTest
    @CsvSource({
        "unknown, unknown_jump, UNRESOLVED_JUMP", "broken, broken_return, BROKEN_RETURN",
                "popping, popping_return, BROKEN_RETURN",
        "leaping, leaping_jump, LONG_JUMP", "killing, killing_call, KILLER", "trapping, trapping_trap, UNREACHABLE",
        "invalid, invalid_byte, INVALID_INSTRUCTION"
    })
    void abnormalEdgesAreTyped(String function, String label, Edge.Abnormal expected) {
        check(function, label, expected);
    }

    @ParameterizedTest
    @CsvSource({"framed, true", "probing, true", "locating, true", "unproven, false"})
    void aReturnIsBalancedOnlyWhenThatIsProven(String function, boolean balanced) {
        check(function, function + "_return", new Edge.Return(balanced, 0));
    }

    @Test
    void onlyAJumpWithoutAFrameIsATailCall() {
        check("forwarding", "forwarding_jump", new Edge.TailCall(new Callee.Indirect(), false, true));
        check("falling", "falling_last", new Edge.TailCall(local("fallen"), false, true));
        check("importing", "importing_slot", new Edge.TailCall(new Callee.Imported("abort"), true, true));
        assertThat(program.exit("importing", "importing_jump").edges())
                .startsWith(new Edge.TailCall(new Callee.Imported("puts"), false, true));
        check("sharing", "sharing_jump", new Edge.DirectBranch(at("shared")));
    }

    @Test
    void someCallsAreBranches() {
        check("locating", "locating_call", new Edge.DirectBranch(at("locating_next")));
        check("killing", "harmless_call", new Edge.DirectBranch(at("killing_next")));
    }

    @Test
    void aJumpOverAPrefixMakesOverlappingBlocks() {
        long inside = at("prefixed_inside");
        assertThat(program.cfg("prefixed").block(inside - 1).end())
                .isEqualTo(program.cfg("prefixed").block(inside).end());
        assertThat(program.cfg("prefixed").blocks().values())
                .as("they meet again in a block of its own")
                .filteredOn(block -> block.exit().edges().get(0) instanceof Edge.Return)
                .extracting(block -> block.start())
                .containsExactly(program.cfg("prefixed").block(inside).end());
    }

    @Test
    void nothingFallsThroughACallThatCannotReturn() {
        assertThat(Stream.of("ping", "pong", "killing", "recursive", "leaping")
                        .filter(name -> program.function(name).noreturn()))
                .containsExactly("ping", "pong", "killing");
        check("pong", "pong_call", new Edge.FunctionCall(local("ping"), Optional.empty(), 0));
        check(
                "erring",
                "erring_0",
                new Edge.FunctionCall(new Callee.Imported("error"), Optional.of(at("erring_next")), 0));
        check("erring", "erring_1", new Edge.FunctionCall(new Callee.Imported("error"), Optional.empty(), 0));
        check("ending", "ending_call", new Edge.FunctionCall(new Callee.Imported("puts"), Optional.empty(), 0));
    }

    @Test
    void flagsLiveUntilTheyAreCertainlyWritten() {
        assertThat(Stream.of("flagged", "flagged_shift", "flagged_inc", "flagged_end")
                        .map(label -> program.cfg("flagged").block(at(label)).flagsIn()))
                .containsExactly(0, CF, CF, 0);
    }

    @Test
    void aFlagThatIsReadAfterACallIsKeptAcrossIt() {
        assertThat(program.cfg("trusting").block(at("trusting")).flagsOut()).isNotZero();
        assertThat(program.cfg("flagged").blocks().values()).allMatch(block -> block.flagsOut() == 0);
    }

    @Test
    void resultsOnTheRegisterStackAreCounted() {
        check("giving", "giving_return", new Edge.Return(true, 1));
        check("taking", "taking_call", new Edge.FunctionCall(local("giving"), Optional.of(at("taking_next")), 1));
        check("taking", "taking_return", new Edge.Return(true, 0));
        check("merging", "merging_call", new Edge.FunctionCall(local("giving"), Optional.of(at("merging_next")), 1));
        check("merging", "merging_return", new Edge.Return(true, 1));
    }

    @Test
    void onlyAFunctionThatIsJustCalledHasNoAddressTaken() {
        assertThat(Stream.of("main", "direct", "pointed", "uncalled")
                        .filter(name -> !program.function(name).addressTaken()))
                .containsExactly("direct");
    }

    @Test
    void findingsAreReportedAndCounted() {
        assertThat(program.diagnostics)
                .extracting(each -> each.code() + " " + each.address().orElseThrow())
                .containsExactly("unresolved-jump " + at("unknown_jump"));
        assertThat(program.diagnostics.get(0).message())
                .contains("{at: " + Addresses.hex(at("unknown_jump")) + ", targets:");
        assertThat(program.statistics).isEqualTo(Map.of("jumpTables", 6L, "unresolvedJumps", 1L));
    }

    @Test
    void theUsersFactsWin() {
        Analysis fixed = new Analysis(
                bytes,
                new UserModel(
                        Optional.empty(),
                        List.of(at("patched")),
                        List.of(
                                new UserModel.FunctionFacts(
                                        at("ping"), Optional.empty(), Signature.UNKNOWN, Optional.of(false)),
                                new UserModel.FunctionFacts(
                                        at("giving"), Optional.empty(), Signature.UNKNOWN, Optional.of(true))),
                        List.of(new UserModel.ImportFacts("error", Signature.UNKNOWN, Optional.of(true))),
                        List.of(new UserModel.JumpFacts(at("unknown_jump"), List.of(at("unknown_0"))))));
        assertThat(fixed.exit("unknown", "unknown_jump").successors()).containsExactly(at("unknown_0"));
        assertThat(fixed.exit("pong", "pong_call").successors()).containsExactly(at("pong_next"));
        assertThat(fixed.function("taking").noreturn()).isTrue();
        assertThat(fixed.exit("erring", "erring_0").successors()).isEmpty();
        assertThat(fixed.function("patched").addressTaken()).isTrue();
        assertThat(fixed.cfg("main")).isEqualTo(program.cfg("main"));
    }

    @ParameterizedTest
    @CsvSource({"parse, false", "puts, true", "dynamic_puts, true", "root, true", "csv.rax, true"})
    void aNameThatIsTakenGetsTheAddress(String name, boolean taken) {
        Analysis renamed = new Analysis(bytes, named("direct", name));
        assertThat(renamed.function("direct").name())
                .isEqualTo(taken ? name + "_" + Addresses.digits(at("direct")) : name);
        assertThat(renamed.reads).isEqualTo(program.reads);
    }

    @Test
    void aSymbolKeepsItsNameThoughTheUserGivesItToAnother() {
        Analysis renamed = new Analysis(bytes, named("direct", "main"));
        assertThat(renamed.function("main").name()).isEqualTo("main");
        assertThat(renamed.function("direct").name()).isEqualTo("main_" + Addresses.digits(at("direct")));
    }

    @Test
    void aPatchedConstantRerunsOneFunctionAndChangesNoCfg() {
        Segment code = program.elf.segmentAt(at("patched")).orElseThrow();
        byte[] changed = bytes.clone();
        changed[(int) (at("patched") + 1 - code.address() + code.fileOffset())]++;
        Analysis patched = new Analysis(changed);
        assertThat(patched.cfgs).isEqualTo(program.cfgs);
        assertThat(patched.reads.keySet().stream()
                        .filter(entry -> !Objects.equals(patched.reads.get(entry), program.reads.get(entry))))
                .containsExactly(at("main"));
    }

    @Test
    void bothKindsAreExportedAsText() {
        assertThat(text(Kinds.CFG, Addresses.key(at("pong"))))
                .isEqualTo("function 0x%x pong\n  0x%<x..0x%x call ping, noreturn\n"
                        .formatted(at("pong"), at("pong_next")));
        assertThat(text(Kinds.MODEL, Key.WHOLE))
                .contains("import exit, noreturn\n", "function 0x%x pong, 5 bytes, noreturn\n".formatted(at("pong")));
    }

    @Test
    void anEdgeToNowhereFailsVerification() {
        Cfg cfg = new Cfg(1, new TreeMap<>(Map.of(1L, new Block(1, 1, 2, new Exit.Always(new Edge.DirectBranch(2))))));
        assertThatThrownBy(() -> Kinds.CFG.verify(Addresses.key(1), cfg))
                .hasMessage("the block at 0x1 leads to 0x2, where no block starts");
    }

    private static String text(Kind<?> kind, Key key) {
        return new String(kind.exporter().orElseThrow().export(key, new Analysis(bytes)), UTF_8);
    }

    private static UserModel named(String function, String name) {
        UserModel.FunctionFacts facts =
                new UserModel.FunctionFacts(at(function), Optional.of(name), Signature.UNKNOWN, Optional.empty());
        return new UserModel(Optional.empty(), List.of(), List.of(facts), List.of(), List.of());
    }

    private static void check(String function, String label, Edge expected) {
        assertThat(program.exit(function, label)).isEqualTo(new Exit.Always(expected));
    }

    private static Callee local(String function) {
        return new Callee.Local(at(function));
    }

    private static long at(String label) {
        return program.address(label);
    }
}
