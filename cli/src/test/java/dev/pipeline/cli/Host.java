package dev.pipeline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.pipeline.api.Pipeline;
import dev.pipeline.cli.process.ProcessGuard;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import javax.management.ObjectName;

/** A program that embeds the pipeline, and fails if that changes its process. It needs a JVM of its own. */
final class Host {
    /** Using LLVM starts these. Merely loading them must not. */
    private static final Set<String> START_LLVM = Set.of(
            "dev.pipeline.containers.llvm.Llvm",
            "dev.pipeline.containers.llvm.ErrorHandler",
            "dev.pipeline.pipes.aarch64.semantics.Decoded$Tables",
            "dev.pipeline.containers.llvm.CReader$1",
            "dev.pipeline.containers.llvm.CReader$2");

    /** @param handlers the native handler of each signal that Java uses, and the mask of all that are caught */
    private record State(List<String> handlers, Set<?> hooks, Set<String> threads) {}

    private Host() {}

    /** Takes a program, and ends by sending itself a signal that it handles and then SIGTERM. */
    public static void main(String[] arguments) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("the host's hook ran")));
        CountDownLatch signalled = handle("USR1");
        List<String> ours = new ClassFileImporter()
                .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS).importPackages("dev.pipeline").stream()
                        .map(JavaClass::getName)
                        .toList();
        assertThat(ours).contains(Main.class.getName(), ProcessGuard.class.getName());
        State before = state();
        assertThat(before.handlers())
                .anyMatch(line -> line.contains("SIGSEGV"))
                .anyMatch(line -> line.startsWith("SigCgt"));

        for (String name : ours) {
            Class.forName(name, !START_LLVM.contains(name), Host.class.getClassLoader());
        }
        Pipeline pipeline = Pipeline.builder().input(Path.of(arguments[0])).load();
        assertThat(state()).isEqualTo(before);

        assertThat(pipeline.run("Executable").report().hasFailures()).isFalse();
        State after = state();
        assertThat(after.handlers()).isEqualTo(before.handlers());
        assertThat(after.hooks()).isEqualTo(before.hooks());
        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> !before.threads().contains(thread.getName()))
                .allMatch(Thread::isDaemon)
                .extracting(Thread::getName)
                .allMatch(name -> name.matches("JavaCPP Deallocator|process reaper.*|ForkJoinPool.commonPool.*"));

        raise("USR1");
        signalled.await();
        raise("TERM");
        Thread.currentThread().join();
    }

    /** By reflection, since the compiler warns of every use of {@code sun.misc}. */
    private static CountDownLatch handle(String name) throws ReflectiveOperationException {
        CountDownLatch signalled = new CountDownLatch(1);
        Class<?> signal = Class.forName("sun.misc.Signal");
        Class<?> handler = Class.forName("sun.misc.SignalHandler");
        InvocationHandler countDown = (proxy, method, arguments) -> {
            signalled.countDown();
            return null;
        };
        signal.getMethod("handle", signal, handler)
                .invoke(
                        null,
                        signal.getConstructor(String.class).newInstance(name),
                        Proxy.newProxyInstance(Host.class.getClassLoader(), new Class<?>[] {handler}, countDown));
        return signalled;
    }

    private static void raise(String name) throws IOException {
        new ProcessBuilder(
                        "sh",
                        "-c",
                        "kill -" + name + " " + ProcessHandle.current().pid())
                .start();
    }

    private static State state() throws Exception {
        Field hooks = Class.forName("java.lang.ApplicationShutdownHooks").getDeclaredField("hooks");
        hooks.setAccessible(true);
        String facts = ManagementFactory.getPlatformMBeanServer()
                        .invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), "vmInfo", null, null)
                + Files.readString(Path.of("/proc/self/status"));
        return new State(
                facts.lines()
                        .filter(line -> line.matches(" *SIG[A-Z0-9]+: .*|SigCgt:.*"))
                        .toList(),
                Set.copyOf(((Map<?, ?>) hooks.get(null)).keySet()),
                Thread.getAllStackTraces().keySet().stream()
                        .map(Thread::getName)
                        .collect(Collectors.toCollection(TreeSet::new)));
    }
}
