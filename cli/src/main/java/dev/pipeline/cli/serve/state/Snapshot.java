package dev.pipeline.cli.serve.state;

import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.modelfile.Machine;
import dev.pipeline.containers.modelfile.ModelFile;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.graph.Progress;
import dev.pipeline.engine.plan.Stage;
import dev.pipeline.engine.run.Cause;
import dev.pipeline.engine.run.Report;
import dev.pipeline.engine.run.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The user's program, model and pipeline as they were at one moment. */
public interface Snapshot {
    /** What a run would do with one target, and why in words that all targets with that reason share. */
    record Outlook(Key key, Cause cause, String reason) {}

    /** An entry's targets: how many the cache can answer, and the others. */
    record Prospect(int cached, List<Outlook> others) {}

    String programName();

    Image program();

    Machine machine();

    String programDigest();

    ModelFile facts();

    /** What the model would say with these bytes in its file. */
    ModelFile read(byte[] model);

    /** Why these are not all the files that are on disk. */
    Optional<Fault> fault();

    /** A broken file, and in words what is used in its place. */
    record Fault(RuntimeException cause, String standIn) {}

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
