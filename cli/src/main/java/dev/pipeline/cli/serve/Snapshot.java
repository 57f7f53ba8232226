package dev.pipeline.cli.serve;

import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.model.UserModel;
import dev.pipeline.containers.modelfile.Machine;
import dev.pipeline.containers.modelfile.Surroundings;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.graph.Progress;
import dev.pipeline.engine.plan.Stage;
import dev.pipeline.engine.run.Cause;
import dev.pipeline.engine.run.Report;
import dev.pipeline.engine.run.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The user's program, model and pipeline as they were at one moment. */
public interface Snapshot {
    /** What a run would do with one target, and why in words that all targets with that reason share. */
    record Outlook(Key key, Cause cause, String reason) {}

    /** An entry's targets: how many the cache can answer, and the others. */
    record Prospect(int cached, List<Outlook> others) {}

    String programName();

    Image program();

    Machine machine();

    UserModel facts();

    Surroundings surroundings();

    /** Where the model is, or would be. */
    Path modelFile();

    String modelName();

    /** The entries that are on. Some yield the model and the CFG. */
    List<Stage> stages();

    /** Whether all results would be the same as the other's. */
    boolean isLike(Snapshot other);

    /** A session in which every entry can be asked for. */
    Session open(Progress progress);

    /** Those of the model file, and of all that the session has needed. */
    List<Report.Finding> findings(Session session);

    /** By entry, from the store alone. */
    Map<String, Prospect> forecast(Session session);
}
