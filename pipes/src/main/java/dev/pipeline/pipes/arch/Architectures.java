package dev.pipeline.pipes.arch;

import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.model.Layout;
import dev.pipeline.engine.TargetFailure;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/** The registered architectures. */
public final class Architectures {
    private static final List<Architecture> ALL =
            ServiceLoader.load(Architecture.class, Architecture.class.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();

    private Architectures() {}

    public static List<Architecture> all() {
        return ALL;
    }

    public static Optional<Architecture> forMachine(int machine) {
        return ALL.stream().filter(each -> each.machine() == machine).findFirst();
    }

    public static Architecture of(Layout layout) {
        return of(layout.machine());
    }

    public static Architecture of(Image image) {
        return of(image.machine());
    }

    private static Architecture of(int machine) {
        return forMachine(machine)
                .orElseThrow(() -> new TargetFailure("no architecture has the machine number " + machine));
    }

    public static Architecture of(IrModule module) {
        return of(module.triple());
    }

    static Architecture of(String triple) {
        return ALL.stream()
                .filter(each -> each.platform().triple().equals(triple))
                .findFirst()
                .orElseThrow(() -> new TargetFailure("no architecture has the triple " + triple));
    }
}
