package dev.pipeline.pipes.linux;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pipeline.containers.model.Import;
import dev.pipeline.containers.model.Range;
import dev.pipeline.containers.model.Signature;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.containers.object.ObjectCode;
import dev.pipeline.pipes.Outside;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.Architectures;
import dev.pipeline.pipes.arch.Linkable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RuntimeLintTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(ObjectCode.Passing.class)
    void theRuntimeCompilesWithoutAWarning(ObjectCode.Passing passing) throws IOException, InterruptedException {
        for (Architecture architecture : Architectures.all()) {
            if (architecture.platform() instanceof Linkable platform) {
                check(platform, passing);
            }
        }
    }

    private void check(Linkable platform, ObjectCode.Passing passing) throws IOException, InterruptedException {
        Linkable.Glue glue = new Linkable.Glue(
                passing,
                List.of(Linkable.Form.values())
                        .get(List.of(ObjectCode.Passing.values()).indexOf(passing) % 4),
                0x5000,
                0x1000,
                new Range(0x1000, 0x2000),
                List.of(slot("_setjmp", 0x3000), slot("a name\"; .error\n", 0x3008)),
                new TreeMap<>(Map.of(0, 0x3000L)),
                0x2fe8,
                List.of(ObjectCode.Passing.values()).indexOf(passing) % 3,
                new TreeMap<>(Map.of(0x1000L, Symbols.function(0x1000))),
                List.of(0x1000L),
                List.of(),
                List.of(new Linkable.Binding("pipeline.bound.f", 0x1000)),
                List.of(0x1800L),
                new Linkable.ThreadLocalRoom(64, 64, 8, platform.threadLocalsFollowPointer()));
        List<String> command = new ArrayList<>(List.of(
                platform.toolPrefix() + "-gcc", "-c", "-O2", "-Wall", "-Wextra", "-Werror", "-Wa,--fatal-warnings"));
        Map<String, byte[]> files = platform.runtimeFor(glue);
        files.put("harness.c", platform.harnessDriver());
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            Files.write(folder.resolve(file.getKey()), file.getValue());
            if (file.getKey().matches(".*\\.[cS]")) {
                command.add(file.getKey());
            }
        }
        assertThat(Outside.run(new ProcessBuilder(command).directory(folder.toFile())))
                .isEmpty();
    }

    private static Linkable.Slot slot(String name, long address) {
        return new Linkable.Slot(
                new Import(name, List.of(address), true, false, Signature.UNKNOWN, Optional.empty()), address);
    }
}
