package dev.pipeline.cli.command;

import dev.pipeline.cli.project.Input;
import dev.pipeline.cli.project.Project;
import dev.pipeline.cli.terminal.Invocation;
import dev.pipeline.cli.terminal.Json;
import dev.pipeline.cli.terminal.Table;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.references.Strings;
import dev.pipeline.engine.Key;
import dev.pipeline.kinds.Kinds;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;

@Command(
        description = "List the program's strings, with the functions that use each.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = "%nExamples:%n",
        footer = {"  pipeline strings --input /usr/bin/gzip", "  pipeline strings --json"})
public final class StringsCommand extends Query {
    private static final int MOST_USERS_SHOWN = 2;

    @Override
    public int run(Invocation invocation) {
        Project project = new Project(options, invocation);
        return ask(
                project,
                Input.programOf(project.program()),
                List.of(Kinds.REFERENCES, Kinds.STRINGS),
                invocation,
                (model, session) ->
                        session.read(Kinds.STRINGS, Key.WHOLE).map(all -> json ? asJson(all) : asTable(all, model)));
    }

    private static String asTable(Strings strings, Model model) {
        Table table = new Table().row("ADDRESS", "USERS", "TEXT");
        strings.byAddress().forEach((address, each) -> {
            String users = each.users().stream()
                    .limit(MOST_USERS_SHOWN)
                    .map(user -> nameOf(user, model))
                    .collect(Collectors.joining(","));
            int more = each.users().size() - MOST_USERS_SHOWN;
            table.row(
                    Addresses.hex(address),
                    users.isEmpty() ? "-" : users + (more > 0 ? ",+" + more : ""),
                    Strings.quoted(each.text()));
        });
        return table.render("");
    }

    private static String asJson(Strings strings) {
        return Json.of(out -> {
            out.writeStartArray();
            for (Map.Entry<Long, Strings.Text> each : strings.byAddress().entrySet()) {
                out.writeStartObject();
                out.writeStringField("address", Addresses.hex(each.getKey()));
                out.writeStringField("text", each.getValue().text());
                out.writeArrayFieldStart("users");
                for (long user : each.getValue().users()) {
                    out.writeString(Addresses.hex(user));
                }
                out.writeEndArray();
                out.writeEndObject();
            }
            out.writeEndArray();
        });
    }
}
