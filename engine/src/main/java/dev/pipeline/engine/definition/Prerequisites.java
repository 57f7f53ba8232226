package dev.pipeline.engine.definition;

import dev.pipeline.engine.yaml.Place;
import java.nio.file.Path;
import java.util.function.Function;

/** A pass that needs something outside the pipeline. An entry that is off is not asked, so it may do without. */
public interface Prerequisites {
    /**
     * Throws an error of the entry's place unless all is there.
     *
     * @param files gives the file that the user means by a path, and has {@code watch} follow it
     */
    void check(Place entry, Function<String, Path> files);
}
