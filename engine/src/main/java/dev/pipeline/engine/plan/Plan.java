package dev.pipeline.engine.plan;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The entries that one target kind needs, in the pipeline's order.
 *
 * @param target the entry whose results were asked for
 * @param exportProducers by kind name, the id of the entry behind each kind that the target's exporter reads
 * @param withOptionalReads the plan in which entries also get what they can do without, if the pipeline yields any of that
 */
public record Plan(
        List<Stage> stages, Stage target, Map<String, String> exportProducers, Optional<Plan> withOptionalReads) {
    public Plan(List<Stage> stages, Stage target, Map<String, String> exportProducers) {
        this(stages, target, exportProducers, Optional.empty());
    }
}
