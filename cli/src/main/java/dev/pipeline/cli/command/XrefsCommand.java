package dev.pipeline.cli.command;

import dev.pipeline.cli.project.Input;
import dev.pipeline.cli.project.Program;
import dev.pipeline.cli.project.Project;
import dev.pipeline.cli.project.Referents;
import dev.pipeline.cli.terminal.Invocation;
import dev.pipeline.cli.terminal.Json;
import dev.pipeline.cli.terminal.Table;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.references.Reference;
import dev.pipeline.engine.Key;
import dev.pipeline.kinds.Kinds;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "List what refers to a function, a variable, an import or an address.",
        sortOptions = false,
        customSynopsis = "pipeline xrefs WHAT [--json] [OPTIONS]",
        footerHeading = "%nExamples:%n",
        footer = {"  pipeline xrefs malloc --input /usr/bin/gzip", "  pipeline xrefs 0x4a10 --json"})
public final class XrefsCommand extends Query {
    @Parameters(paramLabel = "WHAT", description = "A name, or an address with 0x.")
    String what = "";

    @Override
    public int run(Invocation invocation) {
        Project project = new Project(options, invocation);
        Program input = Input.programOf(project.program());
        return ask(
                project,
                input,
                List.of(Kinds.REFERENCES),
                invocation,
                (model, session) -> session.read(Kinds.REFERENCES, Key.WHOLE)
                        .map(all -> new Referents(input.binary(), model, all).referencesTo(what))
                        .map(found -> json ? asJson(found) : asTable(found, model)));
    }

    private static String asTable(List<Reference> references, Model model) {
        Table table = new Table().row("AT", "KIND", "FUNCTION");
        references.forEach(each -> table.row(
                Addresses.hex(each.at()),
                each.kind().word(),
                each.function().map(entry -> nameOf(entry, model)).orElse("-")));
        return table.render("");
    }

    private static String asJson(List<Reference> references) {
        return Json.of(out -> {
            out.writeStartArray();
            for (Reference each : references) {
                out.writeStartObject();
                out.writeStringField("at", Addresses.hex(each.at()));
                out.writeStringField(
                        "function", each.function().map(Addresses::hex).orElse(null));
                out.writeStringField("kind", each.kind().word());
                out.writeEndObject();
            }
            out.writeEndArray();
        });
    }
}
