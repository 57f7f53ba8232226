package dev.pipeline.engine.graph;

import static java.util.Objects.requireNonNull;

import dev.pipeline.engine.Contract;
import dev.pipeline.engine.Exporter;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.plan.Plan;
import dev.pipeline.engine.plan.Stage;
import dev.pipeline.engine.store.Recipe;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The static keys of one request. Only that of the whole run knows the entries' ids, which its report repeats. */
public final class Recipes {
    private final Request request;
    private final Recipe code;
    private final Map<String, Recipe> stages = new HashMap<>();

    public Recipes(Request request) {
        this.request = request;
        code = Recipe.EMPTY.with("code", request.codeDigest());
        for (Stage stage : request.plan().stages()) {
            stages.put(stage.id(), describe(stage));
        }
    }

    public Recipe of(Stage stage) {
        return requireNonNull(stages.get(stage.id()));
    }

    Recipe ofSupplied(Supplied supplied) {
        return code.with("supplied", supplied.kind().name());
    }

    public Recipe ofExport(String form) {
        Kind<?> kind = request.plan().target().contract().to();
        // A plugin chooses its kind's extension, and its code is not in ours.
        return code.with("export", kind.name())
                .withAll("formats", kind.exporter().map(Exporter::formats).orElse(List.of()))
                .with("form", form);
    }

    public Recipe ofRun(List<String> functions, String form) {
        return withSupplied(ofPlan(functions, form), supplied -> true);
    }

    /** The runs of one plan on one input, whatever else is supplied, such as a model. */
    public Recipe ofSeries(List<String> functions, String form) {
        Kind<?> input = request.plan().stages().get(0).contract().from();
        return withSupplied(ofPlan(functions, form), supplied -> supplied.kind().equals(input));
    }

    private Recipe ofPlan(List<String> functions, String form) {
        Plan plan = request.plan();
        Recipe run = ofExport(form).withAll("functions", functions);
        for (Stage stage : plan.stages()) {
            run = run.with("entry", stage.id())
                    .with("recipe", of(stage).digest().toString());
            run = withEach(run, "producer of ", stage.producers());
        }
        return withEach(run.with("target", plan.target().id()), "producer of ", plan.exportProducers());
    }

    private Recipe withSupplied(Recipe plan, Predicate<Supplied> counts) {
        Map<String, String> inputs = new HashMap<>();
        request.supplied().stream()
                .filter(counts)
                .forEach(supplied ->
                        inputs.put(supplied.kind().name(), supplied.digest().toString()));
        return withEach(plan, "supplied ", inputs);
    }

    private Recipe describe(Stage stage) {
        Contract contract = stage.contract();
        Recipe recipe = code.with("pipe", stage.pipe())
                .with("tools", stage.pass().toolDigest())
                .with("from", contract.from().name())
                .with("to", contract.to().name());
        for (Kind<?> kind : contract.alsoReads()) {
            recipe = recipe.with("reads", kind.name());
        }
        return withEach(recipe, "option ", stage.options());
    }

    private static Recipe withEach(Recipe start, String prefix, Map<String, String> parts) {
        Recipe recipe = start;
        for (Map.Entry<String, String> part : new TreeMap<>(parts).entrySet()) {
            recipe = recipe.with(prefix + part.getKey(), part.getValue());
        }
        return recipe;
    }
}
