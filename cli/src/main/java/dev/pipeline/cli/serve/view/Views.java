package dev.pipeline.cli.serve.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pipeline.cli.serve.state.Refusal;
import dev.pipeline.cli.serve.state.Revision;
import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.graph.ScopeGraph;
import dev.pipeline.containers.llvm.Ir;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.object.ObjectCode;
import dev.pipeline.engine.Exporter;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.Rank;
import dev.pipeline.engine.plan.Stage;
import dev.pipeline.kinds.Kinds;
import java.util.List;
import java.util.regex.Pattern;

/** Shows a function at a stage, in the form that suits the stage's container. */
public final class Views {
    private static final Pattern ADDRESS = Pattern.compile("\\b0x(\\p{XDigit}{1,16})\\b");

    private final GraphLayout layout;
    private final Previews previews = new Previews();

    public Views(GraphLayout layout) {
        this.layout = layout;
    }

    public static boolean canShow(Stage stage) {
        Kind<?> kind = stage.contract().to();
        return kind.rank() != Rank.WHOLE && kind.exporter().isPresent();
    }

    public View disassembly(Revision revision, long entry) {
        return machineCode(revision, revision.lastYielding(Kinds.CFG).orElseThrow(), entry)
                .listing();
    }

    public View preview(Revision revision, long entry) {
        CFunction code = previews.of(revision, entry)
                .orElseThrow(() -> new Refusal(Refusal.NOT_FOUND, "this function's ReadableC was not shown lately"));
        return new CListing(entry, code, revision.notes()).view();
    }

    public View neighbours(Revision revision, long entry) {
        return new Neighbours(revision, entry).view(layout::draw);
    }

    public View at(Revision revision, Stage stage, long entry) {
        if (!canShow(stage)) {
            throw new Refusal(Refusal.NOT_FOUND, stage.id() + " yields nothing that can be shown for one function");
        }
        Kind<?> kind = stage.contract().to();
        Key key = Addresses.key(entry);
        if (kind.equals(Kinds.CFG)) {
            return machineCode(revision, stage, entry).graph(layout::draw);
        }
        if (kind.equals(Kinds.READABLE_C)) {
            revision.readableC(entry);
            previews.remember(revision, entry);
        }
        if (kind.equals(Kinds.SCOPE_GRAPH)) {
            ScopeGraph graph = revision.look(stage, key, inputs -> inputs.read(Kinds.SCOPE_GRAPH, key));
            return new ScopeDrawing(entry, graph).view(layout::draw);
        }
        for (Kind<CFunction> sort : List.of(Kinds.DECOMPILED_C, Kinds.READABLE_C)) {
            if (kind.equals(sort)) {
                return new CListing(
                                entry, revision.look(stage, key, inputs -> inputs.read(sort, key)), revision.notes())
                        .view();
            }
        }
        if (kind.equals(Kinds.OBJECT)) {
            ObjectCode object = revision.look(stage, key, inputs -> inputs.read(Kinds.OBJECT, key));
            return new ObjectListing(Disassembly.disassemblerFor(revision.files.program()), revision.notes())
                    .of(object);
        }
        Exporter exporter = kind.exporter().orElseThrow();
        List<String> texts = revision.look(
                stage,
                key,
                inputs -> inputs.keys(kind).stream()
                        .filter(each -> each.owner().equals(key))
                        .map(each -> asText(exporter.export(each, inputs)))
                        .toList());
        if (texts.isEmpty()) {
            throw new Refusal(Refusal.NOT_FOUND, stage.id() + " has no target for this function");
        }
        if (kind.container().equals(Ir.CONTAINER)) {
            return new IrListing(entry, revision.notes()).of(texts);
        }
        String language =
                exporter.formats().contains("yml") ? "yaml" : exporter.formats().contains("c") ? "c" : "text";
        return View.text(
                language,
                texts.stream()
                        .flatMap(String::lines)
                        .map(line -> withAddress(line, revision))
                        .toList(),
                0);
    }

    private static Disassembly machineCode(Revision revision, Stage stage, long entry) {
        Key key = Addresses.key(entry);
        Cfg cfg = revision.look(stage, key, inputs -> inputs.read(Kinds.CFG, key));
        return new Disassembly(revision.files.program(), cfg, revision.notes());
    }

    /** In text of no known form, a line is about the first code address that it mentions. */
    private static View.Line withAddress(String text, Revision revision) {
        return ADDRESS.matcher(text)
                .results()
                .map(found -> Addresses.parseDigits(found.group(1)))
                .filter(revision.files.program()::isCode)
                .findFirst()
                .map(address -> View.Line.at(address, text))
                .orElseGet(() -> View.Line.plain(text));
    }

    private static String asText(byte[] exported) {
        String text = new String(exported, UTF_8);
        return text.indexOf('\0') < 0
                ? text
                : exported.length + " bytes that are not text; 'pipeline run' writes them.";
    }
}
