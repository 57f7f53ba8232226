package dev.pipeline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The explorer while its files change. */
class ServeEditTest {
    private static final String MINE = "# mine\nfunctions:\n  - entry: 0x1260  # Euclid\n    name: %s\n";

    @TempDir
    Path folder;

    @TempDir
    static Path cache;

    private Shell shell;
    private Path model;

    @BeforeEach
    void setUp() {
        shell = new Shell(folder);
        model = folder.resolve("sample.model.yml");
    }

    @Test
    void theFirstEditMakesAModelThatOtherCommandsRead() throws Exception {
        try (Served served = serve()) {
            JsonNode detail = served.call("PATCH", "functions/gcd", "{'name': 'a/b %ü', 'arguments': ['RDI']}")
                    .json();
            assertThat(detail.get("stated"))
                    .hasToString(
                            "{\"name\":\"a/b %ü\",\"arguments\":[\"rdi\"],\"returns\":null,\"stackArguments\":null,\"noreturn\":null}");
            assertThat(served.get("functions/a%2Fb%20%25%C3%BC")).isEqualTo(detail);
            assertThat(served.get("functions/apply/stages/promote-csvs").findValuesAsText("function"))
                    .contains("0x1260");
        }
        assertThat(shell.read("sample.model.yml")).startsWith("version: 1\nbuildId: ");
        Shell.Result listed = shell.run("functions --cache " + cache + " --input " + Shell.SAMPLE)
                .succeeded();
        assertThat(listed.out()).containsPattern("a/b %ü +rax +0 +rdi\n");
    }

    @Test
    void aNameThatIsTakenIsRefusedAndRenamesNothing() throws Exception {
        try (Served served = serve()) {
            List<String> names = served.get("functions").findValuesAsText("name");
            served.call("PATCH", "functions/gcd", "{'name': 'main'}").refused(422, "is taken: the function at 0x");
            served.call("PATCH", "functions/gcd", "{'name': 'qsort'}").refused(422, "is taken: an import");
            assertThat(model).doesNotExist();
            assertThat(served.get("functions").findValuesAsText("name")).isEqualTo(names);
            served.call("PATCH", "functions/main", "{'name': 'start'}").json();
            served.call("PATCH", "functions/gcd", "{'name': 'main'}").json();
            served.call("PATCH", "functions/start", "{'name': null}").refused(422, "is taken");
        }
    }

    @Test
    void aTakenNameInTheFileLeavesItsHolderAlone() throws Exception {
        Staying.save(model, MINE.formatted("main"));
        Shell.Result listed = shell.run("functions --cache " + cache + " --input " + Shell.SAMPLE)
                .succeeded();
        assertThat(listed.out()).contains(" main ", " main_1260 ");
        assertThat(listed.err()).contains("warning [name-taken]");
    }

