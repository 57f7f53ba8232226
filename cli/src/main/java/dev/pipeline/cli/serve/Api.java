package dev.pipeline.cli.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pipeline.cli.serve.state.Refusal;
import dev.pipeline.cli.serve.state.Revision;
import dev.pipeline.cli.serve.state.Routes;
import dev.pipeline.cli.serve.state.Snapshot;
import dev.pipeline.cli.serve.subject.CommentSubject;
import dev.pipeline.cli.serve.subject.DataSubject;
import dev.pipeline.cli.serve.subject.FieldSubject;
import dev.pipeline.cli.serve.subject.ImportSubject;
import dev.pipeline.cli.serve.subject.Lists;
import dev.pipeline.cli.serve.subject.PrototypeSubject;
import dev.pipeline.cli.serve.subject.Subject;
import dev.pipeline.cli.serve.subject.TypeSubject;
import dev.pipeline.cli.serve.subject.VariableSubject;
import dev.pipeline.cli.serve.view.Disassembly;
import dev.pipeline.cli.serve.view.GraphLayout;
import dev.pipeline.cli.serve.view.Views;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.ModelFunction;
import dev.pipeline.containers.references.Reference;
import dev.pipeline.engine.yaml.Suggestions;
import dev.pipeline.kinds.Kinds;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The JSON routes. docs/explorer-api.md describes them. */
final class Api {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    /** A request whose path is below {@code api/}, in decoded segments. */
    record Call(String method, List<String> path, Optional<String> after, Supplier<JsonNode> body) {
        /** In the pattern, a star stands for any segment. */
        boolean matches(String pattern) {
            List<String> wanted = List.of(pattern.split("/"));
            return wanted.size() == path.size()
                    && IntStream.range(0, path.size())
                            .allMatch(i ->
                                    wanted.get(i).equals("*") || wanted.get(i).equals(path.get(i)));
        }
    }

    /** A subject's route, and perhaps an address in it. */
    record Location(String subject, @Nullable String at) {}

    record Description(
            String subject,
            String title,
            @Nullable String name,
            @Nullable String text,
            Subject.Wording stated) {}

    private record Route(String method, String pattern, Function<Call, Object> answer) {}

    private final Explorer explorer;
    private final ObjectMapper json;
    private final ModelWriter writer = new ModelWriter();
    private final GraphLayout layout = new GraphLayout();
    private final Views views = new Views(layout);
    private final List<Route> routes;

    Api(Explorer explorer, ObjectMapper json) {
        this.explorer = explorer;
        this.json = json;
        routes = new ArrayList<>(List.of(
                new Route("GET", "status", this::status),
                new Route("GET", "program", call -> Facts.program(explorer.files())),
                new Route("GET", "pipeline", call -> explorer.ask(now -> PipelineState.of(now, layout))),
                new Route("GET", "diagnostics", call -> explorer.ask(Facts::findings)),
                new Route("GET", "functions", call -> explorer.ask(Facts::functions)),
                new Route("GET", "strings", call -> explorer.ask(Lists::strings)),
                new Route("GET", "globals", call -> explorer.ask(Lists::globals)),
                new Route("GET", "imports", call -> explorer.ask(Lists::imports)),
                new Route("GET", "types", call -> explorer.ask(Lists::types)),
                new Route(
                        "GET",
                        "start",
                        call -> explorer.ask(now ->
                                new Location(Routes.function(Facts.start(now).entry()), null))),
                new Route("GET", "addresses/*", call -> explorer.ask(now -> locate(now, address(call)))),
                new Route(
                        "GET",
                        "functions/*/references",
                        call -> about(
                                call,
                                (now, function) -> Lists.uses(
                                        now, now.whole(Kinds.REFERENCES).to(function.entry(), 1)))),
                new Route(
                        "GET",
                        "addresses/*/references",
                        call -> explorer.ask(now ->
                                Lists.uses(now, now.whole(Kinds.REFERENCES).to(address(call), 1)))),
                new Route(
                        "GET",
                        "functions/*/neighbours",
                        call -> about(call, (now, function) -> views.neighbours(now, function.entry()))),
                new Route(
                        "GET",
                        "functions/*/preview",
                        call -> about(call, (now, function) -> views.preview(now, function.entry()))),
                new Route("POST", "undo", call -> takeBack(writer::undo)),
                new Route("POST", "redo", call -> takeBack(writer::redo)),
                new Route("GET", "functions/*", call -> about(call, Facts::detail)),
                new Route("PATCH", "functions/*", this::edit),
                new Route("GET", "functions/*/callers", call -> about(call, Facts::callers)),
                new Route(
                        "GET",
                        "functions/*/disassembly",
                        call -> about(call, (now, function) -> views.disassembly(now, function.entry()))),
                new Route(
                        "GET",
                        "functions/*/stages/*",
                        call -> about(
                                call,
                                (now, function) ->
                                        views.at(now, now.stage(call.path().get(3)), function.entry()))),
                new Route("PUT", "job", this::startJob),
                new Route("DELETE", "job", this::cancelJob)));
        addSubject("functions/*/prototype", (now, call) -> new PrototypeSubject(now, function(now, call)));
        addSubject("functions/*/comment", (now, call) -> CommentSubject.onFunction(function(now, call)));
        addSubject(
                "functions/*/variables/*",
                (now, call) -> VariableSubject.of(
                        now, function(now, call).entry(), call.path().get(3)));
        addSubject("comments/*", (now, call) -> CommentSubject.onInstruction(address(call)));
        addSubject("data/*", (now, call) -> new DataSubject(now, now.catalog().at(address(call))));
        addSubject("imports/*", (now, call) -> ImportSubject.of(now, call.path().get(1)));
        addSubject("types/*", (now, call) -> new TypeSubject(now, call.path().get(1)));
        addSubject(
                "types/*/fields/*",
                (now, call) ->
                        FieldSubject.of(now, call.path().get(1), call.path().get(3)));
    }

