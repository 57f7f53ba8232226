package dev.pipeline.pipes.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pipeline.engine.BadInput;
import dev.pipeline.pipes.arch.Architectures;
import dev.pipeline.pipes.arch.Linkable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AflRuntimeTest {
    private static final Linkable LINUX =
            Architectures.forMachine(62).orElseThrow().linkable();

    @TempDir
    Path folder;

    @Test
    void isTheOneInstalledWithTheFuzzerUnlessAflPathNamesAnother() throws IOException {
        Path fuzzer = write("prefix/bin/afl-fuzz", "");
        assertThat(fuzzer.toFile().setExecutable(true)).isTrue();
        Path links = Files.createDirectory(folder.resolve("links"));
        Files.createSymbolicLink(links.resolve("afl-fuzz"), fuzzer);
        write("prefix/lib/afl/" + AflRuntime.FILE, "installed");
        Path built = write("built/" + AflRuntime.FILE, "built").getParent();

        AflRuntime installed = AflRuntime.in(Map.of("PATH", links.toString()));
        AflRuntime chosen = AflRuntime.in(Map.of("PATH", links.toString(), "AFL_PATH", built.toString()));
        assertThat(installed.read(62, LINUX)).asString().isEqualTo("installed");
        assertThat(chosen.read(62, LINUX)).asString().isEqualTo("built");
        assertThat(installed.digest()).isNotEqualTo(chosen.digest());
    }

    @Test
    void namesThePackageWhenThereIsNone() {
        AflRuntime missing = AflRuntime.in(Map.of("PATH", folder.toString()));
        assertThat(missing.digest()).isEmpty();
        assertThatThrownBy(() -> missing.read(62, LINUX))
                .isInstanceOf(BadInput.class)
                .hasMessageEndingWith("apt install afl++");
    }

    private Path write(String name, String content) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), content);
    }
}