    @Test
    void anEditGoesThroughALinkAndKeepsThePermissions() throws Exception {
        Path real = Files.writeString(folder.resolve("real.yml"), MINE.formatted("old"));
        Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-r-----"));
        Files.createSymbolicLink(model, real.getFileName());
        try (Served served = serve()) {
            served.call("PATCH", "functions/old", "{'name': 'new'}").json();
            assertThat(model).isSymbolicLink().hasContent(MINE.formatted("new"));
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
                    .isEqualTo("rw-r-----");

            Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("r--r-----"));
            served.call("PATCH", "functions/new", "{'name': 'newer'}").refused(422, "read-only");
        }
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("real.yml", "sample.model.yml");
    }

    @Test
    void aChangeMadeMeanwhileIsNeverOverwritten() throws Exception {
        try (Served served = serve()) {
            Staying.save(model, MINE.formatted("theirs"));
            served.call("PATCH", "functions/0x1260", "{'name': 'ours', 'expected': {'name': null}}")
                    .refused(409, "'name' is now \"theirs\"");
            served.call("PATCH", "functions/0x1260", "{'returns': [], 'expected': {'returns': null}}")
                    .json();
            assertThat(model).hasContent(MINE.formatted("theirs") + "    returns: []\n");

            Staying.save(model, "functions: [half");
            served.call("PATCH", "functions/0x1260", "{'name': 'ours'}")
                    .refused(422, "sample.model.yml:1: not valid YAML");
            assertThat(model).hasContent("functions: [half");
        }
    }

    @Test
    void editsAtOnceAllArriveWhileViewsAreAnswered() throws Exception {
        ExecutorService clients = Executors.newCachedThreadPool();
        try (Served served = serve()) {
            List<String> entries = served.get("functions").findValuesAsText("entry");
            List<Callable<JsonNode>> calls = entries.stream()
                    .<Callable<JsonNode>>map(entry -> () -> {
                        served.call("PATCH", "functions/" + entry, "{'name': 'f" + entry + "'}")
                                .json();
                        return served.get("functions/" + entry + "/stages/promote-csvs");
                    })
                    .toList();
            List<Future<JsonNode>> views = clients.invokeAll(calls);
            for (int i = 0; i < entries.size(); i++) {
                assertThat(views.get(i).get().toString()).contains("@f" + entries.get(i) + "(");
            }
            assertThat(served.get("functions").findValuesAsText("name")).allMatch(name -> name.startsWith("f0x"));
        } finally {
            clients.shutdown();
        }
    }

    @Test
    void aBrokenModelIsShownAndTheLastGoodOneStays() throws Exception {
        Staying.save(model, "nonsense: 1");
        try (Served served = serve()) {
            served.command.hear("sample.model.yml:1: unknown key");
            JsonNode broken = served.get("status");
            assertThat(broken.get("error").asText()).contains("unknown key 'nonsense'");
            assertThat(broken.get("standIn").asText()).isEqualTo("the program without its model");
            served.get("functions/gcd");

            Staying.save(model, MINE.formatted("good"));
            served.command.await(() -> served.get("status?after=" + broken.get("serial"))
                    .get("error")
                    .isNull());
            Staying.save(model, "functions: [");
            served.command.hear("not valid YAML");
            served.get("functions/good");
        }
    }

    @Test
    void thePipelineTellsWhatIsCachedStaleOrFailedAndWhy() throws Exception {
        UserProject project = new UserProject(shell, cache);
        project.script(
                "picky.sh",
                "ir=$(cat); case $ir in *dynamic_qsort*) echo no sorting >&2; exit 1;; esac; printf '%s' \"$ir\"");
        project.lifting(
                "",
                "{pipe: command, from: ABIEnforced, to: ABIEnforced, options: {run: [./picky.sh]}}",
                "{pipe: promote-csvs, from: ABIEnforced, to: CSVsPromoted}");
        try (Served served = new Served(shell, "--input", Shell.SAMPLE.toString(), "-f", UserProject.FILE)) {
            assertThat(counts(served.entry("enforce-abi"))).isEqualTo("0 cached, 0 stale, 16 missing, 0 failed");
            served.get("functions/gcd/stages/enforce-abi");
            assertThat(counts(served.entry("enforce-abi"))).isEqualTo("1 cached, 0 stale, 15 missing, 0 failed");

            served.produce("promote-csvs");
            assertThat(counts(served.entry("command"))).isEqualTo("15 cached, 0 stale, 0 missing, 1 failed");
            assertThat(served.entry("command").get("reasons").toString()).contains("no sorting", "summarise");
            assertThat(served.entry("promote-csvs").at("/reasons/0/reason").asText())
                    .isEqualTo("a target that they need has failed");
            served.call("GET", "functions/summarise/stages/promote-csvs", "").refused(422, "no sorting");
            assertThat(served.get("diagnostics").at("/0/function/name").asText())
                    .isEqualTo("summarise");

            served.call("PATCH", "functions/gcd", "{'arguments': ['rdi']}").json();
            assertThat(counts(served.entry("isolate"))).isEqualTo("16 cached, 0 stale, 0 missing, 0 failed");
            assertThat(served.entry("enforce-abi").get("reasons").findValuesAsText("reason"))
                    .contains("the prototype of gcd changed");
            assertThat(served.get("diagnostics").toString()).contains("no sorting");
        }
        try (Served again = new Served(shell, "--input", Shell.SAMPLE.toString(), "-f", UserProject.FILE)) {
            assertThat(again.get("diagnostics").toString()).contains("no sorting");
            assertThat(counts(again.entry("command"))).endsWith("1 failed");
        }
    }

    @Test
    void anEditShowsWhileThePipelineIsBrokenAndASwapIsNamed() throws Exception {
        Path file = folder.resolve("pipeline.yml");
        String good = Files.readString(Shell.REPOSITORY.resolve("pipeline.yml"));
        Staying.save(file, good);
        try (Served served = new Served(shell, "--input", Shell.SAMPLE.toString())) {
            served.get("functions/gcd/stages/emit-c");
            Staying.save(file, "pipes: [");
            served.command.hear("not valid YAML");
            served.call("PATCH", "functions/gcd", "{'name': 'one', 'expected': {'name': null}}")
                    .json();
            served.call("PATCH", "functions/one", "{'name': 'two', 'expected': {'name': 'one'}}")
                    .json();
            assertThat(served.get("status").get("standIn").asText()).contains("last pipeline");

            served.get("functions/two/stages/emit-c");
            Staying.save(file, good.replace("pipe: legacy-segregate", "pipe: segregate"));
            served.command.await(() -> served.get("status").get("error").isNull());
            for (String entry : List.of("segregate-stack-accesses", "emit-c")) {
                assertThat(served.entry(entry).get("reasons").toString())
                        .contains("segregate-stack-accesses has taken the place of legacy-segregate-stack-accesses");
            }
        }
    }

    private Served serve() throws Exception {
        return new Served(shell, "--input", Shell.SAMPLE.toString(), "--cache", cache.toString());
    }

    private static String counts(JsonNode entry) {
        return Stream.of("cached", "stale", "missing", "failed")
                .map(state -> entry.get(state) + " " + state)
                .collect(Collectors.joining(", "));
    }
}