    private void addSubject(String pattern, BiFunction<Revision, Call, Subject> find) {
        routes.add(new Route("GET", pattern, call -> explorer.ask(now -> describe(find.apply(now, call)))));
        routes.add(new Route(
                "GET",
                pattern + "/references",
                call -> explorer.ask(now -> find.apply(now, call).references())));
        routes.add(new Route(
                "GET",
                pattern + "/view",
                call -> explorer.ask(now -> find.apply(now, call).view())));
        routes.add(new Route(
                "PATCH",
                pattern,
                call -> new Location(patch(call, (now, patches) -> patches.applyTo(find.apply(now, call))), null)));
    }

    private Description describe(Subject subject) {
        Subject.Wording shown = subject.shown();
        return new Description(
                subject.route(),
                subject.title(),
                shown.name(),
                shown.text(),
                subject.stated(explorer.files().facts().document()));
    }

    /** An address inside an instruction stands for that instruction. */
    private static Location locate(Revision now, long address) {
        return now.ownerOf(address)
                .map(entry -> new Location(
                        Routes.function(entry),
                        Addresses.hex(now.find(Kinds.CFG, Addresses.key(entry))
                                .map(cfg -> Disassembly.instructionAt(address, cfg, now.files.program()))
                                .orElse(address))))
                .or(() -> now.notes()
                        .importAt(address)
                        .or(() -> now.whole(Kinds.REFERENCES).to(address, 1).stream()
                                .map(Reference::symbol)
                                .filter(name -> !name.isEmpty())
                                .findFirst())
                        .map(name -> new Location(now.notes().routeOfImport(name), null)))
                .orElseGet(
                        () -> new Location(Routes.data(now.catalog().at(address).address()), Addresses.hex(address)));
    }

    private static long address(Call call) {
        String word = call.path().get(1);
        if (!word.matches("0x\\p{XDigit}{1,16}")) {
            throw new Refusal(Refusal.BAD_REQUEST, Suggestions.quote(word) + " is not an address, such as 0x4a10");
        }
        return Addresses.parseDigits(word.substring(2));
    }

    private static ModelFunction function(Revision now, Call call) {
        return Facts.function(now, call.path().get(1));
    }

    Object answer(Call call) {
        List<Route> matching =
                routes.stream().filter(route -> call.matches(route.pattern())).toList();
        if (matching.isEmpty()) {
            throw new Refusal(Refusal.NOT_FOUND, "there is no such route");
        }
        return matching.stream()
                .filter(route -> route.method().equals(call.method()))
                .findFirst()
                .orElseThrow(() -> new Refusal(
                        Refusal.WRONG_METHOD,
                        "this route takes "
                                + matching.stream().map(Route::method).collect(Collectors.joining(" or "))))
                .answer()
                .apply(call);
    }

    private Object about(Call call, BiFunction<Revision, ModelFunction, Object> question) {
        return explorer.ask(now -> question.apply(now, function(now, call)));
    }

    private Object status(Call call) {
        String after = call.after().orElse("-1");
        if (!after.matches("-?\\d{1,18}")) {
            throw new Refusal(Refusal.BAD_REQUEST, "'after' must be the serial of an earlier status");
        }
        return explorer.awaitStatus(Long.parseLong(after), PATIENCE);
    }

    private Object edit(Call call) {
        long entry = patch(
                call, (now, patches) -> patches.applyTo(function(now, call).entry()));
        return explorer.ask(now -> Facts.detail(now, Facts.function(now, Addresses.hex(entry))));
    }

    /** One at a time, each on what the last one left. */
    private synchronized <R> R patch(Call call, BiFunction<Revision, Patches, R> edit) {
        JsonNode body = call.body().get();
        R answer = explorer.ask(now ->
                writer.write(now.files, now.model(), draft -> edit.apply(now, new Patches(json, now, draft, body))));
        explorer.reload();
        return answer;
    }

    private synchronized Object takeBack(BiConsumer<Snapshot, Model> step) {
        step.accept(explorer.files(), explorer.ask(Revision::model));
        explorer.reload();
        return explorer.awaitStatus(-1, Duration.ZERO);
    }

    private Object startJob(Call call) {
        JsonNode entry = call.body().get().path("entry");
        if (!entry.isTextual()) {
            throw new Refusal(Refusal.BAD_REQUEST, "'entry' must be the id of an entry of the pipeline");
        }
        explorer.startJob(entry.asText());
        return explorer.awaitStatus(-1, Duration.ZERO);
    }

    private Object cancelJob(Call unused) {
        explorer.cancelJob();
        return explorer.awaitStatus(-1, Duration.ZERO);
    }
}
