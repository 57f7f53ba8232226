package dev.pipeline.cli.command;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.pipeline.cli.project.Input;
import dev.pipeline.cli.project.IrInput;
import dev.pipeline.cli.project.Project;
import dev.pipeline.cli.terminal.ExitStatus;
import dev.pipeline.cli.terminal.Invocation;
import dev.pipeline.cli.terminal.Json;
import dev.pipeline.cli.terminal.Table;
import dev.pipeline.cli.terminal.Terminal;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Demangled;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.ModelFunction;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.StackArguments;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.run.Session;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.c.program.PrototypeChoice;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;

@Command(
        description = "List the program's functions, with their prototypes.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = "%nExamples:%n",
        footer = {"  pipeline functions --input /usr/bin/gzip", "  pipeline functions --json"})
public final class FunctionsCommand extends Query {

    /** @param prototype absent if its analysis failed */
    private record Row(Model model, ModelFunction function, Optional<Prototype> prototype) {
        Optional<StackArguments> stack() {
            return prototype.map(Prototype::stackArguments);
        }

        Optional<String> demangled() {
            return Optional.ofNullable(model.demangled().get(function.name())).map(Demangled::text);
        }

        boolean noreturn() {
            return prototype.map(Prototype::noreturn).orElse(function.noreturn());
        }
    }

    @Override
    public int run(Invocation invocation) {
        Terminal terminal = invocation.terminal();
        Project project = new Project(options, invocation);
        Input program = project.program();
        if (program instanceof IrInput ir) {
            terminal.print(names(ir.module().partition().functions().keySet()));
            return ExitStatus.DONE;
        }
        return ask(
                project,
                Input.programOf(program),
                List.of(Kinds.PROTOTYPE),
                invocation,
                (model, session) -> Optional.of(rows(model, session)).map(rows -> json ? asJson(rows) : asTable(rows)));
    }

    /** A function of LLVM IR has no address and no registers. */
    private String names(Set<String> names) {
        if (!json) {
            Table table = new Table().row("NAME");
            names.forEach(table::row);
            return table.render("");
        }
        return Json.of(out -> {
            out.writeStartArray();
            for (String name : names) {
                out.writeStartObject();
                out.writeStringField("name", name);
                out.writeEndObject();
            }
            out.writeEndArray();
        });
    }

    private static List<Row> rows(Model model, Session session) {
        Map<Key, Prototype> prototypes = session.readAll(Kinds.PROTOTYPE, session.keys(Kinds.PROTOTYPE));
        return model.functions().values().stream()
                .map(function ->
                        new Row(model, function, Optional.ofNullable(prototypes.get(Addresses.key(function.entry())))))
                .toList();
    }

    private static String asTable(List<Row> rows) {
        Table table = new Table().row("ENTRY", "SIZE", "NAME", "RETURNS", "STACK", "ARGUMENTS");
        for (Row row : rows) {
            table.row(
                    Addresses.hex(row.function().entry()),
                    row.function().size(),
                    row.function().name(),
                    row.noreturn() ? "noreturn" : cell(row.prototype().map(Prototype::returns)),
                    row.stack()
                            .map(stack -> stack.bytes() + (stack.unbounded() ? "+" : ""))
                            .orElse("?"),
                    cell(row.prototype().map(Prototype::arguments)));
        }
        return table.render("");
    }

    private static String cell(Optional<List<String>> registers) {
        return registers
                .map(names -> names.isEmpty() ? "-" : String.join(",", names))
                .orElse("?");
    }

    private static String asJson(List<Row> rows) {
        return Json.of(out -> {
            out.writeStartArray();
            for (Row row : rows) {
                out.writeStartObject();
                out.writeStringField("entry", Addresses.hex(row.function().entry()));
                out.writeStringField("name", row.function().name());
                out.writeNumberField("size", row.function().size());
                write(out, "arguments", row.prototype().map(Prototype::arguments));
                write(out, "returns", row.prototype().map(Prototype::returns));
                out.writeObjectField(
                        "stackArguments", row.stack().map(StackArguments::bytes).orElse(null));
                out.writeBooleanField("noreturn", row.noreturn());
                out.writeStringField(
                        "prototype",
                        row.prototype()
                                .map(known -> PrototypeChoice.textOf(row.function(), known, row.model()))
                                .orElse(null));
                out.writeStringField("demangled", row.demangled().orElse(null));
                out.writeEndObject();
            }
            out.writeEndArray();
        });
    }

    private static void write(JsonGenerator out, String field, Optional<List<String>> registers) throws IOException {
        out.writeFieldName(field);
        if (registers.isPresent()) {
            out.writeArray(
                    registers.get().toArray(String[]::new), 0, registers.get().size());
        } else {
            out.writeNull();
        }
    }
}
