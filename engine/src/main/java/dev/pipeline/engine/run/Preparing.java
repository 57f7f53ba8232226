package dev.pipeline.engine.run;

import dev.pipeline.engine.plan.Plan;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Has the containers of a plan get ready on another core, while the store opens and the first targets are settled. */
final class Preparing {
    private final FutureTask<?> task;

    Preparing(Plan plan) {
        task = new FutureTask<>(
                () -> plan.stages()
                        .forEach(stage -> stage.contract().to().container().prepare()),
                "");
        new Thread(task, "pipeline-prepare").start();
    }

    /** A process must not end while a library is loading. */
    void await() {
        try {
            task.get();
        } catch (ExecutionException reportedAtFirstUse) {
            // The target that needs the container meets the same fault.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
