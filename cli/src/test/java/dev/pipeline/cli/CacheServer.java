package dev.pipeline.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A real nginx on loopback. */
record CacheServer(Launched nginx, Path folder, String url) implements AutoCloseable {
    static CacheServer start(Path folder, String directives) throws IOException, InterruptedException {
        assumeTrue("true".equals(System.getenv("CI")) || Files.isExecutable(Path.of("/usr/sbin/nginx")), "needs nginx");
        Files.deleteIfExists(Files.createDirectories(folder).resolve("nginx.pid"));
        String port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = String.valueOf(free.getLocalPort());
        }
        String script = Shell.REPOSITORY.resolve("scripts/cache-server").toString();
        Launched nginx = Launched.start(folder, List.of(script, ".", port, directives));
        while (!Files.exists(folder.resolve("nginx.pid"))) {
            assertThat(nginx.process().isAlive())
                    .as(Files.readString(nginx.log()))
                    .isTrue();
            Thread.sleep(10);
        }
        return new CacheServer(nginx, folder, "http://127.0.0.1:" + port);
    }

    List<Path> packs() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("packs"))) {
            return files.sorted().toList();
        }
    }

    /** The method of each request so far. nginx logs after it answers, so the count is sure only once it has ended. */
    List<String> methods() throws IOException {
        return Files.readAllLines(folder.resolve("access.log")).stream()
                .map(line -> line.replaceFirst("[^\"]*\"(\\w*).*", "$1"))
                .toList();
    }

    @Override
    public void close() {
        // nginx sleeps through a signal that comes just before it first waits for a request.
        while (nginx.process().isAlive()) {
            nginx.process().destroy();
            nginx.process()
                    .onExit()
                    .completeOnTimeout(nginx.process(), 1, TimeUnit.SECONDS)
                    .join();
        }
    }
}
