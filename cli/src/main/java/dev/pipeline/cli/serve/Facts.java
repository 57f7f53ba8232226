package dev.pipeline.cli.serve;

import static java.util.Objects.requireNonNull;

import dev.pipeline.cli.serve.state.Refusal;
import dev.pipeline.cli.serve.state.Revision;
import dev.pipeline.cli.serve.state.Snapshot;
import dev.pipeline.cli.serve.view.Views;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.ModelFunction;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.Signature;
import dev.pipeline.containers.model.UserModel.FunctionFacts;
import dev.pipeline.containers.references.CrossReferences;
import dev.pipeline.engine.Diagnostic;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.run.Report;
import dev.pipeline.engine.yaml.Suggestions;
import dev.pipeline.kinds.Kinds;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the routes tell of the program, its functions and its diagnostics. Each record is a JSON object. */
final class Facts {
    /** An entry that a function can be viewed at. */
    record Viewable(String id, String kind) {}

    record Program(
            String name,
            String model,
            List<Viewable> stages,
            List<String> argumentRegisters,
            List<String> returnRegisters) {}

    record Row(String entry, String name, long size) {}

    /** @param callers the calls and tail calls of it */
    record Listed(String entry, String name, long size, long callers) {}

    /** What the model file can say of a function. Null stands for what it leaves to the analyses. */
    record Stated(
            @Nullable String name,
            @Nullable List<String> arguments,
            @Nullable List<String> returns,
            @Nullable Long stackArguments,
            @Nullable Boolean noreturn) {
        static Stated of(FunctionFacts facts) {
            Signature signature = facts.signature();
            return new Stated(
                    facts.name().orElse(null),
                    signature.arguments().orElse(null),
                    signature.returns().orElse(null),
                    signature.stackArguments().orElse(null),
                    facts.noreturn().orElse(null));
        }
    }

    /** The prototype's parts are null if its analysis failed. */
    record Detail(
            String entry,
            String name,
            long size,
            @Nullable List<String> arguments,
            @Nullable List<String> returns,
            @Nullable Long stackArguments,
            boolean noreturn,
            boolean addressTaken,
            Stated stated) {}

    record Caller(String entry, String name, String address) {}

    record Finding(
            String severity,
            String code,
            String pipe,
            @Nullable String address,
            @Nullable Row function,
            String message) {}

    private Facts() {}

    static Program program(Snapshot files) {
        return new Program(
                files.programName(),
                files.modelName(),
                files.stages().stream()
                        .filter(Views::canShow)
                        .map(stage ->
                                new Viewable(stage.id(), stage.contract().to().name()))
                        .toList(),
                files.machine().argumentRegisters(),
                files.machine().returnRegisters());
    }

    static List<Listed> functions(Revision revision) {
        CrossReferences references = revision.whole(Kinds.REFERENCES);
        return revision.model().functions().values().stream()
                .map(each -> new Listed(
                        Addresses.hex(each.entry()),
                        each.name(),
                        each.size(),
                        references.callsOf(each.entry()).size()))
                .toList();
    }

    /** The function called main, or else the one at the entry point, or else the first. */
    static ModelFunction start(Revision revision) {
        Model model = revision.model();
        return revision.notes()
                .entryOf("main")
                .or(() -> Optional.of(model.entryPoint()))
                .map(model.functions()::get)
                .or(() -> model.functions().values().stream().findFirst())
                .orElseThrow(() -> new Refusal(Refusal.NOT_FOUND, "no function was found in the program"));
    }

    /** The function that has this name, or that holds this address. */
    static ModelFunction function(Revision revision, String word) {
        Map<Long, ModelFunction> all = revision.model().functions();
        Optional<Long> entry = word.matches("0x\\p{XDigit}{1,16}")
                ? revision.ownerOf(Addresses.parseDigits(word.substring(2)))
                : revision.notes().entryOf(word);
        return entry.map(all::get)
                .orElseThrow(() -> new Refusal(
                        Refusal.NOT_FOUND, "no function has the name or holds the address " + Suggestions.quote(word)));
    }

    static Detail detail(Revision revision, ModelFunction function) {
        Optional<Prototype> prototype = revision.find(Kinds.PROTOTYPE, Addresses.key(function.entry()));
        return new Detail(
                Addresses.hex(function.entry()),
                function.name(),
                function.size(),
                prototype.map(Prototype::arguments).orElse(null),
                prototype.map(Prototype::returns).orElse(null),
                prototype.map(known -> known.stackArguments().bytes()).orElse(null),
                prototype.map(Prototype::noreturn).orElse(function.noreturn()),
                function.addressTaken(),
                Stated.of(revision.files.facts().model().factsOn(function.entry())));
    }

    static List<Caller> callers(Revision revision, ModelFunction function) {
        Map<Long, ModelFunction> all = revision.model().functions();
        return revision.whole(Kinds.REFERENCES).callsOf(function.entry()).stream()
                .map(site -> new Caller(
                        Addresses.hex(site.function().orElseThrow()),
                        requireNonNull(all.get(site.function().orElseThrow())).name(),
                        Addresses.hex(site.at())))
                .toList();
    }

    /** The worst first. */
    static List<Finding> findings(Revision revision) {
        Optional<Model> model = revision.find(Kinds.MODEL, Key.WHOLE);

        List<Finding> all = new ArrayList<>();
        List<Report.Finding> found = new ArrayList<>(revision.findings());
        found.sort(Comparator.comparing(each -> each.diagnostic().severity(), Comparator.reverseOrder()));
        for (Report.Finding finding : found) {
            Diagnostic diagnostic = finding.diagnostic();
            Optional<Long> address = diagnostic.address().stream().boxed().findAny();
            all.add(new Finding(
                    diagnostic.severity().name().toLowerCase(Locale.ROOT),
                    diagnostic.code(),
                    finding.entry(),
                    address.map(Addresses::hex).orElse(null),
                    model.flatMap(known ->
                                    address.flatMap(at -> revision.ownerOf(at)).map(known.functions()::get))
                            .map(Facts::row)
                            .orElse(null),
                    diagnostic.message()));
        }
        return all;
    }

    static Row row(ModelFunction function) {
        return new Row(Addresses.hex(function.entry()), function.name(), function.size());
    }
}
