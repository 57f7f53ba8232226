package dev.pipeline.cli.build;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DesugaringTest {
    /** Gives what its lambdas and records compute. */
    public static final class Sample implements Supplier<List<Object>> {
        private record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text) {}

        private record None() {}

        private interface Scaling {
            default IntToLongFunction times(long factor) {
                return number -> factor * number + hashCode() - hashCode();
            }
        }

        private final String own = "own";

        private String joined(Object other) {
            return own + other;
        }

        private static All all(double real, String text) {
            return new All(true, (byte) -2, 'c', (short) -4, 5, 1L << 40, Float.NaN, real, text);
        }

        private static Runnable uncapturing() {
            return System::nanoTime;
        }

        @Override
        public List<Object> get() {
            Function<Integer, String> bound = this::joined;
            Function<Integer, Long> widened = Long::reverse;
            Function<Character, Integer> character = Integer::signum;
            ToIntFunction<Optional<Integer>> unboxed = Optional::orElseThrow;
            IntFunction<List<String>> constructed = ArrayList::new;
            uncapturing().run();
            return List.of(
                    bound.apply(1),
                    widened.apply(2),
                    character.apply('x'),
                    unboxed.applyAsInt(Optional.of(3)),
                    constructed.apply(4),
                    new Scaling() {}.times(1L << 33).applyAsLong(5),
                    uncapturing().equals(uncapturing()),
                    all(0.5, "a").hashCode(),
                    all(0.5, null).hashCode(),
                    Stream.of(all(0.0, "a"), all(-0.0, "a"), all(0.0, "b"), all(0.0, null), new None(), null)
                            .map(all(0.0, "a")::equals)
                            .toList(),
                    Set.of(new None()).contains(new None()));
        }
    }

    /** Defines our classes as the build rewrites them. */
    private static final class Rewriting extends ClassLoader {
        final Map<String, byte[]> files = new TreeMap<>();

        Rewriting(Iterable<JavaClass> classes) throws IOException {
            for (JavaClass each : classes) {
                try (InputStream file = getResourceAsStream(each.getName().replace('.', '/') + ".class")) {
                    Desugaring.of(file.readAllBytes())
                            .forEach((name, bytes) ->
                                    files.put(name.replace(".class", "").replace('/', '.'), bytes));
                }
            }
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            byte[] bytes = files.get(name);
            return bytes == null || findLoadedClass(name) != null
                    ? super.loadClass(name, resolve)
                    : defineClass(name, bytes, 0, bytes.length);
        }
    }

    @Test
    void lambdasAndRecordsComputeWhatTheyDid() throws Exception {
        Rewriting loader = new Rewriting(new ClassFileImporter().importPackagesOf(Sample.class));
        Supplier<?> rewritten = (Supplier<?>)
                loader.loadClass(Sample.class.getName()).getConstructor().newInstance();

        assertThat(rewritten.get()).isEqualTo(new Sample().get());
        assertThat(loader.files).containsKey(Sample.class.getName() + "$$Lambda1");
    }

    @Test
    void everyRewrittenClassPassesJavasVerifier() throws Exception {
        Rewriting loader = new Rewriting(new ClassFileImporter()
                .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                .importPackages("dev.pipeline"));

        for (String name : loader.files.keySet()) {
            // Reflection links a class, which verifies it, and runs none of its code.
            assertThat(loader.loadClass(name).getDeclaredMethods()).isNotNull();
        }
        assertThat(loader.files).containsKey("dev.pipeline.cli.Main$$Lambda1");
    }
}
