package dev.pipeline.engine.definition;

import dev.pipeline.engine.Kind;
import dev.pipeline.engine.KindProvider;
import dev.pipeline.engine.Pipe;
import dev.pipeline.engine.yaml.Node;
import dev.pipeline.engine.yaml.Suggestions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Function;

/** The pipes and kinds that a pipeline may name. */
public final class Registry {
    private final Map<String, Kind<?>> kinds = new LinkedHashMap<>();
    private final Map<String, Pipe<?>> pipes = new LinkedHashMap<>();

    private final Function<String, Path> files;

    public Registry(List<? extends Kind<?>> kinds, List<? extends Pipe<?>> pipes) {
        this(kinds, pipes, Path::of);
    }

    private Registry(List<? extends Kind<?>> kinds, List<? extends Pipe<?>> pipes, Function<String, Path> files) {
        this.files = files;
        kinds.forEach(kind -> register(this.kinds, kind.name(), kind));
        pipes.forEach(pipe -> register(this.pipes, pipe.name(), pipe));
    }

    /** Everything that the class path registers through {@link ServiceLoader}. */
    public static Registry load() {
        List<Kind<?>> kinds = new ArrayList<>();
        for (KindProvider provider : ServiceLoader.load(KindProvider.class, Registry.class.getClassLoader())) {
            kinds.addAll(provider.kinds());
        }
        List<Pipe<?>> pipes = new ArrayList<>();
        for (Pipe<?> pipe : ServiceLoader.load(Pipe.class, Registry.class.getClassLoader())) {
            pipes.add(pipe);
        }
        return new Registry(kinds, pipes);
    }

    /** A registry with more in it. */
    public Registry with(List<? extends Kind<?>> moreKinds, List<? extends Pipe<?>> morePipes) {
        List<Kind<?>> allKinds = new ArrayList<>(kinds.values());
        allKinds.addAll(moreKinds);
        List<Pipe<?>> allPipes = new ArrayList<>(pipes.values());
        allPipes.addAll(morePipes);
        return new Registry(allKinds, allPipes, files);
    }

    /** A registry whose passes find the files that their options name through this function. */
    public Registry locating(Function<String, Path> other) {
        return new Registry(kinds(), pipes(), other);
    }

    public Path locate(String file) {
        return files.apply(file);
    }

    public List<Kind<?>> kinds() {
        return List.copyOf(kinds.values());
    }

    public List<Pipe<?>> pipes() {
        return List.copyOf(pipes.values());
    }

    /** The kind that the user named. */
    public Kind<?> kind(Node name) {
        return find(kinds, name, "kind");
    }

    /** The pipe that the user named. */
    public Pipe<?> pipe(Node name) {
        return find(pipes, name, "pipe");
    }

    private static <T> T find(Map<String, T> known, Node node, String what) {
        String name = node.text("a " + what);
        T found = known.get(name);
        if (found == null) {
            throw node.error(
                    "unknown " + what + " " + Suggestions.quote(name),
                    Suggestions.fix(name, known.keySet(), what + "s"));
        }
        return found;
    }

    private static <T> void register(Map<String, T> known, String name, T value) {
        T other = known.putIfAbsent(name, value);
        if (other != null) {
            throw new IllegalStateException(name + " is registered twice, by "
                    + other.getClass().getName() + " and " + value.getClass().getName());
        }
    }
}
